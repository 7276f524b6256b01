//! Debug records, and the calls of `llvm.dbg.*` that are their other spelling.

use passmill_ir::schema::intrinsics;
use passmill_ir::{
    Body, DebugFormat, DiField, DiKind, Flags, Inst, InstData, Md, MdField, MdNode, Module, Opcode,
    Symbol, Tables, Type, Value,
};
use rustc_hash::FxHashSet;

use super::expressions::{Expressions, is_fragment, operation, operations};
use crate::code::Declarations;
use crate::report::Tally;
use crate::{Action, Place, Report, Route};

/// Each kind of marker that can be a call, with its intrinsic and its count of operands.
const CALLS: [(Opcode, &str, usize); 4] = [
    (Opcode::DbgValue, "dbg.value", 3),
    (Opcode::DbgDeclare, "dbg.declare", 3),
    (Opcode::DbgAssign, "dbg.assign", 6),
    (Opcode::DbgLabel, "dbg.label", 1),
];

fn has_intrinsic(route: &Route, name: &str) -> bool {
    (intrinsics::forms(name).last()).is_some_and(|row| route.has(row.own))
}

/// Whether the target tracks assignments.
pub(crate) fn has_assignments(route: &Route) -> bool {
    has_intrinsic(route, "dbg.assign")
}

pub(super) fn translate(
    module: &mut Module,
    route: &Route,
    expressions: &Expressions,
    report: &mut Report,
) {
    let tables = &module.tables;
    let is_marker = |&it: &Symbol| {
        tables.symbol_name_bytes(it).starts_with(b"llvm.dbg.")
            && tables.symbol(it).function().is_some()
    };
    let declared: Vec<Symbol> = tables.symbols().filter(is_marker).collect();
    if declared.is_empty() && tables.find_named_metadata("llvm.dbg.cu").is_none() {
        let mut bodies = module.bodies.in_order(tables).into_iter();
        if !bodies.any(|body| body.insts().any(|it| body.opcode(it).is_debug_record())) {
            return;
        }
    }
    // New declarations take their names, since one may have had an old signature.
    let names: Vec<_> = declared
        .iter()
        .map(|&it| tables.symbol_name_bytes(it).to_vec())
        .collect();
    for &symbol in &declared {
        module.erase_symbol(symbol);
    }
    let declarations = Declarations::default();
    route.edit_bodies(module, report, |tables, body, report| {
        let mut markers = Markers {
            tables,
            route,
            expressions,
            declarations: &declarations,
            callees: [None; CALLS.len()],
            tally: Tally::new(),
        };
        let name_of = |callee| Some(&names[declared.iter().position(|&it| it == callee)?][..]);
        markers.translate(body, name_of);
        for ((action, what), place, count) in markers.tally.into_entries() {
            report.add(action, what.text(), place, count);
        }
    });
    declarations.list(&mut module.tables);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum What {
    Record,
    Call,
    Assignment,
    Location,
    Marker,
}

impl What {
    fn text(self) -> &'static str {
        match self {
            Self::Record => "a debug record",
            Self::Call => "a debug intrinsic",
            Self::Assignment => "a tracked assignment",
            Self::Location => "a way to find a variable's value",
            Self::Marker => "a debug marker that has no place or form",
        }
    }
}

/// A marker, whatever its spelling.
struct Marker {
    inst: Inst,
    opcode: Opcode,
    operands: [Value; 6],
}

struct Markers<'a> {
    tables: &'a Tables,
    route: &'a Route,
    expressions: &'a Expressions,
    declarations: &'a Declarations,
    /// The address and the type of each of `CALLS`, once it is needed.
    callees: [Option<(Value, Type)>; CALLS.len()],
    tally: Tally<(Action, What)>,
}

