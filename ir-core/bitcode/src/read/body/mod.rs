//! Function bodies.

mod annotations;
mod calls;
mod control;
mod debug;
mod memory;
mod operands;
mod operators;

use passmill_ir::{
    Attachment, Body, BodyBuilder, Bundle, Details, Flags, Inst, InstData, MdNode, Opcode, Symbol,
    Tables, Type, UseOrders, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use annotations::read_use_orders;

use super::bitstream::{Entry, Fields, Span};
use super::constants::Constants;
use super::context::{Context, Slot, Values};
use super::error::{Error, Result};
use super::limits::MAX_ENTITIES;
use super::metadata::{BodyMetadata, ModuleMetadata};
use crate::codes::{block, function};

/// A body, and what its block says of the function.
pub(super) struct Definition {
    pub(super) body: Box<Body>,
    pub(super) attachments: Vec<Attachment>,
}

/// Reads one body after another on one thread.
pub(super) struct BodyReader<'r> {
    context: &'r Context<'r>,
    tables: &'r Tables,
    constants: Constants<'r>,
    metadata: BodyMetadata<'r>,
    builder: BodyBuilder,
    /// The module's values, and then the body's.
    values: Values,
    /// The number of each value that was used before its record, and the type that it was used as.
    awaited: Vec<(u32, Type)>,
    /// How many blocks the body says that it has.
    block_count: u64,
    /// The instructions by the numbers that attachments use. A dropped one is `None`.
    insts: Vec<Option<Inst>>,
    last_location: Option<MdNode>,
    /// The operands of an instruction that has any number of them.
    operands: Vec<Value>,
    /// The bundles of the next call, and their operands.
    bundles: (Vec<Bundle>, Vec<Value>),
    annotations: Annotations,
    caches: Caches,
    pub(super) has_debug_records: bool,
}

/// What the blocks at the end of a body add to it.
#[derive(Default)]
struct Annotations {
    attachments: Vec<Attachment>,
    use_orders: UseOrders,
    name: Vec<u8>,
    name_hashes: FxHashSet<u64>,
    /// The names that may be taken.
    doubtful_names: Vec<(Value, Vec<u8>)>,
}

/// These spare the shared tables' locks.
#[derive(Default)]
struct Caches {
    /// By the field that names the attribute list, the last calling convention and its details.
    calls: Vec<Option<(u32, Details)>>,
    /// By the only index of `extractvalue` or `insertvalue`.
    indices: FxHashMap<u32, Details>,
    /// By pointee and address space.
    pointers: FxHashMap<(Type, u32), Type>,
    /// By the vector whose length they have, and their element.
    vectors: FxHashMap<(Type, Type), Type>,
}

impl<'r> BodyReader<'r> {
    pub(super) fn new(
        context: &'r Context<'r>,
        metadata: &'r ModuleMetadata,
        tables: &'r Tables,
    ) -> Self {
        Self {
            context,
            tables,
            constants: Constants::new(context, tables),
            metadata: BodyMetadata::new(metadata, tables),
            builder: BodyBuilder::default(),
            values: context.values.clone(),
            awaited: Vec::new(),
            block_count: 0,
            insts: Vec::new(),
            last_location: None,
            operands: Vec::new(),
            bundles: Default::default(),
            annotations: Annotations::default(),
            caches: Caches {
                calls: vec![None; context.attribute_lists.len() + 1],
                ..Caches::default()
            },
            has_debug_records: false,
        }
    }

    /// Reads the body of `function` from the block at `span`.
    pub(super) fn read(
        &mut self,
        function: Symbol,
        span: Span,
        buffer: &mut Vec<u64>,
    ) -> Result<Definition> {
        self.start(function);
        self.context.stream.enter(span, |cursor| {
            loop {
                match cursor.next_inlined(buffer)? {
                    Entry::Record(record) => self.record(record.code, Fields(record.fields))?,
                    Entry::Block(inner) => self.inner_block(inner, buffer)?,
                    Entry::End => return self.finish(),
                }
            }
        })
    }

