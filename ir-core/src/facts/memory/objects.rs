//! The objects that a pointer may point into, and whether others can learn an object's address.

use smallvec::{SmallVec, smallvec};

use super::{Code, Place};
use crate::analysis::is_interposable;
use crate::schema::Effects;
use crate::{AttrKind, AttrValue, ConstKind, Flags, Inst, Opcode, SymbolData, Use, Value, effects};

/// How many pointers are followed back to objects, and how many uses forward from one.
const MOST_SOURCES: usize = 48;
const MOST_USES: usize = 256;

/// Pointers that are computed from no others by offsets, casts and choices.
pub(super) type Objects = SmallVec<[Value; 4]>;

/// For the start of an architecture's name, the address spaces that share no memory.
const SEPARATE_SPACES: [(&str, &[u32]); 3] = [
    ("amdgcn", &[1, 2, 3, 5]),
    ("nvptx", &[1, 3, 4, 5]),
    ("spir", &[0, 1, 3]),
];

impl Code<'_> {
    /// Whether code outside the function may know of memory that `pointer` can point to while the
    /// function runs. It cannot of a stack slot or a new allocation whose address is only used to
    /// access it, compared, returned, or lent to calls that do not keep it.
    pub fn may_escape(&self, pointer: Value) -> bool {
        let is_own = |&object: &Value| object.as_inst().is_some() && self.is_unescaped(object);
        !self
            .sources(pointer)
            .is_some_and(|it| it.iter().all(is_own))
    }

    /// Whether a pointer is certain not to be null.
    pub(crate) fn is_not_null(&self, pointer: Value) -> bool {
        let address = self.address(pointer);
        let is_object = match self.symbol_at(address.base) {
            Some(symbol) => self.has_storage(symbol),
            None => self.as_alloca(address.base).is_some(),
        };
        let is_nonnull = self.value_has(address.base, AttrKind::NonNull);
        (is_object || is_nonnull)
            && address.is_exact
            && !self.is_null_valid(self.ty(address.base))
            && !self.is_null_valid(self.ty(pointer))
    }

    /// Whether a plain load could run wherever its pointer is available, without a fault.
    pub fn can_load_early(&self, load: Inst) -> bool {
        use AttrKind::*;
        let is_safe = || {
            let (data, region) = (self.body.inst(load), self.region_of(load)?);
            let (base, offset) = self.base_and_offset(region.pointer);
            let offset = u64::try_from(offset).ok()?;
            let (size, aligned_to) = self.accessible(base)?;
            let needed = data.align?.bytes();
            let is_within = offset.checked_add(region.size?)? <= size;
            Some(is_within && aligned_to >= needed && offset % needed == 0)
        };
        // A sanitizer would report the new load, or a race with it.
        let sanitizers = [
            SanitizeAddress,
            SanitizeHwAddress,
            SanitizeMemtag,
            SanitizeThread,
        ];
        self.body.opcode(load) == Opcode::Load
            && self.is_plain(load)
            && !sanitizers.into_iter().any(|kind| self.has_attr(kind))
            && is_safe() == Some(true)
    }

    /// How many bytes can be read at `base` for as long as the function runs, and its alignment.
    fn accessible(&self, base: Value) -> Option<(u64, u64)> {
        if let Some(slot) = self.as_alloca(base) {
            let align = self
                .body
                .inst(slot)
                .align
                .filter(|_| self.is_in_frame(slot));
            return Some((self.object_size(base)?, align?.bytes()));
        } else if let Some(symbol) = self.symbol_at(base) {
            let align = symbol.align.filter(|_| self.has_storage(symbol));
            return Some((self.object_size(base)?, align?.bytes()));
        }
        let [attrs, _] = self.value_attrs(base.as_arg()?.into());
        let number = |kind| match self.tables.find_attr(attrs, kind) {
            Some(&AttrValue::Number(number)) => Some(number),
            _ => None,
        };
        let promises = self.tables.stated_effects(self.function_attrs());
        let lasts =
            promises.contains(Effects::NO_FREE | Effects::NO_SYNC) || self.is_read_only(base);
        let size = number(AttrKind::Dereferenceable).filter(|_| lasts)?;
        Some((size, number(AttrKind::Align).unwrap_or(1)))
    }

    pub(super) fn objects<'p>(&self, place: &'p Place) -> Option<&'p Objects> {
        let found = (place.objects).get_or_init(|| self.sources(place.address.base));
        found.as_ref()
    }

    fn sources(&self, pointer: Value) -> Option<Objects> {
        let (mut objects, mut next) = (Objects::new(), 0);
        let mut seen: SmallVec<[Value; 16]> = smallvec![pointer];
        while let Some(&pointer) = seen.get(next) {
            next += 1;
            let from = self.operator(pointer).and_then(|operator| {
                let (first, count, step) = match operator.opcode {
                    Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast => (0, 1, 1),
                    Opcode::Select => (1, 2, 1),
                    Opcode::Phi => (0, usize::MAX, 2),
                    _ => return None,
                };
                Some((operator, first, count, step))
            });
            let Some((operator, first, count, step)) = from else {
                objects.push(pointer);
                continue;
            };
            let sources = operator.operands().skip(first).step_by(step).take(count);
            for (position, source) in sources.enumerate() {
                if seen.len() == MOST_SOURCES || position == MOST_USES {
                    return None;
                } else if !seen.contains(&source) {
                    seen.push(source);
                }
            }
        }
        Some(objects)
    }

    pub(super) fn are_in_distinct_objects(&self, a: &Place, b: &Place) -> bool {
        if self.are_in_separate_spaces(a, b) {
            return true;
        }
        let (Some(first), Some(second)) = (self.objects(a), self.objects(b)) else {
            return false;
        };
        let are_distinct = |x: Value, y: Value| {
            self.is_nothing(x)
                || self.is_nothing(y)
                || x != y
                    && (self.are_different(x, y)
                        || self.is_too_small(x, b)
                        || self.is_too_small(y, a)
                        || self.is_unescaped_in(a, x)
                        || self.is_unescaped_in(b, y))
        };
        (first.iter()).all(|&x| second.iter().all(|&y| are_distinct(x, y)))
    }

    fn are_in_separate_spaces(&self, a: &Place, b: &Place) -> bool {
        let space = |place: &Place| self.tables.address_space(self.ty(place.address.base));
        let (Some(a), Some(b)) = (space(a), space(b)) else {
            return false;
        };
        let separates = |(name, spaces): &(&str, &[u32])| {
            self.architecture().starts_with(name.as_bytes())
                && spaces.contains(&a)
                && spaces.contains(&b)
        };
        a != b && SEPARATE_SPACES.iter().any(separates)
    }

    /// Whether no access can be based on it.
    fn is_nothing(&self, object: Value) -> bool {
        match object.as_const().map(|it| self.tables.const_kind(it)) {
            Some(ConstKind::Undef | ConstKind::Poison) => true,
            Some(ConstKind::Null) => !self.is_null_valid(self.ty(object)),
            _ => false,
        }
    }

    /// Whether what two values are shows that they are different objects.
    fn are_different(&self, x: Value, y: Value) -> bool {
        if let (Some(x), Some(y)) = (self.symbol_at(x), self.symbol_at(y)) {
            // All of a kernel's shared arrays whose size is set at its launch are at one address.
            let is_placed_late = |symbol: &SymbolData| {
                symbol.address_space != 0
                    && symbol.variable().is_some_and(|it| it.initializer.is_none())
            };
            let is_object = |it: &SymbolData| it.variable().is_some() || it.function().is_some();
            return is_object(x) && is_object(y) && !(is_placed_late(x) && is_placed_late(y));
        }
        let is_other =
            |it: Value| it.as_arg().is_some() || self.symbol_at(it).is_some() || self.is_local(it);
        (self.is_local(x) && is_other(y)) || (self.is_local(y) && is_other(x))
    }

    /// Whether the function has it to itself at first.
    pub(super) fn is_local(&self, object: Value) -> bool {
        let allocates = |call| self.library_function(call).is_some_and(|it| it.allocates());
        self.as_alloca(object).is_some()
            || self.is_restricted(object)
            || self.value_has(object, AttrKind::ByVal)
            || object.as_inst().is_some_and(allocates)
    }

    /// A coroutine's caller runs again while it is suspended, and may then use what it has passed.
    fn is_restricted(&self, object: Value) -> bool {
        self.value_has(object, AttrKind::NoAlias)
            && !(object.as_arg().is_some() && effects::is_coroutine(self.tables, self.body))
    }

    /// Whether nothing changes it while the function runs.
    pub(super) fn is_read_only(&self, object: Value) -> bool {
        match self.symbol_at(object) {
            Some(symbol) => symbol.variable().is_some_and(|it| it.is_constant),
            None => self.value_has(object, AttrKind::ReadOnly) && self.is_restricted(object),
        }
    }

    /// Whether `place` reaches further from its base than the object is long.
    fn is_too_small(&self, object: Value, place: &Place) -> bool {
        let Place {
            address, region, ..
        } = place;
        let is_known = address.is_exact && address.terms.is_empty();
        let before = if is_known {
            address.offset.max(0) as u64
        } else {
            0
        };
        let align = match self.symbol_at(object) {
            Some(symbol) => symbol.align,
            None => (self.as_alloca(object)).and_then(|slot| self.body.inst(slot).align),
        };
        // LLVM widens loads up to an object's alignment.
        let padded = |size: u64| size.checked_next_multiple_of(align.map_or(1, |it| it.bytes()));
        let sizes = self.object_size(object).and_then(padded).zip(region.size);
        sizes.is_some_and(|(object, access)| before.saturating_add(access) > object)
    }

    fn object_size(&self, object: Value) -> Option<u64> {
        if let Some(symbol) = self.symbol_at(object) {
            symbol.variable()?.initializer?;
            return (!is_interposable(self.tables, symbol))
                .then(|| self.alloc_size(symbol.value_type))?;
        }
        let slot = self.as_alloca(object)?;
        let count = self.body.operands(slot).first()?.as_const()?;
        let each = self.alloc_size(self.body.inst(slot).stored_type?)?;
        each.checked_mul(self.tables.const_as_u64(count)?)
    }

    /// [`Self::is_unescaped`] for one of the objects of `place`, which remembers the common case.
    pub(super) fn is_unescaped_in(&self, place: &Place, object: Value) -> bool {
        match object == place.address.base {
            true => *(place.is_unescaped).get_or_init(|| self.is_unescaped(object)),
            false => self.is_unescaped(object),
        }
    }

    /// Whether it is local, and its address goes nowhere but into the offsets, casts and choices
    /// that [`Self::sources`] follows back.
    fn is_unescaped(&self, object: Value) -> bool {
        use Opcode::*;
        if !self.is_local(object) {
            return false;
        }
        let (mut pending, mut merges): (Objects, Objects) = (smallvec![object], smallvec![]);
        let mut budget = 0..MOST_USES;
        while let Some(pointer) = pending.pop() {
            let uses = self.body.uses(pointer);
            for Use { user, index } in uses.filter(|it| self.body.inst_block(it.user).is_some()) {
                let data = self.body.inst(user);
                if budget.next().is_none() || data.flags.contains(Flags::VOLATILE) {
                    return false;
                }
                match (data.opcode, index) {
                    (Load | CmpXchg | AtomicRmw, 0) | (Store, 1) | (ICmp | Ret, _) => {}
                    (GetElementPtr | BitCast | AddrSpaceCast, _) => pending.push(user.into()),
                    (Phi | Select, _) if merges.contains(&user.into()) => {}
                    (Phi | Select, _) => {
                        merges.push(user.into());
                        pending.push(user.into());
                    }
                    (Call | Invoke, _) if !self.use_by_call(user, index).may_capture => {}
                    _ => return false,
                }
            }
        }
        true
    }

    pub(super) fn as_alloca(&self, value: Value) -> Option<Inst> {
        (value.as_inst()).filter(|&inst| self.body.opcode(inst) == Opcode::Alloca)
    }

    /// Whether a slot lasts as long as the function, which `llvm.stackrestore` does not end.
    pub(super) fn is_in_frame(&self, slot: Inst) -> bool {
        self.body.inst_block(slot) == self.body.entry_block()
            && self.body.operands(slot).iter().all(|it| !it.is_local())
            && !self.body.inst(slot).flags.contains(Flags::INALLOCA)
    }

    fn symbol_at(&self, value: Value) -> Option<&SymbolData> {
        Some(
            self.tables
                .symbol(self.tables.const_as_symbol(value.as_const()?)?),
        )
    }

    /// Whether a symbol is certain to be an object, at an address of the linker's choice.
    fn has_storage(&self, symbol: &SymbolData) -> bool {
        let is_absolute = |it: &crate::Attachment| self.tables.bytes(it.kind) == b"absolute_symbol";
        symbol.linkage != crate::Linkage::ExternWeak
            && (symbol.variable().is_some() || symbol.function().is_some())
            && !symbol.attachments.iter().any(is_absolute)
    }
}
