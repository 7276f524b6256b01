//! What one function says about its pointers. Functions are looked at apart from each other.

use passmill_ir::map::casts::stated_pointee;
use passmill_ir::{Body, Const, ConstKind, Inst, Opcode, Symbol, Type, Value, ValueKind};
use rustc_hash::FxHashMap;

use super::graph::{Classes, Demand, Graph, Holder};
use super::mangled::Mangled;
use super::shape::{Field, Node, Shape, Slot, Strength};
use super::votes::Round;
use super::{element_of, has_inferred_signature};
use crate::pointers::is_pointer;
use crate::pointers::sizes::ByteStep;

/// The result of a function, at position 0, or a parameter.
pub(super) type Position = (Symbol, usize);

pub(super) struct Uses {
    pub(super) classes: Classes,
    /// The node of each instruction.
    pub(super) insts: Vec<Option<Node>>,
    /// The pointers that are passed or returned, by this function or to it.
    pub(super) passed: Vec<(Node, Position)>,
    /// The pointers that are the addresses of symbols.
    pub(super) addresses: Vec<(Node, Symbol)>,
}

impl Uses {
    pub(super) fn of(graph: Graph<'_>, mangled: &Mangled, body: &Body) -> Self {
        let mut walk = Walk {
            graph,
            mangled,
            body,
            insts: vec![None; body.inst_slots()],
            args: vec![None; body.args().len()],
            constants: FxHashMap::default(),
            accesses: Vec::new(),
            steps: Vec::new(),
            flows: Vec::new(),
            passed: Vec::new(),
            addresses: Vec::new(),
        };
        for arg in body.args() {
            let place = (body.function(), arg.index() + 1);
            let node = walk.node(arg.into());
            walk.passed.extend(node.map(|node| (node, place)));
        }
        body.insts().for_each(|inst| walk.visit(inst));
        walk.solve();
        Self {
            classes: walk.graph.classes,
            insts: walk.insts,
            passed: walk.passed,
            addresses: walk.addresses,
        }
    }
}

struct Walk<'a> {
    graph: Graph<'a>,
    mangled: &'a Mangled,
    body: &'a Body,
    insts: Vec<Option<Node>>,
    args: Vec<Option<Node>>,
    constants: FxHashMap<Const, Option<Node>>,
    /// Loads and stores, which count after the types that GEPs and `alloca`s state.
    accesses: Vec<(Node, Field)>,
    /// Each base with a step in bytes, and the result of that.
    steps: Vec<(Node, ByteStep, Node)>,
    /// Pointers that should have one type.
    flows: Vec<(Node, Node)>,
    passed: Vec<(Node, Position)>,
    addresses: Vec<(Node, Symbol)>,
}

