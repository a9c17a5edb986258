mod contribute;
mod home;
mod lazy;
mod withdraw;

pub use contribute::Contribute;
pub use home::Home;
pub use lazy::Lazy;
pub use withdraw::Withdraw;
