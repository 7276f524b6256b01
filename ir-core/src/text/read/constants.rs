//! Constants.

use num_bigint::{BigInt, BigUint};
use smallvec::SmallVec;

use super::attributes::plain_arguments_len;
use super::cursor::Name;
use super::error::{Error, Result, excerpt};
use super::parser::{Parser, cached};
use crate::schema::{Feature, Versions};
use crate::text::float;
use crate::{
    Block, Const, ConstExpr, ConstKind, Flags, InRange, Opcode, Predicate, Symbol, Type, TypeKind,
};

/// Converting a decimal literal takes time quadratic in its length.
const MAX_INT_LITERAL_LEN: usize = 100_000;

/// Whether a constant starts with this keyword.
pub(super) fn is_constant_keyword(word: &[u8]) -> bool {
    match word {
        b"true"
        | b"false"
        | b"null"
        | b"none"
        | b"undef"
        | b"poison"
        | b"zeroinitializer"
        | b"c"
        | b"asm"
        | b"splat"
        | b"blockaddress"
        | b"dso_local_equivalent"
        | b"no_cfi"
        | b"ptrauth" => true,
        [b'u' | b's' | b'f', b'0', b'x', ..] => true,
        _ => Opcode::from_keyword(word).is_some(),
    }
}

/// Literals and aggregates.
impl<'s> Parser<'_, 's> {
    pub(super) fn typed_constant(&mut self) -> Result<Const> {
        let ty = self.first_class_type()?;
        self.constant(ty)
    }

    /// A constant of type `ty`.
    #[inline]
    pub(super) fn constant(&mut self, ty: Type) -> Result<Const> {
        match (self.text.peek(), self.tables.type_kind(ty)) {
            (b'0'..=b'9' | b'-', &TypeKind::Int(width)) => self.integer(ty, width),
            (b'@', _) => self.symbol_address(ty),
            _ => self.other_constant(ty),
        }
    }

    fn other_constant(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.offset;
        let text = match self.text.peek() {
            b'[' | b'<' | b'{' => return self.nested(|parser| parser.aggregate(ty)),
            b'0'..=b'9' | b'-' | b'+' => self.text.literal(),
            _ => self.gep_spelling().unwrap_or_else(|| self.text.word()),
        };
        let known = self.worker.caches.literals.get(&ty);
        if let Some(&constant) = known.and_then(|known| known.get(text)) {
            self.text.advance(text.len());
            return Ok(constant);
        }
        if let Some(constant) = self.literal(ty, text)? {
            self.remember_literal(ty, text, constant);
            self.text.advance(text.len());
            return Ok(constant);
        }
        let constant = self.nested(|parser| parser.compound_constant(ty))?;
        self.check_type(start, self.tables.const_type(constant), ty)?;
        if text.ends_with(b")") {
            self.remember_literal(ty, text, constant);
        }
        Ok(constant)
    }

    fn remember_literal(&mut self, ty: Type, text: &[u8], constant: Const) {
        let known = self.worker.caches.literals.entry(ty).or_default();
        cached(known, text.into(), |_| constant);
    }

    /// The whole text of the `getelementptr` that is next, if that is plain to see. Compilers
    /// repeat the same few.
    fn gep_spelling(&self) -> Option<&'s [u8]> {
        let rest = Some(self.text.rest()).filter(|_| self.depth == 0)?;
        let after_opcode = rest.strip_prefix(b"getelementptr inbounds ")?;
        let operands = after_opcode.strip_prefix(b"nuw ").unwrap_or(after_opcode);
        Some(&rest[..rest.len() - operands.len() + plain_arguments_len(operands)?])
    }

    /// The constant that one token is, if it is a whole one.
    fn literal(&mut self, ty: Type, text: &[u8]) -> Result<Option<Const>> {
        let kind = self.tables.type_kind(ty);
        let is_storable = !matches!(
            kind,
            TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Function(_)
        );
        let constant = match (text, kind) {
            (b"true", TypeKind::Int(1)) => Some(Const::TRUE),
            (b"false", TypeKind::Int(1)) => Some(Const::FALSE),
            (b"null", TypeKind::Pointer { .. }) | (b"none", TypeKind::Token) => {
                Some(self.tables.const_zero(ty))
            }
            (b"zeroinitializer", _) => is_storable.then(|| self.tables.const_zero(ty)),
            (b"undef", _) => is_storable.then(|| self.tables.const_undef(ty)),
            (b"poison", _) => {
                self.needs(Feature::Poison);
                is_storable.then(|| self.tables.const_poison(ty))
            }
            ([b'u' | b's', b'0', b'x', ..], TypeKind::Int(_)) => Some(self.wide_integer(ty, text)?),
            ([b'0'..=b'9' | b'-' | b'+', ..] | [b'f', b'0', b'x', ..], &TypeKind::Float(kind)) => {
                float::parse(text, kind).map(|(bits, versions)| {
                    self.needs(versions);
                    self.tables.const_float(ty, bits)
                })
            }
            ([b'0'..=b'9' | b'-', ..] | [b'u' | b's', b'0', b'x', ..], &TypeKind::Byte(width)) => {
                let bits = self.wide_integer(self.tables.int_type(width), text)?;
                Some(self.intern_const(ty, ConstKind::Byte(bits)))
            }
            (b"true" | b"false" | b"null" | b"none" | [b'0'..=b'9' | b'-' | b'+', ..], _) => None,
            _ => return Ok(None),
        };
        constant.map(Some).ok_or_else(|| self.unsuitable(text, ty))
    }

    #[cold]
    fn unsuitable(&self, text: &[u8], ty: Type) -> Error {
        self.text.error(format!(
            "`{}` is no constant of type `{}`",
            excerpt(text),
            self.type_name(ty)
        ))
    }

    #[inline]
    fn integer(&mut self, ty: Type, width: u32) -> Result<Const> {
        let is_negative = self.text.peek() == b'-';
        if width <= 64
            && let Some(magnitude) = self.text.eat_number_after::<u64>(is_negative.into())
        {
            let value = if is_negative {
                magnitude.wrapping_neg()
            } else {
                magnitude
            };
            return Ok(cached(&mut self.worker.caches.ints, (ty, value), |_| {
                self.tables.const_int(ty, value as i64)
            }));
        }
        let text = self.text.literal();
        let constant = self.wide_integer(ty, text)?;
        self.text.advance(text.len());
        Ok(constant)
    }

    fn wide_integer(&self, ty: Type, text: &[u8]) -> Result<Const> {
        if text.len() > MAX_INT_LITERAL_LEN {
            return Err(self.text.error(format!(
                "an integer literal has at most {MAX_INT_LITERAL_LEN} digits"
            )));
        }
        let value = match text {
            _ if text.contains(&b'_') => None,
            [b'u', b'0', b'x', digits @ ..] => BigInt::parse_bytes(digits, 16),
            // LLVM takes the highest bit that is set for the sign.
            [b's', b'0', b'x', digits @ ..] => {
                BigUint::parse_bytes(digits, 16).map(|value| match value.bits() {
                    0 => BigInt::ZERO,
                    bits => BigInt::from(value) - (BigInt::from(1) << bits),
                })
            }
            _ => BigInt::parse_bytes(text, 10),
        };
        let value = value.ok_or_else(|| self.unsuitable(text, ty))?;
        let mut bytes = value.to_signed_bytes_le();
        bytes.resize(
            bytes.len().next_multiple_of(8),
            if value < BigInt::ZERO { 0xFF } else { 0 },
        );
        let words: Vec<u64> = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| u64::from_le_bytes(word))
            .collect();
        Ok(self.tables.const_signed_words(ty, &words))
    }

    fn aggregate(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.offset;
        let open = self.text.peek();
        self.text.advance(1);
        let is_packed =
            open == b'<' && self.tables.struct_body(ty).is_some() && self.text.eat(b'{');
        let close = match (open, self.tables.type_kind(ty), self.tables.struct_body(ty)) {
            (b'[', TypeKind::Array { .. }, _) => b']',
            (
                b'<',
                TypeKind::Vector {
                    scalable: false, ..
                },
                _,
            ) => b'>',
            (_, _, Some(body)) if body.packed == is_packed && (is_packed || open == b'{') => b'}',
            _ => {
                return Err(Error::new(
                    start,
                    format!("this is no constant of type `{}`", self.type_name(ty)),
                ));
            }
        };
        let mut members = Vec::new();
        while self.text.next_item(members.is_empty(), close)? {
            let member_start = self.text.offset;
            let member_type = self.ty()?;
            if let Some(expected) = self.tables.member_type(ty, members.len() as u64) {
                self.check_type(member_start, member_type, expected)?;
            }
            members.push(self.constant(member_type)?);
        }
        if is_packed {
            self.text.expect(b'>')?;
        }
        if self.tables.member_count(ty) != Some(members.len() as u64) {
            let message = format!(
                "a constant of type `{}` cannot have {} members",
                self.type_name(ty),
                members.len()
            );
            return Err(Error::new(start, message));
        }
        Ok(self.intern_const(ty, ConstKind::Aggregate(members.into())))
    }

    /// A constant that starts with a keyword. The caller checks that its type is `ty`.
    fn compound_constant(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.offset;
        let word = self.text.word();
        if Opcode::from_keyword(word).is_some() {
            return self.expression();
        }
        if !is_constant_keyword(word) || word == b"asm" {
            return Err(self.text.expected("a value"));
        }
        self.text.advance(word.len());
        let kind = match word {
            b"c" => {
                let bytes = self.text.string()?;
                let is_of_bytes =
                    |&element: &Type| *self.tables.type_kind(element) == TypeKind::Byte(8);
                let element = self.tables.member_type(ty, 0).filter(is_of_bytes);
                let ty = self
                    .tables
                    .array_type(element.unwrap_or(Type::I8), bytes.len() as u64);
                return Ok(self.intern_const(ty, ConstKind::Bytes(bytes.into())));
            }
            b"blockaddress" => return self.parenthesized(|parser| parser.block_address(ty)),
            b"dso_local_equivalent" => {
                self.needs(Feature::DsoLocalEquivalent);
                ConstKind::DsoLocalEquivalent(self.symbol_address(ty)?)
            }
            b"no_cfi" => {
                self.needs(Feature::NoCfi);
                ConstKind::NoCfi(self.symbol_address(ty)?)
            }
            b"splat" if self.tables.scalar_type(ty) != ty => {
                self.needs(Feature::Splat);
                let member = self.parenthesized(Self::typed_constant)?;
                self.check_type(
                    start,
                    self.tables.const_type(member),
                    self.tables.scalar_type(ty),
                )?;
                ConstKind::Splat(member)
            }
            b"ptrauth" => {
                self.needs(Feature::PtrAuth);
                self.text.expect(b'(')?;
                let operands: Vec<Const> = self.list(b')', Self::typed_constant)?;
                if !(2..=5).contains(&operands.len()) {
                    return Err(Error::new(start, "`ptrauth` has from 2 to 5 operands"));
                }
                if operands.len() == 5 {
                    self.needs(Feature::PtrAuthDeactivation);
                }
                self.check_type(start, self.tables.const_type(operands[0]), ty)?;
                ConstKind::PtrAuth(operands.into())
            }
            _ => {
                self.text.offset = start;
                return Err(self.unsuitable(word, ty));
            }
        };
        Ok(self.intern_const(ty, kind))
    }
}

