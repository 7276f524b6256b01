//! The callee's stack frame, which becomes a part of the caller's.

use rustc_hash::FxHashSet;

use crate::data_layout::OutputLayout;
use crate::map::code::{Cursor, declare_intrinsic, intrinsic_called, lifetime_subject};
use crate::{
    Align, AttrKind, AttrPlace, AttrSet, AttrValue, Block, Body, Const, ConstExpr, Flags,
    InsertPoint, Inst, InstData, Opcode, Symbol, Tables, Type, Value,
};

/// What has to end where the inlined code does.
#[derive(Default)]
pub(super) struct Frame {
    /// The slots whose lifetimes have been started, as the markers take them.
    living: Vec<Value>,
    /// The stack pointer from before, if the code moves it.
    saved: Option<Inst>,
}

/// The type that a parameter with these attributes is a copy of, if it is `byval`.
pub(super) fn copied_type(tables: &Tables, attrs: AttrSet) -> Option<Type> {
    match *tables.find_attr(attrs, AttrKind::ByVal)? {
        AttrValue::Type(ty) => Some(ty),
        _ => None,
    }
}

impl Frame {
    pub(super) fn is_empty(&self) -> bool {
        self.living.is_empty() && self.saved.is_none()
    }

    /// What stands for each parameter of the callee. Copies and casts go in front of the call.
    pub(super) fn pass_arguments(
        &mut self,
        tables: &mut Tables,
        layout: Option<&OutputLayout>,
        body: &mut Body,
        call: Inst,
        callee: Symbol,
    ) -> Vec<Value> {
        let data = tables.symbol(callee);
        let list = data.function().map(|it| it.attrs).unwrap_or_default();
        let params = tables
            .signature(data.value_type)
            .map(|it| it.params.clone());
        let cursor = Cursor::before(body, call);
        let mut arguments = Vec::new();
        for (position, ty) in params.into_iter().flatten().enumerate() {
            let mut argument = body.operands(call)[position];
            let attrs = tables.attrs_at(list, AttrPlace::Param(position));
            if let Some(copied) = copied_type(tables, attrs) {
                let slot = add_slot(tables, layout, body, copied, attrs);
                self.start_lifetime(tables, body, cursor, slot);
                let size = size_of(tables, layout, copied);
                copy_bytes(tables, body, cursor, [slot.into(), argument], size);
                argument = slot.into();
            }
            arguments.push(cursor.cast(tables, body, argument, ty));
        }
        arguments
    }

    /// Moves the fixed slots in `entry` to the caller's entry block, so that a loop does not grow
    /// the stack, and saves the stack pointer if there are others.
    pub(super) fn enter(
        &mut self,
        tables: &mut Tables,
        body: &mut Body,
        call: Inst,
        entry: Block,
        insts: &[Inst],
    ) {
        let marked: FxHashSet<Value> = (insts.iter())
            .filter_map(|&inst| lifetime_subject(tables, body, inst))
            .collect();
        let is_alloca = |inst: &Inst| body.opcode(*inst) == Opcode::Alloca;
        let knows_all_marked = marked
            .iter()
            .all(|it| it.as_inst().as_ref().is_some_and(is_alloca));
        let (fixed, dynamic): (Vec<Inst>, Vec<Inst>) = (insts.iter().copied().filter(is_alloca))
            .partition(|&inst| {
                body.inst_block(inst) == Some(entry) && is_fixed(tables, body, inst)
            });

        let cursor = Cursor::before(body, call);
        let mut point = frame_start(body);
        for slot in fixed {
            body.insert_inst(slot, point);
            point = InsertPoint::After(slot);
            let is_plain = !body.inst(slot).flags.contains(Flags::SWIFTERROR);
            if is_plain && knows_all_marked && !marked.contains(&slot.into()) {
                self.start_lifetime(tables, body, cursor, slot);
            }
        }
        if !dynamic.is_empty() {
            let pointer = tables.pointer_to(Type::I8, tables.header.alloca_address_space());
            let save = declare_intrinsic(tables, "stacksave", &[pointer]);
            self.saved = Some(cursor.call(tables, body, save, &[]));
        }
    }

    /// Frees the frame in front of `call`, which the inlined code now leads to.
    pub(super) fn leave(self, tables: &mut Tables, body: &mut Body, call: Inst) {
        let cursor = Cursor::before(body, call);
        for pointer in self.living {
            mark_lifetime(tables, body, cursor, "lifetime.end", pointer);
        }
        if let Some(saved) = self.saved {
            let restore = declare_intrinsic(tables, "stackrestore", &[body.inst(saved).ty]);
            cursor.call(tables, body, restore, &[saved.into()]);
        }
    }

