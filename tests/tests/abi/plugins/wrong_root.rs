//! A library whose header is for another root than passmill's.

use abi_stable::StableAbi;
use abi_stable::library::{CheckTypeLayout, LibHeader, RootModule, RootModuleResult};
use abi_stable::sabi_types::VersionStrings;

#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = RootRef)))]
pub struct Root {
    #[sabi(last_prefix_field)]
    pub entry: u8,
}

impl RootModule for RootRef {
    abi_stable::declare_root_module_statics! {RootRef}
    const BASE_NAME: &'static str = "passmill_plugin";
    const NAME: &'static str = "passmill plugin";
    const VERSION_STRINGS: VersionStrings = VersionStrings::new("1.0.0");
}

extern "C" fn root() -> RootModuleResult {
    unreachable!("the layout is checked first")
}

#[unsafe(export_name = "passmill_plugin_wrong_root")]
pub static HEADER: LibHeader = unsafe { LibHeader::from_constructor::<RootRef>(root, CheckTypeLayout::Yes) };
