//! The writer, with LLVM as the judge.

#[path = "../../../tests/properties/generate.rs"]
mod generate;
#[path = "../../../tests/properties/vandalise.rs"]
mod vandalise;

use passmill_bitcode::{ReadOptions, read, write};
use passmill_ir::verify::verify_module;
use passmill_ir::{Dialect, Md, Module, text};
use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Llvm, Result, Run, need, repository, tool};

const SAMPLE: &str = include_str!("../../../tests/properties/sample.ll");

fn module(source: &str, llvm: u32) -> Module {
    let options = text::ReadOptions {
        llvm: Some(llvm),
        ..Default::default()
    };
    text::read(source.as_bytes(), &options).unwrap().module
}

fn bitcode(module: &Module) -> Vec<u8> {
    write(module).unwrap().to_vec()
}

fn run(name: &str, version: u32, input: &[u8]) -> Result<Vec<u8>> {
    let mut command = std::process::Command::new(tool(&format!("{name}-{version}"))?);
    Ok(command.args(["-", "-o", "-"]).succeed_with(input)?.stdout)
}

/// Fails unless LLVM makes of our bitcode what it makes of its own.
fn ensure_same_to_llvm(module: &Module, version: u32) -> Result<()> {
    let (ours, theirs) = (
        bitcode(module),
        run("llvm-as", version, &text::to_bytes(module))?,
    );
    assert!(ours.len() * 10 <= theirs.len() * 11);
    let print = |bitcode| run("llvm-dis", version, bitcode);
    ensure_same_lines(print(&theirs)?, print(&ours)?)
}

#[test]
fn each_construct_reaches_llvm() -> Result<()> {
    for (name, version) in [
        ("llvm14_typed", 14),
        ("llvm22_constants", 22),
        ("llvm22_debug", 22),
        ("llvm22_exceptions", 22),
        ("llvm22_globals", 22),
        ("llvm22_instructions", 22),
    ] {
        need!(Llvm::find(version));
        let path = repository().join(format!("ir-core/tests/text/files/{name}.ll"));
        // LLVM's text reader loses the flags of a `phi` that has an attachment.
        let source = std::fs::read_to_string(path)?.replace("phi nnan", "phi");
        ensure_same_to_llvm(&module(&source, version), version)?;
    }
    Ok(())
}

/// These have the records whose layouts have changed.
#[test]
fn each_llvm_gets_its_own_layouts() -> Result<()> {
    const SOURCE: &str = r#"
        @table = global [2 x i32] [i32 1, i32 70000]
        @last = global i32* getelementptr inbounds ([2 x i32], [2 x i32]* @table, i64 0, i64 1)
        @empty = global [0 x i8] []
        @list = global i8 0, section "__DATA, __objc_catlist, regular"
        %value = type { i8, %node* }
        %node = type { i1 (%value)*, [1 x %value] }
        @node = external global %node
        declare void @by_value(%value)
        define i32 @f(i32* %p, i128 %wide) uwtable {
          %slot = alloca i8, i32 3, align 256
          %old = atomicrmw volatile add i32* %p, i32 -1 syncscope("agent") acquire
          %pair = cmpxchg weak i32* %p, i32 %old, i32 0 seq_cst monotonic
          %sum = add nuw i128 %wide, -170141183460469231731687303715884105728
          %r = call i32 asm sideeffect "nop", "=r,r"(i32 %old)
          ret i32 %r
        }"#;
    for version in 7..=23 {
        need!(tool(&format!("llvm-as-{version}")));
        ensure_same_to_llvm(&module(SOURCE, version), version)?;
    }
    Ok(())
}

#[test]
fn an_alias_is_whole_before_a_constant_looks_through_it() -> Result<()> {
    const SOURCE: &str = "
        @bytes = global [4 x i8] zeroinitializer
        @inner = alias i8, i8* getelementptr inbounds ([4 x i8], [4 x i8]* @bytes, i32 0, i32 2)
        define i64 @low_bit() {
          ret i64 and (i64 ptrtoint (i8* @inner to i64), i64 1)
        }";
    need!(tool("llvm-as-7"));
    ensure_same_to_llvm(&module(SOURCE, 7), 7)
}

#[test]
fn attachments_keep_the_order_of_their_kinds_first_use() -> Result<()> {
    const SOURCE: &str = "
        declare !a !0 void @first()
        define void @second() !b !0 !a !1 { ret void }
        declare !c !0 !b !1 void @third()
        !0 = !{i8 0}
        !1 = !{i8 1}";
    need!(Llvm::find(22));
    ensure_same_to_llvm(&module(SOURCE, 22), 22)
}

