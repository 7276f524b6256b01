//! Types.

use super::directory::PointerMode;
use super::error::{Error, Result};
use super::parser::{Parser, cached};
use crate::{FloatKind, FunctionType, StructBody, Type, TypeKind};

/// Whether a type starts with this keyword.
#[inline]
pub(super) fn is_type_keyword(word: &[u8]) -> bool {
    match word {
        [b'i' | b'b', b'0'..=b'9', ..] => true,
        b"ptr" | b"void" | b"label" | b"metadata" | b"token" | b"x86_mmx" | b"x86_amx"
        | b"target" => true,
        _ => FloatKind::from_keyword(word).is_some(),
    }
}

impl Parser<'_, '_> {
    /// Any type, `void` too.
    pub(super) fn ty(&mut self) -> Result<Type> {
        self.common_type().map_or_else(|| self.any_type(), Ok)
    }

    /// A short cut for the types of most operands.
    #[inline(always)]
    fn common_type(&mut self) -> Option<Type> {
        let (ty, len) = match self.text.rest() {
            [b'p', b't', b'r', b' ' | b',', ..] if !self.directory.pointer_mode.is_typed() => {
                self.worker.findings.evidence.has_opaque_pointers = true;
                self.last_pointee = None;
                (Type::PTR, 3)
            }
            [b'i', b'3', b'2', b' ' | b',', ..] => (Type::I32, 3),
            [b'i', b'6', b'4', b' ' | b',', ..] => (Type::I64, 3),
            [b'i', b'1', b'6', b' ' | b',', ..] => (Type::I16, 3),
            [b'i', b'8', b' ' | b',', ..] => (Type::I8, 2),
            [b'i', b'1', b' ' | b',', ..] => (Type::I1, 2),
            [b'l', b'a', b'b', b'e', b'l', b' ', ..] => (Type::LABEL, 5),
            [b'f', b'l', b'o', b'a', b't', b' ' | b',', ..] => (Type::FLOAT, 5),
            [b'd', b'o', b'u', b'b', b'l', b'e', b' ' | b',', ..] => (Type::DOUBLE, 6),
            [b'h', b'a', b'l', b'f', b' ' | b',', ..] => (Type::HALF, 4),
            _ => return None,
        };
        let start = self.text.offset;
        self.text.advance(len);
        if !self.may_be_at_type_suffix() {
            return Some(ty);
        }
        self.text.offset = start;
        None
    }

    #[inline]
    fn may_be_at_type_suffix(&self) -> bool {
        matches!(
            self.text.rest(),
            [b'*' | b'(', ..] | [b'a', b'd', b'd', b'r', ..]
        )
    }

    fn any_type(&mut self) -> Result<Type> {
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let start = self.text.offset;
        let mut ty = self.base_type()?;
        while self.may_be_at_type_suffix() {
            ty = match self.text.peek() {
                b'(' => self.nested(|parser| parser.function_type(start, ty))?,
                b'a' if !self.text.is_at_word("addrspace") => break,
                _ => self.typed_pointer(ty)?,
            };
            self.deepest += 1;
            self.check_depth(self.deepest)?;
        }
        self.deepest = self.deepest.max(outer);
        Ok(ty)
    }

    fn base_type(&mut self) -> Result<Type> {
        match self.text.peek() {
            b'%' => return self.named_type(),
            b'<' if self.depth == 0 => return self.remembered_vector_type(),
            b'[' | b'<' | b'{' => return self.nested(Self::aggregate_type),
            _ => {}
        }
        let start = self.text.offset;
        let word = self.text.word();
        if let [letter @ (b'i' | b'b'), b'0'..=b'9', ..] = word {
            let width = self
                .text
                .eat_number_after(1)
                .filter(|width| (1..=Type::MAX_INT_WIDTH).contains(width));
            let too_wide = || {
                Error::new(
                    start,
                    format!("an integer type has from 1 to {} bits", Type::MAX_INT_WIDTH),
                )
            };
            let kind = if *letter == b'i' {
                TypeKind::Int
            } else {
                TypeKind::Byte
            };
            return Ok(self.intern_type(kind(width.ok_or_else(too_wide)?)));
        }
        self.text.advance(word.len());
        Ok(match word {
            b"ptr" if self.directory.pointer_mode == PointerMode::Typed => {
                return Err(Error::new(
                    start,
                    "the module mixes `ptr` with typed pointers",
                ));
            }
            b"ptr" => {
                self.worker.findings.evidence.has_opaque_pointers |=
                    !self.directory.pointer_mode.is_typed();
                self.last_pointee = None;
                let address_space = self.optional_address_space()?.unwrap_or(0);
                if self.text.peek() == b'*' {
                    return Err(self.text.error("`ptr*` is no type: write `ptr`"));
                }
                self.intern_type(TypeKind::Pointer {
                    address_space,
                    pointee: None,
                })
            }
            b"void" => Type::VOID,
            b"half" => Type::HALF,
            b"float" => Type::FLOAT,
            b"double" => Type::DOUBLE,
            b"label" => Type::LABEL,
            b"metadata" => Type::METADATA,
            b"token" => Type::TOKEN,
            b"x86_amx" => self.intern_type(TypeKind::X86Amx),
            b"x86_mmx" => self.intern_type(TypeKind::X86Mmx),
            b"target" => self.nested(Self::target_type)?,
            _ => {
                let Some(kind) = FloatKind::from_keyword(word) else {
                    self.text.offset = start;
                    return Err(self.text.expected("a type"));
                };
                self.intern_type(TypeKind::Float(kind))
            }
        })
    }

