//! The page's side of `kws-wasm/js/capture.js`, which the npm package listens through too.

use leptos::prelude::window;
use sayso_audio::SampleRate;
use sayso_campaign::wire::Capture;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{MediaDeviceInfo, MediaDeviceKind, MediaStream, MessagePort};

use super::{Support, blob, json};

#[wasm_bindgen(module = "/../kws-wasm/js/capture.js")]
extern "C" {
    #[wasm_bindgen(js_name = Capture)]
    type Script;

    #[wasm_bindgen(static_method_of = Script, js_class = Capture, catch)]
    async fn open(source: JsValue, worklet: &str, on_flow: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, getter)]
    fn flow(this: &Script) -> JsValue;

    #[wasm_bindgen(method, getter = sampleRate)]
    fn sample_rate(this: &Script) -> u32;

    #[wasm_bindgen(method, getter)]
    fn settings(this: &Script) -> JsValue;

    #[wasm_bindgen(method, js_name = sendTo)]
    fn send_to(this: &Script, port: &MessagePort);

    #[wasm_bindgen(method)]
    fn close(this: &Script);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MicrophoneError {
    NotHttps,
    Unsupported,
    Denied,
    Missing,
    Busy,
    Lost,
    Muted,
    Suspended,
}

/// Whether sound arrives. All but `Ended` may pass by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Flow {
    Live,
    Muted,
    Suspended,
    Ended,
}

#[derive(Clone, PartialEq)]
pub struct Device {
    pub id: String,
    pub name: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Source<'a> {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    stream: JsValue,
    device_id: &'a str,
    echo_cancellation: bool,
}

/// What the browser granted.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    device_id: String,
    sample_rate: Option<u32>,
    auto_gain_control: Option<bool>,
    echo_cancellation: Option<bool>,
    noise_suppression: Option<bool>,
}

/// Switches the device off when dropped.
struct Open {
    script: Script,
    _on_flow: Closure<dyn Fn(JsValue)>,
}

impl Drop for Open {
    fn drop(&mut self) {
        self.script.close();
    }
}

/// An open microphone, feeding the capture worklet.
pub struct Microphone {
    /// Of the blocks.
    pub rate: SampleRate,
    pub capture: Capture,
    pub device: String,
    open: Open,
}

impl Microphone {
    /// An empty `device`, or one that has gone, gets the browser's default. `on_flow` hears of each change.
    pub async fn open(device: &str, on_flow: impl Fn(Flow) + Clone + 'static) -> Result<Self, MicrophoneError> {
        match Support::detect() {
            Support::NotHttps => return Err(MicrophoneError::NotHttps),
            Support::Missing => return Err(MicrophoneError::Unsupported),
            Support::Full | Support::InApp => {}
        }
        match Self::start(JsValue::UNDEFINED, device, on_flow.clone()).await {
            Err(MicrophoneError::Missing) if !device.is_empty() => Self::start(JsValue::UNDEFINED, "", on_flow).await,
            started => started,
        }
    }

    /// Hears a sound of the page's own as if it came from a device.
    pub async fn of(stream: MediaStream) -> Result<Self, MicrophoneError> {
        Self::start(stream.into(), "", |_| {}).await
    }

    async fn start(
        stream: JsValue,
        device_id: &str,
        on_flow: impl Fn(Flow) + 'static,
    ) -> Result<Self, MicrophoneError> {
        // Each new context needs the script again, and a round has to resume with no network.
        let worklet = blob::address_of(&include_str!("../../../kws-wasm/js/worklet.js").into(), "text/javascript");
        let on_flow = Closure::<dyn Fn(JsValue)>::new(move |flow| on_flow(flow_from(flow)));
        // Echo cancelling alters speech, and the recognizer is trained on it unaltered.
        let source = json::to_js(&Source { stream, device_id, echo_cancellation: false });
        let script = Script::open(source, &worklet.map_err(refusal)?, on_flow.as_ref()).await.map_err(refusal)?;
        let open = Open { script: script.unchecked_into(), _on_flow: on_flow };
        let rate = SampleRate::try_from(open.script.sample_rate()).map_err(|_| MicrophoneError::Unsupported)?;
        let Settings { device_id, sample_rate, auto_gain_control, echo_cancellation, noise_suppression } =
            serde_wasm_bindgen::from_value(open.script.settings()).unwrap_or_default();
        // Firefox does not tell the device's rate, but runs the context at it.
        let sample_rate = sample_rate.or(Some(rate.hz()));
        let capture = Capture { sample_rate, auto_gain_control, echo_cancellation, noise_suppression };
        Ok(Self { rate, capture, device: device_id, open })
    }

    /// It may be `Suspended` for a moment after opening.
    pub fn flow(&self) -> Flow {
        flow_from(self.open.script.flow())
    }

    /// From now on the worklet posts its blocks of samples, each a `Float32Array`, to `port`.
    pub fn send_to(&self, port: &MessagePort) {
        self.open.script.send_to(port);
    }

    /// Their names are known only once the microphone has been allowed.
    pub async fn devices() -> Result<Vec<Device>, JsValue> {
        let all: js_sys::Array =
            JsFuture::from(window().navigator().media_devices()?.enumerate_devices()?).await?.unchecked_into();
        let inputs = all
            .iter()
            .map(MediaDeviceInfo::unchecked_from_js)
            .filter(|info| info.kind() == MediaDeviceKind::Audioinput);
        Ok(inputs.map(|info| Device { id: info.device_id(), name: info.label() }).collect())
    }
}

fn flow_from(name: JsValue) -> Flow {
    serde_wasm_bindgen::from_value(name).unwrap_or(Flow::Ended)
}

fn refusal(error: JsValue) -> MicrophoneError {
    match String::from(error.unchecked_into::<js_sys::Error>().name()).as_str() {
        "NotAllowedError" | "SecurityError" => MicrophoneError::Denied,
        "NotFoundError" | "OverconstrainedError" => MicrophoneError::Missing,
        "NotReadableError" | "AbortError" => MicrophoneError::Busy,
        _ => MicrophoneError::Unsupported,
    }
}
