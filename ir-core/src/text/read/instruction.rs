//! Instructions other than calls.

use super::body::BodyParser;
use super::cursor::Name;
use super::error::{Error, Result};
use super::forms::Forms;
use crate::schema::Feature;
use crate::{AtomicOrdering, Block, Const, Flags, Inst, InstData, Opcode, RmwOp, Str, Type};
use crate::{any_binary, any_cast};

impl BodyParser<'_, '_, '_> {
    /// Reads an instruction or a debug record into `block`, and tells whether that ends it.
    #[inline(always)]
    pub(super) fn instruction(&mut self, block: Block, forms: Option<&mut Forms>) -> Result<bool> {
        let text = &mut self.parser.text;
        let offset = text.offset;
        self.operands.clear();
        let name = match text.peek() {
            b'#' => {
                let data = self.debug_record()?;
                self.append(block, data, offset);
                return Ok(false);
            }
            b'%' => Some(match text.eat_assignment() {
                Some(number) => Name::Number(number),
                None => {
                    let name = text.name()?;
                    text.expect(b'=').map(|()| name)?
                }
            }),
            _ => None,
        };
        self.start = offset;
        let mut data = match forms {
            Some(forms) => self.operation_by_form(forms)?,
            None => self.operation()?,
        };
        if data.align.is_none() && has_alignment(data.opcode) {
            self.note_absent_alignment();
        }
        data.debug_loc = self.parser.eat_node_after(b", !dbg !");
        let inst = self.append(block, data, offset);
        if self.parser.text.peek() == b',' {
            self.attachments(inst)?;
        }
        if data.ty != Type::VOID {
            let name = self.name_or_next_number(name, offset)?;
            self.define(name, inst.into(), data.ty, offset)?;
        } else if name.is_some() {
            return Err(Error::new(
                offset,
                "an instruction without a result cannot have a name",
            ));
        }
        Ok(data.opcode.is_terminator())
    }

    /// Reads all between an instruction's name and its attachments.
    #[inline(never)]
    pub(super) fn operation(&mut self) -> Result<InstData> {
        self.types.clear();
        self.local_offsets.clear();
        self.parser.last_pointee = None;
        let mut data = self.opcode()?;
        self.after_opcode(&mut data)?;
        let type_at = |position: usize| self.types[position];
        let result_type = (self.parser.tables).result_type(&data, self.operands, type_at);
        data.ty = result_type.map_err(|error| Error::new(self.start, error.0))?;
        Ok(data)
    }

    #[inline]
    fn attachments(&mut self, inst: Inst) -> Result<()> {
        if let Some(node) = self.parser.eat_node_after(b", !tbaa !") {
            self.body.set_attachment(inst, Str::TBAA, Some(node));
        }
        while self.parser.text.eat(b',') {
            let attachment = self.parser.attachment()?;
            self.body
                .set_attachment(inst, attachment.kind, Some(attachment.node));
            self.parser
                .check_set_len(self.body.attachments(inst).len(), "attachments")?;
        }
        Ok(())
    }

    #[inline(always)]
    fn append(&mut self, block: Block, data: InstData, offset: usize) -> Inst {
        (self.body).append_read_inst(block, data, self.operands, offset as u32)
    }

    #[inline]
    fn opcode(&mut self) -> Result<InstData> {
        let text = &mut self.parser.text;
        let is_instruction =
            |opcode: &Opcode| !opcode.is_debug_record() && !opcode.is_metadata_wrapper();
        if let Some(opcode) =
            text.eat_keyword(|word| Opcode::from_keyword(word).filter(is_instruction))
        {
            return Ok(InstData::new(opcode, Type::VOID));
        }
        let is_tail_marker =
            |&flag: &Flags| (Flags::TAIL | Flags::MUSTTAIL | Flags::NOTAIL).contains(flag);
        let flags = text.keyword("an instruction", |word| {
            Flags::from_keyword(word).filter(is_tail_marker)
        })?;
        text.expect_word("call")?;
        Ok(InstData {
            flags,
            ..InstData::new(Opcode::Call, Type::VOID)
        })
    }

    #[inline]
    fn after_opcode(&mut self, data: &mut InstData) -> Result<()> {
        let opcode = data.opcode;
        let is_atomic =
            matches!(opcode, Opcode::Load | Opcode::Store) && self.parser.text.eat_word("atomic");
        self.parser.needs(opcode.versions());
        data.flags |= self.parser.flags(opcode);
        match opcode {
            Opcode::Load | Opcode::Store | Opcode::CmpXchg | Opcode::AtomicRmw => {
                self.memory_access(data, is_atomic)
            }
            Opcode::GetElementPtr => self.gep(data),
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => self.call(data),
            Opcode::Br => self.branch(),
            Opcode::Phi => self.phi(data),
            Opcode::Alloca => self.alloca(data),
            Opcode::Switch => self.switch(),
            Opcode::Ret => match self.parser.ty()? {
                Type::VOID => Ok(()),
                ty => self.operand(ty),
            },
            Opcode::ICmp | Opcode::FCmp => {
                data.predicate = Some(self.parser.predicate(opcode)?);
                self.two_of_one_type()
            }
            Opcode::FNeg | Opcode::Freeze | Opcode::Resume => self.typed_operands(1),
            Opcode::ExtractElement => self.typed_operands(2),
            Opcode::Select | Opcode::InsertElement | Opcode::ShuffleVector => {
                self.typed_operands(3)
            }
            Opcode::ExtractValue | Opcode::InsertValue => self.aggregate_access(data),
            Opcode::Unreachable => Ok(()),
            Opcode::Fence => self.atomicity(data),
            Opcode::IndirectBr => {
                self.typed_operand()?;
                self.comma()?;
                self.label_list()
            }
            Opcode::VaArg => {
                self.typed_operand()?;
                self.comma()?;
                self.stated_type(data)
            }
            Opcode::LandingPad => self.landing_pad(data),
            Opcode::CatchSwitch | Opcode::CatchPad | Opcode::CleanupPad => self.funclet_pad(data),
            Opcode::CatchRet | Opcode::CleanupRet => self.funclet_return(opcode),
            any_cast!() => {
                self.typed_operand()?;
                self.parser.text.expect_word("to")?;
                self.stated_type(data)
            }
            any_binary!() => self.two_of_one_type(),
            Opcode::DbgValue
            | Opcode::DbgDeclare
            | Opcode::DbgDeclareValue
            | Opcode::DbgAssign
            | Opcode::DbgLabel
            | Opcode::LocalMetadata
            | Opcode::ArgList => Err(self.parser.text.expected("an instruction")),
        }
    }

    #[inline]
    fn stated_type(&mut self, data: &mut InstData) -> Result<()> {
        let start = self.parser.text.offset;
        data.ty = self.parser.first_class_type()?;
        if matches!(data.ty, Type::LABEL | Type::METADATA) {
            return Err(Error::new(
                start,
                format!(
                    "a result cannot have type `{}`",
                    self.parser.type_name(data.ty)
                ),
            ));
        }
        Ok(())
    }

    fn two_of_one_type(&mut self) -> Result<()> {
        let ty = self.typed_operand()?;
        self.comma()?;
        self.operand(ty)
    }

    fn typed_operands(&mut self, count: usize) -> Result<()> {
        self.typed_operand()?;
        for _ in 1..count {
            self.comma()?;
            self.typed_operand()?;
        }
        Ok(())
    }

    fn branch(&mut self) -> Result<()> {
        if self.typed_operand()? != Type::LABEL {
            self.comma()?;
            self.label_operand()?;
            self.comma()?;
            self.label_operand()?;
        }
        Ok(())
    }

    fn switch(&mut self) -> Result<()> {
        self.typed_operand()?;
        self.comma()?;
        self.label_operand()?;
        self.parser.text.expect(b'[')?;
        while !self.parser.text.eat(b']') {
            self.typed_operand()?;
            self.comma()?;
            self.label_operand()?;
        }
        Ok(())
    }

    fn phi(&mut self, data: &mut InstData) -> Result<()> {
        self.stated_type(data)?;
        let mut has_entry = self.parser.text.peek() == b'[';
        while has_entry {
            self.parser.text.expect(b'[')?;
            self.operand(data.ty)?;
            self.comma()?;
            self.operand(Type::LABEL)?;
            self.parser.text.expect(b']')?;
            has_entry = self.parser.text.eat_operand_comma();
        }
        Ok(())
    }

    fn aggregate_access(&mut self, data: &mut InstData) -> Result<()> {
        self.typed_operands(if data.opcode == Opcode::InsertValue {
            2
        } else {
            1
        })?;
        let mut indices = Vec::new();
        while self.parser.text.eat_operand_comma() {
            indices.push(self.parser.text.number()?);
        }
        data.details = self
            .parser
            .tables
            .edit_details(data.details, |details| details.indices = indices.into());
        Ok(())
    }

    /// `#dbg_value(...)` and its kin.
    #[inline(never)]
    fn debug_record(&mut self) -> Result<InstData> {
        self.local_offsets.clear();
        let token = match self.parser.text.rest().starts_with(b"#dbg_value(") {
            true => b"#dbg_value",
            false => self.parser.text.token(),
        };
        let opcode = Opcode::from_keyword(&token[1..]).filter(|opcode| opcode.is_debug_record());
        let opcode = opcode.ok_or_else(|| {
            self.parser
                .text
                .expected("an instruction or a debug record")
        })?;
        self.parser.text.advance(token.len());
        self.parser.needs(opcode.versions());
        self.parser.worker.findings.evidence.has_debug_records = true;
        self.parser.text.expect(b'(')?;
        let count = match opcode {
            Opcode::DbgLabel => 1,
            Opcode::DbgAssign => 6,
            _ => 3,
        };
        for _ in 0..count {
            let operand = match self.parser.eat_node_after(b"!") {
                Some(node) => node.into(),
                None => self.metadata_operand()?,
            };
            self.operands.push(operand);
            self.comma()?;
        }
        let debug_loc = Some(self.parser.node()?);
        self.parser.text.expect(b')')?;
        Ok(InstData {
            debug_loc,
            ..InstData::new(opcode, Type::VOID)
        })
    }
}

