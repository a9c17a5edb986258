mod speaker;
pub use speaker::{SpeakerId, Split};
