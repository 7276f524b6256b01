//! `cse`: reuses what has been computed, loaded or stored on every path to an instruction.

use passmill_api::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

#[derive(serde::Deserialize)]
pub(crate) struct Cse {}

impl Pass for Cse {
    const NAME: &str = "cse";
    const SUMMARY: &str = "Removes repeated computations and loads";
    const DESCRIPTION: &str = "\
Replaces an instruction by an equal one that dominates it, and a load by what was last loaded or \
stored there if alias analysis finds no write in between. It removes a store of the value that is \
there already, and a comparison that a branch on the way has decided.";
}

impl FunctionPass for Cse {
    fn run(&self, function: Function) -> Result {
        let (mut known, mut removed) = (Known::default(), 0);
        // Down the dominator tree, so what does not dominate one block dominates no later one.
        let mut pending = Vec::from_iter(function.entry());
        while let Some(block) = pending.pop() {
            known.enter(block);
            for instruction in block.instructions() {
                removed += u64::from(known.visit(instruction).is_some());
            }
            pending.extend(block.dominated().into_iter().rev());
        }
        report::count("removed", removed);
        Ok(())
    }
}

/// What two instructions must share to be worth comparing.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    opcode: Opcode,
    ty: Type,
    detail: Option<Detail>,
    operands: SmallVec<[Value; 3]>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Detail {
    Predicate(Predicate),
    Source(Type),
    Indices(Box<[u64]>),
}

impl Key {
    fn of(instruction: Instruction) -> Key {
        let opcode = instruction.opcode();
        let detail = match opcode {
            Opcode::ICMP | Opcode::FCMP => instruction.predicate().map(Detail::Predicate),
            Opcode::GEP => instruction.stored_type().map(Detail::Source),
            Opcode::EXTRACT_VALUE | Opcode::INSERT_VALUE => {
                Some(Detail::Indices(instruction.indices().into()))
            }
            _ => None,
        };
        let operands = (0..instruction.operand_count()).map(|index| instruction.operand(index));
        Key {
            opcode,
            ty: instruction.ty(),
            detail,
            operands: operands.collect(),
        }
    }
}

#[derive(Clone, Copy)]
enum Source {
    Instruction(Instruction),
    /// A comparison has this result in all that the block dominates.
    Branch(Block, bool),
}

#[derive(Default)]
struct Known {
    /// For each key, where its result is known, the innermost last.
    sources: FxHashMap<Key, SmallVec<[Source; 1]>>,
    /// The addresses that have been stored to. A load from another has no store to look for.
    stored: FxHashSet<(Value, i64)>,
    /// The instructions that have got a new operand, and so may fold.
    changed: FxHashSet<Instruction>,
}

impl Known {
    fn enter(&mut self, block: Block) {
        let [from] = block.predecessors()[..] else {
            return;
        };
        let Some(branch) = from.terminator() else {
            return;
        };
        let test = branch.branch_condition().and_then(Value::as_instruction);
        if let Some(test) = test.filter(|test| test.opcode() == Opcode::ICMP) {
            self.add(
                Key::of(test),
                Source::Branch(block, branch.operand(1) == block.into()),
            );
        }
    }

    /// `None` if the instruction stays.
    fn visit(&mut self, instruction: Instruction) -> Option<()> {
        match instruction.opcode() {
            Opcode::ALLOCA | Opcode::BR => return None,
            Opcode::STORE => {
                self.stored.insert(instruction.operand(1).base_and_offset());
                return erase_idle_store(instruction);
            }
            _ => {}
        }
        if let Some(simpler) = self
            .changed
            .remove(&instruction)
            .then(|| instruction.simplified())
            .flatten()
        {
            return self.replace(instruction, || instruction.replace_with(simpler));
        }
        let certain = instruction.guarantees();
        if !certain.contains(Guarantees::NO_WRITE) || instruction.is_terminator() {
            return None;
        }
        let key = Key::of(instruction);
        let is_fresh =
            |first| certain.contains(Guarantees::NO_READ) || instruction.reads_same_as_after(first);
        let value = match self.find(&key, instruction) {
            Some(Source::Instruction(first))
                if instruction.is_repeat_of(first) && is_fresh(first) =>
            {
                return self.replace(instruction, || instruction.merge_into(first));
            }
            Some(Source::Branch(_, truth)) => Some(Constant::bool(truth).into()),
            _ => self.stored_value(instruction, &key),
        };
        if let Some(value) = value {
            return self.replace(instruction, || instruction.replace_with(value));
        }
        self.add(key, Source::Instruction(instruction));
        None
    }

    fn stored_value(&self, load: Instruction, key: &Key) -> Option<Value> {
        (key.opcode == Opcode::LOAD && self.stored.contains(&key.operands[0].base_and_offset()))
            .then_some(())?;
        Some(load.seen_store()?.operand(0)).filter(|value| value.ty() == key.ty)
    }

    fn replace(&mut self, old: Instruction, edit: impl FnOnce()) -> Option<()> {
        transform::may_rewrite(old).then_some(())?;
        self.changed.extend(old.instruction_users());
        edit();
        Some(())
    }

    fn add(&mut self, key: Key, source: Source) {
        self.sources.entry(key).or_default().push(source);
    }

    /// The host tells later whether operands may be swapped.
    fn find(&mut self, key: &Key, at: Instruction) -> Option<Source> {
        let may_commute = key.operands.len() == 2 && key.opcode != Opcode::GEP;
        self.find_exactly(key, at).or_else(|| {
            let mut swapped = may_commute.then(|| key.clone())?;
            swapped.operands.reverse();
            self.find_exactly(&swapped, at)
                .filter(|it| matches!(it, Source::Instruction(_)))
        })
    }

    fn find_exactly(&mut self, key: &Key, at: Instruction) -> Option<Source> {
        let sources = self.sources.get_mut(key)?;
        let dominates = |source: &Source| match *source {
            Source::Instruction(first) => first.dominates(at),
            Source::Branch(block, _) => block.dominates(at),
        };
        while !dominates(sources.last()?) {
            sources.pop();
        }
        sources.last().copied()
    }
}

/// Erases a store of what was loaded from there, and is still there.
fn erase_idle_store(store: Instruction) -> Option<()> {
    let load = store.operand(0).as_instruction()?;
    let is_idle = load.opcode() == Opcode::LOAD
        && load.operand(0) == store.operand(1)
        && load.is_plain_access()
        && store.is_plain_access()
        && store.reads_same_as_after(load);
    (is_idle && transform::may_rewrite(store)).then(|| store.erase())
}
