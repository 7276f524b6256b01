//! Small steps that inlining and outlining share.

use super::intrinsic_name;
use crate::schema::{Versions, intrinsics};
use crate::{
    Block, Body, InsertPoint, Inst, InstData, MdNode, Opcode, Symbol, SymbolData, SymbolKind,
    Tables, Type, Value,
};

/// Adds instructions at one place, with one debug location.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) point: InsertPoint,
    pub(super) location: Option<MdNode>,
}

impl Cursor {
    /// In front of an instruction, with its location.
    pub(super) fn before(body: &Body, inst: Inst) -> Self {
        Self {
            point: InsertPoint::Before(inst),
            location: body.inst(inst).debug_loc,
        }
    }

    /// At a point, with no location.
    pub(super) fn at(point: InsertPoint) -> Self {
        Self {
            point,
            location: None,
        }
    }

    pub(super) fn insert(self, body: &mut Body, mut data: InstData, operands: &[Value]) -> Inst {
        data.debug_loc = self.location;
        let inst = body.create_inst(data, operands);
        body.insert_inst(inst, self.point);
        inst
    }

    pub(super) fn add(self, body: &mut Body, opcode: Opcode, ty: Type, operands: &[Value]) -> Inst {
        self.insert(body, InstData::new(opcode, ty), operands)
    }

    /// `value`, with a `bitcast` if it has another type.
    pub(super) fn cast(self, tables: &Tables, body: &mut Body, value: Value, to: Type) -> Value {
        match body.value_type(tables, value) == to {
            true => value,
            false => self.add(body, Opcode::BitCast, to, &[value]).into(),
        }
    }

    pub(super) fn call(
        self,
        tables: &Tables,
        body: &mut Body,
        callee: Symbol,
        args: &[Value],
    ) -> Inst {
        let ty = tables.symbol(callee).value_type;
        let result = tables.signature(ty).map_or(Type::VOID, |it| it.result);
        let mut data = InstData::new(Opcode::Call, result);
        data.stored_type = Some(ty);
        let operands = [args, &[tables.const_symbol(callee).into()]].concat();
        self.insert(body, data, &operands)
    }
}

/// The name after `llvm.`, if `inst` calls an intrinsic.
pub(super) fn intrinsic_called<'a>(
    tables: &'a Tables,
    body: &Body,
    inst: Inst,
) -> Option<&'a [u8]> {
    let callee = body.called_symbol(tables, inst)?;
    tables.symbol_name_bytes(callee).strip_prefix(b"llvm.")
}

/// Declares the form of an intrinsic that suits the module, unless it has that already.
/// `overloads` counts only for a form that has any.
pub(super) fn declare_intrinsic(tables: &mut Tables, name: &str, overloads: &[Type]) -> Symbol {
    let readers = tables.dialect.readers();
    let rows = intrinsics::forms(name).iter();
    let forms = rows
        .filter(|row| row.own != Versions::NONE)
        .filter_map(|row| {
            let overloads = if row.is_overloaded() { overloads } else { &[] };
            let ty = row.function_type(tables, overloads)?;
            let name = intrinsic_name(tables, format!("llvm.{name}").as_bytes(), overloads);
            let declared = tables.find_symbol(&name);
            let declared = declared.filter(|&it| tables.symbol(it).value_type == ty);
            Some((row, name, ty, declared))
        });
    let best = forms.max_by_key(|(row, .., declared)| {
        let is_known = row.knowers().covers(readers);
        (declared.is_some(), is_known, row.own.meets(readers))
    });
    let (_, name, ty, declared) = best.expect("the schema has the intrinsic");
    declared.unwrap_or_else(|| {
        let mut data = SymbolData::new(SymbolKind::Function(Default::default()), ty);
        data.address_space = tables.header.program_address_space();
        tables.add_symbol(Some(tables.intern(name)), data)
    })
}

/// The phis of a block.
pub(super) fn phis(body: &Body, block: Block) -> Vec<Inst> {
    let insts = body.block_insts(block);
    insts
        .take_while(|&inst| body.opcode(inst) == Opcode::Phi)
        .collect()
}

/// The first instruction of a block that is neither a phi nor a debug record.
pub(super) fn first_after_phis(body: &Body, block: Block) -> Option<Inst> {
    let is_prelude = |opcode: Opcode| opcode == Opcode::Phi || opcode.is_debug_record();
    let mut insts = body.block_insts(block);
    insts.find(|&inst| !is_prelude(body.opcode(inst)))
}

/// What a pointer is a cast or an offset of, if it is either.
pub(super) fn pointer_source(body: &Body, pointer: Value) -> Option<Value> {
    let inst = pointer.as_inst()?;
    let opcode = body.opcode(inst);
    let is_step = matches!(
        opcode,
        Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::GetElementPtr
    );
    body.operands(inst).first().copied().filter(|_| is_step)
}

/// If `inst` starts or ends a lifetime: what the pointer is, behind a few casts.
pub(super) fn lifetime_subject(tables: &Tables, body: &Body, inst: Inst) -> Option<Value> {
    const MOST_CASTS: usize = 8;
    intrinsic_called(tables, body, inst)?.strip_prefix(b"lifetime.")?;
    let pointer = body.call_args(tables, inst).last().copied();
    let sources = std::iter::successors(pointer, |&it| pointer_source(body, it));
    sources.take(MOST_CASTS).last()
}
