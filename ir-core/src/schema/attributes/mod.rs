//! Attributes.

pub mod packed;
mod rows;
mod strings;

pub use rows::AttrKind;
pub use strings::string_attribute_readers;

use super::{Access, Effects, Feature, Location, MemoryEffects, Versions};

/// What the arguments of an attribute are. [`packed`] says how several make one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttrShape {
    /// It has none.
    Flag,
    /// `align 8`: a number of bytes.
    Alignment,
    /// `alignstack(8)`: a number of bytes.
    StackAlignment,
    /// `dereferenceable(8)`: a number of bytes.
    Bytes,
    /// `dead_on_return` or `dead_on_return(8)`: nothing, or a number of bytes.
    OptionalBytes,
    /// `byval(i32)`: a type.
    Type,
    /// `allocsize(0,1)`: a packed pair, whose second is all ones if it is left out.
    AllocSize,
    /// `vscale_range(1,16)`: a packed pair.
    VScaleRange,
    /// `allockind("alloc,zeroed")`: bits.
    AllocKind,
    /// `uwtable` or `uwtable(sync)`: nothing, or [`packed::SYNC_TABLE`].
    UnwindTable,
    /// `memory(argmem: read)`
    MemoryAccess,
    /// `nofpclass(nan inf)`: bits.
    FloatClasses,
    /// `captures(address, ret: provenance)`: two sets of bits.
    Captures,
    /// `range(i8 0, 2)`
    Range,
    /// `initializes((0, 4), (8, 12))`
    Ranges,
    /// `denormal_fpenv(dynamic, float: preservesign|ieee)`: four modes.
    Denormals,
}

/// What an attribute means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttrRole {
    /// It is advice.
    Hint,
    /// The value is poison if the attribute is wrong.
    Poison,
    /// Behaviour is undefined if the value is not as it says.
    Undefined,
    /// It limits the memory that the function touches.
    Memory,
    /// It promises these effects.
    Promises(Effects),
    /// It promises something else of the function, wherever that is called.
    Conduct,
    /// It forbids rewrites, by these effects.
    Limits(Effects),
    /// It says how a value is passed.
    Abi,
    /// It says how a value is passed, and the call reads what the argument points to.
    CopiesMemory,
    /// It changes the code that is made.
    Behaviour,
}

impl AttrRole {
    /// Whether a program means the same without the attribute.
    pub const fn is_droppable(self) -> bool {
        match self {
            Self::Hint | Self::Poison | Self::Undefined => true,
            Self::Memory | Self::Promises(_) | Self::Conduct => true,
            Self::Limits(_) | Self::Abi | Self::CopiesMemory | Self::Behaviour => false,
        }
    }
}

bitflags::bitflags! {
    /// Where on a function or a call an attribute may stand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Places: u8 {
        /// On the whole.
        const FUNCTION = 1;
        /// On the result.
        const RESULT = 1 << 1;
        /// On a parameter or an argument.
        const PARAMETER = 1 << 2;
    }
}

impl Places {
    const ANYWHERE: Self = Self::all();
    const ON_VALUE: Self = Self::RESULT.union(Self::PARAMETER);
    const NOT_RESULT: Self = Self::FUNCTION.union(Self::PARAMETER);
}

bitflags::bitflags! {
    /// The types of parameters and results that an attribute may stand on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Carriers: u8 {
        /// Integers, and vectors of them.
        const INTS = 1;
        /// Pointers.
        const POINTER = 1 << 1;
        /// Vectors of pointers.
        const POINTER_VECTOR = 1 << 2;
        /// The other types that have values.
        const OTHER = 1 << 3;
        /// `void`
        const VOID = 1 << 4;
    }
}

impl Carriers {
    const ANY: Self = Self::all();
    const VALUES: Self = Self::all().difference(Self::VOID);
    const POINTERS: Self = Self::POINTER.union(Self::POINTER_VECTOR);
}

impl AttrKind {
    /// The LLVMs that read it with a type in parentheses, and those that read it without. There
    /// the type is what the pointer points to.
    pub const fn type_versions(self) -> (Versions, Versions) {
        match self {
            Self::ByVal => (Versions::since(9), Versions::until(11)),
            Self::StructRet => (Versions::since(12), Versions::until(11)),
            Self::InAlloca => (Versions::since(13), Versions::until(12)),
            _ => (self.versions(), Versions::NONE),
        }
    }

    /// What it allows as one of the keywords that came before `memory(...)`.
    pub const fn memory_limit(self) -> Option<MemoryEffects> {
        let arguments = MemoryEffects::NONE.with(Location::Arguments, Access::all());
        let inaccessible = MemoryEffects::NONE.with(Location::Inaccessible, Access::all());
        Some(match self {
            Self::ReadNone => MemoryEffects::NONE,
            Self::ReadOnly => MemoryEffects::everywhere(Access::READ),
            Self::WriteOnly => MemoryEffects::everywhere(Access::WRITE),
            Self::ArgMemOnly => arguments,
            Self::InaccessibleMemOnly => inaccessible,
            Self::InaccessibleMemOrArgMemOnly => arguments.union(inaccessible),
            _ => return None,
        })
    }

    /// The LLVMs that read it at one place.
    pub fn versions_at(self, place: Places) -> Versions {
        match (self, place) {
            (Self::NoFree, Places::PARAMETER) => Versions::since(10),
            (Self::AlignStack, Places::PARAMETER) => Versions::since(13),
            (Self::AlignStack, Places::RESULT) => Versions::since(21),
            _ => self.versions(),
        }
    }

    /// The LLVMs that read it with this number, which is [`packed`].
    pub fn versions_with(self, number: u64) -> Versions {
        match self {
            Self::Align if number > 1 << 29 => Feature::HugeAlignment.versions(),
            Self::UwTable => Versions::since(15),
            Self::DeadOnReturn => Versions::since(23),
            _ => self.versions(),
        }
    }
}
