//! Turning a body into [`Code`].

use std::sync::Arc;

use passmill_ir::fold::{FloatMode, Format, Operation};
use passmill_ir::schema::Effects;
use passmill_ir::{
    Align, AsmFlags, AttrList, Block, Body, CallingConv, Const, ConstKind, Flags, Inst, Opcode,
    Tables, Type, TypeKind, Value, ValueKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Call, Code, Edge, Kind, Op, Operand, Pooled, Target, Transfer, Update};
use super::shape::WIDE;
use super::{Label, Program, Promise, Side, Signature};
use crate::stop::{Result, Stop};
use crate::value::Scalar;

/// The registers of one function.
const MOST_REGISTERS: u32 = 1 << 21;

/// The types of a call's arguments and result, what it states, and what its callee implies.
type SignatureKey = (Vec<Type>, Type, AttrList, CallingConv, Effects);

type Moves = Arc<[(Operand, Operand)]>;

struct Lowering<'a> {
    program: &'a Program<'a>,
    tables: &'a Tables,
    body: &'a Body,
    code: Code,
    values: FxHashMap<Value, Operand>,
    signatures: FxHashMap<SignatureKey, Arc<Signature>>,
    moves: FxHashMap<(Block, Block), Result<Moves>>,
    /// The stack slots that have a lifetime.
    marked: FxHashSet<Inst>,
}

/// An instruction that is not modelled stops only the runs that reach it.
pub(super) fn lower(program: &Program<'_>, body: &Body) -> Result<Code> {
    let tables = program.tables;
    let mut lowering = Lowering {
        program,
        tables,
        body,
        code: Code {
            function: Some(body.function()),
            entry: body.entry_block(),
            starts: vec![0; body.block_slots()],
            float_mode: FloatMode::of(tables, body.function()),
            ..Code::default()
        },
        values: FxHashMap::default(),
        signatures: FxHashMap::default(),
        moves: FxHashMap::default(),
        marked: (body.insts().filter_map(|it| slot_started(tables, body, it))).collect(),
    };
    for arg in body.args() {
        lowering.operand(arg.into())?;
    }
    body.blocks().for_each(|block| lowering.note_phis(block));
    body.blocks().for_each(|block| lowering.block(block));
    Ok(lowering.code)
}

/// The stack slot whose lifetime an instruction starts.
fn slot_started(tables: &Tables, body: &Body, inst: Inst) -> Option<Inst> {
    let name = tables.symbol_name_bytes(body.called_symbol(tables, inst)?);
    name.starts_with(b"llvm.lifetime.start").then_some(())?;
    let source = |&inst: &Inst| body.operands(inst).first()?.as_inst();
    let pointer = body.call_args(tables, inst).last()?.as_inst();
    let mut sources = std::iter::successors(pointer, source).take(4);
    sources.find(|&inst| body.opcode(inst) == Opcode::Alloca)
}

