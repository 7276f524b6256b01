//! What edits look like in print.

use passmill_ir::text::{Printer, SlotCache};
use passmill_ir::{
    Body, InsertPoint, Inst, Md, MdField, MdKind, Module, StructBody, Symbol, Tables, Type,
};

use crate::{assert_prints, read};

/// The tables, the body of `@f`, and its instructions.
fn open(module: &mut Module) -> (&Tables, &mut Body, Vec<Inst>) {
    let function = symbol(module, "f");
    let body = module.bodies.get_mut(function).unwrap();
    let insts = body.insts().collect();
    (&module.tables, body, insts)
}

fn symbol(module: &Module, name: &str) -> Symbol {
    module.tables.find_symbol(name).unwrap()
}

#[test]
fn metadata_follows_a_value_that_is_replaced_or_erased() {
    let function =
        |lines: &str| format!("define void @f(i8 %a) {{\n{lines}\nret void\n}}\n!0 = !{{}}");
    let mut module = read(function(
        "%x = add i8 %a, 1\n%y = add i8 %a, 2\n#dbg_value(!DIArgList(i8 %x, i8 %y), !0, !0, !0)",
    ));
    let (tables, body, insts) = open(&mut module);
    body.replace_all_uses(insts[0].into(), body.operands(insts[0])[0]);
    body.erase_inst(tables, insts[0]);
    body.erase_inst(tables, insts[1]);
    assert_prints(
        &module,
        &function("#dbg_value(!DIArgList(i8 %a, i8 undef), !0, !0, !0)"),
    );

    let (tables, body, insts) = open(&mut module);
    body.erase_inst(tables, insts[0]);
    assert!(!body.has_uses(body.arg_from_index(0).unwrap()));
}

#[test]
fn a_split_block_hands_on_its_place_in_phis_and_names_stay_unique() {
    let mut module = read(
        "define void @f() { br label %x  x: %i = phi i8 [0, %0], [%j, %x]  %j = add i8 %i, 1  br label %x }",
    );
    let (_, body, insts) = open(&mut module);
    let (old, jump) = (
        body.inst_block(insts[1]).unwrap(),
        body.clone_inst(insts[0]),
    );
    let new = body.split_block(insts[2]);
    body.set_name(new, b"x");
    body.set_operand(jump, 0, new.into());
    body.insert_inst(jump, InsertPoint::End(old));
    assert_prints(
        &module,
        "define void @f() {
           br label %x
         x:
           %i = phi i8 [ 0, %0 ], [ %j, %x.1 ]
           br label %x.1
         x.1:
           %j = add i8 %i, 1
           br label %x
         }",
    );
}

#[test]
fn added_nodes_are_uniqued_and_numbered_by_first_use() {
    let mut module = read("define void @f() { ret void }\n!3 = !{}");
    let (tables, body, insts) = open(&mut module);
    let empty = Md::Node(tables.intern_md_tuple(&[]));
    tables.intern_md_tuple(&[Md::Null]);
    let inner = tables.intern_md_tuple(&[empty]);
    let outer = tables.create_distinct_md_node(MdKind::Tuple, |own| {
        [own, inner]
            .map(|node| MdField::unnamed(Md::Node(node)))
            .into()
    });
    body.set_attachment(insts[0], tables.intern("loop"), Some(outer));
    assert_prints(
        &module,
        "define void @f() {\nret void, !loop !4\n}\n!3 = !{}\n!4 = distinct !{!4, !5}\n!5 = !{!3}",
    );

    module.tables.set_md_operand(inner, 0, Md::Node(outer));
    assert_eq!(module.tables.intern_md_tuple(&[Md::Node(outer)]), inner);
    assert_ne!(module.tables.intern_md_tuple(&[empty]), inner);
}

