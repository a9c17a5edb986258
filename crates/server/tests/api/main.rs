//! The routes, on a real database and a real store.

mod client;
mod clips;
mod consent;
mod dashboard;
mod invitations;
mod limits;
mod review;
mod services;
mod site;
mod withdraw;
