//! The dashboard's figures. Each query reads one index alone, which keeps it quick on a large corpus.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sayso_campaign::wire::admin::{Hour, Overview, SpeakerTally, SplitSize, Tally, WordProgress};
use sayso_campaign::{Campaign, Split};

use crate::quality::verdict_named;
use crate::{Corpus, Error};

const LOSING_SPEAKERS: usize = 8;
const HOUR: i64 = 3600;

impl Corpus {
    pub async fn overview(&self, campaign: &Campaign) -> Result<Overview, Error> {
        let readers = &self.database.readers;
        let by_word = sqlx::query_as::<_, (String, String, i64, i64)>(
            "SELECT word, verdict, COUNT(*), COUNT(CASE WHEN speech_ms > $1 THEN 1 END) FROM clips GROUP BY word, verdict",
        );
        let by_speaker = sqlx::query_as::<_, (String, String, i64, i64)>(
            "SELECT speaker, verdict, COUNT(*), MIN(received_at) FROM clips GROUP BY speaker, verdict ORDER BY speaker",
        );
        let by_hour = sqlx::query_as::<_, (i64, i64)>("SELECT received_at / 3600, COUNT(*) FROM clips GROUP BY 1");
        let (by_word, by_speaker, by_hour) = futures::future::try_join3(
            by_word.bind(i64::from(campaign.timings.clip_ms)).fetch_all(readers),
            by_speaker.fetch_all(readers),
            by_hour.fetch_all(readers),
        )
        .await?;

        let mut overview = Overview { coverage: self.coverage().await?, ..Overview::default() };
        let mut words = BTreeMap::<String, Tally>::new();
        for (word, verdict, clips, overruns) in by_word {
            words.entry(word).or_default().add(verdict_named(&verdict)?, clips as u32);
            overview.clips.add(verdict_named(&verdict)?, clips as u32);
            overview.overruns += overruns as u32;
        }
        for word in &campaign.words {
            let clips = words.remove(&word.label).unwrap_or_default();
            overview.words.push(WordProgress { label: word.label.clone(), goal: word.goal, clips });
        }
        overview.words.extend(words.into_iter().map(|(label, clips)| WordProgress { label, goal: 0, clips }));

        let hour = |(hour, clips): (i64, i64)| (hour, Hour { hour: hour as u32, clips: clips as u32, new_speakers: 0 });
        let mut hours: BTreeMap<_, _> = by_hour.into_iter().map(hour).collect();
        overview.splits = Split::ALL.map(|split| SplitSize { split, speakers: 0, clips: Tally::default() }).into();
        for rows in by_speaker.chunk_by(|a, b| a.0 == b.0) {
            let (speaker, mut clips, mut first) = (rows[0].0.clone(), Tally::default(), i64::MAX);
            let split = &mut overview.splits[Split::of(&speaker) as usize];
            for (_, verdict, count, since) in rows {
                clips.add(verdict_named(verdict)?, *count as u32);
                split.clips.add(verdict_named(verdict)?, *count as u32);
                first = first.min(*since);
            }
            overview.speakers += 1;
            split.speakers += u32::from(clips.lost() < clips.total());
            hours.entry(first / HOUR).and_modify(|hour| hour.new_speakers += 1);
            overview.losing.extend((clips.lost() > 0).then_some(SpeakerTally { speaker, clips }));
        }
        overview.hours = hours.into_values().collect();
        // Those who were excluded already need no more attention.
        overview.losing.sort_by_key(|losing| Reverse(losing.clips.lost() - losing.clips.excluded));
        overview.losing.truncate(LOSING_SPEAKERS);
        Ok(overview)
    }
}
