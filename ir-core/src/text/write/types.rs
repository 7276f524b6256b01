//! Types.

use super::remembered::Key;
use super::writer::Writer;
use crate::schema::Feature;
use crate::{StructBody, Type, TypeKind};

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, ty: Type) -> &mut Self {
        self.remember(Key::Type(ty), |writer| writer.spell_type(ty))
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
            TypeKind::Byte(width) => self.put("b").number(*width),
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
        let is_spelled = || self.tables.dialect.some_read(Feature::FunctionAddressSpace);
        match address_space != 0 || (self.numbering.program_address_space != 0 && is_spelled()) {
            true => self.put(" ").address_space(address_space),
            false => self,
        }
    }
}
