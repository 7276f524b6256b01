//! The one table that a plugin offers: its passes.

use std::ffi::c_void;

use abi_stable::StableAbi;

use crate::views::view;
use crate::{Bytes, Context, Handle, OptionValue, PassFlags, PassKind, Status};

/// `passmill.passes/1`, offered by the plugin.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct PassesTable {
    /// Describes the plugin. All that the result points to lives as long as the process.
    pub describe: unsafe extern "C" fn() -> PluginInfo,
}

/// A plugin and its passes. Its texts are UTF-8.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct PluginInfo {
    /// The plugin's name. A loaded plugin replaces the built-in one of the same name.
    pub name: Bytes,
    /// Its version, shown to users.
    pub version: Bytes,
    /// Its passes.
    pub passes: PassList,
}

/// One pass. Its texts are UTF-8.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct PassInfo {
    /// The name that pipelines use: ASCII letters, digits, `-` and `_`.
    pub name: Bytes,
    /// What it does, in one line.
    pub summary: Bytes,
    /// What it does, in full.
    pub description: Bytes,
    /// What it runs on.
    pub kind: PassKind,
    /// How it wants to be run.
    pub flags: PassFlags,
    /// Its options. The host refuses any other.
    pub options: OptionInfoList,
    /// Makes an instance from a table of options, which is borrowed for the call, before any IR
    /// is read. If this is null, so is the instance. The host may make any number of instances,
    /// one at a time, and some only to check their options.
    pub create: Option<
        unsafe extern "C" fn(options: *const OptionValue, instance: *mut *mut c_void) -> Status,
    >,
    /// Runs on `subject`, the module or a function. Threads share an instance, also for a module
    /// pass when there are several modules. This must not be null.
    pub run: Option<
        unsafe extern "C" fn(cx: *mut Context, instance: *const c_void, subject: Handle) -> Status,
    >,
    /// Frees an instance that `create` has made, on any thread, once no run will use it. A crash
    /// or a timeout leaves this out. A panic that it reports fails the command. It may be null.
    pub destroy: Option<unsafe extern "C" fn(instance: *mut c_void)>,
}

/// A list of passes.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct PassList {
    /// The first item.
    pub pointer: *const PassInfo,
    /// How many items there are.
    pub length: u64,
}
view!(PassList of PassInfo);

/// One option, as `passmill explain` shows it.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct OptionInfo {
    /// The key.
    pub name: Bytes,
    /// The value that holds when it is not given, in TOML; empty if there is none.
    pub default_value: Bytes,
    /// What it does.
    pub help: Bytes,
}

/// A list of options.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct OptionInfoList {
    /// The first item.
    pub pointer: *const OptionInfo,
    /// How many items there are.
    pub length: u64,
}
view!(OptionInfoList of OptionInfo);
