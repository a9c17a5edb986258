//! Hands bytes to the browser, to play, save or run.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, HtmlAudioElement, Url};

/// Long enough for a slow phone to have begun reading it.
const ADDRESS_LIFETIME_MS: u32 = 60_000;

pub fn address_of(bytes: &JsValue, media_type: &str) -> Result<String, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let blob = Blob::new_with_u8_array_sequence_and_options(&js_sys::Array::of1(bytes), &options)?;
    let address = Url::create_object_url_with_blob(&blob)?;
    let expiring = address.clone();
    Timeout::new(ADDRESS_LIFETIME_MS, move || _ = Url::revoke_object_url(&expiring)).forget();
    Ok(address)
}

pub fn save(bytes: &JsValue, media_type: &str, file_name: &str) -> Result<(), JsValue> {
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&address_of(bytes, media_type)?);
    link.set_download(file_name);
    link.click();
    Ok(())
}

/// Dropping it stops the sound.
pub struct Playback {
    audio: HtmlAudioElement,
    _ended: EventListener,
}

impl Playback {
    pub async fn start(ogg: &JsValue, mut on_end: impl FnMut() + 'static) -> Result<Self, JsValue> {
        let audio = HtmlAudioElement::new_with_src(&address_of(ogg, "audio/ogg")?)?;
        JsFuture::from(audio.play()?).await?;
        Ok(Self { _ended: EventListener::new(&audio, "ended", move |_| on_end()), audio })
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        _ = self.audio.pause();
    }
}
