//! The review and the dashboard. The page fetches them when they are opened, so volunteers never do.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn mount(parent: web_sys::HtmlElement) -> sayso_app::admin::Mounted {
    sayso_app::admin::mount(parent)
}

fn main() {}
