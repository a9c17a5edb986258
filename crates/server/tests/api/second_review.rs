use sayso_campaign::Campaign;
use sayso_campaign::wire::admin::Role;
use serde_json::{Value, json};

use crate::client::{Client, tone};

const TAB: &str = "seat=00000000-0000-0000-0000-000000000001";

/// Gives how many clips there were.
async fn answer_all(reviewer: &mut Client, heard: &str) -> usize {
    let batch = reviewer.post(&format!("/api/review?{TAB}"), Value::Null).await.json;
    let clips = batch["clips"].as_array().unwrap();
    assert_eq!(batch["waiting"], clips.len());
    for clip in clips {
        let route = format!("PUT /api/review/{}?{TAB}", clip["id"].as_str().unwrap());
        assert_eq!(reviewer.json(&route, json!({"heard": heard})).await.status, 204);
    }
    clips.len()
}

#[tokio::test]
async fn two_reviewers_must_agree_and_a_third_settles_it_if_they_do_not() {
    let mut client = Client::new().await;
    client.restart_with(Campaign { two_reviews: true, ..Campaign::speech_commands() }).await;
    client.agree(None).await;
    for (id, word) in (1..).zip(["yes", "no", "up"]) {
        client.put(id, &format!("word={word}"), tone(id, 0.3, 1000)).await;
    }
    let mut first = client.with_link(Role::Reviewer).await;
    assert_eq!([answer_all(&mut first, "yes").await, answer_all(&mut first, "yes").await], [3, 0]);
    assert_eq!(client.verdicts().await, ["waiting"; 3]);
    assert_eq!(answer_all(&mut client.with_link(Role::Reviewer).await, "no").await, 3);
    assert_eq!(client.verdicts().await, ["waiting", "waiting", "wrong_word"]);
    assert_eq!(answer_all(&mut client.with_link(Role::Reviewer).await, "Yes").await, 2);
    assert_eq!(client.verdicts().await, ["accepted", "wrong_word", "wrong_word"]);

    let mut organiser = client.with_link(Role::Organiser).await;
    let mut links = client.corpus.links().await.unwrap();
    links.sort_by_key(|link| (link.compared, link.agreed));
    let agreement: Vec<_> = links.iter().map(|link| (link.agreed, link.compared)).collect();
    assert_eq!(agreement, [(0, 0), (2, 4), (1, 5), (3, 5)]);
    let third = format!("reviewer={}", links[1].id);
    let theirs = organiser.get(&format!("/api/clips?{third}&word=no")).await.json;
    assert_eq!(theirs[0]["reviewers"], json!(["test", "test", "test"]));
    let ruled = organiser.json(&format!("PUT /api/rulings?{third}"), json!({"accept": false})).await;
    assert_eq!(ruled.json["clips"], 2);
    assert_eq!(client.verdicts().await, ["rejected", "rejected", "wrong_word"]);
    organiser.json("PUT /api/rulings", json!({"accept": null})).await;
    let datasheet = String::from_utf8_lossy(&organiser.get("/api/export").await.body).into_owned();
    assert!(datasheet.contains("heard 3 clips, independently. They all agreed on 1 of them"));
}
