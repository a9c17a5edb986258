use sayso_campaign::{Campaign, Word};
use uuid::Uuid;

use crate::client::{Client, clip, clip_lasting, setup, tone};

#[tokio::test]
async fn resending_a_clip_stores_it_once_and_untouched() {
    let mut client = Client::agreed().await;
    assert_eq!(client.put(1, "word=yes", clip()).await.status, 201);
    client.restart_with(Campaign::speech_commands()).await;
    assert_eq!(client.put(1, "word=yes", clip()).await.status, 200);
    assert_eq!(client.stored().await, [clip()]);
    assert_eq!(client.corpus.status().await.unwrap().audio_ms, 1500);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_same_clip_from_many_requests_at_once_is_stored_once() {
    let client = Client::agreed().await;
    let mut requests = tokio::task::JoinSet::new();
    for mut client in vec![client.clone(); 8] {
        requests.spawn(async move { client.put(1, "word=yes", clip()).await.status });
    }
    let mut statuses = requests.join_all().await;
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 200, 200, 200, 200, 200, 200, 201]);
    assert_eq!(client.stored().await, [clip()]);
}

#[tokio::test]
async fn an_id_cannot_be_used_for_other_bytes_another_word_or_another_speaker() {
    let mut client = Client::agreed().await;
    let mut other = client.stranger();
    other.agree(None).await;
    client.put(1, "word=yes", clip()).await;
    assert_eq!(client.put(1, "word=yes", clip_lasting(1000)).await.refusal(), (409, "conflict"));
    assert_eq!(client.put(1, "word=no", clip()).await.refusal(), (409, "conflict"));
    assert_eq!(other.put(1, "word=yes", clip()).await.refusal(), (409, "conflict"));
    assert_eq!(client.stored().await, [clip()]);
}

#[tokio::test]
async fn without_a_real_session_and_its_token_nothing_is_stored() {
    let client = Client::agreed().await;
    let mut stranger = client.stranger();
    assert_eq!(stranger.put(1, "word=yes", clip()).await.refusal(), (401, "no_session"));
    stranger.cookies.insert("sayso_session".into(), "0".repeat(64));
    assert_eq!(stranger.put(1, "word=yes", clip()).await.refusal(), (401, "no_session"));
    stranger.agree(None).await;
    for token in [String::new(), client.csrf.clone()] {
        stranger.csrf = token;
        assert_eq!(stranger.put(1, "word=yes", clip()).await.refusal(), (403, "wrong_token"));
    }
    assert!(client.stored().await.is_empty());
}

#[tokio::test]
async fn a_bad_upload_is_refused_with_its_reason() {
    let mut client = Client::agreed().await;
    let mut garbled = clip();
    garbled[200..].fill(0x55);
    let uploads = [
        ("word=maybe", clip(), (422, "unlisted_word")),
        ("word=..%2Fyes", clip(), (422, "unlisted_word")),
        ("word=ye%00s", clip(), (422, "unlisted_word")),
        ("", clip(), (400, "bad_request")),
        ("word=yes", Vec::new(), (422, "bad_audio")),
        ("word=yes", b"OggS, said the text".to_vec(), (422, "bad_audio")),
        ("word=yes", include_bytes!("../../../../fixtures/yes.wav").to_vec(), (422, "bad_audio")),
        ("word=yes", garbled, (422, "bad_audio")),
        ("word=yes", clip_lasting(50), (422, "bad_audio")),
        ("word=yes", clip_lasting(20_100), (422, "bad_audio")),
        ("word=yes", vec![0; 2 << 20], (413, "too_large")),
    ];
    for (query, body, expected) in uploads {
        assert_eq!(client.put(1, query, body).await.refusal(), expected);
    }
    assert_eq!(client.send("PUT /api/clips/7?word=yes", &[], clip()).await.refusal(), (400, "bad_request"));
    assert!(client.stored().await.is_empty());
}

