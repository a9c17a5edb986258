use std::collections::HashMap;

use futures::{StreamExt, TryStreamExt};
use sayso_campaign::Campaign;
use sayso_campaign::wire::admin::ExportPreview;

use super::layout::Layout;
use super::{Format, Options};
use crate::key::Key;
use crate::{AT_ONCE, Corpus, Error};

impl Corpus {
    /// What an export would hold, by the store's list of files. It gives no clip a name.
    pub async fn preview(&self, campaign: &Campaign, options: Options) -> Result<ExportPreview, Error> {
        let mut selection = self.select(options).await?;
        Layout::of(options.format, &mut selection);
        // Each file, and how many clips have it.
        let mut absent = HashMap::<Key, usize>::new();
        selection.clips.iter().for_each(|clip| *absent.entry(clip.key()).or_default() += 1);
        if matches!(options.format, Format::SpeechCommands | Format::TestSet) {
            let noises = sqlx::query_as("SELECT CAST(NULL AS TEXT) AS speaker, hash, extension FROM noises");
            absent.extend(noises.fetch_all(&self.database.readers).await?.into_iter().map(|key| (key, 0)));
        }
        self.storage.keys().map_ok(|key| _ = absent.remove(&key)).try_collect::<()>().await?;

        // An imported clip may still have its cut.
        let length = campaign.timings.clip();
        let render =
            |(key, clips): (Key, usize)| async move { (self.render(&key, options.format, length).await, clips) };
        let mut files = futures::stream::iter(absent).map(render).buffer_unordered(AT_ONCE);
        let (mut clips, mut lost) = (selection.clips.len(), Vec::new());
        while let Some((file, sharers)) = files.next().await {
            clips -= if Self::or_lost(file, &mut lost)?.is_some() { 0 } else { sharers };
        }
        Ok(ExportPreview { clips: clips as u32, missing: lost.len() as u32 })
    }
}
