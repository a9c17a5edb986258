//! The worker's side.

use std::io::{Cursor, Write};
use std::time::Duration;

use js_sys::Uint8Array;
use sayso_audio::{Error, Reader, SampleRate, Sound, level, opus, take};
use wasm_bindgen::{JsError, JsValue};
use zip::write::SimpleFileOptions;

use super::{CheckedTake, Entry, File, Recording, Request, Unreadable};
use crate::browser::json::to_js;

/// A phone holds this much as samples; `sayso spot` streams any length.
const LONGEST_FILE: Duration = Duration::from_secs(20 * 60);
const TAKE_BARS: usize = 40;
const FILE_BARS: usize = 160;

pub fn answer(request: JsValue) -> Result<JsValue, JsError> {
    Ok(match serde_wasm_bindgen::from_value(request)? {
        Request::Load => JsValue::UNDEFINED,
        Request::Check { samples, rate, rules } => {
            let take::Checked { sound, fault } = take::cut(&Sound { rate, samples: samples.to_vec() }, rules);
            to_js(&CheckedTake { ogg: ogg(&sound), outline: outline(&sound, TAKE_BARS), fault })
        }
        Request::Encode { samples, rate } => to_js(&File(ogg(&Sound { rate, samples: samples.to_vec() }))),
        Request::Read(file) => to_js(&read(file.to_vec()).map_err(unreadable)),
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

fn read(file: Vec<u8>) -> Result<Recording, Error> {
    let (sound, damage) = Reader::open(Cursor::new(file), SampleRate::SPEECH)?.read_past_damage(LONGEST_FILE)?;
    let damaged_at_ms = damage.map(|damage| damage.at.as_secs_f64() * 1000.0);
    Ok(Recording { samples: sound.samples.as_slice().into(), outline: outline(&sound, FILE_BARS), damaged_at_ms })
}

fn unreadable(error: Error) -> Unreadable {
    let code = match error {
        Error::NotAudio | Error::Unsupported(_) | Error::Rate(_) | Error::Scale(_) => "unreadable_format",
        Error::TooLong(_) => "long_audio",
        _ => "damaged_audio",
    };
    Unreadable { code: code.into(), message: error.to_string() }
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