/// Addresses.
impl<'s> Parser<'_, 's> {
    /// `@name`. That its type is `ty` is checked once all symbols have been read.
    fn symbol_address(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.offset;
        let symbol = self.symbol()?;
        Ok(self.address_of(symbol, ty, start))
    }

    pub(super) fn symbol(&mut self) -> Result<Symbol> {
        let start = self.text.offset;
        let name = self.text.name_after(b'@')?;
        self.directory
            .symbols
            .get(&name)
            .ok_or_else(|| undefined_symbol(start, &name))
    }

    #[inline]
    pub(super) fn address_of(&mut self, symbol: Symbol, ty: Type, offset: usize) -> Const {
        let cache = &mut self.worker.caches.symbols;
        if cache.len() <= symbol.index() {
            cache.resize(symbol.index() + 1, None);
        }
        match &mut cache[symbol.index()] {
            Some((cached_type, constant)) if *cached_type == ty => *constant,
            slot => {
                let constant = self.tables.intern_const(ty, ConstKind::Symbol(symbol));
                *slot = Some((ty, constant));
                self.worker.findings.symbol_uses.push((constant, offset));
                constant
            }
        }
    }

    /// `@function, %block`. The block is filled in once all bodies have been read.
    pub(super) fn block_address(&mut self, ty: Type) -> Result<Const> {
        /// No body has this many blocks, so a stand-in is never equal to a real address.
        const FIRST_STAND_IN: usize = 1 << 27;
        let function = self.symbol()?;
        self.text.expect(b',')?;
        let offset = self.text.offset;
        let name = self.text.name_after(b'%')?;
        let mut addresses = self.directory.block_addresses.lock();
        let block = Block::new(FIRST_STAND_IN + addresses.len());
        let make = || {
            (
                self.intern_const(ty, ConstKind::BlockAddress { function, block }),
                offset,
            )
        };
        let (constant, first_offset) = addresses.entry((function, name, ty)).or_insert_with(make);
        *first_offset = offset.min(*first_offset);
        Ok(*constant)
    }
}

