//! Hints that the target has, but with less to say.

use passmill_ir::schema::Feature;
use passmill_ir::{AttrKind, Bundle, Inst, Opcode, Type, Value};

use crate::code::Lowering;
use crate::{Place, Report};

/// How many casts are looked through for the slot that a marker is about.
const MOST_CASTS: usize = 16;

impl Lowering<'_> {
    /// Leaves out the bundles that the target might not take.
    pub(super) fn assume(&mut self, report: &mut Report) {
        let (tables, call, route) = (self.b.tables, self.b.origin(), self.route);
        let details = self.b.body.inst(call).details;
        let bundles = &tables.details(details).bundles;
        let is_older = route.target() < *route.from.versions().end();
        if bundles.is_empty() || (!is_older && route.has(Feature::AnyAssumedAttribute)) {
            return;
        }
        let mut rest = &self.b.body.operands(call)[1..];
        let (mut kept, mut operands) = (Vec::<Bundle>::new(), Vec::new());
        for &bundle in bundles {
            let own = rest.split_off(..bundle.len as usize).unwrap_or_default();
            let is_plain = match (AttrKind::from_keyword(tables.bytes(bundle.tag)), own) {
                (Some(AttrKind::NonNull), [_]) => true,
                (None | Some(AttrKind::Align | AttrKind::Dereferenceable), _) if !is_older => true,
                (Some(AttrKind::Align | AttrKind::Dereferenceable), &[_, bytes]) => {
                    self.b.number(bytes).is_some()
                }
                _ => false,
            };
            if is_plain && route.has(Feature::AssumeBundles) {
                kept.push(bundle);
                operands.extend(own);
            } else {
                report.dropped(Feature::AssumeBundles.keyword(), self.b.place());
            }
        }
        let end = self.b.body.operands(call).len() - 1;
        self.b.body.splice_operands(call, 1..end, &operands);
        self.b.body.inst_mut(call).details =
            tables.edit_details(details, |details| details.bundles = kept.into());
    }

    /// A size need not be worked out as the program runs, and an annotation needs no arguments.
    pub(super) fn clear_last_argument(&mut self, report: &mut Report) {
        let call = self.b.origin();
        let args = self.b.body.call_args(self.b.tables, call);
        let (position, last) = (args.len() - 1, args[args.len() - 1]);
        let nothing = self.b.zero(self.b.type_of(last));
        if last != nothing {
            self.b.body.set_operand(call, position, nothing);
            report.dropped("the last argument of a hint", self.b.place());
        }
    }

    pub(super) fn prefetch(&mut self, report: &mut Report) {
        let cache = self.b.body.operands(self.b.origin())[3];
        if !matches!(self.b.number(cache), Some(0 | 1)) {
            report.dropped(Feature::AnyPrefetchCache.keyword(), self.b.place());
            self.b.remove();
        }
    }

    /// Has `coro.id` name the `alloca` of its promise itself.
    pub(super) fn promise(&mut self, report: &mut Report) {
        let id = self.b.origin();
        match self.slot_of(id) {
            Some(slot) => self.b.body.set_operand(id, 1, slot),
            None if self.b.body.operands(id)[1] == self.b.zero(Type::PTR) => {}
            None => {
                let cause = self.route.lacks(Feature::AnyCoroutinePromise.keyword());
                report.refused(cause, self.b.place());
            }
        }
    }

    /// Has each of a function's markers name an `alloca` itself. If one cannot, all go, since the
    /// others may mark the same slot.
    pub(in crate::code) fn mark_whole_slots(&mut self, markers: &[Inst], report: &mut Report) {
        let slots = markers.iter().map(|&marker| self.slot_of(marker));
        let slots: Option<Vec<Value>> = slots.collect();
        for (position, &marker) in markers.iter().enumerate() {
            match &slots {
                Some(slots) => self.b.body.set_operand(marker, 1, slots[position]),
                None => {
                    let place = Place::inst(self.b.body, marker);
                    report.dropped("a lifetime of what is no 'alloca'", place);
                    self.b.body.discard(marker);
                }
            }
        }
    }

    /// A scope holds from its declaration on, such as for one round of a loop. Without that it
    /// would promise more.
    pub(in crate::code) fn drop_scopes(&mut self, report: &mut Report) {
        let (kind, body) = (self.b.tables.intern("noalias"), &mut *self.b.body);
        for inst in body.insts().collect::<Vec<_>>() {
            if body.attachment(inst, kind).is_some() {
                body.set_attachment(inst, kind, None);
                report.dropped("'!noalias'", Place::inst(body, inst));
            }
        }
    }

    /// The `alloca` that the second argument of a call points to the start of.
    fn slot_of(&self, marker: Inst) -> Option<Value> {
        let body = &*self.b.body;
        let source = |&pointer: &Value| {
            let inst = pointer.as_inst()?;
            let (&base, indices) = body.operands(inst).split_first()?;
            let is_idle = matches!(body.opcode(inst), Opcode::BitCast | Opcode::GetElementPtr)
                && indices.iter().all(|&it| self.b.number(it) == Some(0));
            is_idle.then_some(base)
        };
        let pointers = std::iter::successors(Some(body.operands(marker)[1]), source);
        let slot = pointers.take(MOST_CASTS).last()?;
        (body.opcode(slot.as_inst()?) == Opcode::Alloca).then_some(slot)
    }
}
