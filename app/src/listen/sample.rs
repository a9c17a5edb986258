//! A few synthesised words, played aloud and heard as a microphone would be. `scripts/sample.sh` makes the file.

use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AudioBuffer, AudioContext, Response};

use crate::browser::Microphone;
use crate::texts::t;

const FILE: &str = "listen-sample.mp3";

#[derive(Clone, Copy)]
pub struct Sample {
    is_playing: RwSignal<bool>,
    pub problem: RwSignal<Option<String>>,
}

impl Sample {
    /// What `connect` gives is kept for as long as the sample plays.
    pub fn new<T: 'static>(connect: impl Fn(&Microphone) -> T + Copy + 'static) -> Self {
        let sample = Self { is_playing: RwSignal::new(false), problem: RwSignal::default() };
        Effect::new(move || {
            if sample.is_playing() {
                spawn_local_scoped_with_cancellation(async move {
                    sample.problem.set(play(connect).await.err().map(|_| t("worker.failed")));
                    sample.stop();
                });
            }
        });
        sample
    }

    pub fn is_playing(self) -> bool {
        self.is_playing.get()
    }

    pub fn start(self) {
        self.problem.set(None);
        self.is_playing.set(true);
    }

    pub fn stop(self) {
        self.is_playing.set(false);
    }
}

/// Dropping it stops the sound.
struct Speaker(AudioContext);

impl Drop for Speaker {
    fn drop(&mut self) {
        _ = self.0.close();
    }
}

async fn play<T>(connect: impl Fn(&Microphone) -> T) -> Result<(), JsValue> {
    let speaker = Speaker(AudioContext::new()?);
    let context = &speaker.0;
    let response: Response = JsFuture::from(window().fetch_with_str(FILE)).await?.unchecked_into();
    let file = JsFuture::from(response.array_buffer()?).await?;
    let sound: AudioBuffer = JsFuture::from(context.decode_audio_data(file.unchecked_ref())?).await?.unchecked_into();

    let (source, line) = (context.create_buffer_source()?, context.create_media_stream_destination()?);
    source.set_buffer(Some(&sound));
    source.connect_with_audio_node(&line)?;
    source.connect_with_audio_node(&context.destination())?;
    let opening = crate::browser::to_the_end(Microphone::of(line.stream()));
    let microphone = opening.await.map_err(|_| JsValue::UNDEFINED)?;
    let _connection = connect(&microphone);
    let ended = js_sys::Promise::new(&mut |end, _| _ = source.add_event_listener_with_callback("ended", &end));
    source.start()?;
    JsFuture::from(ended).await.map(drop)
}
