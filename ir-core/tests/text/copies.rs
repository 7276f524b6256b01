//! A copy of a module lives apart from its original.

use passmill_ir::{Md, Module, NamedMetadata, StructBody, SymbolData, SymbolKind, Type};

use crate::{print, read};

const SOURCE: &str = "
%pair = type { i32, i32 }
@g = global %pair zeroinitializer
define i32 @f(i32 %x) {
  %y = add i32 %x, 1, !note !0
  ret i32 %y
}
define void @h() {
  ret void
}
!0 = distinct !{!\"old\"}
";

/// The module, with enough added nodes to fill a page and start another.
fn original() -> Module {
    let mut module = read(SOURCE);
    let tables = &mut module.tables;
    let node = |number| tables.intern_md_tuple(&[Md::Const(tables.const_int(Type::I32, number))]);
    let named = NamedMetadata {
        name: tables.intern("added"),
        operands: (0..40).map(node).collect(),
    };
    tables.named_metadata.push(named);
    module
}

/// Edits or adds one of each kind of thing.
fn edit(module: &mut Module, word: &str) {
    let tables = &mut module.tables;
    let (word, f) = (tables.intern(word), tables.find_symbol("f").unwrap());
    let pair = tables.find_struct("pair").unwrap();
    let (fields, packed) = (Box::from([Type::I8]), true);
    tables.set_struct_body(pair, Some(StructBody { fields, packed }));
    let variable = SymbolData::new(SymbolKind::Variable(Default::default()), Type::I8);
    let variable = tables.add_symbol(Some(word), variable);
    let fresh = tables.intern_md_tuple(&[Md::Const(tables.const_symbol(variable))]);
    tables.named_metadata[0].operands.push(fresh);
    let numbered = tables.md_node_from_index(0).unwrap();
    for node in [numbered, tables.named_metadata[0].operands[0]] {
        tables.set_md_operand(node, 0, Md::String(word));
    }
    let body = module.bodies.get_mut(f).unwrap();
    let add = body.insts().next().unwrap();
    body.set_name(add, module.tables.bytes(word));
    module.erase_symbol(module.tables.find_symbol("h").unwrap());
}

fn edited(word: &str) -> String {
    let mut module = original();
    edit(&mut module, word);
    print(&module)
}

#[test]
fn edits_of_either_leave_the_other() {
    let mut first = original();
    let (mut second, untouched) = (first.clone(), first.clone());
    edit(&mut first, "one");
    edit(&mut second, "two");
    assert_eq!(print(&first), edited("one"));
    assert_eq!(print(&second), edited("two"));
    assert_eq!(print(&untouched), print(&original()));
}

#[test]
fn bodies_are_shared_until_they_are_edited() {
    let module = original();
    let mut copy = module.clone();
    let [f, h] = ["f", "h"].map(|name| module.tables.find_symbol(name).unwrap());
    copy.bodies.get_mut(f).unwrap().create_block();
    copy.drop_stale_records();
    let is_shared = |it| std::ptr::eq(module.bodies.get(it).unwrap(), copy.bodies.get(it).unwrap());
    assert_eq!([is_shared(f), is_shared(h)], [false, true]);
}
