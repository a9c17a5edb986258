//! The memory for uploads that are arriving or being stored. No one speaker or network can hold it all.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;

use sayso_campaign::SpeakerId;

/// An ordinary clip is smaller than this, and needs no share: large uploads cannot crowd it out.
const FREE_BYTES: usize = 32 << 10;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Holder {
    Everyone,
    Network(IpAddr),
    Speaker(SpeakerId),
}

#[derive(Default)]
pub struct UploadMemory(Mutex<HashMap<Holder, usize>>);

/// One upload's, until it is dropped.
pub struct Share<'a> {
    memory: &'a UploadMemory,
    holders: [Holder; 3],
    bytes: usize,
}

impl Holder {
    fn limit(&self) -> usize {
        match self {
            Self::Everyone => 48 << 20,
            Self::Network(_) => 12 << 20,
            Self::Speaker(_) => 2 << 20,
        }
    }
}

impl UploadMemory {
    pub fn share(&self, network: IpAddr, speaker: SpeakerId) -> Share<'_> {
        Share {
            memory: self,
            holders: [Holder::Everyone, Holder::Network(network), Holder::Speaker(speaker)],
            bytes: 0,
        }
    }
}

impl Share<'_> {
    /// Gives whether there is room for an upload of that size.
    pub fn grow_to(&mut self, size: usize) -> bool {
        let more = size.saturating_sub(FREE_BYTES + self.bytes);
        if more == 0 {
            return true;
        }
        let mut held = self.memory.0.lock().expect("no holder panics");
        let has_room = self.holders.iter().all(|holder| held.get(holder).unwrap_or(&0) + more <= holder.limit());
        if has_room {
            self.holders.iter().for_each(|holder| *held.entry(holder.clone()).or_default() += more);
            self.bytes += more;
        }
        has_room
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        if self.bytes > 0 {
            let mut held = self.memory.0.lock().expect("no holder panics");
            self.holders.iter().for_each(|holder| *held.entry(holder.clone()).or_default() -= self.bytes);
            held.retain(|_, bytes| *bytes > 0);
        }
    }
}
