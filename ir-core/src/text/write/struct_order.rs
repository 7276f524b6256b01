//! The order in which `llvm-dis` lists structs, for a module whose input had no order of its own.

use rustc_hash::FxHashSet;

use crate::{AttrList, Body, Const, ConstKind, Module, Symbol, Tables, Type, TypeKind, Value};

/// The structs by their first use, those without a name in front. Unused ones come last.
pub(super) fn by_first_use(module: &Module, symbols: &[Symbol]) -> Vec<Type> {
    let tables = &*module.tables;
    let mut structs = tables.named_structs();
    if structs.len() < 2 {
        return structs;
    }
    let mut search = Search {
        tables,
        is_seen: vec![false; tables.type_count()],
        ranks: vec![usize::MAX; tables.type_count()],
        found: 0,
        constants: vec![false; tables.const_count()],
        lists: FxHashSet::default(),
    };
    for &symbol in symbols {
        let data = tables.symbol(symbol);
        search.ty(data.value_type);
        search.attrs(data.function().map(|it| it.attrs).unwrap_or_default());
        data.constants().for_each(|it| search.constant(it));
        if let Some(body) = module
            .bodies
            .get(symbol)
            .filter(|_| search.found < structs.len())
        {
            search.body(body);
        }
    }
    structs.sort_by_key(|&ty| (tables.struct_name(ty).is_some(), search.ranks[ty.index()]));
    structs
}

/// Its lists are by type and by constant.
struct Search<'a> {
    tables: &'a Tables,
    is_seen: Vec<bool>,
    ranks: Vec<usize>,
    found: usize,
    constants: Vec<bool>,
    lists: FxHashSet<AttrList>,
}

impl Search<'_> {
    fn body(&mut self, body: &Body) {
        for inst in body.insts() {
            let data = body.inst(inst);
            self.ty(data.ty);
            let constants = body
                .operands(inst)
                .iter()
                .copied()
                .filter_map(Value::as_const);
            constants.for_each(|constant| self.constant(constant));
            match data.stored_type {
                _ if data.opcode.is_call() => self.attrs(self.tables.details(data.details).attrs),
                Some(ty) => self.ty(ty),
                None => {}
            }
        }
    }

    fn attrs(&mut self, list: AttrList) {
        let tables = self.tables;
        if self.lists.insert(list) {
            let attrs = (tables.attr_list(list).params.iter()).flat_map(|&set| tables.attrs(set));
            attrs
                .filter_map(|attr| attr.stored_type())
                .for_each(|ty| self.ty(ty));
        }
    }

    /// Constants nest no deeper than the printer can recurse.
    fn constant(&mut self, constant: Const) {
        if std::mem::replace(&mut self.constants[constant.index()], true) {
            return;
        }
        let kind = self.tables.const_kind(constant);
        if !matches!(kind, ConstKind::Symbol(_) | ConstKind::InlineAsm(_)) {
            self.ty(self.tables.const_type(constant));
        }
        if let ConstKind::Expr(expr) = kind {
            expr.stored_type.into_iter().for_each(|ty| self.ty(ty));
        }
        kind.operands().iter().for_each(|&it| self.constant(it));
    }

    fn ty(&mut self, root: Type) {
        if std::mem::replace(&mut self.is_seen[root.index()], true) {
            return;
        }
        let (mut stack, mut parts) = (vec![root], Vec::new());
        while let Some(ty) = stack.pop() {
            if let TypeKind::Named(_) = self.tables.type_kind(ty) {
                self.ranks[ty.index()] = self.found;
                self.found += 1;
            }
            self.tables.for_each_inner_type(ty, |part| parts.push(part));
            let is_new = |part: &Type| !std::mem::replace(&mut self.is_seen[part.index()], true);
            stack.extend(parts.drain(..).rev().filter(is_new));
        }
    }
}
