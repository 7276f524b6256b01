//! The blocks of functions.

mod calls;
mod debug;
mod instructions;
mod names;

use passmill_ir::{Body, Flags, Inst, Opcode, Type, Value};

use super::Run;
use super::bits::{Abbreviation, BitWriter};
use super::error::Result;
use super::frame::MODULE_ID_WIDTH;
use super::metadata::Metadata;
use super::numbering::{Numbering, takes_metadata};
use crate::codes::{block, function};

/// The abbreviations that all blocks of a kind have.
pub(super) const ABBREVIATIONS: [(u32, &[Abbreviation<'_>]); 3] = [
    (block::FUNCTION, &instructions::ABBREVIATIONS),
    (block::VALUE_NAMES, &names::ABBREVIATIONS),
    (block::ATTACHMENTS, &debug::ATTACHMENT_ABBREVIATIONS),
];

/// How many of them any block of names starts with.
pub(super) const NAME_ABBREVIATION_COUNT: u32 = names::ABBREVIATIONS.len() as u32;

/// The blocks of a run of bodies.
pub(super) struct EncodedRun {
    pub(super) bytes: Vec<u8>,
    /// Each function's number as a value, and where its block starts in `bytes`.
    pub(super) starts: Vec<(u32, usize)>,
}

pub(super) fn write_run(numbering: &Numbering<'_>, run: &Run<'_>) -> Result<EncodedRun> {
    let mut starts = Vec::with_capacity(run.bodies.len());
    let mut writer = BodyWriter {
        numbering,
        body: run.bodies[0],
        out: BitWriter::new(MODULE_ID_WIDTH),
        metadata: &numbering.metadata,
        locals: debug::LocalMetadata::default(),
        fields: Vec::new(),
        numbers: [
            Vec::new(),
            Vec::new(),
            Vec::new(),
            numbering.constant_numbers().to_vec(),
        ],
        first_arg: numbering.value_count(),
        next_value: 0,
        metadata_users: Vec::new(),
        attached: Vec::new(),
        named: Vec::new(),
        records: Vec::new(),
        alloca_space: numbering.tables.header.alloca_address_space(),
        last_flags: [(Flags::empty(), 0); Opcode::ALL.len()],
    };
    for &body in run.bodies {
        let function = numbering.symbol(body.function());
        let start = (writer.out.position() / 8) as usize;
        starts.push((function.expect("the function is listed"), start));
        writer.body = body;
        writer.function_block()?;
    }
    Ok(EncodedRun {
        bytes: writer.out.finish(),
        starts,
    })
}

/// Writes one body after another, in the same buffers.
struct BodyWriter<'a> {
    numbering: &'a Numbering<'a>,
    body: &'a Body,
    out: BitWriter,
    metadata: &'a Metadata,
    locals: debug::LocalMetadata,
    /// The record that is being made.
    fields: Vec<u64>,
    /// By [`Value::slot`]. For a wrapper it has the number as metadata.
    numbers: [Vec<u32>; 4],
    first_arg: u32,
    /// The number that the next result gets.
    next_value: u32,
    metadata_users: Vec<Inst>,
    /// The instructions that have attachments, each with its position in the body.
    attached: Vec<(u32, Inst)>,
    named: Vec<Inst>,
    /// The debug records in front of the next instruction, which are written after it.
    records: Vec<Inst>,
    alloca_space: u32,
    last_flags: [(Flags, u64); Opcode::ALL.len()],
}

impl BodyWriter<'_> {
    fn function_block(&mut self) -> Result {
        let body = self.body;
        body.fetch();
        let open = self.out.enter(block::FUNCTION, instructions::ID_WIDTH);
        let block_count = self.number_values();
        self.out
            .record(function::BLOCK_COUNT, &[block_count.into()]);
        self.local_metadata()?;

        self.next_value = self.first_arg + body.args().len() as u32;
        let mut last_location = None;
        for block in body.blocks() {
            for inst in body.block_insts(block) {
                let data = body.inst(inst);
                if data.opcode.is_debug_record() {
                    self.records.push(inst);
                    continue;
                }
                self.instruction(inst, data)?;
                self.next_value += u32::from(data.ty != Type::VOID);
                if let Some(node) = data.debug_loc {
                    self.location(node, last_location.replace(node))?;
                }
                if !self.records.is_empty() {
                    self.debug_records()?;
                }
            }
        }
        self.block_address_users();
        self.names();
        self.attachments();
        self.use_list_orders();
        self.out.end(open);
        Ok(())
    }

    /// Numbers results and blocks, finds what the body's inner blocks list, and counts the blocks.
    fn number_values(&mut self) -> u32 {
        let body = self.body;
        let [insts, args, blocks, _] = &mut self.numbers;
        insts.resize(body.inst_slots(), 0);
        blocks.resize(body.block_slots(), 0);
        args.clear();
        args.extend((self.first_arg..).take(body.args().len()));
        self.metadata_users.clear();
        self.attached.clear();
        self.named.clear();
        let mut next_value = self.first_arg + body.args().len() as u32;
        let (mut block_count, mut position) = (0, 0);
        for block in body.blocks() {
            blocks[block.index()] = block_count;
            block_count += 1;
            for inst in body.block_insts(block) {
                let data = body.inst(inst);
                insts[inst.index()] = next_value;
                next_value += u32::from(data.ty != Type::VOID);
                if self.numbering.wraps_values && takes_metadata(body, inst) {
                    self.metadata_users.push(inst);
                }
                if !body.attachments(inst).is_empty() {
                    self.attached.push((position, inst));
                }
                if !body.name(inst).is_empty() && data.ty != Type::VOID {
                    self.named.push(inst);
                }
                position += u32::from(!data.opcode.is_debug_record());
            }
        }
        block_count
    }

    /// Tells a reader that loads bodies one by one which others hold addresses of its blocks.
    fn block_address_users(&mut self) {
        let users = self
            .numbering
            .block_address_users
            .get(&self.body.function());
        if let Some(users) = users.filter(|_| self.numbering.llvm.is_at_least(15)) {
            self.out.record(function::BLOCK_ADDRESS_USERS, users);
        }
    }
}

/// Operands.
impl BodyWriter<'_> {
    /// The number of a value. Blocks and metadata are numbered apart.
    #[inline(always)]
    fn number(&self, value: Value) -> u32 {
        let (kind, index) = value.slot();
        match self.numbers.get(kind) {
            Some(table) => table[index],
            None => self.metadata_number(value),
        }
    }

    #[inline(always)]
    fn push(&mut self, field: impl Into<u64>) {
        self.fields.push(field.into());
    }

    #[inline(always)]
    fn ty(&mut self, ty: Type) {
        self.push(self.numbering.ty(ty));
    }

    fn type_of(&mut self, value: Value) {
        self.ty(self.body.value_type(self.numbering.tables, value));
    }

    /// A value whose type the reader knows, counted back from the next one.
    #[inline(always)]
    fn value(&mut self, value: Value) {
        self.push(self.next_value.wrapping_sub(self.number(value)));
    }

    /// A value, with its type if it is defined later.
    #[inline(always)]
    fn typed(&mut self, value: Value) {
        let number = self.number(value);
        self.push(self.next_value.wrapping_sub(number));
        if number >= self.next_value {
            self.type_of(value);
        }
    }

    #[inline(always)]
    fn block(&mut self, block: Value) {
        self.push(self.number(block));
    }

    fn blocks(&mut self, blocks: &[Value]) {
        blocks.iter().for_each(|&block| self.block(block));
    }
}
