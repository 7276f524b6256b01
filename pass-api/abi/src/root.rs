//! The frozen root: how a host and a plugin find each other's tables.

use std::ffi::c_void;

use abi_stable::StableAbi;
use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;

use crate::{Bytes, Level, Need, Status};

/// A Rust plugin exports a `LibHeader` for [`RootRef`] under this prefix and its crate's name.
pub const RUST_ENTRY_PREFIX: &str = "passmill_plugin_";

/// A C plugin exports a [`PluginEntry`] under this prefix and a name of its choice.
pub const C_ENTRY_PREFIX: &str = "passmill_c_plugin_";

/// What the host offers a plugin. It lives as long as the process, and any thread may use it.
#[repr(C)]
#[derive(StableAbi, Debug)]
pub struct Host {
    /// The host's table of this name, or null if it has none.
    ///
    /// `layout` is the plugin's `TypeLayout` of the table, or null from C. The host refuses the
    /// plugin if the layouts differ, or if a table is missing that `need` says is required. Once
    /// `init` has returned, either only gives null. A table lives as long as the process.
    pub query: unsafe extern "C" fn(
        host: *const Host,
        name: Bytes,
        need: Need,
        layout: *const c_void,
    ) -> *const c_void,
    /// Passes on a log event from the part of the plugin called `target`, or a panic's message.
    pub report:
        unsafe extern "C" fn(host: *const Host, level: Level, target: Bytes, message: Bytes),
}

/// A plugin's answer when it is asked for a table.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct OfferedTable {
    /// The table, which lives as long as the process, or null if the plugin has none.
    pub table: *const c_void,
    /// Its `TypeLayout`, or null from C.
    pub layout: *const c_void,
}

/// What a plugin offers the host.
#[repr(C)]
#[derive(StableAbi, Debug)]
pub struct PluginEntry {
    /// Called first, and once. The plugin asks here for every table that it needs.
    pub init: unsafe extern "C" fn(host: *const Host) -> Status,
    /// The plugin's table of this name. A later host may ask for names that it does not know.
    pub query: unsafe extern "C" fn(name: Bytes) -> OfferedTable,
}

pub use prefix::{Root, RootRef};

#[allow(missing_docs, reason = "the derive adds items without docs")]
mod prefix {
    use super::{PluginEntry, StableAbi};

    /// The root module of a Rust plugin. A second field would lock out every older plugin.
    #[repr(C)]
    #[derive(StableAbi)]
    #[sabi(kind(Prefix(prefix_ref = RootRef, prefix_fields = RootFields)))]
    pub struct Root {
        /// The plugin's entry points.
        #[sabi(last_prefix_field)]
        pub entry: &'static PluginEntry,
    }
}

impl RootModule for RootRef {
    abi_stable::declare_root_module_statics! {RootRef}
    const BASE_NAME: &'static str = "passmill_plugin";
    const NAME: &'static str = "passmill plugin";
    const VERSION_STRINGS: VersionStrings = VersionStrings::new("1.0.0");
}
