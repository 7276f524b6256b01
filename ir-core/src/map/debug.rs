//! The metadata that a copy of code cannot share with its original.

use rustc_hash::FxHashMap;

use super::upgrades::set_list;
use crate::schema::debug::DiConstant;
use crate::{DiField, DiKind, Md, MdField, MdKind, MdNode, Str, Symbol, Tables};

/// The `DISubprogram` of a function.
pub(super) fn subprogram_of(tables: &Tables, function: Symbol) -> Option<MdNode> {
    let attachments = &tables.symbol(function).attachments;
    attachments
        .iter()
        .find(|found| found.kind == Str::DBG)
        .map(|found| found.node)
}

/// A location in `subprogram` that belongs to no line.
pub(super) fn line_zero(tables: &Tables, subprogram: MdNode) -> MdNode {
    let fields = [
        MdField::new(DiField::Line, Md::Int(0)),
        MdField::new(DiField::Scope, Md::Node(subprogram)),
    ];
    tables.intern_md_node(DiKind::Location, &fields)
}

/// The source's type no longer says how to call the function, or where it leaves its result.
pub(super) fn forbid_debuggers_calls(tables: &mut Tables, function: Symbol) -> Option<()> {
    let subprogram = subprogram_of(tables, function)?;
    let fields = tables.md_node(subprogram).fields();
    let position = fields.iter().position(|field| field.is(DiField::Type))?;
    let old = tables.md_node(fields[position].value().as_node()?);
    let convention = Md::Named(DiConstant::from_name(b"DW_CC_nocall")?);
    let mut fields = old.fields().to_vec();
    fields.retain(|field| !field.is(DiField::Cc));
    let last = fields.len().saturating_sub(1);
    fields.insert(last, MdField::new(DiField::Cc, convention));
    let new = tables.intern_md_node(old.kind(), &fields);
    tables.set_md_operand(subprogram, position, Md::Node(new));
    Some(())
}

/// Another `!llvm.loop` node that says the same, for another loop.
pub(super) fn fresh_loop_id(tables: &Tables, id: MdNode) -> MdNode {
    tables.create_distinct_md_node(MdKind::Tuple, |copy| {
        let map = |operand| {
            MdField::unnamed(if operand == Md::Node(id) {
                Md::Node(copy)
            } else {
                operand
            })
        };
        tables.md_node(id).operands().map(map).collect()
    })
}

/// How the debug information of code gets from one function to another.
pub(super) struct Move {
    /// The subprogram that the code is in.
    pub(super) from: Option<MdNode>,
    /// The one that it goes to. Without one, `from` is copied.
    pub(super) to: Option<MdNode>,
    /// The nodes that the code mentions.
    pub(super) roots: Vec<MdNode>,
    /// Those of them that name loops.
    pub(super) loop_ids: Vec<MdNode>,
}

impl Move {
    /// Copies the nodes that lead to the old subprogram, to a loop's id or to an assignment's id.
    /// Returns each with its copy.
    ///
    /// Types, compile units and the subprograms of inlined functions stay shared.
    pub(super) fn run(&self, tables: &mut Tables) -> FxHashMap<MdNode, MdNode> {
        let originals = self.nodes_to_copy(tables);
        let allocate = |&node: &MdNode| {
            let data = tables.md_node(node);
            (
                node,
                tables.create_md_node(data.kind(), data.is_distinct(), |_| Vec::new()),
            )
        };
        let mut copies: FxHashMap<MdNode, MdNode> = originals.iter().map(allocate).collect();
        copies.extend(self.from.zip(self.to));
        for node in originals {
            let data = tables.md_node(node);
            // The parameters of one function are plain variables in another.
            let is_displaced =
                self.to.is_some() && data.field(DiField::Scope) == self.from.map(Md::Node);
            let map = |field: &MdField| match field.value().as_node().and_then(|it| copies.get(&it))
            {
                Some(&copy) => MdField::new(field.name(), Md::Node(copy)),
                None => *field,
            };
            let kept = data
                .fields()
                .iter()
                .filter(|field| !is_displaced || !field.is(DiField::Arg));
            let fields: Vec<MdField> = kept.map(map).collect();
            tables.set_md_fields(copies[&node], &fields);
        }
        self.retain_only_copies(tables, &copies);
        copies
    }

    /// Static variables and local types stay with the original, and LLVM lets no other retain them.
    fn retain_only_copies(
        &self,
        tables: &mut Tables,
        copies: &FxHashMap<MdNode, MdNode>,
    ) -> Option<()> {
        let from = self.from.filter(|_| self.to.is_none())?;
        let list = tables.md_node(from).field(DiField::RetainedNodes)?;
        let list = tables.md_node(list.as_node()?);
        let copy = |item: Md| Some(Md::Node(*copies.get(&item.as_node()?)?));
        let kept: Vec<Md> = list.operands().filter_map(copy).collect();
        if kept.len() < list.fields().len() {
            let kept = tables.intern_md_tuple(&kept);
            set_list(tables, *copies.get(&from)?, DiField::RetainedNodes, kept);
        }
        Some(())
    }

    fn nodes_to_copy(&self, tables: &Tables) -> Vec<MdNode> {
        let may_be_local = |node: MdNode| match tables.md_node(node).kind() {
            MdKind::Tuple
            | MdKind::Debug(
                DiKind::Location
                | DiKind::LocalVariable
                | DiKind::Label
                | DiKind::LexicalBlock
                | DiKind::LexicalBlockFile
                | DiKind::AssignId
                | DiKind::ImportedEntity
                | DiKind::CommonBlock,
            ) => true,
            _ => Some(node) == self.from,
        };
        let is_replaced = |node: MdNode| Some(node) == self.from && self.to.is_some();

        let mut users: FxHashMap<MdNode, Vec<MdNode>> = FxHashMap::default();
        let mut seeds = self.loop_ids.clone();
        let roots = self.from.iter().chain(&self.roots);
        let mut pending: Vec<(MdNode, Option<MdNode>)> = roots.map(|&root| (root, None)).collect();
        while let Some((node, user)) = pending.pop() {
            if !may_be_local(node) {
                continue;
            }
            let is_new = !users.contains_key(&node);
            users.entry(node).or_default().extend(user);
            let data = tables.md_node(node);
            if is_new && (Some(node) == self.from || data.is(DiKind::AssignId)) {
                seeds.push(node);
            }
            if is_new && !is_replaced(node) {
                pending.extend(
                    data.operands()
                        .filter_map(Md::as_node)
                        .map(|it| (it, Some(node))),
                );
            }
        }
        let mut found = Vec::new();
        while let Some(node) = seeds.pop() {
            if let Some(users) = users.remove(&node) {
                found.extend(Some(node).filter(|&node| !is_replaced(node)));
                seeds.extend(users);
            }
        }
        found
    }
}
