//! The plugins that are linked into the driver, because `cargo install` installs only binaries.

use abi_stable::library::LibHeader;

/// The header of each bundled plugin.
#[cfg(feature = "bundled")]
pub(super) static HEADERS: &[&LibHeader] = &[
    // One line a plugin: `&passmill_name::PASSMILL_PLUGIN,`
];

#[cfg(not(feature = "bundled"))]
pub(super) static HEADERS: &[&LibHeader] = &[];