#[tokio::test]
async fn a_redo_replaces_the_clip_in_its_own_speakers_slot_only() {
    let mut client = Client::agreed().await;
    let mut other = client.stranger();
    other.agree(None).await;
    let (slot, query) = (Uuid::from_u128(9), format!("word=yes&slot={}", Uuid::from_u128(9)));
    client.put(1, &query, clip()).await;
    assert_eq!(client.put(2, &query, clip_lasting(1000)).await.status, 201);
    assert_eq!(other.send(&format!("DELETE /api/slots/{slot}"), &[], ()).await.status, 204);
    assert_eq!(client.stored().await, [clip_lasting(1000)]);
    client.send(&format!("DELETE /api/slots/{slot}"), &[], ()).await;
    assert!(client.stored().await.is_empty());
}

#[tokio::test]
async fn audio_that_two_clips_share_outlives_one_of_them() {
    let mut client = Client::agreed().await;
    client.put(1, "word=yes", clip()).await;
    client.put(2, "word=no", clip()).await;
    client.send(&format!("DELETE /api/slots/{}", Uuid::from_u128(1)), &[], ()).await;
    assert_eq!(client.stored().await, [clip()]);
}

#[tokio::test]
async fn words_are_unicode_and_stay_accepted_once_listed() {
    let mut client = Client::agreed().await;
    let words = ["sí", "si"]
        .map(|label| Word { label: label.into(), prompt: label.into(), takes: 1, ..Word::default() })
        .to_vec();
    client.restart_with(Campaign { words, ..Campaign::speech_commands() }).await;
    for (id, query) in [(1, "word=si%CC%81"), (2, "word=si"), (3, "word=yes")] {
        assert_eq!(client.put(id, query, clip()).await.status, 201);
    }
    assert!(client.corpus.status().await.unwrap().words.keys().eq(["si", "sí", "yes"]));

    let words = vec![Word { label: "Sí".into(), prompt: "Sí".into(), takes: 1, ..Word::default() }];
    let clash = client.corpus.adopt(&setup(Campaign { words, ..Campaign::speech_commands() })).await.unwrap_err();
    assert!(clash.to_string().starts_with(r#""Sí" would share a folder with "sí""#));
}

#[tokio::test]
async fn each_clip_is_judged_as_it_arrives_and_again_under_new_thresholds() {
    let mut client = Client::agreed().await;
    let mut other = client.stranger();
    other.agree(None).await;
    for (id, audio) in [(1, clip()), (2, tone(2, 0.005, 1500)), (3, tone(3, 0.3, 250))] {
        assert_eq!(client.put(id, "word=yes", audio).await.status, 201);
    }
    other.put(4, "word=no", clip()).await;
    assert_eq!(client.verdicts().await, ["waiting", "too_quiet", "too_short", "duplicate"]);

    let mut lenient = Campaign::speech_commands();
    (lenient.quality.min_level, lenient.quality.min_ms) = (0.002, 200);
    client.restart_with(lenient).await;
    assert_eq!(client.verdicts().await, ["waiting", "waiting", "waiting", "duplicate"]);
    assert_eq!(client.stored().await.len(), 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn audio_that_one_request_deletes_as_another_sends_it_is_never_lost() {
    let mut client = Client::agreed().await;
    let audio = clip_lasting(300);
    for id in 1..30 {
        let (mut sender, audio) = (client.clone(), audio.clone());
        let sending = tokio::spawn(async move { sender.put(id, "word=yes", audio).await.status });
        client.send(&format!("DELETE /api/slots/{}", Uuid::from_u128(id - 1)), &[], ()).await;
        assert_eq!(sending.await.unwrap(), 201);
        assert_eq!(client.corpus.check(false, |_, _| ()).await.unwrap().intact, 1);
    }
}

#[tokio::test]
async fn a_late_retry_of_a_replaced_take_does_not_undo_the_redo() {
    let mut client = Client::agreed().await;
    let query = format!("word=yes&slot={}", Uuid::from_u128(9));
    client.put(1, &query, clip()).await;
    client.put(2, &query, clip_lasting(1000)).await;
    assert_eq!(client.put(1, &query, clip()).await.status, 200);
    assert_eq!(client.stored().await, [clip_lasting(1000)]);
}
