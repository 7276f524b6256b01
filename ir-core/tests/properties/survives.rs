//! What must hold for any input. The fuzz target checks the same.

use passmill_ir::analysis::{Cfg, DominatorTree, Loops, PostDominatorTree};
use passmill_ir::data_layout::DataLayout;
use passmill_ir::text::{Printer, ReadOptions, read, to_bytes};
use passmill_ir::verify::verify_module;
use passmill_ir::{Module, effects};

/// Nothing panics, each message has a place in the source, and what is valid prints as text that
/// is valid and prints the same again.
pub(crate) fn check(source: &[u8]) {
    let module = match read(source, &ReadOptions::default()) {
        Ok(parsed) => parsed.module,
        Err(error) => return assert!(error.offset + error.len <= source.len()),
    };
    let report = verify_module(&module);
    for fault in &report.faults {
        assert!(
            fault
                .offset
                .is_none_or(|offset| offset as usize <= source.len())
        );
    }
    analyse(&module);
    let printed = to_bytes(&module);
    if !report.is_valid() {
        let printer = Printer::for_module(&module);
        for fault in &report.faults {
            let body = fault.symbol.and_then(|symbol| module.bodies.get(symbol));
            assert!(
                body.zip(fault.inst)
                    .is_none_or(|(body, inst)| !printer.inst(body, inst).is_empty())
            );
        }
        return;
    }

    let text = String::from_utf8_lossy(&printed);
    let again = read(&printed, &ReadOptions::default())
        .unwrap_or_else(|error| panic!("the output is refused: {}\n{text}", error.message));
    let report = verify_module(&again.module);
    assert!(
        report.is_valid(),
        "the output is invalid: {:?}\n{text}",
        report.faults
    );
    assert_eq!(String::from_utf8_lossy(&to_bytes(&again.module)), text);
}

/// Runs every analysis, none of which needs valid IR.
pub(crate) fn analyse(module: &Module) {
    let tables = &module.tables;
    let layout = DataLayout::of_module(tables, None).unwrap_or_default();
    for ty in (0..).map_while(|index| tables.type_from_index(index)) {
        layout.alloc_size(tables, ty);
    }
    for body in module.bodies.in_order(tables) {
        let cfg = Cfg::new(body);
        Loops::new(&cfg, &DominatorTree::new(&cfg));
        PostDominatorTree::new(&cfg);
        for inst in body.insts() {
            effects::guarantees(tables, body, inst);
        }
    }
}
