mod contribute;
mod home;
mod listen;
mod withdraw;

pub use contribute::{Contribute, Desk};
pub use home::Home;
pub use listen::Listen;
pub use withdraw::Withdraw;
