use futures::channel::oneshot;
use gloo::events::EventListener;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use web_sys::{AbortSignal, EventTarget};

// web-sys has these only behind an unstable flag.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["navigator", "locks"], js_name = request, catch)]
    async fn request_lock(name: &str, options: &JsValue, holder: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_namespace = ["navigator", "wakeLock"], js_name = request, catch)]
    async fn request_wake_lock(kind: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(extends = EventTarget)]
    type WakeLockSentinel;

    #[wasm_bindgen(method)]
    fn release(this: &WakeLockSentinel) -> Promise;
}

/// Long enough for the lock of a page that has just been reloaded to be let go.
const PATIENCE_MS: u32 = 1500;

/// Held by the one tab that may change the stored takes.
pub struct TabLock {
    _release: oneshot::Sender<()>,
}

impl TabLock {
    /// `None` if another tab has it.
    pub async fn acquire() -> Option<Self> {
        let (grant, granted) = oneshot::channel();
        let (release, released) = oneshot::channel();
        let holder = Closure::once(move || {
            _ = grant.send(());
            future_to_promise(async { Ok(released.await.is_ok().into()) })
        });
        spawn_local(async move {
            let options = js_sys::Object::new();
            _ = js_sys::Reflect::set(&options, &"signal".into(), &AbortSignal::timeout_with_u32(PATIENCE_MS));
            _ = request_lock("sayso-contribute", &options, holder.as_ref()).await;
        });
        granted.await.ok().map(|()| Self { _release: release })
    }
}

/// Keeps the screen on.
pub struct WakeLock {
    sentinel: WakeLockSentinel,
    _lost: EventListener,
}

impl WakeLock {
    /// `None` where the browser has none to give; the round then goes on without.
    pub async fn acquire(on_lost: impl Fn() + 'static) -> Option<Self> {
        let sentinel: WakeLockSentinel = request_wake_lock("screen").await.ok()?.unchecked_into();
        Some(Self { _lost: EventListener::new(&sentinel, "release", move |_| on_lost()), sentinel })
    }
}

impl Drop for WakeLock {
    fn drop(&mut self) {
        let sentinel: WakeLockSentinel = self.sentinel.clone().unchecked_into();
        // Later, when the listener has gone: letting go of the lock is not losing it.
        spawn_local(async move { _ = sentinel.release() });
    }
}
