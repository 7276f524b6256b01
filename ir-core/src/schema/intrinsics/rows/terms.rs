//! The words in which rows are written.

pub(super) use crate::schema::intrinsics::{Change::*, Filler::*, Intrinsic};
pub(super) use crate::schema::versions::shorthand::*;

use crate::schema::intrinsics::{Change, Overload, Role, Shape, Slot};
use crate::schema::{Access, Effects, Location, MemoryEffects, Versions};

/// The intrinsic `llvm.NAME` as the LLVMs `own` have it.
pub(super) const fn row(
    name: &'static str,
    own: Versions,
    result: Slot,
    params: &'static [Slot],
    mut each_effect: &[Effects],
    memory: MemoryEffects,
) -> Intrinsic {
    let mut effects = Effects::empty();
    while let [first, rest @ ..] = each_effect {
        (effects, each_effect) = (effects.union(*first), rest);
    }
    Intrinsic {
        name,
        own,
        upgraded: NONE,
        result: result.shape,
        params,
        is_variadic: false,
        effects,
        memory,
        role: Role::Behaviour,
        is_invocable: false,
        next_name: None,
        change: Change::Name,
    }
}

impl Intrinsic {
    pub(super) const fn variadic(mut self) -> Self {
        self.is_variadic = true;
        self
    }

    pub(super) const fn hint(mut self) -> Self {
        self.role = Role::Hint;
        self
    }

    pub(super) const fn identity(mut self) -> Self {
        self.role = Role::Identity;
        self
    }

    pub(super) const fn invocable(mut self) -> Self {
        self.is_invocable = true;
        self
    }

    pub(super) const fn upgraded_in(mut self, versions: Versions) -> Self {
        self.upgraded = versions;
        self
    }

    /// The next form is the first row of `name`, and not the row that follows.
    pub(super) const fn renamed(mut self, name: &'static str) -> Self {
        self.next_name = Some(name);
        self
    }

    /// How the next form differs, if in more than its name and overloads.
    pub(super) const fn then(mut self, change: Change) -> Self {
        self.change = change;
        self
    }
}

pub(super) const fn only(version: u32) -> Versions {
    Versions::only(version)
}

const fn slot(shape: Shape) -> Slot {
    Slot {
        shape,
        immediate: NONE,
        access: Access::all(),
        may_capture: true,
        is_returned: false,
        is_volatile_flag: false,
    }
}

impl Slot {
    /// LLVM 9 brought `immarg`. Earlier ones ask for a literal in only a few places.
    pub(super) const fn imm(self) -> Self {
        self.imm_in(since(9))
    }

    pub(super) const fn imm_in(mut self, versions: Versions) -> Self {
        self.immediate = versions;
        self
    }

    pub(super) const fn uncaptured(mut self) -> Self {
        self.may_capture = false;
        self
    }

    pub(super) const fn read(mut self) -> Self {
        self.access = Access::READ;
        self
    }

    pub(super) const fn written(mut self) -> Self {
        self.access = Access::WRITE;
        self
    }

    pub(super) const fn untouched(mut self) -> Self {
        self.access = Access::empty();
        self
    }

    pub(super) const fn returned(mut self) -> Self {
        self.is_returned = true;
        self
    }
}

// Fixed types.
pub(super) const VOID: Slot = slot(Shape::Void);
pub(super) const TOKEN: Slot = slot(Shape::Token);
pub(super) const MD: Slot = slot(Shape::Metadata);
pub(super) const I1: Slot = slot(Shape::Int(1));
pub(super) const I8: Slot = slot(Shape::Int(8));
pub(super) const I16: Slot = slot(Shape::Int(16));
pub(super) const I32: Slot = slot(Shape::Int(32));
pub(super) const I64: Slot = slot(Shape::Int(64));
pub(super) const DOUBLE: Slot = slot(Shape::Double);
pub(super) const PTR: Slot = slot(Shape::Pointer(&I8.shape));
pub(super) const PTR_PTR: Slot = slot(Shape::Pointer(&PTR.shape));
pub(super) const UNIT_PTR: Slot = slot(Shape::Pointer(&Shape::Struct(&[])));
pub(super) const VOLATILE: Slot = Slot {
    is_volatile_flag: true,
    ..I1.imm_in(ALL)
};

