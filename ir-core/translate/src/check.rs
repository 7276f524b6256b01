//! The last stage: the verifier has the last word on what the target reads.

use passmill_ir::Module;
use passmill_ir::map::strip_debug_info;
use passmill_ir::verify::{Fault, verify_every_place};
use rustc_hash::FxHashSet;

use crate::report::INVALID_DEBUG_INFO;
use crate::{Place, Report, Route};

/// Refuses whatever is left that the target does not accept.
pub(crate) fn refuse_the_rest(module: &mut Module, _: &Route, report: &mut Report) {
    let mut verified = verify_every_place(module);
    if verified.is_valid() && !verified.faults.is_empty() {
        strip_debug_info(module);
        report.dropped(INVALID_DEBUG_INFO, Place::from(&verified.faults[0]));
        verified = verify_every_place(module);
    }
    // One cause is enough for a place. An earlier refusal may also have left invalid IR behind.
    let key = |place: Place| (place.symbol, place.inst, place.node);
    let mut told: FxHashSet<_> = report.refusals().map(|note| key(note.place)).collect();
    let faults: &[Fault] = match report.is_refused() {
        true => &[],
        false => &verified.faults,
    };
    let unread = verified.readers.unread.iter().map(|unread| &unread.fault);
    for fault in unread.chain(faults) {
        let place = Place::from(fault);
        if place == Place::MODULE || told.insert(key(place)) {
            report.refused(fault.message.clone(), place);
        }
    }
}
