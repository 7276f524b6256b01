//! The open sets of numbers. A released number keeps its meaning; later releases add others.

mod accesses;
mod constants;
mod entities;
mod instructions;
mod plugins;
mod properties;

pub use accesses::*;
pub use constants::*;
pub use entities::*;
pub use instructions::*;
pub use plugins::*;
pub use properties::*;

/// The answer when a number is absent or unknown and zero would be a real answer.
pub const NO_NUMBER: u64 = 0xFFFF_FFFF_FFFF_FFFF;

/// Describes one named number, for tools that write bindings.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NamedNumber {
    /// The name of its constant.
    pub name: &'static str,
    /// The number.
    pub value: u64,
    /// Its documentation, one item a line.
    pub doc: &'static [&'static str],
}

/// Every open set by the name of its type, with the numbers that this release knows.
pub const NUMBER_SETS: &[(&str, &[NamedNumber])] = &[
    ("Status", Status::KNOWN),
    ("Need", Need::KNOWN),
    ("Level", Level::KNOWN),
    ("PassKind", PassKind::KNOWN),
    ("PassFlags", PassFlags::KNOWN),
    ("OptionKind", OptionKind::KNOWN),
    ("RemarkKind", RemarkKind::KNOWN),
    ("Kind", Kind::KNOWN),
    ("Side", Side::KNOWN),
    ("Relation", Relation::KNOWN),
    ("TypeKind", TypeKind::KNOWN),
    ("TypeFlags", TypeFlags::KNOWN),
    ("AttributeForm", AttributeForm::KNOWN),
    ("Slot", Slot::KNOWN),
    ("FieldKind", FieldKind::KNOWN),
    ("ConstantKind", ConstantKind::KNOWN),
    ("AssemblyFlags", AssemblyFlags::KNOWN),
    ("Opcode", Opcode::KNOWN),
    ("Predicate", Predicate::KNOWN),
    ("Flags", Flags::KNOWN),
    ("Guarantees", Guarantees::KNOWN),
    ("AccessFlags", AccessFlags::KNOWN),
    ("AccessShape", AccessShape::KNOWN),
    ("MemoryGuarantees", MemoryGuarantees::KNOWN),
    ("Assumptions", Assumptions::KNOWN),
    ("Overlap", Overlap::KNOWN),
    ("LinkFlags", LinkFlags::KNOWN),
    ("Property", Property::KNOWN),
];

/// Names numbers of a set. The structs are written out so that cbindgen sees them.
macro_rules! members {
    ($set:ident { $($(#[doc = $doc:literal])+ $name:ident = $value:expr,)+ }) => {
        impl $set {
            $($(#[doc = $doc])+ pub const $name: Self = Self($value);)+

            /// The numbers that this release knows.
            pub const KNOWN: &'static [super::NamedNumber] = &[$(super::NamedNumber {
                name: stringify!($name),
                value: Self::$name.0 as u64,
                doc: &[$($doc),+],
            }),+];
        }
    };
}

/// A set of which a value is one member.
macro_rules! choices {
    ($set:ident { $($(#[doc = $doc:literal])+ $name:ident = $value:expr,)+ }) => {
        super::members!($set { $($(#[doc = $doc])+ $name = $value,)+ });

        impl std::fmt::Debug for $set {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match *self {
                    $(Self::$name => f.write_str(stringify!($name)),)+
                    Self(number) => write!(f, "{}({number})", stringify!($set)),
                }
            }
        }
    };
}

/// A set of which a value holds any number of members, one bit each.
macro_rules! bits {
    ($set:ident { $($(#[doc = $doc:literal])+ $name:ident = $value:expr,)+ }) => {
        super::members!($set { $($(#[doc = $doc])+ $name = $value,)+ });

        impl $set {
            /// No bit.
            pub const NONE: Self = Self(0);

            /// Whether every bit of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether some bit of `other` is set.
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// These bits less those of `other`.
            #[must_use]
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            /// These bits if `condition` holds, else none.
            #[must_use]
            pub const fn only_if(self, condition: bool) -> Self {
                if condition { self } else { Self::NONE }
            }

            /// The bits that a later release has defined.
            #[must_use]
            pub const fn unknown(self) -> Self {
                self.without(Self(0 $(| Self::$name.0)+))
            }
        }

        impl std::ops::BitOr for $set {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitOrAssign for $set {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl std::ops::BitAnd for $set {
            type Output = Self;
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl std::fmt::Debug for $set {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let mut set = f.debug_set();
                $(if self.contains(Self::$name) {
                    set.entry(&format_args!(stringify!($name)));
                })+
                if self.unknown() != Self::NONE {
                    set.entry(&format_args!("{:#x}", self.unknown().0));
                }
                set.finish()
            }
        }
    };
}

use {bits, choices, members};
