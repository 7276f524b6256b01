//! What a plugin can ask of the host before there is a module.

use abi_stable::StableAbi;

use crate::views::view;
use crate::{Bytes, BytesList, Host, Level, OptionKind};

/// `passmill.setup/1`
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct SetupTable {
    /// The most verbose level that is worth passing to [`Host::report`].
    pub log_level: unsafe extern "C" fn(host: *const Host) -> Level,
    /// During [`PassInfo::create`](crate::PassInfo::create), and on its thread, says why the options
    /// are refused.
    ///
    /// `option` points at the value at fault within those given. If its key or its text is none
    /// of the valid ones, `found` is that word and `choices` lists them.
    pub reject_option: unsafe extern "C" fn(
        host: *const Host,
        option: *const OptionValue,
        message: Bytes,
        found: Bytes,
        choices: BytesList,
    ),
}

/// A value from the configuration.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct OptionValue {
    /// Its key, if it is in a table.
    pub key: Bytes,
    /// Which of the other fields holds it.
    pub kind: OptionKind,
    /// An integer or a truth.
    pub integer: i64,
    /// A real number.
    pub real: f64,
    /// A string.
    pub text: Bytes,
    /// The values in an array or table.
    pub children: OptionValueList,
}

/// A list of values from the configuration.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct OptionValueList {
    /// The first item.
    pub pointer: *const OptionValue,
    /// How many items there are.
    pub length: u64,
}
view!(OptionValueList of OptionValue);
