use std::collections::BTreeSet;

use sayso_campaign::wire::admin::Role;
use sayso_campaign::{Campaign, ReviewMode, Word};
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

async fn assign(reviewer: &mut Client, seat: u128) -> Answer {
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
    let batch = assign(&mut reviewer, 1).await;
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
    assign(&mut reviewer, 1).await;
    tell(&mut reviewer, "PUT", 1, 1, "zero").await;
    assert_eq!(tell(&mut reviewer, "DELETE", 1, 1, "").await.status, 204);
    assert_eq!(client.verdicts().await, ["waiting"]);
    assert!(ids(&assign(&mut reviewer, 2).await).is_empty());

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
    let assigning =
        (1..=3).map(|seat| (seat, reviewer.clone())).map(async |(seat, mut tab)| ids(&assign(&mut tab, seat).await));
    let hands = futures::future::join_all(assigning).await;
    assert_eq!(hands.iter().map(BTreeSet::len).sum::<usize>(), 10);
    assert_eq!(hands.iter().flatten().collect::<BTreeSet<_>>().len(), 10);
    assert_eq!(ids(&assign(&mut reviewer, 1).await), hands[0]);

    let (mut other, theirs) = (client.with_link(Role::Reviewer).await, *hands[0].first().unwrap());
    assert_eq!(other.get(&format!("/api/review/{}", Uuid::from_u128(theirs))).await.refusal(), (409, "conflict"));
    assert_eq!(tell(&mut other, "PUT", 1, theirs, "yes").await.refusal(), (409, "conflict"));
    reviewer.send(&format!("DELETE /api/review?seat={}", Uuid::from_u128(1)), &[], ()).await;
    assert_eq!(ids(&assign(&mut other, 9).await), hands[0]);
    assert_eq!(tell(&mut reviewer, "PUT", 1, theirs, "yes").await.refusal(), (409, "conflict"));
}

