//! The codec worker. `codec-worker.js` loads it and passes each request to `answer`.

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn answer(request: wasm_bindgen::JsValue) -> Result<wasm_bindgen::JsValue, wasm_bindgen::JsError> {
    sayso_app::codec::answer(request)
}

fn main() {}
