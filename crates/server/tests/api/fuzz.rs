//! Requests that are wrong at random, from someone who holds every kind of token.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sayso_campaign::wire::admin::Role;
use serde_json::json;

use crate::client::{Client, clip_lasting, tone};
use crate::damage::damaged;

/// `ID` stands for a UUID, and `TEXT` for anything.
const ROUTES: [&str; 19] = [
    "PUT /api/clips/ID?word=TEXT&slot=ID",
    "PUT /api/clips/TEXT?word=yes&sample_rate=TEXT",
    "PUT /api/clips/ID?word=yes&TEXT=TEXT",
    "DELETE /api/slots/ID",
    "POST /api/consent",
    "POST /api/receipt",
    "POST /api/sign-in",
    "POST /api/review?seat=ID",
    "PUT /api/review/ID?seat=ID",
    "GET /api/clips?word=TEXT&speaker=TEXT",
    "GET /api/clips?skip=TEXT",
    "GET /api/clips/ID/audio",
    "PUT /api/speakers/TEXT/exclusion",
    "POST /api/links",
    "DELETE /api/links/TEXT/answers",
    "DELETE /api/links/TEXT",
    "GET /api/noise/TEXT",
    "PUT /api/noise/TEXT",
    "PATCH /api/TEXT",
];
const TEXT: &str = r#"(yes|done|[0-9]{1,12}|\.\./|[\x00/\\'"%]|\PC){1,3}"#;

#[derive(Clone, Debug)]
struct Request {
    route: String,
    forwarded_for: String,
    body: Vec<u8>,
}

/// Few enough that requests meet each other's clips and slots.
fn id() -> impl Strategy<Value = String> {
    (0..3u128).prop_map(|id| uuid::Uuid::from_u128(id).to_string())
}

fn requests() -> impl Strategy<Value = Request> {
    let takes = vec![clip_lasting(300), tone(1, 0.2, 400)];
    let audio = prop_oneof![3 => damaged(takes.clone()), 1 => select(takes)].boxed();
    let upload = (id(), id(), audio.clone()).prop_map(|(id, slot, body)| Request {
        route: format!("PUT /api/clips/{id}?word=yes&slot={slot}"),
        forwarded_for: String::new(),
        body,
    });
    let json = TEXT.prop_map(|text| {
        let keys = ["consent_version", "receipt", "invitation", "token", "heard", "name"];
        let mut fields = json!({"role": "reviewer", "excluded": true});
        keys.into_iter().for_each(|key| fields[key] = json!(text));
        fields.to_string().into_bytes()
    });
    let body = prop_oneof![4 => json, 1 => audio, 1 => any::<Vec<u8>>()];
    let other =
        (select(&ROUTES), id(), TEXT, "[0-9a-f:., ]{0,20}", body).prop_map(|(route, id, text, forwarded_for, body)| {
            let escaped: String = text.bytes().map(|byte| format!("%{byte:02x}")).collect();
            Request { route: route.replace("ID", &id).replace("TEXT", &escaped), forwarded_for, body }
        });
    prop_oneof![upload, other]
}

#[tokio::main]
async fn send(requests: Vec<Request>) {
    let mut client = Client::agreed().await;
    client.cookies.extend(client.with_link(Role::Organiser).await.cookies);
    let mut acknowledged = Vec::new();
    for Request { route, forwarded_for, body } in requests {
        let headers = [("content-type", "application/json"), ("x-forwarded-for", &forwarded_for)];
        let answer = client.send(&route, &headers, body.clone()).await;
        if answer.status == 201 {
            acknowledged.push(body);
        } else if answer.status >= 300 {
            assert!(answer.refusal().0 < 500, "{route}: {}", answer.json);
        }
    }
    assert!(client.files().await.iter().all(|audio| acknowledged.contains(audio)));
    client.corpus.close().await;
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_request_is_served_or_refused_with_a_reason_and_the_corpus_stays_whole(requests in prop::collection::vec(requests(), 500)) {
        send(requests);
    }
}
