//! The usual passes of a middle end. Each uses only the public SDK, and can be read as an example.

#![forbid(unsafe_code)]

mod dce;

passmill_api::export_plugin!(
    function dce::Dce,
);
