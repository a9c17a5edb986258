//! Stands in for pages that are a module of their own: `bin/listen.rs` and `bin/admin.rs`.

use js_sys::Promise;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::texts::t;
use crate::widgets::{Button, Problem};

#[wasm_bindgen]
extern "C" {
    type Module;
    type Mounted;

    fn import(address: &str) -> Promise;

    #[wasm_bindgen(method, js_name = default)]
    fn start(this: &Module) -> Promise;

    #[wasm_bindgen(method)]
    fn mount(this: &Module, parent: &web_sys::HtmlElement) -> Mounted;

    #[wasm_bindgen(method)]
    fn free(this: &Mounted);
}

struct Unmount(Mounted);

impl Drop for Unmount {
    fn drop(&mut self) {
        self.0.free();
    }
}

async fn load(script: &str) -> Result<Module, JsValue> {
    let module: Module = JsFuture::from(import(script)).await?.unchecked_into();
    JsFuture::from(module.start()).await.map(|_| module)
}

#[component]
pub fn Lazy(script: &'static str) -> impl IntoView {
    let (parent, problem) = (NodeRef::<Div>::new(), RwSignal::new(None));
    spawn_local_scoped_with_cancellation(async move {
        let (Ok(module), Some(parent)) = (load(script).await, parent.get_untracked()) else {
            return problem.set(Some(t("worker.failed")));
        };
        let _until_the_page_is_left = Unmount(module.mount(&parent));
        std::future::pending().await
    });
    // A browser remembers a failed import for as long as the page lives.
    let reload = || _ = window().location().reload();
    view! {
        <Show when=move || problem.read().is_some()>
            <div class="column">
                <Problem text=problem />
                <Button icon="redo" text=t("try_again") press=reload />
            </div>
        </Show>
        <div node_ref=parent></div>
    }
}
