//! What all handles share: reading and setting properties, and the macro that declares one.

use std::fmt;
use std::marker::PhantomData;

use passmill_abi::{Handle, NO_NUMBER, Place, Property, Side};

use crate::boundary::calls::{self, Handles, Listed};
use crate::{Text, Value};

pub(crate) fn handles<E: Entity>(entities: impl IntoIterator<Item = E>) -> Handles {
    entities.into_iter().map(E::handle).collect()
}

pub(crate) fn value_handles(values: impl IntoIterator<Item = impl Into<Value>>) -> Handles {
    handles::<Value>(values.into_iter().map(Into::into))
}

/// A handle that is neither `Send` nor `Sync`, so that a pass cannot keep it in its options, in a
/// static, or for another thread.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Local(pub(super) Handle, pub(super) PhantomData<*const ()>);

impl<E: Entity> Listed for E {
    #[inline]
    fn from_handle(handle: Handle) -> Self {
        Self::wrap(handle)
    }
}

/// A typed handle.
pub(crate) trait Entity: Copy {
    fn wrap(handle: Handle) -> Self;
    fn handle(self) -> Handle;

    #[inline]
    fn wrap_optional(handle: Handle) -> Option<Self> {
        (!handle.is_null()).then(|| Self::wrap(handle))
    }

    #[inline]
    fn number(self, property: Property) -> u64 {
        calls::number(self.handle(), property)
    }

    #[inline]
    fn truth(self, property: Property) -> bool {
        self.number(property) != 0
    }

    /// A number for which the host answers [`NO_NUMBER`] when there is none.
    fn known_number(self, property: Property) -> Option<u64> {
        Some(self.number(property)).filter(|&number| number != NO_NUMBER)
    }

    /// A number for which the host answers zero when there is none.
    fn nonzero_number(self, property: Property) -> Option<u64> {
        Some(self.number(property)).filter(|&number| number != 0)
    }

    fn text(self, property: Property) -> Option<Text> {
        calls::text(self.handle(), property)
    }

    /// A related thing that always exists. Were it null, its first use would be refused.
    #[inline]
    fn related<E: Entity>(self, property: Property) -> E {
        E::wrap(calls::handle(self.handle(), property))
    }

    #[inline]
    fn optional<E: Entity>(self, property: Property) -> Option<E> {
        E::wrap_optional(calls::handle(self.handle(), property))
    }

    fn list<E: Entity>(self, property: Property) -> Vec<E> {
        calls::list(self.handle(), property)
    }

    #[inline]
    #[track_caller]
    fn item<E: Entity>(self, property: Property, index: usize) -> E {
        match E::wrap_optional(calls::item(self.handle(), property, index)) {
            Some(item) => item,
            None => panic!(
                "index {index} is past the end of the {property:?} of `{}`",
                Printed(self.handle())
            ),
        }
    }

    fn numbers(self, property: Property) -> Vec<u64> {
        calls::numbers(self.handle(), property)
    }

    fn set_number(self, property: Property, number: impl Into<u64>) {
        calls::set_number(self.handle(), property, number.into());
    }

    fn set_text(self, property: Property, text: Option<impl AsRef<[u8]>>) {
        calls::set_text(self.handle(), property, text.as_ref().map(AsRef::as_ref));
    }

    /// Sets a text for which empty means none.
    fn set_text_or_none(self, property: Property, text: impl AsRef<[u8]>) {
        self.set_text(
            property,
            Some(text.as_ref()).filter(|text| !text.is_empty()),
        );
    }

    fn set_related(self, property: Property, related: Option<impl Entity>) {
        calls::set_handle(
            self.handle(),
            property,
            related.map_or(Handle::NULL, Entity::handle),
        );
    }

    fn side(self, side: Side) -> Place {
        Place {
            anchor: self.handle(),
            side,
        }
    }

    fn end(self) -> Place {
        self.side(Side::END)
    }
}

/// Shows a handle as the host prints it.
pub(super) struct Printed(pub(super) Handle);

impl fmt::Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            calls::text(self.0, Property::TEXT)
                .unwrap_or_default()
                .to_string()
                .trim(),
        )
    }
}

/// Short, and safe for a handle that has gone stale.
impl fmt::Debug for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use passmill_abi::Kind;
        if !calls::is_running() || self.0.is_null() || calls::number(self.0, Property::IS_LIVE) == 0
        {
            return f.write_str("<gone>");
        }
        match Kind(calls::number(self.0, Property::KIND) as u32) {
            Kind::MODULE => f.write_str("<module>"),
            Kind::BLOCK | Kind::FUNCTION | Kind::VARIABLE => {
                write!(
                    f,
                    "{}",
                    calls::text(self.0, Property::OPERAND_TEXT).unwrap_or_default()
                )
            }
            _ => write!(f, "{self}"),
        }
    }
}

/// Declares a handle type. After the colon come the wider ones, the nearest first.
macro_rules! entity {
    ($(#[$doc:meta])* $name:ident) => {
        $crate::ir::entity::entity!(@declare $(#[$doc])* $name($crate::ir::entity::Local));

        impl $crate::ir::Entity for $name {
            #[inline]
            fn wrap(handle: passmill_abi::Handle) -> Self {
                Self($crate::ir::entity::Local(handle, std::marker::PhantomData))
            }
            #[inline]
            fn handle(self) -> passmill_abi::Handle {
                self.0.0
            }
        }
    };
    ($(#[$doc:meta])* $name:ident: $parent:ty $(, $ancestor:ty)*) => {
        $crate::ir::entity::entity!(@declare $(#[$doc])* $name($parent));

        impl $crate::ir::Entity for $name {
            #[inline]
            fn wrap(handle: passmill_abi::Handle) -> Self {
                Self(<$parent as $crate::ir::Entity>::wrap(handle))
            }
            #[inline]
            fn handle(self) -> passmill_abi::Handle {
                $crate::ir::Entity::handle(self.0)
            }
        }

        impl std::ops::Deref for $name {
            type Target = $parent;
            #[inline]
            fn deref(&self) -> &$parent {
                &self.0
            }
        }

        $crate::ir::entity::entity!(@widen $name: $parent $(, $ancestor)*);
    };
    (@widen $name:ident: $($wider:ty),+) => {$(
        impl From<$name> for $wider {
            #[inline]
            fn from(narrow: $name) -> Self {
                $crate::ir::Entity::wrap($crate::ir::Entity::handle(narrow))
            }
        }
    )+};
    (@declare $(#[$doc:meta])* $name:ident($inner:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name($inner);

        /// Prints it as IR.
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let printed = $crate::ir::entity::Printed($crate::ir::Entity::handle(*self));
                std::fmt::Display::fmt(&printed, f)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let printed = $crate::ir::entity::Printed($crate::ir::Entity::handle(*self));
                std::fmt::Debug::fmt(&printed, f)
            }
        }
    };
}
pub(super) use entity;
