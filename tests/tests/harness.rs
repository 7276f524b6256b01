//! The judges that other tests rely on must be able to say no.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use passmill_tests::ir_text::{ensure_same_lines, without_comments};
use passmill_tests::{Llvm, Result, Run, csmith, need};

#[test]
fn comments_are_set_aside_but_strings_are_not() {
    let ir = "; a \"quote\n\n@s = c\"a;b\" ; note\n@t = c\"x \n;y\"\r\nret";
    let expected = "@s = c\"a;b\"\n@t = c\"x \n;y\"\nret\n";
    assert_eq!(without_comments(ir), expected.as_bytes());
    assert!(ensure_same_lines(ir, expected).is_ok());
    assert!(ensure_same_lines(ir, expected.replace(";b", ";c")).is_err());
    assert!(ensure_same_lines(ir, format!("{expected}more")).is_err());
}

#[test]
fn llvm_refuses_invalid_ir() -> Result<()> {
    let llvm = need!(Llvm::find(22));
    let function = |body| format!("define i32 @f() {{\n{body}\nret i32 %a\n}}");
    llvm.accepts(function("%a = add i32 1, 1"))?;
    assert!(llvm.accepts(function("%a = add i32 %a, 1")).is_err());
    Ok(())
}

#[test]
fn a_generated_program_prints_its_checksum() -> Result<()> {
    let llvm = need!(Llvm::find(14));
    let program = need!(csmith::Program::generate(1, &["--max-funcs", "1"]));
    let program = program.expect("this seed's program ends");
    assert!(program.expected.starts_with("checksum = "));
    assert_eq!(llvm.run(program.ir(llvm, &["-O2"])?)?, program.expected);
    Ok(())
}

#[test]
fn conformance_sees_through_each_faulty_driver() -> Result<()> {
    need!(Llvm::find(16));
    let ir = "declare void @g(i16*)\n\
              define void @f(i8 %x) {\n\
              %a = add nsw i8 %x, 1\n\
              %b = add i8 %x, 2\n\
              ret void\n\
              uselistorder i8 %x, { 1, 0 }\n\
              }\n";
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("a.ll"), ir)?;
    for (script, expect, verdict) in [
        ("sed 's/add/add /'", "round-trip", "1 right"),
        ("sed s/nsw//", "round-trip", "1 changed silently"),
        ("sed s/i16/i32/", "round-trip", "1 changed silently"),
        ("sed /uselistorder/d", "round-trip", "1 changed silently"),
        ("exit 1", "round-trip", "1 refused"),
        ("kill -SEGV $$", "round-trip", "1 crashed"),
        ("sed s/nsw//", "idempotent", "1 right"),
        ("sed 's/%a/%aa/'", "idempotent", "1 wrong"),
        ("sed /ret/d", "accepted", "1 wrong"),
        ("echo a:1:2: error >&2; exit 1", "refused", "1 right"),
        ("echo error >&2; exit 1", "refused", "1 wrong"),
    ] {
        let driver = folder.path().join("driver");
        fs::write(&driver, format!("#!/bin/sh\n{script}\n"))?;
        fs::set_permissions(&driver, fs::Permissions::from_mode(0o755))?;
        let outcome = Command::new(env!("CARGO_BIN_EXE_judge"))
            .env("PASSMILL_DRIVER", driver)
            .args(["conformance", "--llvm=16", "--expect", expect])
            .arg(folder.path())
            .outcome()?;
        assert!(
            outcome.text().contains(verdict),
            "{script}: {}",
            outcome.text()
        );
        assert_eq!(outcome.status.success(), verdict == "1 right", "{script}");
    }
    Ok(())
}
