//! The rules for aggregates of scalable vectors.

use passmill_ir::schema::Feature;
use passmill_ir::{Body, Inst, Opcode, Tables, Type, TypeKind};

use super::Rules;
use crate::pointers::all_types;

/// What the types need that the target lacks.
pub(super) struct Scalables(Vec<Needs>);

#[derive(Clone, Copy, Default)]
struct Needs {
    /// Whether the type is a scalable vector, or holds one.
    is_scalable: bool,
    /// To be spelled.
    anywhere: Option<Feature>,
    /// To be allocated, loaded or stored.
    in_memory: Option<Feature>,
}

impl Scalables {
    /// `None` if no type needs anything.
    pub(super) fn new(tables: &Tables, rules: &Rules<'_>) -> Option<Self> {
        let mut all = Self(vec![Needs::default(); tables.type_count()]);
        // A named struct may come before its fields. Those of one that is valid are not named.
        for ty in all_types(tables).chain(all_types(tables)) {
            all.0[ty.index()] = all.needs(tables, rules, ty);
        }
        let is_lacking = |it: &Needs| it.anywhere.or(it.in_memory).is_some();
        all.0.iter().any(is_lacking).then_some(all)
    }

    fn needs(&self, tables: &Tables, rules: &Rules<'_>, ty: Type) -> Needs {
        let (mut holds_scalable, mut inherited) = (false, None);
        tables.for_each_inner_type(ty, |inner| {
            holds_scalable |= self.0[inner.index()].is_scalable;
            inherited = inherited.or(self.of_type(inner));
        });
        let check = |feature| rules.check(feature, || holds_scalable);
        let (is_scalable, anywhere, in_memory) = match *tables.type_kind(ty) {
            TypeKind::Vector { scalable, .. } => (scalable, None, None),
            TypeKind::Array { .. } => (holds_scalable, check(Feature::ScalableElements), None),
            TypeKind::Struct(_) | TypeKind::Named(_) => (
                holds_scalable,
                check(Feature::ScalableFields),
                check(Feature::ScalableStructsInMemory),
            ),
            _ => (false, None, None),
        };
        Needs {
            is_scalable,
            anywhere: inherited.or(anywhere),
            in_memory,
        }
    }

    pub(super) fn of_type(&self, ty: Type) -> Option<Feature> {
        self.0[ty.index()].anywhere
    }

    pub(super) fn of_inst(&self, tables: &Tables, body: &Body, inst: Inst) -> Option<Feature> {
        let data = body.inst(inst);
        let operands = body.operands(inst).iter().filter_map(|it| it.as_const());
        let types = operands.map(|it| tables.const_type(it));
        let mut types = types.chain(data.stored_type).chain([data.ty]);
        types.find_map(|ty| self.of_type(ty)).or_else(|| {
            let accessed = match data.opcode {
                Opcode::Alloca => data.stored_type?,
                Opcode::Load => data.ty,
                Opcode::Store => body.value_type(tables, body.operands(inst)[0]),
                _ => return None,
            };
            self.0[accessed.index()].in_memory
        })
    }
}
