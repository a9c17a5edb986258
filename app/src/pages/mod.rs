mod contribute;
mod home;
mod listen;
mod office;
mod withdraw;

pub use contribute::Contribute;
pub use home::Home;
pub use listen::Listen;
pub use office::Office;
pub use withdraw::Withdraw;
