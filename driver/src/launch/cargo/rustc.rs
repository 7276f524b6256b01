//! Around rustc, as Cargo's `RUSTC_WRAPPER`.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, ExitCode};

use bstr::ByteSlice;

use super::backend::Backend;
use super::linker::{ORDERS_VARIABLE, Orders};
use super::{DIGEST_VARIABLE, HOST_CODEGEN_UNITS};
use crate::diagnostic::{Diagnostic, Place, eprint_bytes};
use crate::error::{Error, Result};
use crate::files::Output;
use crate::launch::{Build, exec, exit_code, joined, scratch_folder, starts_with, status_of};
use crate::llvm::find_tool;
use crate::programs::{output_of, own_path};

/// An older lld cannot write the bitcode that it has optimised. Rust 1.82 has this one.
const OLDEST_LLVM: u32 = 19;

/// Parts of the triples whose objects are not ELF, which only lld's ELF port links with `-r`.
const OTHER_FORMATS: [&str; 7] = ["apple", "windows", "cygwin", "uefi", "wasm", "nvptx", "aix"];

/// A command of rustc, as Cargo spells it.
struct Invocation {
    /// rustc, or another wrapper and rustc.
    programs: Vec<OsString>,
    /// A flag of one letter and its value are two words.
    arguments: Vec<OsString>,
}

pub(super) fn run(words: Vec<OsString>, digest: &str) -> Result<ExitCode> {
    let mut unchanged = Command::new(&words[0]);
    unchanged.args(&words[1..]);
    let invocation = Invocation::new(words)?;
    if invocation.arguments == ["-vV"] {
        // Cargo hashes this text, and so never takes what it has built without us for our work.
        let text = output_of(&mut unchanged)? + "\nwrapper: passmill\n";
        return (Output::Stdout.write(|stdout| stdout.write_all(text.as_bytes())))
            .map(|()| ExitCode::SUCCESS);
    }
    match (
        invocation.value("--crate-name"),
        invocation.value("--out-dir"),
    ) {
        (Some(name), Some(folder)) if invocation.makes_code_for_target() => {
            invocation.compile(&name.to_string_lossy(), folder.as_ref(), digest)
        }
        _ => Err(exec(&mut unchanged)),
    }
}

impl Invocation {
    fn new(mut programs: Vec<OsString>) -> Result<Self> {
        let is_flag = |word: &OsString| starts_with(word, "-") || starts_with(word, "@");
        let words = programs.split_off(programs.iter().take_while(|it| !is_flag(it)).count());
        let mut arguments = Vec::new();
        let mut add = |word: &[u8]| match word.strip_prefix(b"-C").filter(|rest| !rest.is_empty()) {
            Some(option) => arguments.extend(["-C".into(), OsStr::from_bytes(option).into()]),
            None => arguments.push(OsStr::from_bytes(word).into()),
        };
        for word in words.iter().map(|word| word.as_bytes()) {
            match word
                .strip_prefix(b"@")
                .map(|path| Path::new(OsStr::from_bytes(path)))
            {
                Some(path) => {
                    let text = fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
                    text.lines().for_each(&mut add);
                }
                None => add(word),
            }
        }
        Ok(Self {
            programs,
            arguments,
        })
    }

    fn values(&self, flag: &str) -> impl Iterator<Item = &OsStr> {
        let pairs = self.arguments.windows(2);
        pairs
            .filter(move |pair| pair[0] == flag)
            .map(|pair| &*pair[1])
    }

    fn value(&self, flag: &str) -> Option<&OsStr> {
        self.values(flag).last()
    }

    /// The value of the last `-C NAME=VALUE`.
    fn option(&self, name: &str) -> Option<&OsStr> {
        let options = self
            .values("-C")
            .filter_map(|it| it.as_bytes().split_once_str("="));
        let found = options.filter(|(key, _)| *key == name.as_bytes()).last();
        found.map(|(_, value)| OsStr::from_bytes(value))
    }

    /// Not so for `cargo check`, for the probes of build scripts, and for what runs in the build.
    fn makes_code_for_target(&self) -> bool {
        let emits = |word: &OsString| {
            starts_with(word, "--emit=dep-info,") && word.as_bytes().ends_with(b",link")
        };
        let host_mark = format!("codegen-units={HOST_CODEGEN_UNITS}");
        self.arguments.iter().any(emits)
            && !self.values("-C").any(|option| *option == *host_mark)
            && !self.values("--crate-type").any(|kind| kind == "proc-macro")
            && !self
                .value("--crate-name")
                .is_some_and(|name| starts_with(name, "build_script_"))
    }

    fn rustc(&self) -> Command {
        let mut rustc = Command::new(&self.programs[0]);
        rustc.args(&self.programs[1..]);
        rustc
    }

