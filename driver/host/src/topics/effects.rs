//! What functions and calls may do to memory.

use passmill_abi::{Handle, MemoryGuarantees, Slot};
use passmill_ir::Symbol;
use passmill_ir::effects::{self, ArgumentUse};
use passmill_ir::schema::{Access, Location, MemoryEffects};

use crate::base::misuse::Result;
use crate::run::Run;

/// The guarantees against reading and against writing each location.
const fn guarantees_for(location: Location) -> [MemoryGuarantees; 2] {
    use MemoryGuarantees as G;
    match location {
        Location::Arguments => [G::NO_ARGUMENT_READ, G::NO_ARGUMENT_WRITE],
        Location::Inaccessible | Location::Target0 | Location::Target1 => {
            [G::NO_INACCESSIBLE_READ, G::NO_INACCESSIBLE_WRITE]
        }
        Location::Errno | Location::Other => [G::NO_OTHER_READ, G::NO_OTHER_WRITE],
    }
}

/// The guarantees for `location` that `access` breaks.
fn broken(location: Location, access: Access) -> MemoryGuarantees {
    let [no_read, no_write] = guarantees_for(location);
    no_read.only_if(access.contains(Access::READ))
        | no_write.only_if(access.contains(Access::WRITE))
}

fn of_memory(effects: MemoryEffects) -> MemoryGuarantees {
    let broken_by = |effects: MemoryEffects| {
        let each = Location::ALL.map(|location| broken(location, effects.at(location)));
        each.into_iter()
            .fold(MemoryGuarantees::NONE, |all, one| all | one)
    };
    broken_by(MemoryEffects::ANY).without(broken_by(effects))
}

fn of_argument(used: ArgumentUse) -> MemoryGuarantees {
    broken(Location::Arguments, used.access.complement())
        | MemoryGuarantees::NO_CAPTURE.only_if(!used.may_capture)
}

impl Run<'_> {
    pub(crate) fn memory_guarantees(
        &self,
        subject: Handle,
        slot: Slot,
    ) -> Result<MemoryGuarantees> {
        let (tables, subject) = (self.tables(), self.decode(subject)?);
        let position = |count: usize| {
            require!(
                (slot.0 as usize) < count,
                "there is no parameter {}",
                slot.0
            );
            Ok(slot.0 as usize)
        };
        // The tables do not have what a function pass has done to a function.
        let is_edited =
            |function: Symbol| self.overlay().is_some_and(|it| it.get(function).is_some());
        let (callee, found) = match self.as_inst(subject) {
            Some((body, call)) if body.opcode(call).is_call() => (
                body.called_symbol(tables, call),
                match slot {
                    Slot::WHOLE => of_memory(effects::memory_of_call(tables, body, call)),
                    _ => {
                        let position = position(body.call_args(tables, call).len())?;
                        of_argument(effects::use_of_argument(tables, body, call, position))
                    }
                },
            ),
            _ => {
                let function = subject
                    .as_symbol()
                    .filter(|&it| self.symbol(it).function().is_some());
                let function =
                    function.ok_or_else(|| subject.unexpected("a function or a call"))?;
                let found = match slot {
                    Slot::WHOLE => of_memory(effects::memory_of_function(tables, function)),
                    _ => {
                        let position = position(self.parameters(function).len())?;
                        of_argument(effects::use_of_parameter(tables, function, position))
                    }
                };
                (Some(function), found)
            }
        };
        Ok(found.only_if(!callee.is_some_and(is_edited)))
    }
}
