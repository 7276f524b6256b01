//! `licm`: moves what is the same in every iteration out of loops.

use passmill_api::prelude::*;
use passmill_api::util::HandleMap;

/// Nothing that reads memory leaves a loop that has more instructions that may write.
const MOST_WRITERS: usize = 100;
/// How many loops one instruction can leave.
const MOST_LEVELS: usize = 16;

#[derive(serde::Deserialize)]
pub(crate) struct Licm {}

impl Pass for Licm {
    const NAME: &str = "licm";
    const SUMMARY: &str = "Hoists invariant computations and loads out of loops";
    const DESCRIPTION: &str = "\
Moves an instruction whose operands do not change in a loop to its preheader, which is added if need \
be. It must be safe to run early, or certain to run. A load or a call moves only if alias analysis \
finds no write in the loop to what it reads.";
}

impl FunctionPass for Licm {
    fn run(&self, function: Function) -> Result {
        if function.loops().is_empty() {
            return Ok(());
        }
        // All is decided before a preheader is added, since the host finds loops anew after that.
        let mut plan = Plan::new(function);
        function
            .reverse_post_order()
            .into_iter()
            .for_each(|block| plan.visit(block));

        let mut loops = function.loops();
        loops.retain(|lp| plan.loops[lp].is_left);
        let preheaders = util::add_preheaders(&loops, "preheader");
        let ends = preheaders.into_iter().map(|it| it?.terminator());
        let ends: HandleMap<Loop, Option<Instruction>> = loops.into_iter().zip(ends).collect();
        report::count("hoisted", plan.moves.len() as u64);
        for (instruction, is_speculated) in plan.moves {
            if is_speculated {
                instruction.drop_assumptions(Assumptions::UNDEFINED_BEHAVIOUR);
            }
            let end = ends[&plan.left[&instruction]];
            util::hoist(instruction, end.expect("the loop can have a preheader"));
        }
        Ok(())
    }
}

struct LoopFacts {
    can_be_left: bool,
    is_left: bool,
    /// With those of inner loops, and at most one more than [`MOST_WRITERS`].
    writers: Vec<Instruction>,
}

struct Plan {
    loops: HandleMap<Loop, LoopFacts>,
    /// In order, each with whether it will run where it did not.
    moves: Vec<(Instruction, bool)>,
    /// The outermost loop that each leaves.
    left: HandleMap<Instruction, Loop>,
}

fn loops_around(block: Block) -> impl Iterator<Item = Loop> {
    std::iter::successors(block.innermost_loop(), |lp| lp.outer())
}

impl Plan {
    fn new(function: Function) -> Plan {
        let facts = |lp| LoopFacts {
            can_be_left: util::can_have_preheader(lp),
            is_left: false,
            writers: Vec::new(),
        };
        let mut loops: HandleMap<_, _> = function
            .loops()
            .into_iter()
            .map(|lp| (lp, facts(lp)))
            .collect();
        for block in function
            .blocks()
            .into_iter()
            .filter(|it| it.innermost_loop().is_some())
        {
            for writer in block.instructions().into_iter().filter(|it| it.may_write()) {
                for lp in loops_around(block) {
                    match loops
                        .get_mut(&lp)
                        .filter(|facts| facts.writers.len() <= MOST_WRITERS)
                    {
                        Some(facts) => facts.writers.push(writer),
                        None => break,
                    }
                }
            }
        }
        Plan {
            loops,
            moves: Vec::new(),
            left: HandleMap::default(),
        }
    }

    fn visit(&mut self, block: Block) {
        let Some(innermost) = block.innermost_loop() else {
            return;
        };
        let mut always_runs = innermost.header() == block;
        for instruction in block.instructions() {
            let certain = instruction.guarantees();
            self.consider(instruction, certain, always_runs.then_some(innermost));
            always_runs &= certain.contains(Guarantees::CONTINUES);
        }
    }

    /// `entered` is the loop, if any, that cannot be entered without running the instruction.
    fn consider(&mut self, instruction: Instruction, certain: Guarantees, entered: Option<Loop>) {
        let is_safe = certain.contains(Guarantees::SPECULATABLE);
        let reads = match instruction.opcode() {
            _ if is_safe => None,
            Opcode::LOAD if instruction.is_plain_access() => {
                instruction.region().map(Reads::Region)
            }
            Opcode::UDIV | Opcode::SDIV | Opcode::UREM | Opcode::SREM => None,
            _ => match instruction.as_call() {
                Some(call) if only_reads(call, certain) => Some(Reads::Call(call)),
                _ => return,
            },
        };
        let operands = instruction.operands();
        let can_leave = |&lp: &Loop| {
            let writers = &self.loops[&lp].writers;
            let is_unwritten = |reads: Reads| {
                writers.len() <= MOST_WRITERS && !writers.iter().any(|&it| reads.may_change_by(it))
            };
            !operands.iter().any(|&operand| self.stays_in(lp, operand))
                && (is_safe || entered == Some(lp) || instruction.can_load_early())
                && reads.is_none_or(is_unwritten)
        };
        let left = loops_around(instruction.block())
            .take(MOST_LEVELS)
            .take_while(can_leave);
        let outermost = left.filter(|lp| self.loops[lp].can_be_left).last();
        if let Some(lp) = outermost.filter(|_| transform::may_rewrite(instruction)) {
            self.loops
                .entry(lp)
                .and_modify(|facts| facts.is_left = true);
            self.left.insert(instruction, lp);
            self.moves
                .push((instruction, !is_safe && entered != Some(lp)));
        }
    }

    fn stays_in(&self, lp: Loop, value: Value) -> bool {
        match value.as_instruction().and_then(|it| self.left.get(&it)) {
            Some(&left) => left != lp && lp.contains(left.header()),
            None => lp.contains(value),
        }
    }
}

/// Whether its result depends only on its arguments and on memory, and it does nothing else.
fn only_reads(call: Call, certain: Guarantees) -> bool {
    certain.contains(Guarantees::REMOVABLE | Guarantees::DUPLICABLE)
        && !call.attributes().has("strictfp")
        && !call.result_attributes().has("noalias")
}

/// The memory on which a result depends.
#[derive(Clone, Copy)]
enum Reads {
    Region(Region),
    Call(Call),
}

impl Reads {
    fn may_change_by(self, writer: Instruction) -> bool {
        let call = match self {
            Reads::Region(region) => return region.may_be_written_by(writer),
            Reads::Call(call) => call,
        };
        if let Some(stored) = writer.region().filter(|_| writer.is_plain_access()) {
            // Without the store's alias scopes, which hold within one iteration.
            return Region::around(stored.pointer()).may_be_read_by(call);
        }
        let is_written = |pointer: Value| {
            pointer.ty().scalar().is_pointer() && Region::around(pointer).may_be_written_by(writer)
        };
        let memory = call.memory_access();
        memory.may_read(MemoryKind::Other)
            || memory.may_read(MemoryKind::Inaccessible)
            || memory.may_read(MemoryKind::Arguments)
                && call.arguments().into_iter().any(is_written)
            || suspends(writer)
    }
}

/// A coroutine may go on in another thread, where `pthread_self` differs.
fn suspends(instruction: Instruction) -> bool {
    let callee = instruction.as_call().and_then(Call::called_function);
    callee.is_some_and(|it| it.name().starts_with("llvm.coro.suspend"))
}
