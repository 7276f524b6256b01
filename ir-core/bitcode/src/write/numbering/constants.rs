//! The order of constants.
//!
//! LLVM defines the constants of a body in that body, again and again. Here all are the module's,
//! so an operand takes one look-up and bodies share nothing that changes. An operand is counted
//! back from its instruction, so the most used constants come last.

use passmill_ir::{
    Const, ConstExpr, ConstKind, Module, Opcode, Symbol, SymbolKind, Tables, Type, TypeKind,
};

use super::tally::{List, Numbers, Tally};
use crate::write::error::{Llvm, Result, WriteError};

/// From this many uses in bodies, a plain constant is put near them.
const HOT_USES: u32 = 4;
/// The most elements that a `splat` is spelled out for.
const MAX_SPLAT_LEN: u32 = 1 << 24;

/// The constants to define, before they are ordered.
pub(super) struct Collector<'a> {
    module: &'a Module,
    llvm: Llvm,
    /// One more than how deep each is nested. Operands are defined first.
    depths: Numbers,
    defined: Vec<Const>,
    aliasee_count: Option<usize>,
    hot: Vec<(Const, u32)>,
    /// Each that is written as another constant, after any that this one is written as.
    replaced: Vec<(Const, Const)>,
    symbols: Vec<Const>,
    stack: Vec<(Const, Option<Const>)>,
}

/// The constants to define, and their numbers as values.
pub(in crate::write) struct Constants {
    pub(in crate::write) order: Vec<Const>,
    /// If there are aliases, how many of the first they need. These get a block of their own,
    /// because LLVM may look through an alias as it reads a constant that uses it.
    pub(in crate::write) aliasee_count: Option<usize>,
    /// The first definition of each, which other constants refer to.
    pub(in crate::write) first_numbers: Numbers,
    pub(super) numbers: Numbers,
}

impl<'a> Collector<'a> {
    pub(super) fn new(module: &'a Module, llvm: Llvm) -> Self {
        Self {
            module,
            llvm,
            depths: Numbers::default(),
            defined: Vec::new(),
            aliasee_count: None,
            hot: Vec::new(),
            replaced: Vec::new(),
            symbols: Vec::new(),
            stack: Vec::new(),
        }
    }

    /// Adds what the aliases among `symbols` stand for. It is called first.
    pub(super) fn add_aliasees(&mut self, symbols: &[Symbol]) -> Result {
        for &symbol in symbols {
            let data = self.module.tables.symbol(symbol);
            if matches!(data.kind, SymbolKind::Alias(_)) {
                data.constants().try_for_each(|root| self.add(root))?;
                self.aliasee_count = Some(self.defined.len());
            }
        }
        Ok(())
    }

    /// Adds the operands of instructions. It is called last.
    pub(super) fn add_operands(&mut self, operands: &Tally<Const>) -> Result {
        let is_hot = |tables: &Tables, constant, uses| {
            use ConstKind::{Float, Int, Null, Poison, Undef, Zero};
            let kind = tables.const_kind(constant);
            uses >= HOT_USES && matches!(kind, Int(_) | Float(_) | Null | Undef | Poison | Zero)
        };
        for (constant, uses) in operands.iter() {
            match is_hot(&self.module.tables, constant, uses) {
                true => self.hot.push((constant, uses)),
                false => self.add(constant)?,
            }
        }
        Ok(())
    }

