//! The flags, alignments, attributes and attachments of instructions.

use passmill_ir::schema::{Feature, arrivals};
use passmill_ir::{
    Align, Attachment, Body, Details, Flags, Inst, MdNode, Module, Opcode, Str, Tables, Type,
    TypeKind,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::attachments::{self, Verdict};
use super::attributes::{GREATEST_ALIGN, Holder, Respelling};
use super::symbols::{holder, lacking_convention};
use crate::constants::{each_flag, unread_flags};
use crate::report::{Deed, Tally, quoted};
use crate::{Action, Place, Report, Route};

/// All that decides what the details of a call become.
#[derive(Clone, PartialEq, Eq, Hash)]
struct CallKey {
    details: Details,
    holder: Holder,
    /// The types of the result and of the arguments.
    types: SmallVec<[Type; 6]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Change {
    Flag(Flags),
    Alignment,
    Attachment(Action, Str),
    /// That of the call at this position of `outcomes`.
    Call(usize),
}

struct Speller<'a> {
    tables: &'a Tables,
    route: &'a Route,
    calls: FxHashMap<CallKey, usize>,
    outcomes: Vec<(Details, Vec<Deed>)>,
    /// What branch weights have become, so that each node is made once.
    weights: FxHashMap<MdNode, MdNode>,
    tally: Tally<Change>,
}

pub(super) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    route.edit_bodies(module, report, |tables, body, report| {
        let mut speller = Speller {
            tables,
            route,
            calls: FxHashMap::default(),
            outcomes: Vec::new(),
            weights: FxHashMap::default(),
            tally: Tally::new(),
        };
        for inst in body.insts().collect::<Vec<_>>() {
            let data = body.inst(inst);
            if !data.flags.is_empty() || data.align.is_some() {
                speller.promises(body, inst);
            }
            if body.opcode(inst).is_call() {
                speller.call(body, inst, report);
            }
            if body.attachments(inst).iter().any(|it| it.kind != Str::TBAA) {
                speller.attachments(body, inst, report);
            }
        }
        speller.tell(report);
    });
}

impl Speller<'_> {
    fn note(&mut self, change: Change, body: &Body, inst: Inst) {
        self.tally.count(change, || Place::inst(body, inst));
    }

    fn promises(&mut self, body: &mut Body, inst: Inst) {
        let (route, data) = (self.route, *body.inst(inst));
        let mut unread = unread_flags(route, data.opcode, data.flags);
        if data.flags.intersects(Flags::FAST) {
            let feature = match self.tables.type_kind(data.ty) {
                TypeKind::Array { .. } => Some(Feature::FastMathOnArrays),
                TypeKind::Struct(_) | TypeKind::Named(_) => Some(Feature::FastMathOnStructs),
                _ => (data.stored_type.and_then(|it| self.tables.signature(it)))
                    .and_then(|it| it.variadic.then_some(Feature::FastMathOnVariadicCalls)),
            };
            if feature.is_some_and(|feature| !route.has(feature)) {
                unread |= data.flags & Flags::FAST;
            }
        }
        if !unread.is_empty() {
            body.inst_mut(inst).flags -= unread;
            each_flag(unread).for_each(|flag| self.note(Change::Flag(flag), body, inst));
        }
        if data
            .align
            .is_some_and(|align| align.bytes() > GREATEST_ALIGN)
            && data.opcode != Opcode::Alloca
            && !route.has(Feature::HugeAlignment)
        {
            body.inst_mut(inst).align = Align::from_bytes(GREATEST_ALIGN);
            self.note(Change::Alignment, body, inst);
        }
    }

    fn call(&mut self, body: &mut Body, call: Inst, report: &mut Report) {
        let (tables, route) = (self.tables, self.route);
        let data = body.inst(call);
        if data.details == Details::NONE {
            return;
        }
        let args = body.call_args(tables, call).iter();
        let types = args.map(|&arg| body.value_type(tables, arg));
        let key = CallKey {
            details: data.details,
            holder: (body.called_symbol(tables, call))
                .map_or(Holder::Function, |it| holder(tables, it)),
            types: [data.ty].into_iter().chain(types).collect(),
        };
        let position = *self.calls.entry(key).or_insert_with_key(|key| {
            self.outcomes.push(respell_call(tables, route, key));
            self.outcomes.len() - 1
        });
        let (details, deeds) = &self.outcomes[position];
        body.inst_mut(call).details = *details;
        for (_, cause) in deeds.iter().filter(|deed| deed.0 == Action::Refused) {
            report.refused(cause.clone(), Place::inst(body, call));
        }
        if !deeds.is_empty() {
            self.note(Change::Call(position), body, call);
        }
    }

    fn attachments(&mut self, body: &mut Body, inst: Inst, report: &mut Report) {
        let (tables, route) = (self.tables, self.route);
        for attachment in SmallVec::<[Attachment; 4]>::from_slice(body.attachments(inst)) {
            let (action, node) = match attachments::on_inst(tables, route, body, inst, attachment) {
                Verdict::Keep => continue,
                Verdict::Drop => (Action::Dropped, None),
                Verdict::WithoutOrigin => {
                    let make = |&old: &MdNode| attachments::without_origin(tables, old);
                    let new = self.weights.entry(attachment.node).or_insert_with_key(make);
                    (Action::Rewritten, Some(*new))
                }
                Verdict::Refuse => {
                    let what = attachments::name(tables, attachment.kind);
                    report.refused(route.lacks(what), Place::inst(body, inst));
                    continue;
                }
            };
            body.set_attachment(inst, attachment.kind, node);
            self.note(Change::Attachment(action, attachment.kind), body, inst);
        }
    }

    fn tell(self, report: &mut Report) {
        for (change, place, count) in self.tally.into_entries() {
            let (action, what) = match change {
                Change::Flag(flag) => (Action::Dropped, quoted(flag.keyword().unwrap_or_default())),
                Change::Alignment => (Action::Rewritten, Feature::HugeAlignment.keyword().into()),
                Change::Attachment(action, kind) => (action, attachments::name(self.tables, kind)),
                Change::Call(position) => {
                    let deeds = self.outcomes[position].1.iter();
                    for (action, what) in deeds.filter(|deed| deed.0 != Action::Refused) {
                        report.add(*action, what.clone(), place, count);
                    }
                    continue;
                }
            };
            report.add(action, what, place, count);
        }
    }
}

fn respell_call(tables: &Tables, route: &Route, key: &CallKey) -> (Details, Vec<Deed>) {
    let old = tables.details(key.details);
    let mut respelling = Respelling {
        tables,
        route,
        holder: key.holder,
        deeds: Vec::new(),
    };
    let attrs = respelling.list(old.attrs, key.types[0], &key.types[1..]);
    let tags = old.bundles.iter().map(|bundle| tables.bytes(bundle.tag));
    let causes = (tags.filter(|tag| route.loses(arrivals::bundle_versions(tag))))
        .map(|tag| route.lacks(format_args!("the bundle \"{}\"", tag.escape_ascii())))
        .chain(lacking_convention(tables, route, old.calling_conv));
    (respelling.deeds).extend(causes.map(|cause| (Action::Refused, cause.into())));
    let details = tables.edit_details(key.details, |details| details.attrs = attrs);
    (details, respelling.deeds)
}
