//! The worker's side.

use std::io::{Cursor, Write};
use std::time::Duration;

use js_sys::Uint8Array;
use sayso_audio::{Reader, SampleRate, Sound, level, opus, take};
use wasm_bindgen::{JsError, JsValue};
use zip::write::SimpleFileOptions;

use super::{CheckedTake, Entry, File, Recording, Request};
use crate::browser::json::to_js;

/// A phone holds this much as samples; `sayso spot` streams any length.
const LONGEST_FILE: Duration = Duration::from_secs(20 * 60);
const TAKE_BARS: usize = 40;
const FILE_BARS: usize = 160;

pub fn answer(request: JsValue) -> Result<JsValue, JsError> {
    Ok(match serde_wasm_bindgen::from_value(request)? {
        Request::Load => JsValue::UNDEFINED,
        Request::Check { samples, rate, rules } => {
            let take::Take { sound, fault } = take::cut(&Sound { rate, samples: samples.to_vec() }, rules);
            to_js(&CheckedTake { ogg: ogg(&sound), outline: outline(&sound, TAKE_BARS), fault })
        }
        Request::Encode { samples, rate } => to_js(&File(ogg(&Sound { rate, samples: samples.to_vec() }))),
        Request::Read(file) => {
            let sound = Reader::open(Cursor::new(file.to_vec()), SampleRate::SPEECH)?.read_all(LONGEST_FILE)?;
            to_js(&Recording { samples: sound.samples.as_slice().into(), outline: outline(&sound, FILE_BARS) })
        }
        Request::Zip(entries) => {
            let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for Entry { name, bytes } in entries {
                archive.start_file(name, SimpleFileOptions::default())?;
                archive.write_all(&bytes.to_vec())?;
            }
            to_js(&File(Uint8Array::from(archive.finish()?.get_ref().as_slice()).into()))
        }
    })
}

fn ogg(sound: &Sound) -> JsValue {
    Uint8Array::from(opus::encode(sound, opus::CLIP_BITS_PER_SECOND).as_slice()).into()
}

/// Scaled to its own peak, but not so far that silence looks like speech.
fn outline(sound: &Sound, bars: usize) -> Vec<u8> {
    let peaks = level::outline(&sound.samples, bars);
    let scale = 255.0 / level::peak(&peaks).max(0.05);
    peaks.iter().map(|peak| (peak * scale) as u8).collect()
}
