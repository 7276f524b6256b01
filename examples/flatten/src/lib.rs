//! Control-flow flattening: every branch goes to one dispatcher, which picks the next block by a
//! number. The shape of the function then says little about its loops and conditions.

use std::collections::HashMap;

use passmill_api::prelude::*;
use passmill_api::util::Random;

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Flatten {
    seed: u64,
}

impl Pass for Flatten {
    const NAME: &str = "flatten";
    const SUMMARY: &str = "Sends every branch through one dispatcher";
    const OPTIONS: &[OptionHelp] = &[OptionHelp::new("seed", "0", "Picks the blocks' numbers")];
    // Code compiled with -O0 must be hidden too.
    const REQUIRED: bool = true;
}

impl FunctionPass for Flatten {
    fn run(&self, function: Function) -> Result {
        if branches(function).is_empty() {
            return Ok(());
        }
        if let Some(reason) = function.instructions().into_iter().find_map(obstacle) {
            report::missed(function, reason);
            return Ok(());
        }
        // The dispatcher may go to any block, so no block can rely on what dominated it.
        util::erase_unreachable_blocks(function);
        if !util::demote_function(function) {
            report::missed(function, "a value cannot be kept in memory");
            return Ok(());
        }
        flatten(function, Random::new(self.seed).derive(function.name()));
        Ok(())
    }
}

fn obstacle(instruction: Instruction) -> Option<&'static str> {
    // The host also knows this of instructions and attributes that are newer than the plugin.
    let guarantees = instruction.guarantees();
    if instruction.is_pad() && instruction.opcode() != Opcode::LANDING_PAD {
        Some("funclets cannot share a dispatcher")
    } else if !guarantees.contains(Guarantees::NOT_CONVERGENT) {
        Some("a convergent call must not depend on the dispatcher")
    } else {
        None
    }
}

/// Other terminators, such as `switch` and `invoke`, keep their edges.
fn branches(function: Function) -> Vec<Instruction> {
    let terminators = function.blocks().into_iter().filter_map(Block::terminator);
    terminators.filter(|t| t.opcode() == Opcode::BR).collect()
}

fn flatten(function: Function, mut random: Random) {
    let mut branches = branches(function);
    let Some(fallback) = branches.first().map(|branch| branch.successors()[0]) else {
        return;
    };
    random.shuffle(&mut branches);

    let dispatcher = function.append_block("dispatch");
    let builder = Builder::at_end(dispatcher);
    let state = builder.phi(Type::int(32));
    let switch = builder.switch(state.named("state"), fallback);

    // The shuffle hides the order. Numbers without gaps let the switch become a jump table.
    let mut number = random.below(1 << 30) as i32;
    let mut keys = HashMap::new();
    let mut key = |target: Block| {
        *keys.entry(target).or_insert_with(|| {
            number += 1;
            switch.add_case(Constant::i32(number), target);
            Constant::i32(number)
        })
    };

    for branch in branches {
        let (builder, targets) = (Builder::before(branch), branch.successors());
        let next: Value = match branch.branch_condition() {
            Some(condition) => {
                let choice = builder.select(condition, key(targets[0]), key(targets[1]));
                if let Some(weights) = branch.branch_weights() {
                    choice.set_branch_weights(&weights);
                }
                choice.into()
            }
            None => key(targets[0]).into(),
        };
        state.add_incoming(next, branch.block());
        builder.br(dispatcher);
        branch.erase();
    }
    report::applied(function, format_args!("flattened {} blocks", keys.len()));
}

export_plugin!(function Flatten);