#[test]
fn llvm_13_gets_both_kinds_of_pointer() -> Result<()> {
    const SOURCE: &str = "
        define i8 @f(ptr %p, i8* %q) {
          %next = getelementptr i8*, ptr %p, i64 1
          store i8* %q, ptr %next
          %byte = load i8, i8* %q
          %slot = alloca ptr
          store ptr %slot, ptr @last
          ret i8 %byte
        }
        define void @calls(ptr %p, void (i8*)* %typed) personality i8* null {
          call void %p(i8* null)
          call void %typed(i8* null)
          call void %p(i8* null)
          invoke void %p(i8* null) to label %done unwind label %pad
        pad:
          %caught = landingpad i8 cleanup
          br label %done
        done:
          ret void
        }
        @last = global ptr null";
    need!(Llvm::find(13));
    let mixed = module(SOURCE, 13);
    assert!(verify_module(&mixed).faults.is_empty());
    let printed = String::from_utf8(text::to_bytes(&mixed))?;
    assert!(printed.contains("define i8 @f(ptr %p, i8* %q)"));
    assert!(printed.contains("store ptr %slot, ptr @last"));
    assert!(printed.contains("define void @calls(ptr %p, void (i8*)* %typed)"));
    ensure_same_to_llvm(&mixed, 13)
}

#[test]
fn a_struct_that_is_its_own_field_is_refused() {
    let module = module("%s = type { %s }\ndeclare void @f(%s*)", 14);
    assert!(write(&module).is_err_and(|why| why.to_string().contains("its own field")));
}

#[test]
fn inline_assembly_in_metadata_is_not_read_back() {
    let mut module = module(
        r#"define void @f() { call void asm "", ""() ret void }"#,
        22,
    );
    let body = module.bodies.in_order(&module.tables)[0];
    let assembly = body.operands(body.insts().next().unwrap())[0]
        .as_const()
        .unwrap();
    let node = module.tables.intern_md_tuple(&[Md::Const(assembly)]);
    module.tables.named_metadata_mut("holder").push(node);
    let result = read(&bitcode(&module), &ReadOptions::default());
    assert!(result.is_err_and(|why| why.to_string().contains("inline assembly")));
}

#[test]
fn generated_modules_reach_llvm() -> Result<()> {
    for seed in 0..20 {
        let version = [14, 22][seed as usize % 2];
        need!(Llvm::find(version));
        ensure_same_to_llvm(&generate::module(seed, Dialect::of_llvm(version)), version)?;
    }
    Ok(())
}

/// A pass can make any edit. What the verifier accepts must be refused, or come back valid.
#[test]
fn edited_modules_come_back() {
    let mut written = 0;
    for seed in 0..400 {
        let mut module = module(SAMPLE, 22);
        vandalise::edit(&mut module, &mut fastrand::Rng::with_seed(seed));
        if verify_module(&module).faults.is_empty()
            && let Ok(file) = write(&module)
        {
            let back = read(&file.to_vec(), &ReadOptions::default());
            let back = back.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(verify_module(&back.module).faults, [], "seed {seed}");
            written += 1;
        }
    }
    assert!(written > 20, "{written}");
}

