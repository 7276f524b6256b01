//! What the functions of each table do, with safe arguments. Each checks them before it edits.

mod alias;
mod attributes;
pub(crate) mod build;
pub(crate) mod edit;
mod effects;
mod instrument;
mod interprocedural;
mod meaning;
pub(crate) mod metadata;
mod pointers;
mod read;
mod rewrites;
mod simplify;
mod stability;
mod transform;
