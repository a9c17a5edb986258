use std::fs;
use std::time::Duration;

use sayso_audio::wav;
use tempfile::TempDir;

use super::*;
use crate::clips::{self, Provenance};
use crate::{Applicant, NewClip, Place, Setup, Stored, Upload};

/// A corpus with the built-in campaign and one volunteer.
struct Fixture {
    folder: TempDir,
    corpus: Corpus,
    setup: Setup,
    token: String,
    speaker: SpeakerId,
}

impl Fixture {
    async fn new() -> Self {
        let (folder, setup) = (TempDir::new().unwrap(), Setup::built_in());
        let corpus = Corpus::open(&Place::folder(folder.path())).await.unwrap();
        corpus.adopt(&setup).await.unwrap();
        let admission = corpus.admit(&setup.campaign.consent_version, Applicant::New(None)).await.unwrap();
        Self { folder, corpus, setup, token: admission.token, speaker: admission.session.speaker }
    }

    async fn store(&self, clip: NewClip) -> Result<Stored, Error> {
        self.corpus.store(&self.setup.campaign, self.corpus.volunteer(&self.token).await?, clip).await
    }

    /// The clips, and the files that no row has. It fails if a row lacks its audio.
    async fn clips_and_orphans(&self) -> (u32, usize) {
        let findings = self.corpus.check(false, |_, _| {}).await.unwrap();
        assert!(findings.missing.is_empty() && findings.damaged.is_empty(), "{findings:?}");
        (self.corpus.clips_of(&self.speaker).await.unwrap(), findings.orphans.len())
    }
}

/// Clips with the same `tone` share one file.
async fn clip(id: u128, slot: u128, tone: u8) -> NewClip {
    let samples: Vec<f32> = (0..4000).map(|at| (at as f32 * f32::from(tone) / 10.0).sin() / 2.0).collect();
    let upload = Upload::file(wav::encode(&samples).into(), Duration::ZERO..=Duration::MAX, None).await.unwrap();
    let (id, slot) = (Uuid::from_u128(id), Uuid::from_u128(slot));
    NewClip { id, slot, revision: None, word: "yes".into(), prompt: None, capture: Default::default(), upload }
}

#[tokio::test]
async fn a_clip_whose_audio_cannot_be_written_gets_no_row() {
    let fixture = Fixture::new().await;
    let in_the_way = fixture.folder.path().join("clips");
    fs::write(&in_the_way, "").unwrap();
    assert!(matches!(fixture.store(clip(1, 1, 1).await).await, Err(Error::Storage(_))));
    fs::remove_file(in_the_way).unwrap();
    assert_eq!(fixture.clips_and_orphans().await, (0, 0));
}

#[tokio::test]
async fn a_refused_clip_leaves_no_audio() {
    let fixture = Fixture::new().await;
    let unlisted = NewClip { word: "unlisted".into(), ..clip(1, 1, 1).await };
    assert!(matches!(fixture.store(unlisted).await, Err(Error::UnlistedWord(_))));
    assert_eq!(fixture.clips_and_orphans().await, (0, 0));
}

#[tokio::test]
async fn audio_that_is_deleted_just_before_its_row_is_committed_is_put_back() {
    let (fixture, clip) = (Fixture::new().await, clip(1, 1, 1).await);
    let Fixture { corpus, speaker, setup, .. } = &fixture;
    let (key, consent_version) = (clip.upload.key(Some(speaker.as_str())), &setup.campaign.consent_version);
    let record = async {
        assert_eq!(corpus.check(true, |_, _| {}).await?.removed, 1);
        let mut transaction = corpus.database.write().await?;
        clips::insert(&mut transaction, &clip, Provenance { speaker, consent_version, origin: "page" }).await?;
        Ok((transaction.commit().await?, None))
    };
    corpus.add_audio(&key, clip.upload.bytes.clone(), record).await.unwrap();
    assert_eq!(fixture.clips_and_orphans().await, (1, 0));
}

#[tokio::test]
async fn shared_audio_stays_until_its_last_clip_goes() {
    let fixture = Fixture::new().await;
    for slot in [1, 2] {
        fixture.store(clip(slot, slot, 1).await).await.unwrap();
    }
    for (slot, left) in [(1, 1), (2, 0)] {
        fixture.corpus.clear_slot(&fixture.speaker, Uuid::from_u128(slot), None).await.unwrap();
        assert_eq!(fixture.clips_and_orphans().await, (left, 0));
        fixture.corpus.confirm_erasures().await.unwrap();
        assert_eq!(fixture.clips_and_orphans().await, (left, 0));
    }
}

#[tokio::test]
async fn a_late_retry_does_not_bring_back_what_a_redo_deleted() {
    let fixture = Fixture::new().await;
    for (take, stored) in [(1, Stored::Now), (2, Stored::Now), (1, Stored::Already)] {
        assert_eq!(fixture.store(clip(take.into(), 1, take).await).await.unwrap(), stored);
        assert_eq!(fixture.clips_and_orphans().await, (1, 0));
    }
}

#[tokio::test]
async fn a_deletion_that_the_store_fails_is_finished_later() {
    let fixture = Fixture::new().await;
    fixture.store(clip(1, 1, 1).await).await.unwrap();
    // The store deletes a clip's cut first, and cannot look for it inside a file.
    let in_the_way = fixture.folder.path().join("cuts");
    fs::write(&in_the_way, "").unwrap();
    assert!(fixture.corpus.clear_slot(&fixture.speaker, Uuid::from_u128(1), None).await.is_err());
    assert_eq!(fixture.clips_and_orphans().await, (0, 1));
    fs::remove_file(in_the_way).unwrap();
    fixture.corpus.confirm_erasures().await.unwrap();
    assert_eq!(fixture.clips_and_orphans().await, (0, 0));
}

#[tokio::test]
async fn a_withdrawal_that_stops_after_its_commit_is_finished_later() {
    let fixture = Fixture::new().await;
    fixture.store(clip(1, 1, 1).await).await.unwrap();
    let notice = crate::notices::Notice { speaker: fixture.speaker.clone(), withdrawn_at: 1 };
    crate::withdrawal::heed(&fixture.corpus.database, &[notice].into()).await.unwrap();
    assert_eq!(fixture.clips_and_orphans().await, (0, 1));
    fixture.corpus.confirm_erasures().await.unwrap();
    assert_eq!(fixture.clips_and_orphans().await, (0, 0));
}

#[tokio::test]
async fn a_withdrawal_deletes_the_rows_and_their_audio() {
    let fixture = Fixture::new().await;
    fixture.store(clip(1, 1, 1).await).await.unwrap();
    assert_eq!(fixture.corpus.withdraw(&fixture.speaker).await.unwrap(), 1);
    assert_eq!(fixture.clips_and_orphans().await, (0, 0));
}
