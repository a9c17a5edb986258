use leptos::prelude::window;

/// Marks of the browsers inside chat and social apps, which often refuse the microphone.
const IN_APP: [&str; 8] = ["FBAN", "FBAV", "Instagram", "Line/", "MicroMessenger", "Snapchat", "musical_ly", "; wv)"];

/// Whether this browser can record, as far as can be told without asking for the microphone.
#[derive(Clone, Copy, PartialEq)]
pub enum Support {
    Full,
    InApp,
    NotHttps,
    Missing,
}

impl Support {
    pub fn detect() -> Self {
        let (window, navigator) = (window(), window().navigator());
        let has = |object: &wasm_bindgen::JsValue, name: &str| {
            js_sys::Reflect::get(object, &name.into()).is_ok_and(|value| value.is_truthy())
        };
        let agent = navigator.user_agent().unwrap_or_default();
        if !window.is_secure_context() {
            Self::NotHttps
        } else if !(has(&navigator, "mediaDevices") && has(&navigator, "locks") && has(&window, "AudioWorkletNode")) {
            Self::Missing
        } else if IN_APP.iter().any(|mark| agent.contains(mark)) {
            Self::InApp
        } else {
            Self::Full
        }
    }

    pub fn can_try(self) -> bool {
        matches!(self, Self::Full | Self::InApp)
    }
}