#[test]
fn the_bytes_do_not_depend_on_threads() {
    let functions = (0..3000).map(|n| {
        let kind = n % 13;
        format!(
            "define i{width} @f{n}() \"kind\"=\"{kind}\" {{
               %a = alloca [{n} x i8], !note{kind} !{{i32 {n}, !\"{kind}\"}}
               fence syncscope(\"{kind}\") acquire
               call void @f{kind}(ptr blockaddress(@f{kind}, %end)) [ \"b{kind}\"(i32 {kind}) ]
               br label %end
             end:
               ret i{width} {kind}\n}}\n",
            width = 8 + n % 50
        )
    });
    let source: String = functions.collect();
    let on_threads = |count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
        pool.unwrap().install(|| bitcode(&module(&source, 22)))
    };
    let serial = on_threads(1);
    assert!(on_threads(2) == serial && on_threads(7) == serial);
}

#[test]
fn an_erased_symbol_leaves_metadata_that_llvm_reads() -> Result<()> {
    need!(Llvm::find(22));
    let source = "@g = global i8 0
        declare void @llvm.write_register.i32(metadata, i32)
        define void @f() {
          call void @llvm.write_register.i32(metadata ptr @g, i32 0), !note !{ptr @g}
          ret void
        }";
    let mut module = module(source, 22);
    module.erase_symbol(module.tables.find_symbol("g").unwrap());
    ensure_same_to_llvm(&module, 22)
}

#[test]
fn a_summary_is_not_given_to_an_older_llvm() -> Result<()> {
    let mut clang = need!(Llvm::find(19)).tool("clang")?;
    clang.args(["-flto=thin", "-c", "-xc", "-", "-o-"]);
    let file = clang.succeed_with("int g;")?.stdout;
    for (version, has_summary) in [(16, false), (19, true), (22, true)] {
        need!(Llvm::find(version));
        let mut options = ReadOptions::default();
        options.llvm = Some(version);
        let ours = bitcode(&read(&file, &options)?.module);
        let text = String::from_utf8(run("llvm-dis", version, &ours)?)?;
        assert_eq!(text.contains("^0 = module"), has_summary);
    }
    Ok(())
}

#[test]
fn use_list_orders_survive() -> Result<()> {
    let llvm = need!(Llvm::find(22));
    let source = "define i32 @f(i32 %x) {
          %a = add i32 %x, 1
          %b = add i32 %x, %a
          %c = add i32 %x, %a
          ret i32 %c
          uselistorder i32 %x, { 1, 2, 0 }
          uselistorder i32 %a, { 1, 0 }
        }";
    let theirs = run("llvm-as", 22, source.as_bytes())?;
    let print = |bitcode: &[u8]| {
        llvm.tool("llvm-dis")?
            .arg("-preserve-ll-uselistorder")
            .pipe(bitcode)
    };
    let expected = print(&theirs)?;
    assert_eq!(expected.matches("  uselistorder").count(), 2);
    for module in [
        module(source, 22),
        read(&theirs, &ReadOptions::default())?.module,
    ] {
        ensure_same_lines(&expected, print(&bitcode(&module))?)?;
    }
    Ok(())
}

/// `llvm-link` reads a body only when it comes to it, and moves it away before it reads the next.
#[test]
fn a_lazy_reader_finds_the_users_of_block_addresses() -> Result<()> {
    let llvm = need!(Llvm::find(22));
    let source = "define void @f() {\n  br label %there\nthere:\n  ret void\n}
        define ptr @g() {\n  ret ptr blockaddress(@f, %there)\n}";
    let mut linker = llvm.tool("llvm-link")?;
    let linked = linker
        .args(["-S", "-"])
        .pipe(bitcode(&module(source, 22)))?;
    assert!(
        linked.contains("ret ptr blockaddress(@f, %there)"),
        "{linked}"
    );
    Ok(())
}

#[test]
fn only_apples_targets_are_wrapped() {
    let start = |triple: &str| {
        let file = bitcode(&module(&format!("target triple = \"{triple}\""), 22));
        (
            file[..4].to_vec(),
            file.len().is_multiple_of(16),
            file[16..20].to_vec(),
        )
    };
    let wrapped = |processor: u32| {
        (
            b"\xDE\xC0\x17\x0B".to_vec(),
            true,
            processor.to_le_bytes().to_vec(),
        )
    };
    assert_eq!(start("x86_64-apple-macosx11.0.0"), wrapped(0x0100_0007));
    assert_eq!(start("thumbv7m-none-unknown-macho"), wrapped(12));
    assert_eq!(start("arm64-apple-ios"), wrapped(u32::MAX));
    assert_eq!(start("x86_64-pc-linux-gnu").0, b"BC\xC0\xDE");
}

#[test]
fn what_an_llvm_lacks_is_refused() {
    for (source, llvm, message) in [
        (
            "@g = global i8 poison",
            11,
            "'poison', which needs LLVM 12 or later",
        ),
        (
            "define void @f() {\n alloca i8, addrspace(5)\n ret void\n}",
            14,
            "LLVM 15 or later",
        ),
        ("declare void @f() novel", 22, "LLVM 22 cannot hold 'novel'"),
        ("declare novelcc void @f()", 22, "'novelcc'"),
        ("declare void @f() \"a\\00b\"", 22, "a zero byte"),
    ] {
        let refusal = write(&module(source, llvm)).unwrap_err().to_string();
        assert!(refusal.contains(message), "{refusal}");
    }
}