#[inline]
fn has_alignment(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Alloca | Load | Store | CmpXchg | AtomicRmw)
}

/// Memory.
impl BodyParser<'_, '_, '_> {
    fn gep(&mut self, data: &mut InstData) -> Result<()> {
        let source = self.parser.ty()?;
        data.stored_type = Some(source);
        self.comma()?;
        let start = self.parser.text.offset;
        let pointer = self.typed_operand()?;
        self.parser.check_pointee(start, pointer, source)?;
        while self.parser.text.eat_operand_comma() {
            self.typed_operand()?;
        }
        Ok(())
    }

    fn alloca(&mut self, data: &mut InstData) -> Result<()> {
        let allocated = self.parser.first_class_type()?;
        let mut address_space = 0;
        while self.parser.text.eat_operand_comma() {
            if self.parser.text.eat_word("align") {
                data.align = Some(self.parser.alignment()?);
            } else if let Some(stated) = self.parser.optional_address_space()? {
                address_space = stated;
            } else if self.operands.is_empty() {
                self.typed_operand()?;
            } else {
                return Err(self.parser.text.expected("`align` or `addrspace`"));
            }
        }
        if self.operands.is_empty() {
            self.push(Const::I32_ONE.into(), Type::I32);
        }
        (data.stored_type, data.ty) = (
            Some(allocated),
            self.parser.pointer_to(allocated, address_space),
        );
        Ok(())
    }

    fn memory_access(&mut self, data: &mut InstData, is_atomic: bool) -> Result<()> {
        let start = self.parser.text.offset;
        let (pointer, accessed) = match data.opcode {
            Opcode::Load => {
                self.stated_type(data)?;
                self.comma()?;
                (self.typed_operand()?, data.ty)
            }
            Opcode::Store => {
                self.typed_operands(2)?;
                (self.types[1], self.types[0])
            }
            Opcode::CmpXchg => {
                self.typed_operands(3)?;
                (self.types[0], self.types[1])
            }
            _ => {
                let op = self
                    .parser
                    .text
                    .keyword("an `atomicrmw` operation", RmwOp::from_keyword)?;
                self.parser.needs(op.versions());
                data.rmw_op = Some(op);
                self.typed_operands(2)?;
                (self.types[0], self.types[1])
            }
        };
        self.parser.check_pointee(start, pointer, accessed)?;
        if is_atomic || matches!(data.opcode, Opcode::CmpXchg | Opcode::AtomicRmw) {
            self.atomicity(data)?;
        }
        if self.parser.text.eat_operand_comma() {
            self.parser.text.expect_word("align")?;
            data.align = Some(self.parser.alignment()?);
        } else if is_atomic {
            return Err(Error::new(
                start,
                "an atomic load or store must state its alignment",
            ));
        }
        if data.align.is_some() && matches!(data.opcode, Opcode::CmpXchg | Opcode::AtomicRmw) {
            self.parser.needs(Feature::AtomicAlignment);
        }
        Ok(())
    }

    #[cold]
    fn note_absent_alignment(&mut self) {
        let unaligned = &mut self.parser.worker.findings.unaligned;
        if unaligned.last() != Some(&self.body.function()) {
            unaligned.push(self.body.function());
        }
    }

    /// `[syncscope("...")] ordering [ordering]`
    fn atomicity(&mut self, data: &mut InstData) -> Result<()> {
        let parser = &mut *self.parser;
        if parser.text.eat_word("syncscope") {
            let scope = Some(parser.parenthesized(|parser| parser.string())?)
                .filter(|&scope| scope != Str::EMPTY);
            data.details = parser
                .tables
                .edit_details(data.details, |details| details.sync_scope = scope);
        }
        let mut ordering = || {
            parser
                .text
                .keyword("an atomic ordering", AtomicOrdering::from_keyword)
                .map(Some)
        };
        data.ordering = ordering()?;
        if data.opcode == Opcode::CmpXchg {
            data.failure_ordering = ordering()?;
        }
        Ok(())
    }
}

