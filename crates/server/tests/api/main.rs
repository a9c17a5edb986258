//! The routes, on a real database and a real folder.

mod client;
mod clips;
mod consent;
mod site;
mod withdraw;
