//! An installed LLVM: compiling C to IR, judging IR, and building and running it.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::cache::Key;
use crate::{Run, cpu_limited, tool};

/// One version of LLVM, installed with Debian's names such as `opt-22`.
///
/// `.ci/install-llvm` adds those that Debian lacks. The tools of 23 are stand-ins that take few
/// flags (`tests/llvm/tools.c`), and it has no `lli`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Llvm {
    version: u32,
}

impl Llvm {
    /// The versions for which CI has `opt`, `llc`, `llvm-as` and `llvm-dis`.
    pub const ALL: RangeInclusive<u32> = 7..=23;

    /// The versions for which CI has clang too.
    pub const WITH_CLANG: [u32; 10] = [8, 11, 12, 13, 14, 15, 16, 19, 22, 23];

    /// The major version `version`, or [`Missing`](crate::Missing) without its `opt`, or without
    /// its clang if it is one of [`Llvm::WITH_CLANG`].
    pub fn find(version: u32) -> Result<Self> {
        let llvm = Self { version };
        llvm.path("opt")?;
        if Self::WITH_CLANG.contains(&version) {
            llvm.path("clang")?;
        }
        Ok(llvm)
    }

    /// The major version.
    pub fn version(self) -> u32 {
        self.version
    }

    /// Where this version's `name` is, or [`Missing`](crate::Missing).
    pub fn path(self, name: &str) -> Result<PathBuf> {
        tool(&format!("{name}-{}", self.version))
    }

    /// A command for this version's `name`: `opt`, `llc`, `clang++`, `FileCheck` and so on.
    pub fn tool(self, name: &str) -> Result<Command> {
        self.path(name).map(Command::new)
    }

    /// The IR that clang writes for a file of C, C++ or OpenCL C.
    pub fn compile(self, source: impl AsRef<Path>, flags: &[&str]) -> Result<String> {
        self.emit_ir(flags)?.arg(source.as_ref()).text()
    }

    /// The IR that clang writes for C text. It is cached, so include only system headers.
    pub fn compile_c(self, source: &str, flags: &[&str]) -> Result<String> {
        self.compile_text(source, &[flags, &["-xc"]].concat())
    }

    /// [`Llvm::compile_c`] for the language that `flags` name with `-x`.
    pub fn compile_text(self, source: &str, flags: &[&str]) -> Result<String> {
        let key = self.key("clang", flags)?.with(source);
        key.text_or(|| self.emit_ir(flags)?.arg("-").pipe(source))
    }

    fn emit_ir(self, flags: &[&str]) -> Result<Command> {
        let mut clang = self.tool("clang")?;
        clang.args(["-S", "-emit-llvm", "-o", "-"]).args(flags);
        Ok(clang)
    }

    /// Fails with LLVM's message unless `llvm-as` reads and verifies the IR and keeps its debug
    /// information.
    pub fn accepts(self, ir: impl AsRef<[u8]>) -> Result<()> {
        let key = self.key("llvm-as", &[])?.with(&ir);
        let messages = key.text_or(|| {
            let mut assembler = self.tool("llvm-as")?;
            Ok(assembler.arg("-disable-output").succeed_with(ir)?.stderr)
        })?;
        anyhow::ensure!(!messages.contains("invalid debug info"), "{messages}");
        Ok(())
    }

    /// What `opt -S` prints for the IR. It is cached, so name no file in `flags`.
    pub fn opt(self, ir: impl AsRef<[u8]>, flags: &[&str]) -> Result<String> {
        let key = self.key("opt", flags)?.with(&ir);
        key.text_or(|| self.tool("opt")?.arg("-S").args(flags).pipe(ir))
    }

    /// Builds the IR into the file `program`, with the quickest code generation and no
    /// optimisation. `link` is more for the C compiler that links: sources, objects or libraries.
    pub fn build(self, ir: impl AsRef<[u8]>, link: &[&str], program: &Path) -> Result<()> {
        let object = program.with_extension("o");
        self.tool("llc")?
            .args(["-O0", "-relocation-model=pic", "-filetype=obj", "-o"])
            .arg(&object)
            .succeed_with(ir)?;
        let mut linker = Command::new(tool("cc")?);
        linker.arg("-o").arg(program).arg(object).args(link);
        linker.arg("-lm").succeed().map(drop)
    }

    /// Builds and runs a whole program in C or C++, and returns its standard output. A status
    /// other than 0 is an error, as is a run of over 20 seconds. It is cached.
    pub fn run(self, ir: impl AsRef<[u8]>) -> Result<String> {
        self.key("llc", &["run"])?.with(&ir).text_or(|| {
            let folder = tempfile::tempdir()?;
            let program = folder.path().join("program");
            self.build(ir, &["-Wl,--as-needed", "-lstdc++", "-pthread"], &program)?;
            cpu_limited(program, 20).current_dir(&folder).text()
        })
    }

    /// [`Llvm::run`] by `lli`, which is quicker for a small program because nothing is linked.
    pub fn interpret(self, ir: impl AsRef<[u8]>) -> Result<String> {
        let flags = ["-O0", "-jit-kind=mcjit", "-relocation-model=pic"];
        let key = self.key("lli", &flags)?.with(&ir);
        key.text_or(|| cpu_limited(self.path("lli")?, 20).args(flags).pipe(ir))
    }

    /// Starts a cache key for a run of this version's `name`.
    pub fn key(self, name: &str, flags: &[&str]) -> Result<Key> {
        Key::new(&flags.join("\0")).with_tool(&self.path(name)?)
    }
}
