//! Finds the target types that cannot be had, because a handle is cast, compared or followed.

use passmill_ir::map::TypeMap;
use passmill_ir::{Body, Const, ConstKind, Inst, Module, Opcode, Tables, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::Route;
use crate::pointers::constraints::called_assembly;
use crate::pointers::{all_types, read_bodies};

/// The target types of `plan` whose handles must stay pointers.
pub(super) fn needed_as_pointers(
    module: &Module,
    route: &Route,
    plan: &TypeMap,
) -> FxHashSet<Type> {
    if plan.is_empty() {
        return FxHashSet::default();
    }
    let tables = &*module.tables;
    let start = || Uses {
        tables,
        plan,
        needed: FxHashSet::default(),
        seen: FxHashSet::default(),
    };
    let mut uses = start();
    for vector in all_types(tables).filter(|&ty| tables.scalar_type(ty) != ty) {
        uses.need(tables.scalar_type(vector));
    }
    for symbol in tables.symbols() {
        uses.need(tables.symbol_type(symbol));
        (tables.symbol(symbol).constants()).for_each(|it| uses.visit_constant(it));
    }
    let in_bodies = read_bodies(module, route, |body| {
        let mut uses = start();
        body.insts().for_each(|inst| uses.visit_inst(body, inst));
        uses.needed
    });
    uses.needed.extend(in_bodies.into_iter().flatten());
    uses.needed
}

struct Uses<'a> {
    tables: &'a Tables,
    plan: &'a TypeMap,
    needed: FxHashSet<Type>,
    seen: FxHashSet<Const>,
}

impl Uses<'_> {
    fn need(&mut self, pointer: Type) {
        self.needed.extend(self.plan.get(&pointer));
    }

    fn visit_inst(&mut self, body: &Body, inst: Inst) {
        let (tables, data, operands) = (self.tables, body.inst(inst), body.operands(inst));
        let types = operands.iter().map(|&it| body.value_type(tables, it));
        // LLVM's own intrinsics, assembly and atomics take a pointer to be one.
        let callee = body.called_symbol(tables, inst);
        let is_builtin = callee
            .is_some_and(|it| tables.symbol_name_bytes(it).starts_with(b"llvm."))
            || called_assembly(tables, body, inst).is_some()
            || data.ordering.is_some();
        if is_builtin || !self.passes_on(data.opcode, data.ty, types.clone().next()) {
            types.chain([data.ty]).for_each(|ty| self.need(ty));
        }
        let constants = operands.iter().filter_map(|it| it.as_const());
        constants.for_each(|it| self.visit_constant(it));
    }

    /// Whether an operation only hands its values on. A handle's pointee has no size, so none is
    /// the address of a load or a store.
    fn passes_on(&self, opcode: Opcode, result: Type, first: Option<Type>) -> bool {
        use Opcode::*;
        match opcode {
            BitCast | AddrSpaceCast => {
                self.plan.get(&result) == first.and_then(|it| self.plan.get(&it))
            }
            Load | Store | Phi | Select | Ret | Freeze | ExtractValue | InsertValue => true,
            _ => opcode.is_call(),
        }
    }

    fn visit_constant(&mut self, root: Const) {
        let tables = self.tables;
        let mut pending = vec![root];
        while let Some(constant) = pending.pop() {
            if !self.seen.insert(constant) {
                continue;
            }
            let (kind, ty) = (tables.const_kind(constant), tables.const_type(constant));
            let types = kind.operands().iter().map(|&it| tables.const_type(it));
            match kind {
                ConstKind::Expr(expr) if !self.passes_on(expr.opcode, ty, types.clone().next()) => {
                    types.chain([ty]).for_each(|ty| self.need(ty));
                }
                ConstKind::Null | ConstKind::Zero => self.visit_zero(ty),
                _ => {}
            }
            pending.extend(kind.operands());
        }
    }

    /// An image is the one SPIR-V type that has no `zeroinitializer`.
    fn visit_zero(&mut self, ty: Type) {
        let tables = self.tables;
        let is_image = |&target: &Type| match tables.type_kind(target) {
            TypeKind::Target { name, .. } => tables.bytes(*name) == b"spirv.Image",
            _ => false,
        };
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if self.plan.get(&ty).is_some_and(is_image) {
                self.need(ty);
            } else if tables.address_space(ty).is_none() && seen.insert(ty) {
                tables.for_each_inner_type(ty, |inner| pending.push(inner));
            }
        }
    }
}
