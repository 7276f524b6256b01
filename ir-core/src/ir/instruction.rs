//! What an instruction holds beside its operands.

use super::{
    AtomicOrdering, AttrList, CallingConv, Flags, MdNode, Opcode, Predicate, RmwOp, Str, Tables,
    Type,
};

/// The fixed-size part of an instruction. Operands, name and attachments are in the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstData {
    /// What it does.
    pub opcode: Opcode,
    /// Its keywords.
    pub flags: Flags,
    /// The result type: `void` if there is no result. A load's type is this one.
    pub ty: Type,
    /// A GEP's source element type, an alloca's allocated type or a call's function type.
    pub stored_type: Option<Type>,
    /// The predicate of a comparison.
    pub predicate: Option<Predicate>,
    /// The operation of an `atomicrmw`.
    pub rmw_op: Option<RmwOp>,
    /// The alignment of an `alloca` or of a memory access, if it is known.
    pub align: Option<Align>,
    /// The ordering of an atomic instruction; that of success for `cmpxchg`.
    pub ordering: Option<AtomicOrdering>,
    /// The ordering of a `cmpxchg` that fails.
    pub failure_ordering: Option<AtomicOrdering>,
    /// What only some instructions have. See [`Tables::details`].
    pub details: Details,
    /// The `!dbg` attachment.
    pub debug_loc: Option<MdNode>,
}

impl InstData {
    /// An instruction with nothing but an opcode and a result type.
    #[inline]
    pub const fn new(opcode: Opcode, ty: Type) -> Self {
        Self {
            opcode,
            flags: Flags::empty(),
            ty,
            stored_type: None,
            predicate: None,
            rmw_op: None,
            align: None,
            ordering: None,
            failure_ordering: None,
            details: Details::NONE,
            debug_loc: None,
        }
    }
}

id! {
    /// An interned [`DetailsData`].
    Details
}

impl Details {
    /// The default details.
    pub const NONE: Self = Self::new(0);
}

/// What only calls, atomics and aggregate instructions have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DetailsData {
    /// A call's convention.
    pub calling_conv: CallingConv,
    /// A call's attributes.
    pub attrs: AttrList,
    /// A call's operand bundles, whose operands follow the arguments.
    pub bundles: Box<[Bundle]>,
    /// The indices of `extractvalue` and `insertvalue`.
    pub indices: Box<[u32]>,
    /// An atomic instruction's `syncscope`. `None` is the whole system.
    pub sync_scope: Option<Str>,
}

/// The shape of an operand bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// Its tag, such as `deopt`.
    pub tag: Str,
    /// How many operands it has.
    pub len: u32,
}

impl Tables {
    /// Interns an instruction's details.
    pub fn intern_details(&self, data: DetailsData) -> Details {
        Details::new(self.details.intern(data))
    }

    /// An instruction's details.
    #[inline]
    pub fn details(&self, details: Details) -> &DetailsData {
        self.details.get(details.index())
    }

    /// All details that were interned, whether or not they are in use, in the order of their ids.
    pub fn all_details(&self) -> impl Iterator<Item = Details> + use<> {
        (0..self.details.len()).map(Details::new)
    }

    /// The details that are `details` after `edit`.
    pub fn edit_details(&self, details: Details, edit: impl FnOnce(&mut DetailsData)) -> Details {
        let mut data = self.details(details).clone();
        edit(&mut data);
        self.intern_details(data)
    }
}

/// An alignment: a power of two up to 2^32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(std::num::NonZeroU8);

impl Align {
    /// One byte.
    pub const ONE: Self = Self(std::num::NonZeroU8::MIN);

    /// The alignment of this many bytes, if that is valid.
    #[inline]
    pub const fn from_bytes(bytes: u64) -> Option<Self> {
        if bytes.is_power_of_two() && bytes <= 1 << 32 {
            Some(Self(
                Self::ONE.0.saturating_add(bytes.trailing_zeros() as u8),
            ))
        } else {
            None
        }
    }

    /// The number of bytes.
    #[inline]
    pub const fn bytes(self) -> u64 {
        1 << (self.0.get() - 1)
    }
}
