//! Metadata whose form LLVM fixes: module flags and branch weights.

use passmill_abi::Opcode;

use super::{Constant, Instruction, Metadata, Module, Node, Type};

const MODULE_FLAGS: &str = "llvm.module.flags";
const BRANCH_WEIGHTS: &str = "branch_weights";

/// The behaviour of an entry that only demands a value of another.
const REQUIRE: u64 = 3;

/// What the linker does when two modules give a flag different values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlagBehavior {
    /// It fails.
    Error = 1,
    /// It warns, and takes the first.
    Warning = 2,
    /// It takes this one, and fails if the other says so too.
    Override = 4,
    /// It joins the two tuples.
    Append = 5,
    /// It joins the two tuples, without repeats.
    AppendUnique = 6,
    /// It takes the greater integer.
    Max = 7,
    /// It takes the lesser integer. This needs LLVM 15.
    Min = 8,
}

/// Its flags, in `!llvm.module.flags`.
impl Module {
    /// The value of the flag `key`.
    pub fn flag(self, key: impl AsRef<[u8]>) -> Option<Metadata> {
        let flags = self.named_metadata(MODULE_FLAGS)?.nodes();
        flags.into_iter().find_map(|it| value_of(it, key.as_ref()))
    }

    /// Adds the flag `key`, or replaces it. For module passes.
    pub fn set_flag(self, key: impl AsRef<[u8]>, value: Metadata, behavior: FlagBehavior) {
        let behavior = Metadata::Value(Constant::i32(behavior as i32).into());
        let flag = Node::tuple([behavior, Metadata::string(&key), value]);
        let list = self.declare_named_metadata(MODULE_FLAGS);
        let mut flags = list.nodes();
        match (flags.iter_mut()).find(|it| value_of(**it, key.as_ref()).is_some()) {
            Some(old) => *old = flag,
            None => flags.push(flag),
        }
        list.set_nodes(&flags);
    }
}

fn value_of(flag: Node, key: &[u8]) -> Option<Metadata> {
    let [behavior, name, value] = flag.operands().try_into().ok()?;
    (behavior.as_u64() != Some(REQUIRE) && **name.as_string()? == *key).then_some(value)
}

/// How likely its choices are.
impl Instruction {
    /// The weights in its `!prof`: of a terminator's successors, or a `select`'s two values.
    pub fn branch_weights(self) -> Option<Vec<u32>> {
        let operands = self.attachment("prof")?.operands();
        let (kind, rest) = operands.split_first()?;
        // A second string says where the weights are from.
        let weights = rest.iter().skip_while(|it| it.as_string().is_some());
        let weights = weights.map(|it| it.as_u64()?.try_into().ok());
        (*kind.as_string()? == BRANCH_WEIGHTS).then(|| weights.collect())?
    }

    /// Sets its [weights](Self::branch_weights), of which only the ratios matter. An `invoke`
    /// that LLVM 10 may have to read cannot have any, and stays as it is.
    ///
    /// # Panics
    ///
    /// Unless `weights` has one for each successor of a terminator, or two for a `select`.
    #[track_caller]
    pub fn set_branch_weights(self, weights: &[u32]) {
        let choices = match self.opcode() {
            Opcode::SELECT => 2,
            _ => self.successors().len(),
        };
        assert!(choices == weights.len(), "each choice needs one weight");
        // LLVM 10 takes only a count of calls on an `invoke`.
        if self.opcode() == Opcode::INVOKE && Module::current().llvm_versions().contains(&10) {
            return;
        }
        let weight = |&it: &u32| Metadata::Value(Constant::int(Type::int(32), it).into());
        let kind = std::iter::once(Metadata::string(BRANCH_WEIGHTS));
        let node = Node::tuple(kind.chain(weights.iter().map(weight)));
        self.set_attachment("prof", Some(node));
    }
}
