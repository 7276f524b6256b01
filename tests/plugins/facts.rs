//! Passes that show what the analyses say, and that use the helpers which no bundled pass does.

#[macro_use]
mod passes;

use std::collections::HashSet;

use passmill_api::pattern::*;
use passmill_api::prelude::*;

passes! {
    function FunctionPass(Function) CountAliases = "count-aliases" count_aliases;
    function FunctionPass(Function) PrintFacts = "print-facts" print_facts;
    function FunctionPass(Function) LoopForms = "loop-forms" loop_forms;
    function FunctionPass(Function) PromoteAllocas = "promote-allocas" util::promote_allocas;
    function FunctionPass(Function) Scale = "scale" scale;
}

/// Asks what LLVM's `aa-eval` does: about each pair of a pointer and a type that is accessed there.
fn count_aliases(function: Function) {
    let mut seen = HashSet::new();
    let region = |access: Instruction| {
        let ty = match access.opcode() {
            Opcode::LOAD => access.ty(),
            Opcode::STORE => access.operand(0).ty(),
            _ => return None,
        };
        let pointer = access.region()?.pointer();
        seen.insert((pointer, ty))
            .then_some(Region::new(pointer, ty.store_size()?))
    };
    let regions: Vec<Region> = function
        .instructions()
        .into_iter()
        .filter_map(region)
        .collect();
    for (count, region) in regions.iter().enumerate() {
        let disjoint = regions[..count]
            .iter()
            .filter(|other| !other.may_alias(*region));
        report::count("pairs", count as u64);
        report::count("disjoint", disjoint.count() as u64);
    }
}

/// Prints a line for each named load, call and integer. The loads are compared with the first.
fn print_facts(function: Function) {
    let mut all = function.instructions();
    all.retain(|it| !it.name().is_empty());
    let first = all.iter().find_map(|it| it.region());
    for instruction in all {
        let mut facts = Vec::<String>::new();
        match (first, instruction.region(), instruction.as_call()) {
            (Some(first), Some(own), _) => {
                let earlier = function.entry().and_then(Block::terminator);
                let is_kept = earlier.is_some_and(|it| instruction.reads_same_as_after(it));
                facts.extend(is_kept.then(|| "as after the entry".into()));
                facts.push(match (first.must_alias(own), first.may_alias(own)) {
                    (true, _) => "same".into(),
                    (_, true) => "may alias".into(),
                    (_, false) => "apart".into(),
                });
                facts.extend((!own.pointer().may_escape()).then(|| "private".into()));
                facts.extend(
                    instruction
                        .seen_store()
                        .map(|it| format!("sees {}", it.operand(0).operand_text())),
                );
            }
            (Some(first), _, Some(call)) => {
                facts.extend(call.library_function().map(|name| name.to_string()));
                let effects = [first.may_be_read_by(call), first.may_be_written_by(call)];
                facts.push(format!("reads {}, writes {}", effects[0], effects[1]));
            }
            (None, ..) => facts.extend(instruction.known_integer().map(|known| {
                let (unsigned, signed) = (known.unsigned_range(), known.signed_range());
                format!(
                    "zeros {:x}, ones {:x}, {unsigned:?}, {signed:?}",
                    known.zeros(),
                    known.ones()
                )
            })),
            _ => {}
        }
        if !facts.is_empty() {
            report::print(format_args!(
                "@{} %{}: {}.\n",
                function.name(),
                instruction.name(),
                facts.join(", ")
            ));
        }
    }
}

fn loop_forms(function: Function) {
    let loops = function.loops();
    let preheaders = util::add_preheaders(&loops, "preheader");
    let latches = util::merge_latches(&loops, "latch");
    util::close_loops(function);
    for ((lp, preheader), latch) in loops.into_iter().zip(preheaders).zip(latches) {
        assert!(preheader.is_none() || lp.preheader() == preheader);
        assert!(latch.is_none_or(|latch| lp.latches() == [latch]));
    }
    assert_eq!(util::close_loops(function), 0);
}

/// Turns `(x << a) + b` into `x * (1 << a) + b`, with a builder that folds.
fn scale(function: Function) {
    for sum in function.instructions() {
        if let Some(((x, a), b)) = commuted(Opcode::ADD, one_use(shl(any, any)), any)(sum.into()) {
            let (builder, old) = (Builder::after(sum).folding(), sum.operands());
            let factor = builder.shl(Constant::int(x.ty(), 1), a);
            sum.replace_with(builder.add(builder.mul(x, factor), b));
            util::erase_if_dead(old);
        }
    }
}
