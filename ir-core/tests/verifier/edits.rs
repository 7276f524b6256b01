//! Faults that no text can hold, but that a pass can make.

use passmill_ir::text::{ReadOptions, read};
use passmill_ir::verify::{verify_module, verify_parts};
use passmill_ir::{Body, ConstKind, Flags, Inst, InstData, Module, Opcode, Symbol, Tables, Type};

const SOURCE: &str = "
@target = global ptr blockaddress(@f, %taken)
@counter = global i32 0

define i32 @f(i32 %x) {
entry:
  %sum = add i32 %x, 1
  %twice = mul i32 %sum, 2
  br label %exit
taken:
  unreachable
exit:
  ret i32 %twice
}

define i32 @reader() {
  %value = load i32, ptr @counter
  ret i32 %value
}
";

fn module() -> (Module, Symbol) {
    let module = read(SOURCE.as_bytes(), &ReadOptions::default())
        .unwrap()
        .module;
    assert!(verify_module(&module).faults.is_empty());
    let function = module.tables.find_symbol("f").unwrap();
    (module, function)
}

/// Edits `@f`, whose first instructions `edit` is given, and expects one fault.
#[track_caller]
fn expect(message: &str, edit: impl FnOnce(&Tables, &mut Body, [Inst; 3])) {
    let (mut module, function) = module();
    let body = module.bodies.get_mut(function).unwrap();
    let insts: Vec<_> = body.insts().take(3).collect();
    edit(&module.tables, body, insts.try_into().unwrap());
    let faults = verify_parts(&module, &[function], false).faults;
    assert!(
        matches!(&faults[..], [fault] if fault.message.contains(message)),
        "{faults:?}"
    );
    assert_eq!(faults, verify_module(&module).faults);
}

#[test]
fn operands_that_are_gone() {
    expect("operand 0 was erased", |tables, body, [sum, ..]| {
        body.erase_inst(tables, sum)
    });
    expect("'%sum' has no place", |_, body, [sum, ..]| {
        body.detach_inst(sum)
    });
    expect("'%exit' has no place", |_, body, _| {
        body.detach_block(body.last_block().unwrap())
    });
    expect(
        "blockaddress names a block that is not in '@f'",
        |tables, body, _| {
            body.erase_block(tables, body.prev_block(body.last_block().unwrap()).unwrap())
        },
    );
}

#[test]
fn values_of_another_function() {
    let mut other = Body::new(module().1, &[Type::I32; 9]);
    let inst = (0..99)
        .map(|_| other.create_inst(InstData::new(Opcode::Add, Type::I32), &[]))
        .last()
        .unwrap();
    let block = (0..99).map(|_| other.create_block()).last().unwrap();
    let arg = other.args().next_back().unwrap();
    expect("another function", |_, body, [sum, ..]| {
        body.set_operand(sum, 0, inst.into())
    });
    expect("another function", |_, body, [sum, ..]| {
        body.set_operand(sum, 0, arg.into())
    });
    expect("another function", |_, body, [.., branch]| {
        body.set_operand(branch, 0, block.into())
    });
}

#[test]
fn instructions_of_the_wrong_shape() {
    expect("'add' cannot have 0 operands", |_, body, [sum, ..]| {
        body.set_operands(sum, &[])
    });
    expect("'add' cannot be 'exact'", |_, body, [sum, ..]| {
        body.inst_mut(sum).flags = Flags::EXACT
    });
    expect(
        "the second operand has type 'i64'",
        |tables, body, [sum, ..]| body.set_operand(sum, 1, tables.const_int(Type::I64, 1).into()),
    );
    expect(
        "a constant of this form cannot have type 'i32'",
        |tables, body, [sum, ..]| {
            body.set_operand(
                sum,
                1,
                tables.intern_const(Type::I32, ConstKind::Null).into(),
            )
        },
    );
    expect("does not end with a terminator", |_, body, [.., branch]| {
        body.detach_inst(branch)
    });
    expect("a block is empty", |_, body, _| {
        let block = body.create_block();
        body.insert_block(block, None);
    });
}

#[test]
fn a_function_that_was_not_touched_is_verified_when_its_symbol_is_erased() {
    let (mut module, _) = module();
    module.erase_symbol(module.tables.find_symbol("counter").unwrap());
    let faults = verify_parts(&module, &[], true).faults;
    assert_eq!(
        faults[0].message,
        "'@counter' is used, but is not in the module"
    );
    assert_eq!(faults[0].symbol, module.tables.find_symbol("reader"));
}

#[test]
fn only_the_parts_that_are_asked_for_are_verified() {
    let (mut module, function) = module();
    let body = module.bodies.get_mut(function).unwrap();
    body.set_operands(body.first_inst(body.entry_block().unwrap()).unwrap(), &[]);
    assert!(verify_parts(&module, &[], true).is_valid());
    module.tables.header.data_layout = Some(b"e-q".to_vec());
    assert!(verify_parts(&module, &[], false).is_valid());
    assert_eq!(verify_parts(&module, &[function], true).faults.len(), 2);
}
