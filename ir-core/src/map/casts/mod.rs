//! The casts that typed pointers need. Translating and linking give values their types, and leave
//! it to this to make every operand fit.

mod constants;
mod operands;
mod placement;
mod types;

pub use constants::{cast_constant, strip_bitcast};
pub use types::{fit_signature, is_alike, is_like, pointing_to, stated_pointee};

use smallvec::SmallVec;

use super::types::remove_casts;
use crate::data_layout::DataLayout;
use crate::{Body, Const, Inst, Opcode, Tables, Type, TypeKind};

/// How many aggregates deep a leading member is looked for.
const MAX_LEADING_DEPTH: usize = 8;

/// Turns pointers into pointers to something else.
pub struct Caster<'a> {
    tables: &'a Tables,
    /// Tells which aggregates have a size, if their leading members are reached by GEPs.
    layout: Option<DataLayout>,
}

impl<'a> Caster<'a> {
    /// One that makes nothing but `bitcast`s.
    pub fn new(tables: &'a Tables) -> Self {
        Self {
            tables,
            layout: None,
        }
    }

    /// One that reaches what an aggregate starts with by a GEP of zeros, as compilers do.
    pub fn with_leading_members(tables: &'a Tables) -> Self {
        Self {
            tables,
            layout: Some(DataLayout::default()),
        }
    }

    /// The type of the pointer that a `pointee` is or starts with, if that differs from `accessed`
    /// only in what it points to.
    #[inline]
    pub fn held_pointer(&self, pointee: Type, accessed: Type) -> Option<Type> {
        let tables = self.tables;
        tables.address_space(tables.scalar_type(accessed))?;
        let mut members = self.leading_members(pointee);
        members.find(|&member| is_like(tables, member, accessed))
    }

    /// `ty`, what it starts with, what that starts with, and so on.
    fn leading_members(&self, ty: Type) -> impl Iterator<Item = Type> {
        let first = |&ty: &Type| match *self.tables.type_kind(ty) {
            _ if self.layout.is_none() => None,
            TypeKind::Array { element, .. } => Some(element),
            _ => self.tables.struct_body(ty)?.fields.first().copied(),
        };
        std::iter::successors(Some(ty), first).take(MAX_LEADING_DEPTH)
    }

    /// The source type and the indices of a GEP that makes one pointer type of another.
    fn leading_path(&self, from: Type, to: Type) -> Option<(Type, SmallVec<[Const; 4]>)> {
        let tables = self.tables;
        let (source, wanted) = (tables.pointee(from)?, tables.pointee(to)?);
        let depth = self.leading_members(source).position(|it| it == wanted)?;
        self.layout.as_ref()?.alloc_size(tables, source)?.fixed()?;
        let is_in_one_space = tables.address_space(from) == tables.address_space(to);
        let zeros = || smallvec::smallvec![tables.const_zero(Type::I32); depth + 1];
        is_in_one_space.then(|| (source, zeros()))
    }
}

/// Makes a linked body well typed as a function of the type `function_type`, and lets its calls
/// take on the pointees of their callees, so that they are direct.
pub fn fit_body(tables: &Tables, body: &mut Body, function_type: Type) {
    let signature = tables.signature(function_type);
    if let Some(signature) = signature.filter(|_| tables.dialect.has_typed_pointers()) {
        for (arg, &ty) in body.args().zip(&signature.params) {
            body.set_arg_type(arg, ty);
        }
        for inst in body.insts().collect::<Vec<_>>() {
            retype(tables, body, inst);
        }
        Caster::new(tables).fit_operands(body, signature.result);
    }
    let is_idle = |&inst: &Inst| is_idle_cast(tables, body, inst);
    let idle: Vec<Inst> = body.insts().filter(is_idle).collect();
    remove_casts(tables, body, &idle);
}

fn is_idle_cast(tables: &Tables, body: &Body, inst: Inst) -> bool {
    body.opcode(inst) == Opcode::BitCast
        && body.value_type(tables, body.operands(inst)[0]) == body.inst(inst).ty
}

/// Gives an `alloca`, a GEP or a call the type that it has under typed pointers.
fn retype(tables: &Tables, body: &mut Body, inst: Inst) {
    let mut data = *body.inst(inst);
    let Some(stored) = data.stored_type else {
        return;
    };
    if let Some(callee) = body.callee(inst) {
        let callee = callee.as_const().map(|it| strip_bitcast(tables, it));
        let declared = callee
            .and_then(|callee| tables.const_as_symbol(callee))
            .map(|callee| tables.symbol(callee).value_type)
            .filter(|&declared| is_alike(tables, declared, stored));
        let attrs = tables.details(data.details).attrs;
        data.stored_type = Some(fit_signature(tables, declared.unwrap_or(stored), attrs));
    }
    data.ty = (body.result_type(tables, &data, body.operands(inst))).unwrap_or(data.ty);
    *body.inst_mut(inst) = data;
}