    /// Adds a constant and all that it is made of.
    pub(super) fn add(&mut self, root: Const) -> Result {
        let tables = &*self.module.tables;
        self.stack.push((root, None));
        while let Some((constant, written_as)) = self.stack.pop() {
            if self.depths.get(constant) != 0 {
                continue;
            }
            let Some(written_as) = written_as else {
                let written_as = self.replacement(constant)?.unwrap_or(constant);
                self.stack.push((constant, Some(written_as)));
                match written_as == constant {
                    true => {
                        let parts = parts(tables, constant).iter().rev();
                        self.stack.extend(parts.map(|&part| (part, None)));
                    }
                    false => self.stack.push((written_as, None)),
                }
                continue;
            };
            *self.depths.get_mut(constant) = if written_as == constant {
                match tables.const_as_symbol(constant) {
                    Some(_) => self.symbols.push(constant),
                    None => self.defined.push(constant),
                }
                let parts = parts(tables, constant).iter();
                1 + parts.map(|&part| self.depths.get(part)).max().unwrap_or(0)
            } else {
                self.replaced.push((constant, written_as));
                self.depths.get(written_as)
            };
        }
        Ok(())
    }

    /// What stands for a constant that has no record of its own.
    fn replacement(&self, constant: Const) -> Result<Option<Const>> {
        let tables = &*self.module.tables;
        let ty = tables.const_type(constant);
        match tables.const_kind(constant) {
            &ConstKind::Splat(element)
                if !(self.llvm.is_at_least(19) && is_number(tables, element)) =>
            {
                spell_out_splat(tables, ty, element).map(Some)
            }
            ConstKind::PtrAuth(operands) if operands.len() < 4 => {
                let defaults = [Type::I64, Type::PTR].map(|ty| tables.const_zero(ty));
                let missing = &defaults[operands.len().saturating_sub(2)..];
                let kind = ConstKind::PtrAuth([operands, missing].concat().into());
                Ok(Some(tables.intern_const(ty, kind)))
            }
            ConstKind::Expr(expr) if !expr.indices.is_empty() => match fold(tables, expr) {
                Some(folded) => Ok(Some(folded)),
                None => Err(WriteError::new(format_args!(
                    "bitcode cannot hold a constant '{}' of an expression",
                    expr.opcode.keyword()
                ))),
            },
            _ => Ok(None),
        }
    }

    /// Notes the types that the records name.
    pub(super) fn note_types(&self, types: &mut Tally<Type>) {
        let tables = &*self.module.tables;
        let hot = self.hot.iter().map(|(constant, _)| constant);
        for &constant in self.symbols.iter().chain(&self.defined).chain(hot) {
            types.note(tables.const_type(constant));
            match tables.const_kind(constant) {
                ConstKind::Expr(expr) => expr.stored_type.into_iter().for_each(|ty| types.note(ty)),
                ConstKind::InlineAsm(asm) => types.note(asm.function_type),
                &ConstKind::BlockAddress { function, .. } => {
                    types.note(tables.symbol_type(function));
                }
                _ => {}
            }
        }
    }

    /// Numbers the constants after the symbols. Those of one type stay together where they can,
    /// because a change of type takes a record.
    pub(super) fn finish(
        mut self,
        types: &List<Type>,
        symbol_numbers: &[Option<u32>],
        symbol_count: u32,
    ) -> Result<Constants> {
        let tables = &*self.module.tables;
        let ty = |constant| types.position(tables.const_type(constant)) as u32;
        for block in <[_; 2]>::from(self.defined.split_at_mut(self.aliasee_count.unwrap_or(0))) {
            block.sort_by_cached_key(|&constant| (self.depths.get(constant), ty(constant)));
        }
        self.hot
            .sort_by_cached_key(|&(constant, uses)| (uses.ilog2(), ty(constant)));

        let mut numbers = Numbers::default();
        for &constant in &self.symbols {
            let symbol = tables.const_as_symbol(constant);
            *numbers.get_mut(constant) =
                symbol
                    .and_then(|symbol| symbol_numbers[symbol.index()])
                    .ok_or_else(|| WriteError::invalid("it uses a symbol that is not in it"))?;
        }
        for (number, &constant) in (symbol_count..).zip(&self.defined) {
            *numbers.get_mut(constant) = number;
        }
        for &(constant, written_as) in &self.replaced {
            *numbers.get_mut(constant) = numbers.get(written_as);
        }
        let (first_numbers, mut order) = (numbers.clone(), self.defined);
        for &(constant, _) in &self.hot {
            *numbers.get_mut(constant) = symbol_count + order.len() as u32;
            order.push(constant);
        }
        Ok(Constants {
            order,
            aliasee_count: self.aliasee_count,
            first_numbers,
            numbers,
        })
    }
}

