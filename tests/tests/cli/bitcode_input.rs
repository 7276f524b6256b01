//! Bitcode as an input, by itself and in containers, with no LLVM on `PATH` but what a test puts there.

use std::fs;
use std::os::unix::fs::symlink;

use passmill_tests::{Llvm, Result, Run, need};

use crate::project::{Printed, Project, assert_has, expect};

const SOURCE: &str = "int load(int *p) { return *p; }";
const INVALID: &str =
    "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n";

/// Runs one of LLVM's tools in the project's folder.
fn tool(project: &Project, llvm: Llvm, line: &str, input: &str) -> Result<()> {
    let mut words = line.split(' ');
    let mut command = llvm.tool(words.next().unwrap_or_default())?;
    command.args(words).current_dir(project.path(""));
    command.succeed_with(input).map(drop)
}

fn compile(project: &Project, llvm: Llvm, flags: &str) -> Result<()> {
    tool(
        project,
        llvm,
        &format!("clang -O1 -c -xc - {flags}"),
        SOURCE,
    )
}

fn run(project: &Project, status: i32, arguments: &str) -> Printed {
    let mut command = project.command(arguments);
    expect(status, command.env("PATH", project.path("bin")))
}

fn install(project: &Project, llvm: Llvm, name: &str) -> Result<()> {
    fs::create_dir_all(project.path("bin"))?;
    Ok(symlink(
        llvm.path("llvm-dis")?,
        project.path("bin").join(name),
    )?)
}

/// Overwrites the start of the producer in the bitcode of LLVM 10 or later, which is `LLVMnn`.
fn forge_producer(project: &Project, name: &str, start: &[u8; 6]) -> Result<()> {
    const CHARACTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    /// After the block's header, its abbreviation and the string's length.
    const FIRST_BIT: usize = 134;
    let mut bytes = fs::read(project.path(name))?;
    for (index, character) in start.iter().enumerate() {
        let code = CHARACTERS
            .iter()
            .position(|it| it == character)
            .unwrap_or(0);
        for bit in 0..6 {
            let at = FIRST_BIT + 6 * index + bit;
            bytes[at / 8] =
                bytes[at / 8] & !(1 << (at % 8)) | ((code >> bit & 1) as u8) << (at % 8);
        }
    }
    project.write(name, bytes);
    Ok(())
}

#[test]
fn a_module_keeps_the_dialect_of_its_producer() -> Result<()> {
    let cases = [
        (8, "", "(i32* nocapture readonly)"),
        (14, " -target x86_64-apple-macos11", "load i32, i32* "),
        (16, " -Xclang -no-opaque-pointers", "load i32, i32* "),
        (16, "", "memory(argmem: read)"),
        (23, "", "captures(none)"),
    ];
    for (version, flags, expected) in cases {
        let (llvm, project) = (need!(Llvm::find(version)), Project::new());
        compile(&project, llvm, &format!("-emit-llvm -o in.bc{flags}"))?;
        let printed = run(&project, 0, "run in.bc --passes ''");
        assert_eq!(printed.err, "");
        assert_has(&printed.out, &[expected]);
        llvm.accepts(&printed.out)?;
    }
    Ok(())
}

#[test]
fn bitcode_that_is_too_new_goes_through_llvm_dis() -> Result<()> {
    let (llvm, project) = (need!(Llvm::find(22)), Project::new());
    compile(&project, llvm, "-emit-llvm -o in.bc")?;
    forge_producer(&project, "in.bc", b"LLVM40")?;
    assert_has(
        &run(&project, 1, "verify in.bc").err,
        &[
            "in.bc: error: ",
            "is from LLVM40.",
            "`llvm-dis` of LLVM 40 or later",
        ],
    );
    install(&project, llvm, "llvm-dis-41")?;
    assert_has(
        &run(&project, 0, "verify in.bc -v").err,
        &["in.bc goes through llvm-dis", "bin/llvm-dis-41 for in.bc"],
    );
    Ok(())
}

#[test]
fn a_newer_llvm_that_is_asked_for_upgrades_the_input() -> Result<()> {
    let project = Project::new();
    compile(&project, need!(Llvm::find(14)), "-emit-llvm -o in.bc")?;
    install(&project, need!(Llvm::find(22)), "llvm-dis")?;
    assert_has(&run(&project, 0, "run in.bc --passes ''").out, &["i32* "]);
    let upgraded = run(&project, 0, "run in.bc --passes '' --llvm 22").out;
    assert_has(&upgraded, &["load i32, ptr "]);
    Ok(())
}

