//! What the crate works out about a module: sizes, analyses and effects.

mod analysis;
mod effects;
mod layout;
mod layout_upgrades;

use passmill_ir::text::{ReadOptions, read};
use passmill_ir::{Body, Module};

fn parse(source: &str) -> Module {
    read(source.as_bytes(), &ReadOptions::default())
        .unwrap_or_else(|error| panic!("{}\n{source}", error.message))
        .module
}

/// The body of `@f`.
fn body(module: &Module) -> &Body {
    module
        .bodies
        .get(module.tables.find_symbol("f").unwrap())
        .unwrap()
}
