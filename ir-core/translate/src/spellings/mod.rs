//! What changes no instruction into another: attributes, flags, attachments and symbols.

mod attachments;
mod attributes;
mod instructions;
mod module_flags;
mod strings;
mod symbols;

use passmill_ir::Module;
use passmill_ir::map::upgrades::{self, BodyUpgrades};

use crate::{Report, Route};

pub(crate) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    upgrade_bodies(module, route);
    symbols::translate(module, route, report);
    instructions::translate(module, route, report);
    module_flags::translate(&mut module.tables, route, report);
}

/// What the target's reader of bitcode would change.
fn upgrade_bodies(module: &mut Module, route: &Route) {
    if route.target() <= *route.from.versions().start() {
        return;
    }
    let tables = &mut *module.tables;
    upgrades::arc_use(tables, route.target());
    let of_calls = tables.all_details().map(|it| tables.details(it).attrs);
    let lists: Vec<_> = of_calls.collect();
    let upgrades = BodyUpgrades::new(tables, &lists, route.target());
    for function in tables.symbols().collect::<Vec<_>>() {
        if let Some(body) = module.bodies.get_mut(function) {
            upgrades.apply(tables, body);
        }
    }
}
