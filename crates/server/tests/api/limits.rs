use std::convert::Infallible;

use axum::body::Body;
use sayso_campaign::Campaign;
use sayso_server::Limits;
use serde_json::json;

use crate::client::Client;

#[tokio::test]
async fn sessions_are_counted_by_the_address_that_the_proxy_saw() {
    let mut client = Client::within(Limits { sessions_an_hour: 2.try_into().unwrap(), proxies: None }).await;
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
    let headers = [("content-type", "application/json"), ("x-forwarded-proto", "https")];
    assert!(
        client.send("POST /api/consent", &headers, consent).await.headers["set-cookie"]
            .to_str()
            .unwrap()
            .contains("Secure")
    );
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
