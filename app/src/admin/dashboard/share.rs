use js_sys::encode_uri_component;
use leptos::prelude::*;

use crate::widgets::CopyButton;

/// `served` is where the server says that it can be reached, which counts if this page is on the server's own machine.
#[component]
pub fn Share(served: Option<String>) -> impl IntoView {
    let is_local = |address: &str| ["//127.0.0.1", "//localhost", "//[::1]"].iter().any(|host| address.contains(host));
    let own = window().location().href().unwrap_or_default();
    let own = own.split('#').next().unwrap_or_default().to_owned();
    let address = served.filter(|served| is_local(&own) && !is_local(served)).unwrap_or(own);
    let code = format!("api/qr?text={}", String::from(encode_uri_component(&address)));
    view! {
        <section class="card whole share">
            <img src=code alt="The link as a QR code" width="160" height="160" />
            <div class="stack">
                <h2>"The link for volunteers"</h2>
                <p class="code">{address.clone()}</p>
                {is_local(&address)
                    .then(|| {
                        view! {
                            <p class="small">
                                "It works on this computer alone. For phones on your network, start Sayso as "
                                <code>"sayso serve --lan"</code> "."
                            </p>
                        }
                    })}
                <div class="row">
                    <CopyButton label="unsupported.copy" text=address />
                    <a class="button" href="api/settings/file" download="">
                        "Save campaign.toml"
                    </a>
                </div>
            </div>
        </section>
    }
}
