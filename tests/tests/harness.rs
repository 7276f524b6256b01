//! The judges that other tests rely on must be able to say no.

use passmill_tests::ir_text::{ensure_same_lines, without_comments};
use passmill_tests::{Llvm, Result, csmith, need};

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