pub(super) const fn fields(fields: &'static [Slot]) -> Slot {
    slot(Shape::Struct(fields))
}

// Overloaded types.
pub(super) const ANY: Slot = slot(Shape::Any(Overload::Type));
pub(super) const INT: Slot = slot(Shape::Any(Overload::Int));
pub(super) const FLOAT: Slot = slot(Shape::Any(Overload::Float));
pub(super) const SCALAR_INT: Slot = slot(Shape::Any(Overload::ScalarInt));
pub(super) const SCALAR_FLOAT: Slot = slot(Shape::Any(Overload::ScalarFloat));
pub(super) const VECTOR: Slot = slot(Shape::Any(Overload::Vector));
pub(super) const INTS: Slot = slot(Shape::Any(Overload::IntVector));
pub(super) const FLOATS: Slot = slot(Shape::Any(Overload::FloatVector));
pub(super) const PTRS: Slot = slot(Shape::Any(Overload::PointerVector));
pub(super) const ANY_PTR: Slot = slot(Shape::Any(Overload::Pointer));
pub(super) const ANY_T0_PTR: Slot = slot(Shape::Any(Overload::PointerToFirst));
pub(super) const ANY_LANE_PTR: Slot = slot(Shape::Any(Overload::PointerToLane));
pub(super) const LANE_PTRS: Slot = slot(Shape::Any(Overload::PointersToLanes));
pub(super) const SOURCE: Slot = ANY_PTR.uncaptured().read();
pub(super) const TARGET: Slot = ANY_PTR.uncaptured().written();

// Types that follow from the overloaded ones.
pub(super) const T0: Slot = slot(Shape::Same(0));
pub(super) const T1: Slot = slot(Shape::Same(1));
pub(super) const MASK: Slot = slot(Shape::Mask(0));
pub(super) const MASK_OF_T1: Slot = slot(Shape::Mask(1));
pub(super) const LANE: Slot = slot(Shape::Lane);
pub(super) const LANE_PTR: Slot = slot(Shape::Pointer(&Shape::Lane));

pub(super) const fn part(parts: u8) -> Slot {
    slot(Shape::Part(parts))
}

pub(super) const NO_UNWIND: Effects = Effects::NO_UNWIND;
pub(super) const WILL_RETURN: Effects = Effects::WILL_RETURN;
pub(super) const NO_FREE: Effects = Effects::NO_FREE;
pub(super) const NO_SYNC: Effects = Effects::NO_SYNC;
pub(super) const NO_CALLBACK: Effects = Effects::NO_CALLBACK;
pub(super) const NO_RETURN: Effects = Effects::NO_RETURN;
pub(super) const CONVERGENT: Effects = Effects::CONVERGENT;
pub(super) const NO_DUPLICATE: Effects = Effects::NO_DUPLICATE;
pub(super) const PINNED: Effects = Effects::PINNED;
/// What LLVM gives most intrinsics.
pub(super) const LEAF: Effects = NO_UNWIND
    .union(WILL_RETURN)
    .union(NO_FREE)
    .union(NO_SYNC)
    .union(NO_CALLBACK);
pub(super) const SAFE: Effects = LEAF.union(Effects::SPECULATABLE);
/// It marks one point of a coroutine. LLVM's passes know that without an attribute.
pub(super) const IN_COROUTINE: Effects = PINNED.union(NO_DUPLICATE);

pub(super) const NO_MEMORY: MemoryEffects = MemoryEffects::NONE;
pub(super) const READS_ALL: MemoryEffects = MemoryEffects::everywhere(Access::READ);
pub(super) const WRITES_ALL: MemoryEffects = MemoryEffects::everywhere(Access::WRITE);
pub(super) const USES_ALL: MemoryEffects = MemoryEffects::ANY;
pub(super) const READS_ARGS: MemoryEffects = NO_MEMORY.with(Location::Arguments, Access::READ);
pub(super) const WRITES_ARGS: MemoryEffects = NO_MEMORY.with(Location::Arguments, Access::WRITE);
pub(super) const USES_ARGS: MemoryEffects = READS_ARGS.union(WRITES_ARGS);
pub(super) const WRITES_STATE: MemoryEffects =
    NO_MEMORY.with(Location::Inaccessible, Access::WRITE);
pub(super) const USES_STATE: MemoryEffects = NO_MEMORY.with(Location::Inaccessible, Access::all());
