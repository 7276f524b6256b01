//! A function's body: its parameters, blocks and instructions.

mod builder;
mod layout;
mod names;
mod operands;
mod outline;
mod shape;
mod uses;

use std::sync::OnceLock;

use smallvec::SmallVec;

pub use builder::BodyBuilder;
pub use layout::InsertPoint;
pub use uses::Use;

use super::module::UseListOrder;
use super::{
    Arg, Attachment, Block, Inst, InstData, MdNode, Opcode, Str, Symbol, Tables, Type, UseOrders,
    Value, ValueKind,
};
use names::{Name, Names};
use outline::Outline;
use uses::UseLists;

/// The body of one function. It owns all its storage, so bodies can be edited in parallel.
///
/// An instruction or block is *unplaced* when it is created, *placed* once it is inserted, and
/// *erased* for good at the end. Its slot is never reused, so a stale id can be recognised.
#[derive(Clone)]
pub struct Body {
    pub(super) function: Symbol,
    args: Vec<ArgRecord>,
    insts: Vec<InstRecord>,
    blocks: Vec<BlockRecord>,
    /// The operands of all instructions, each a contiguous range.
    pool: Vec<Value>,
    attachments: Vec<SmallVec<[Attachment; 2]>>,
    first_block: Option<Block>,
    last_block: Option<Block>,
    names: Names,
    /// Built on first request, and kept up to date from then on.
    use_lists: OnceLock<Box<UseLists>>,
    pub(crate) use_list_orders: Vec<UseListOrder>,
    pub(super) use_orders: UseOrders,
    outline: Outline,
    edits: u64,
    cfg_edits: u64,
}

#[derive(Clone)]
struct ArgRecord {
    ty: Type,
    name: Name,
}

#[derive(Clone, Copy)]
struct InstRecord {
    data: InstData,
    first_operand: u32,
    operand_count: u32,
    name: Name,
    /// A position in `Body::attachments`, or `ABSENT`.
    attachments: u32,
    /// The place in the source, or `ABSENT`.
    offset: u32,
    block: Option<Block>,
    prev: Option<Inst>,
    next: Option<Inst>,
    /// Rises along a block, with gaps. It is `ERASED` for an erased instruction.
    sequence: u32,
}

const _: () = assert!(size_of::<InstRecord>() == 64);

const ABSENT: u32 = u32::MAX;
const ERASED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum BlockState {
    Unplaced,
    Placed,
    Erased,
}

#[derive(Clone, Copy)]
struct BlockRecord {
    first: Option<Inst>,
    last: Option<Inst>,
    prev: Option<Block>,
    next: Option<Block>,
    name: Name,
    offset: u32,
    state: BlockState,
}

/// Making a body, and asking about it as a whole.
impl Body {
    /// An empty body for `function`, with parameters of these types.
    pub fn new(function: Symbol, params: &[Type]) -> Self {
        Self {
            function,
            args: params
                .iter()
                .map(|&ty| ArgRecord {
                    ty,
                    name: Name::NONE,
                })
                .collect(),
            insts: Vec::new(),
            blocks: Vec::new(),
            pool: Vec::new(),
            attachments: Vec::new(),
            first_block: None,
            last_block: None,
            names: Names::default(),
            use_lists: OnceLock::new(),
            use_list_orders: Vec::new(),
            use_orders: UseOrders::default(),
            outline: Outline::default(),
            edits: 0,
            cfg_edits: 0,
        }
    }

    /// Empties a body that only the reader has seen, keeping its allocations.
    pub(crate) fn reset(&mut self, function: Symbol) {
        self.function = function;
        self.args.clear();
        self.insts.clear();
        self.blocks.clear();
        self.pool.clear();
        self.attachments.clear();
        self.names.clear();
        self.use_list_orders.clear();
        (
            self.first_block,
            self.last_block,
            self.edits,
            self.cfg_edits,
        ) = (None, None, 0, 0);
    }

    /// The function that this is the body of.
    #[inline]
    pub fn function(&self) -> Symbol {
        self.function
    }

    /// The use-list orders that the body had in bitcode.
    pub fn use_orders(&self) -> &UseOrders {
        &self.use_orders
    }

    /// Replaces the use-list orders for bitcode.
    pub fn set_use_orders(&mut self, orders: UseOrders) {
        self.use_orders = orders;
    }

    /// A number that every edit raises.
    pub fn edit_count(&self) -> u64 {
        self.edits
    }

    /// A number that is raised by every edit that can change the blocks or the edges.
    pub fn cfg_edit_count(&self) -> u64 {
        self.cfg_edits
    }

    /// The `uselistorder` directives that the body had in text.
    pub fn use_list_directives(&self) -> &[UseListOrder] {
        &self.use_list_orders
    }

    /// Brings the instructions into the processor's cache many at a time, ahead of a walk along
    /// their links, which would wait for each.
    pub fn fetch(&self) {
        /// More would not stay there.
        const MOST: usize = 1 << 13;
        let records = self.insts.iter().take(MOST);
        std::hint::black_box(records.fold(0, |sum, record| sum ^ record.sequence));
    }

