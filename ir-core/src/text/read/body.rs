//! A function's body: its blocks, its values and their names.

use super::cursor::{Gap, Name};
use super::error::{Error, Result};
use super::forms::Forms;
use super::locals::{Definition, Locals};
use super::parser::{Parser, type_mismatch};
use super::symbols::Params;
use crate::schema::Feature;
use crate::{Block, Body, InstData, Md, Opcode, Symbol, Type, UseListOrder, Value};

/// Buffers that one thread uses for function after function.
pub(super) struct Scratch<'s> {
    /// Bodies are built here and then copied, so that they have no spare capacity.
    body: Body,
    locals: Locals<'s>,
    operands: Vec<Value>,
    types: Vec<Type>,
    local_offsets: Vec<u32>,
}

impl Default for Scratch<'_> {
    fn default() -> Self {
        Self {
            body: Body::new(Symbol::new(0), &[]),
            locals: Locals::default(),
            operands: Vec::new(),
            types: Vec::new(),
            local_offsets: Vec::new(),
        }
    }
}

/// Reads one body.
pub(super) struct BodyParser<'p, 'a, 's> {
    pub(super) parser: &'p mut Parser<'a, 's>,
    pub(super) body: &'p mut Body,
    pub(super) locals: &'p mut Locals<'s>,
    /// Where the instruction starts that is being read.
    pub(super) start: usize,
    /// Its operands, and their types.
    pub(super) operands: &'p mut Vec<Value>,
    pub(super) types: &'p mut Vec<Type>,
    /// Where those are that name a local value, in the order in which they were read.
    pub(super) local_offsets: &'p mut Vec<u32>,
}

impl<'s> Parser<'_, 's> {
    /// `{ ... }`
    pub(super) fn body(
        &mut self,
        function: Symbol,
        params: &Params<'s>,
        scratch: &mut Scratch<'s>,
        forms: &mut Forms,
    ) -> Result<Box<Body>> {
        /// Above this much text, a copy would cost more memory than it saves.
        const MAX_COPIED_LEN: usize = 1 << 20;
        let (start, text_len) = (self.text, self.text.rest().len());
        let mut attempt = |forms| {
            self.text = start;
            scratch.body.reset(function);
            scratch.locals.reset(text_len);
            let mut parser = BodyParser {
                parser: self,
                body: &mut scratch.body,
                locals: &mut scratch.locals,
                start: start.offset,
                operands: &mut scratch.operands,
                types: &mut scratch.types,
                local_offsets: &mut scratch.local_offsets,
            };
            parser.body(params, forms)
        };
        attempt(Some(forms)).or_else(|_| attempt(None))?;
        let mut body = Box::new(match text_len > MAX_COPIED_LEN {
            true => std::mem::take(scratch).body,
            false => scratch.body.clone(),
        });
        body.make_outline();
        Ok(body)
    }

    /// `, { 1, 0, ... }`
    pub(super) fn use_list_indexes(&mut self) -> Result<Box<[u32]>> {
        self.text.expect(b',')?;
        self.text.expect(b'{')?;
        self.list::<u32, Vec<u32>>(b'}', |parser| parser.text.number())
            .map(Vec::into)
    }
}

/// Blocks and definitions.
impl<'s> BodyParser<'_, '_, 's> {
    fn body(&mut self, params: &Params<'s>, mut forms: Option<&mut Forms>) -> Result<()> {
        for param in params {
            let arg = self.body.push_arg(param.ty);
            // LLVM up to 17 miscounts after a parameter without a name, and ignores the number.
            let name = param.name.clone().filter(
                |name| !matches!(*name, Name::Number(number) if number < self.locals.next_number),
            );
            let name = self.name_or_next_number(name, param.offset)?;
            self.define(name, arg.into(), param.ty, param.offset)?;
        }
        self.parser.text.expect(b'{')?;
        loop {
            let block = self.block_start()?;
            while !self.instruction(block, forms.as_deref_mut())? {}
            if self.parser.text.peek() == b'}' || self.parser.text.is_at_word("uselistorder") {
                break;
            }
        }
        self.locals.check_defined()?;
        self.locals.resolve(self.body.all_operands_mut());
        while self.parser.text.eat_word("uselistorder") {
            let ty = self.parser.ty()?;
            let (value, indexes) = (self.value(ty)?, self.parser.use_list_indexes()?);
            self.locals.check_defined()?;
            self.body.use_list_orders.push(UseListOrder {
                value,
                is_for_block: false,
                indexes,
            });
        }
        self.parser.text.expect(b'}')
    }

    fn block_start(&mut self) -> Result<Block> {
        let offset = self.parser.text.offset;
        let mut label = self.parser.text.eat_label()?;
        if let Some(Name::Number(number)) = label {
            // No branch could name any other such block, so those are taken as a later LLVM would.
            match self.parser.directory.lacks_numbered_labels && self.body.entry_block().is_none() {
                true => label = Some(Name::Text(number.to_string().into_bytes().into())),
                false => self.parser.needs(Feature::NumberedLabels),
            }
        }
        let name = self.name_or_next_number(label, offset)?;
        let used = self
            .locals
            .get(&name)
            .and_then(|local| local.value.as_block());
        let block = used.unwrap_or_else(|| self.body.create_block());
        if let Name::Number(number) = name {
            self.parser
                .worker
                .findings
                .numbered_blocks
                .push((self.body.function(), number, block));
        }
        self.define(name, block.into(), Type::LABEL, offset)?;
        self.body.insert_block(block, None);
        self.body.set_block_offset(block, offset as u32);
        Ok(block)
    }