    /// GPU code spells the same few vector types in most instructions.
    #[inline]
    fn remembered_vector_type(&mut self) -> Result<Type> {
        let spelling = self.text.rest().first_chunk::<16>().and_then(|bytes| {
            let len = bytes.iter().position(|&byte| byte == b'>')? + 1;
            Some((u128::from_le_bytes(*bytes) << (8 * (16 - len)), len))
        });
        if let Some((key, len)) = spelling
            && let Some(&ty) = self.worker.caches.vectors.get(&key)
        {
            self.deepest = self.deepest.max(1);
            self.text.advance(len);
            return Ok(ty);
        }
        let start = self.text.offset;
        let ty = self.nested(Self::aggregate_type)?;
        // Reading a pointer or an alias notes more than the type, and `>` may be in a comment.
        let is_plain = |text: &[u8]| {
            text[1..]
                .iter()
                .all(|&byte| byte.is_ascii_alphanumeric() && byte != b'p' || byte == b' ')
        };
        if let Some((key, len)) = spelling
            && (self.text.since(start).get(..len - 1)).is_some_and(is_plain)
        {
            self.worker.caches.vectors.insert(key, ty);
        }
        Ok(ty)
    }

    fn named_type(&mut self) -> Result<Type> {
        let start = self.text.offset;
        let name = self.text.name()?;
        let Some(named) = self.directory.types.get(&name) else {
            // A fragment is read without a directory.
            let found = self.tables.find_struct(name.text());
            return found
                .ok_or_else(|| Error::new(start, format!("the type `%{name}` is not defined")));
        };
        if named.expanded_len > 0 {
            self.last_pointee = self.tables.pointee(named.ty).or(self.last_pointee);
        }
        self.deepest += named.height;
        self.alias_len += named.expanded_len;
        self.check_depth(self.deepest)?;
        Ok(named.ty)
    }

    fn aggregate_type(&mut self) -> Result<Type> {
        self.deepest = self.deepest.max(self.depth);
        if let Some(body) = self.optional_struct_body()? {
            return Ok(self.intern_type(TypeKind::Struct(body)));
        }
        if self.text.eat(b'[') {
            let len = self.text.number()?;
            self.text.expect_word("x")?;
            let element = self.member_type()?;
            self.text.expect(b']')?;
            return Ok(self.intern_type(TypeKind::Array { len, element }));
        }
        let start = self.text.offset;
        self.text.expect(b'<')?;
        let scalable = self.text.eat_word("vscale");
        if scalable {
            self.text.expect_word("x")?;
        }
        let len = self.text.number()?;
        self.text.expect_word("x")?;
        let element = self.ty()?;
        self.text.expect(b'>')?;
        if len == 0 || !self.tables.type_kind(element).can_be_lane() {
            return Err(Error::new(
                start,
                "a vector holds one or more integers, floats or pointers",
            ));
        }
        Ok(self.intern_type(TypeKind::Vector {
            len,
            element,
            scalable,
        }))
    }

    /// `{ ... }` or `<{ ... }>`
    pub(super) fn optional_struct_body(&mut self) -> Result<Option<StructBody>> {
        let start = self.text.offset;
        let packed = self.text.eat(b'<');
        if !self.text.eat(b'{') {
            self.text.offset = start;
            return Ok(None);
        }
        let fields: Vec<Type> = self.list(b'}', Self::member_type)?;
        if packed {
            self.text.expect(b'>')?;
        }
        Ok(Some(StructBody {
            fields: fields.into(),
            packed,
        }))
    }

    fn member_type(&mut self) -> Result<Type> {
        let start = self.text.offset;
        let ty = self.first_class_type()?;
        if matches!(ty, Type::LABEL | Type::METADATA | Type::TOKEN) {
            return Err(Error::new(
                start,
                format!("an aggregate cannot hold `{}`", self.type_name(ty)),
            ));
        }
        Ok(ty)
    }

