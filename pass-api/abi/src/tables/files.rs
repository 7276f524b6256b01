//! Options that name files.

use abi_stable::StableAbi;

use crate::{Bytes, Host, OptionValue};

/// `passmill.files/1`. The first release lacks it, so ask for it as optional.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct FilesTable {
    /// During [`PassInfo::create`](crate::PassInfo::create), and on its thread, says that `option`,
    /// a string within those given, names a file that the pass reads. The host lists the file as a
    /// dependency, and lets no output replace it. It need not exist yet.
    ///
    /// Returns the path to open, in which a relative one has been joined to the folder of the
    /// configuration that gave it. A zero follows it, which its length leaves out, and it lasts
    /// until `create` returns. It is null if `option` is no string, or an empty one.
    pub input_file: unsafe extern "C" fn(host: *const Host, option: *const OptionValue) -> Bytes,
}
