//! Where debug information says that something is in the program's source.

use passmill_ir::{DiField, DiKind, Md, MdNode, MdNodeData, Str, Symbol};

use crate::base::entity::Entity;
use crate::run::Run;

/// Scopes can form a cycle in IR that is not verified yet.
const MAX_SCOPES: usize = 1_000;

#[derive(Default)]
pub(crate) struct Source<'a> {
    pub(crate) file: Option<&'a [u8]>,
    pub(crate) directory: Option<&'a [u8]>,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

impl Run<'_> {
    pub(crate) fn source_of(&self, entity: Entity) -> Source<'_> {
        let tables = self.tables();
        let Some(node) = self.debug_node(entity).map(|node| tables.md_node(node)) else {
            return Source::default();
        };
        let follow = |node: &MdNodeData, field| Some(tables.md_node(node.field(field)?.as_node()?));
        let node = follow(node, DiField::Var).unwrap_or(node);
        let outwards = std::iter::successors(Some(node), |node| {
            follow(node, DiField::File).or_else(|| follow(node, DiField::Scope))
        });
        let file = outwards.take(MAX_SCOPES).find(|node| node.is(DiKind::File));
        let text = |field| match file?.field(field)? {
            Md::String(text) => Some(tables.bytes(text)),
            _ => None,
        };
        let number = |field| match node.field(field) {
            Some(Md::Int(number)) => number,
            _ => 0,
        };
        Source {
            file: text(DiField::Filename),
            directory: text(DiField::Directory),
            line: number(DiField::Line),
            column: number(DiField::Column),
        }
    }

    /// The first `!dbg` of a symbol: of a function, its subprogram.
    pub(crate) fn symbol_debug_node(&self, symbol: Symbol) -> Option<MdNode> {
        let mut attachments = self.symbol(symbol).attachments.iter();
        Some(
            attachments
                .find(|attachment| attachment.kind == Str::DBG)?
                .node,
        )
    }

    fn debug_node(&self, entity: Entity) -> Option<MdNode> {
        match entity {
            Entity::Inst(function, inst) => self.try_body(function)?.inst(inst).debug_loc,
            Entity::Block(function, block) => {
                let body = self.try_body(function)?;
                body.block_insts(block)
                    .find_map(|inst| body.inst(inst).debug_loc)
            }
            Entity::Symbol(symbol) => self.symbol_debug_node(symbol),
            _ => entity.as_node(),
        }
    }
}