    /// The size of a table that is indexed by instruction.
    #[inline]
    pub fn inst_slots(&self) -> usize {
        self.insts.len()
    }

    /// The size of a table that is indexed by block.
    #[inline]
    pub fn block_slots(&self) -> usize {
        self.blocks.len()
    }

    /// The instruction with this index, if there is or was one.
    #[inline]
    pub fn inst_from_index(&self, index: usize) -> Option<Inst> {
        (index < self.insts.len()).then(|| Inst::new(index))
    }

    /// The block with this index, if there is or was one.
    #[inline]
    pub fn block_from_index(&self, index: usize) -> Option<Block> {
        (index < self.blocks.len()).then(|| Block::new(index))
    }

    /// The parameter at this position, if there is one.
    #[inline]
    pub fn arg_from_index(&self, index: usize) -> Option<Arg> {
        (index < self.args.len()).then(|| Arg::new(index))
    }

    /// The type of any value.
    #[inline]
    pub fn value_type(&self, tables: &Tables, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => self.inst(inst).ty,
            ValueKind::Arg(arg) => self.arg_type(arg),
            ValueKind::Block(_) => Type::LABEL,
            ValueKind::Const(constant) => tables.const_type(constant),
            ValueKind::Metadata(_) => Type::METADATA,
        }
    }

    /// Whether a value is an instruction or block that was erased.
    #[inline]
    pub fn is_erased(&self, value: impl Into<Value>) -> bool {
        match value.into().kind() {
            ValueKind::Inst(inst) => self.insts[inst.index()].sequence == ERASED,
            ValueKind::Block(block) => self.blocks[block.index()].state == BlockState::Erased,
            _ => false,
        }
    }

    #[inline]
    fn note_edit(&mut self, changes_cfg: bool) {
        self.edits += 1;
        self.cfg_edits += u64::from(changes_cfg);
    }
}

/// Parameters.
impl Body {
    /// The parameters, in order.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Arg> + DoubleEndedIterator + use<> {
        (0..self.args.len()).map(Arg::new)
    }

    /// The type of a parameter.
    #[inline]
    pub(crate) fn arg_type(&self, arg: Arg) -> Type {
        self.args[arg.index()].ty
    }

    /// Changes the type of a parameter, but not the function's type.
    pub fn set_arg_type(&mut self, arg: Arg, ty: Type) {
        self.note_edit(false);
        self.args[arg.index()].ty = ty;
    }

    /// Replaces the parameters by unnamed ones of these types. The old ones may have no names.
    pub(crate) fn set_parameters(&mut self, types: &[Type]) {
        self.note_edit(false);
        self.args.clear();
        types.iter().for_each(|&ty| _ = self.push_arg(ty));
    }

    /// Adds a last parameter, without changing the function's type.
    pub(crate) fn push_arg(&mut self, ty: Type) -> Arg {
        self.note_edit(false);
        self.args.push(ArgRecord {
            ty,
            name: Name::NONE,
        });
        Arg::new(self.args.len() - 1)
    }
}

/// Instructions.
impl Body {
    /// The fixed-size part of an instruction.
    #[inline]
    pub fn inst(&self, inst: Inst) -> &InstData {
        &self.insts[inst.index()].data
    }

    /// The fixed-size part of an instruction, to edit. Taking it counts as an edit.
    #[inline]
    pub fn inst_mut(&mut self, inst: Inst) -> &mut InstData {
        self.note_edit(false);
        &mut self.insts[inst.index()].data
    }

    /// The opcode of an instruction.
    #[inline]
    pub fn opcode(&self, inst: Inst) -> Opcode {
        self.inst(inst).opcode
    }

    /// Makes an unplaced instruction. See [`Body::result_type`] for `data.ty`.
    #[inline]
    pub fn create_inst(&mut self, data: InstData, operands: &[Value]) -> Inst {
        self.note_edit(false);
        let inst = Inst::new(self.insts.len());
        self.push_record(data, operands, (None, None, None), 0, ABSENT);
        self.link_operands(inst, 0);
        inst
    }

    /// The operand `metadata T value`.
    pub fn wrap_as_metadata(&mut self, value: Value) -> Value {
        self.create_inst(
            InstData::new(Opcode::LocalMetadata, Type::METADATA),
            &[value],
        )
        .into()
    }

    /// Makes an unplaced, unnamed copy of an instruction, with its own metadata wrappers.
    pub fn clone_inst(&mut self, inst: Inst) -> Inst {
        let mut operands = self.operands(inst).to_vec();
        for operand in &mut operands {
            if let Some(wrapper) = self.as_metadata_wrapper(*operand) {
                let wrapped = self.operands(wrapper).to_vec();
                *operand = self.create_inst(*self.inst(wrapper), &wrapped).into();
            }
        }
        let copy = self.create_inst(*self.inst(inst), &operands);
        self.set_attachments(
            copy,
            &SmallVec::<[_; 4]>::from_slice(self.attachments(inst)),
        );
        copy
    }

