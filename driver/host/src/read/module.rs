//! The properties of the module.

use indexmap::IndexSet;
use passmill_abi::{Kind, Property};
use passmill_ir::data_layout::DataLayout;
use passmill_ir::{
    AttrList, AttrSet, Const, ConstKind, DebugFormat, Md, MdNode, Module, Symbol, Tables, Type,
    Value, ValueKind,
};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Answer, unknown_property};
use crate::handle::Entity;
use crate::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    pub(super) fn read_module(&self, property: Property) -> Result<Answer<'_>> {
        let (tables, settings) = (self.tables(), self.shared.settings);
        let (header, layout) = (&tables.header, self.data_layout());
        let symbols = |kind| {
            let symbols = self.symbols().map(Entity::Symbol);
            Answer::entities(symbols.filter(|&symbol| self.kind_of(symbol) == kind))
        };
        Ok(match property {
            Property::FUNCTIONS => symbols(Kind::FUNCTION),
            Property::VARIABLES => symbols(Kind::VARIABLE),
            Property::ALIASES => symbols(Kind::ALIAS),
            Property::IFUNCS => symbols(Kind::IFUNC),
            Property::COMDATS => Answer::entities(tables.comdats().map(Entity::Comdat)),
            Property::NAMED_METADATA => Answer::entities(self.named_metadata()),
            Property::TYPES => {
                let types = used_types(self.module()?, tables.named_structs(), &|_| true);
                Answer::entities(types.into_iter().map(Entity::Type))
            }
            Property::TRIPLE => Answer::text(header.triple.as_deref()),
            Property::DATA_LAYOUT => Answer::text(header.data_layout.as_deref()),
            Property::SOURCE_FILENAME => Answer::text(header.source_filename.as_deref()),
            Property::ASSEMBLY => {
                let lines = header.asm.iter().flat_map(|line| line.iter().chain(b"\n"));
                Answer::owned_text((!header.asm.is_empty()).then(|| lines.copied().collect()))
            }
            Property::OLDEST_LLVM => Answer::Number((*self.versions().start()).into()),
            Property::NEWEST_LLVM => Answer::Number((*self.versions().end()).into()),
            Property::TYPED_POINTERS => Answer::truth(tables.dialect.has_typed_pointers()),
            Property::DEBUG_RECORDS => {
                Answer::truth(tables.dialect.debug_format == DebugFormat::Records)
            }
            Property::WHOLE_PROGRAM => Answer::truth(settings.whole_program),
            Property::REMARKS_WANTED => Answer::truth(settings.remarks_wanted),
            Property::KNOWS_SIZES => Answer::truth(layout.is_some()),
            Property::BIG_ENDIAN => Answer::truth(layout.is_some_and(DataLayout::is_big_endian)),
            Property::ALLOCA_SPACE => Answer::number(layout.map(DataLayout::alloca_address_space)),
            Property::PROGRAM_SPACE => {
                Answer::number(layout.map(DataLayout::program_address_space))
            }
            Property::GLOBAL_SPACE => Answer::number(layout.map(DataLayout::global_address_space)),
            Property::NATIVE_WIDTHS => {
                Answer::numbers(layout.map_or(&[], DataLayout::native_int_widths))
            }
            _ => return Err(unknown_property()),
        })
    }

    pub(crate) fn named_metadata(&self) -> impl Iterator<Item = Entity> {
        let all = (0..self.tables().named_metadata.len() as u32).map(Entity::Named);
        all.filter(|&named| self.name_of(named) != Some(b""))
    }
}

