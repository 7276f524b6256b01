//! Strings in global variables, and the lists that LLVM keeps in variables with special names.

use super::distinct;
use crate::{
    Constant, ConstantKind, Function, Linkage, Module, Opcode, Symbol, Text, Type, UnnamedAddress,
    Value,
};

/// Adds a private constant with `text` and a terminating zero, and returns the address of its
/// first byte. The equal strings of a function pass become one when all its runs have ended.
pub fn global_string(module: Module, text: impl AsRef<[u8]>) -> Constant {
    let bytes = Constant::from_bytes([text.as_ref(), &[0]].concat());
    let variable = module.add_variable(".str", bytes);
    variable.set_linkage(Linkage::PRIVATE);
    variable.set_unnamed_address(Some(UnnamedAddress::EVERYWHERE));
    variable.set_read_only(true);
    variable.set_alignment(Some(1));
    match module.has_typed_pointers() {
        true => variable.gep(bytes.ty(), &[Constant::i32(0); 2]),
        false => variable.into(),
    }
}

/// The C string that `pointer` is the start of, without its terminator, if it is a constant that
/// nothing can replace.
pub fn read_string(pointer: impl Into<Value>) -> Option<Text> {
    let variable = strip_constant_casts(pointer.into()).as_variable()?;
    let may_differ = variable.is_interposable() || variable.is_externally_initialized();
    if may_differ || !variable.is_read_only() {
        return None;
    }
    let bytes = variable.initializer()?.bytes()?;
    let end = bytes.iter().position(|&byte| byte == 0)?;
    Some(bytes[..end].into())
}

/// Looks through the constant expressions that keep an address as it is.
pub(super) fn strip_constant_casts(mut pointer: Value) -> Value {
    let is_zero = |index: &Value| index.as_u64() == Some(0);
    while let Some(expression) = pointer.as_constant().and_then(|c| c.as_operator()) {
        match expression.opcode() {
            Opcode::BITCAST | Opcode::ADDR_SPACE_CAST => {}
            Opcode::GEP if expression.operands()[1..].iter().all(is_zero) => {}
            _ => break,
        }
        pointer = expression.operand(0);
    }
    pointer
}

/// Has a `void ()` function run before `main`, by way of `llvm.global_ctors`. Lower priorities run
/// first, and 65535 is the usual one. For module passes.
pub fn add_constructor(function: Function, priority: u16) {
    add_to_schedule("llvm.global_ctors", function, priority, None);
}

/// [`add_constructor`] for one that runs only if the linker keeps `key`, a definition that is
/// usually in a comdat. With the function as its own key, a program runs it once however many
/// modules have it.
pub fn add_constructor_with_key(function: Function, priority: u16, key: impl Into<Symbol>) {
    add_to_schedule("llvm.global_ctors", function, priority, Some(key.into()));
}

/// Has a `void ()` function run when the program exits, by way of `llvm.global_dtors`. Lower
/// priorities run last. For module passes.
pub fn add_destructor(function: Function, priority: u16) {
    add_to_schedule("llvm.global_dtors", function, priority, None);
}

/// Keeps symbols from being removed by the optimiser or the linker, by way of `llvm.used`. For
/// module passes.
pub fn mark_used(symbols: impl IntoIterator<Item = impl Into<Symbol>>) {
    add_to_set("llvm.used", symbols.into_iter().map(Into::into).collect());
}

/// Keeps symbols from being removed by the optimiser only, by way of `llvm.compiler.used`. For
/// module passes.
pub fn mark_compiler_used(symbols: impl IntoIterator<Item = impl Into<Symbol>>) {
    let symbols = symbols.into_iter().map(Into::into).collect();
    add_to_set("llvm.compiler.used", symbols);
}

fn add_to_schedule(name: &str, function: Function, priority: u16, key: Option<Symbol>) {
    let usual = Type::structure(&[Type::int(32), function.ty(), Type::pointer(0)]);
    let (mut entry_type, mut entries) = read_list(name, usual);
    // Up to LLVM 8 the entries of a list may lack the key.
    if key.is_some() && entry_type.member(2).is_none() {
        entry_type = usual;
        for entry in &mut entries {
            let fields = entry.operands().into_iter().filter_map(Value::as_constant);
            let fields: Vec<_> = fields.chain([Constant::zero(Type::pointer(0))]).collect();
            *entry = Constant::aggregate(usual, &fields);
        }
    }
    let field = |(index, ty)| match index {
        0 => Constant::int(ty, priority),
        1 => function.pointer_cast(ty),
        _ => key.map_or_else(|| Constant::zero(ty), |key| key.pointer_cast(ty)),
    };
    let fields = entry_type.members().into_iter().enumerate().map(field);
    entries.push(Constant::aggregate(entry_type, &fields.collect::<Vec<_>>()));
    write_list(name, entry_type, &entries);
}

fn add_to_set(name: &str, symbols: Vec<Symbol>) {
    let (entry_type, mut entries) = read_list(name, Type::pointer(0));
    entries = distinct(entries);
    let known = entries.len();
    entries.extend(symbols.iter().map(|symbol| symbol.pointer_cast(entry_type)));
    entries = distinct(entries);
    if entries.len() > known {
        write_list(name, entry_type, &entries).set_section("llvm.metadata");
    }
}

/// The type of the list's entries, which is `usual` if there is no list yet, and the entries.
pub(super) fn read_list(name: &str, usual: Type) -> (Type, Vec<Constant>) {
    let list = Module::current().variable(name);
    let entry_type = list.and_then(|list| list.stored_type().element());
    let entries = list.and_then(|list| list.initializer());
    // Entries that are all null or undefined ask for nothing.
    let entries = entries.filter(|all| all.constant_kind() == ConstantKind::AGGREGATE);
    let entries = entries.map(Constant::operands).unwrap_or_default();
    let entries = entries.into_iter().filter_map(Value::as_constant).collect();
    (entry_type.unwrap_or(usual), entries)
}

/// A variable's type is fixed, so a longer list is a new variable.
fn write_list(name: &str, entry_type: Type, entries: &[Constant]) -> Symbol {
    let module = Module::current();
    let array = Constant::aggregate(entry_type.array_of(entries.len() as u64), entries);
    let old = module.variable(name);
    let list = module.add_variable(name, array);
    list.set_linkage(Linkage::APPENDING);
    if let Some(old) = old {
        list.move_before(old);
        old.replace_uses(list.pointer_cast(old.ty()));
        old.erase();
        list.set_name(name);
    }
    list.into()
}
