//! The plugin `types`, and the value mapper as a plugin sees it.

mod layouts;
mod mapping;
mod pointers;

use anyhow::ensure;
use passmill_tests::ir_text::ensure_same_lines;
use passmill_tests::{Llvm, Result, Run, Suite, corpus, passmill, plugin, repository};

const PASSES: [&str; 4] = [
    "merge-opencl-types",
    "fold-gep-casts",
    "opaque-pointers",
    "gep-to-i8",
];
const PROGRAM: &str = include_str!("program.c");

fn main() {
    let suite = Suite::for_plugin("types")
        .test(llvm_accepts_what_the_file_tests_expect)
        .test(layouts::a_field_that_may_move_keeps_its_gep)
        .test(layouts::sizes_are_those_of_the_stated_llvm)
        .test(a_program_does_the_same_after_each_pass)
        .test(a_pass_with_nothing_to_do_reports_no_change)
        .test(target_types_are_those_that_clang_writes)
        .test(a_suffix_from_the_spirv_translator_goes);
    pointers::add_tests(mapping::add_tests(suite)).run()
}

fn run(ir: impl AsRef<[u8]>, passes: &str, arguments: &[&str]) -> Result<String> {
    let mut command = passmill();
    command.args(["run", "-", "--passes", passes, "--plugin"]);
    command.arg(plugin("types")?).args(arguments).pipe(ir)
}

/// Also that a second run changes nothing.
fn llvm_accepts_what_the_file_tests_expect() -> Result<()> {
    for pass in PASSES {
        for file in corpus::ll_files(&repository().join("tests/files/types").join(pass))? {
            let output = run(std::fs::read(&file)?, pass, &[])?;
            let version = match pass {
                "opaque-pointers" => 15,
                _ if output.contains('*') => 14,
                _ => 22,
            };
            Llvm::find(version)?.accepts(&output)?;
            ensure_same_lines(&output, run(&output, pass, &[])?)?;
        }
    }
    Ok(())
}

fn a_program_does_the_same_after_each_pass() -> Result<()> {
    // clang 13 gives the assembly's operand no `elementtype`.
    let (old, new) = (Llvm::find(13)?, Llvm::find(22)?);
    for flags in [
        &["-O0", "-Xclang", "-disable-O0-optnone"][..],
        &["-O2", "-g"],
    ] {
        let input = old.compile_c(PROGRAM, flags)?;
        let expected = old.run(&input)?;
        let lower = "opaque-pointers,gep-to-i8";
        for (passes, llvm) in [("fold-gep-casts", old), ("gep-to-i8", old), (lower, new)] {
            let output = run(&input, passes, &[])?;
            llvm.accepts(&output)?;
            // Optimised code has its casts folded already.
            let has_changed = ensure_same_lines(&input, &output).is_err();
            ensure!(
                has_changed || flags.contains(&"-O2"),
                "{passes} did nothing"
            );
            ensure!(
                llvm.run(&output)? == expected,
                "after {passes} on {flags:?}"
            );
        }
    }
    Ok(())
}

fn a_pass_with_nothing_to_do_reports_no_change() -> Result<()> {
    let typed = "target datalayout = \"e\"
        %opencl.event_t.1 = type opaque
        define i32* @f(i32* %p, %opencl.event_t.1* %event) {
          %cast = bitcast i32* %p to [2 x i32]*
          %q = getelementptr [2 x i32], [2 x i32]* %cast, i64 0, i64 1
          ret i32* %q
        }";
    for pass in PASSES {
        let changes = |ir: &str| {
            let mut command = passmill();
            command.args(["run", "-", "--passes", pass, "--print-changed", "--plugin"]);
            Ok::<_, anyhow::Error>(command.arg(plugin("types")?).succeed_with(ir)?.stderr)
        };
        ensure!(changes(typed)?.contains("@f"), "{pass} shows no change");
        let second = changes(&run(typed, pass, &[])?)?;
        ensure!(second.is_empty(), "{pass}: {second}");
    }
    Ok(())
}

fn target_types_are_those_that_clang_writes() -> Result<()> {
    let shapes = "1d 1d_array 1d_buffer 2d 2d_array 2d_depth 2d_array_depth 2d_msaa 2d_array_msaa \
                  2d_msaa_depth 2d_array_msaa_depth 3d";
    let images = shapes.split(' ').flat_map(|shape| {
        ["read_only", "write_only", "read_write"].map(|access| format!("{access} image{shape}_t"))
    });
    let others = [
        "event_t",
        "clk_event_t",
        "queue_t",
        "reserve_id_t",
        "sampler_t",
        "read_only pipe int",
        "write_only pipe int",
    ];
    let types = images.chain(others.map(String::from)).enumerate();
    let functions = types.map(|(index, ty)| format!("void f{index}({ty} handle) {{}}\n"));
    let source = "#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable\n".to_owned()
        + &functions.collect::<String>();
    let compile = |version| {
        let mut clang = Llvm::find(version)?.tool("clang")?;
        clang.args([
            "-xcl",
            "-cl-std=CL2.0",
            "-cl-no-stdinc",
            "--target=spir64",
            "-O2",
        ]);
        clang
            .args(["-S", "-emit-llvm", "-o", "-", "-"])
            .pipe(&source)
    };
    let handles = |ir: &str| -> Vec<String> {
        let definitions = ir.lines().filter(|line| line.starts_with("define"));
        let handle =
            |line: &str| Some(line.split_once("(target(")?.1.split_once(')')?.0.to_owned());
        definitions.filter_map(handle).collect()
    };
    let option = ["--set", "opaque-pointers.target-types=true"];
    let output = run(compile(14)?, "opaque-pointers", &option)?;
    Llvm::find(16)?.accepts(&output)?;
    Llvm::find(22)?.accepts(&output)?;
    let (ours, clangs) = (handles(&output), handles(&compile(22)?));
    ensure!(ours.len() == 43 && ours == clangs, "{ours:?}\n{clangs:?}");
    Ok(())
}

fn a_suffix_from_the_spirv_translator_goes() -> Result<()> {
    let input = std::fs::read(corpus::path("spirv22/transcoding/image_with_suffix.ll")?)?;
    let output = run(input, "merge-opencl-types", &[])?;
    ensure!(
        output.contains("%opencl.image1d_ro_t = type opaque") && !output.contains("ro_t.2"),
        "{output}"
    );
    Llvm::find(22)?.accepts(output)
}
