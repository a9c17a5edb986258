//! Listen and Teach. The page fetches them when they are opened, so volunteers never do.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn mount(parent: web_sys::HtmlElement) -> sayso_app::listen::Mounted {
    sayso_app::listen::mount(parent)
}

fn main() {}
