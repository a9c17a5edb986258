use std::time::Duration;

use opus_rs::OpusDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::packet::Packet;

use super::downmix::Downmix;
use super::unsupported;
use crate::{Error, SampleRate, pcm};

const LONGEST_OPUS_PACKET: Duration = Duration::from_millis(120);

/// Turns packets into mono samples.
pub struct Decoder {
    codec: Codec,
    interleaved: Vec<f32>,
    downmix: Downmix,
    rate: Option<SampleRate>,
    packet_length: usize,
}

/// Symphonia has every codec that we need but Opus.
enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Box<Opus>),
}

impl Decoder {
    pub fn new(parameters: &AudioCodecParameters, wanted: SampleRate) -> Result<Self, Error> {
        let codec = match parameters.codec {
            CODEC_ID_OPUS => Codec::Opus(Box::new(Opus::new(parameters, wanted)?)),
            _ => Codec::Symphonia(symphonia_decoder(parameters)?),
        };
        Ok(Self { codec, interleaved: Vec::new(), downmix: Downmix::default(), rate: None, packet_length: 0 })
    }

    pub fn is_opus(&self) -> bool {
        matches!(self.codec, Codec::Opus(_))
    }

    /// How much the codec's own header says to drop from the start.
    pub fn delay(&self) -> Duration {
        if let Codec::Opus(opus) = &self.codec { opus.pre_skip } else { Duration::ZERO }
    }

    /// That of the last packet that decoded.
    pub fn rate(&self) -> Option<SampleRate> {
        self.rate
    }

    /// The samples in the last packet that decoded.
    pub fn packet_length(&self) -> usize {
        self.packet_length
    }

    /// Appends the packet's audio. If it does not decode, gives `false` and appends silence as long as the last one.
    pub fn decode(&mut self, packet: &Packet, mono: &mut Vec<f32>) -> Result<bool, Error> {
        let shape = match &mut self.codec {
            Codec::Symphonia(codec) => decode(codec, packet, &mut self.interleaved)?,
            Codec::Opus(_) if self.rate.is_none() && has_shortest_frames(packet) => {
                return Err(Error::Unsupported("Opus with frames of 2.5 ms"));
            }
            Codec::Opus(opus) => opus.decode(packet, &mut self.interleaved),
        };
        let start = mono.len();
        let Some((rate, channels)) = shape else {
            mono.resize(start + self.packet_length, 0.0);
            return Ok(false);
        };
        self.downmix.append(&self.interleaved, channels, mono);
        (self.rate, self.packet_length) = (Some(rate), mono.len() - start);
        Ok(true)
    }
}

fn symphonia_decoder(parameters: &AudioCodecParameters) -> Result<Box<dyn AudioDecoder>, Error> {
    symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(|error| match error {
        SymphoniaError::Unsupported(_) => unsupported::codec(parameters.codec),
        error => error.into(),
    })
}

/// Gives the rate and the number of channels, if the packet decodes.
fn decode(
    codec: &mut Box<dyn AudioDecoder>,
    packet: &Packet,
    interleaved: &mut Vec<f32>,
) -> Result<Option<(SampleRate, usize)>, Error> {
    let is_pcm = codec.codec_info().short_name.starts_with("pcm");
    let audio = match codec.decode(packet) {
        Ok(audio) => audio,
        // MP3 files that were joined may differ in rate or channels. A new decoder takes those of its first packet.
        Err(SymphoniaError::DecodeError(cause)) if cause.contains("signal spec") => {
            *codec = symphonia_decoder(codec.codec_params())?;
            let Ok(audio) = codec.decode(packet) else { return Ok(None) };
            audio
        }
        Err(_) => return Ok(None),
    };
    audio.copy_to_vec_interleaved(interleaved);
    if is_pcm {
        pcm::check_scale(interleaved)?;
    }
    Ok(Some((audio.spec().rate().try_into()?, audio.spec().channels().count())))
}

/// opus-rs gives libopus's samples for frames of every length but this one (RFC 6716, section 3.1).
fn has_shortest_frames(packet: &Packet) -> bool {
    matches!(packet.data.first().map(|toc| toc >> 3), Some(16 | 20 | 24 | 28))
}

struct Opus {
    decoder: OpusDecoder,
    rate: SampleRate,
    channels: usize,
    pre_skip: Duration,
    gain: f32,
}

impl Opus {
    fn new(parameters: &AudioCodecParameters, wanted: SampleRate) -> Result<Self, Error> {
        let (&header, mapping) = (parameters.extra_data.as_deref())
            .and_then(<[u8]>::split_first_chunk::<19>)
            .ok_or(Error::Damaged("the Opus header is missing"))?;
        let [.., channels, skip_low, skip_high, _, _, _, _, gain_low, gain_high, family] = header;
        if channels > 2 || (family != 0 && mapping.first() != Some(&1)) {
            return Err(Error::Unsupported("multichannel Opus"));
        }
        // Opus decodes straight to 16 kHz, which saves resampling.
        let rate = if wanted == SampleRate::SPEECH { wanted } else { SampleRate::OPUS };
        let decibels = f32::from(i16::from_le_bytes([gain_low, gain_high])) / 256.0;
        Ok(Self {
            // With all channels: its own mix of stereo would cancel inverse ones.
            decoder: OpusDecoder::new(rate.hz() as i32, channels.into()).map_err(Error::Damaged)?,
            rate,
            channels: channels.into(),
            pre_skip: SampleRate::OPUS.duration_of(u16::from_le_bytes([skip_low, skip_high]).into()),
            gain: 10f32.powf(decibels / 20.0),
        })
    }

    fn decode(&mut self, packet: &Packet, interleaved: &mut Vec<f32>) -> Option<(SampleRate, usize)> {
        let longest = self.rate.samples_in(LONGEST_OPUS_PACKET);
        interleaved.resize(longest * self.channels, 0.0);
        let length = self.decoder.decode(&packet.data, longest, interleaved).ok()?;
        interleaved.truncate(length * self.channels);
        interleaved.iter_mut().for_each(|sample| *sample *= self.gain);
        Some((self.rate, self.channels))
    }
}