#[cold]
pub(super) fn undefined_symbol(offset: usize, name: &Name<'_>) -> Error {
    Error::new(offset, format!("`@{name}` is not defined"))
}

/// Constant expressions.
impl Parser<'_, '_> {
    pub(super) fn expression(&mut self) -> Result<Const> {
        let start = self.text.offset;
        let is_constant = |opcode: &Opcode| opcode.constant_versions() != Versions::NONE;
        let opcode = (self.text).keyword("a value", |word| {
            Opcode::from_keyword(word).filter(is_constant)
        })?;
        self.needs(opcode.constant_versions());
        let mut expr = ConstExpr::new(opcode, &[]);
        expr.flags = self.flags(opcode);
        match opcode {
            Opcode::ICmp | Opcode::FCmp => expr.predicate = Some(self.predicate(opcode)?),
            Opcode::GetElementPtr if self.text.eat_word("inrange") => {
                expr.in_range = Some(self.parenthesized(Self::byte_range)?)
            }
            _ => {}
        }
        let stated = self.parenthesized(|parser| parser.expression_operands(&mut expr))?;
        let count = match opcode {
            Opcode::GetElementPtr => expr.operands.len(),
            Opcode::Select | Opcode::InsertElement | Opcode::ShuffleVector => 3,
            _ if opcode.is_cast() || matches!(opcode, Opcode::FNeg | Opcode::ExtractValue) => 1,
            _ => 2,
        };
        if expr.operands.len() != count {
            return Err(Error::new(
                start,
                format!("`{}` has {count} operands", opcode.keyword()),
            ));
        }
        if let Some(source) = expr.stored_type {
            self.check_pointee(start, self.tables.const_type(expr.operands[0]), source)?;
        }
        let ty = self
            .tables
            .expr_result_type(&expr, stated)
            .map_err(|error| Error::new(start, error.0))?;
        Ok(self.tables.const_expr(ty, expr))
    }

