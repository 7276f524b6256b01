//! The plugins that are linked into the driver, because `cargo install` installs only binaries.

use abi_stable::library::LibHeader;

/// The header of each bundled plugin.
#[cfg(feature = "bundled")]
pub(super) static HEADERS: &[&LibHeader] = &[
    &passmill_generic_cast_to_ptr::PASSMILL_PLUGIN,
    &passmill_foreach_expand::PASSMILL_PLUGIN,
    &passmill_scev_i8_gep::PASSMILL_PLUGIN,
    &passmill_types::PASSMILL_PLUGIN,
    &passmill_standard::PASSMILL_PLUGIN,
];

#[cfg(not(feature = "bundled"))]
pub(super) static HEADERS: &[&LibHeader] = &[];
