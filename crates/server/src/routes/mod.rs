pub mod campaign;
pub mod clips;
pub mod consent;
pub mod done;
pub mod site;
pub mod withdraw;