#[test]
fn a_fork_is_told_by_its_records() -> Result<()> {
    let project = Project::new();
    for version in [11, 13, 16, 22] {
        let llvm = need!(Llvm::find(version));
        compile(&project, llvm, "-emit-llvm -o in.bc")?;
        let honest = run(&project, 0, "run in.bc --passes ''").out;
        forge_producer(&project, "in.bc", b"APPLE_")?;
        let printed = run(&project, 0, "run in.bc --passes '' -v");
        assert_has(
            &printed.err,
            &["from APPLE_", &format!("read as LLVM {version}")],
        );
        assert_eq!(printed.out, honest);
    }
    Ok(())
}

#[test]
fn damage_is_placed_by_block_and_offset() -> Result<()> {
    let project = Project::new();
    compile(&project, need!(Llvm::find(22)), "-emit-llvm -o in.bc")?;
    let mut whole = fs::read(project.path("in.bc"))?;
    for length in [4, 13, whole.len() / 2] {
        project.write("cut.bc", &whole[..length]);
        let said = run(&project, 1, "verify cut.bc").err;
        assert_has(&said, &["cut.bc: error: invalid bitcode: ", ", at byte "]);
    }
    whole[64..128].fill(0xFF);
    project.write("bad.bc", whole);
    let said = run(&project, 1, "verify bad.bc").err;
    assert_has(&said, &[", at byte ", " in the abbreviation block"]);
    Ok(())
}

#[test]
fn a_fault_in_the_ir_shows_its_line() -> Result<()> {
    let (llvm, project) = (need!(Llvm::find(22)), Project::new());
    tool(&project, llvm, "llvm-as -disable-verify -o in.bc", INVALID)?;
    assert_has(
        &run(&project, 1, "verify in.bc").err,
        &["in.bc (disassembled):4:", "%a = add i32 %b, 1"],
    );
    Ok(())
}

#[test]
fn verify_takes_containers_and_run_says_what_to_do() -> Result<()> {
    let (llvm, project) = (need!(Llvm::find(22)), Project::new());
    compile(&project, llvm, "-emit-llvm -o in.bc")?;
    compile(&project, llvm, "-o plain.o")?;
    compile(&project, llvm, "-fembed-bitcode -o elf.o")?;
    compile(
        &project,
        llvm,
        "-fembed-bitcode -target arm64-apple-macos11 -o mach.o",
    )?;
    compile(
        &project,
        llvm,
        "-fembed-bitcode -target x86_64-windows-msvc -o coff.o",
    )?;
    compile(
        &project,
        llvm,
        "-flto -ffat-lto-objects -target x86_64-linux-gnu -o fat.o",
    )?;
    compile(&project, llvm, "-fembed-bitcode -target wasm32 -o wasm.o")?;
    tool(&project, llvm, "llvm-as -disable-verify -o bad.bc", INVALID)?;
    for line in [
        "llvm-cat -b in.bc in.bc -o two.bc",
        "llvm-cat -b in.bc bad.bc -o second.bc",
        "llvm-ar rcS good.a plain.o in.bc elf.o",
        "llvm-ar rcST thin.a plain.o in.bc",
        "llvm-ar rcS bad.a bad.bc elf.o second.bc",
        "llvm-ar rcS plain.a plain.o",
        "llvm-lipo -create mach.o -output universal.o",
    ] {
        tool(&project, llvm, line, "")?;
    }
    for (name, advice) in [
        ("two.bc", "llvm-modextract"),
        ("good.a", "`ar x`"),
        ("thin.a", "`ar x`"),
        ("elf.o", "--dump-section .llvmbc="),
        ("coff.o", "--dump-section .llvmbc="),
        ("wasm.o", "--dump-section .llvmbc="),
        ("fat.o", "--dump-section .llvm.lto="),
        ("mach.o", "--dump-section __LLVM,__bitcode="),
        ("universal.o", "lipo -thin"),
    ] {
        assert_eq!(run(&project, 0, &format!("verify {name}")).err, "");
        let said = run(&project, 1, &format!("run {name} --passes ''")).err;
        assert_has(&said, &[advice]);
    }
    assert_has(
        &run(&project, 1, "verify bad.a").err,
        &[
            "bad.a(bad.bc) (disassembled):",
            "bad.a(second.bc) (module 2) (disassembled):",
        ],
    );
    assert_has(
        &run(&project, 1, "verify plain.a").err,
        &["an archive", "-flto"],
    );
    Ok(())
}
