//! Passes with faults in known places, for `bisect` and `reduce` to find.

use passmill_api::prelude::*;
use serde::Deserialize;

/// Right everywhere but where its options say.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Mirror {
    /// The function in which one comparison keeps its predicate.
    wrong_in: String,
    /// Which of the function's ordering comparisons that is, from 1.
    wrong_at: usize,
}

impl Pass for Mirror {
    const NAME: &str = "mirror";
    const SUMMARY: &str = "Turns a < b into b > a";
}

fn mirrored(predicate: Predicate) -> Option<Predicate> {
    let pairs = [
        (Predicate::SLT, Predicate::SGT),
        (Predicate::SLE, Predicate::SGE),
        (Predicate::ULT, Predicate::UGT),
        (Predicate::ULE, Predicate::UGE),
    ];
    let mut both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    both_ways.find(|it| it.0 == predicate).map(|it| it.1)
}

impl FunctionPass for Mirror {
    fn run(&self, function: Function) -> Result {
        let instructions = function.instructions().into_iter();
        let comparisons = instructions.filter_map(|it| Some((it, mirrored(it.predicate()?)?)));
        let is_chosen = *function.name() == *self.wrong_in.as_bytes();
        for ((comparison, predicate), number) in comparisons.zip(1..) {
            if transform::may_rewrite(comparison) {
                comparison.set_operands(&[comparison.operand(1), comparison.operand(0)]);
                if !(is_chosen && number == self.wrong_at) {
                    comparison.set_predicate(predicate);
                }
            }
        }
        Ok(())
    }
}

/// Goes wrong at a `udiv` of a product, and in another way at any other `udiv`.
#[derive(Deserialize)]
struct Trip {
    how: How,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum How {
    Panic,
    Abort,
    Invalid,
}

impl Pass for Trip {
    const NAME: &str = "trip";
    const SUMMARY: &str = "Fails on a division";
}

impl FunctionPass for Trip {
    fn run(&self, function: Function) -> Result {
        let mut instructions = function.instructions().into_iter();
        let Some(division) = instructions.find(|it| it.opcode() == Opcode::UDIV) else {
            return Ok(());
        };
        let product = division.operand(0).as_instruction();
        match (product.filter(|it| it.opcode() == Opcode::MUL), &self.how) {
            (None, _) => return Err(Error::new("another fault")),
            (Some(product), How::Panic) => panic!("cannot divide {product}"),
            (Some(_), How::Abort) => std::process::abort(),
            (Some(product), How::Invalid) => product.move_after(division),
        }
        Ok(())
    }
}

/// Rewrites only in its steps on the module.
#[derive(Deserialize)]
struct Shelve {}

impl Pass for Shelve {
    const NAME: &str = "shelve";
    const SUMMARY: &str = "Moves each variable to one section, and then to another";
}

fn shelve(module: Module, section: &str) -> Result {
    for variable in module.variables() {
        if transform::may_rewrite(module) {
            variable.set_section(section);
        }
    }
    Ok(())
}

impl FunctionPass for Shelve {
    const BEFORE: Option<ModuleStep<Self>> = Some(|_, module| shelve(module, "first"));
    const AFTER: Option<ModuleStep<Self>> = Some(|_, module| shelve(module, "second"));

    fn run(&self, _: Function) -> Result {
        Ok(())
    }
}

export_plugin!(function Mirror, function Trip, function Shelve);
