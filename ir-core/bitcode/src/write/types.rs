//! The table of types.

use passmill_ir::schema::{Feature, TypeForm, Versions};
use passmill_ir::{StructBody, Type, TypeKind};

use super::bits::Operand::{Char6Array, Fixed, FixedArray, Vbr};
use super::bits::{Abbreviation, BitWriter, is_char6};
use super::error::{Result, WriteError};
use super::numbering::Numbering;
use crate::codes::{block, types};

const NAME: Abbreviation<'_> = Abbreviation::new(0, types::NAME, &[FixedArray(8)]);
const CHAR6_NAME: Abbreviation<'_> = Abbreviation::new(1, types::NAME, &[Char6Array]);
const POINTER: Abbreviation<'_> = Abbreviation::new(2, types::POINTER, &[Vbr(7), Vbr(2)]);
const ARRAY: Abbreviation<'_> = Abbreviation::new(3, types::ARRAY, &[Vbr(8), Vbr(6)]);

pub(super) fn write(numbering: &Numbering<'_>, out: &mut BitWriter) -> Result {
    let open = out.enter(block::TYPES, 4);
    let count = numbering.types.items().len() as u64;
    let list = [Fixed(1), FixedArray((count | 1).ilog2() + 1)];
    let function = Abbreviation::new(4, types::FUNCTION, &list);
    let literal_struct = Abbreviation::new(5, types::LITERAL_STRUCT, &list);
    let named_struct = Abbreviation::new(6, types::NAMED_STRUCT, &list);
    out.define_all(&[
        NAME,
        CHAR6_NAME,
        POINTER,
        ARRAY,
        function,
        literal_struct,
        named_struct,
    ]);
    out.record(types::COUNT, &[count]);
    let mut writer = TypeWriter {
        numbering,
        out,
        function,
        literal_struct,
        named_struct,
        fields: Vec::new(),
    };
    (numbering.types.items().iter()).try_for_each(|&ty| writer.ty(ty))?;
    out.end(open);
    Ok(())
}

struct TypeWriter<'a> {
    numbering: &'a Numbering<'a>,
    out: &'a mut BitWriter,
    function: Abbreviation<'a>,
    literal_struct: Abbreviation<'a>,
    named_struct: Abbreviation<'a>,
    fields: Vec<u64>,
}

impl TypeWriter<'_> {
    fn ty(&mut self, ty: Type) -> Result {
        let Numbering { tables, llvm, .. } = *self.numbering;
        let number = |ty| self.numbering.ty(ty);
        match *tables.type_kind(ty) {
            TypeKind::Int(width) => self.out.record(types::INTEGER, &[width.into()]),
            TypeKind::Pointer {
                address_space,
                pointee: Some(pointee),
            } => (self.out).abbreviated(&POINTER, &[number(pointee), address_space.into()]),
            TypeKind::Pointer { address_space, .. } => {
                // LLVM 13 and 14 read them if they are told to.
                llvm.require(Versions::since(13), "an opaque pointer")?;
                (self.out).record(types::OPAQUE_POINTER, &[address_space.into()]);
            }
            TypeKind::Array { len, element } => {
                self.out.abbreviated(&ARRAY, &[len, number(element)]);
            }
            TypeKind::Vector {
                len,
                element,
                scalable,
            } => {
                if scalable {
                    llvm.require_feature(Feature::ScalableVectors)?;
                }
                let fields = [len.into(), number(element), 1];
                (self.out).record(types::VECTOR, &fields[..2 + usize::from(scalable)]);
            }
            TypeKind::Struct(ref body) => self.struct_body(self.literal_struct, body),
            TypeKind::Named(_) => {
                if let Some(name) = tables.struct_name(ty) {
                    self.name(tables.bytes(name));
                }
                match tables.struct_body(ty) {
                    Some(body) if body.fields.contains(&ty) => {
                        return Err(WriteError::new(
                            "bitcode cannot hold a struct that is its own field",
                        ));
                    }
                    Some(body) => self.struct_body(self.named_struct, body),
                    None => self.out.record(types::OPAQUE, &[0]),
                }
            }
            TypeKind::Function(ref signature) => {
                let start = [signature.variadic.into(), number(signature.result)];
                self.set_fields(&start, &signature.params);
                self.out.abbreviated(&self.function, &self.fields);
            }
            TypeKind::Target {
                name,
                ref types,
                ref ints,
            } => {
                llvm.require(TypeForm::Target.versions(), "a target type")?;
                self.name(tables.bytes(name));
                self.set_fields(&[types.len() as u64], types);
                self.fields.extend(ints.iter().map(|&int| u64::from(int)));
                self.out.record(types::TARGET, &self.fields);
            }
            TypeKind::Float(kind) => {
                self.keyword(kind.keyword(), kind.versions(), kind.bitcode())?
            }
            TypeKind::Byte(width) => {
                llvm.require(TypeForm::Byte.versions(), "a byte type")?;
                (self.out).record(TypeForm::Byte.bitcode().into(), &[width.into()]);
            }
            TypeKind::Void => self.form(TypeForm::Void)?,
            TypeKind::Label => self.form(TypeForm::Label)?,
            TypeKind::Metadata => self.form(TypeForm::Metadata)?,
            TypeKind::Token => self.form(TypeForm::Token)?,
            TypeKind::X86Mmx => self.form(TypeForm::X86Mmx)?,
            TypeKind::X86Amx => self.form(TypeForm::X86Amx)?,
        }
        Ok(())
    }

    fn form(&mut self, form: TypeForm) -> Result {
        self.keyword(form.keyword(), form.versions(), form.bitcode())
    }

    fn keyword(&mut self, keyword: &str, versions: Versions, code: u8) -> Result {
        (self.numbering.llvm).require(versions, format_args!("'{keyword}'"))?;
        self.out.record(code.into(), &[]);
        Ok(())
    }

    fn name(&mut self, name: &[u8]) {
        match is_char6(name) {
            true => self.out.abbreviated_with_text(&CHAR6_NAME, &[], name),
            false => self.out.abbreviated_with_text(&NAME, &[], name),
        }
    }

    fn struct_body(&mut self, abbreviation: Abbreviation<'_>, body: &StructBody) {
        self.set_fields(&[body.packed.into()], &body.fields);
        self.out.abbreviated(&abbreviation, &self.fields);
    }

    fn set_fields(&mut self, start: &[u64], types: &[Type]) {
        self.fields.clear();
        self.fields.extend_from_slice(start);
        (self.fields).extend(types.iter().map(|&ty| self.numbering.ty(ty)));
    }
}
