//! Writes mono Ogg Opus, as RFC 7845 lays it out.

use ogg::{PacketWriteEndInfo, PacketWriter};
use opus_rs::{Application, OpusEncoder};

use crate::{SampleRate, Sound, level};

/// The bit rate of stored clips.
pub const CLIP_BITS_PER_SECOND: i32 = 64_000;

/// 20 ms at 48 kHz.
const FRAME: usize = 960;
/// The encoder's delay, which players drop from the start.
const PRE_SKIP: usize = 312;
const LARGEST_PACKET: usize = 1275;
const STREAM_SERIAL: u32 = 1;

/// The file decodes to exactly the length of `sound`.
pub fn encode(sound: &Sound, bits_per_second: i32) -> Vec<u8> {
    let mut samples = sound.resampled(SampleRate::OPUS).samples;
    // The encoder would filter an offset out, and so turn it into a thump at the start.
    let offset = level::offset(&samples);
    samples.iter_mut().for_each(|sample| *sample -= offset);
    let end = PRE_SKIP + samples.len();
    samples.resize(end.next_multiple_of(FRAME), 0.0);

    // `Voip` would filter the waveform.
    let mut encoder = OpusEncoder::new(48_000, 1, Application::Audio).expect("Opus takes 48 kHz mono");
    encoder.bitrate_bps = bits_per_second;

    let mut writer = PacketWriter::new(Vec::new());
    let mut write = |packet: Vec<u8>, ending, position: usize| {
        writer.write_packet(packet, STREAM_SERIAL, ending, position as u64).expect("memory takes any write");
    };
    write(identification_header(sound.rate), PacketWriteEndInfo::EndPage, 0);
    write(b"OpusTags\x05\0\0\0Sayso\0\0\0\0".to_vec(), PacketWriteEndInfo::EndPage, 0);
    for (index, frame) in samples.chunks(FRAME).enumerate() {
        let mut packet = vec![0; LARGEST_PACKET];
        let size = encoder.encode(frame, FRAME, &mut packet).expect("the frame is whole and finite");
        packet.truncate(size);
        match (index + 1) * FRAME {
            position if position < end => write(packet, PacketWriteEndInfo::NormalPacket, position),
            _ => write(packet, PacketWriteEndInfo::EndStream, end),
        }
    }
    writer.into_inner()
}

fn identification_header(original_rate: SampleRate) -> Vec<u8> {
    let (version, channels, gain, mapping_family) = (1, 1, 0i16, 0);
    [
        b"OpusHead".as_slice(),
        &[version, channels],
        &(PRE_SKIP as u16).to_le_bytes(),
        &original_rate.hz().to_le_bytes(),
        &gain.to_le_bytes(),
        &[mapping_family],
    ]
    .concat()
}
