//! The tests of the pass's origin, in Android's libbcc.

use passmill_tests::{Llvm, Result, Run, Suite, corpus};

use crate::expander;

pub(crate) fn add_tests(suite: Suite) -> Suite {
    suite
        .test(every_file_expands)
        .test(fields_are_loaded_before_the_loop)
        .test(cells_do_not_alias_buffer_pointers)
        .test(the_copy_is_not_tagged)
}

fn expand(file: &str, step_opt: bool) -> Result<String> {
    let input = std::fs::read(corpus::path("renderscript")?.join(file))?;
    expander(&["abi=\"driver-info\"", &format!("step-opt={step_opt}")])?.pipe(input)
}

/// The text of a function, from its name to its last instruction.
fn function<'a>(ir: &'a str, name: &str) -> &'a str {
    let (_, rest) = ir
        .split_once(&format!("define void @{name}("))
        .unwrap_or_else(|| panic!("no {name}"));
    rest.split_once("\n}").expect("a closing brace").0
}

fn every_file_expands() -> Result<()> {
    let files = corpus::ll_files(&corpus::path("renderscript")?)?;
    assert_eq!(files.len(), 5);
    for file in files {
        let output = expand(&file.display().to_string(), true)?;
        assert!(
            output.contains(".expand(%RsExpandKernelDriverInfoPfx* %p"),
            "{file:?}"
        );
        Llvm::find(14)?.accepts(output)?;
    }
    Ok(())
}

fn fields_are_loaded_before_the_loop() -> Result<()> {
    let output = expand("getelementptr.ll", false)?;
    let root = [(1, 0), (0, 0), (3, 0), (7, 1), (7, 2)];
    let two_inputs = [(3, 0), (7, 1), (7, 2), (0, 0), (0, 1)];
    for (name, fields) in [("root.expand", root), ("foo.expand", two_inputs)] {
        let (begin, _) = function(&output, name)
            .split_once("\nLoop:")
            .expect("a loop");
        for (field, item) in fields {
            let path = format!("%p, i32 0, i32 {field}, i32 {item}");
            let gep = begin
                .lines()
                .find(|line| line.ends_with(&path))
                .expect(&path);
            let address = format!(" {},", gep.split_whitespace().next().expect("a name"));
            assert!(
                begin
                    .lines()
                    .any(|line| line.contains("= load ") && line.contains(&address)),
                "{gep}"
            );
        }
    }
    Ok(())
}

fn cells_do_not_alias_buffer_pointers() -> Result<()> {
    let mut opt = Llvm::find(14)?.tool("opt")?;
    opt.args([
        "-aa-pipeline=tbaa",
        "-passes=aa-eval",
        "-print-no-aliases",
        "-evaluate-aa-metadata",
        "-disable-output",
    ]);
    let report = opt.succeed_with(expand("tbaa.ll", true)?)?.stderr;
    for buffer in ["%out_buf = load", "%input_buf = load"] {
        let is_pair = |line: &str| {
            ["NoAlias:", buffer, "store i32 %call.result"]
                .iter()
                .all(|part| line.contains(part))
        };
        assert!(report.lines().any(is_pair), "{buffer} is not in\n{report}");
    }
    Ok(())
}

fn the_copy_is_not_tagged() -> Result<()> {
    let output = expand("tbaa-through-alloca.ll", true)?;
    let expanded = function(&output, "add1_int5.expand");
    assert!(expanded.contains("%input_copy = alloca") && expanded.contains("@llvm.memcpy"));
    let tagged: Vec<&str> = expanded
        .lines()
        .filter(|line| line.contains("!tbaa"))
        .collect();
    assert!(
        tagged.len() == 2 && tagged.iter().all(|line| line.contains("_buf = load")),
        "{tagged:?}"
    );
    Ok(())
}