    /// Reads what is between the parentheses, and gives the type after a cast's `to`.
    fn expression_operands(&mut self, expr: &mut ConstExpr) -> Result<Type> {
        let is_gep = expr.opcode == Opcode::GetElementPtr;
        if is_gep {
            expr.stored_type = Some(self.ty()?);
            self.text.expect(b',')?;
        }
        let has_indices = matches!(expr.opcode, Opcode::ExtractValue | Opcode::InsertValue);
        let (mut operands, mut indices) = (SmallVec::<[Const; 4]>::new(), Vec::new());
        while operands.is_empty() || self.text.eat(b',') {
            if has_indices && !operands.is_empty() && self.text.peek().is_ascii_digit() {
                indices.push(self.text.number()?);
                continue;
            }
            if is_gep && expr.in_range.is_none() && self.text.eat_word("inrange") {
                self.needs(Feature::InRangeIndex);
                expr.in_range = Some(InRange::Operand(operands.len() as u32));
            }
            operands.push(self.typed_constant()?);
        }
        (expr.operands, expr.indices) = (operands.into_boxed_slice(), indices.into());
        if !expr.opcode.is_cast() {
            return Ok(Type::VOID);
        }
        self.text.expect_word("to")?;
        self.first_class_type()
    }

    fn byte_range(&mut self) -> Result<InRange> {
        self.needs(Feature::InRangeOffsets);
        let bound = |parser: &mut Self| {
            let constant = parser.integer(Type::I64, 64)?;
            Ok(parser.tables.const_as_i64(constant).unwrap_or_default())
        };
        let start = bound(self)?;
        self.text.expect(b',')?;
        Ok(InRange::Bytes(start, bound(self)?))
    }

    /// The flags that follow an opcode.
    pub(super) fn flags(&mut self, opcode: Opcode) -> Flags {
        let is_allowed = |&flag: &Flags| opcode.allowed_flags().contains(flag);
        let mut flags = Flags::empty();
        while let Some(flag) = self
            .text
            .eat_keyword(|word| Flags::from_keyword(word).filter(is_allowed))
        {
            flags |= flag;
            self.needs(flags.versions(opcode));
        }
        flags
    }

    #[inline]
    pub(super) fn predicate(&mut self, opcode: Opcode) -> Result<Predicate> {
        self.text.keyword("a predicate", |word| {
            Predicate::from_keyword(word).filter(|predicate| predicate.suits(opcode))
        })
    }
}
