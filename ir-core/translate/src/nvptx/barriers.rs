//! Barriers, whose intrinsics have been renamed. `__syncthreads` is one, so nearly every module
//! that shares memory has them.

use passmill_ir::schema::Feature;
use passmill_ir::{Inst, Module, Opcode, Predicate, Symbol, Type, Value};
use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::code::Declarations;
use crate::report::quoted;
use crate::{Report, Route};

const PREFIX: &[u8] = b"llvm.nvvm.barrier.cta.";

/// What the older LLVMs have in place of a barrier.
#[derive(Clone, Copy)]
enum Older {
    /// An intrinsic with the same arguments.
    Named(&'static str),
    /// `barrier0` for barrier 0, which is what compilers wrote, and else `bar.sync`.
    AllThreads,
    /// An intrinsic on integers that exists only for barrier 0.
    Reduction(&'static str),
    Nothing,
}

/// What stands for the barrier whose name is `rest` after the prefix, if the target lacks it.
fn older(rest: &[u8], route: &Route) -> Option<Older> {
    let feature = match rest.starts_with(b"red.") {
        true => Feature::CtaReductions,
        false => Feature::CtaBarriers,
    };
    (!route.has(feature)).then_some(match rest {
        b"sync.aligned.all" => Older::AllThreads,
        b"sync.aligned.count" => Older::Named("llvm.nvvm.barrier"),
        b"sync.all" => Older::Named("llvm.nvvm.barrier.sync"),
        b"sync.count" => Older::Named("llvm.nvvm.barrier.sync.cnt"),
        b"red.and.aligned.all" => Older::Reduction("llvm.nvvm.barrier0.and"),
        b"red.or.aligned.all" => Older::Reduction("llvm.nvvm.barrier0.or"),
        b"red.popc.aligned.all" => Older::Reduction("llvm.nvvm.barrier0.popc"),
        _ => Older::Nothing,
    })
}

pub(super) fn respell(module: &mut Module, route: &Route, report: &mut Report) {
    let tables = &module.tables;
    let plan = |symbol| {
        Some((
            symbol,
            older(
                tables.symbol_name_bytes(symbol).strip_prefix(PREFIX)?,
                route,
            )?,
        ))
    };
    let plans: FxHashMap<Symbol, Older> = tables.symbols().filter_map(plan).collect();
    if plans.is_empty() {
        return;
    }
    let declarations = Declarations::default();
    route.edit_bodies(module, report, |tables, body, report| {
        let planned = |call: Inst| {
            let callee = body.called_symbol(tables, call)?;
            Some((call, callee, *plans.get(&callee)?))
        };
        let calls: Vec<_> = body.insts().filter_map(planned).collect();
        let mut builder = Builder::new(tables, body);
        for (call, callee, older) in calls {
            builder.start_at(call);
            let name = quoted(tables.symbol_name_bytes(callee).escape_ascii());
            match replace(&mut builder, &declarations, older) {
                Some(()) => report.rewritten(name, builder.place()),
                None => report.refused(route.lacks(format_args!("this {name}")), builder.place()),
            }
        }
        builder.finish();
    });
    declarations.list(&mut module.tables);
    if !report.is_refused() {
        (plans.into_keys()).for_each(|symbol| module.erase_symbol(symbol));
    }
}

fn replace(builder: &mut Builder<'_>, declarations: &Declarations, older: Older) -> Option<()> {
    let call = builder.origin();
    let args: Vec<Value> = builder.body.call_args(builder.tables, call).to_vec();
    let is_first = builder.number(*args.first()?) == Some(0);
    let (name, args) = match older {
        Older::Named(name) => (name, &args[..]),
        Older::AllThreads if is_first => ("llvm.nvvm.barrier0", &[][..]),
        Older::AllThreads => ("llvm.nvvm.bar.sync", &args[..]),
        Older::Reduction(name) if is_first => {
            let own = builder.cast(Opcode::ZExt, *args.get(1)?, Type::I32);
            let mut all = declarations.call(builder, name.as_bytes(), Type::I32, &[own])?;
            if builder.body.inst(call).ty == Type::I1 {
                all = builder.compare_with_zero(Predicate::Ne, all);
            }
            builder.replace(all);
            return Some(());
        }
        Older::Reduction(_) | Older::Nothing => return None,
    };
    declarations.call(builder, name.as_bytes(), Type::VOID, args)?;
    builder.remove();
    Some(())
}