    fn start(&mut self, function: Symbol) {
        let signature = self
            .tables
            .signature(self.tables.symbol(function).value_type);
        let params = signature.map_or(&[][..], |signature| &signature.params);
        self.builder.start(function, params);
        let Values { slots, extents } = &mut self.values;
        slots.truncate(self.context.values.slots.len());
        extents.truncate(self.context.values.extents.len());
        let args = self.builder.body().args().map(Value::from);
        slots.extend(args.zip(params).map(|(value, &ty)| Slot { value, ty }));
        self.metadata.start_body();
        self.awaited.clear();
        self.insts.clear();
        self.bundles.0.clear();
        self.bundles.1.clear();
        self.annotations.clear();
        (self.block_count, self.last_location) = (0, None);
    }

    #[inline(always)]
    fn record(&mut self, code: u32, mut fields: Fields<'_>) -> Result<()> {
        let rest = &mut fields;
        match code {
            function::LOAD => self.load(rest, false),
            function::STORE => self.store(rest, false),
            function::GEP => self.gep(rest),
            function::CALL => self.call(rest),
            function::BINARY => self.binary(rest),
            function::CAST => self.cast(rest),
            function::COMPARE => self.compare(rest),
            function::BR => self.branch(rest),
            function::PHI => self.phi(rest),
            function::LOCATION => self.location(rest.rest()),
            function::SAME_LOCATION => self.set_location(),
            function::DEBUG_SIMPLE_VALUE => self.simple_debug_value(rest),
            _ => return self.rarer_record(code, fields),
        }?;
        fields.end()
    }

    #[inline(never)]
    fn rarer_record(&mut self, code: u32, mut fields: Fields<'_>) -> Result<()> {
        let rest = &mut fields;
        match code {
            function::BLOCK_COUNT => self.set_block_count(rest.next()?),
            function::UNARY => self.unary(rest),
            function::FREEZE => self.freeze(rest),
            function::SELECT => self.select(rest),
            function::EXTRACT_ELEMENT => self.extract_element(rest),
            function::INSERT_ELEMENT => self.insert_element(rest),
            function::SHUFFLE => self.shuffle(rest),
            function::EXTRACT_VALUE => self.extract_value(rest),
            function::INSERT_VALUE => self.insert_value(rest),
            function::ALLOCA => self.alloca(rest),
            function::ATOMIC_LOAD => self.load(rest, true),
            function::ATOMIC_STORE => self.store(rest, true),
            function::CMPXCHG => self.cmpxchg(rest),
            function::ATOMIC_RMW => self.atomic_rmw(rest, true),
            function::ATOMIC_RMW_OLD => self.atomic_rmw(rest, false),
            function::FENCE => self.fence(rest),
            function::VA_ARG => self.va_arg(rest),
            function::RET => self.leave(Opcode::Ret, rest),
            function::RESUME => self.leave(Opcode::Resume, rest),
            function::UNREACHABLE => self.add(InstData::new(Opcode::Unreachable, Type::VOID), &[]),
            function::SWITCH => self.switch(rest),
            function::INDIRECT_BR => self.indirect_branch(rest),
            function::LANDING_PAD => self.landing_pad(rest),
            function::CATCH_SWITCH => self.catch_switch(rest),
            function::CATCH_PAD => self.pad(Opcode::CatchPad, rest),
            function::CLEANUP_PAD => self.pad(Opcode::CleanupPad, rest),
            function::CATCH_RET => self.leave_pad(Opcode::CatchRet, rest),
            function::CLEANUP_RET => self.leave_pad(Opcode::CleanupRet, rest),
            function::INVOKE => self.invoke(rest),
            function::CALL_BR => self.call_br(rest),
            function::BUNDLE => self.bundle(rest),
            function::DEBUG_VALUE => self.debug_record(Opcode::DbgValue, rest),
            function::DEBUG_DECLARE => self.debug_record(Opcode::DbgDeclare, rest),
            function::DEBUG_DECLARE_VALUE => self.debug_record(Opcode::DbgDeclareValue, rest),
            function::DEBUG_ASSIGN => self.debug_record(Opcode::DbgAssign, rest),
            function::DEBUG_LABEL => self.debug_record(Opcode::DbgLabel, rest),
            // It tells LLVM's lazy reader what else to read.
            function::BLOCK_ADDRESS_USERS => return Ok(()),
            _ => Err(Error::unknown("record", code)),
        }?;
        fields.end()
    }

