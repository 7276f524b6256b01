//! Changing what a function takes and gives and how it is called, and its calls with it.

use passmill_ir::map::{ConstMap, Signature, retype_call, retype_function};
use passmill_ir::{
    Body, CallingConv, ConstExpr, Inst, Module, Opcode, Symbol, Tables, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::{Detours, mend_phis};
use super::instructions::is_loose;
use crate::edit::{
    In, edit_bodies, edit_sites, erase_inst, filler, in_bodies, in_insts, is_reserved,
    plain_result, replace_constants, replace_in_nodes, replace_inst, replace_terminator,
    result_type,
};

/// How a signature changes.
#[derive(Default)]
struct Change {
    /// The positions of the parameters that go.
    erased: Vec<usize>,
    /// The parameters that come after the others.
    added: Vec<Type>,
    result: Option<Type>,
}

type Changes = FxHashMap<Symbol, Change>;

impl Change {
    /// The new function type, and the old position of each of its parameters.
    fn of(&self, tables: &Tables, old: Type) -> Option<(Type, Vec<Option<usize>>)> {
        let old = tables.signature(old)?;
        let kept = (0..old.params.len()).filter(|position| !self.erased.contains(position));
        let kept = kept.map(|position| (old.params[position], Some(position)));
        let (params, origins): (Vec<_>, _) =
            kept.chain(self.added.iter().map(|&ty| (ty, None))).unzip();
        let result = self.result.unwrap_or(old.result);
        Some((tables.function_type(result, &params, old.variadic), origins))
    }
}

/// Parameters that go must have no uses. Whatever cannot be changed is left for the verifier.
fn retype(module: &mut Module, changes: &Changes) {
    let tables = &*module.tables;
    let new_form = |(&it, change): (&Symbol, &Change)| {
        Some((it, change.of(tables, tables.symbol(it).value_type)?))
    };
    let forms: FxHashMap<_, _> = changes.iter().filter_map(new_form).collect();
    let calls = in_insts(module, |body, inst| {
        let callee = body
            .called_symbol(tables, inst)
            .filter(|it| forms.contains_key(it))?;
        (body.inst(inst).stored_type == Some(tables.symbol(callee).value_type)).then_some(callee)
    });
    let (mut addresses, mut casts) = (FxHashMap::default(), ConstMap::new());
    for (&function, &(ty, ref origins)) in &forms {
        let old = module.tables.const_symbol(function);
        let _ = retype_function(module, function, Signature { ty, origins });
        let (tables, new) = (&module.tables, module.tables.const_symbol(function));
        if new != old {
            let cast = ConstExpr::new(Opcode::BitCast, &[new]);
            casts.insert(old, tables.const_expr(tables.const_type(old), cast));
            addresses.insert(old, new);
        }
    }
    if !addresses.is_empty() {
        // A list of kernels must go on naming the function itself.
        replace_in_nodes(module, |_, old| *addresses.get(&old).unwrap_or(&old));
        replace_constants(module, casts);
    }
    edit_sites(module, &calls, |tables, body, (call, callee)| {
        let (ty, ref origins) = forms[&callee];
        if changes[&callee].result.is_some() && body.has_uses(call) {
            body.replace_all_uses(call.into(), filler(tables, body.inst(call).ty).into());
        }
        let _ = retype_call(tables, body, call, Signature { ty, origins });
        for (position, _) in origins.iter().enumerate().filter(|it| it.1.is_none()) {
            let ty = body.value_type(tables, body.operands(call)[position]);
            body.set_operand(call, position, filler(tables, ty).into());
        }
    });
}

fn parameter_count(tables: &Tables, function: Symbol) -> usize {
    let signature = tables.signature(tables.symbol(function).value_type);
    signature.map_or(0, |it| it.params.len())
}

fn own_functions(tables: &Tables) -> impl Iterator<Item = Symbol> {
    let is_wanted =
        |&it: &Symbol| tables.symbol(it).function().is_some() && !is_reserved(tables, it);
    tables.symbols().filter(is_wanted)
}

/// Each parameter of each function, by its position.
pub(super) fn parameters(module: &Module) -> Vec<In<usize>> {
    let tables = &*module.tables;
    let positions = |function| 0..parameter_count(tables, function);
    let all = own_functions(tables).flat_map(|it| positions(it).map(move |at| (it, at)));
    all.collect()
}

pub(super) fn erase_parameters(module: &mut Module, parameters: &[In<usize>]) {
    let mut changes = Changes::default();
    for &(function, position) in parameters {
        changes.entry(function).or_default().erased.push(position);
    }
    edit_bodies(module, parameters, |tables, body, positions| {
        for arg in body.args().filter(|arg| positions.contains(&arg.index())) {
            let plain = filler(tables, body.value_type(tables, arg.into()));
            body.replace_all_uses(arg.into(), plain.into());
        }
    });
    retype(module, &changes);
}

fn is_passable(body: &Body, inst: Inst) -> bool {
    is_loose(body, inst) && ![Type::VOID, Type::TOKEN].contains(&body.inst(inst).ty)
}

/// The instructions whose results could come from the caller. Unlike a zero, a parameter is not
/// folded away.
pub(super) fn inputs(module: &Module) -> Vec<In<Inst>> {
    in_bodies(module, |body| {
        body.insts()
            .filter(|&it| is_passable(body, it) && body.has_uses(it))
    })
}

pub(super) fn pass_in(module: &mut Module, insts: &[In<Inst>]) {
    let mut changes = Changes::default();
    edit_sites(module, insts, |_, body, inst| {
        let change = changes.entry(body.function()).or_default();
        change.added.push(body.inst(inst).ty);
    });
    retype(module, &changes);
    edit_bodies(module, insts, |tables, body, insts| {
        for (inst, arg) in insts.into_iter().rev().zip(body.args().rev()) {
            let name = body.name(inst).to_vec();
            replace_inst(tables, body, inst, arg.into());
            body.set_name(arg, &name);
        }
    });
}

/// The functions that give a result.
pub(super) fn results(module: &Module) -> Vec<In<()>> {
    let tables = &*module.tables;
    let functions = own_functions(tables).filter(|&it| result_type(tables, it) != Type::VOID);
    functions.map(|function| (function, ())).collect()
}

pub(super) fn erase_results(module: &mut Module, functions: &[In<()>]) {
    edit_sites(module, functions, |tables, body, ()| {
        return_plainly(tables, body, Type::VOID)
    });
    let changes = functions.iter().map(|it| (it.0, returning(Type::VOID)));
    retype(module, &changes.collect());
}

fn returning(ty: Type) -> Change {
    Change {
        result: Some(ty),
        ..Change::default()
    }
}

/// Has every `ret` give a filler of `ty`.
fn return_plainly(tables: &Tables, body: &mut Body, ty: Type) {
    let returns = body.insts().filter(|&it| body.opcode(it) == Opcode::Ret);
    for ret in returns.collect::<Vec<_>>() {
        body.set_operands(ret, plain_result(tables, ty).as_slice());
    }
}

/// The instructions after which a function could return their result, and so do less.
pub(super) fn outputs(module: &Module) -> Vec<In<Inst>> {
    in_bodies(module, |body| {
        let is_plain = |next: Inst| !matches!(body.opcode(next), Opcode::Ret | Opcode::Phi);
        let is_wanted =
            move |&it: &Inst| is_passable(body, it) && body.next_inst(it).is_some_and(is_plain);
        body.insts().filter(is_wanted)
    })
}

/// Has each function return the result of its first site.
pub(super) fn return_early(module: &mut Module, insts: &[In<Inst>]) {
    let mut changes = Changes::default();
    edit_bodies(module, insts, |tables, body, insts| {
        let (inst, ty) = (insts[0], body.inst(insts[0]).ty);
        if ty != result_type(tables, body.function()) {
            return_plainly(tables, body, ty);
            changes.insert(body.function(), returning(ty));
        }
        while let Some(next) = body.next_inst(inst) {
            if body.opcode(next).is_terminator() {
                replace_terminator(tables, body, next, Opcode::Ret, &[Value::from(inst)]);
                break;
            }
            erase_inst(tables, body, next);
        }
        mend_phis(tables, body, &Detours::default());
    });
    retype(module, &changes);
}

/// The functions with another calling convention than C's.
pub(super) fn conventions(module: &Module) -> Vec<Symbol> {
    let tables = &*module.tables;
    let convention = |it| {
        tables
            .symbol(it)
            .function()
            .map(|header| header.calling_conv)
    };
    (own_functions(tables).filter(|&it| convention(it) != Some(CallingConv::default()))).collect()
}

pub(super) fn reset_conventions(module: &mut Module, functions: &[Symbol]) {
    for &function in functions {
        if let Some(header) = module.tables.symbol_mut(function).function_mut() {
            header.calling_conv = CallingConv::default();
        }
    }
    let functions: FxHashSet<_> = functions.iter().collect();
    let calls = in_insts(module, |body, inst| {
        (body.called_symbol(&module.tables, inst)).filter(|it| functions.contains(it))
    });
    edit_sites(module, &calls, |tables, body, (call, _)| {
        let data = body.inst_mut(call);
        data.details =
            tables.edit_details(data.details, |it| it.calling_conv = CallingConv::default());
    });
}