    /// Erases an instruction, and the metadata wrappers that only it uses.
    ///
    /// Metadata that names it is left naming `undef`. Any other use that is left makes the body
    /// invalid.
    pub fn erase_inst(&mut self, tables: &Tables, inst: Inst) {
        if self.is_erased(inst) {
            return;
        }
        // Most have no use left, and no metadata among their operands.
        let is_plain = |&operand: &Value| self.as_metadata_wrapper(operand).is_none();
        if !self.has_uses(inst) && self.operands(inst).iter().all(is_plain) {
            return self.discard(inst);
        }
        let is_debug_use = |used: &Use| self.opcode(used.user).is_metadata_wrapper();
        let debug_uses: SmallVec<[Use; 4]> = self.uses(inst).filter(is_debug_use).collect();
        for used in debug_uses {
            self.set_operand(
                used.user,
                used.index,
                tables.const_undef(self.inst(inst).ty).into(),
            );
        }
        let wrappers = self
            .operands(inst)
            .iter()
            .filter_map(|&operand| self.as_metadata_wrapper(operand));
        let wrappers: SmallVec<[Inst; 2]> = wrappers.collect();
        self.discard(inst);
        for wrapper in wrappers {
            if !self.has_uses(wrapper) {
                self.discard(wrapper);
            }
        }
    }

    /// Erases an instruction that nothing uses and that has no metadata wrapper, without use lists.
    pub fn discard(&mut self, inst: Inst) {
        self.detach_inst(inst);
        self.note_edit(false);
        self.truncate_operands(inst, 0);
        self.set_name(inst, b"");
        self.insts[inst.index()].sequence = ERASED;
    }

    /// Where the input has an instruction, in bytes.
    pub fn inst_offset(&self, inst: Inst) -> Option<u32> {
        Some(self.insts[inst.index()].offset).filter(|&offset| offset != ABSENT)
    }

    /// Where the input has a block, in bytes.
    pub fn block_offset(&self, block: Block) -> Option<u32> {
        Some(self.blocks[block.index()].offset).filter(|&offset| offset != ABSENT)
    }

    /// Says where the input has an instruction, or what it was made for.
    #[inline]
    pub fn set_inst_offset(&mut self, inst: Inst, offset: u32) {
        self.insts[inst.index()].offset = offset;
    }

    /// Drops the places in the input, for a body that goes to another module.
    pub(crate) fn forget_offsets(&mut self) {
        self.insts.iter_mut().for_each(|inst| inst.offset = ABSENT);
        self.blocks
            .iter_mut()
            .for_each(|block| block.offset = ABSENT);
    }

    pub(crate) fn set_block_offset(&mut self, block: Block, offset: u32) {
        self.blocks[block.index()].offset = offset;
    }
}

/// Attachments.
impl Body {
    /// The attachments other than `!dbg`, which is [`InstData::debug_loc`].
    #[inline]
    pub fn attachments(&self, inst: Inst) -> &[Attachment] {
        let list = self
            .attachments
            .get(self.insts[inst.index()].attachments as usize);
        list.map_or(&[], |list| list)
    }

    /// The attachment of one kind, which may be `dbg`.
    pub fn attachment(&self, inst: Inst, kind: Str) -> Option<MdNode> {
        if kind == Str::DBG {
            return self.inst(inst).debug_loc;
        }
        self.attachments(inst)
            .iter()
            .find(|attachment| attachment.kind == kind)
            .map(|found| found.node)
    }

    /// Sets or removes the attachment of one kind, which may be `dbg`.
    pub fn set_attachment(&mut self, inst: Inst, kind: Str, node: Option<MdNode>) {
        if kind == Str::DBG {
            self.inst_mut(inst).debug_loc = node;
            return;
        }
        let list = self.attachments_mut(inst);
        match (
            list.iter().position(|attachment| attachment.kind == kind),
            node,
        ) {
            (Some(position), Some(node)) => list[position].node = node,
            (Some(position), None) => drop(list.remove(position)),
            (None, Some(node)) => list.push(Attachment { kind, node }),
            (None, None) => {}
        }
    }

    /// Replaces all the attachments other than `!dbg`.
    pub fn set_attachments(&mut self, inst: Inst, attachments: &[Attachment]) {
        if attachments != self.attachments(inst) {
            *self.attachments_mut(inst) = attachments.into();
        }
    }

    fn attachments_mut(&mut self, inst: Inst) -> &mut SmallVec<[Attachment; 2]> {
        self.note_edit(false);
        let position = &mut self.insts[inst.index()].attachments;
        if *position == ABSENT {
            *position = self.attachments.len() as u32;
            self.attachments.push(SmallVec::new());
        }
        &mut self.attachments[*position as usize]
    }
}
