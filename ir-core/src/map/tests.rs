use super::*;
use crate::text::{self, ReadOptions};
use crate::{InsertPoint, Module, Type, Value};

fn read(source: &str) -> Module {
    let parsed = text::read(source.as_bytes(), &ReadOptions::default());
    parsed
        .unwrap_or_else(|error| panic!("{}\n{source}", error.message))
        .module
}

/// The module must read back, and have each of `expected` in this order.
#[track_caller]
fn check(module: &Module, expected: &[&str]) {
    let printed = String::from_utf8(text::to_bytes(module)).unwrap();
    assert_eq!(
        read(&printed).tables.dialect.pointers,
        module.tables.dialect.pointers,
        "{printed}"
    );
    let mut rest = &printed[..];
    for part in expected {
        let found = rest.split_once(part);
        rest = found
            .unwrap_or_else(|| panic!("no `{part}` in its place in\n{printed}"))
            .1;
    }
}

fn symbol(module: &Module, name: &str) -> Symbol {
    module.tables.find_symbol(name).unwrap()
}

fn map_one(module: &mut Module, from: Type, to: Type) -> Result<bool, MapError> {
    map_types(module, &[(from, to)].into_iter().collect(), false)
}

#[test]
fn integers_widen_but_field_indices_stay() {
    let mut module = read(
        "%S = type { i8, i32 }
        @g = global %S { i8 1, i32 -2 }
        define i32 @f(ptr %p) {
          %q = getelementptr %S, ptr %p, i32 0, i32 1
          %x = load i32, ptr %q
          %y = call i32 @llvm.smax.i32(i32 %x, i32 7)
          ret i32 %y
        }
        declare i32 @llvm.smax.i32(i32, i32)
        declare i64 @llvm.smax.i64(i64, i64)
        !n = !{!0}
        !0 = !{i32 5}",
    );
    assert_eq!(map_one(&mut module, Type::I32, Type::I64), Ok(true));
    check(
        &module,
        &[
            "type { i8, i64 }",
            "{ i8 1, i64 -2 }",
            "i32 0, i32 1",
            "@llvm.smax.i64(i64 %x, i64 7)",
            "!{i64 5}",
        ],
    );
    assert_eq!(module.tables.symbols().count(), 3);
    assert_eq!(map_one(&mut module, Type::HALF, Type::FLOAT), Ok(false));
}

#[test]
fn an_ill_typed_result_names_the_instruction() {
    let source = "%S = type { i8, i32 }
        define float @f(ptr %p) {
          %q = getelementptr %S, ptr %p, i32 0, i32 1
          ret float 1.0
        }";
    let fault = |from: fn(&Module) -> Type| {
        let mut module = read(source);
        let from = from(&module);
        let error = map_one(&mut module, from, Type::I64).unwrap_err();
        let body = module.bodies.get(error.symbol.unwrap()).unwrap();
        body.opcode(error.inst.unwrap()).keyword()
    };
    assert_eq!(
        fault(|module| module.tables.find_struct("S").unwrap()),
        "getelementptr"
    );
    assert_eq!(fault(|_| Type::FLOAT), "ret");
}

#[test]
fn a_struct_cannot_come_to_contain_itself() {
    let mut module = read("%A = type { i8 }\n%B = type { [2 x %A] }");
    let [a, b] = ["A", "B"].map(|name| module.tables.find_struct(name).unwrap());
    let error = map_one(&mut module, a, b).unwrap_err();
    assert_eq!(error.message, "the struct `%B` would contain itself");
}

const LOOP: &str = "
    define i32 @f(i32 zeroext %n, i32 signext %step) !dbg !3 {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        #dbg_value(i32 %n, !5, !DIExpression(), !6)
      %next = add i32 %i, %step, !dbg !6
      store ptr blockaddress(@f, %loop), ptr null
      br i1 true, label %loop, label %exit, !llvm.loop !7
    exit:
      ret i32 %next
    }
    define void @g(i32 %x) {
      call void @g(i32 0)
      ret void
    }
    !llvm.dbg.cu = !{!1}
    !llvm.module.flags = !{!0}
    !0 = !{i32 2, !\"Debug Info Version\", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
    !2 = !DIFile(filename: \"f.c\", directory: \"\")
    !3 = distinct !DISubprogram(name: \"f\", spFlags: DISPFlagDefinition, unit: !1, retainedNodes: !4)
    !4 = !{!5}
    !5 = !DILocalVariable(name: \"n\", arg: 1, scope: !3)
    !6 = !DILocation(line: 2, scope: !3)
    !7 = distinct !{!7, !6}";

#[test]
fn a_cloned_function_has_its_own_debug_nodes_and_blocks() {
    let mut module = read(LOOP);
    let f = symbol(&module, "f");
    let first = module.bodies.get(f).unwrap().args().next().unwrap();
    let map = [(first.into(), module.tables.const_int(Type::I32, 9).into())];
    let nodes = module.tables.md_nodes().count();
    clone_function(&mut module, f, b"copy", &map.into_iter().collect()).unwrap();
    // The subprogram, its list of variables, the variable, the location and the loop's id.
    assert_eq!(module.tables.md_nodes().count(), nodes + 5);
    check(
        &module,
        &[
            "@copy(i32 signext %step) !dbg !8",
            "#dbg_value(i32 9,",
            "blockaddress(@copy, %loop)",
        ],
    );
}

#[test]
fn a_loop_cloned_in_its_function_gets_another_id() {
    let mut module = read(LOOP);
    let body = module.bodies.get_mut(symbol(&module, "f")).unwrap();
    let blocks: Vec<_> = body.blocks().collect();
    let code = Code::Blocks(&blocks[1..2], Some(blocks[2]));
    assert_eq!(
        clone_within(&module.tables, body, code, &ValueMap::default()).len(),
        6
    );
    check(
        &module,
        &[
            "[ 0, %entry ], [ %next.3, %loop.1 ]",
            "!dbg !6",
            "!llvm.loop !8",
            "exit:",
            "!8 = distinct !{!8, !6}",
        ],
    );
}

#[test]
fn code_cloned_across_needs_its_operands_and_brings_a_subprogram() {
    let mut module = read(LOOP);
    let [f, g] = ["f", "g"].map(|name| symbol(&module, name));
    let (source, target) = (module.bodies.get(f).unwrap(), module.bodies.get(g).unwrap());
    let originals: Vec<_> = source.insts().skip(2).take(2).collect();
    let code = Code::Insts(
        &originals,
        InsertPoint::Start(target.entry_block().unwrap()),
    );
    let x = Value::from(target.args().next().unwrap());
    let map: ValueMap = source
        .operands(originals[1])
        .iter()
        .map(|&operand| (operand, x))
        .collect();

    let error = clone_across(&mut module, f, g, code, &ValueMap::default()).unwrap_err();
    assert_eq!(error.inst, Some(originals[1]));
    clone_across(&mut module, f, g, code, &map).unwrap();
    check(
        &module,
        &[
            "@g(i32 %x) !dbg",
            "#dbg_value(i32 undef,",
            "add i32 %x, %x, !dbg",
            "@g(i32 0), !dbg",
        ],
    );

    // Now it has a subprogram, to which a second copy is moved.
    clone_across(&mut module, f, g, code, &map).unwrap();
    check(&module, &["!DILocalVariable(name: \"n\", scope: !8)"]);
}
