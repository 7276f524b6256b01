//! A legaliser: passes that rewrite what a simple back end cannot select.

mod halves;
mod memory;
mod vectors;

passmill_api::export_plugin!(
    function vectors::SplitVectors,
    function memory::ExpandMemcpy,
    module halves::WidenHalf,
);
