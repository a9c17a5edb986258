use std::io::Cursor;

use sayso_campaign::wire::admin::Role;
use serde_json::json;
use uuid::Uuid;

use crate::client::{Client, clip, clip_lasting, tone};

const CLIP: &str = "00000000-0000-0000-0000-000000000001";

#[tokio::test]
async fn without_the_organisers_token_no_audio_and_no_list_can_be_had() {
    let mut volunteer = Client::agreed().await;
    volunteer.put(1, "word=yes", clip()).await;
    let routes = [
        "GET /api/overview",
        "GET /api/clips",
        &format!("GET /api/clips/{CLIP}/audio"),
        &format!("PUT /api/clips/{CLIP}/ruling"),
        "PUT /api/speakers/00000000/exclusion",
        "GET /api/links",
        "POST /api/links",
        "DELETE /api/links/1",
        "GET /api/noise",
        "PUT /api/noise/fan",
        "GET /api/export?include_unreviewed=true",
    ];
    let mut reviewer = volunteer.with_link(Role::Reviewer).await;
    reviewer.cookies.insert("sayso_organiser".into(), reviewer.cookies["sayso_reviewer"].clone());
    let invitation = format!("Bearer {}", volunteer.corpus.new_link(Role::Invitation, "").await.unwrap());
    for route in routes {
        assert_eq!(
            volunteer.send(route, &[("authorization", &invitation)], ()).await.refusal(),
            (401, "not_signed_in"),
            "{route}"
        );
        assert_eq!(reviewer.send(route, &[], ()).await.refusal(), (401, "not_signed_in"), "{route}");
    }
    for route in [format!("GET /api/review/{CLIP}"), format!("POST /api/review?seat={CLIP}")] {
        assert_eq!(
            volunteer.send(&route, &[("authorization", &invitation)], ()).await.refusal(),
            (401, "not_signed_in")
        );
    }

    let mut organiser = volunteer.with_link(Role::Organiser).await;
    let token = format!("Bearer {}", organiser.cookies["sayso_organiser"]);
    assert_eq!(volunteer.send("GET /api/clips", &[("authorization", &token)], ()).await.status, 200);
    assert_eq!(organiser.send("GET /api/clips", &[("sec-fetch-site", "same-site")], ()).await.status, 401);
    organiser.send("DELETE /api/sign-in", &[], ()).await;
    assert_eq!(organiser.get("/api/clips").await.status, 401);
}

#[tokio::test]
async fn the_overview_and_the_list_follow_rulings_and_exclusions() {
    let mut first = Client::new().await;
    let mut second = first.stranger();
    first.agree(None).await;
    let speaker = second.agree(None).await.json["speaker"].take();
    first.put(1, "word=yes", tone(1, 0.002, 400)).await;
    first.put(2, "word=yes", tone(2, 0.3, 400)).await;
    second.put(3, "word=no", tone(3, 0.3, 400)).await;
    let mut organiser = first.with_link(Role::Organiser).await;

    let overview = organiser.get("/api/overview").await.json;
    assert_eq!([&overview["speakers"], &overview["clips"]["waiting"], &overview["clips"]["too_quiet"]], [2, 2, 1]);
    assert_eq!((&overview["words"][10]["label"], &overview["words"][10]["goal"]), (&json!("yes"), &json!(500)));
    let sum = |list: &str, field: &str| {
        overview[list].as_array().unwrap().iter().map(|row| row[field].as_u64().unwrap()).sum::<u64>()
    };
    assert_eq!([sum("hours", "clips"), sum("hours", "new_speakers"), sum("splits", "speakers")], [3, 2, 2]);
    assert_eq!(overview["losing"].as_array().unwrap().len(), 1);
    let quiet = organiser.get("/api/clips?word=yes&verdict=too_quiet").await.json;
    assert_eq!(
        (quiet.as_array().unwrap().len(), &quiet[0]["reason"]),
        (1, &json!("too quiet: level 0.0013, under 0.004"))
    );
    assert_eq!(organiser.get("/api/clips?speaker=%27%20OR%201&skip=0").await.json, json!([]));

    let ruling = |clip| format!("PUT /api/clips/{}/ruling", Uuid::from_u128(clip));
    organiser.json(&ruling(1), json!({"accept": true})).await;
    organiser.json(&ruling(2), json!({"accept": false})).await;
    let exclusion = format!("PUT /api/speakers/{}/exclusion", speaker.as_str().unwrap());
    organiser.json(&exclusion, json!({"excluded": true})).await;
    assert_eq!(second.put(4, "word=no", tone(4, 0.3, 400)).await.refusal(), (403, "excluded"));
    assert_eq!(first.verdicts().await, ["accepted", "rejected", "excluded"]);
    organiser.json(&ruling(1), json!({"accept": null})).await;
    organiser.json(&exclusion, json!({"excluded": false})).await;
    assert_eq!(first.verdicts().await, ["too_quiet", "rejected", "waiting"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_download_holds_the_accepted_clips_and_the_noise_and_never_reuses_a_number() {
    let mut volunteer = Client::new().await;
    let speaker = volunteer.agree(None).await.json["speaker"].as_str().unwrap().to_owned();
    let mut organiser = volunteer.with_link(Role::Organiser).await;
    volunteer.put(1, "word=yes", clip()).await;
    assert_eq!(organiser.get("/api/export").await.refusal(), (404, "not_found"));
    assert_eq!(organiser.send("PUT /api/noise/..%2Fthe%20fan", &[], clip_lasting(2500)).await.status, 201);
    assert_eq!(organiser.send("PUT /api/noise/click", &[], clip()).await.refusal(), (422, "bad_audio"));

    let mut download = async || {
        let archive =
            zip::ZipArchive::new(Cursor::new(organiser.get("/api/export?include_unreviewed=true").await.body)).unwrap();
        let names =
            archive.file_names().map(|name| name.unwrap().replace("sayso-dataset/", "").replace(&speaker, "ID"));
        names.filter(|name| name.ends_with(".wav") && !name.ends_with("_noise.wav")).collect::<Vec<_>>()
    };
    assert_eq!(download().await, ["yes/ID_nohash_0.wav", "_background_noise_/the fan.wav"]);
    volunteer.put(2, &format!("word=yes&slot={CLIP}"), tone(2, 0.3, 400)).await;
    assert_eq!(download().await[0], "yes/ID_nohash_1.wav");
}