/// `roots`, the types that the module mentions, and all that those are made of, as first met.
/// Only the symbols for which `counts` holds are looked into.
pub(crate) fn used_types(
    module: &Module,
    roots: Vec<Type>,
    counts: &dyn Fn(Symbol) -> bool,
) -> IndexSet<Type, FxBuildHasher> {
    let tables = &module.tables;
    let mut walk = TypeWalk {
        tables,
        types: roots.into_iter().collect(),
        pending: Vec::new(),
        seen: FxHashSet::default(),
    };
    for symbol in tables.symbols().filter(|&symbol| counts(symbol)) {
        let data = tables.symbol(symbol);
        walk.types
            .extend([data.value_type, tables.symbol_type(symbol)]);
        data.constants()
            .for_each(|constant| walk.add(Part::Const(constant)));
        data.attachments
            .iter()
            .for_each(|attachment| walk.add(Part::Node(attachment.node)));
        data.function()
            .into_iter()
            .for_each(|function| walk.add(Part::Attrs(function.attrs)));
        let Some(body) = module.bodies.get(symbol) else {
            continue;
        };
        for inst in body.insts() {
            let data = body.inst(inst);
            walk.types
                .extend(data.stored_type.into_iter().chain([data.ty]));
            walk.add(Part::Attrs(tables.details(data.details).attrs));
            body.attachments(inst)
                .iter()
                .for_each(|attachment| walk.add(Part::Node(attachment.node)));
            for operand in body.operands(inst) {
                let wrapped = body
                    .as_metadata_wrapper(*operand)
                    .map(|wrapper| body.operands(wrapper));
                wrapped
                    .unwrap_or(std::slice::from_ref(operand))
                    .iter()
                    .for_each(|&value| walk.add_value(value));
            }
        }
    }
    let named = tables
        .named_metadata
        .iter()
        .flat_map(|named| &named.operands);
    named.for_each(|&node| walk.add(Part::Node(node)));
    walk.finish()
}

/// Something other than a type that can have types in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Const(Const),
    Node(MdNode),
    Attrs(AttrList),
}

struct TypeWalk<'a> {
    tables: &'a Tables,
    types: IndexSet<Type, FxBuildHasher>,
    pending: Vec<Part>,
    seen: FxHashSet<Part>,
}

impl TypeWalk<'_> {
    fn add(&mut self, part: Part) {
        if self.seen.insert(part) {
            self.pending.push(part);
        }
    }

    fn add_value(&mut self, value: Value) {
        match value.kind() {
            ValueKind::Const(constant) => self.add(Part::Const(constant)),
            ValueKind::Metadata(metadata) => self.add_metadata(metadata),
            _ => {}
        }
    }

    fn add_metadata(&mut self, metadata: Md) {
        match metadata {
            Md::Const(constant) => self.add(Part::Const(constant)),
            Md::Node(node) => self.add(Part::Node(node)),
            _ => {}
        }
    }

    fn add_attrs(&mut self, set: AttrSet) {
        let terms = self
            .tables
            .attr_set(set)
            .iter()
            .flat_map(|&attr| self.tables.attr(attr).args());
        for term in terms {
            term.clone()
                .for_each_type_mut(&mut |ty| _ = self.types.insert(*ty));
        }
    }

    fn finish(mut self) -> IndexSet<Type, FxBuildHasher> {
        let tables = self.tables;
        while let Some(part) = self.pending.pop() {
            match part {
                Part::Const(constant) => {
                    let kind = tables.const_kind(constant);
                    if tables
                        .const_as_symbol(constant)
                        .is_some_and(|symbol| tables.is_erased_symbol(symbol))
                    {
                        continue;
                    }
                    self.types.insert(tables.const_type(constant));
                    self.types.extend(match kind {
                        ConstKind::Expr(expr) => expr.stored_type,
                        ConstKind::InlineAsm(asm) => Some(asm.function_type),
                        _ => None,
                    });
                    kind.operands()
                        .iter()
                        .for_each(|&operand| self.add(Part::Const(operand)));
                }
                Part::Node(node) => tables
                    .md_node(node)
                    .operands()
                    .for_each(|operand| self.add_metadata(operand)),
                Part::Attrs(list) => {
                    let list = tables.attr_list(list);
                    [list.function, list.result]
                        .iter()
                        .chain(&list.params)
                        .for_each(|&set| self.add_attrs(set));
                }
            }
        }
        let mut position = 0;
        while let Some(&ty) = self.types.get_index(position) {
            tables.for_each_inner_type(ty, |inner| _ = self.types.insert(inner));
            position += 1;
        }
        self.types
    }
}
