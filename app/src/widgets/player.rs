use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::DomException;

use crate::browser::blob::Playback;
use crate::texts::t;

/// The one sound that is playing on a page, by its id.
#[derive(Clone, Copy)]
pub struct Player(RwSignal<Option<(String, Playback)>, LocalStorage>);

impl Player {
    pub fn new() -> Self {
        Self(RwSignal::new_local(None))
    }

    /// An error is ready to show.
    pub async fn play(self, id: String, file: &JsValue, media_type: &str) -> Result<(), String> {
        let playing = async {
            let (playback, started) = Playback::start(file, media_type, move || self.stop())?;
            self.0.try_set(Some((id, playback)));
            started.await
        };
        match playing.await {
            // It was stopped, or another has taken its place, before it began.
            Err(error) if error.unchecked_ref::<DomException>().name() != "AbortError" => {
                self.stop();
                Err(t("player.failed"))
            }
            _ => Ok(()),
        }
    }

    pub fn stop(self) {
        self.0.try_set(None);
    }

    pub fn is_playing(self, id: &str) -> bool {
        self.0.read().as_ref().is_some_and(|(playing, _)| playing == id)
    }
}
