//! The measures of the Speech Commands paper, and Sayso's own, as `docs/evaluation.md` defines them.

mod confusion;
mod interval;
mod stream;

pub use confusion::Confusion;
pub use interval::Estimate;
pub use stream::{Event, StreamScore, WINDOW, pair};
