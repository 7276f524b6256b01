//! Edge coverage: the program counts how often it takes each edge, and prints that when it exits.
//!
//! Once critical edges are split, every edge either is the only way out of a block or the only way
//! into one. So a counter in each block tells how often each edge was taken. Edges that unwind or
//! jump to an address cannot be split, and share the counter of their target.

use passmill_api::prelude::*;

#[derive(serde::Deserialize)]
struct Coverage {}

impl Pass for Coverage {
    const NAME: &str = "coverage";
    const SUMMARY: &str = "Makes the program count the edges that it takes";
    const DESCRIPTION: &str = "At exit the program prints a line for each function to standard \
        error: `coverage: NAME:` and a count for each block in order, the entry first.";
    // Instrumentation must not skip functions compiled with -O0.
    const REQUIRED: bool = true;
}

impl ModulePass for Coverage {
    fn run(&self, module: Module) -> Result {
        let mut functions = module.selected_functions();
        functions.retain(|function| {
            let is_emitted = function.linkage() != Linkage::AVAILABLE_EXTERNALLY;
            is_emitted && function.may_instrument()
        });
        if functions.is_empty() {
            return Ok(());
        }

        report::adds_behaviour();
        // A function that counts is no longer `readnone`, and neither are its callers.
        util::allow_side_effects(functions.iter().copied());

        let runtime = transform::import_text(module, include_str!("report.ll"));
        let print = runtime.iter().find_map(|symbol| symbol.as_function());
        let print = print.expect("report.ll defines a function");
        let at_exit = module.add_function("coverage.at_exit", Type::function(Type::void(), &[]));
        at_exit.set_linkage(Linkage::INTERNAL);
        util::add_destructor(at_exit, 65535);

        let builder = Builder::at_end(at_exit.append_block("entry"));
        for function in functions {
            let (counters, length) = instrument(module, function);
            let name = util::global_string(module, function.name());
            let length = Constant::int(Type::int(64), length);
            // Some targets keep variables in an address space of their own.
            let [name, counters] =
                [name, counters.into()].map(|address| address.pointer_cast(Type::pointer(0)));
            builder.call(print, &[name.into(), counters.into(), length.into()]);
        }
        builder.ret_void();
        Ok(())
    }
}

/// Returns the function's array of counters, and its length.
fn instrument(module: Module, function: Function) -> (Variable, u64) {
    util::split_critical_edges(function);
    let blocks = function.blocks().into_iter();
    let places: Vec<_> = blocks.filter_map(Block::first_insertion_point).collect();
    let length = places.len() as u64;

    let array = Type::int(64).array_of(length);
    let name = function.name().with_suffix(".counters");
    let counters = module.add_variable(name, Constant::zero(array));
    counters.set_linkage(Linkage::PRIVATE);
    counters.set_alignment(Some(8));
    for (index, place) in (0..).zip(places) {
        let counter = counters.gep(array, &[Constant::i64(0), Constant::i64(index)]);
        let (add, relaxed) = (AtomicOperation::ADD, AtomicOrdering::MONOTONIC);
        Builder::before(place).atomic_rmw(add, counter, Constant::i64(1), relaxed);
    }

    report::count("counters", length);
    (counters, length)
}

export_plugin!(module Coverage);