    /// With lifetimes, the slots of calls that follow each other can share their memory.
    fn start_lifetime(&mut self, tables: &mut Tables, body: &mut Body, cursor: Cursor, slot: Inst) {
        let pointer = as_bytes(tables, body, cursor, slot.into());
        mark_lifetime(tables, body, cursor, "lifetime.start", pointer);
        self.living.push(pointer);
    }
}

/// Moves what must stay in the entry block in front of `call`, where that is about to be split.
pub(super) fn keep_in_entry(tables: &Tables, body: &mut Body, call: Inst) {
    let mut next = body.next_inst(call);
    while let Some(inst) = next {
        next = body.next_inst(inst);
        if (body.opcode(inst) == Opcode::Alloca && is_fixed(tables, body, inst))
            || matches!(
                intrinsic_called(tables, body, inst),
                Some(b"localescape" | b"experimental.convergence.entry")
            )
        {
            // Not right in front of the call, or each split of the block would move it again.
            let point = match body.opcode(inst) {
                Opcode::Alloca => frame_start(body),
                _ => InsertPoint::Before(call),
            };
            body.insert_inst(inst, point);
        }
    }
}

fn frame_start(body: &Body) -> InsertPoint {
    InsertPoint::Start(body.entry_block().expect("the caller has a block"))
}

pub(super) fn is_fixed(tables: &Tables, body: &Body, alloca: Inst) -> bool {
    let count = body.operands(alloca).first().and_then(|it| it.as_const());
    count.is_some_and(|it| tables.const_as_u64(it).is_some())
        && !body.inst(alloca).flags.contains(Flags::INALLOCA)
}

/// A slot for the copy that a parameter with these attributes gets.
fn add_slot(
    tables: &Tables,
    layout: Option<&OutputLayout>,
    body: &mut Body,
    ty: Type,
    attrs: AttrSet,
) -> Inst {
    let pointer = tables.pointer_to(ty, tables.header.alloca_address_space());
    let mut data = InstData::new(Opcode::Alloca, pointer);
    let stated = match tables.find_attr(attrs, AttrKind::Align) {
        Some(&AttrValue::Number(bytes)) => Align::from_bytes(bytes),
        _ => None,
    };
    data.stored_type = Some(ty);
    data.align = stated.max(layout.and_then(|it| it.preferred_align(tables, ty)));
    Cursor::at(frame_start(body)).insert(body, data, &[Const::I32_ONE.into()])
}

/// The size of a type: a number if every reader agrees on it, and else an expression.
fn size_of(tables: &Tables, layout: Option<&OutputLayout>, ty: Type) -> Const {
    let agreed = layout.filter(|it| it.agree(|it| it.alloc_size(tables, ty)));
    if let Some(size) = agreed.and_then(|it| it.alloc_size(tables, ty)?.fixed()) {
        return tables.const_int(Type::I64, size as i64);
    }
    let pointer = tables.pointer_to(ty, 0);
    let mut end = ConstExpr::new(
        Opcode::GetElementPtr,
        &[tables.const_zero(pointer), Const::I32_ONE],
    );
    end.stored_type = Some(ty);
    let end = tables.const_expr(pointer, end);
    tables.const_expr(Type::I64, ConstExpr::new(Opcode::PtrToInt, &[end]))
}

fn as_bytes(tables: &Tables, body: &mut Body, cursor: Cursor, pointer: Value) -> Value {
    let space = tables.address_space(body.value_type(tables, pointer));
    let ty = tables.pointer_to(Type::I8, space.unwrap_or(0));
    cursor.cast(tables, body, pointer, ty)
}

fn copy_bytes(tables: &mut Tables, body: &mut Body, cursor: Cursor, ends: [Value; 2], size: Const) {
    let [to, from] = ends.map(|pointer| as_bytes(tables, body, cursor, pointer));
    let args = [to, from, size.into(), Const::FALSE.into()];
    let types = args.map(|arg| body.value_type(tables, arg));
    let memcpy = declare_intrinsic(tables, "memcpy", &types[..3]);
    cursor.call(tables, body, memcpy, &args);
}

fn mark_lifetime(tables: &mut Tables, body: &mut Body, cursor: Cursor, name: &str, pointer: Value) {
    let marker = declare_intrinsic(tables, name, &[body.value_type(tables, pointer)]);
    let signature = tables.signature(tables.symbol(marker).value_type);
    // The older form also takes a size, for which -1 means the whole slot.
    let args = [tables.const_int(Type::I64, -1).into(), pointer];
    let unused = args.len() - signature.map_or(1, |it| it.params.len());
    cursor.call(tables, body, marker, &args[unused..]);
}
