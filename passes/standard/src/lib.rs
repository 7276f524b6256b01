//! The usual passes of a middle end. Each uses only the public SDK, and can be read as an example.

#![forbid(unsafe_code)]

mod comdats;
mod cse;
mod dce;
mod global_dce;
mod inline;
mod internalize;
mod licm;
mod link;
mod names;
mod simplify;
mod simplify_cfg;
mod sroa;

passmill_api::export_plugin!(
    module link::Link,
    module inline::Inline,
    module internalize::Internalize,
    module global_dce::GlobalDce,
    function sroa::Sroa,
    function simplify::Simplify,
    function simplify_cfg::SimplifyCfg,
    function cse::Cse,
    function licm::Licm,
    function dce::Dce,
);