impl Markers<'_> {
    fn translate<'n>(&mut self, body: &mut Body, name_of: impl Fn(Symbol) -> Option<&'n [u8]>) {
        let (mut markers, mut unwanted) = (Vec::new(), Vec::new());
        for block in body.blocks() {
            let (mut start_of_run, mut is_after_musttail) = (markers.len(), false);
            for inst in body.block_insts(block) {
                let data = body.inst(inst);
                let is_call = data.opcode == Opcode::Call && data.ty == Type::VOID;
                let callee = is_call
                    .then(|| body.called_symbol(self.tables, inst))
                    .flatten();
                let name = callee.and_then(&name_of);
                if name.is_some() || data.opcode.is_debug_record() {
                    let marker = self.read(body, inst, name).filter(|_| !is_after_musttail);
                    unwanted.extend(marker.is_none().then_some(inst));
                    markers.extend(marker);
                    continue;
                }
                // Only a record can stand in front of a pad.
                if data.opcode.is_exception_pad() && !self.writes_records() {
                    unwanted.extend(markers.drain(start_of_run..).map(|it: Marker| it.inst));
                }
                is_after_musttail |= data.flags.contains(Flags::MUSTTAIL) && !self.writes_records();
                start_of_run = markers.len();
            }
        }
        for inst in unwanted {
            self.note(Action::Dropped, What::Marker, body, inst);
            body.discard(inst);
        }
        if !has_assignments(self.route) {
            self.untrack(body, &mut markers);
        }
        for mut marker in markers {
            if marker.opcode != Opcode::DbgLabel {
                self.fit_location(body, &mut marker, 0, 2);
            }
            if marker.opcode == Opcode::DbgAssign {
                self.fit_location(body, &mut marker, 4, 5);
            }
            if self.write(body, &marker).is_none() {
                self.note(Action::Dropped, What::Marker, body, marker.inst);
                body.discard(marker.inst);
            }
        }
    }

    fn writes_records(&self) -> bool {
        self.route.to.debug_format == DebugFormat::Records
    }

    fn note(&mut self, action: Action, what: What, body: &Body, inst: Inst) {
        self.tally.count((action, what), || Place::inst(body, inst));
    }

    /// The marker that a record, or a call of the intrinsic `name`, is.
    fn read(&self, body: &Body, inst: Inst, name: Option<&[u8]>) -> Option<Marker> {
        let tables = self.tables;
        body.inst(inst).debug_loc?;
        let args = match name {
            Some(_) => body.call_args(tables, inst),
            None => body.operands(inst),
        };
        let mut operands = [*args.first()?; 6];
        operands.get_mut(..args.len())?.copy_from_slice(args);
        let opcode = match (name.map(|name| &name[b"llvm.".len()..]), args) {
            (None, _) if self.route.has(body.opcode(inst).versions()) => body.opcode(inst),
            (None, _) if body.opcode(inst) == Opcode::DbgDeclareValue => Opcode::DbgValue,
            (None, _) => body.opcode(inst),
            (Some(b"dbg.addr"), &[_, _, expression]) => {
                operands[2] = self.dereferenced(expression.as_md_node()?).into();
                Opcode::DbgValue
            }
            (Some(b"dbg.value"), &[_, offset, variable, expression]) => {
                (tables.const_as_u64(offset.as_const()?)? == 0).then_some(())?;
                [operands[1], operands[2]] = [variable, expression];
                Opcode::DbgValue
            }
            (Some(name), _) => {
                let is_it =
                    |row: &&(_, &str, usize)| row.1.as_bytes() == name && row.2 == args.len();
                CALLS.iter().find(is_it)?.0
            }
        };
        // A record takes no other node for a value than an empty one.
        let location = args[0].as_md_node().map(|node| tables.md_node(node));
        let is_stray =
            location.is_some_and(|it| !it.is(DiKind::ArgList) && !it.fields().is_empty());
        (opcode == Opcode::DbgLabel || !is_stray).then_some(Marker {
            inst,
            opcode,
            operands,
        })
    }

    /// An expression for what is at the address that `expression` gives.
    fn dereferenced(&self, expression: MdNode) -> MdNode {
        let mut elements: Vec<MdField> = self.tables.md_node(expression).fields().to_vec();
        let fragment = operations(self.tables, &elements).find(|it| is_fragment(it.0));
        let end = elements.len() - fragment.map_or(0, |it| it.1.len());
        elements.insert(end, operation("DW_OP_deref"));
        (self.tables).create_md_node(DiKind::Expression.into(), false, |_| elements)
    }

    /// A variable that lives in one `alloca` is declared there, as it was before assignments were
    /// tracked. Of any other, each assignment tells the value.
    fn untrack(&mut self, body: &mut Body, markers: &mut Vec<Marker>) {
        let tables = self.tables;
        if !markers.iter().any(|it| it.opcode == Opcode::DbgAssign) {
            return;
        }
        let id_kind = tables.intern("DIAssignID");
        let variable = |body: &Body, marker: &Marker| {
            let location = body.inst(marker.inst).debug_loc;
            let inlined_at = location.and_then(|it| tables.md_node(it).field(DiField::InlinedAt));
            (marker.operands[1], inlined_at)
        };
        let declares_slot = |marker: &Marker| {
            let address = body.as_metadata_wrapper(marker.operands[4])?;
            let slot = body.operands(address).first()?.as_inst()?;
            let is_whole = tables
                .md_node(marker.operands[2].as_md_node()?)
                .fields()
                .is_empty();
            let is_linked = body.attachment(slot, id_kind) == marker.operands[3].as_md_node();
            (body.opcode(slot) == Opcode::Alloca && is_whole && is_linked).then_some(())
        };
        let mut in_memory = FxHashSet::default();
        let mut declared = FxHashSet::default();
        for marker in markers.iter().filter(|it| it.opcode == Opcode::DbgAssign) {
            if declares_slot(marker).is_some() && in_memory.insert(variable(body, marker)) {
                declared.insert(marker.inst);
            }
        }
        markers.retain_mut(|marker| {
            if declared.contains(&marker.inst) {
                marker.opcode = Opcode::DbgDeclare;
                [marker.operands[0], marker.operands[2]] = [marker.operands[4], marker.operands[5]];
            } else if marker.opcode != Opcode::DbgLabel
                && in_memory.contains(&variable(body, marker))
            {
                self.note(Action::Dropped, What::Assignment, body, marker.inst);
                body.discard(marker.inst);
                return false;
            } else if marker.opcode == Opcode::DbgAssign {
                marker.opcode = Opcode::DbgValue;
            } else {
                return true;
            }
            self.note(Action::Rewritten, What::Assignment, body, marker.inst);
            true
        });
    }

    /// Gives a marker a location that suits what its expression becomes.
    fn fit_location(&mut self, body: &mut Body, marker: &mut Marker, at: usize, expression: usize) {
        let (tables, location) = (self.tables, marker.operands[at]);
        let Some(expression) = marker.operands[expression].as_md_node() else {
            return;
        };
        let wrapper = body.as_metadata_wrapper(location);
        let list = location.as_md_node().map(|node| tables.md_node(node));
        let list = list.filter(|data| data.is(DiKind::ArgList));
        let is_list =
            list.is_some() || wrapper.is_some_and(|it| body.opcode(it) == Opcode::ArgList);
        let must_unlist = is_list && !self.route.has(Opcode::ArgList.versions());
        if !must_unlist && !self.expressions.is_lost(expression) {
            return;
        }
        let first = match (wrapper, list.and_then(|data| data.operands().next())) {
            (Some(wrapper), _) => body.operands(wrapper).first().copied(),
            (None, Some(Md::Const(constant))) => Some(constant.into()),
            (None, _) => None,
        };
        let value = first.filter(|_| self.expressions.is_rewritten(expression));
        let action = value.map_or(Action::Dropped, |_| Action::Rewritten);
        self.note(action, What::Location, body, marker.inst);
        let value = value.unwrap_or_else(|| {
            let ty = match marker.opcode == Opcode::DbgDeclare || at != 0 {
                true => tables.pointer_to(Type::I8, 0),
                false => Type::I1,
            };
            tables.const_undef(ty).into()
        });
        let constant = value
            .as_const()
            .and_then(|it| Value::metadata(Md::Const(it)));
        marker.operands[at] = constant.unwrap_or_else(|| body.wrap_as_metadata(value));
    }

    /// It fails if a variable has the name of the intrinsic.
    fn write(&mut self, body: &mut Body, marker: &Marker) -> Option<()> {
        let (tables, inst) = (self.tables, marker.inst);
        let row = CALLS.iter().position(|row| row.0 == marker.opcode);
        let (_, name, count) = CALLS[row.unwrap_or(0)];
        let was_record = body.opcode(inst).is_debug_record();
        let mut data = InstData::new(marker.opcode, Type::VOID);
        data.debug_loc = body.inst(inst).debug_loc;
        let mut operands = smallvec::SmallVec::<[Value; 7]>::from_slice(&marker.operands[..count]);
        if self.writes_records() {
            body.set_attachments(inst, &[]);
        } else {
            let known = &mut self.callees[row.unwrap_or(0)];
            *known = known.or_else(|| {
                let ty = tables.function_type(Type::VOID, &[Type::METADATA; 6][..count], false);
                let symbol = self
                    .declarations
                    .get(tables, format!("llvm.{name}").as_bytes(), ty);
                Some((tables.const_symbol(symbol?).into(), ty))
            });
            let (callee, ty) = (*known)?;
            (data.opcode, data.stored_type) = (Opcode::Call, Some(ty));
            operands.push(callee);
        }
        if body.operands(inst) != &operands[..] {
            body.set_operands(inst, &operands);
        }
        *body.inst_mut(inst) = data;
        match (was_record, self.writes_records()) {
            (true, false) => self.note(Action::Rewritten, What::Record, body, inst),
            (false, true) => self.note(Action::Rewritten, What::Call, body, inst),
            _ => {}
        }
        Some(())
    }
}
