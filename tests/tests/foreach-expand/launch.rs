//! Compiles C kernels, expands them, and has a C launcher compare them with plain loops.

use std::process::Command;

use passmill_tests::{Llvm, Result, Run, Suite, plugin, repository};

use crate::{NAME, expander};

const X86_64: &str = "x86_64-linux-gnu";
const AARCH64: &str = "aarch64-linux-gnu";

const SIGNATURES: &[(&str, &str)] = &[
    ("old_all", "in out usr context x y z"),
    ("old_void", "in out"),
    ("old_out", "out y"),
    ("coordinates", "kernel out x y z"),
    ("only_z", "kernel in out z"),
    ("with_context", "kernel in out context"),
    ("narrow", "kernel in out"),
    ("narrow_result", "kernel in out"),
    ("truth", "kernel in out"),
    ("eight", "kernel in out"),
    ("swap", "kernel in out"),
    ("scale", "kernel in out"),
    ("rotate", "kernel in out"),
    ("boxed", "kernel in out x"),
    ("triple", "kernel in out"),
    ("to_pointer", "kernel in out x"),
    ("reverse", "kernel in out"),
    ("wide", "kernel in out"),
    ("held", "kernel in out"),
    ("bare", "kernel in out"),
    ("aligned", "kernel in out"),
];

#[derive(Clone, Copy, Debug)]
struct Setup {
    version: u32,
    target: &'static str,
    abi: &'static str,
    step_opt: bool,
}

pub(crate) fn add_tests(mut suite: Suite) -> Suite {
    for version in [14, 22] {
        for (abi, step_opt) in [
            ("stub", true),
            ("stub", false),
            ("driver-info", true),
            ("driver-info", false),
        ] {
            let setup = |target| Setup {
                version,
                target,
                abi,
                step_opt,
            };
            let name = |what| format!("{what} clang-{version} {abi} step-opt={step_opt}");
            let (native, aarch64, arm) = (
                setup(X86_64),
                setup(AARCH64),
                setup("armv7-linux-gnueabihf"),
            );
            suite = suite.named(name("run x86-64"), move || native.agrees_with_plain_loops());
            if abi == "driver-info" {
                suite = suite
                    .named(name("run aarch64"), move || {
                        aarch64.agrees_with_plain_loops()
                    })
                    .named(name("llc"), move || {
                        [aarch64, arm].into_iter().try_for_each(Setup::passes_llc)
                    });
            }
        }
    }
    for version in [8, 11, 23] {
        let setup = Setup {
            version,
            target: X86_64,
            abi: "driver-info",
            step_opt: true,
        };
        let name = format!("run x86-64 clang-{version}");
        suite = suite.named(name, move || setup.agrees_with_plain_loops());
    }
    suite.test(the_image_filter_example_works)
}

impl Setup {
    fn expand(self) -> Result<String> {
        let llvm = Llvm::find(self.version)?;
        let mut ir = llvm.compile_c(
            include_str!("kernels.c"),
            &["-O1", "-fPIC", "-target", self.target],
        )?;
        if self.abi == "driver-info" {
            ir += include_str!("reductions.ll");
        }
        let entry = |&(name, words): &(&str, &str)| {
            let is_split = name == "triple" && self.target == X86_64;
            let cells = if is_split {
                ", inputs = [{ size = 12, align = 4, parameters = 2 }, {}]"
            } else {
                ""
            };
            let words: Vec<&str> = words.split(' ').collect();
            format!("{{ name = {name:?}, signature = {words:?}{cells} }}")
        };
        let kernels = format!(
            "kernels=[{}]",
            SIGNATURES.iter().map(entry).collect::<Vec<_>>().join(", ")
        );
        let options = [
            &kernels,
            &format!("abi={:?}", self.abi),
            &format!("step-opt={}", self.step_opt),
        ];
        let options = options.map(String::as_str);
        let expanded = expander(&options)?.pipe(ir)?;
        assert_eq!(
            expander(&options)?.pipe(&expanded)?,
            expanded,
            "a second run changed it"
        );
        llvm.accepts(&expanded)?;
        Ok(expanded)
    }

    fn passes_llc(self) -> Result<()> {
        let mut llc = Llvm::find(self.version)?.tool("llc")?;
        llc.args(["-O1", "-filetype=null"])
            .succeed_with(self.expand()?)
            .map(drop)
    }

    fn agrees_with_plain_loops(self) -> Result<()> {
        let llvm = Llvm::find(self.version)?;
        let mut expanded = self.expand()?;
        if self.target != X86_64 {
            expanded = retarget(&expanded);
        }
        let sources = repository().join("tests/tests/foreach-expand");
        let folder = tempfile::tempdir()?;
        let program = folder.path().join("launcher");
        let define = |name: &str, truth: bool| format!("-D{name}={}", u8::from(truth));
        let launcher = [
            sources.join("launcher.c").display().to_string(),
            define("DRIVER_INFO", self.abi == "driver-info"),
            define("PADDED", !self.step_opt),
            define("GAPS_STAY", self.target == X86_64),
        ];
        // Inlining and vectorising expose wrong flags, alignments and alias tags.
        for ir in [llvm.opt(&expanded, &["-O2"])?, expanded] {
            llvm.build(ir, &launcher.each_ref().map(String::as_str), &program)?;
            let outcome = Command::new(&program).outcome()?;
            assert_eq!(
                outcome.text(),
                format!("{} kernels agree\n", SIGNATURES.len()),
                "{}",
                outcome.status
            );
        }
        Ok(())
    }
}

/// AArch64's IR as x86-64's, to run it here. Both lay out these types alike, and the launcher
/// passes only pointers and integers.
fn retarget(ir: &str) -> String {
    let lines = ir.lines().filter(|line| !line.starts_with("target "));
    let lines = lines.map(|line| match line.split_once(" \"") {
        Some((keywords, _)) if line.starts_with("attributes ") => format!("{keywords} }}\n"),
        _ => format!("{line}\n"),
    });
    format!(
        "target triple = \"{X86_64}\"\n{}",
        lines.collect::<String>()
    )
}

fn the_image_filter_example_works() -> Result<()> {
    let llvm = Llvm::find(22)?;
    let example = repository().join("examples/image-filter");
    let kernel = llvm.compile(example.join("sepia.c"), &["-O2"])?;
    let mut passmill = passmill_tests::passmill();
    let expanded = passmill
        .current_dir(&example)
        .args(["run", "-", "--plugin"])
        .arg(plugin(NAME)?)
        .pipe(kernel)?;
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("filter");
    llvm.build(
        expanded,
        &[&example.join("main.c").display().to_string()],
        &program,
    )?;

    let image = Command::new(program).succeed()?.stdout;
    let pixels = image
        .strip_prefix(b"P6 256 256 255\n")
        .expect("a PPM header");
    assert_eq!(pixels.len(), 256 * 256 * 3);
    // The pixel at x = 200, y = 100 starts as (200, 100, 128).
    assert_eq!(pixels[(100 * 256 + 200) * 3..][..3], [179, 159, 125]);
    Ok(())
}
