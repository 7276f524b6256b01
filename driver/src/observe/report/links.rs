//! The function and the line that each remark leads to.

use passmill_ir::text::Printer;
use passmill_ir::{Module, Symbol, Value};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::observe::diff::Change;

/// A line of what the page shows for a remark's run and input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::observe) struct Link {
    /// As printed.
    function: String,
    /// From 0, in [`Change::lines`].
    line: usize,
}

/// Keeps what remarks are about until their pass has ended, and its changes are known.
pub(in crate::observe) struct Linker {
    /// The module as the latest pass got it, which still has what that pass has erased.
    before: Module,
    /// For each remark of that pass, the name of its function and its instruction or block.
    subjects: Vec<Option<(String, Option<Value>)>>,
}

impl Linker {
    pub(in crate::observe) fn new(module: &Module) -> Self {
        Self {
            before: module.clone(),
            subjects: Vec::new(),
        }
    }

    pub(in crate::observe) fn note(&mut self, remark: &passmill_host::Remark) {
        let subject = (remark.function.clone()).map(|function| (function, remark.local));
        self.subjects.push(subject);
    }

    /// The link of each remark so far. `after` is the module, if the pass has changed it. `changes`
    /// gains the functions that have remarks and are as they were.
    pub(in crate::observe) fn link(
        &mut self,
        after: Option<&Module>,
        changes: &mut Vec<Change>,
    ) -> Vec<Option<Link>> {
        let sides = [('+', after), ('-', Some(&self.before))];
        let sides = sides.map(|(sign, module)| Some((sign, module?, Printer::for_module(module?))));
        let names = changes.iter().map(|change| change.function.clone());
        let mut positions: FxHashMap<_, _> = names.zip(0..).collect();
        let mut tables = FxHashMap::default();
        let mut link = |(name, local): (String, Option<Value>)| {
            let mut found = None;
            for (sign, module, printer) in sides.iter().flatten() {
                let Some(symbol) = module.tables.find_symbol(&name) else {
                    continue;
                };
                let function = printer.symbol(symbol);
                let position = *positions.entry(Some(function.clone())).or_insert_with(|| {
                    let text = printer.function(symbol, module.bodies.get(symbol));
                    changes.push(Change::none(&function, &text));
                    changes.len() - 1
                });
                let lines = (tables.entry((*sign, symbol)))
                    .or_insert_with(|| lines_of(module, symbol, &changes[position], *sign));
                match local.and_then(|local| lines.get(&local)) {
                    Some(&line) => return Some(Link { function, line }),
                    None => found = found.or(Some(Link { function, line: 0 })),
                }
            }
            found
        };
        let links = self.subjects.drain(..).map(|it| link(it?)).collect();
        drop(sides);
        if let Some(after) = after {
            self.before = after.clone();
        }
        links
    }
}

/// Where the instructions and blocks of a function are among the lines of one side of its change.
fn lines_of(
    module: &Module,
    function: Symbol,
    change: &Change,
    sign: char,
) -> FxHashMap<Value, usize> {
    let Some(body) = module.bodies.get(function) else {
        return FxHashMap::default();
    };
    // Debug records and the later lines of an instruction are indented further, or close a switch.
    let starts_instruction = |line: &str| {
        let rest = line
            .strip_prefix([' ', sign])
            .and_then(|it| it.strip_prefix("  "));
        rest.is_some_and(|rest| !rest.starts_with([' ', ']']))
    };
    let starts = (0..change.lines.len()).filter(|&at| starts_instruction(&change.lines[at]));
    let insts = body
        .insts()
        .filter(|&it| !body.opcode(it).is_debug_record());
    let mut lines = FxHashMap::default();
    for (inst, line) in insts.zip(starts) {
        lines.insert(inst.into(), line);
        if let Some(block) = body.inst_block(inst) {
            lines.entry(block.into()).or_insert(line);
        }
    }
    lines
}
