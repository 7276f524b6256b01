//! Checks of the names, numbers and types that a plugin passes.

use passmill_ir::{StructBody, Tables, Type, text};

use crate::base::misuse::{Misuse, OrRefuse, Result};

/// LLVM reads no name that has a null byte in it.
pub(crate) fn check_name(name: &[u8]) -> Result<()> {
    require!(!name.contains(&0), "a name cannot have a null byte");
    Ok(())
}

/// Whether `word` can be written bare, as a keyword or as the name of a field.
pub(crate) fn is_identifier(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_alphabetic)
        && word
            .iter()
            .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The error for a text from a plugin that the reader refuses.
pub(crate) fn unreadable(source: &[u8], error: &text::Diagnostic) -> Misuse {
    Misuse::new(format_args!(
        "cannot read `{}`: {}",
        source.escape_ascii(),
        error.message
    ))
}

/// Numbers that the IR keeps in 32 bits.
pub(crate) fn indices(numbers: &[u64]) -> Result<Box<[u32]>> {
    let narrow = numbers.iter().map(|&number| u32::try_from(number).ok());
    narrow
        .collect::<Option<_>>()
        .or_refuse("a number does not fit in 32 bits")
}

pub(crate) fn struct_body(tables: &Tables, fields: Vec<Type>, packed: bool) -> Result<StructBody> {
    let are_valid = fields.iter().all(|&field| is_storable(tables, field));
    require!(
        are_valid,
        "a field cannot be `void`, `label`, `metadata`, `token` or a function"
    );
    Ok(StructBody {
        fields: fields.into(),
        packed,
    })
}

/// Whether an aggregate or a variable can hold a value of this type.
pub(crate) fn is_storable(tables: &Tables, ty: Type) -> bool {
    !matches!(ty, Type::VOID | Type::LABEL | Type::METADATA | Type::TOKEN)
        && tables.signature(ty).is_none()
}
