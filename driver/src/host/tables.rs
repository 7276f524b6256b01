//! The tables that plugins call.

use std::ffi::c_void;

use abi_stable::type_layout::TypeLayout;
use passmill_abi::Table;

/// A table and its layout.
pub(crate) struct Offer {
    pub(crate) table: *const c_void,
    pub(crate) layout: &'static TypeLayout,
}

impl Offer {
    /// Offers `table` if `name` asks for it.
    pub(crate) fn if_named<T: Table>(table: &'static T, name: &str) -> Option<Self> {
        (name == T::NAME).then(|| Self {
            table: std::ptr::from_ref(table).cast(),
            layout: T::LAYOUT,
        })
    }
}

/// The table of this name.
pub(crate) fn table(_name: &str) -> Option<Offer> {
    None
}
