//! Writes 16 kHz mono 16-bit PCM, as the paper's dataset has.

use std::io::{self, Cursor, Seek, Write};

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::{SampleRate, pcm};

/// Takes the audio in pieces, so that it can be made as it goes.
pub fn write<E: From<io::Error>>(
    file: impl Write + Seek,
    pieces: impl IntoIterator<Item = Result<impl AsRef<[f32]>, E>>,
) -> Result<(), E> {
    let sample_rate = SampleRate::SPEECH.hz();
    let spec = WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut writer = WavWriter::new(file, spec).map_err(io::Error::other)?;
    for piece in pieces {
        let piece = piece?;
        let mut buffer = writer.get_i16_writer(piece.as_ref().len() as u32);
        piece.as_ref().iter().for_each(|&sample| buffer.write_sample(pcm::encode(sample)));
        buffer.flush().map_err(io::Error::other)?;
    }
    Ok(writer.finalize().map_err(io::Error::other)?)
}

/// A whole file, in memory. The samples must be at the rate of speech already.
pub fn encode(samples: &[f32]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::with_capacity(2 * samples.len() + 44));
    write::<io::Error>(&mut file, [Ok(samples)]).expect("memory takes any write");
    file.into_inner()
}
