//! Alias scopes. What they and `noalias` parameters promise holds within one call only, so each
//! inlined copy needs scopes of its own.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::map::code::{Cursor, declare_intrinsic, intrinsic_called, pointer_source};
use crate::schema::intrinsics;
use crate::{
    Arg, AttrKind, AttrPlace, Body, Inst, Md, MdField, MdKind, MdNode, Opcode, Str, Tables, Value,
    ValueKind,
};

const KINDS: [&str; 2] = ["alias.scope", "noalias"];
const DECLARATION: &str = "experimental.noalias.scope.decl";

/// Gives the copies new scopes, in new domains, for those that the callee had.
pub(super) fn duplicate(tables: &Tables, body: &mut Body, insts: &[Inst]) {
    let kinds: SmallVec<[Str; 2]> = KINDS.iter().filter_map(|it| tables.find_str(it)).collect();
    let mut copies = Copies {
        tables,
        known: FxHashMap::default(),
    };
    for &inst in insts {
        for &kind in &kinds {
            if let Some(list) = body.attachment(inst, kind) {
                body.set_attachment(inst, kind, Some(copies.list(list)));
            }
        }
        if let Some(list) = body.operands(inst).first().and_then(|it| it.as_md_node())
            && intrinsic_called(tables, body, inst) == Some(DECLARATION.as_bytes())
        {
            body.set_operand(inst, 0, copies.list(list).into());
        }
    }
}

struct Copies<'a> {
    tables: &'a Tables,
    known: FxHashMap<MdNode, MdNode>,
}

impl Copies<'_> {
    fn list(&mut self, list: MdNode) -> MdNode {
        self.copy(list, |copies, mut scopes| {
            for scope in &mut scopes {
                *scope = scope
                    .as_node()
                    .map_or(*scope, |it| Md::Node(copies.scope(it)));
            }
            copies.tables.intern_md_tuple(&scopes)
        })
    }

    fn scope(&mut self, scope: MdNode) -> MdNode {
        self.copy(scope, |copies, mut parts| {
            if let Some(Md::Node(domain)) = parts.get_mut(1) {
                *domain = copies.copy(*domain, |copies, parts| {
                    anonymous(copies.tables, parts.get(1..).unwrap_or_default())
                });
            }
            anonymous(copies.tables, parts.get(1..).unwrap_or_default())
        })
    }

    fn copy(&mut self, node: MdNode, make: impl FnOnce(&mut Self, Vec<Md>) -> MdNode) -> MdNode {
        if let Some(&known) = self.known.get(&node) {
            return known;
        }
        let copy = make(self, self.tables.md_node(node).operands().collect());
        self.known.insert(node, copy);
        copy
    }
}

/// A scope or a domain that is its own name.
fn anonymous(tables: &Tables, rest: &[Md]) -> MdNode {
    tables.create_distinct_md_node(MdKind::Tuple, |own| {
        let operands = [Md::Node(own)].into_iter().chain(rest.iter().copied());
        operands.map(MdField::unnamed).collect()
    })
}

/// What the `noalias` parameters of a callee say of its loads and stores.
#[derive(Default)]
pub(super) struct Restricted {
    parameters: Vec<Arg>,
    /// Each access for which it is known what its pointer may be based on.
    accesses: FxHashMap<Value, Bases>,
}

type Bases = SmallVec<[Value; 2]>;

impl Restricted {
    pub(super) fn find(tables: &Tables, source: &Body) -> Self {
        let header = tables.symbol(source.function()).function();
        let list = header.map(|it| it.attrs).unwrap_or_default();
        let is_restricted = |arg: &Arg| {
            let attrs = tables.attrs_at(list, AttrPlace::Param(arg.index()));
            tables.has_attr(attrs, AttrKind::NoAlias)
        };
        let parameters: Vec<Arg> = source.args().filter(is_restricted).collect();
        // An LLVM without the declaration would keep the scopes when it unrolls a loop.
        let is_declarable = |row: &intrinsics::Intrinsic| tables.dialect.all_read(row.own);
        if parameters.is_empty() || !intrinsics::forms(DECLARATION).iter().any(is_declarable) {
            return Self::default();
        }
        let accesses = source.insts().filter_map(|inst| {
            let pointer = match (source.opcode(inst), source.operands(inst)) {
                (Opcode::Load, &[pointer]) | (Opcode::Store, &[_, pointer]) => pointer,
                _ => return None,
            };
            Some((inst.into(), bases(tables, source, pointer)?))
        });
        Self {
            parameters,
            accesses: accesses.collect(),
        }
    }

    /// Says the same by scopes, which are declared in front of `call`.
    pub(super) fn annotate(
        mut self,
        tables: &mut Tables,
        body: &mut Body,
        call: Inst,
        copies: &[(Value, Value)],
    ) {
        let accesses = &self.accesses;
        (self.parameters).retain(|&arg| accesses.values().any(|it| it.contains(&arg.into())));
        if self.parameters.is_empty() || self.accesses.len() < 2 {
            return;
        }
        let declaration = declare_intrinsic(tables, DECLARATION, &[]);
        let domain = Md::Node(anonymous(tables, &[]));
        let mut scopes = Vec::new();
        for &parameter in &self.parameters {
            let scope = Md::Node(anonymous(tables, &[domain]));
            let list = tables.intern_md_tuple(&[scope]).into();
            Cursor::before(body, call).call(tables, body, declaration, &[list]);
            scopes.push((Value::from(parameter), scope));
        }
        for (original, copy) in copies {
            let (Some(bases), Some(inst)) = (self.accesses.get(original), copy.as_inst()) else {
                continue;
            };
            let (mut within, outside): (Vec<_>, Vec<_>) =
                scopes.iter().partition(|(arg, _)| bases.contains(arg));
            // It may be through another pointer, of which its scopes would say too much.
            if within.len() < bases.len() {
                within.clear();
            }
            for (kind, added) in KINDS.into_iter().zip([within, outside]) {
                add_scopes(tables, body, inst, tables.intern(kind), &added);
            }
        }
    }
}

fn add_scopes(tables: &Tables, body: &mut Body, inst: Inst, kind: Str, added: &[(Value, Md)]) {
    if !added.is_empty() {
        let old = body.attachment(inst, kind).into_iter();
        let old = old.flat_map(|list| tables.md_node(list).operands());
        let all: Vec<Md> = old.chain(added.iter().map(|it| it.1)).collect();
        body.set_attachment(inst, kind, Some(tables.intern_md_tuple(&all)));
    }
}

/// The parameters, allocas and symbols that a pointer may be based on, if nothing else is.
fn bases(tables: &Tables, body: &Body, pointer: Value) -> Option<Bases> {
    const MOST_VALUES: usize = 16;
    let mut seen = SmallVec::<[Value; MOST_VALUES]>::new();
    let (mut pending, mut bases) = (vec![pointer], Bases::new());
    while let Some(value) = pending.pop() {
        if seen.contains(&value) {
            continue;
        }
        (seen.len() < MOST_VALUES).then(|| seen.push(value))?;
        tables.address_space(body.value_type(tables, value))?;
        match value.kind() {
            ValueKind::Inst(inst) => match body.opcode(inst) {
                Opcode::Alloca => bases.push(value),
                Opcode::Select => pending.extend(body.operands(inst).iter().skip(1)),
                Opcode::Phi => pending.extend(body.phi_entries(inst).map(|it| it.0)),
                _ => pending.push(pointer_source(body, value)?),
            },
            _ => bases.push(value),
        }
    }
    Some(bases)
}
