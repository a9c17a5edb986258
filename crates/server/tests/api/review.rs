use std::collections::BTreeSet;

use sayso_campaign::wire::office::Role;
use sayso_campaign::{Campaign, ReviewMode};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::client::{Answer, Client, tone};

/// Clips 1, 2, 3… are of these words.
async fn collected(words: &[&str]) -> Client {
    let mut client = Client::agreed().await;
    for (id, word) in (1..).zip(words) {
        client.put(id, &format!("word={word}"), tone(id, 0.3, 400)).await;
    }
    client
}

async fn deal(reviewer: &mut Client, seat: u128) -> Answer {
    reviewer.send(&format!("POST /api/review?seat={}", Uuid::from_u128(seat)), &[], ()).await
}

fn ids(batch: &Answer) -> BTreeSet<u128> {
    batch.json["clips"]
        .as_array()
        .unwrap()
        .iter()
        .map(|clip| clip["id"].as_str().unwrap().parse::<Uuid>().unwrap().as_u128())
        .collect()
}

async fn tell(reviewer: &mut Client, method: &str, seat: u128, clip: u128, heard: &str) -> Answer {
    let route = format!("{method} /api/review/{}?seat={}", Uuid::from_u128(clip), Uuid::from_u128(seat));
    reviewer.json(&route, json!({"heard": heard})).await
}

#[tokio::test]
async fn a_typed_answer_is_matched_loosely_and_nothing_gives_the_prompt_away() {
    let client = collected(&["two", "right", "sheila", "left"]).await;
    let mut reviewer = client.with_link(Role::Reviewer).await;
    let batch = deal(&mut reviewer, 1).await;
    assert_eq!((ids(&batch).len(), &batch.json["waiting"]), (4, &json!(4)));
    assert!(["two", "right", "sheila", "left"].iter().all(|word| !batch.json.to_string().contains(word)));
    let audio = reviewer.get(&format!("/api/review/{}", Uuid::from_u128(1))).await;
    assert_eq!((audio.body.len(), audio.headers["content-type"].to_str().unwrap()), (44 + 32_000, "audio/wav"));

    for (clip, heard) in (1..).zip([" 2 ", "WRITE", "She ila", "lift"]) {
        let answer = tell(&mut reviewer, "PUT", 1, clip, heard).await;
        assert_eq!((answer.status, answer.body.len()), (204, 0));
    }
    assert_eq!(client.verdicts().await, ["accepted", "accepted", "accepted", "wrong_word"]);
}

#[tokio::test]
async fn undo_puts_a_clip_back_and_a_new_spelling_counts_for_earlier_answers() {
    let mut client = collected(&["zero"]).await;
    let mut reviewer = client.with_link(Role::Reviewer).await;
    deal(&mut reviewer, 1).await;
    tell(&mut reviewer, "PUT", 1, 1, "zero").await;
    assert_eq!(tell(&mut reviewer, "DELETE", 1, 1, "").await.status, 204);
    assert_eq!(client.verdicts().await, ["waiting"]);
    assert!(ids(&deal(&mut reviewer, 2).await).is_empty());

    tell(&mut reviewer, "PUT", 1, 1, "ziro").await;
    assert_eq!(client.verdicts().await, ["wrong_word"]);
    let mut campaign = Campaign::speech_commands();
    campaign.words[0].spellings.push("Ziro".into());
    client.restart_with(campaign).await;
    assert_eq!(client.verdicts().await, ["accepted"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn reviewers_at_once_never_share_a_clip_and_one_who_leaves_gives_theirs_back() {
    let client = collected(&["yes"; 10]).await;
    let mut reviewer = client.with_link(Role::Reviewer).await;
    let dealing =
        (1..=3).map(|seat| (seat, reviewer.clone())).map(async |(seat, mut tab)| ids(&deal(&mut tab, seat).await));
    let hands = futures::future::join_all(dealing).await;
    assert_eq!(hands.iter().map(BTreeSet::len).sum::<usize>(), 10);
    assert_eq!(hands.iter().flatten().collect::<BTreeSet<_>>().len(), 10);
    assert_eq!(ids(&deal(&mut reviewer, 1).await), hands[0]);

    let (mut other, theirs) = (client.with_link(Role::Reviewer).await, *hands[0].first().unwrap());
    assert_eq!(other.get(&format!("/api/review/{}", Uuid::from_u128(theirs))).await.refusal(), (409, "conflict"));
    assert_eq!(tell(&mut other, "PUT", 1, theirs, "yes").await.refusal(), (409, "conflict"));
    reviewer.send(&format!("DELETE /api/review?seat={}", Uuid::from_u128(1)), &[], ()).await;
    assert_eq!(ids(&deal(&mut other, 9).await), hands[0]);
    assert_eq!(tell(&mut reviewer, "PUT", 1, theirs, "yes").await.refusal(), (409, "conflict"));
}

#[tokio::test]
async fn picking_goes_by_the_label_and_only_confirming_shows_the_prompt() {
    for (review, prompt) in [(ReviewMode::Pick, Value::Null), (ReviewMode::Confirm, json!("two"))] {
        let mut client = collected(&["two", "two"]).await;
        client.restart_with(Campaign { review, ..Campaign::speech_commands() }).await;
        let mut reviewer = client.with_link(Role::Reviewer).await;
        assert_eq!(deal(&mut reviewer, 1).await.json["clips"][0]["prompt"], prompt);
        tell(&mut reviewer, "PUT", 1, 1, "two").await;
        tell(&mut reviewer, "PUT", 1, 2, "too").await;
        assert_eq!(client.verdicts().await, ["accepted", "wrong_word"]);
    }
}

#[tokio::test]
async fn a_revoked_link_ends_at_once_and_its_answers_can_be_discarded() {
    let client = collected(&["yes", "no"]).await;
    let (mut reviewer, mut organiser) =
        (client.with_link(Role::Reviewer).await, client.with_link(Role::Organiser).await);
    deal(&mut reviewer, 1).await;
    tell(&mut reviewer, "PUT", 1, 1, "nonsense").await;
    let links = organiser.get("/api/links").await.json;
    let link = links.as_array().unwrap().iter().find(|link| link["role"] == "reviewer").unwrap();
    assert_eq!(link["clips"], 1);
    let address = format!("/api/links/{}", link["id"].as_str().unwrap());
    organiser.send(&format!("DELETE {address}"), &[], ()).await;
    assert_eq!(deal(&mut reviewer, 1).await.refusal(), (401, "not_signed_in"));
    organiser.send(&format!("DELETE {address}/answers"), &[], ()).await;
    assert_eq!(ids(&deal(&mut organiser, 2).await), BTreeSet::from([1, 2]));
}