#[test]
fn an_erased_symbol_frees_its_name_and_is_null_in_metadata() {
    let mut module = read("@g = global i8 0\n@h = global i8 1\n!0 = !{ptr @g, ptr @h}");
    let (g, h) = (symbol(&module, "g"), symbol(&module, "h"));
    let (name, data) = (
        module.tables.symbol_name(g),
        module.tables.symbol(g).clone(),
    );
    assert!(module.tables.set_symbol_name(h, name).is_err());
    module.erase_symbol(g);
    module.tables.set_symbol_name(h, name).unwrap();
    module.tables.add_symbol(name, data);
    assert_prints(
        &module,
        "@g = global i8 1\n@g.1 = global i8 0\n!0 = !{null, ptr @g}",
    );
}

#[test]
fn an_erased_struct_is_printed_only_while_it_is_used() {
    let mut module = read(
        "%unused = type {}\n%inner = type {}\n%outer = type { %inner }\n@g = external global %outer",
    );
    for ty in module.tables.named_structs() {
        module.tables.erase_struct(ty);
    }
    let tables = &module.tables;
    let body = StructBody {
        fields: [Type::I8].into(),
        packed: false,
    };
    let added = tables.named_struct(tables.intern("outer"), Some(body));
    assert_eq!(tables.named_struct(tables.intern("outer"), None), added);
    assert_prints(
        &module,
        "%0 = type {}\n%1 = type { %0 }\n%outer = type { i8 }\n@g = external global %1",
    );
}

#[test]
fn stale_records_are_dropped() {
    let mut module = read(include_str!("files/llvm22_orders.ll"));
    let dropped = module.drop_stale_records();
    assert!(dropped.summary && dropped.use_list_orders);
    let printed = crate::print(&module);
    assert!(!printed.contains("uselistorder") && !printed.contains('^'));
}

#[test]
fn cached_numbers_follow_edits_and_functions() {
    let mut module = read(
        "define void @f(i8) { %2 = add i8 %0, 1  %3 = add i8 %2, 2  ret void }
         define void @g() { %1 = freeze i8 0  ret void }",
    );
    let cache = SlotCache::default();
    let line = |module: &Module, function, position| {
        let body = module.bodies.get(symbol(module, function)).unwrap();
        let printer = Printer::for_module(module).with_cache(&cache);
        printer.inst(body, body.insts().nth(position).unwrap())
    };
    assert_eq!(line(&module, "g", 0), "%1 = freeze i8 0");
    assert_eq!(line(&module, "f", 0), "%2 = add i8 %0, 1");
    assert_eq!(line(&module, "f", 1), "%3 = add i8 %2, 2");
    let (_, body, insts) = open(&mut module);
    body.set_name(insts[0], b"x");
    assert_eq!(line(&module, "f", 1), "%2 = add i8 %x, 2");
}

#[test]
fn listing_and_opcodes_agree_before_and_after_an_edit() {
    let mut module = read(
        "define void @f(i8 %a) {
           br label %last
         middle:
           call void @llvm.dbg.value(metadata i8 %a, metadata !{}, metadata !{})
           call void @llvm.other(metadata i8 %a)
           ret void
         last:
           %x = freeze i8 %a
           br label %middle
         }
         declare void @llvm.dbg.value(metadata, metadata, metadata)
         declare void @llvm.other(metadata)",
    );
    let (tables, body, insts) = open(&mut module);
    let check = |body: &Body, positions: &[usize]| {
        let expected: Vec<_> = positions.iter().map(|&position| insts[position]).collect();
        assert_eq!(body.real_insts(tables), expected);
        for index in 0..=body.inst_slots() {
            let placed = body.insts().find(|inst| inst.index() == index);
            assert_eq!(body.placed_opcode(index), placed.map(|i| body.opcode(i)));
        }
    };
    check(body, &[0, 2, 3, 4, 5]);
    body.insert_inst(insts[4], InsertPoint::Before(insts[0]));
    check(body, &[4, 0, 2, 3, 5]);
    body.erase_inst(tables, insts[4]);
    check(body, &[0, 2, 3, 5]);
}
