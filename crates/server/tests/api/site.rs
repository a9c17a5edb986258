use crate::client::Client;

#[tokio::test]
async fn the_site_is_sent_compressed_where_it_may_be_and_then_not_again() {
    let mut client = Client::new().await;
    let plain = client.send("GET /", &[], ()).await;
    assert_eq!(plain.status, 200, "`make build` builds the site");
    assert!(!plain.headers.contains_key("content-encoding"));
    let wasm = client.send("GET /codec_bg.wasm", &[("accept-encoding", "gzip, br")], ()).await.headers;
    assert_eq!([&wasm["content-type"], &wasm["content-encoding"]], ["application/wasm", "br"]);
    assert_eq!(
        client.send("GET /", &[("if-none-match", plain.headers["etag"].to_str().unwrap())], ()).await.status,
        304
    );
}

#[tokio::test]
async fn nothing_outside_the_site_is_served() {
    let mut client = Client::new().await;
    assert_eq!(client.send("GET /../Cargo.toml", &[], ()).await.status, 404);
    assert_eq!(client.send("GET /api/voices", &[], ()).await.refusal(), (404, "not_found"));
}
