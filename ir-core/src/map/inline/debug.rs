//! The debug information of inlined code. It keeps its scopes, and says where it was called.

use rustc_hash::FxHashMap;

use crate::map::debug::{line_zero, subprogram_of};
use crate::{
    AttrData, Body, DiField, DiKind, Inst, Md, MdField, MdKind, MdNode, Opcode, Symbol, Tables,
};

/// Gives the copies of `callee`'s instructions their locations in the caller, and ids of their own.
/// Debug markers that cannot stay are erased.
pub(super) fn relocate(
    tables: &Tables,
    body: &mut Body,
    call: Inst,
    callee: Symbol,
    insts: &[Inst],
) {
    let subprogram = subprogram_of(tables, body.function());
    let location = subprogram.map(|it| {
        body.inst(call)
            .debug_loc
            .unwrap_or_else(|| line_zero(tables, it))
    });
    let keeps_scopes =
        subprogram_of(tables, callee).is_some() && wants_inlined_lines(tables, body.function());
    let mut nodes = Nodes {
        tables,
        // Distinct, because a macro puts many calls at one line and column.
        site: location.filter(|_| keeps_scopes).map(|it| {
            let fields = tables.md_node(it).fields().iter().copied();
            let is_atom = |it: &MdField| it.is(DiField::AtomGroup) || it.is(DiField::AtomRank);
            let fields = fields.filter(|field| !is_atom(field)).collect();
            tables.create_distinct_md_node(DiKind::Location, |_| fields)
        }),
        chains: FxHashMap::default(),
        copies: FxHashMap::default(),
    };
    let loop_kind = tables.find_str("llvm.loop");
    // No debugger could stop in it, and calls of calls of it would multiply the markers.
    let is_empty = (insts.iter())
        .all(|&inst| body.opcode(inst) == Opcode::Ret || body.is_debug_marker(tables, inst));
    for &inst in insts {
        if (nodes.site.is_none() || is_empty) && body.is_debug_marker(tables, inst) {
            body.erase_inst(tables, inst);
            continue;
        }
        let (own, opcode) = (body.inst(inst).debug_loc, body.opcode(inst));
        let needs_one = opcode.is_call() || (nodes.site.is_none() && opcode != Opcode::Alloca);
        let moved = own.and_then(|own| nodes.location(own));
        body.inst_mut(inst).debug_loc = moved.or(location.filter(|_| needs_one));
        for position in 0..body.attachments(inst).len() {
            let Some(&old) = body.attachments(inst).get(position) else {
                break;
            };
            if Some(old.kind) == loop_kind {
                body.set_attachment(inst, old.kind, Some(nodes.loop_id(old.node)));
            } else if let Some(id) = nodes.assignment_id(old.node) {
                body.set_attachment(inst, old.kind, Some(id));
            }
        }
        for position in 0..body.operands(inst).len() {
            let node = body.operands(inst)[position].as_md_node();
            if let Some(id) = node.and_then(|node| nodes.assignment_id(node)) {
                body.set_operand(inst, position, id.into());
            }
        }
    }
}

fn wants_inlined_lines(tables: &Tables, function: Symbol) -> bool {
    let list = tables.symbol(function).function().map(|it| it.attrs);
    let mut attrs = tables.attrs(tables.attr_list(list.unwrap_or_default()).function);
    !attrs.any(|attr: &AttrData| attr.name(tables) == b"no-inline-line-tables")
}

/// The nodes that one inlined copy has for itself.
struct Nodes<'a> {
    tables: &'a Tables,
    /// Where the call was. Without one, the callee's locations are dropped.
    site: Option<MdNode>,
    /// The calls that were inlined into the callee before, each with its copy.
    chains: FxHashMap<MdNode, MdNode>,
    copies: FxHashMap<MdNode, MdNode>,
}

impl Nodes<'_> {
    fn location(&mut self, old: MdNode) -> Option<MdNode> {
        let (tables, site) = (self.tables, self.site?);
        if let Some(&known) = self.copies.get(&old) {
            return Some(known);
        }
        let inlined_at = |node| tables.md_node(node).field(DiField::InlinedAt)?.as_node();
        let (mut pending, mut next, mut outer) = (Vec::new(), inlined_at(old), site);
        while let Some(node) = next {
            if let Some(&known) = self.chains.get(&node) {
                outer = known;
                break;
            }
            // Entering it now ends the walk if invalid locations form a cycle.
            self.chains.insert(node, site);
            pending.push(node);
            next = inlined_at(node);
        }
        for node in pending.into_iter().rev() {
            let fields = called_from(tables, node, outer);
            outer = tables.create_distinct_md_node(DiKind::Location, |_| fields);
            self.chains.insert(node, outer);
        }
        // No other node has this `inlinedAt`, so there is none to unique it against.
        let fields = called_from(tables, old, outer);
        let new = tables.create_md_node(DiKind::Location.into(), false, |_| fields);
        self.copies.insert(old, new);
        Some(new)
    }

    fn loop_id(&mut self, old: MdNode) -> MdNode {
        let tables = self.tables;
        if let Some(&known) = self.copies.get(&old) {
            return known;
        }
        let new = tables.create_distinct_md_node(MdKind::Tuple, |own| {
            let operands = tables.md_node(old).operands();
            let operands = operands.filter_map(|operand| match operand.as_node() {
                Some(node) if node == old => Some(Md::Node(own)),
                Some(node) if tables.md_node(node).is(DiKind::Location) => {
                    self.location(node).map(Md::Node)
                }
                _ => Some(operand),
            });
            operands.map(MdField::unnamed).collect()
        });
        self.copies.insert(old, new);
        new
    }

    fn assignment_id(&mut self, old: MdNode) -> Option<MdNode> {
        let tables = self.tables;
        let fresh = || tables.create_distinct_md_node(DiKind::AssignId, |_| Vec::new());
        let is_id = tables.md_node(old).is(DiKind::AssignId);
        is_id.then(|| *self.copies.entry(old).or_insert_with(fresh))
    }
}

/// The fields of a location, with another `inlinedAt`.
fn called_from(tables: &Tables, location: MdNode, site: MdNode) -> Vec<MdField> {
    let mut fields = tables.md_node(location).fields().to_vec();
    fields.retain(|field| !field.is(DiField::InlinedAt));
    let scope = fields.iter().position(|field| field.is(DiField::Scope));
    let position = scope.map_or(fields.len(), |scope| scope + 1);
    fields.insert(position, MdField::new(DiField::InlinedAt, Md::Node(site)));
    fields
}
