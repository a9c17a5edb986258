use std::time::Duration;

use sayso_campaign::wire::admin::Role;
use serde_json::{Value, json};

use crate::client::{Client, clip};

async fn form_with(organiser: &mut Client, changes: Value) -> Value {
    let mut form = organiser.get("/api/settings?language=es").await.json;
    changes.as_object().unwrap().iter().for_each(|(name, value)| form["settings"][name] = value.clone());
    form
}

async fn save(organiser: &mut Client, form: Value) {
    assert_eq!(organiser.json("PUT /api/settings", form).await.status, 204);
    // A server looks for a changed campaign ten times a second.
    tokio::time::sleep(Duration::from_millis(150)).await;
}

#[tokio::test]
async fn a_campaign_is_set_up_and_changed_with_its_effects_shown_first() {
    let mut client = Client::new().await;
    let mut organiser = client.with_link(Role::Organiser).await;
    let first =
        form_with(&mut organiser, json!({"words": "sí\r\n\"para\"\r\n", "questions": [{"field": "age"}]})).await;
    assert_eq!(first["is_new"], true);
    save(&mut organiser, first.clone()).await;
    save(&mut organiser, first.clone()).await;
    let campaign = client.get("/api/campaign").await.json;
    assert!(campaign["words"][1]["prompt"] == "para" && campaign["consent"].as_str().unwrap().contains("(Edad)"));
    client.agree(None).await;
    client.put(1, "word=para", clip()).await;

    let unchanged = form_with(&mut organiser, json!({})).await;
    assert_eq!(organiser.post("/api/settings/effects", unchanged.clone()).await.json.as_array().unwrap().len(), 1);
    save(&mut organiser, unchanged).await;
    assert_eq!(client.get("/api/campaign").await.json, campaign);

    let edit = form_with(&mut organiser, json!({"words": "sí\nno", "licence": "CC0"})).await;
    let effects = organiser.post("/api/settings/effects", edit.clone()).await.json.to_string();
    assert!(["begun: no.", "stay: para.", "terms are new"].iter().all(|effect| effects.contains(effect)), "{effects}");
    assert_eq!(client.get("/api/campaign").await.json, campaign);
    save(&mut organiser, edit).await;
    let file = String::from_utf8(organiser.get("/api/settings/file").await.body).unwrap();
    assert_eq!(
        json!(sayso_campaign::Campaign::from_toml(&file).unwrap())["consent"],
        client.get("/api/campaign").await.json["consent"]
    );
    assert_eq!(organiser.json("PUT /api/settings", first).await.refusal(), (409, "conflict"));
    let wordless = form_with(&mut organiser, json!({"words": ""})).await;
    assert_eq!(organiser.json("PUT /api/settings", wordless).await.refusal(), (400, "bad_request"));
}

#[tokio::test]
async fn a_volunteer_answers_from_the_choices_under_terms_that_say_so_and_can_take_it_back() {
    let mut client = Client::new().await;
    let mut organiser = client.with_link(Role::Organiser).await;
    let receipt = client.agree(None).await.json["receipt"].take();
    let question = json!({"field": "village", "text": "Pueblo", "choices": ["Alto", "Bajo"]});
    let form = form_with(&mut organiser, json!({"words": "sí", "questions": [question]})).await;
    save(&mut organiser, form).await;
    let about = |village| json!({"receipt": receipt, "answers": {"village": village}});
    assert_eq!(client.json("PUT /api/about", about("Alto")).await.refusal(), (409, "outdated_consent"));
    client.agree(Some(&receipt)).await;
    client.put(1, "word=s%C3%AD", clip()).await;
    assert_eq!(client.json("PUT /api/about", about("My address")).await.refusal(), (400, "bad_request"));
    assert_eq!(client.json("PUT /api/about", about("Alto")).await.status, 204);
    assert_eq!(organiser.get("/api/overview").await.json["coverage"], json!({"village": {"Alto": 1}}));

    client.post("/api/withdraw", json!({"receipt": receipt})).await;
    assert_eq!(client.post("/api/about", json!({"receipt": receipt})).await.json, json!({}));
    assert_eq!(client.json("PUT /api/about", about("Alto")).await.refusal(), (410, "withdrawn"));
}

#[tokio::test]
async fn only_the_organiser_imports_and_no_file_lands_outside_its_folder() {
    let client = Client::new().await;
    let (mut organiser, mut reviewer) =
        (client.with_link(Role::Organiser).await, client.with_link(Role::Reviewer).await);
    let form = |name: &str| {
        let head = format!("--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n");
        [head.into_bytes(), clip(), b"\r\n--b--\r\n".into()].concat()
    };
    let (route, kind) = ("POST /api/import?licence=CC0", [("content-type", "multipart/form-data; boundary=b")]);
    assert_eq!(reviewer.send(route, &kind, form("yes/a.ogg")).await.status, 401);
    assert_eq!(organiser.send(route, &kind, form("../yes/a.ogg")).await.refusal(), (400, "bad_request"));
    let news = String::from_utf8(organiser.send(route, &kind, form("yes/ana_nohash_0.ogg")).await.body).unwrap();
    assert!(news.contains("Imported 1 clip."), "{news}");
    assert_eq!(organiser.get("/api/speakers").await.json[0]["name"], "ana");
    for route in
        ["GET /api/speakers", "GET /api/settings", "PUT /api/settings", "PUT /api/rulings", "POST /api/teaching"]
    {
        assert_eq!(reviewer.send(route, &[], ()).await.status, 401, "{route}");
    }
}
