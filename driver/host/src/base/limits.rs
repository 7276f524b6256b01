//! Keeps a plugin from building what the reader would refuse, or the writer could not finish.

use passmill_ir::text::MAX_NESTING;
use passmill_ir::{Const, Tables, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::misuse::Result;

/// The most parts that a type or constant may have when it is written out. Parts can be shared,
/// so a few calls could otherwise describe more text than any disk holds.
pub(crate) const MAX_PARTS: u64 = 1 << 26;

/// How deep and how large something is when it is written out.
#[derive(Clone, Copy)]
struct Extent {
    depth: u32,
    parts: u64,
}

impl Extent {
    const LEAF: Self = Self { depth: 0, parts: 1 };

    fn containing(self, inner: Self) -> Self {
        Self {
            depth: self.depth.max(inner.depth + 1),
            parts: self.parts.saturating_add(inner.parts),
        }
    }

    fn check(self, what: &str) -> Result<()> {
        require!(
            self.depth < MAX_NESTING,
            "the {what} is nested more than {MAX_NESTING} deep"
        );
        require!(
            self.parts <= MAX_PARTS,
            "the {what} has more than {MAX_PARTS} parts"
        );
        Ok(())
    }
}

/// The extents that have been needed so far.
#[derive(Default)]
pub(crate) struct Extents {
    types: std::cell::RefCell<FxHashMap<Type, Extent>>,
    constants: std::cell::RefCell<FxHashMap<Const, Extent>>,
}

impl Extents {
    pub(crate) fn check_type(&self, tables: &Tables, ty: Type) -> Result<Type> {
        self.of_type(tables, ty).check("type").map(|()| ty)
    }

    pub(crate) fn check_const(&self, tables: &Tables, constant: Const) -> Result<Const> {
        self.of_const(tables, constant)
            .check("constant")
            .map(|()| constant)
    }

    /// How many parts a constant has when it is written out.
    pub(crate) fn parts(&self, tables: &Tables, constant: Const) -> u64 {
        self.of_const(tables, constant).parts
    }

    fn of_type(&self, tables: &Tables, ty: Type) -> Extent {
        if matches!(tables.type_kind(ty), TypeKind::Named(_) | TypeKind::Int(_)) {
            return Extent::LEAF;
        } else if let Some(&extent) = self.types.borrow().get(&ty) {
            return extent;
        }
        let mut extent = Extent::LEAF;
        tables.for_each_inner_type(ty, |inner| {
            extent = extent.containing(self.of_type(tables, inner))
        });
        self.types.borrow_mut().insert(ty, extent);
        extent
    }

    fn of_const(&self, tables: &Tables, constant: Const) -> Extent {
        let operands = tables.const_kind(constant).operands();
        if operands.is_empty() {
            return self.of_type(tables, tables.const_type(constant));
        } else if let Some(&extent) = self.constants.borrow().get(&constant) {
            return extent;
        }
        let inner = operands
            .iter()
            .map(|&operand| self.of_const(tables, operand));
        let extent = inner.fold(Extent::LEAF, Extent::containing);
        self.constants.borrow_mut().insert(constant, extent);
        extent
    }
}

/// Whether `fields` hold `named` by value, at any depth.
pub(crate) fn contains_by_value(tables: &Tables, fields: &[Type], named: Type) -> bool {
    let (mut pending, mut seen) = (fields.to_vec(), FxHashSet::default());
    while let Some(ty) = pending.pop() {
        if ty == named {
            return true;
        } else if tables.address_space(ty).is_none() && seen.insert(ty) {
            tables.for_each_inner_type(ty, |inner| pending.push(inner));
        }
    }
    false
}
