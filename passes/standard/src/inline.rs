//! `inline`: replaces calls by the code of their callees.

use passmill_api::prelude::*;
use rustc_hash::FxHashMap;

use crate::names::Names;

/// How often a call that inlining has brought in is looked at again. It may have become direct.
const MOST_ROUNDS: u32 = 3;

/// This many bytes of a callee's stack frame count as one instruction.
const BYTES_PER_INSTRUCTION: u64 = 64;

#[derive(serde::Deserialize)]
#[serde(default)]
pub(crate) struct Inline {
    threshold: u64,
    callees: Names,
}

impl Default for Inline {
    fn default() -> Self {
        Self {
            threshold: 30,
            callees: Names::default(),
        }
    }
}

impl Pass for Inline {
    const NAME: &str = "inline";
    const SUMMARY: &str = "Inlines alwaysinline functions, named ones and small ones";
    const DESCRIPTION: &str = "\
Works from the callees up, so a function is measured with what was inlined into it. It heeds \
`noinline`, and inlines a recursive function only into others, where it is `alwaysinline` or \
named. Into an `optnone` function it inlines only `alwaysinline` ones. The callees stay, for \
`global-dce` to remove.";
    const OPTIONS: &[OptionHelp] = &[
        OptionHelp::new(
            "threshold",
            "30",
            "Inline functions of at most this many instructions; 0 for none",
        ),
        OptionHelp::new(
            "callees",
            "[]",
            "Inline the functions whose names match one of these patterns, whatever their size",
        ),
    ];
    const REQUIRED: bool = true;
}

/// What is known of a function once its own calls have been inlined.
#[derive(Clone, Copy)]
struct Summary {
    size: u64,
    is_recursive: bool,
}

/// Why a call is to be inlined.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wish {
    Demanded,
    Small,
}

impl ModulePass for Inline {
    fn run(&self, module: Module) -> Result {
        let mut summaries = FxHashMap::default();
        for group in util::bottom_up(module) {
            for function in group.functions {
                if function.is_selected() {
                    self.inline_into(function, &summaries)?;
                }
                let (size, is_recursive) = (self.size_of(function), group.is_recursive);
                summaries.insert(function, Summary { size, is_recursive });
            }
        }
        Ok(())
    }
}

impl Inline {
    fn inline_into(&self, caller: Function, summaries: &FxHashMap<Function, Summary>) -> Result {
        let is_optimised = !caller.attributes().has("optnone");
        let calls = caller
            .instructions()
            .into_iter()
            .filter_map(|it| it.as_call());
        // From the last, so that no block is split in front of much code.
        let mut pending: Vec<(Call, u32)> = calls.map(|call| (call, 1)).collect();
        while let Some((call, round)) = pending.pop() {
            let Some(callee) = call.callee().strip_bitcasts().as_function() else {
                continue;
            };
            let summary = summaries.get(&callee).copied();
            let is_recursive = summary.is_none_or(|it| it.is_recursive);
            if callee.is_declaration() || (is_recursive && round > 1) {
                continue;
            }
            let Some(wish) = self.wish(call, callee, summary, is_optimised) else {
                continue;
            };
            if let Err(obstacle) = transform::check_inlining(call) {
                // A small callee that was left in the function that we copied is no news.
                if wish == Wish::Demanded || round == 1 {
                    report::missed(call, format_args!("{callee:?} is not inlined: {obstacle}"));
                }
            } else if transform::may_rewrite(call) {
                report::applied(call, format_args!("inlined {callee:?}"));
                report::count("inlined", 1);
                let brought = transform::inline_call(call)?.into_iter();
                pending.extend(
                    brought
                        .filter(|_| round < MOST_ROUNDS)
                        .map(|it| (it, round + 1)),
                );
            }
        }
        Ok(())
    }

    fn wish(
        &self,
        call: Call,
        callee: Function,
        summary: Option<Summary>,
        is_optimised: bool,
    ) -> Option<Wish> {
        // The call's word counts for more than the callee's.
        for attributes in [call.attributes(), callee.attributes()] {
            if attributes.has("noinline") || attributes.has("noipa") {
                return None;
            } else if attributes.has("alwaysinline") {
                return Some(Wish::Demanded);
            }
        }
        let is_small = summary.is_some_and(|it| !it.is_recursive && it.size <= self.threshold);
        match is_optimised {
            true if self.callees.contains(callee) => Some(Wish::Demanded),
            true if is_small => Some(Wish::Small),
            _ => None,
        }
    }

    /// A large frame counts too, since a recursive caller would have it at every level.
    fn size_of(&self, function: Function) -> u64 {
        let instructions = function.instructions();
        let count = instructions.len() as u64;
        if count > self.threshold {
            return count;
        }
        let slots = instructions
            .into_iter()
            .filter(|it| it.opcode() == Opcode::ALLOCA);
        let bytes = slots.filter_map(|slot| {
            let each = slot.stored_type()?.alloc_size()?;
            Some(each.saturating_mul(slot.operand(0).as_u64()?))
        });
        let copy = |it: Argument| it.attributes().get("byval")?.type_argument()?.alloc_size();
        let copies = function.arguments().into_iter().filter_map(copy);
        bytes.chain(copies).fold(count, |size, it| {
            size.saturating_add(it / BYTES_PER_INSTRUCTION)
        })
    }
}