    /// The name of a definition. Numbers have to rise, and one that has no name takes the next.
    #[inline(always)]
    pub(super) fn name_or_next_number(
        &mut self,
        name: Option<Name<'s>>,
        offset: usize,
    ) -> Result<Name<'s>> {
        let next = self.locals.next_number;
        let number = match name {
            Some(Name::Text(text)) if !text.is_empty() => return Ok(Name::Text(text)),
            Some(Name::Number(number)) => number,
            _ => next,
        };
        if number < next {
            return Err(Error::new(
                offset,
                format!("this must be numbered `%{next}` or higher"),
            ));
        }
        self.locals.next_number = number.saturating_add(1);
        Ok(Name::Number(number))
    }

    #[inline(always)]
    pub(super) fn define(
        &mut self,
        name: Name<'s>,
        value: Value,
        ty: Type,
        offset: usize,
    ) -> Result<()> {
        if let Name::Text(text) = &name {
            self.body.set_unique_name(value, text);
        }
        match self.locals.define(name, value, ty) {
            Definition::Awaited(used, use_offset)
                if used.ty != ty || (ty == Type::LABEL && used.value != value) =>
            {
                Err(type_mismatch(
                    self.parser.tables,
                    use_offset,
                    "this",
                    ty,
                    used.ty,
                ))
            }
            Definition::New | Definition::Awaited(..) => Ok(()),
            Definition::Repeated => Err(Error::new(offset, "this name is defined twice")),
        }
    }
}

/// Operands.
impl BodyParser<'_, '_, '_> {
    /// A value of type `ty`.
    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        match self.parser.text.peek() {
            _ if ty == Type::METADATA => self.metadata_operand(),
            b'%' => {
                self.local_offsets.push(self.parser.text.offset as u32);
                self.local(ty)
            }
            _ => self.parser.constant(ty).map(Value::from),
        }
    }

    /// The value of type `ty` that a gap names. This may leave the cursor anywhere.
    #[inline(always)]
    pub(super) fn local_in(&mut self, gap: Gap, ty: Type) -> Result<Value> {
        match self.locals.get_numbered(gap.number) {
            Some(local) if local.ty == ty => Ok(local.value),
            _ => {
                self.parser.text.offset = gap.offset as usize;
                self.local(ty)
            }
        }
    }

    fn local(&mut self, ty: Type) -> Result<Value> {
        let offset = self.parser.text.offset;
        let name = self.parser.text.name()?;
        if let Some(local) = self.locals.get(&name) {
            self.parser.check_type(offset, local.ty, ty)?;
            return Ok(local.value);
        }
        let block = (ty == Type::LABEL).then(|| self.body.create_block().into());
        Ok(self.locals.await_definition(name, ty, offset, block))
    }

    /// What follows `metadata`.
    pub(super) fn metadata_operand(&mut self) -> Result<Value> {
        const ARG_LIST: &[u8] = b"!DIArgList";
        let text = &mut self.parser.text;
        if text.rest().starts_with(ARG_LIST) && text.token() == ARG_LIST {
            text.skip_token();
            text.expect(b'(')?;
            let mut values = smallvec::SmallVec::<[Value; 4]>::new();
            while self.parser.text.next_item(values.is_empty(), b')')? {
                values.push(self.wrapped_value()?);
            }
            return Ok(self
                .body
                .create_inst(InstData::new(Opcode::ArgList, Type::METADATA), &values)
                .into());
        }
        let metadata = match text.peek() {
            b'!' => self.parser.metadata()?,
            _ => {
                let value = self.wrapped_value()?;
                let Some(constant) = value.as_const() else {
                    return Ok(self.body.wrap_as_metadata(value));
                };
                Md::Const(constant)
            }
        };
        Ok(Value::metadata(metadata).expect("a node, a string or a constant"))
    }

    #[inline]
    fn wrapped_value(&mut self) -> Result<Value> {
        let start = self.parser.text.offset;
        match self.parser.first_class_type()? {
            Type::METADATA => Err(Error::new(
                start,
                "metadata cannot hold a value of type `metadata`",
            )),
            ty => self.value(ty),
        }
    }

    #[inline]
    pub(super) fn push(&mut self, value: Value, ty: Type) {
        self.operands.push(value);
        self.types.push(ty);
    }

    /// Reads a value of type `ty` as the next operand.
    #[inline]
    pub(super) fn operand(&mut self, ty: Type) -> Result<()> {
        let value = self.value(ty)?;
        self.push(value, ty);
        Ok(())
    }

    /// Reads a type and a value as the next operand.
    pub(super) fn typed_operand(&mut self) -> Result<Type> {
        let ty = self.parser.first_class_type()?;
        self.operand(ty)?;
        Ok(ty)
    }

    /// Reads `label %name` as the next operand.
    pub(super) fn label_operand(&mut self) -> Result<()> {
        self.parser.text.expect_word("label")?;
        self.operand(Type::LABEL)
    }

    /// Reads `[label %a, label %b, ...]` as the next operands.
    pub(super) fn label_list(&mut self) -> Result<()> {
        self.parser.text.expect(b'[')?;
        let first = self.operands.len();
        while self
            .parser
            .text
            .next_item(self.operands.len() == first, b']')?
        {
            self.label_operand()?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn comma(&mut self) -> Result<()> {
        self.parser.text.expect(b',')
    }
}
