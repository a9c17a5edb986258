use gloo::events::EventListener;
use leptos::prelude::window;
use sayso_audio::SampleRate;
use sayso_campaign::wire::Capture;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AudioContext, AudioWorkletNode, AudioWorkletNodeOptions, ChannelCountMode, DomException, MediaDeviceInfo,
    MediaDeviceKind, MediaStream, MediaStreamAudioSourceNode, MediaStreamConstraints, MediaStreamTrack, MessagePort,
};

use super::{Support, blob, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MicrophoneError {
    NotHttps,
    Unsupported,
    Denied,
    Missing,
    Busy,
    Lost,
}

#[derive(Clone, PartialEq)]
pub struct Device {
    pub id: String,
    pub name: String,
}

/// The track's constraints as we ask for them, and its settings as they were granted.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    auto_gain_control: Option<bool>,
    echo_cancellation: Option<bool>,
    noise_suppression: Option<bool>,
}

/// Switches the device off when dropped, also if opening fails half way.
struct Track(MediaStreamTrack);

impl Drop for Track {
    fn drop(&mut self) {
        self.0.stop();
    }
}

struct Context(AudioContext);

impl Drop for Context {
    fn drop(&mut self) {
        _ = self.0.close();
    }
}

/// An open microphone, feeding the capture worklet.
pub struct Microphone {
    pub rate: SampleRate,
    pub capture: Capture,
    pub device: String,
    worklet: AudioWorkletNode,
    _held: (EventListener, MediaStreamAudioSourceNode, Track, Context),
}

impl Microphone {
    /// An empty `device`, or one that has gone, gets the browser's default.
    pub async fn open(device: &str, on_lost: impl Fn() + 'static) -> Result<Self, MicrophoneError> {
        match Support::detect() {
            Support::NotHttps => return Err(MicrophoneError::NotHttps),
            Support::Missing => return Err(MicrophoneError::Unsupported),
            Support::Full | Support::InApp => {}
        }
        let stream = match request(device).await.map_err(refusal) {
            Err(MicrophoneError::Missing) if !device.is_empty() => request("").await.map_err(refusal)?,
            stream => stream?,
        };
        let track = Track(stream.get_audio_tracks().get(0).unchecked_into());
        // At its own rate: Firefox distorts the microphone at any other.
        let context = Context(AudioContext::new().map_err(|_| MicrophoneError::Busy)?);
        let rate = SampleRate::try_from(context.0.sample_rate() as u32).map_err(|_| MicrophoneError::Unsupported)?;
        let (source, worklet) = wire(&context.0, &stream).await.map_err(|_| MicrophoneError::Unsupported)?;

        let granted = track.0.get_settings();
        let device = granted.get_device_id().unwrap_or_default();
        let Settings { auto_gain_control, echo_cancellation, noise_suppression } =
            serde_wasm_bindgen::from_value(granted.into()).unwrap_or_default();
        let capture = Capture { sample_rate: Some(rate.hz()), auto_gain_control, echo_cancellation, noise_suppression };
        let lost = EventListener::new(&track.0, "ended", move |_| on_lost());
        Ok(Self { rate, capture, device, worklet, _held: (lost, source, track, context) })
    }

    /// From now on the worklet posts its blocks of samples, each a `Float32Array`, to `port`.
    pub fn send_to(&self, port: &MessagePort) {
        let posted =
            self.worklet.port().and_then(|own| own.post_message_with_transferable(port, &js_sys::Array::of1(port)));
        posted.expect("the port is fresh");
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

async fn request(device: &str) -> Result<MediaStream, JsValue> {
    // All three alter speech, and the recognizer is trained on it unaltered.
    let off = Some(false);
    let audio = json::to_js(&Settings { auto_gain_control: off, echo_cancellation: off, noise_suppression: off });
    if !device.is_empty() {
        let exact = js_sys::Object::new();
        js_sys::Reflect::set(&exact, &"exact".into(), &device.into())?;
        js_sys::Reflect::set(&audio, &"deviceId".into(), &exact)?;
    }
    let constraints = MediaStreamConstraints::new();
    constraints.set_audio(&audio);
    let asking = window().navigator().media_devices()?.get_user_media_with_constraints(&constraints)?;
    Ok(JsFuture::from(asking).await?.unchecked_into())
}

fn refusal(error: JsValue) -> MicrophoneError {
    match error.unchecked_into::<DomException>().name().as_str() {
        "NotAllowedError" | "SecurityError" => MicrophoneError::Denied,
        "NotFoundError" | "OverconstrainedError" => MicrophoneError::Missing,
        "NotReadableError" | "AbortError" => MicrophoneError::Busy,
        _ => MicrophoneError::Unsupported,
    }
}

async fn wire(
    context: &AudioContext,
    stream: &MediaStream,
) -> Result<(MediaStreamAudioSourceNode, AudioWorkletNode), JsValue> {
    // Each new context needs the script again, and a round has to resume with no network.
    let script = blob::address_of(&include_str!("../../../kws-wasm/js/worklet.js").into(), "text/javascript")?;
    JsFuture::from(context.audio_worklet()?.add_module(&script)?).await?;
    let mono = AudioWorkletNodeOptions::new();
    mono.set_channel_count(1);
    mono.set_channel_count_mode(ChannelCountMode::Explicit);
    let worklet = AudioWorkletNode::new_with_options(context, "sayso-capture", &mono)?;
    let source = context.create_media_stream_source(stream)?;
    // The worklet outputs silence, but browsers only run what leads to the destination.
    source.connect_with_audio_node(&worklet)?.connect_with_audio_node(&context.destination())?;
    _ = context.resume()?;
    Ok((source, worklet))
}
