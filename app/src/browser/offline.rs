//! The page's side of `service-worker.js`. Browsers run it only for localhost and a trusted certificate.

use leptos::prelude::window;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::ServiceWorkerRegistration;

/// Keeps a part of the site on the device: `scripts/service-worker.js` names them. Where it cannot, the site just needs a network.
pub fn keep(part: &'static str) {
    let workers = window().navigator().service_worker();
    if workers.is_undefined() || cfg!(debug_assertions) {
        return;
    }
    let ask = async move {
        JsFuture::from(workers.register("service-worker.js")).await?;
        let registration: ServiceWorkerRegistration = JsFuture::from(workers.ready()?).await?.unchecked_into();
        // A new release that is being installed needs to know too.
        let releases = [registration.active(), registration.waiting(), registration.installing()];
        releases.into_iter().flatten().try_for_each(|worker| worker.post_message(&JsValue::from(part)))
    };
    spawn_local(async { _ = ask.await });
}

pub fn is_installed() -> bool {
    window().match_media("(display-mode: standalone)").ok().flatten().is_some_and(|query| query.matches())
}