/// The constants that the record of `constant` refers to by number.
fn parts(tables: &Tables, constant: Const) -> &[Const] {
    match tables.const_kind(constant) {
        ConstKind::Splat(_) | ConstKind::Byte(_) => &[],
        ConstKind::Aggregate(members) if is_data(tables, tables.const_type(constant), members) => {
            &[]
        }
        kind => kind.operands(),
    }
}

/// Whether an aggregate's record holds the members themselves.
pub(in crate::write) fn is_data(tables: &Tables, ty: Type, members: &[Const]) -> bool {
    let (TypeKind::Array { element, .. } | TypeKind::Vector { element, .. }) =
        *tables.type_kind(ty)
    else {
        return false;
    };
    let is_simple = match *tables.type_kind(element) {
        TypeKind::Int(width) => matches!(width, 8 | 16 | 32 | 64),
        TypeKind::Float(kind) => kind.bits() <= 64,
        _ => false,
    };
    is_simple && members.iter().all(|&member| is_number(tables, member))
}

fn is_number(tables: &Tables, constant: Const) -> bool {
    matches!(
        tables.const_kind(constant),
        ConstKind::Int(_) | ConstKind::WideInt(_) | ConstKind::Float(_)
    )
}

fn spell_out_splat(tables: &Tables, ty: Type, element: Const) -> Result<Const> {
    match *tables.type_kind(ty) {
        TypeKind::Vector {
            len,
            scalable: true,
            ..
        } => {
            let expression = |opcode, operands: [Const; 3]| {
                tables.const_expr(ty, ConstExpr::new(opcode, &operands))
            };
            let (poison, zero) = (tables.const_poison(ty), tables.const_int(Type::I64, 0));
            let first = expression(Opcode::InsertElement, [poison, element, zero]);
            let mask = tables.const_zero(tables.vector_type(Type::I32, len, true));
            Ok(expression(Opcode::ShuffleVector, [first, poison, mask]))
        }
        TypeKind::Vector {
            len: len @ ..=MAX_SPLAT_LEN,
            ..
        } => Ok(tables.intern_const(ty, ConstKind::Aggregate(vec![element; len as usize].into()))),
        _ => Err(WriteError::new(format_args!(
            "a 'splat' may have at most {MAX_SPLAT_LEN} elements in bitcode"
        ))),
    }
}

/// The value of `extractvalue` or `insertvalue`, which LLVM also folds as it reads them.
fn fold(tables: &Tables, expr: &ConstExpr) -> Option<Const> {
    let member = |aggregate, &index: &u32| tables.const_member(aggregate, index.into());
    let aggregate = *expr.operands.first()?;
    let aggregate = match tables.const_kind(aggregate) {
        ConstKind::Expr(inner) if !inner.indices.is_empty() => fold(tables, inner)?,
        _ => aggregate,
    };
    match *expr.operands {
        [_] => expr.indices.iter().try_fold(aggregate, member),
        [_, value] => with_member(tables, aggregate, &expr.indices, value),
        _ => None,
    }
}

fn with_member(tables: &Tables, aggregate: Const, path: &[u32], value: Const) -> Option<Const> {
    let Some((&index, rest)) = path.split_first() else {
        return Some(value);
    };
    let ty = tables.const_type(aggregate);
    let count = tables
        .member_count(ty)
        .filter(|&count| count <= MAX_SPLAT_LEN.into())?;
    let members = (0..count).map(|index| tables.const_member(aggregate, index));
    let mut members: Box<[Const]> = members.collect::<Option<_>>()?;
    let member = members.get_mut(index as usize)?;
    *member = with_member(tables, *member, rest, value)?;
    Some(tables.intern_const(ty, ConstKind::Aggregate(members)))
}