    /// A type that a value can have.
    #[inline(always)]
    pub(super) fn first_class_type(&mut self) -> Result<Type> {
        self.common_type()
            .map_or_else(|| self.any_first_class_type(), Ok)
    }

    fn any_first_class_type(&mut self) -> Result<Type> {
        let start = self.text.offset;
        let ty = self.any_type()?;
        if matches!(
            self.tables.type_kind(ty),
            TypeKind::Void | TypeKind::Function(_)
        ) {
            return Err(Error::new(
                start,
                format!("a value cannot have type `{}`", self.type_name(ty)),
            ));
        }
        Ok(ty)
    }

    fn function_type(&mut self, start: usize, result: Type) -> Result<Type> {
        self.check_result_type(start, result)?;
        self.text.expect(b'(')?;
        let (mut params, mut variadic) = (Vec::new(), false);
        while !variadic && self.text.next_item(params.is_empty(), b')')? {
            variadic = self.text.eat_ellipsis();
            match variadic {
                true => self.text.expect(b')')?,
                false => params.push(self.first_class_type()?),
            }
        }
        Ok(self.intern_type(TypeKind::Function(FunctionType {
            result,
            params: params.into(),
            variadic,
        })))
    }

    pub(super) fn check_result_type(&self, offset: usize, ty: Type) -> Result<()> {
        if matches!(
            self.tables.type_kind(ty),
            TypeKind::Label | TypeKind::Metadata | TypeKind::Function(_)
        ) {
            return Err(Error::new(
                offset,
                format!("a function cannot return `{}`", self.type_name(ty)),
            ));
        }
        Ok(())
    }

    fn typed_pointer(&mut self, pointee: Type) -> Result<Type> {
        let address_space = self.optional_address_space()?.unwrap_or(0);
        let start = self.text.offset;
        self.text.expect(b'*')?;
        if matches!(
            pointee,
            Type::VOID | Type::LABEL | Type::METADATA | Type::TOKEN
        ) {
            return Err(Error::new(
                start,
                format!("a pointer cannot point to `{}`", self.type_name(pointee)),
            ));
        }
        if self.directory.pointer_mode == PointerMode::Opaque {
            return Err(Error::typed_pointer(start));
        }
        self.worker.findings.evidence.has_opaque_pointers |=
            self.directory.pointer_mode == PointerMode::Erase;
        self.last_pointee = Some(pointee);
        Ok(self.pointer_to(pointee, address_space))
    }

    fn target_type(&mut self) -> Result<Type> {
        self.text.expect(b'(')?;
        let name = self.string()?;
        let (mut types, mut ints) = (Vec::new(), Vec::new());
        while self.text.next_item(false, b')')? {
            match self.text.peek().is_ascii_digit() || !ints.is_empty() {
                true => ints.push(self.text.number()?),
                false => types.push(self.ty()?),
            }
        }
        Ok(self.intern_type(TypeKind::Target {
            name,
            types: types.into(),
            ints: ints.into(),
        }))
    }

    /// `addrspace(N)`
    #[inline]
    pub(super) fn optional_address_space(&mut self) -> Result<Option<u32>> {
        if !self.text.eat_word("addrspace") {
            return Ok(None);
        }
        self.parenthesized(Self::address_space_number).map(Some)
    }

    fn address_space_number(&mut self) -> Result<u32> {
        let start = self.text.offset;
        let number = match self.text.peek() {
            b'"' => match *self.text.string()? {
                [letter @ (b'A' | b'G' | b'P')] => self.tables.header.address_space(letter),
                _ => {
                    return Err(Error::new(
                        start,
                        "the named address spaces are \"A\", \"G\" and \"P\"",
                    ));
                }
            },
            _ => self.text.number()?,
        };
        if number > Type::MAX_ADDRESS_SPACE {
            return Err(Error::new(start, "an address space has at most 24 bits"));
        }
        Ok(number)
    }

    /// A pointer in the module's dialect.
    #[inline]
    pub(super) fn pointer_to(&mut self, pointee: Type, address_space: u32) -> Type {
        match (
            self.tables.dialect.has_typed_pointers().then_some(pointee),
            address_space,
        ) {
            (None, 0) => Type::PTR,
            (pointee, _) => self.intern_type(TypeKind::Pointer {
                address_space,
                pointee,
            }),
        }
    }

    pub(super) fn intern_type(&mut self, kind: TypeKind) -> Type {
        let evidence = &mut self.worker.findings.evidence;
        cached(&mut self.worker.caches.types, kind, |kind| {
            // Pointers have their own evidence, since a module may have them only implicitly.
            if !matches!(kind, TypeKind::Pointer { .. }) {
                evidence.note(kind.versions());
            }
            self.tables.intern_type(kind.clone())
        })
    }
}
