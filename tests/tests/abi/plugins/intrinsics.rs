//! Passes that know only one LLVM's names and signatures of intrinsics.

use passmill_api::prelude::*;

macro_rules! passes {
    ($($pass:ident = $name:literal $run:expr;)+) => {
        $(
            #[derive(serde::Deserialize)]
            struct $pass {}

            impl Pass for $pass {
                const NAME: &str = $name;
                const SUMMARY: &str = "Uses intrinsics";
            }

            impl FunctionPass for $pass {
                fn run(&self, function: Function) -> Result {
                    if function.name().starts_with("edited") {
                        let end = *function.instructions().last().unwrap();
                        let arguments = function.arguments();
                        $run(&Builder::before(end), arguments[0].into(), arguments[1].into());
                    }
                    Ok(())
                }
            }
        )+
        export_plugin!($(function $pass),+);
    };
}

passes! {
    Oldest = "oldest" oldest;
    Newest = "newest" newest;
    ByFullName = "by-full-name" by_full_name;
    Find = "find" find;
    DynamicSize = "dynamic-size" dynamic_size;
    Misaligned = "misaligned" misaligned;
    Mistyped = "mistyped" mistyped;
    Recent = "recent" recent;
}

fn call(at: &Builder, base: &str, overloads: &[Type], result: Type, arguments: &[Value]) -> Call {
    let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
    let signature = Type::function(result, &parameters);
    let callee = Module::current().declare_intrinsic(base, overloads, signature);
    at.call(callee, arguments)
}

fn no() -> Value {
    Constant::bool(false).into()
}

fn int(number: i32) -> Value {
    Constant::i32(number).into()
}

fn mask() -> Value {
    Constant::zero(Type::int(1).vector_of(4)).into()
}

/// As for LLVM 6. `bytes` is an `i8*`, and `lanes` points to a `<4 x i32>`.
fn oldest(at: &Builder, bytes: Value, lanes: Value) {
    let (void, i32, i64, pointer) = (Type::void(), Type::int(32), Type::int(64), bytes.ty());
    let (vector, size) = (i32.vector_of(4), Value::from(Constant::i64(1)));
    let stack = call(at, "llvm.stacksave", &[], pointer, &[]);
    let slot = Value::from(at.alloca(Type::int(8)));
    call(at, "llvm.lifetime.start", &[pointer], void, &[size, slot]);
    call(
        at,
        "llvm.memcpy",
        &[pointer, pointer, i64],
        void,
        &[slot, bytes, size, int(1), no()],
    );
    call(at, "llvm.objectsize", &[i64, pointer], i64, &[slot, no()]);
    let arguments = [lanes, int(4), mask(), Constant::zero(vector).into()];
    let loaded = call(
        at,
        "llvm.masked.load",
        &[vector, lanes.ty()],
        vector,
        &arguments,
    );
    call(
        at,
        "llvm.experimental.vector.reduce.add",
        &[i32, vector],
        i32,
        &[loaded.into()],
    );
    call(at, "llvm.flt.rounds", &[], i32, &[]);
    call(at, "llvm.stackrestore", &[], void, &[stack.into()]);
}

/// The same, as for LLVM 22.
fn newest(at: &Builder, bytes: Value, lanes: Value) {
    let (void, i32, i64, pointer) = (Type::void(), Type::int(32), Type::int(64), bytes.ty());
    let vector = i32.vector_of(4);
    let stack = call(at, "llvm.stacksave", &[pointer], pointer, &[]);
    let slot = Value::from(at.alloca(Type::int(8)));
    call(at, "llvm.lifetime.start", &[pointer], void, &[slot]);
    at.memcpy((slot, 1), (bytes, 1), Constant::i64(1));
    call(
        at,
        "llvm.objectsize",
        &[i64, pointer],
        i64,
        &[slot, no(), no(), no()],
    );
    let arguments = [lanes, mask(), Constant::zero(vector).into()];
    let loaded = call(
        at,
        "llvm.masked.load",
        &[vector, lanes.ty()],
        vector,
        &arguments,
    );
    loaded
        .argument_attributes(0)
        .add(Attribute::with_number("align", 4));
    call(
        at,
        "llvm.vector.reduce.add",
        &[vector],
        i32,
        &[loaded.into()],
    );
    call(at, "llvm.get.rounding", &[], i32, &[]);
    call(at, "llvm.stackrestore", &[pointer], void, &[stack.into()]);
}

fn by_full_name(at: &Builder, bytes: Value, _: Value) {
    for name in ["llvm.stacksave", "llvm.stacksave.p0"] {
        at.call(
            Module::current().add_function(name, Type::function(bytes.ty(), &[])),
            &[],
        );
    }
}

fn find(at: &Builder, _: Value, _: Value) {
    for name in ["llvm.flt.rounds", "llvm.get.rounding"] {
        at.call(Module::current().function(name).expect(name), &[]);
    }
}

fn dynamic_size(at: &Builder, bytes: Value, _: Value) {
    let (i64, yes) = (Type::int(64), Constant::bool(true).into());
    call(
        at,
        "llvm.objectsize",
        &[i64, bytes.ty()],
        i64,
        &[bytes, no(), no(), yes],
    );
}

fn misaligned(at: &Builder, bytes: Value, _: Value) {
    let arguments = [bytes, bytes, int(1), int(3), no()];
    call(
        at,
        "llvm.memcpy",
        &[bytes.ty(), bytes.ty(), Type::int(32)],
        Type::void(),
        &arguments,
    );
}

fn mistyped(at: &Builder, _: Value, _: Value) {
    call(
        at,
        "llvm.vector.reduce.add",
        &[mask().ty()],
        Type::int(32),
        &[mask()],
    );
}

fn recent(at: &Builder, _: Value, _: Value) {
    let i32 = Type::int(32);
    call(at, "llvm.scmp", &[i32, i32], i32, &[int(1), int(2)]);
}