impl Walk<'_> {
    fn solve(&mut self) {
        let graph = &mut self.graph;
        for &(node, field) in &self.accesses {
            graph.access(node, field);
        }
        for &(base, step, result) in self.steps.iter().rev() {
            let ByteStep::Constant(offset @ 0..) = step else {
                continue;
            };
            let first = match *graph.classes.nodes.value(result) {
                Shape::Record(ref fields) => fields.first().copied().filter(|it| it.offset == 0),
                Shape::Repeated(ty, slot) => Some(graph.field(0, ty, slot)),
                Shape::Unknown | Shape::Code(..) => None,
            };
            if let Some(field) = first.filter(|it| it.strength > Strength::Mark) {
                let offset = offset as u32;
                graph.access(base, Field { offset, ..field });
            }
        }
        for &(a, b) in &self.flows {
            graph.join(a, b, Demand::Consistency);
        }
        graph.elect(&[Round::Alike, Round::Alike]);
        for &(base, step, result) in &self.steps {
            // A step that stays in its class goes to the next element, so it tells a size.
            let is_stride = graph.classes.nodes.root(base) == graph.classes.nodes.root(result);
            let offset = match step {
                ByteStep::Constant(0) => continue,
                ByteStep::Constant(offset) if is_stride => offset.unsigned_abs() - 1,
                ByteStep::Constant(offset @ 1..) => offset as u64,
                ByteStep::Constant(_) => continue,
                ByteStep::Scaled(size) => size - 1,
            };
            graph.access(base, Field::mark(offset as u32));
        }
    }

    #[inline]
    fn visit(&mut self, inst: Inst) {
        let (tables, body) = (self.graph.tables, self.body);
        let (data, operands) = (body.inst(inst), body.operands(inst));
        match data.opcode {
            Opcode::Load => self.access(operands[0], inst.into()),
            Opcode::Store => self.access(operands[1], operands[0]),
            Opcode::AtomicRmw | Opcode::CmpXchg => self.access(operands[0], operands[1]),
            Opcode::Alloca => {
                let allocated = data.stored_type.map(|ty| element_of(tables, ty));
                self.repeat(inst.into(), allocated, None);
            }
            Opcode::GetElementPtr => _ = self.visit_gep(inst),
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => _ = self.visit_call(inst),
            Opcode::Ret => {
                let node = operands.first().and_then(|&value| self.node(value));
                let place = (body.function(), 0);
                self.passed.extend(node.map(|node| (node, place)));
            }
            Opcode::ICmp => self.flow(operands[0], operands[1]),
            Opcode::Phi
            | Opcode::Select
            | Opcode::Freeze
            | Opcode::BitCast
            | Opcode::AddrSpaceCast
            | Opcode::ExtractElement
            | Opcode::InsertElement
            | Opcode::ShuffleVector
                if is_pointer(tables, data.ty) =>
            {
                operands.iter().for_each(|&it| self.flow(inst.into(), it));
            }
            _ => {}
        }
    }

    fn visit_gep(&mut self, inst: Inst) -> Option<()> {
        let (tables, data) = (self.graph.tables, self.body.inst(inst));
        let (&base, indices) = self.body.operands(inst).split_first()?;
        let (mut ty, result) = (data.stored_type?, Value::from(inst));
        match self.graph.sizes.byte_step(tables, ty, data.ty, indices) {
            None | Some(ByteStep::Scaled(1)) => {}
            Some(step) => {
                let nodes = self.node(base).zip(self.node(result))?;
                self.steps.push((nodes.0, step, nodes.1));
                self.flows
                    .extend(matches!(step, ByteStep::Scaled(_)).then_some(nodes));
                return None;
            }
        }
        let own = self.repeat(base, Some(ty), None);
        let mut holder = Holder::Own;
        for index in indices.iter().skip(1) {
            let index = index.as_const().and_then(|it| tables.const_as_u64(it));
            holder = holder.enter(tables, ty, index.unwrap_or(0));
            ty = tables.member_type(ty, index.unwrap_or(0))?;
        }
        let element = element_of(tables, ty);
        let slot = match holder {
            _ if !is_pointer(tables, element) => None,
            Holder::Member(..) if element != ty => None,
            _ => self.graph.slot(holder, own),
        };
        self.repeat(result, Some(element), slot);
        None
    }

    fn visit_call(&mut self, call: Inst) -> Option<()> {
        let (tables, body) = (self.graph.tables, self.body);
        if body.is_debug_marker(tables, call) {
            return None;
        }
        let (data, arguments) = (body.inst(call), body.call_args(tables, call));
        let (ty, attrs) = (data.stored_type?, tables.details(data.details).attrs);
        let callee = body.called_symbol(tables, call);
        for (position, &argument) in arguments.iter().enumerate() {
            if is_pointer(tables, body.value_type(tables, argument)) {
                // A pointer to anything may be passed as a `void *`.
                let mangled = callee.and_then(|it| self.mangled.pointee(it, position));
                let mangled = mangled.filter(|&pointee| pointee != Type::I8);
                self.repeat(
                    argument,
                    stated_pointee(tables, attrs, position).or(mangled),
                    None,
                );
            }
        }
        let fixed = arguments.iter().take(tables.signature(ty)?.params.len());
        let values = std::iter::once(call.into()).chain(fixed.copied());
        match callee {
            Some(callee) if tables.symbol(callee).value_type != ty => {}
            Some(callee) if !has_inferred_signature(tables, callee) => {}
            Some(callee) => {
                for (position, value) in values.enumerate() {
                    let (node, place) = (self.node(value), (callee, position));
                    self.passed.extend(node.map(|node| (node, place)));
                }
            }
            None => {
                let callee = self.node(body.callee(call)?)?;
                let slots = values.map(|value| self.slot_for(value)).collect();
                self.graph.suggest(callee, Shape::Code(ty, slots));
            }
        }
        None
    }

    /// Notes that `pointer` points to any number of `ty`, and gives the slot of that.
    fn repeat(&mut self, pointer: Value, ty: Option<Type>, slot: Slot) -> Slot {
        let (tables, ty) = (self.graph.tables, ty?);
        let node = self.node(pointer)?;
        let holds_pointers = is_pointer(tables, element_of(tables, ty));
        let slot = slot.or_else(|| holds_pointers.then(|| self.graph.add_slot(None))?);
        self.graph.suggest(node, Shape::Repeated(ty, slot));
        slot
    }

    #[inline]
    fn access(&mut self, address: Value, value: Value) {
        if let Some(address) = self.node(address) {
            let ty = self.body.value_type(self.graph.tables, value);
            let slot = self.slot_for(value);
            self.accesses.push((address, self.graph.field(0, ty, slot)));
        }
    }

    #[inline]
    fn flow(&mut self, a: Value, b: Value) {
        let nodes = self.node(b).and_then(|b| Some((self.node(a)?, b)));
        self.flows.extend(nodes);
    }

    /// A new slot that `value` passes through, if it is a pointer.
    #[inline]
    fn slot_for(&mut self, value: Value) -> Slot {
        let (tables, node) = (self.graph.tables, self.node(value));
        is_pointer(tables, self.body.value_type(tables, value))
            .then(|| self.graph.add_slot(node))?
    }

    /// The node of a value that is a pointer, unless it fits any type as `null` does.
    #[inline]
    fn node(&mut self, value: Value) -> Option<Node> {
        let tables = self.graph.tables;
        let known = match value.kind() {
            ValueKind::Inst(inst) => &mut self.insts[inst.index()],
            ValueKind::Arg(arg) => &mut self.args[arg.index()],
            ValueKind::Const(constant) => return self.constant_node(constant),
            ValueKind::Block(_) | ValueKind::Metadata(_) => return None,
        };
        if known.is_none() && is_pointer(tables, self.body.value_type(tables, value)) {
            *known = Some(self.graph.add(Shape::Unknown));
        }
        *known
    }

    /// Only a symbol and a step in bytes from one have a node.
    fn constant_node(&mut self, constant: Const) -> Option<Node> {
        let tables = self.graph.tables;
        let kind = tables.const_kind(constant);
        if !matches!(kind, ConstKind::Symbol(_) | ConstKind::Expr(_)) {
            return None;
        } else if let Some(&known) = self.constants.get(&constant) {
            return known;
        }
        let node = self.graph.add(Shape::Unknown);
        match *kind {
            ConstKind::Symbol(symbol) => self.addresses.push((node, symbol)),
            ConstKind::Expr(ref gep) => {
                if let (Some(source), &[base, index]) = (gep.stored_type, &gep.operands[..])
                    && let (ty, indices) = (tables.const_type(constant), [index.into()])
                    && let Some(step) = self.graph.sizes.byte_step(tables, source, ty, &indices)
                    && let Some(base) = tables
                        .const_as_symbol(base)
                        .and_then(|_| self.constant_node(base))
                {
                    self.steps.push((base, step, node));
                }
            }
            _ => {}
        }
        let node = is_pointer(tables, tables.const_type(constant)).then_some(node);
        self.constants.insert(constant, node);
        node
    }
}
