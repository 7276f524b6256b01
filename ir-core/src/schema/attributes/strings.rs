//! The string attributes whose values LLVM checks.

use crate::schema::Versions;
use crate::schema::versions::shorthand::*;

/// The LLVMs that accept a function attribute `"key"="value"`.
pub fn string_attribute_readers(key: &[u8], value: &[u8]) -> Versions {
    let is_number = || str::from_utf8(value).is_ok_and(|text| text.parse::<u32>().is_ok());
    // Those that accept this value, and the last that accepts any.
    let (readers, unchecked) = match key {
        b"frame-pointer" => match value {
            b"all" | b"non-leaf" | b"none" => (ALL, 9),
            b"reserved" => (since(19), 9),
            b"non-leaf-no-reserve" => (since(22), 9),
            _ => (Versions::LATER, 9),
        },
        b"patchable-function-entry" | b"patchable-function-prefix" if !is_number() => {
            (Versions::LATER, 9)
        }
        b"warn-stack-size" if !is_number() => (Versions::LATER, 12),
        b"less-precise-fpmad"
        | b"no-inline-line-tables"
        | b"no-jump-tables"
        | b"profile-sample-accurate"
        | b"use-sample-profile"
            if !matches!(value, b"" | b"true" | b"false") =>
        {
            (Versions::LATER, 12)
        }
        _ => return ALL,
    };
    readers | until(unchecked)
}
