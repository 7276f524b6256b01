//! Making a body from first instruction to last, for a reader that knows each block's position.

use super::layout::STRIDE;
use super::names::Name;
use super::{ABSENT, BlockRecord, BlockState, Body, InstRecord};
use crate::{Block, Inst, InstData, Symbol, Type, Value};

/// Makes bodies in order, without the bookkeeping that edits need. It keeps its buffers from one
/// body to the next, and a finished body has no spare capacity.
pub struct BodyBuilder {
    body: Body,
    /// The last instruction of the last block, unless that block has ended.
    open: Option<Inst>,
}

impl Default for BodyBuilder {
    fn default() -> Self {
        Self {
            body: Body::new(Symbol::new(0), &[]),
            open: None,
        }
    }
}

impl BodyBuilder {
    /// The block that is, or will be, at this position in a body that is made here.
    #[inline]
    pub const fn block(position: usize) -> Block {
        Block::new(position)
    }

    /// Stands for a value that is made later, until [`resolve`](Self::resolve).
    #[inline]
    pub const fn placeholder(number: usize) -> Value {
        Value::placeholder(number)
    }

    /// Drops what was made, and starts a body with these parameters.
    pub fn start(&mut self, function: Symbol, params: &[Type]) {
        self.body.reset(function);
        self.open = None;
        for &ty in params {
            self.body.push_arg(ty);
        }
    }

    /// What has been made so far. Its operands may be placeholders.
    #[inline]
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// How many blocks have been started.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.body.blocks.len()
    }

    /// Whether the last block still lacks its terminator.
    pub fn is_in_block(&self) -> bool {
        self.open.is_some()
    }

    /// Adds an instruction at the end. The first, and each after a terminator, starts a block.
    #[inline(always)]
    pub fn append(&mut self, data: InstData, operands: &[Value]) -> Inst {
        let inst = Inst::new(self.body.insts.len());
        let sequence = match self.open {
            Some(prev) => {
                let prev = &mut self.body.insts[prev.index()];
                prev.next = Some(inst);
                prev.sequence
            }
            None => self.start_block(inst),
        };
        let prev = self.open;
        self.push(
            data,
            operands,
            (self.body.last_block, prev, None),
            sequence + STRIDE,
        );
        self.open = Some(inst);
        if data.opcode.is_terminator() {
            self.open = None;
            if let Some(block) = self.body.blocks.last_mut() {
                block.last = Some(inst);
            }
        }
        inst
    }

    /// Adds a debug record in front of `next`, the instruction that was appended last.
    #[inline]
    pub fn insert_record(&mut self, data: InstData, operands: &[Value], next: Inst) {
        let inst = Inst::new(self.body.insts.len());
        let following = &mut self.body.insts[next.index()];
        let (block, prev) = (following.block, following.prev.replace(inst));
        let sequence = following.sequence;
        following.sequence += STRIDE;
        match (prev, self.body.blocks.last_mut()) {
            (Some(prev), _) => self.body.insts[prev.index()].next = Some(inst),
            (None, Some(block)) => block.first = Some(inst),
            (None, None) => {}
        }
        self.push(data, operands, (block, prev, Some(next)), sequence);
    }

    /// Makes a wrapper of function-local metadata, which is in no block.
    #[inline]
    pub fn wrapper(&mut self, data: InstData, operands: &[Value]) -> Value {
        let inst = Inst::new(self.body.insts.len());
        self.push(data, operands, (None, None, None), 0);
        inst.into()
    }

    /// Sets the `!dbg` attachment.
    #[inline]
    pub fn set_location(&mut self, inst: Inst, location: Option<crate::MdNode>) {
        self.body.insts[inst.index()].data.debug_loc = location;
    }

    /// Sets an attachment of any kind.
    #[inline]
    pub fn attach(&mut self, inst: Inst, attachment: crate::Attachment) {
        self.body
            .set_attachment(inst, attachment.kind, Some(attachment.node));
    }

    /// Names a parameter, block or instruction. No other may have that name.
    #[inline]
    pub fn set_name(&mut self, value: Value, name: &[u8]) {
        self.body.set_unique_name(value, name);
    }

    /// Replaces each placeholder by the value for its number.
    pub fn resolve(&mut self, value: impl Fn(usize) -> Value) {
        for operand in &mut self.body.pool {
            if let Some(number) = operand.as_placeholder() {
                *operand = value(number);
            }
        }
    }

    /// The body, whose last block must have ended and whose placeholders must be resolved.
    pub fn finish(&mut self) -> Box<Body> {
        /// Above this many instructions, a copy would cost more memory than it saves.
        const MAX_COPIED_LEN: usize = 1 << 14;
        let mut body = Box::new(match self.body.insts.len() > MAX_COPIED_LEN {
            true => std::mem::take(self).body,
            false => self.body.clone(),
        });
        body.make_outline();
        body
    }

    /// Starts a block with `first`, and gives the sequence number that is in front of it.
    #[inline]
    fn start_block(&mut self, first: Inst) -> u32 {
        let body = &mut self.body;
        let block = Block::new(body.blocks.len());
        match body.blocks.last_mut() {
            Some(prev) => prev.next = Some(block),
            None => body.first_block = Some(block),
        }
        body.blocks.push(BlockRecord {
            first: Some(first),
            last: None,
            prev: body.last_block.replace(block),
            next: None,
            name: Name::NONE,
            offset: ABSENT,
            state: BlockState::Placed,
        });
        0
    }

    #[inline(always)]
    fn push(&mut self, data: InstData, operands: &[Value], place: Place, sequence: u32) {
        (self.body).push_record(data, operands, place, sequence, ABSENT);
    }
}

impl Body {
    /// The same short cut for the reader of text, which meets blocks in any order. No source is
    /// long enough for the sequence numbers to overflow.
    #[inline(always)]
    pub(crate) fn append_read_inst(
        &mut self,
        block: Block,
        data: InstData,
        operands: &[Value],
        offset: u32,
    ) -> Inst {
        let inst = Inst::new(self.insts.len());
        let record = &mut self.blocks[block.index()];
        let prev = record.last.replace(inst);
        record.first.get_or_insert(inst);
        let sequence = prev.map_or(0, |prev| {
            let prev = &mut self.insts[prev.index()];
            prev.next = Some(inst);
            prev.sequence
        });
        let place = (Some(block), prev, None);
        self.push_record(data, operands, place, sequence + STRIDE, offset);
        inst
    }

    #[inline(always)]
    pub(super) fn push_record(
        &mut self,
        data: InstData,
        operands: &[Value],
        place: Place,
        sequence: u32,
        offset: u32,
    ) {
        let (block, prev, next) = place;
        self.insts.push(InstRecord {
            data,
            first_operand: self.pool.len() as u32,
            operand_count: operands.len() as u32,
            name: Name::NONE,
            attachments: ABSENT,
            offset,
            block,
            prev,
            next,
            sequence,
        });
        // A call of `memcpy` costs more than the few operands that most have.
        match *operands {
            [a] => self.pool.push(a),
            [a, b] => self.pool.extend([a, b]),
            [a, b, c] => self.pool.extend([a, b, c]),
            _ => self.pool.extend_from_slice(operands),
        }
    }
}

/// A block, and the instructions in front and behind.
type Place = (Option<Block>, Option<Inst>, Option<Inst>);
