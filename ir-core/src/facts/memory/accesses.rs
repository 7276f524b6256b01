//! What an instruction may do to a region.

use super::{Code, Overlap, Place, Region};
use crate::effects::{self, ArgumentUse, Extent, Guarantees};
use crate::facts::LibraryFunction;
use crate::schema::{Access, Location, MemoryEffects};
use crate::{AtomicOrdering, AttrKind, AttrPlace, Flags, Inst, Opcode, Value};

/// No target has a wider `errno`.
const ERRNO_BYTES: u64 = 4;

impl Code<'_> {
    /// What `inst` may do to a region. One that lets another thread's writes be seen counts as
    /// making them, and one that declares a scope of the region's access counts as a write.
    pub fn access_to(&self, inst: Inst, region: Region) -> Access {
        self.access_at(inst, &self.place(region))
    }

    pub(super) fn access_at(&self, inst: Inst, place: &Place) -> Access {
        let data = self.body.inst(inst);
        let is_ordered = !matches!(data.ordering, None | Some(AtomicOrdering::Unordered));
        let touches = |own| self.compare(&self.place(own), place) != Overlap::None;
        let possible = match self.region_of(inst) {
            _ if data.opcode.is_call() => self.access_by_call(inst, place),
            Some(own) if touches(own) => self.own_access(inst),
            Some(_) if !is_ordered => Access::empty(),
            // A `va_list` and a funclet's pad name memory in ways of their own.
            None if !is_ordered => self.own_access(inst),
            _ if self.is_private(place, true) => Access::empty(),
            _ => Access::all(),
        };
        match possible.contains(Access::WRITE) && self.is_constant(place) {
            true => possible - Access::WRITE,
            false => possible,
        }
    }

    /// Whether an access is neither volatile nor atomic.
    pub(crate) fn is_plain(&self, inst: Inst) -> bool {
        let data = self.body.inst(inst);
        data.ordering.is_none() && !data.flags.contains(Flags::VOLATILE)
    }

    /// What an instruction may do to any memory.
    pub(super) fn own_access(&self, inst: Inst) -> Access {
        if self.is_call_in_doubt(inst) {
            return Access::all();
        }
        let certain = effects::guarantees(self.tables, self.body, inst);
        let mut access = Access::all();
        access.set(Access::READ, !certain.contains(Guarantees::NO_READ));
        access.set(Access::WRITE, !certain.contains(Guarantees::NO_WRITE));
        access
    }

    /// Whether it calls the function itself, whose attributes in the tables are out of date.
    fn is_call_in_doubt(&self, inst: Inst) -> bool {
        let (tables, own) = (self.tables, self.body.function());
        self.body.called_symbol(tables, inst) == Some(own)
            && tables.symbol(own).function().map(|it| it.attrs) != Some(self.attrs)
    }

    fn is_constant(&self, place: &Place) -> bool {
        let is_invariant = |load| self.attachment(load, "invariant.load").is_some();
        place.region.access.is_some_and(is_invariant)
            || (self.objects(place)).is_some_and(|all| all.iter().all(|&it| self.is_read_only(it)))
    }

    /// Whether only pointers that are computed in this function reach the place. Threads that run
    /// the same kernel share a `noalias` argument, so where they meet only a stack slot is private.
    fn is_private(&self, place: &Place, meets_threads: bool) -> bool {
        let is_private = |&object: &Value| {
            (self.as_alloca(object)).map_or(!meets_threads, |slot| self.is_in_frame(slot))
                && self.is_unescaped_in(place, object)
        };
        (self.objects(place)).is_some_and(|objects| objects.iter().all(is_private))
    }

    fn access_by_call(&self, call: Inst, place: &Place) -> Access {
        let (tables, body) = (self.tables, self.body);
        let has = |kind| self.call_has(call, kind);
        // When `setjmp` returns again, anything that follows it may have run.
        if has(AttrKind::ReturnsTwice) || self.is_call_in_doubt(call) {
            return Access::all();
        }
        if self.starts_scope_of(call, place) {
            return Access::WRITE;
        }
        let stated = match self.may_promise(call) {
            true => effects::memory_of_call(tables, body, call),
            false => MemoryEffects::ANY,
        };
        if stated == MemoryEffects::NONE || self.tags_tell_apart(call, place) {
            return Access::empty();
        }
        let library = self.trusted_library_function(call);
        let memory = library.map_or(stated, |known| known.memory().intersection(stated));

        let mut found = memory.at(Location::Other);
        let is_local = |all: &super::Objects| all.iter().all(|&it| self.as_alloca(it).is_some());
        if place.region.size.is_none_or(|size| size <= ERRNO_BYTES)
            && !self.objects(place).is_some_and(is_local)
        {
            found |= memory.at(Location::Errno);
        }
        let is_convergent =
            || !effects::guarantees(tables, body, call).contains(Guarantees::NOT_CONVERGENT);
        if !found.is_empty() && self.is_private(place, false) {
            let is_shared = is_convergent() && !self.is_private(place, true);
            found = if is_shared { found } else { Access::empty() };
        }

        for (position, &pointer) in body.call_args(tables, call).iter().enumerate() {
            let is_pointer = (tables.address_space(tables.scalar_type(self.ty(pointer)))).is_some();
            if !is_pointer || found.contains(memory.at(Location::Arguments)) {
                continue;
            }
            let region = Region {
                pointer,
                size: self.size_at_argument(call, position),
                access: None,
            };
            if self.compare(&self.place(region), place) != Overlap::None {
                found |= self.use_by_call(call, position).access;
            }
        }
        found
    }

    /// A quick test of whether anything limits the memory that a call touches. Mostly nothing does.
    fn may_promise(&self, call: Inst) -> bool {
        let (tables, callee) = (self.tables, self.body.called_symbol(self.tables, call));
        let mut sets = self.call_attrs(call, AttrPlace::Function).into_iter();
        callee.is_some_and(|it| tables.symbol_name_bytes(it).starts_with(b"llvm."))
            || sets.any(|set| tables.stated_memory(set) != MemoryEffects::ANY)
    }

    /// How many bytes an intrinsic such as `llvm.memcpy` accesses at one of its arguments.
    fn size_at_argument(&self, call: Inst, position: usize) -> Option<u64> {
        let accesses = effects::memory_accesses(self.tables, self.body, call);
        match accesses.iter().find(|it| it.operand == position)?.extent {
            Extent::Bytes(length) => self.tables.const_as_u64(length.as_const()?),
            _ => None,
        }
    }

    /// What a call may do with one of its operands.
    pub(super) fn use_by_call(&self, call: Inst, position: usize) -> ArgumentUse {
        if position >= self.body.call_args(self.tables, call).len() || self.is_call_in_doubt(call) {
            return ArgumentUse {
                access: Access::all(),
                may_capture: true,
            };
        }
        let stated = effects::use_of_argument(self.tables, self.body, call, position);
        let known = (self.trusted_library_function(call)).and_then(|it| it.use_of(position));
        known.map_or(stated, |known| ArgumentUse {
            access: stated.access & known.access,
            may_capture: stated.may_capture && known.may_capture,
        })
    }

    /// An operand bundle may do more than the function does.
    fn trusted_library_function(&self, call: Inst) -> Option<LibraryFunction> {
        let details = self.tables.details(self.body.inst(call).details);
        self.library_function(call)
            .filter(|_| details.bundles.is_empty())
    }

    /// A quick test that most instructions fail.
    pub(super) fn could_write(&self, inst: Inst) -> bool {
        use Opcode::*;
        match self.body.opcode(inst) {
            Load => !self.is_plain(inst),
            GetElementPtr | ICmp | Br | Phi | Select => false,
            opcode => !opcode.is_binary() && !opcode.is_cast(),
        }
    }
}
