//! Compares `scev-i8-gep` with LLVM's strength reduction, and with none, on loop kernels.

mod counts;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use passmill_tests::{Llvm, Run, passmill, tool};

use self::counts::Counts;

const SETS: [(&str, &str); 2] = [
    ("basic", include_str!("basic.c")),
    ("more", include_str!("more.c")),
];
const FLAGS: [&str; 3] = ["-ffreestanding", "-O2", "-fno-unroll-loops"];
const RISCV: [&str; 3] = ["-target", "riscv64", "-march=rv64gc"];

const MAX_STATIC_RATIO: f64 = 1.05;
const MAX_SLOWDOWN: f64 = 1.02;
const MAX_MEAN_RATIO: f64 = 1.03;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A library to load, such as another build of the pass
    #[arg(long, value_name = "LIBRARY")]
    plugin: Option<PathBuf>,
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let llvm = Llvm::find(22)?;
        let mut all_hold = true;
        for (name, source) in SETS {
            let ir = llvm.compile_c(source, &[&FLAGS[..], &RISCV].concat())?;
            let counts = self
                .assemblies(&ir, llvm)?
                .map(|text| counts::in_inner_loops(&text));
            print_table(&format!("RISC-V, {name}: in innermost loops"), &counts);
            let [none, theirs, ours] = counts.map(|counts| counts.values().sum::<u64>());
            let ratio = ours as f64 / theirs as f64;
            println!("| all | {none} | {theirs} | {ours} |\n\nRatio to LLVM: {ratio:.3}\n");
            all_hold &= ratio <= MAX_STATIC_RATIO;
        }
        for (name, flags) in [("vectorised", &[][..]), ("scalar", &["-fno-vectorize"])] {
            let counts = self.executed(llvm, flags)?;
            print_table(&format!("x86-64, {name}: executed"), &counts);
            let [none, theirs, ours] = &counts;
            let ratios = |other: &Counts| -> Vec<f64> {
                let ratio = |(kernel, &count): (_, &u64)| count as f64 / other[kernel] as f64;
                ours.iter().map(ratio).collect()
            };
            let worst = ratios(none).into_iter().fold(0.0, f64::max);
            let mean = ratios(theirs)
                .iter()
                .product::<f64>()
                .powf(1.0 / ours.len() as f64);
            println!("\nWorst ratio to none: {worst:.3}. Geometric mean to LLVM: {mean:.3}\n");
            all_hold &= worst <= MAX_SLOWDOWN && mean <= MAX_MEAN_RATIO;
        }
        ensure!(all_hold, "a ratio is over its limit");
        Ok(())
    }

    /// The code with no strength reduction, with LLVM's, and with ours.
    fn assemblies(&self, ir: &str, llvm: Llvm) -> Result<[String; 3]> {
        let mut command = passmill();
        command.args(["run", "-", "--passes", "scev-i8-gep"]);
        if let Some(library) = &self.plugin {
            command.arg("--plugin").arg(std::path::absolute(library)?);
        }
        let reduced = command.pipe(ir)?;
        let compile = |ir: &str, flags: &[&str]| {
            let key = llvm.key("llc", flags)?.with(ir);
            key.text_or(|| llvm.tool("llc")?.args(flags).pipe(ir))
        };
        let flags = ["-O2", "-relocation-model=pic", "-disable-lsr"];
        Ok([
            compile(ir, &flags)?,
            compile(ir, &flags[..2])?,
            compile(&reduced, &flags)?,
        ])
    }

    /// What callgrind counts in each kernel, for each of the [`Self::assemblies`].
    fn executed(&self, llvm: Llvm, flags: &[&str]) -> Result<[Counts; 3]> {
        let source = SETS.map(|(_, source)| source).concat();
        let ir = llvm.compile_c(&source, &[&FLAGS, flags].concat())?;
        let folder = tempfile::tempdir()?;
        // `main` gets the kernels' prototypes from their definitions, which give way to ours.
        let kernels = counts::functions(&ir);
        let weak: String = kernels
            .iter()
            .map(|name| format!("#pragma weak {name}\n"))
            .collect();
        fs::write(
            folder.path().join("main.c"),
            weak + &source + include_str!("main.c"),
        )?;
        let command = |name: &str| -> Result<Command> {
            let mut command = Command::new(tool(name)?);
            command.current_dir(&folder);
            Ok(command)
        };
        command("cc")?.args(["-c", "main.c"]).succeed()?;

        let mut all = [const { Counts::new() }; 3];
        let mut outputs = Vec::new();
        for (assembly, counts) in self.assemblies(&ir, llvm)?.iter().zip(&mut all) {
            fs::write(folder.path().join("kernels.s"), assembly)?;
            let mut linker = llvm.tool("clang")?;
            linker
                .current_dir(&folder)
                .args(["main.o", "kernels.s"])
                .succeed()?;
            let mut callgrind = command("valgrind")?;
            callgrind.args(["--tool=callgrind", "--callgrind-out-file=profile"]);
            outputs.push(
                callgrind
                    .args(["--compress-strings=no", "./a.out"])
                    .text()?,
            );
            *counts = counts::in_profile(&fs::read_to_string(folder.path().join("profile"))?);
            counts.retain(|name, _| kernels.contains(&name.as_str()));
            ensure!(counts.len() == kernels.len(), "a kernel was not called");
        }
        ensure!(
            outputs[0] == outputs[2],
            "the kernels compute something else after the pass"
        );
        Ok(all)
    }
}

fn print_table(title: &str, [none, theirs, ours]: &[Counts; 3]) {
    println!("| {title} | None | LLVM | Ours |\n| --- | --- | --- | --- |");
    for (kernel, count) in ours {
        println!(
            "| {kernel} | {} | {} | {count} |",
            none[kernel], theirs[kernel]
        );
    }
}
