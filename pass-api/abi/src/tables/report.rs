//! What a pass tells its user.

use abi_stable::StableAbi;

use crate::{Bytes, Context, Handle, RemarkKind};

/// The counter by which a run says that it changes what the program does on purpose.
pub const ADDS_BEHAVIOUR: &str = "adds behaviour";

/// `passmill.report/1`. The user sees what function passes say in function order.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct ReportTable {
    /// Makes a remark about `subject`, whose function and source place the host adds. It may be
    /// null.
    pub remark:
        unsafe extern "C" fn(cx: *mut Context, kind: RemarkKind, subject: Handle, message: Bytes),
    /// Adds to the pass's counter of this name. Adding to "adds behaviour" says that the run
    /// changes what the program does on purpose, so that `--check-meaning` does not judge it.
    pub count: unsafe extern "C" fn(cx: *mut Context, name: Bytes, amount: u64),
    /// Writes to standard error, as a pass that prints an analysis does.
    pub print: unsafe extern "C" fn(cx: *mut Context, text: Bytes),
    /// Makes the pass fail with a message about `subject`, which may be null.
    pub fail: unsafe extern "C" fn(cx: *mut Context, subject: Handle, message: Bytes),
}