    fn compile(&self, name: &str, folder: &Path, digest: &str) -> Result<ExitCode> {
        let scratch = scratch_folder()?;
        let orders = Orders {
            backend: self.backend(name)?,
            linker: self.option("linker").map(OsString::from),
            log: scratch.path().join("passmill.log").into(),
        };
        // rustc goes by a linker's name to know its flags.
        let linker = orders
            .linker
            .as_ref()
            .and_then(|path| Path::new(path).file_name());
        let linker = scratch.path().join(linker.unwrap_or("passmill".as_ref()));
        symlink(own_path()?, &linker).map_err(Error::scratch)?;
        let mut arguments = self.without_lto(name);
        let ours = [
            "-Ccodegen-units=1",
            "-Cno-prepopulate-passes",
            "-Clinker-plugin-lto",
        ];
        arguments.extend(
            ours.map(OsString::from)
                .into_iter()
                .chain([joined("-Clinker=", linker)]),
        );
        // They may be too long for a command line.
        let list = scratch.path().join("passmill.arguments");
        let lines = bstr::join("\n", arguments.iter().map(|word| word.as_bytes()));
        fs::write(&list, lines).map_err(Error::scratch)?;

        let mut rustc = self.rustc();
        rustc.env(
            ORDERS_VARIABLE,
            serde_json::to_string(&orders).map_err(Error::failure)?,
        );
        let status = status_of(rustc.arg(joined("@", list)))?;
        eprint_bytes(&fs::read(&orders.log).unwrap_or_default());
        if !status.success() {
            return Ok(exit_code(&self.programs[0], status));
        }

        let stem = format!(
            "{name}{}",
            self.option("extra-filename").unwrap_or_default().display()
        );
        for kind in self.values("--crate-type") {
            let archive = match kind.to_str() {
                Some("lib" | "rlib") => format!("lib{stem}.rlib"),
                Some("staticlib") => format!("lib{stem}.a"),
                _ => continue,
            };
            orders
                .backend
                .compile_archive(&Build::new()?, &folder.join(archive))?;
        }
        // As for a variable that the crate reads, Cargo builds it again when the value differs.
        let depfile = folder.join(format!("{stem}.d"));
        let file = File::options().append(true).open(&depfile);
        file.and_then(|mut file| writeln!(file, "# env-dep:{DIGEST_VARIABLE}={digest}"))
            .map_err(|cause| Error::io("write", &depfile, cause))?;
        Ok(ExitCode::SUCCESS)
    }

    /// rustc's LTO would merge this crate, before its pipeline, with those that have had theirs.
    fn without_lto(&self, name: &str) -> Vec<OsString> {
        let mut kept: Vec<OsString> = Vec::new();
        for word in &self.arguments {
            let is_option = kept.last().is_some_and(|flag| flag == "-C");
            let (key, value) = word
                .as_bytes()
                .split_once_str("=")
                .unwrap_or((word.as_bytes(), b""));
            if !is_option || !matches!(key, b"lto" | b"linker-plugin-lto" | b"embed-bitcode") {
                kept.push(word.clone());
                continue;
            }
            kept.pop();
            if key == b"lto" && !matches!(value, b"off" | b"no" | b"n" | b"false") {
                let warning = Diagnostic::warning(
                    "`passmill cargo` compiles each crate alone, and ignores `lto`",
                );
                warning.at(Place::file(name)).emit();
            }
        }
        kept
    }

    fn backend(&self, name: &str) -> Result<Backend> {
        let about = output_of(self.rustc().arg("-vV"))?;
        let field = |name: &str| about.lines().find_map(|line| line.strip_prefix(name));
        let llvm = field("LLVM version: ").and_then(|it| it.split('.').next()?.parse().ok());
        let llvm = llvm.filter(|&llvm| llvm >= OLDEST_LLVM).ok_or_else(|| {
            Error::failure(format_args!(
                "`passmill cargo` needs a rustc with LLVM {OLDEST_LLVM} or later"
            ))
        })?;
        let target = self
            .value("--target")
            .and_then(OsStr::to_str)
            .or(field("host: "));
        if let Some(target) = target.filter(|it| OTHER_FORMATS.iter().any(|part| it.contains(part)))
        {
            let message = format!("`passmill cargo` builds only ELF objects, and not for {target}");
            return Err(Error::failure(message));
        }
        let libraries = output_of(self.rustc().arg("--print=target-libdir"))?;
        let own =
            Some(Path::new(&libraries).with_file_name("bin/rust-lld")).filter(|it| it.exists());
        let lld = own.or_else(|| find_tool("lld", llvm)).ok_or_else(|| {
            Error::failure(format_args!(
                "this Rust has no `rust-lld`, and PATH has no `lld-{llvm}`"
            ))
            .help(format_args!(
                "install Rust with rustup, or lld with `apt install lld-{llvm}`"
            ))
        })?;
        Ok(Backend {
            crate_name: name.to_owned(),
            lld: lld.into(),
            llvm,
            // For `s` and `z`, rustc has marked each function.
            level: match self.option("opt-level").map(OsStr::as_bytes) {
                None | Some(b"0") => 0,
                Some(b"1") => 1,
                Some(b"3") => 3,
                Some(_) => 2,
            },
        })
    }
}