impl Lowering<'_> {
    fn type_of(&self, value: Value) -> Type {
        self.body.value_type(self.tables, value)
    }

    fn operand(&mut self, value: Value) -> Result<Operand> {
        if let Some(&known) = self.values.get(&value) {
            return Ok(known);
        }
        let len = self.program.shape(self.type_of(value))?.leaves.len() as u16;
        let mut operand = Operand {
            first: self.code.registers,
            len,
            is_pooled: false,
        };
        match value.kind() {
            ValueKind::Const(constant) if len > 0 => {
                (operand.first, operand.is_pooled) = (self.code.pool.len() as u32, true);
                self.pool(constant)?;
            }
            _ if self.code.registers > MOST_REGISTERS => return Err(Stop::Budget),
            _ => self.code.registers += u32::from(len),
        }
        self.values.insert(value, operand);
        Ok(operand)
    }

    fn pool(&mut self, root: Const) -> Result {
        let tables = self.tables;
        let mut pending = vec![root];
        while let Some(constant) = pending.pop() {
            if let Some(count) = tables.member_count(tables.const_type(constant)) {
                for index in (0..count).rev() {
                    let member = tables.const_member(constant, index);
                    pending.push(member.ok_or(Stop::Unmodelled("a constant vector expression"))?);
                }
                continue;
            }
            if self.program.is_wide(tables.const_type(constant)) {
                pending.extend(self.program.limbs(constant)?.into_iter().rev());
                continue;
            }
            self.code.pool.push(match *tables.const_kind(constant) {
                ConstKind::Int(bits) => Pooled::Ready(Scalar::known(bits.into())),
                ConstKind::Null => Pooled::Ready(Scalar::known(0)),
                _ => Pooled::Late(constant),
            });
        }
        Ok(())
    }

    fn operands<const N: usize>(&mut self, values: &[Value]) -> Result<[Operand; N]> {
        let mut operands = [Operand::default(); N];
        for (operand, &value) in operands.iter_mut().zip(values) {
            *operand = self.operand(value)?;
        }
        Ok(operands)
    }

    fn lanes(&mut self, value: Value) -> Result<Vec<Operand>> {
        let operand = self.operand(value)?;
        Ok((0..operand.len).map(|lane| operand.lane(lane)).collect())
    }

    fn note_phis(&mut self, block: Block) {
        let body = self.body;
        let mut by_source: FxHashMap<Block, Vec<Result<(Operand, Operand)>>> = FxHashMap::default();
        let phis = body.block_insts(block);
        for phi in phis.filter(|&inst| body.opcode(inst) == Opcode::Phi) {
            for (value, from) in body.phi_entries(phi) {
                let pair = self.operands(&[phi.into(), value]);
                let moves = by_source.entry(from).or_default();
                moves.push(pair.map(|[phi, value]| (phi, value)));
            }
        }
        for (from, moves) in by_source {
            self.moves
                .insert((from, block), moves.into_iter().collect());
        }
    }

    fn edge(&self, inst: Inst, target: Value) -> Result<Edge> {
        let blocks = self.body.inst_block(inst).zip(target.as_block());
        let (from, block) = blocks.ok_or(Stop::Unmodelled("a branch to no block"))?;
        let moves = self.moves.get(&(from, block)).cloned();
        Ok(Edge {
            block,
            moves: moves.transpose()?.unwrap_or_default(),
        })
    }

    fn block(&mut self, block: Block) {
        let body = self.body;
        self.code.starts[block.index()] = self.code.ops.len() as u32;
        for inst in body.block_insts(block) {
            if !body.is_debug_marker(self.tables, inst)
                && let Err(stop) = self.instruction(inst)
            {
                self.push(inst, Operand::default(), Kind::Stop(stop));
            }
        }
    }

    fn push(&mut self, inst: Inst, result: Operand, kind: Kind) {
        self.code.ops.push(Op { kind, result, inst });
    }

    fn instruction(&mut self, inst: Inst) -> Result {
        let data = self.body.inst(inst);
        let result = self.operand(inst.into())?;
        if data.opcode == Opcode::Call {
            self.assumptions(inst)?;
        }
        if !matches!(data.opcode, Opcode::Phi | Opcode::Fence) {
            let kind = self.kind(inst)?;
            self.push(inst, result, kind);
        }
        if matches!(data.opcode, Opcode::Phi | Opcode::Select)
            && let Some(promise) = self.program.promise_of(self.body, inst)
        {
            self.push(
                inst,
                result,
                Kind::Keep(promise, self.program.shape(data.ty)?),
            );
        }
        Ok(())
    }

    fn kind(&mut self, inst: Inst) -> Result<Kind> {
        let (program, tables, body) = (self.program, self.tables, self.body);
        let (data, values) = (body.inst(inst), body.operands(inst));
        let stored_type = data.stored_type.unwrap_or(Type::VOID);
        let mut types = (values.iter().map(|&it| self.type_of(it))).chain([data.ty]);
        if types.any(|ty| program.is_wide(ty))
            && let Some(kind) = self.wide_kind(inst)?
        {
            return Ok(kind);
        }
        Ok(match data.opcode {
            Opcode::Ret => Kind::Return(self.operands::<1>(values)?[0]),
            Opcode::Resume => Kind::Resume(self.operand(values[0])?),
            Opcode::Unreachable => Kind::Stop(Stop::Undefined("reaches `unreachable`")),
            Opcode::Br | Opcode::Switch | Opcode::IndirectBr => self.branch(inst)?,
            Opcode::Call | Opcode::Invoke => Kind::Call(Box::new(self.call(inst)?)),
            Opcode::LandingPad => {
                let clause = |&value: &Value| match tables.member_count(self.type_of(value)) {
                    None => Ok(value.as_const()),
                    Some(0) => Ok(None),
                    Some(_) => Err(Stop::Unmodelled("an exception filter")),
                };
                Kind::LandingPad {
                    clauses: values.iter().map(clause).collect::<Result<_>>()?,
                    is_cleanup: data.flags.contains(Flags::CLEANUP),
                }
            }
            Opcode::Alloca => Kind::Alloca {
                size: program.size_of(stored_type)?,
                count: self.operand(values[0])?,
                align: data.align.map_or(0, |align| align.bytes() as u32),
                has_lifetime: self.marked.contains(&inst),
            },
            Opcode::Load => {
                let transfer = self.transfer(inst, values[0], data.ty)?;
                Kind::Load(transfer, program.promise_of(body, inst))
            }
            Opcode::Store => {
                let transfer = self.transfer(inst, values[1], self.type_of(values[0]))?;
                Kind::Store(transfer, self.operand(values[0])?)
            }
            Opcode::AtomicRmw | Opcode::CmpXchg => {
                let ty = self.type_of(values[1]);
                let (transfer, leaf) = (self.transfer(inst, values[0], ty)?, program.leaf(ty)?);
                let update = match data.rmw_op {
                    _ if transfer.shape.leaves.len() != 1 => {
                        return Err(Stop::Unmodelled("an atomic operation on a vector"));
                    }
                    Some(op) => Update::Combine(op, self.operand(values[1])?, leaf),
                    None => Update::Exchange(self.operands(&values[1..])?, leaf),
                };
                Kind::Update(transfer, update)
            }
            Opcode::GetElementPtr => {
                let indices = &values[1..];
                let constant = |index: &Value| tables.const_as_u64(index.as_const()?);
                let strides = program.strides(stored_type, indices.iter().map(constant))?;
                let mut steps = Vec::new();
                for (stride, &index) in strides.into_iter().zip(indices) {
                    if constant(&index) != Some(0) {
                        let width = program.leaf(self.type_of(index))?.width();
                        steps.push((stride, self.operand(index)?, width));
                    }
                }
                Kind::Address {
                    base: self.operand(values[0])?,
                    steps: steps.into(),
                    flags: data.flags,
                    width: program.leaf(data.ty)?.width(),
                }
            }
            Opcode::Select => Kind::Select(self.operands(values)?, program.shape(data.ty)?),
            Opcode::Freeze => Kind::Freeze(self.operand(values[0])?, program.shape(data.ty)?),
            Opcode::ExtractElement => Kind::Extract(self.operands(values)?),
            Opcode::InsertElement => Kind::Insert(self.operands(values)?),
            Opcode::ShuffleVector | Opcode::ExtractValue | Opcode::InsertValue => {
                Kind::Gather(self.rearranged(inst)?.into())
            }
            Opcode::BitCast => {
                let from = program.leaf(self.type_of(values[0]))?.width();
                match program.leaf(data.ty)?.width() {
                    to if to == from => Kind::Gather(self.lanes(values[0])?.into()),
                    to => Kind::Regroup(self.operand(values[0])?, from, to),
                }
            }
            Opcode::VaArg => return Err(Stop::Unmodelled("`va_arg`")),
            Opcode::CallBr => return Err(Stop::Unmodelled("`callbr`")),
            opcode => {
                let unmodelled = Stop::Unmodelled("exception handling by funclets");
                let from = program.leaf(self.type_of(*values.first().ok_or(unmodelled)?));
                let formats =
                    from.and_then(|from| Ok((from.format, program.leaf(data.ty)?.format)));
                let (from, to) = formats.map_err(|stop| match data.ty {
                    Type::TOKEN | Type::VOID => unmodelled,
                    _ => stop,
                })?;
                let operation = Operation::new(opcode, data.predicate, data.flags, from, to);
                Kind::Compute(operation.ok_or(unmodelled)?, self.operands(values)?)
            }
        })
    }

    /// For an instruction that has a wide integer. There is none if it only moves the limbs.
    fn wide_kind(&mut self, inst: Inst) -> Result<Option<Kind>> {
        use Opcode::{Call, ExtractValue, Freeze, InsertValue, Invoke, Load, Ret, Select, Store};
        let (program, body) = (self.program, self.body);
        let (data, values) = (body.inst(inst), body.operands(inst));
        let promise = program.promise_of(body, inst);
        match data.opcode {
            _ if promise.is_some_and(|it| !it.ranges.is_empty()) => Err(WIDE),
            Load | Store | Select | Freeze | Ret | Call | Invoke | ExtractValue | InsertValue => {
                Ok(None)
            }
            opcode => {
                let format = |ty| match *self.tables.type_kind(ty) {
                    TypeKind::Int(width) => Ok(Format::Int(width)),
                    _ => Err(WIDE),
                };
                let (from, to) = (format(self.type_of(values[0]))?, format(data.ty)?);
                let operation = Operation::new(opcode, data.predicate, data.flags, from, to);
                let operation = operation.ok_or(WIDE)?;
                Ok(Some(Kind::ComputeWide(operation, self.operands(values)?)))
            }
        }
    }

    fn transfer(&mut self, inst: Inst, pointer: Value, ty: Type) -> Result<Transfer> {
        let (data, shape) = (self.body.inst(inst), self.program.shape(ty)?);
        // An alignment that is not stated depends on the layout, which may not be the target's.
        let implied = || self.program.layout.abi_align(self.tables, ty);
        let align = data
            .align
            .or_else(|| implied().filter(|_| self.program.side == Side::Before));
        Ok(Transfer {
            pointer: self.operand(pointer)?,
            size: shape
                .size
                .ok_or(Stop::Unmodelled("a value with no bytes of its own"))?,
            shape,
            align: align.map_or(1, Align::bytes),
            label: Label::of(self.tables, self.body, inst),
            is_volatile: data.flags.contains(Flags::VOLATILE),
        })
    }

    fn branch(&mut self, inst: Inst) -> Result<Kind> {
        let (tables, body) = (self.tables, self.body);
        let (&first, rest) =
            (body.operands(inst).split_first()).ok_or(Stop::Unmodelled("a branch to no block"))?;
        let (cases, default) = match (body.opcode(inst), rest) {
            (Opcode::Br, &[yes, no]) => (vec![(1, self.edge(inst, yes)?)], no),
            (Opcode::Br, _) => return Ok(Kind::Jump(self.edge(inst, first)?)),
            (Opcode::Switch, [default, cases @ ..]) => {
                let case = |case: &[Value]| {
                    let words = case[0].as_const().and_then(|it| tables.const_int_words(it));
                    let words = words.unwrap_or_default().into_iter().rev();
                    let bits = words.fold(0, |high: u128, word| high << 64 | u128::from(word));
                    Ok((bits, self.edge(inst, case[1])?))
                };
                let mut cases = cases
                    .chunks_exact(2)
                    .map(case)
                    .collect::<Result<Vec<_>>>()?;
                cases.sort_by_key(|case| case.0);
                (cases, *default)
            }
            _ => {
                let destination = |&target: &Value| {
                    let edge = self.edge(inst, target)?;
                    let (function, block) = (body.function(), edge.block);
                    let address = ConstKind::BlockAddress { function, block };
                    Ok((tables.intern_const(self.type_of(first), address), edge))
                };
                let destinations = rest.iter().map(destination).collect::<Result<_>>()?;
                return Ok(Kind::Computed(self.operand(first)?, destinations));
            }
        };
        Ok(Kind::Branch {
            value: self.operand(first)?,
            cases: cases.into(),
            default: self.edge(inst, default)?,
        })
    }

    /// The scalars of the result of an instruction that only moves them.
    fn rearranged(&mut self, inst: Inst) -> Result<Vec<Operand>> {
        let tables = self.tables;
        let (data, values) = (self.body.inst(inst), self.body.operands(inst));
        let mut whole = self.lanes(values[0])?;
        if data.opcode == Opcode::ShuffleVector {
            whole.extend(self.lanes(values[1])?);
            // An undefined lane of the mask gave `undef` before it gave poison.
            let missing = match self.program.side {
                Side::Before => ConstKind::Poison,
                Side::After => ConstKind::Undef,
            };
            let missing = tables.intern_const(tables.scalar_type(data.ty), missing);
            let missing = self.operand(missing.into())?;
            let lane = |lane| {
                let index = tables.const_member(values[2].as_const()?, lane)?;
                whole.get(tables.const_as_u64(index)? as usize).copied()
            };
            let lanes = 0..tables.member_count(data.ty).unwrap_or(0);
            return Ok(lanes.map(|it| lane(it).unwrap_or(missing)).collect());
        }
        let len = |ty| Ok(self.program.shape(ty)?.leaves.len());
        let (mut ty, mut start) = (self.type_of(values[0]), 0);
        for &index in &tables.details(data.details).indices {
            let member = |index: u32| tables.member_type(ty, index.into()).unwrap_or(Type::VOID);
            start += (0..index)
                .map(|it| len(member(it)))
                .sum::<Result<usize>>()?;
            ty = member(index);
        }
        let part = start..start + len(ty)?;
        if data.opcode == Opcode::ExtractValue {
            return Ok(whole[part].to_vec());
        }
        whole.splice(part, self.lanes(values[1])?);
        Ok(whole)
    }

    /// Checks what the bundles of `llvm.assume` promise, and refuses a call with other bundles.
    fn assumptions(&mut self, inst: Inst) -> Result {
        let (tables, body) = (self.tables, self.body);
        let mut rest = &body.operands(inst)[body.call_args(tables, inst).len()..];
        for bundle in &tables.details(body.inst(inst).details).bundles {
            let values;
            (values, rest) = rest.split_at(bundle.len as usize);
            let number = |value: &Value| value.as_const().and_then(|it| tables.const_as_u64(it));
            let numbers: Vec<_> = values.iter().skip(1).map(number).collect();
            let mut promise = Promise {
                is_defined: true,
                ..Promise::default()
            };
            match (tables.bytes(bundle.tag), &numbers[..]) {
                (b"ignore" | b"cold" | b"convergencectrl", _) => continue,
                (b"noundef", []) => {}
                (b"nonnull", []) => promise.is_nonnull = true,
                (b"align", &[Some(align)]) if align.is_power_of_two() => promise.align = align,
                (b"dereferenceable", &[Some(bytes)]) => promise.readable = bytes,
                _ => return Err(Stop::Unmodelled("an operand bundle")),
            }
            if let Some(&value) = values.first() {
                let (operand, shape) = (
                    self.operand(value)?,
                    self.program.shape(self.type_of(value))?,
                );
                self.push(inst, operand, Kind::Keep(Box::new(promise), shape));
            }
        }
        Ok(())
    }

    fn call(&mut self, inst: Inst) -> Result<Call> {
        let (program, tables, body) = (self.program, self.tables, self.body);
        let (data, values) = (body.inst(inst), body.operands(inst));
        let (details, arguments) = (tables.details(data.details), body.call_args(tables, inst));
        let types: Vec<Type> = arguments.iter().map(|&it| self.type_of(it)).collect();
        let callee = values[values.len() - 1];
        let constant = callee.as_const().map(|it| tables.const_kind(it));
        let implied = match constant {
            Some(ConstKind::InlineAsm(asm)) if !asm.flags.contains(AsmFlags::UNWIND) => {
                Effects::NO_UNWIND
            }
            _ => Effects::empty(),
        };
        let key = (types, data.ty, details.attrs, details.calling_conv, implied);
        if !self.signatures.contains_key(&key) {
            let mut signature = program.signature(data.ty, &key.0, details.attrs)?;
            signature.convention = details.calling_conv;
            signature.effects |= implied;
            self.signatures.insert(key.clone(), Arc::new(signature));
        }
        let edges = match (data.opcode, values) {
            (Opcode::Invoke, _) if !details.bundles.is_empty() => {
                return Err(Stop::Unmodelled("an operand bundle"));
            }
            (Opcode::Invoke, &[.., normal, unwind, _]) => {
                Some([self.edge(inst, normal)?, self.edge(inst, unwind)?])
            }
            _ => None,
        };
        let target = match constant {
            Some(&ConstKind::Symbol(symbol)) if tables.symbol(symbol).function().is_some() => {
                Target::Direct(symbol)
            }
            Some(ConstKind::InlineAsm(asm)) => Target::Assembly(tables.bytes(asm.text).into()),
            _ => Target::Indirect(self.operand(callee)?),
        };
        Ok(Call {
            target,
            arguments: arguments
                .iter()
                .map(|&it| self.operand(it))
                .collect::<Result<_>>()?,
            signature: self.signatures[&key].clone(),
            promise: program.promise_of(body, inst),
            flags: data.flags,
            label: Label::of(tables, body, inst),
            fields: Label::of_fields(tables, body, inst).into(),
            edges,
        })
    }
}
