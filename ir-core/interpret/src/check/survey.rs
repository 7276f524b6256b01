//! How a module uses each of its symbols.

use passmill_ir::schema::Access;
use passmill_ir::{
    AttrPlace, Body, Const, ConstKind, Inst, Module, Opcode, Symbol, Tables, Value, ValueKind,
    effects,
};
use rustc_hash::FxHashSet;

/// What is certain to be done with a symbol somewhere.
#[derive(Clone, Debug, Default)]
pub(super) struct Uses {
    pub(super) access: Access,
    /// It is used other than by a call of it.
    pub(super) is_mentioned: bool,
    /// Its address goes where a compiler does not follow it.
    pub(super) escapes: bool,
    /// Some call of it says that it writes nothing.
    pub(super) is_called_as_pure: bool,
    /// The functions that call or mention it.
    pub(super) users: Vec<Symbol>,
    pub(super) calls: Vec<(Symbol, Inst)>,
}

pub(super) struct Survey<'m> {
    tables: &'m Tables,
    uses: Vec<Uses>,
}

impl<'m> Survey<'m> {
    pub(super) fn of(module: &'m Module) -> Self {
        let tables = &*module.tables;
        let mut survey = Self {
            tables,
            uses: vec![Uses::default(); tables.symbol_count()],
        };
        let mut seen = FxHashSet::default();
        for constant in tables
            .symbols()
            .flat_map(|it| tables.symbol(it).constants())
        {
            for symbol in symbols_in(tables, constant, &mut seen) {
                survey.uses[symbol.index()].is_mentioned = true;
                survey.uses[symbol.index()].escapes = true;
            }
        }
        for body in module.bodies.in_order(tables) {
            let mut seen = FxHashSet::default();
            body.insts()
                .for_each(|inst| survey.note(body, inst, &mut seen));
        }
        survey
    }

    pub(super) fn uses(&self, symbol: Symbol) -> &Uses {
        &self.uses[symbol.index()]
    }

    fn note_user(&mut self, symbol: Symbol, user: Symbol) -> &mut Uses {
        let uses = &mut self.uses[symbol.index()];
        if uses.users.last() != Some(&user) {
            uses.users.push(user);
        }
        uses
    }

    fn note(&mut self, body: &Body, inst: Inst, seen: &mut FxHashSet<Const>) {
        let (tables, data) = (self.tables, body.inst(inst));
        let mut operands = body.operands(inst);
        let mut intrinsic: &[u8] = b"";
        if let Some(callee) = effects::callee_behind_casts(tables, body, inst) {
            let attrs = tables.attrs_at(tables.details(data.details).attrs, AttrPlace::Function);
            let uses = self.note_user(callee, body.function());
            uses.is_called_as_pure |= !tables
                .stated_memory(attrs)
                .anywhere()
                .contains(Access::WRITE);
            uses.calls.push((body.function(), inst));
            operands = &operands[..operands.len() - 1];
            intrinsic = tables
                .symbol_name_bytes(callee)
                .strip_prefix(b"llvm.")
                .unwrap_or_default();
        }
        for (position, &operand) in operands.iter().enumerate() {
            for symbol in operand
                .as_const()
                .map_or(Vec::new(), |it| symbols_in(tables, it, seen))
            {
                self.note_user(symbol, body.function()).is_mentioned = true;
            }
            let access = match (data.opcode, position) {
                (Opcode::Load, _) => Some(Access::READ),
                (Opcode::Store, 1) => Some(Access::WRITE),
                (Opcode::Call, 0) if intrinsic.starts_with(b"mem") => Some(Access::WRITE),
                (Opcode::Call, 1) if intrinsic.starts_with(b"mem") => Some(Access::READ),
                (Opcode::Store | Opcode::Call | Opcode::Invoke | Opcode::Ret, _)
                    if intrinsic.is_empty() =>
                {
                    None
                }
                _ => continue,
            };
            if let Some(symbol) = base(tables, body, operand)
                .as_const()
                .and_then(|it| tables.const_as_symbol(it))
            {
                let uses = &mut self.uses[symbol.index()];
                uses.access |= access.unwrap_or_default();
                uses.escapes |= access.is_none();
            }
        }
    }
}

/// The symbols in a constant, leaving out the parts that are in `seen` already.
pub(super) fn symbols_in(tables: &Tables, root: Const, seen: &mut FxHashSet<Const>) -> Vec<Symbol> {
    let (mut pending, mut symbols) = (
        smallvec::SmallVec::<[Const; 4]>::from_slice(&[root]),
        Vec::new(),
    );
    while let Some(constant) = pending.pop() {
        match tables.const_kind(constant) {
            ConstKind::Int(_) => {}
            _ if !seen.insert(constant) => {}
            &ConstKind::Symbol(symbol) => symbols.push(symbol),
            kind => pending.extend_from_slice(kind.operands()),
        }
    }
    symbols
}

/// What a pointer is an offset from.
pub(super) fn base(tables: &Tables, body: &Body, pointer: Value) -> Value {
    let is_offset = |opcode| {
        matches!(
            opcode,
            Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast
        )
    };
    let source = |value: &Value| match value.kind() {
        ValueKind::Inst(inst) if is_offset(body.opcode(inst)) => Some(body.operands(inst)[0]),
        ValueKind::Const(constant) => match tables.const_kind(constant) {
            ConstKind::Expr(expr) if is_offset(expr.opcode) => Some(expr.operands[0].into()),
            _ => None,
        },
        _ => None,
    };
    std::iter::successors(Some(pointer), source)
        .take(16)
        .last()
        .unwrap_or(pointer)
}
