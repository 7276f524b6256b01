//! Telling what has changed between two modules, whose ids have nothing in common.

use std::hash::{Hash, Hasher};

use passmill_ir::text::Printer;
use passmill_ir::{
    AttrList, AttrPlace, Block, Body, CallingConv, Const, Inst, Md, Module, Tables, Type, Value,
    ValueKind,
};
use rustc_hash::{FxHashMap, FxHasher};

use crate::world::key_of;

/// Hashes of what a function says, names and debug information aside.
pub(super) struct Fingerprint {
    pub(super) whole: u64,
    /// That of a block does not depend on how the values of other blocks are numbered.
    pub(super) blocks: Vec<(Block, u64)>,
}

pub(super) struct Fingerprinter<'m> {
    tables: &'m Tables,
    printer: Printer<'m>,
    types: FxHashMap<Type, u64>,
    constants: FxHashMap<Const, u64>,
    attrs: FxHashMap<AttrList, u64>,
}

impl<'m> Fingerprinter<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self {
            tables: &module.tables,
            printer: Printer::for_module(module),
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            attrs: FxHashMap::default(),
        }
    }

    fn ty(&mut self, ty: Type) -> u64 {
        *self.types.entry(ty).or_insert_with(|| {
            let fields = self.tables.struct_body(ty).map_or(&[][..], |it| &it.fields);
            let spelled = fields.iter().chain([&ty]).map(|&it| self.printer.ty(it));
            key_of(spelled.collect::<Vec<_>>())
        })
    }

    pub(super) fn constant(&mut self, constant: Const) -> u64 {
        let spelled = || key_of(self.printer.constant(constant));
        *self.constants.entry(constant).or_insert_with(spelled)
    }

    fn attrs(&mut self, list: AttrList) -> u64 {
        let tables = self.tables;
        *self.attrs.entry(list).or_insert_with(|| {
            let params = (0..tables.attr_list(list).params.len()).map(AttrPlace::Param);
            let places = [AttrPlace::Function, AttrPlace::Result]
                .into_iter()
                .chain(params);
            let at = |place| {
                let attrs = tables.attr_set(tables.attrs_at(list, place)).iter();
                attrs.fold(0, |all, &attr| all ^ key_of(self.printer.attr(attr)))
            };
            key_of(places.map(at).collect::<Vec<u64>>())
        })
    }

    /// All of an instruction but its local operands.
    fn instruction(&mut self, body: &Body, inst: Inst) -> u64 {
        let (tables, data) = (self.tables, body.inst(inst));
        let (details, mut state) = (tables.details(data.details), FxHasher::default());
        (
            data.opcode,
            data.flags,
            data.predicate,
            data.rmw_op,
            data.align,
        )
            .hash(&mut state);
        (self.ty(data.ty), data.stored_type.map(|it| self.ty(it))).hash(&mut state);
        (self.attrs(details.attrs), &details.indices).hash(&mut state);
        (details.calling_conv == CallingConv::C).hash(&mut state);
        for operand in body.operands(inst) {
            operand
                .as_const()
                .map(|it| self.constant(it))
                .hash(&mut state);
        }
        for attachment in body.attachments(inst) {
            let kind = tables.bytes(attachment.kind);
            if matches!(
                kind,
                b"range" | b"nonnull" | b"noundef" | b"align" | b"nofpclass"
            ) {
                kind.hash(&mut state);
                for operand in tables.md_node(attachment.node).operands() {
                    if let Md::Const(constant) = operand {
                        self.constant(constant).hash(&mut state);
                    }
                }
            }
        }
        state.finish()
    }

    pub(super) fn function(&mut self, body: &Body) -> Fingerprint {
        let tables = self.tables;
        let insts = |block| {
            body.block_insts(block)
                .filter(|&it| !body.is_debug_marker(tables, it))
        };
        // The number of each block, and of each instruction within its block.
        let mut places: FxHashMap<Value, (usize, usize)> = FxHashMap::default();
        for (number, block) in body.blocks().enumerate() {
            let values = [block.into()]
                .into_iter()
                .chain(insts(block).map(Value::from));
            places.extend(
                values
                    .zip(0..)
                    .map(|(value, position)| (value, (number, position))),
            );
        }
        let (data, mut whole) = (tables.symbol(body.function()), FxHasher::default());
        let attrs = data.function().map(|function| self.attrs(function.attrs));
        (self.ty(data.value_type), attrs).hash(&mut whole);
        let mut blocks = Vec::new();
        for (number, block) in body.blocks().enumerate() {
            let mut state = FxHasher::default();
            for inst in insts(block) {
                self.instruction(body, inst).hash(&mut state);
                for operand in body.operands(inst) {
                    let place = places.get(operand);
                    place.hash(&mut whole);
                    match (operand.kind(), place) {
                        (ValueKind::Arg(arg), _) => arg.index().hash(&mut state),
                        (_, Some(&(home, position))) if home == number => position.hash(&mut state),
                        (ValueKind::Inst(other), _) => body.opcode(other).hash(&mut state),
                        _ => {}
                    }
                }
            }
            state.finish().hash(&mut whole);
            blocks.push((block, state.finish()));
        }
        Fingerprint {
            whole: whole.finish(),
            blocks,
        }
    }
}

impl Fingerprint {
    /// The blocks that `other` has no like of.
    pub(super) fn blocks_not_in(&self, other: &Self) -> Vec<Block> {
        let mut spare: FxHashMap<u64, usize> = FxHashMap::default();
        for &(_, hash) in &other.blocks {
            *spare.entry(hash).or_default() += 1;
        }
        let mut is_new = |hash| {
            let count = spare.entry(hash).or_default();
            std::mem::replace(count, count.saturating_sub(1)) == 0
        };
        let blocks = self.blocks.iter();
        blocks.filter(|it| is_new(it.1)).map(|it| it.0).collect()
    }
}
