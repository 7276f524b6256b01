//! How types are spelled in the names of overloaded intrinsics.

use crate::{FloatKind, Tables, Type, TypeKind};

/// The name of the intrinsic `base`, such as `llvm.memcpy`, when it is overloaded on `types`.
///
/// Structs without a name all have one spelling, so LLVM tells such overloads apart by a last
/// `.N`, which is left to the caller.
pub fn intrinsic_name(tables: &Tables, base: &[u8], types: &[Type]) -> Vec<u8> {
    let mut name = base.to_vec();
    for &ty in types {
        name.push(b'.');
        mangle_type(tables, ty, &mut name);
    }
    name
}

/// What is still to be written.
enum Piece {
    Type(Type),
    Text(&'static str),
    Number(u64),
}

/// Appends the spelling of `ty` in an intrinsic's name, such as `v4f32` or `p1i8`.
pub(crate) fn mangle_type(tables: &Tables, ty: Type, name: &mut Vec<u8>) {
    let mut pending = vec![Piece::Type(ty)];
    while let Some(piece) = pending.pop() {
        match piece {
            Piece::Text(text) => name.extend_from_slice(text.as_bytes()),
            Piece::Number(number) => {
                name.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            }
            Piece::Type(ty) => {
                let start = pending.len();
                expand(tables, ty, name, &mut pending);
                pending[start..].reverse();
            }
        }
    }
}

/// Writes the start of a type's spelling, if that is a name, and lists the rest in order.
fn expand(tables: &Tables, ty: Type, name: &mut Vec<u8>, rest: &mut Vec<Piece>) {
    use Piece::{Number, Text};
    match tables.type_kind(ty) {
        TypeKind::Void => rest.push(Text("isVoid")),
        TypeKind::Label => rest.push(Text("label")),
        TypeKind::Token => rest.push(Text("token")),
        TypeKind::Metadata => rest.push(Text("Metadata")),
        TypeKind::X86Mmx => rest.push(Text("x86mmx")),
        TypeKind::X86Amx => rest.push(Text("x86amx")),
        &TypeKind::Byte(width) => rest.extend([Text("b"), Number(width.into())]),
        &TypeKind::Int(width) => rest.extend([Text("i"), Number(width.into())]),
        TypeKind::Float(FloatKind::BFloat) => rest.push(Text("bf16")),
        TypeKind::Float(FloatKind::PpcFp128) => rest.push(Text("ppcf128")),
        TypeKind::Float(kind) => rest.extend([Text("f"), Number(kind.bits().into())]),
        &TypeKind::Pointer {
            address_space,
            pointee,
        } => {
            rest.extend([Text("p"), Number(address_space.into())]);
            rest.extend(pointee.map(Piece::Type));
        }
        &TypeKind::Array { len, element } => {
            rest.extend([Text("a"), Number(len), Piece::Type(element)]);
        }
        &TypeKind::Vector {
            len,
            element,
            scalable,
        } => {
            let prefix = if scalable { "nxv" } else { "v" };
            rest.extend([Text(prefix), Number(len.into()), Piece::Type(element)]);
        }
        TypeKind::Struct(body) => {
            rest.push(Text("sl_"));
            rest.extend(body.fields.iter().copied().map(Piece::Type));
            rest.push(Text("s"));
        }
        TypeKind::Named(_) => {
            name.extend_from_slice(b"s_");
            name.extend_from_slice(tables.struct_name(ty).map_or(&[], |it| tables.bytes(it)));
            name.push(b's');
        }
        TypeKind::Function(signature) => {
            rest.extend([Text("f_"), Piece::Type(signature.result)]);
            rest.extend(signature.params.iter().copied().map(Piece::Type));
            rest.push(Text(if signature.variadic { "varargf" } else { "f" }));
        }
        TypeKind::Target {
            name: target,
            types,
            ints,
        } => {
            name.push(b't');
            name.extend_from_slice(tables.bytes(*target));
            rest.extend(types.iter().flat_map(|&ty| [Text("_"), Piece::Type(ty)]));
            rest.extend(ints.iter().flat_map(|&int| [Text("_"), Number(int.into())]));
            rest.push(Text("t"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Dialect, Module};

    #[test]
    fn types_are_spelled_as_llvm_spells_them() {
        let tables = Module::new(Dialect::of_llvm(14)).tables;
        let named = tables.named_struct(tables.intern("struct.S"), None);
        let callback = tables.function_type(Type::VOID, &[Type::I32], true);
        let image = tables.intern_type(TypeKind::Target {
            name: tables.intern("spirv.Image"),
            types: [Type::FLOAT].into(),
            ints: [1, 0].into(),
        });
        let pair = tables.struct_type(&[Type::I8, tables.array_type(Type::HALF, 3)], false);
        for (ty, expected) in [
            (Type::PTR, "p0"),
            (tables.pointer_to(named, 1), "p1s_struct.Ss"),
            (tables.pointer_to(callback, 0), "p0f_isVoidi32varargf"),
            (tables.vector_type(Type::DOUBLE, 2, true), "nxv2f64"),
            (pair, "sl_i8a3f16s"),
            (image, "tspirv.Image_f32_1_0t"),
        ] {
            let name = intrinsic_name(&tables, b"llvm.x", &[ty]);
            assert_eq!(String::from_utf8_lossy(&name), format!("llvm.x.{expected}"));
        }
    }
}
