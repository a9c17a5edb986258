use sayso_campaign::Campaign;
use sayso_campaign::wire::admin::Role;
use serde_json::json;

use crate::client::{Client, clip};

#[tokio::test]
async fn an_invitation_is_one_speaker_on_every_device_until_it_is_revoked() {
    let mut phone = Client::new().await;
    phone.restart_with(Campaign { invited_only: true, ..Campaign::speech_commands() }).await;
    assert_eq!(phone.agree(None).await.refusal(), (403, "not_invited"));
    let reviewers = phone.corpus.new_link(Role::Reviewer, "").await.unwrap();
    assert_eq!(phone.agree_with(json!({"invitation": reviewers})).await.refusal(), (403, "not_invited"));

    let invitation = json!({"invitation": phone.corpus.new_link(Role::Invitation, "A. B.").await.unwrap()});
    let (mut laptop, first) = (phone.stranger(), phone.agree_with(invitation.clone()).await.json);
    phone.send("POST /api/done", &[], ()).await;
    for again in [laptop.agree_with(invitation.clone()).await.json, phone.agree_with(invitation.clone()).await.json] {
        assert_eq!([&again["speaker"], &again["receipt"]], [&first["speaker"], &first["receipt"]]);
    }

    let links = phone.corpus.links().await.unwrap();
    phone.corpus.revoke(&links.iter().find(|link| link.role == Role::Invitation).unwrap().id).await.unwrap();
    assert_eq!(laptop.put(1, "word=yes", clip()).await.refusal(), (401, "no_session"));
    assert_eq!(laptop.agree_with(invitation).await.refusal(), (403, "not_invited"));
    assert_eq!(laptop.agree(Some(&first["receipt"])).await.refusal(), (403, "not_invited"));
    assert_eq!(laptop.post("/api/withdraw", json!({"receipt": first["receipt"]})).await.status, 200);
    assert!(phone.corpus.links().await.unwrap().iter().all(|link| link.name.is_empty()));
}

#[tokio::test]
async fn a_shared_device_goes_on_to_a_new_speaker_and_the_last_ones_token_stops_working() {
    let mut tablet = Client::new().await;
    tablet.restart_with(Campaign { shared_devices: true, ..Campaign::speech_commands() }).await;
    let first = tablet.agree(None).await.json;
    tablet.send("POST /api/done", &[], ()).await;
    let second = tablet.agree(None).await.json;
    assert!(
        second["speaker"].is_string() && second["speaker"] != first["speaker"] && second["receipt"] != first["receipt"]
    );
    tablet.csrf = first["csrf"].as_str().unwrap().into();
    assert_eq!(tablet.put(1, "word=yes", clip()).await.refusal(), (403, "wrong_token"));
}

#[tokio::test]
async fn a_reissued_link_is_the_same_speaker_and_the_earlier_one_can_only_withdraw() {
    let mut phone = Client::new().await;
    let earlier = json!({"invitation": phone.corpus.new_link(Role::Invitation, "Ana").await.unwrap()});
    let first = phone.agree_with(earlier.clone()).await.json;
    phone.put(1, "word=yes", clip()).await;
    let link = phone.corpus.links().await.unwrap().remove(0).id;
    let token = phone.with_link(Role::Organiser).await.post(&format!("/api/links/{link}/token"), json!({})).await;
    let later = json!({"invitation": token.json["token"]});

    assert_eq!(phone.put(2, "word=no", clip()).await.refusal(), (401, "no_session"));
    assert_eq!(phone.post("/api/invitation", earlier).await.refusal(), (403, "not_invited"));
    assert_eq!(phone.agree(Some(&first["receipt"])).await.refusal(), (403, "not_invited"));
    let invitee = phone.post("/api/invitation", later.clone()).await.json;
    assert_eq!([&invitee["name"], &invitee["held"][0]["word"]], ["Ana", "yes"]);
    let second = phone.agree_with(later).await.json;
    assert_eq!(second["speaker"], first["speaker"]);
    assert_eq!(phone.post("/api/receipt", json!({"receipt": second["receipt"]})).await.json["clips"], 1);
    assert_eq!(phone.post("/api/withdraw", json!({"receipt": first["receipt"]})).await.json["clips"], 1);
    assert!(phone.corpus.reissue(&link).await.is_err());
}

#[tokio::test]
async fn turning_invitations_on_stops_earlier_visitors_who_can_still_delete() {
    let mut client = Client::new().await;
    let receipt = client.agree(None).await.json["receipt"].take();
    client.put(1, "word=yes", clip()).await;
    client.restart_with(Campaign { invited_only: true, ..Campaign::speech_commands() }).await;
    assert_eq!(client.put(2, "word=no", clip()).await.refusal(), (403, "not_invited"));
    assert_eq!(client.agree(Some(&receipt)).await.refusal(), (403, "not_invited"));
    client.agree_with(json!({"receipt": receipt, "renews": true})).await;
    assert_eq!(client.put(2, "word=no", clip()).await.refusal(), (403, "not_invited"));
    client.send(&format!("DELETE /api/slots/{}", uuid::Uuid::from_u128(1)), &[], ()).await;
    assert!(client.stored().await.is_empty());
}
