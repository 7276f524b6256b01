//! Handles, and the pointer-and-length views in which lists travel.

use abi_stable::StableAbi;

/// Names one thing in the module that a pass is running on: see [`Kind`](crate::Kind).
///
/// It lasts until that thing is erased or the run returns. Two handles are equal exactly when they
/// name the same thing. Nothing else about their bits holds from one run to the next, so a pass
/// must not let them decide an order.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Handle(pub u64);

impl Handle {
    /// Names nothing.
    pub const NULL: Handle = Handle(0);

    /// Whether this names nothing.
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }
}

/// One run of a pass, on a module or on one function. The host's own state follows these fields.
#[repr(C)]
#[derive(StableAbi, Debug)]
pub struct Context {
    /// The module.
    pub module: Handle,
    /// Not zero once the pass has failed. Later calls are safe, but nothing is promised of what
    /// they answer. Only the host writes to a context.
    pub failed: u32,
}

/// Gives a view its conversions. The structs are written out so that cbindgen sees them.
macro_rules! view {
    ($view:ident of $item:ty) => {
        impl $view {
            /// No items, at the null pointer.
            pub const NULL: Self = Self {
                pointer: std::ptr::null(),
                length: 0,
            };

            /// Points at `items`, without keeping them alive.
            pub const fn new(items: &[$item]) -> Self {
                Self {
                    pointer: items.as_ptr(),
                    length: items.len() as u64,
                }
            }

            /// The items. A null pointer has none.
            ///
            /// # Safety
            ///
            /// Unless it is null, `pointer` must point at `length` items that stay unchanged
            /// for `'a`.
            pub const unsafe fn as_slice<'a>(self) -> &'a [$item] {
                if self.pointer.is_null() {
                    return &[];
                }
                // SAFETY: the caller vouches for the pointer, the length and the lifetime.
                unsafe { std::slice::from_raw_parts(self.pointer, self.length as usize) }
            }
        }

        impl Default for $view {
            fn default() -> Self {
                Self::NULL
            }
        }
    };
}
pub(crate) use view;

/// Text or data: any bytes, with no terminator. A null pointer means absent, which for a few
/// properties differs from empty.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct Bytes {
    /// The first byte.
    pub pointer: *const u8,
    /// How many bytes there are.
    pub length: u64,
}
view!(Bytes of u8);

/// A list of texts.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct BytesList {
    /// The first item.
    pub pointer: *const Bytes,
    /// How many items there are.
    pub length: u64,
}
view!(BytesList of Bytes);

/// A list of handles.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct HandleList {
    /// The first item.
    pub pointer: *const Handle,
    /// How many items there are.
    pub length: u64,
}
view!(HandleList of Handle);

/// A list of numbers, or the words of one wide number, least significant first.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct NumberList {
    /// The first item.
    pub pointer: *const u64,
    /// How many items there are.
    pub length: u64,
}
view!(NumberList of u64);