/// Exception handling.
impl BodyParser<'_, '_, '_> {
    fn landing_pad(&mut self, data: &mut InstData) -> Result<()> {
        self.stated_type(data)?;
        data.flags
            .set(Flags::CLEANUP, self.parser.text.eat_word("cleanup"));
        while let word @ (b"catch" | b"filter") = self.parser.text.word() {
            let start = self.parser.text.offset;
            self.parser.text.advance(word.len());
            let ty = self.typed_operand()?;
            if (word == b"filter")
                != matches!(
                    self.parser.tables.type_kind(ty),
                    crate::TypeKind::Array { .. }
                )
            {
                return Err(Error::new(
                    start,
                    "a `filter` clause has an array type, and a `catch` clause has not",
                ));
            }
        }
        Ok(())
    }

    fn funclet_pad(&mut self, data: &mut InstData) -> Result<()> {
        self.parser.text.expect_word("within")?;
        self.operand(Type::TOKEN)?;
        if data.opcode == Opcode::CatchSwitch {
            self.label_list()?;
            if self.unwind_destination()? {
                data.flags |= Flags::HAS_UNWIND_DEST;
                self.operands[1..].rotate_right(1);
            }
            return Ok(());
        }
        self.parser.text.expect(b'[')?;
        while self.parser.text.next_item(self.operands.len() == 1, b']')? {
            self.typed_operand()?;
        }
        self.operands.rotate_left(1);
        Ok(())
    }

    fn funclet_return(&mut self, opcode: Opcode) -> Result<()> {
        self.parser.text.expect_word("from")?;
        self.operand(Type::TOKEN)?;
        if opcode == Opcode::CleanupRet {
            return self.unwind_destination().map(drop);
        }
        self.parser.text.expect_word("to")?;
        self.label_operand()
    }

    /// Reads `unwind to caller` or `unwind label %name`, and tells whether it was a label.
    fn unwind_destination(&mut self) -> Result<bool> {
        self.parser.text.expect_word("unwind")?;
        if self.parser.text.eat_word("to") {
            return self.parser.text.expect_word("caller").map(|()| false);
        }
        self.label_operand().map(|()| true)
    }
}
