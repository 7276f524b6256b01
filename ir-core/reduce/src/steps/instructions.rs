//! Instructions and their operands.

use passmill_ir::{Body, Const, Flags, Inst, Module, Opcode, Tables, Type, Value};

use crate::edit::{
    In, callee_name, edit_sites, erase_inst, filler, in_bodies, in_insts, replace_inst,
};

/// Whether a block keeps its shape without it. What gives a token goes after what takes that.
pub(super) fn is_loose(body: &Body, inst: Inst) -> bool {
    let data = body.inst(inst);
    !data.opcode.is_terminator()
        && !data.opcode.is_exception_pad()
        && (data.ty != Type::TOKEN || !body.has_uses(inst))
}

/// Last first, so that users go before what they use.
pub(super) fn all(module: &Module) -> Vec<In<Inst>> {
    let mut insts = in_bodies(module, |body| body.insts().filter(|&it| is_loose(body, it)));
    insts.reverse();
    insts
}

pub(super) fn erase(module: &mut Module, insts: &[In<Inst>]) {
    edit_sites(module, insts, erase_inst);
}

/// Each instruction with each operand that could stand for it.
pub(super) fn relays(module: &Module) -> Vec<In<(Inst, usize)>> {
    let tables = &*module.tables;
    in_insts(module, |body, inst| {
        let (operands, data) = (body.operands(inst), body.inst(inst));
        let fits = move |&index: &usize| {
            let operand = operands[index];
            let is_sure_to_dominate =
                data.opcode != Opcode::Phi || operands.len() == 2 || operand.as_inst().is_none();
            body.value_type(tables, operand) == data.ty
                && operand != filler(tables, data.ty).into()
                && Some(operand) != body.callee(inst)
                && is_sure_to_dominate
        };
        let is_wanted = is_loose(body, inst) && body.has_uses(inst);
        (0..operands.len()).filter(move |_| is_wanted).filter(fits)
    })
}

pub(super) fn skip(module: &mut Module, relays: &[In<(Inst, usize)>]) {
    edit_sites(module, relays, |tables, body, (inst, index)| {
        // It has no operands if another of its sites has erased it.
        if let Some(&operand) = body
            .operands(inst)
            .get(index)
            .filter(|&&it| it != inst.into())
        {
            replace_inst(tables, body, inst, operand);
        }
    });
}

/// An operand by its position, and its new value.
pub(super) type NewOperand = In<(Inst, (usize, Const))>;

/// Whether any value of its type can be this operand.
fn is_free(tables: &Tables, body: &Body, inst: Inst, index: usize) -> bool {
    let operand = body.operands(inst)[index];
    let ty = body.value_type(tables, operand);
    let is_variable = operand.is_local();
    ![Type::LABEL, Type::METADATA, Type::TOKEN].contains(&ty)
        && match body.opcode(inst) {
            Opcode::Switch => index == 0,
            Opcode::ShuffleVector => index < 2,
            Opcode::Alloca => is_variable,
            // It may choose a field.
            Opcode::GetElementPtr => is_variable || index < 2,
            opcode if opcode.is_call() => {
                let name = callee_name(tables, body, inst);
                // Intrinsics and assembly may need just that literal.
                let takes_any = !name.is_empty() && !name.starts_with(b"llvm.")
                    || body.callee(inst).is_some_and(Value::is_local);
                index < body.call_args(tables, inst).len()
                    && (is_variable || takes_any)
                    && !name.starts_with(b"llvm.lifetime.")
            }
            _ => true,
        }
}

/// The free operands for which `simplify` has another value.
fn simpler_operands(
    module: &Module,
    simplify: impl Fn(Opcode, usize, Value, Type) -> Option<Const>,
) -> Vec<NewOperand> {
    let (tables, simplify) = (&*module.tables, &simplify);
    in_insts(module, |body, inst| {
        let operands = body.operands(inst).iter().enumerate();
        let free = operands.filter(move |&(index, _)| is_free(tables, body, inst, index));
        free.filter_map(move |(index, &old)| {
            let new = simplify(body.opcode(inst), index, old, body.value_type(tables, old))?;
            (old != new.into()).then_some((index, new))
        })
    })
}

/// Zero for all but divisors, where that would be undefined.
pub(super) fn nonzero(module: &Module) -> Vec<NewOperand> {
    use Opcode::{SDiv, SRem, UDiv, URem};
    simpler_operands(module, |opcode, index, _, ty| {
        let is_divisor = index == 1 && matches!(opcode, UDiv | SDiv | URem | SRem);
        (!is_divisor).then(|| filler(&module.tables, ty))
    })
}

/// One for the integers that could not be zero.
pub(super) fn above_one(module: &Module) -> Vec<NewOperand> {
    let tables = &module.tables;
    simpler_operands(module, |_, _, old, ty| {
        let is_wanted = tables.int_width(ty).is_some() && old != filler(tables, ty).into();
        is_wanted.then(|| tables.const_int(ty, 1))
    })
}

pub(super) fn set_operands(module: &mut Module, operands: &[NewOperand]) {
    edit_sites(module, operands, |_, body, (inst, (index, value))| {
        if body.opcode(inst) != Opcode::Phi {
            return body.set_operand(inst, index, value.into());
        }
        // Edges from one block bring one value.
        let from = body.operands(inst)[index + 1];
        let entries: Vec<_> = body.uses(from).filter(|it| it.user == inst).collect();
        (entries.iter()).for_each(|it| body.set_operand(inst, it.index - 1, value.into()));
    });
}

/// What an instruction can do without.
#[derive(Clone, Copy)]
pub(super) enum Extra {
    Flag(Flags),
    Bundles,
    /// That a load or a store is atomic.
    Ordering,
}

pub(super) fn extras(module: &Module) -> Vec<In<(Inst, Extra)>> {
    const STRUCTURE: Flags = Flags::CLEANUP
        .union(Flags::HAS_UNWIND_DEST)
        .union(Flags::INALLOCA)
        .union(Flags::SWIFTERROR);
    in_insts(module, |body, inst| {
        let data = body.inst(inst);
        let is_access = matches!(data.opcode, Opcode::Load | Opcode::Store);
        let has_bundles = !module.tables.details(data.details).bundles.is_empty();
        ((data.flags - STRUCTURE).iter().map(Extra::Flag))
            .chain(has_bundles.then_some(Extra::Bundles))
            .chain((is_access && data.ordering.is_some()).then_some(Extra::Ordering))
    })
}

pub(super) fn erase_extras(module: &mut Module, extras: &[In<(Inst, Extra)>]) {
    edit_sites(module, extras, |tables, body, (inst, extra)| {
        let mut data = *body.inst(inst);
        match extra {
            Extra::Flag(flag) => data.flags -= flag,
            Extra::Bundles => {
                let start = body.call_args(tables, inst).len();
                let end = body.operands(inst).len() - body.call_destination_count(inst) - 1;
                body.splice_operands(inst, start..end, &[]);
                data.details = tables.edit_details(data.details, |it| it.bundles = Box::default());
            }
            Extra::Ordering => {
                data.ordering = None;
                data.details = tables.edit_details(data.details, |it| it.sync_scope = None);
            }
        }
        *body.inst_mut(inst) = data;
    });
}
