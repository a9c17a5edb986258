use std::convert::Infallible;

use axum::body::Body;
use sayso_campaign::wire::admin::Role;
use sayso_campaign::{Campaign, Word};
use sayso_server::Limits;
use serde_json::json;

use crate::client::{Client, clip, clip_lasting};

#[tokio::test]
async fn sessions_are_counted_by_the_address_that_the_proxy_saw() {
    let mut client = Client::within(Limits { sessions_an_hour: 2.try_into().unwrap(), ..Limits::default() }).await;
    let consent = json!({"consent_version": Campaign::speech_commands().consent_version}).to_string();
    let forwarded = [
        ("192.0.2.1", 200),
        ("192.0.2.1:5000", 200),
        ("198.51.100.7, 192.0.2.1", 429),
        ("192.0.2.2", 200),
        ("2001:db8::1", 200),
        ("2001:db8::2", 200),
        ("2001:db8::3", 429),
    ];
    for (addresses, status) in forwarded {
        let headers = [("content-type", "application/json"), ("x-forwarded-for", addresses)];
        assert_eq!(client.send("POST /api/consent", &headers, consent.clone()).await.status, status, "{addresses}");
    }
}

#[tokio::test]
async fn only_as_many_proxies_are_believed_as_there_are() {
    let consent = json!({"consent_version": Campaign::speech_commands().consent_version}).to_string();
    for (proxies, expected) in [(0, [200, 429, 429]), (1, [200, 429, 200]), (2, [200, 200, 429])] {
        let limits = Limits { sessions_an_hour: 1.try_into().unwrap(), proxies: Some(proxies), ..Limits::default() };
        let mut client = Client::within(limits).await;
        let forwarded = ["192.0.2.1, 192.0.2.8", "192.0.2.2, 192.0.2.8", "192.0.2.1, 192.0.2.9"];
        for (addresses, status) in forwarded.into_iter().zip(expected) {
            let headers = [("content-type", "application/json"), ("x-forwarded-for", addresses)];
            assert_eq!(client.send("POST /api/consent", &headers, consent.clone()).await.status, status, "{proxies}");
        }
    }
}

#[tokio::test]
async fn json_and_noise_past_their_limits_are_refused() {
    let mut client = Client::new().await.with_link(Role::Organiser).await;
    assert_eq!(client.post("/api/consent", json!({"receipt": "0".repeat(4200)})).await.refusal(), (413, "too_large"));
    assert_eq!(client.send("PUT /api/noise/fan", &[], vec![0; (64 << 20) + 1]).await.refusal(), (413, "too_large"));
    let too_long = sayso_audio::wav::encode(&vec![0.1; 301 * 16_000]);
    assert_eq!(client.send("PUT /api/noise/fan", &[], too_long).await.refusal(), (422, "bad_audio"));
}

#[tokio::test]
async fn an_upload_that_never_ends_is_refused_at_the_limit() {
    let endless = Body::from_stream(futures::stream::repeat(Ok::<_, Infallible>([0; 4096].as_slice())));
    let route = "PUT /api/clips/00000000-0000-0000-0000-000000000001?word=yes";
    assert_eq!(Client::agreed().await.send(route, &[], endless).await.refusal(), (413, "too_large"));
}

#[tokio::test]
async fn every_answer_has_a_strict_policy_and_cookies_are_secure_over_https() {
    let mut client = Client::new().await;
    let page = client.get("/").await;
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.contains("'sha256-") && !policy.contains("'unsafe-") && !policy.contains("http"), "{policy}");
    let consent = json!({"consent_version": Campaign::speech_commands().consent_version}).to_string();
    for (schemes, is_secure) in [("https", true), ("https, http", true), ("HTTPS,https", true), ("http, https", false)]
    {
        let headers = [("content-type", "application/json"), ("x-forwarded-proto", schemes)];
        let answer = client.send("POST /api/consent", &headers, consent.clone()).await;
        assert_eq!(answer.headers["set-cookie"].to_str().unwrap().contains("Secure"), is_secure, "{schemes}");
    }
}

#[tokio::test]
async fn newcomers_use_up_no_session_of_invited_or_returning_speakers() {
    let mut first = Client::within(Limits { sessions_an_hour: 1.try_into().unwrap(), ..Limits::default() }).await;
    let receipt = first.agree(None).await.json["receipt"].take();
    let refused = first.stranger().agree(None).await;
    let wait: u32 = refused.headers["retry-after"].to_str().unwrap().parse().unwrap();
    assert!(refused.status == 429 && (3000..=3600).contains(&wait), "{wait}");

    let invitation = first.corpus.new_link(Role::Invitation, "Ana").await.unwrap();
    assert_eq!(first.stranger().agree_with(json!({"invitation": invitation})).await.status, 200);
    let mut sessions = 0;
    while first.agree(Some(&receipt)).await.status == 200 {
        sessions += 1;
        assert!(sessions < 200, "one speaker has a limit too");
    }
    assert!(sessions >= 120);
}

#[tokio::test]
async fn an_excluded_speaker_can_send_no_more_until_they_are_let_back() {
    let mut client = Client::new().await;
    let speaker = client.agree(None).await.json["speaker"].take();
    let mut organiser = client.with_link(Role::Organiser).await;
    let route = format!("PUT /api/speakers/{}/exclusion", speaker.as_str().unwrap());
    organiser.json(&route, json!({"excluded": true})).await;
    assert_eq!(client.put(1, "word=yes", clip()).await.refusal(), (403, "excluded"));
    organiser.json(&route, json!({"excluded": false})).await;
    assert_eq!(client.put(1, "word=yes", clip()).await.status, 201);
}

#[tokio::test]
async fn a_speakers_bytes_are_bounded_by_the_size_of_the_round_in_whatever_session() {
    let mut client = Client::new().await;
    let words = vec![Word { label: "yes".into(), prompt: "yes".into(), takes: 1, ..Word::default() }];
    client.restart_with(Campaign { words, ..Campaign::speech_commands() }).await;
    let (receipt, long) = (client.agree(None).await.json["receipt"].take(), clip_lasting(19_000));
    let fitting = ((1024 + 384) << 10) / long.len() as u128;
    for id in 0..fitting {
        assert_eq!(client.put(id, "word=yes", long.clone()).await.status, 201);
    }
    client.agree(Some(&receipt)).await;
    assert_eq!(client.put(fitting, "word=yes", long.clone()).await.refusal(), (413, "too_large"));
}

#[tokio::test]
async fn metrics_go_by_route_and_readiness_by_the_database() {
    let mut client = Client::new().await;
    client.put(7, "word=yes", Vec::new()).await;
    let metrics = String::from_utf8(client.get("/metrics").await.body).unwrap();
    assert!(metrics.contains(r#"_count{method="PUT",route="/api/clips/{id}",status="401"} 1"#), "{metrics}");
    assert_eq!(client.get("/readyz").await.status, 200);
    client.corpus.close().await;
    assert_eq!([client.get("/readyz").await.status, client.get("/healthz").await.status], [503, 200]);
}
