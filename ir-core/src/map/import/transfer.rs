//! Carrying constants, attributes, metadata and bodies from one module's tables to another's.

use rustc_hash::FxHashMap;

use crate::map::casts::{cast_constant, strip_bitcast};
use crate::map::inst_ids;
use crate::map::substitution::{is_pure_cast, map_attr_sets, stored_type_mut};
use crate::schema::Feature;
use crate::{
    Attachment, AttrData, AttrList, AttrSet, AttrValue, Body, CallingConv, Comdat, Const,
    ConstExpr, ConstKind, Md, MdField, MdKind, MdName, MdNode, Opcode, Str, Symbol, SymbolData,
    SymbolKind, Tables, Term, Type, Value, ValueKind,
};

/// The module's id for each id of the source. Each table is by the source's index.
pub(super) struct Transfer<'a> {
    source: &'a Tables,
    strings: Vec<Str>,
    types: Vec<Type>,
    symbols: Vec<Option<Symbol>>,
    /// The symbols that get the source's definition, if that has one.
    is_taken: Vec<bool>,
    /// The name that each comdat's key has got, which the comdat must have too.
    keys: FxHashMap<Comdat, Str>,
    constants: Vec<Const>,
    /// The constants that name an erased symbol. Only nodes may still have them.
    is_dead: Vec<bool>,
    nodes: Vec<Option<MdNode>>,
}

/// What stands for the address of a block whose function has lost its body, as in LLVM.
pub(super) fn lost_block_address(tables: &Tables, ty: Type) -> Const {
    tables.const_expr(ty, ConstExpr::new(Opcode::IntToPtr, &[Const::I32_ONE]))
}

impl<'a> Transfer<'a> {
    /// Takes the strings and attributes across, which is all that symbols need at first.
    pub(super) fn new(tables: &Tables, source: &'a Tables, types: Vec<Type>) -> Self {
        let strings = (0..).map_while(|index| source.str_from_index(index));
        Self {
            source,
            strings: strings
                .map(|string| tables.intern(source.bytes(string)))
                .collect(),
            types,
            symbols: vec![None; source.symbol_count()],
            is_taken: vec![false; source.symbol_count()],
            keys: FxHashMap::default(),
            constants: Vec::new(),
            is_dead: Vec::new(),
            nodes: vec![None; source.md_node_count()],
        }
    }

    pub(super) fn resolve(
        &mut self,
        tables: &Tables,
        theirs: Symbol,
        ours: Symbol,
        is_taken: bool,
    ) {
        let (source, data) = (self.source, self.source.symbol(theirs));
        if let (Some(comdat), Some(name)) = (data.comdat, tables.symbol_name(ours))
            && source.symbol_name(theirs) == Some(source.comdat(comdat).name)
        {
            self.keys.insert(comdat, name);
        }
        self.is_taken[theirs.index()] = is_taken && !self.source.is_declaration(theirs);
        self.symbols[theirs.index()] = Some(ours);
    }

    /// Takes the constants across, and the metadata that `roots` lead to, once every symbol is
    /// resolved and has its type.
    pub(super) fn finish(&mut self, tables: &mut Tables, roots: Vec<MdNode>) {
        for constant in (0..self.source.const_count()).map(Const::new) {
            let is_dead = match self.source.const_kind(constant) {
                ConstKind::Symbol(symbol) => self.symbols[symbol.index()].is_none(),
                kind => kind.operands().iter().any(|it| self.is_dead[it.index()]),
            };
            self.is_dead.push(is_dead);
            self.constants.push(match is_dead {
                true => Const::NONE,
                false => self.make_constant(tables, constant),
            });
        }
        let mut is_entered = vec![false; self.nodes.len()];
        for root in roots {
            self.make_nodes(tables, root, &mut is_entered);
        }
    }

    pub(super) fn string(&self, string: Str) -> Str {
        self.strings[string.index()]
    }

    pub(super) fn ty(&self, ty: Type) -> Type {
        self.types[ty.index()]
    }

    pub(super) fn constant(&self, constant: Const) -> Const {
        self.constants[constant.index()]
    }

    pub(super) fn node(&self, node: MdNode) -> MdNode {
        self.nodes[node.index()].expect("a node is made before its users")
    }

