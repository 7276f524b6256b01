//! The last stage: the verifier has the last word on what the target reads.

use passmill_ir::Module;
use passmill_ir::verify::verify_module;

use crate::Report;

/// Refuses whatever is left that the module's LLVM does not accept.
pub(crate) fn refuse_the_rest(module: &Module, report: &mut Report) {
    let verified = verify_module(module);
    let unread = verified.readers.unread.iter().map(|unread| &unread.fault);
    for fault in verified.faults.iter().chain(unread) {
        report.refused(fault.message.clone(), fault.into());
    }
}
