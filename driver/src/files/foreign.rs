//! Telling LLVM IR from other files, and advice for those.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;
use passmill_bitcode::is_bitcode;

use super::input::IR_EXTENSIONS;

const COMPILE: &str = "compile it to IR first, as in `clang -S -emit-llvm -O1 FILE -o FILE.ll`";
const RECOMPILE: &str = "compile its source with `-S -emit-llvm` in place of `-c`";
const UNPACK: &str = "unpack it first";
const RESAVE: &str = "save it as UTF-8";

/// First bytes, what they stand for, and what to do.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"\x7fELF", "an object file or a program", RECOMPILE),
    (
        b"\xcf\xfa\xed\xfe",
        "an object file or a program",
        RECOMPILE,
    ),
    (
        b"\xce\xfa\xed\xfe",
        "an object file or a program",
        RECOMPILE,
    ),
    (
        b"\xca\xfe\xba\xbe",
        "an object file or a program",
        RECOMPILE,
    ),
    (b"MZ", "a Windows program", RECOMPILE),
    (b"\x64\x86", "an object file", RECOMPILE),
    (b"\x64\xaa", "an object file", RECOMPILE),
    (b"\x4c\x01", "an object file", RECOMPILE),
    (b"\0asm", "WebAssembly", RECOMPILE),
    (
        b"!<arch>\n",
        "an archive",
        "none of its members has bitcode; compile them with `-flto`",
    ),
    (
        b"\x03\x02\x23\x07",
        "SPIR-V",
        "translate it with `llvm-spirv -r`",
    ),
    (b"\x1f\x8b", "compressed", UNPACK),
    (b"\xfd7zXZ", "compressed", UNPACK),
    (b"\x28\xb5\x2f\xfd", "compressed", UNPACK),
    (b"\xff\xfe", "UTF-16 text", RESAVE),
    (b"\xfe\xff", "UTF-16 text", RESAVE),
];

/// First words of C and its relatives that start no line of IR.
const SOURCE_STARTS: &[&str] = &[
    "#",
    "//",
    "int ",
    "void ",
    "static ",
    "extern ",
    "typedef ",
    "struct ",
    "const ",
    "unsigned ",
    "char ",
    "float ",
    "double ",
    "kernel ",
    "__kernel ",
    "namespace ",
    "template",
    "class ",
    "using ",
];

/// How LLVM starts the text of a module.
const IR_STARTS: [&str; 2] = ["; ModuleID", "source_filename"];

/// Whether there is a file at `path` that is IR, to judge by its name or its first bytes.
pub(crate) fn holds_ir(path: &Path) -> bool {
    let is_named_so = |path: &Path| {
        let extension = path.extension();
        extension.is_some_and(|found| IR_EXTENSIONS.iter().any(|known| found == *known))
    };
    let starts_so = || {
        let mut start = Vec::new();
        File::open(path).is_ok_and(|file| file.take(16).read_to_end(&mut start).is_ok())
            && (is_bitcode(&start) || IR_STARTS.iter().any(|it| start.starts_with_str(it)))
    };
    let target = path.canonicalize().unwrap_or_default();
    target.is_file() && (is_named_so(path) || is_named_so(&target) || starts_so())
}

/// What a file that the reader has refused seems to be, and what to do with it.
pub(crate) fn recognise(path: Option<&Path>, bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    if let Some(&(_, kind, advice)) = SIGNATURES
        .iter()
        .find(|(magic, ..)| bytes.starts_with(magic))
    {
        return Some((kind, advice));
    }
    let starts_like_c = || {
        let first = bytes
            .lines()
            .map(<[u8]>::trim_ascii)
            .find(|line| !line.is_empty());
        first.is_some_and(|line| {
            SOURCE_STARTS
                .iter()
                .any(|start| line.starts_with(start.as_bytes()))
        })
    };
    match path
        .and_then(Path::extension)
        .and_then(|extension| extension.to_str())
    {
        Some("rs") => Some((
            "Rust source",
            "compile it to IR first, with `rustc --emit=llvm-ir`",
        )),
        Some("c" | "h" | "i" | "cc" | "cpp" | "cxx" | "hpp" | "cl" | "cu" | "hip" | "m" | "mm") => {
            Some(("source code", COMPILE))
        }
        Some("s" | "S") => Some(("assembly", "add `-emit-llvm` to the command that made it")),
        Some("ll") => None,
        _ => starts_like_c().then_some(("source code", COMPILE)),
    }
}