#[tokio::test]
async fn picking_goes_by_the_label_and_only_confirming_shows_the_prompt() {
    for (review, prompt) in [(ReviewMode::Pick, Value::Null), (ReviewMode::Confirm, json!("two"))] {
        let mut client = collected(&["two", "two"]).await;
        client.restart_with(Campaign { review, ..Campaign::speech_commands() }).await;
        let mut reviewer = client.with_link(Role::Reviewer).await;
        assert_eq!(assign(&mut reviewer, 1).await.json["clips"][0]["prompt"], prompt);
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
    assign(&mut reviewer, 1).await;
    tell(&mut reviewer, "PUT", 1, 1, "nonsense").await;
    let links = organiser.get("/api/links").await.json;
    let link = links.as_array().unwrap().iter().find(|link| link["role"] == "reviewer").unwrap();
    assert_eq!(link["clips"], 1);
    let address = format!("/api/links/{}", link["id"].as_str().unwrap());
    organiser.send(&format!("DELETE {address}"), &[], ()).await;
    assert_eq!(assign(&mut reviewer, 1).await.refusal(), (401, "not_signed_in"));
    organiser.send(&format!("DELETE {address}/answers"), &[], ()).await;
    assert_eq!(ids(&assign(&mut organiser, 2).await), BTreeSet::from([1, 2]));
}

#[tokio::test]
async fn answers_in_other_scripts_are_matched_and_an_apostrophe_counts_only_between_two_words() {
    let cases = [
        ("Işık", "ışık", "accepted"),
        ("یک", "「يك」", "accepted"),
        ("1.5", "15", "wrong_word"),
        ("1.5", "1,5", "accepted"),
        ("don’t", "dont", "accepted"),
        ("ot", "‘ot’", "accepted"),
        ("oʻt", "o't", "accepted"),
        ("oʻt", "ot", "wrong_word"),
        ("ot", "o`t", "wrong_word"),
    ];
    let mut client = Client::new().await;
    let prompts: BTreeSet<_> = cases.iter().map(|(prompt, ..)| *prompt).collect();
    let label = |prompt: &str| format!("w{}", prompts.iter().position(|&other| other == prompt).unwrap());
    let word = |&prompt: &&str| Word { label: label(prompt), prompt: prompt.to_owned(), takes: 5, ..Word::default() };
    client.restart_with(Campaign { words: prompts.iter().map(word).collect(), ..Campaign::speech_commands() }).await;
    client.agree(None).await;
    let mut reviewer = client.with_link(Role::Reviewer).await;
    for (id, (prompt, heard, _)) in (1..).zip(cases) {
        client.put(id, &format!("word={}", label(prompt)), tone(id, 0.3, 400)).await;
        assign(&mut reviewer, 1).await;
        tell(&mut reviewer, "PUT", 1, id, heard).await;
    }
    assert_eq!(client.verdicts().await, cases.map(|(.., verdict)| verdict));
}

#[tokio::test]
async fn answers_that_an_earlier_release_stored_are_matched_again() {
    let mut client = collected(&["bed", "left", "one"]).await;
    let mut campaign = Campaign::speech_commands();
    campaign.words.retain(|word| word.label != "left");
    campaign.words[1].spellings.push("1.5".into());
    client.restart_with(campaign.clone()).await;
    for statement in [
        "INSERT INTO links (id, token_hash, role, name, created_at) VALUES ('r', 'r', 'reviewer', '', 0)",
        "INSERT INTO answers SELECT id, 'r', '', 'type', '„bed“', '„bed', 0 FROM clips WHERE word = 'bed'",
        "INSERT INTO answers SELECT id, 'r', '', 'type', '「left」', '「left」', 0 FROM clips WHERE word = 'left'",
        "INSERT INTO answers SELECT id, 'r', '', 'type', '15', '15', 1 FROM clips WHERE word = 'one'",
        "UPDATE spellings SET match_key = '15' WHERE match_key = '1.5'",
        "UPDATE campaign SET rules = 'of an earlier release'",
    ] {
        sqlx::query(statement).execute(&mut client.database().await).await.unwrap();
    }
    client.restart_with(campaign).await;
    assert_eq!(client.verdicts().await, ["accepted", "accepted", "wrong_word"]);
}

#[tokio::test]
async fn an_answer_is_judged_in_the_mode_that_it_was_given_in() {
    let mut client = collected(&["two"]).await;
    let mut campaign = Campaign { review: ReviewMode::Pick, ..Campaign::speech_commands() };
    campaign.words.retain(|word| word.label != "two");
    client.restart_with(campaign).await;
    let mut reviewer = client.with_link(Role::Reviewer).await;
    let choices = assign(&mut reviewer, 1).await.json["choices"].take();
    assert_eq!([&choices[0]["label"], &choices[34]["label"]], ["zero", "two"]);
    let route = format!("PUT /api/review/{0}?seat={0}", Uuid::from_u128(1));
    reviewer.json(&route, json!({"heard": "Too", "mode": "type"})).await;
    assert_eq!(client.verdicts().await, ["accepted"]);
}

#[tokio::test]
async fn each_tab_of_one_browser_answers_for_its_own_link_or_not_at_all() {
    let mut browser = collected(&["yes"]).await;
    for (role, name) in [(Role::Reviewer, "first"), (Role::Organiser, "organiser"), (Role::Reviewer, "second")] {
        let token = browser.corpus.new_link(role, name).await.unwrap();
        browser.post("/api/sign-in", json!({"token": token})).await;
    }
    let signed_in = browser.get("/api/sign-in").await.json;
    assert_eq!([0, 1, 2].map(|place| &signed_in[place]["name"]), ["second", "first", "organiser"]);
    let link = signed_in[1]["link"].as_str().unwrap();
    let (clip, tab) = (Uuid::from_u128(1), format!("seat={}&link={link}", Uuid::from_u128(1)));
    browser.send(&format!("POST /api/review?{tab}"), &[], ()).await;
    browser.json(&format!("PUT /api/review/{clip}?{tab}"), json!({"heard": "yes"})).await;
    let links = browser.corpus.links().await.unwrap();
    assert_eq!(links.iter().filter(|link| link.clips == 1).map(|link| &link.name).collect::<Vec<_>>(), ["first"]);

    browser.corpus.revoke(link).await.unwrap();
    assert_eq!(browser.send(&format!("POST /api/review?{tab}"), &[], ()).await.refusal(), (401, "not_signed_in"));
    browser.send("DELETE /api/sign-in", &[], ()).await;
    assert_eq!(browser.get("/api/sign-in").await.json, json!([]));
}

#[tokio::test]
async fn clips_whose_audio_is_missing_are_set_aside_and_block_no_one() {
    let client = collected(&["yes"; 6]).await;
    let mut reviewer = client.with_link(Role::Reviewer).await;
    let head = ids(&assign(&mut reviewer, 1).await);
    for id in head.iter().map(|&id| Uuid::from_u128(id)) {
        let lose = sqlx::query("UPDATE clips SET extension = 'gone' WHERE id = $1").bind(id.to_string());
        lose.execute(&mut client.database().await).await.unwrap();
        assert_eq!(reviewer.get(&format!("/api/review/{id}")).await.refusal(), (404, "not_found"));
    }
    let batch = assign(&mut reviewer, 1).await;
    assert_eq!(ids(&batch), (1..=6).filter(|id| !head.contains(id)).collect());
    assert_eq!([&batch.json["waiting"], &batch.json["unplayable"]], [2, 4]);
    assert!(ids(&assign(&mut client.with_link(Role::Reviewer).await, 2).await).is_empty());
}
