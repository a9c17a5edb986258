//! The routes, on a real database and a real store.

mod client;
mod clips;
mod consent;
#[path = "../../../audio/tests/damage/mod.rs"]
mod damage;
mod dashboard;
mod figures;
mod fuzz;
mod invitations;
mod limits;
mod review;
mod revisions;
mod second_review;
mod services;
mod settings;
mod site;
mod withdraw;
