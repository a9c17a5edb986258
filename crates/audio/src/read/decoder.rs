use std::time::Duration;

use opus_rs::OpusDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::packet::Packet;

use crate::{Error, SampleRate};

const LONGEST_OPUS_PACKET: Duration = Duration::from_millis(120);

/// Turns packets into mono samples. Symphonia has every codec that we need but Opus.
pub enum Decoder {
    Symphonia { codec: Box<dyn AudioDecoder>, planes: Vec<Vec<f32>> },
    Opus { codec: Box<OpusDecoder>, rate: SampleRate, pre_skip: usize, gain: f32 },
}

impl Decoder {
    pub fn new(parameters: &AudioCodecParameters, wanted: SampleRate) -> Result<Self, Error> {
        if parameters.codec != CODEC_ID_OPUS {
            let codec = symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?;
            return Ok(Self::Symphonia { codec, planes: Vec::new() });
        }
        let header: &[u8; 19] = (parameters.extra_data.as_deref())
            .and_then(<[u8]>::first_chunk)
            .ok_or(Error::Damaged("the Opus header is missing"))?;
        let [.., channels, skip_low, skip_high, _, _, _, _, gain_low, gain_high, _] = *header;
        if channels > 2 {
            return Err(Error::Unsupported("Opus with more than two channels"));
        }
        // Opus decodes straight to 16 kHz, which saves resampling.
        let rate = if wanted == SampleRate::SPEECH { wanted } else { SampleRate::OPUS };
        let decibels = f32::from(i16::from_le_bytes([gain_low, gain_high])) / 256.0;
        Ok(Self::Opus {
            codec: Box::new(OpusDecoder::new(rate.hz() as i32, 1).map_err(Error::Unsupported)?),
            rate,
            pre_skip: from_opus_samples(u16::from_le_bytes([skip_low, skip_high]).into(), rate),
            gain: 10f32.powf(decibels / 20.0),
        })
    }

    /// Replaces `mono` with the packet's audio, and gives its rate.
    pub fn decode(&mut self, packet: &Packet, mono: &mut Vec<f32>) -> Result<SampleRate, Error> {
        match self {
            Self::Symphonia { codec, planes } => {
                let audio = codec.decode(packet)?;
                audio.copy_to_vecs_planar(planes);
                mono.clear();
                mono.resize(audio.frames(), 0.0);
                let share = 1.0 / planes.len() as f32;
                for plane in planes {
                    mono.iter_mut().zip(plane).for_each(|(sum, sample)| *sum += *sample * share);
                }
                audio.spec().rate().try_into()
            }
            Self::Opus { codec, rate, pre_skip, gain } => {
                mono.resize(rate.samples_in(LONGEST_OPUS_PACKET), 0.0);
                let decoded = codec.decode(&packet.data, mono.len(), mono).map_err(Error::Damaged)?;
                mono.truncate(decoded.saturating_sub(from_opus_samples(packet.trim_end.get(), *rate)));
                let skipped = mono.drain(..mono.len().min(*pre_skip)).count();
                *pre_skip -= skipped;
                mono.iter_mut().for_each(|sample| *sample *= *gain);
                Ok(*rate)
            }
        }
    }
}

fn from_opus_samples(count: u64, rate: SampleRate) -> usize {
    rate.samples_in(SampleRate::OPUS.duration_of(count))
}
