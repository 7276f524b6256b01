//! Renaming overloaded intrinsics whose types have changed.
//!
//! LLVM has a table of which types each intrinsic is overloaded on. We need none: those types are
//! all in the signature, so wherever the name spells one of them, the new spelling takes its
//! place. That also serves intrinsics which are newer than we are, and a vendor's own.

use rustc_hash::FxHashMap;

use super::mangle::mangle_type;
use super::substitution::Types;
use crate::{Module, Symbol, Tables, Type, TypeKind};

/// Renames the intrinsics among `retyped`, each given with its old type. Erases those that
/// become another, and returns each of them with that other.
pub(super) fn rename_intrinsics(
    module: &mut Module,
    retyped: &[(Symbol, Type)],
    types: &Types,
) -> FxHashMap<Symbol, Symbol> {
    let tables = &module.tables;
    let rename = |&(symbol, old_type): &(Symbol, Type)| {
        let name = tables.symbol_name_bytes(symbol);
        let is_intrinsic = name.starts_with(b"llvm.") && tables.is_declaration(symbol);
        let new = is_intrinsic
            .then(|| new_name(name, tables, old_type, tables, |ty| types.get(ty)))??;
        (new != name).then(|| (symbol, tables.intern(new)))
    };
    let renamed: Vec<_> = retyped.iter().filter_map(rename).collect();
    // One intrinsic's old name may be another's new one.
    for &(symbol, _) in &renamed {
        let released = module.tables.set_symbol_name(symbol, None);
        released.expect("any symbol can be nameless");
    }
    let mut merged = FxHashMap::default();
    for (symbol, name) in renamed {
        let tables = &mut module.tables;
        let Err(taken) = tables.set_symbol_name(symbol, Some(name)) else {
            continue;
        };
        let shape = |symbol| {
            let data = tables.symbol(symbol);
            (data.value_type, data.address_space)
        };
        if shape(taken.0) == shape(symbol) {
            merged.insert(symbol, taken.0);
            module.erase_symbol(symbol);
        } else {
            // LLVM takes any suffix on an overloaded intrinsic, and corrects it when it reads it.
            let name = tables.unique_symbol_name(name);
            tables
                .set_symbol_name(symbol, Some(name))
                .expect("the name is free");
        }
    }
    merged
}

/// The name of an intrinsic whose type was `old_type`, once `map` has changed the types in that.
pub fn retyped_intrinsic_name(
    tables: &Tables,
    name: &[u8],
    old_type: Type,
    map: impl Fn(Type) -> Type,
) -> Option<Vec<u8>> {
    new_name(name, tables, old_type, tables, map)
}

/// One type of a signature, as it was spelled and as it is.
struct Spelling {
    old: Vec<u8>,
    new: Vec<u8>,
}

/// The name of an intrinsic whose type was `old_type`, once `map` has taken its types from
/// `tables` to `new_tables`.
pub(super) fn new_name(
    name: &[u8],
    tables: &Tables,
    old_type: Type,
    new_tables: &Tables,
    map: impl Fn(Type) -> Type,
) -> Option<Vec<u8>> {
    let spell = |tables: &Tables, ty: Type| {
        let mut spelling = vec![b'.'];
        mangle_type(tables, ty, &mut spelling);
        spelling
    };
    let overloads = overloadable_types(tables, old_type)?;
    let spelling = |&ty: &Type| Spelling {
        old: spell(tables, ty),
        new: spell(new_tables, map(ty)),
    };
    let spellings: Vec<Spelling> = overloads.iter().map(spelling).collect();
    let is_typed_pointer = |&ty: &Type| tables.pointee(tables.scalar_type(ty)).is_some();
    let drops_pointees =
        !new_tables.dialect.has_typed_pointers() && overloads.iter().any(is_typed_pointer);

    // The first word, as in `llvm.memcpy`, is no type whatever it looks like.
    let (mut new, mut rest) = (b"llvm".to_vec(), &name[b"llvm".len()..]);
    let mut is_first = true;
    while !rest.is_empty() {
        let is_next = |spelling: &&Spelling| {
            !is_first && matches!(rest.strip_prefix(&spelling.old[..]), Some([] | [b'.', ..]))
        };
        let found = spellings
            .iter()
            .filter(is_next)
            .max_by_key(|found| found.old.len());
        let word = first_word(rest);
        let (text, consumed) = match (found, opaque_prefix(word)) {
            (Some(found), _) => (&found.new[..], found.old.len()),
            (None, Some(prefix)) if drops_pointees && !is_first => {
                (prefix, typed_pointer_len(rest))
            }
            _ => (word, word.len()),
        };
        new.extend_from_slice(text);
        rest = &rest[consumed..];
        is_first = false;
    }
    // Overloads on a struct without a name are numbered, and others are not.
    let has_unnamed = |spelling: &[u8]| spelling.windows(3).any(|window| window == b"s_s");
    if spellings.iter().any(|spelling| has_unnamed(&spelling.old))
        && !has_unnamed(&new)
        && let Some(dot) = new.iter().rposition(|&byte| byte == b'.')
        && new[dot + 1..].iter().all(u8::is_ascii_digit)
    {
        new.truncate(dot);
    }
    Some(new)
}

/// The types in a signature that its name may spell.
fn overloadable_types(tables: &Tables, function_type: Type) -> Option<Vec<Type>> {
    let signature = tables.signature(function_type)?;
    let mut types = vec![signature.result];
    if let TypeKind::Struct(results) = tables.type_kind(signature.result) {
        types.extend(&results.fields);
    }
    types.extend(&signature.params);
    Some(types)
}

/// The start of `rest`, which is a dot, up to the next dot.
fn first_word(rest: &[u8]) -> &[u8] {
    let len = rest[1..].iter().take_while(|&&byte| byte != b'.').count();
    &rest[..=len]
}

/// The `.v4p1` of `.v4p1i8`, if `word` starts a typed pointer or a vector of them.
///
/// LLVM accepts names that spell other pointees than the signature has, and old IR is full of them.
fn opaque_prefix(word: &[u8]) -> Option<&[u8]> {
    fn after_number<'a>(text: &'a [u8], tag: &[u8]) -> Option<&'a [u8]> {
        let text = text.strip_prefix(tag)?;
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (digits > 0).then(|| &text[digits..])
    }
    let text = &word[1..];
    let scalar = after_number(text, b"v").or_else(|| after_number(text, b"nxv"));
    let pointee = after_number(scalar.unwrap_or(text), b"p")?;
    (!pointee.is_empty()).then(|| &word[..word.len() - pointee.len()])
}

/// How much of `rest` spells the typed pointer that it starts with. The name of a struct may have
/// dots, so that goes on up to what looks like the next type.
fn typed_pointer_len(rest: &[u8]) -> usize {
    let starts_type = |word: &[u8]| matches!(word, [_, b'p' | b'v' | b'i' | b'f', b'0'..=b'9', ..]);
    let mut len = first_word(rest).len();
    let names_struct = rest[..len]
        .windows(2)
        .any(|pair| pair == b"s_" || pair == b"st");
    while names_struct && len < rest.len() && !starts_type(first_word(&rest[len..])) {
        len += first_word(&rest[len..]).len();
    }
    len
}
