use serde_json::json;

use crate::client::{Client, clip, clip_lasting};

#[tokio::test]
async fn a_receipt_deletes_its_speakers_clips_from_any_device_and_ends_their_session() {
    let mut other = Client::agreed().await;
    let mut client = other.stranger();
    let receipt = client.agree(None).await.json["receipt"].take();
    client.put(1, "word=yes", clip()).await;
    other.put(2, "word=yes", clip_lasting(1000)).await;

    let mut elsewhere = client.stranger();
    assert_eq!(
        elsewhere.post("/api/withdraw", json!({"receipt": "0000-0000-0000"})).await.refusal(),
        (404, "unknown_receipt")
    );
    assert_eq!(elsewhere.post("/api/receipt", json!({"receipt": receipt})).await.json["clips"], 1);
    assert_eq!(elsewhere.post("/api/withdraw", json!({"receipt": receipt})).await.json, json!({"clips": 1}));
    assert_eq!(elsewhere.post("/api/withdraw", json!({"receipt": receipt})).await.json, json!({"clips": 0}));
    let holdings = elsewhere.post("/api/receipt", json!({"receipt": receipt})).await.json;
    assert_eq!(holdings, json!({"clips": 0, "withdrawn": true, "held": []}));
    assert_eq!(client.put(1, "word=yes", clip()).await.refusal(), (401, "no_session"));
    assert_eq!(client.agree(Some(&receipt)).await.refusal(), (410, "withdrawn"));
    assert_eq!(client.stored().await, [clip_lasting(1000)]);
}
