//! The usual passes of a middle end. Each uses only the public SDK, and can be read as an example.

#![forbid(unsafe_code)]

mod dce;
mod global_dce;
mod inline;
mod internalize;
mod link;
mod names;

passmill_api::export_plugin!(
    module link::Link,
    module inline::Inline,
    module internalize::Internalize,
    module global_dce::GlobalDce,
    function dce::Dce,
);
