use std::path::Path;

use anyhow::{Context, Result};
use hound::{SampleFormat, WavSpec, WavWriter};
use sayso_audio::SampleRate;

/// Writes 16 kHz mono 16-bit PCM, as the paper's dataset has, from pieces that are made as it goes.
pub fn write(path: &Path, pieces: impl IntoIterator<Item = Result<Vec<f32>>>) -> Result<()> {
    let sample_rate = SampleRate::SPEECH.hz();
    let spec = WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut writer = WavWriter::create(path, spec).with_context(|| format!("cannot write {}", path.display()))?;
    for piece in pieces {
        piece?.iter().try_for_each(|sample| writer.write_sample((sample * 32768.0).round() as i16))?;
    }
    Ok(writer.finalize()?)
}