    #[inline(never)]
    fn inner_block(&mut self, span: Span, buffer: &mut Vec<u64>) -> Result<()> {
        match span.kind {
            block::CONSTANTS => self.constants.read(span, &mut self.values, buffer),
            block::METADATA => (self.metadata).read_block(self.context, span, &self.values.slots),
            block::VALUE_NAMES => self.names(span, buffer),
            block::ATTACHMENTS => self.attachments(span, buffer),
            block::USE_LISTS => {
                let (orders, blocks) =
                    (&mut self.annotations.use_orders, self.builder.block_count());
                read_use_orders(self.context, span, &self.values, blocks, orders, buffer)
            }
            _ => Ok(()),
        }
    }

    fn set_block_count(&mut self, count: u64) -> Result<()> {
        ensure!(self.block_count == 0, "a body states its blocks twice");
        ensure!(
            count <= MAX_ENTITIES as u64,
            "a function can have at most {MAX_ENTITIES} blocks"
        );
        self.block_count = count;
        Ok(())
    }

    /// Appends an instruction, and numbers its result.
    #[inline(always)]
    fn add(&mut self, data: InstData, operands: &[Value]) -> Result<()> {
        self.check_size()?;
        let inst = self.builder.append(data, operands);
        self.insts.push(Some(inst));
        if data.ty != Type::VOID {
            self.values.slots.push(Slot {
                value: inst.into(),
                ty: data.ty,
            });
        }
        Ok(())
    }

    /// Like [`add`](Self::add), with the operands that `read` pushes.
    #[inline(always)]
    fn add_with(
        &mut self,
        read: impl FnOnce(&mut Self, &mut Vec<Value>) -> Result<InstData>,
    ) -> Result<()> {
        let mut operands = std::mem::take(&mut self.operands);
        operands.clear();
        let data = read(self, &mut operands)?;
        self.add(data, &operands)?;
        self.operands = operands;
        Ok(())
    }

    #[inline(always)]
    fn check_size(&self) -> Result<()> {
        ensure!(
            self.builder.body().inst_slots() < MAX_ENTITIES,
            "a function can have at most {MAX_ENTITIES} instructions"
        );
        Ok(())
    }

    fn finish(&mut self) -> Result<Definition> {
        let ended = self.builder.block_count() - usize::from(self.builder.is_in_block());
        ensure!(
            ended != 0 && ended as u64 == self.block_count && !self.builder.is_in_block(),
            "a body states {} blocks, but has {ended} that end",
            self.block_count
        );
        ensure!(self.bundles.0.is_empty(), "an operand bundle has no call");
        let slots = &self.values.slots;
        for &(number, ty) in &self.awaited {
            match slots.get(number as usize) {
                Some(slot) if slot.ty == ty => {}
                Some(_) => return Err(operands::mistyped(number)),
                None => return Err(Error::undefined("value", number.into())),
            }
        }
        if !self.awaited.is_empty() {
            self.builder.resolve(|number| slots[number].value);
        }
        let mut body = self.builder.finish();
        let annotations = &mut self.annotations;
        for (value, name) in annotations.doubtful_names.drain(..) {
            body.set_name(value, &name);
        }
        if !annotations.use_orders.is_empty() {
            body.set_use_orders(annotations.use_orders.clone());
        }
        Ok(Definition {
            body,
            attachments: std::mem::take(&mut annotations.attachments),
        })
    }
}

/// An instruction whose flags are in a last field, which is left out if there are none.
#[inline(always)]
fn flagged(opcode: Opcode, ty: Type, bits: u64) -> InstData {
    let mut data = InstData::new(opcode, ty);
    if bits != 0 {
        data.flags = Flags::from_bitcode(opcode, bits);
    }
    data
}

#[inline(always)]
fn flag_if(flag: Flags, field: u64) -> Flags {
    match field {
        0 => Flags::empty(),
        _ => flag,
    }
}