    fn strings<'s>(&self, strings: impl IntoIterator<Item = &'s mut Option<Str>>) {
        for string in strings.into_iter().flatten() {
            *string = self.string(*string);
        }
    }

    /// The constant, cast to the type that its users expect.
    fn make_constant(&self, tables: &Tables, old: Const) -> Const {
        let expected = self.ty(self.source.const_type(old));
        let mut kind = self.source.const_kind(old).clone();
        (kind.operands_mut().iter_mut()).for_each(|operand| *operand = self.constant(*operand));
        if let Some(stored) = stored_type_mut(&mut kind) {
            *stored = self.ty(*stored);
        }
        let ty = match &mut kind {
            ConstKind::Symbol(symbol) => {
                *symbol = self.symbols[symbol.index()].expect("the constant is not dead");
                tables.symbol_type(*symbol)
            }
            ConstKind::BlockAddress { function, .. } => {
                let ours = self.symbols[function.index()];
                let Some(ours) = ours.filter(|_| self.is_taken[function.index()]) else {
                    return lost_block_address(tables, expected);
                };
                *function = ours;
                expected
            }
            ConstKind::DsoLocalEquivalent(symbol) | ConstKind::NoCfi(symbol) => {
                *symbol = strip_bitcast(tables, *symbol);
                tables.const_type(*symbol)
            }
            ConstKind::InlineAsm(asm) => {
                (asm.text, asm.constraints) = (self.string(asm.text), self.string(asm.constraints));
                expected
            }
            ConstKind::Expr(expr)
                if is_pure_cast(expr.opcode) && tables.const_type(expr.operands[0]) == expected =>
            {
                return expr.operands[0];
            }
            _ => expected,
        };
        cast_constant(tables, tables.intern_const(ty, kind), expected)
    }

    /// Makes a node after those that it mentions, so that it can be uniqued. One that is met
    /// again on a cycle is made empty there, and filled in its turn.
    fn make_nodes(&mut self, tables: &mut Tables, root: MdNode, is_entered: &mut [bool]) {
        let source = self.source;
        let mut stack = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(node) = next
                .take()
                .filter(|node| self.nodes[node.index()].is_none())
            {
                let data = source.md_node(node);
                let is_cycle = std::mem::replace(&mut is_entered[node.index()], true);
                if is_cycle || data.is_distinct() {
                    let kind = self.node_kind(data.kind());
                    self.nodes[node.index()] =
                        Some(tables.create_md_node(kind, data.is_distinct(), |_| Vec::new()));
                }
                if !is_cycle {
                    stack.push((node, data.operands().filter_map(Md::as_node)));
                }
            }
            let Some((node, operands)) = stack.last_mut() else {
                return;
            };
            next = operands.next();
            if next.is_none() {
                let (index, data) = (node.index(), source.md_node(*node));
                let field = |field: &MdField| {
                    let name = match field.name() {
                        MdName::Unknown(name) => MdName::Unknown(self.string(name)),
                        name @ (MdName::None | MdName::Known(_)) => name,
                    };
                    MdField::new(
                        name,
                        match field.value() {
                            Md::Const(constant) if self.is_dead[constant.index()] => Md::Null,
                            value => self.metadata(value),
                        },
                    )
                };
                let fields: Vec<_> = data.fields().iter().map(field).collect();
                let kind = self.node_kind(data.kind());
                match self.nodes[index] {
                    Some(made) => tables.set_md_fields(made, &fields),
                    None => self.nodes[index] = Some(tables.intern_md_node(kind, &fields)),
                }
                stack.pop();
            }
        }
    }

    fn node_kind(&self, kind: MdKind) -> MdKind {
        match kind {
            MdKind::Unknown(name) => MdKind::Unknown(self.string(name)),
            MdKind::Tuple | MdKind::Debug(_) => kind,
        }
    }

    fn metadata(&self, metadata: Md) -> Md {
        match metadata {
            Md::Node(node) => Md::Node(self.node(node)),
            Md::String(string) => Md::String(self.string(string)),
            Md::Wide(bytes) => Md::Wide(self.string(bytes)),
            Md::Verbatim(text) => Md::Verbatim(self.string(text)),
            Md::Const(constant) => Md::Const(self.constant(constant)),
            Md::Null | Md::Int(_) | Md::Bool(_) | Md::Named(_) | Md::Flags(_) => metadata,
        }
    }

    fn attachments(&self, attachments: &[Attachment]) -> Vec<Attachment> {
        let transfer = |old: &Attachment| Attachment {
            kind: self.string(old.kind),
            node: self.node(old.node),
        };
        attachments.iter().map(transfer).collect()
    }

    fn convention(&self, convention: &mut CallingConv) {
        if let CallingConv::Unknown(name) = convention {
            *name = self.string(*name);
        }
    }

    /// The reader limits how deeply terms nest.
    fn term(&self, term: &Term) -> Term {
        let all = |terms: &[Term]| terms.iter().map(|term| self.term(term)).collect();
        match term {
            Term::Int(number) => Term::Int(*number),
            Term::Word(word) => Term::Word(self.string(*word)),
            Term::String(string) => Term::String(self.string(*string)),
            Term::Type(ty) => Term::Type(self.ty(*ty)),
            Term::Labeled(label, term) => {
                Term::Labeled(self.string(*label), self.term(term).into())
            }
            Term::List(terms) => Term::List(all(terms)),
            Term::Sequence(terms) => Term::Sequence(all(terms)),
            Term::Bracketed(terms) => Term::Bracketed(all(terms)),
        }
    }

    fn attr_set(&self, tables: &Tables, set: AttrSet) -> AttrSet {
        let terms = |terms: &[Term]| terms.iter().map(|term| self.term(term)).collect();
        let transfer = |&attr| {
            tables.intern_attr(match self.source.attr(attr) {
                AttrData::Unknown(name, args) => AttrData::Unknown(self.string(*name), terms(args)),
                AttrData::Known(kind, AttrValue::Text(args)) => {
                    AttrData::Known(*kind, AttrValue::Text(terms(args)))
                }
                known @ AttrData::Known(..) => {
                    let mut copy = known.clone();
                    copy.for_each_type_mut(&mut |ty| *ty = self.ty(*ty));
                    copy
                }
                &AttrData::String { key, value } => AttrData::String {
                    key: self.string(key),
                    value: self.string(value),
                },
            })
        };
        tables.intern_attr_set(
            &self
                .source
                .attr_set(set)
                .iter()
                .map(transfer)
                .collect::<Vec<_>>(),
        )
    }

    pub(super) fn attr_list(&self, tables: &Tables, list: AttrList) -> AttrList {
        tables.intern_attr_list(map_attr_sets(self.source.attr_list(list), |set| {
            self.attr_set(tables, set)
        }))
    }

    /// All of a symbol but its name and its type.
    pub(super) fn symbol_data(&self, tables: &mut Tables, old: &SymbolData) -> SymbolData {
        let mut data = old.clone();
        data.offset = None;
        data.attachments = self.attachments(&old.attachments);
        data.comdat = old.comdat.map(|comdat| {
            let theirs = self.source.comdat(comdat);
            let name = self
                .keys
                .get(&comdat)
                .copied()
                .unwrap_or(self.string(theirs.name));
            (tables.find_comdat(tables.bytes(name)))
                .unwrap_or_else(|| tables.set_comdat(name, theirs.kind))
        });
        self.strings([&mut data.section, &mut data.partition]);
        (data.constants_mut()).for_each(|constant| *constant = self.constant(*constant));
        match &mut data.kind {
            SymbolKind::Function(function) => {
                function.is_implicit &= tables.dialect.all_read(Feature::UndeclaredIntrinsics);
                self.strings([&mut function.gc]);
                self.convention(&mut function.calling_conv);
                function.attrs = self.attr_list(tables, function.attrs);
            }
            SymbolKind::Variable(variable) => {
                self.strings([&mut variable.code_model]);
                variable.attrs = self.attr_set(tables, variable.attrs);
            }
            SymbolKind::Alias(_) | SymbolKind::IFunc(_) => {}
        }
        data
    }

    pub(super) fn body(&self, tables: &Tables, body: &mut Body) {
        body.forget_offsets();
        for arg in body.args() {
            body.set_arg_type(arg, self.ty(body.arg_type(arg)));
        }
        for inst in inst_ids(body) {
            let data = body.inst_mut(inst);
            data.ty = self.ty(data.ty);
            data.stored_type = data.stored_type.map(|ty| self.ty(ty));
            data.debug_loc = data.debug_loc.map(|node| self.node(node));
            let mut details = self.source.details(data.details).clone();
            self.strings([&mut details.sync_scope]);
            self.convention(&mut details.calling_conv);
            details.attrs = self.attr_list(tables, details.attrs);
            (details.bundles.iter_mut()).for_each(|bundle| bundle.tag = self.string(bundle.tag));
            data.details = tables.intern_details(details);
            body.set_attachments(inst, &self.attachments(body.attachments(inst)));
            for position in 0..body.operands(inst).len() {
                let old = body.operands(inst)[position];
                let new = match old.kind() {
                    ValueKind::Const(constant) => self.constant(constant).into(),
                    ValueKind::Metadata(metadata) => {
                        Value::metadata(self.metadata(metadata)).unwrap_or(old)
                    }
                    _ => old,
                };
                body.set_operand(inst, position, new);
            }
        }
    }
}
