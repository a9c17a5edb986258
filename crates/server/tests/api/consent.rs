use sayso_campaign::Campaign;
use serde_json::json;

use crate::client::{Client, clip};

#[tokio::test]
async fn a_cookie_is_set_only_on_agreeing_to_the_current_terms() {
    let mut client = Client::new().await;
    assert_eq!(client.send("GET /api/campaign", &[], ()).await.json["words"][0]["label"], "zero");
    assert_eq!(
        client.post("/api/consent", json!({"consent_version": "old"})).await.refusal(),
        (409, "outdated_consent")
    );
    assert_eq!(client.post("/api/consent", json!({})).await.refusal(), (400, "bad_request"));
    assert!(client.cookies.is_empty());

    let answer = client.agree(None).await;
    let cookie = answer.headers["set-cookie"].to_str().unwrap();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Strict"), "{cookie}");
    let speaker = answer.json["speaker"].as_str().unwrap();
    assert!(speaker.len() == 8 && speaker.bytes().all(|digit| digit.is_ascii_hexdigit()));
}

#[tokio::test]
async fn new_terms_stop_uploads_until_the_same_speaker_agrees_again() {
    let mut client = Client::new().await;
    let first = client.agree(None).await.json;
    client.restart_with(Campaign { consent_version: "newer".into(), ..Campaign::speech_commands() }).await;
    assert_eq!(client.put(1, "word=yes", clip()).await.refusal(), (409, "outdated_consent"));
    assert_eq!(client.agree(Some(&first["receipt"])).await.json["speaker"], first["speaker"]);
    assert_eq!(client.put(1, "word=yes", clip()).await.status, 201);
}

#[tokio::test]
async fn the_done_cookie_blocks_a_second_round() {
    let mut client = Client::agreed().await;
    assert_eq!(client.stranger().send("POST /api/done", &[], ()).await.refusal(), (401, "no_session"));
    assert_eq!(client.send("POST /api/done", &[], ()).await.status, 200);
    assert_eq!(client.send("GET /api/done", &[], ()).await.json, json!({"done": true}));
    assert_eq!(client.agree(None).await.refusal(), (403, "already_done"));

    let mut at_another_campaign = Client::new().await;
    at_another_campaign.cookies = client.cookies;
    assert_eq!(at_another_campaign.agree(None).await.status, 200);
}

#[tokio::test]
async fn a_receipt_drawn_on_the_device_makes_one_speaker_and_a_renewal_is_no_new_consent() {
    let mut client = Client::new().await;
    let receipt = "7K2M-QX9D-40TR";
    let (enrolment, renewal) =
        (json!({"receipt": receipt, "enrols": true}), json!({"receipt": receipt, "renews": true}));
    assert_eq!(client.agree_with(renewal.clone()).await.refusal(), (404, "unknown_receipt"));
    let first = client.agree_with(enrolment.clone()).await.json;
    assert_eq!(first["receipt"], receipt);
    for again in [enrolment, renewal.clone()] {
        assert_eq!(client.agree_with(again).await.json["speaker"], first["speaker"]);
    }
    let mut consents = 0;
    let count = |_| {
        consents += 1;
        Ok(())
    };
    client.corpus.each_consent(count).await.unwrap();
    assert_eq!(consents, 2);

    client.restart_with(Campaign { consent_version: "never shown".into(), ..Campaign::speech_commands() }).await;
    assert_eq!(client.agree_with(renewal).await.refusal(), (401, "no_session"));
}
