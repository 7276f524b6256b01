//! Types and attributes.

use super::writer::{Remembered, Writer};
use crate::{Attr, AttrData, AttrSet, Str, StructBody, Term, Type, TypeKind};

/// Types.
impl Writer<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, ty: Type) -> &mut Self {
        match ty {
            Type::PTR => self.put("ptr"),
            Type::I32 => self.put("i32"),
            Type::I64 => self.put("i64"),
            Type::I8 => self.put("i8"),
            Type::I1 => self.put("i1"),
            Type::LABEL => self.put("label"),
            _ => self.other_type(ty),
        }
    }

    fn other_type(&mut self, ty: Type) -> &mut Self {
        self.remember(Remembered::Type(ty), |writer| {
            writer.spell_type(ty);
        })
    }

    fn spell_type(&mut self, ty: Type) -> &mut Self {
        match self.tables.type_kind(ty) {
            TypeKind::Void => self.put("void"),
            TypeKind::Label => self.put("label"),
            TypeKind::Metadata => self.put("metadata"),
            TypeKind::Token => self.put("token"),
            TypeKind::X86Mmx => self.put("x86_mmx"),
            TypeKind::X86Amx => self.put("x86_amx"),
            TypeKind::Int(width) => self.put("i").number(*width),
            TypeKind::Float(kind) => self.put(kind.keyword()),
            &TypeKind::Pointer {
                address_space,
                pointee,
            } => match pointee {
                Some(pointee) => self
                    .ty(pointee)
                    .address_space_unless_zero(address_space)
                    .put("*"),
                None => self.put("ptr").address_space_unless_zero(address_space),
            },
            &TypeKind::Array { len, element } => {
                self.put("[").number(len).put(" x ").ty(element).put("]")
            }
            &TypeKind::Vector {
                len,
                element,
                scalable,
            } => self
                .put("<")
                .put_if(scalable, "vscale x ")
                .number(len)
                .put(" x ")
                .ty(element)
                .put(">"),
            TypeKind::Struct(body) => self.struct_body(body),
            TypeKind::Named(_) => match self.tables.struct_name(ty) {
                Some(name) => self.sigil_name("%", name),
                None => {
                    let number = self.numbering.struct_number(ty);
                    self.put("%").slot(number)
                }
            },
            TypeKind::Function(signature) => {
                self.ty(signature.result)
                    .put(" (")
                    .list(signature.params.iter().copied(), Self::ty);
                self.ellipsis(signature.variadic, !signature.params.is_empty())
                    .put(")")
            }
            TypeKind::Target { name, types, ints } => {
                self.put("target(").string(*name);
                types
                    .iter()
                    .fold(&mut *self, |writer, &ty| writer.put(", ").ty(ty));
                ints.iter()
                    .fold(self, |writer, &int| writer.put(", ").number(int))
                    .put(")")
            }
        }
    }

    pub(super) fn ellipsis(&mut self, is_there: bool, follows_item: bool) -> &mut Self {
        self.put_if(is_there && follows_item, ", ")
            .put_if(is_there, "...")
    }

    pub(super) fn struct_body(&mut self, body: &StructBody) -> &mut Self {
        self.braced(body.packed, &body.fields, Self::ty)
    }

    /// The fields of a struct type or constant.
    pub(super) fn braced<T: Copy>(
        &mut self,
        packed: bool,
        fields: &[T],
        print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let has_fields = !fields.is_empty();
        self.put_if(packed, "<")
            .put("{")
            .put_if(has_fields, " ")
            .list(fields.iter().copied(), print);
        self.put_if(has_fields, " ").put("}").put_if(packed, ">")
    }

    fn address_space_unless_zero(&mut self, address_space: u32) -> &mut Self {
        if address_space == 0 {
            self
        } else {
            self.put(" ").address_space(address_space)
        }
    }

    pub(super) fn address_space(&mut self, address_space: u32) -> &mut Self {
        self.put("addrspace(").number(address_space).put(")")
    }

    /// The address space of a function or callee and a space in front, unless it goes unsaid.
    #[inline]
    pub(super) fn code_address_space(&mut self, address_space: u32) -> &mut Self {
        match address_space != 0 || self.numbering.program_address_space != 0 {
            true => self.put(" ").address_space(address_space),
            false => self,
        }
    }
}

/// Attributes.
impl Writer<'_> {
    /// Each attribute with a space in front.
    #[inline]
    pub(super) fn attrs(&mut self, set: AttrSet) -> &mut Self {
        if set == AttrSet::EMPTY {
            return self;
        }
        self.remember(Remembered::Attrs(set), |writer| {
            for &attr in writer.tables.attr_set(set) {
                writer.put(" ").attr(attr);
            }
        })
    }

    /// ` #N`, or the attributes themselves if they have no group.
    #[inline]
    pub(super) fn function_attrs(&mut self, set: AttrSet) -> &mut Self {
        match self.numbering.group_number(set) {
            Some(number) => self.put(" #").number(number),
            None => self.attrs(set),
        }
    }

    pub(super) fn attr_group(&mut self, number: u32, set: AttrSet) {
        self.put("attributes #").number(number).put(" = {");
        for &attr in self.tables.attr_set(set) {
            match *self.tables.attr(attr) {
                AttrData::Keyword {
                    name: name @ (Str::ALIGN | Str::ALIGNSTACK),
                    ..
                } => self.put(" ").word(name).put("=").attr_args(attr),
                _ => self.put(" ").attr(attr),
            };
        }
        self.put(" }\n");
    }

    pub(super) fn attr(&mut self, attr: Attr) -> &mut Self {
        match self.tables.attr(attr) {
            AttrData::String {
                key,
                value: Str::EMPTY,
            } => self.string(*key),
            AttrData::String { key, value } => self.string(*key).put("=").string(*value),
            AttrData::Keyword { name, args } if args.is_empty() => self.word(*name),
            AttrData::Keyword {
                name: Str::ALIGN, ..
            } => self.put("align ").attr_args(attr),
            AttrData::Keyword { name, .. } => self.word(*name).put("(").attr_args(attr).put(")"),
        }
    }

    pub(super) fn attr_args(&mut self, attr: Attr) -> &mut Self {
        let data = self.tables.attr(attr);
        let is_tight = matches!(
            self.tables.bytes(data.name()),
            b"allocsize" | b"vscale_range"
        );
        self.separated(if is_tight { "," } else { ", " }, data.args(), Self::term)
    }

    pub(super) fn term(&mut self, term: &Term) -> &mut Self {
        match term {
            Term::Int(value) => self.number(*value),
            Term::Word(word) => self.word(*word),
            Term::String(string) => self.string(*string),
            Term::Type(ty) => self.ty(*ty),
            Term::Labeled(label, term) => self.word(*label).put(": ").term(term),
            Term::List(terms) => self.put("(").list(terms, Self::term).put(")"),
            Term::Bracketed(terms) => self.put("[").list(terms, Self::term).put("]"),
            Term::Sequence(terms) => self.separated(" ", terms, Self::term),
        }
    }
}
