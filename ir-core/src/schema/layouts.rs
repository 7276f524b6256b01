//! How later LLVMs change the data layout of an older module.
//!
//! Their tools do not agree. The text reader keeps the layout that is written, so `opt` folds
//! offsets by that one. The bitcode reader upgrades it. `llc` and clang put their target's own in
//! its place, which also has changes that no reader makes.

use super::Versions;

use Actor::{BackEnd, BitcodeReader};

/// The part of LLVM that changes a layout. Each makes the changes of those before it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Actor {
    /// `UpgradeDataLayoutString`, as bitcode is read.
    BitcodeReader,
    /// The target's own layout. Only changes to a size or an alignment have a row.
    BackEnd,
}

/// One change to the layouts of some targets.
struct LayoutUpgrade {
    /// The first LLVM that makes it.
    since: u32,
    actor: Actor,
    targets: fn(&Triple<'_>) -> bool,
    /// Does nothing to a layout that has the change already.
    edit: fn(&mut Parts<'_>),
}

const fn row(
    since: u32,
    actor: Actor,
    targets: fn(&Triple<'_>) -> bool,
    edit: fn(&mut Parts<'_>),
) -> LayoutUpgrade {
    LayoutUpgrade {
        since,
        actor,
        targets,
        edit,
    }
}

/// Every change from LLVM 7 to 23, in the order in which they apply.
#[rustfmt::skip]
const LAYOUT_UPGRADES: &[LayoutUpgrade] = &[
    row(10, BitcodeReader, is_x86,        |it| it.add_mixed_pointers(&["i64:", "f64:"])),
    row(11, BackEnd,       is_bpf,        |it| it.add_after("i64:64", "i128:128")),
    row(12, BitcodeReader, is_amdgpu,     |it| it.append_unless("G", "G1")),
    row(13, BackEnd,       is_emscripten, |it| it.add_before("n32:64", "f128:64")),
    row(14, BitcodeReader, is_msvc_32,    |it| it.replace("f80:32", "f80:128")),
    row(14, BackEnd,       is_wasm,       |it| it.add_before("i64:64", "p10:8:8")),
    row(14, BackEnd,       is_wasm,       |it| it.add_before("i64:64", "p20:8:8")),
    row(14, BackEnd,       is_z_os,       |it| it.add_after("f128:64", "v128:64")),
    row(16, BitcodeReader, is_riscv_64,   |it| it.replace("n64", "n32:64")),
    row(16, BackEnd,       is_system_z,   |it| it.add_after("f128:64", "v128:64")),
    row(17, BitcodeReader, is_amdgcn,     |it| it.append_unless("ni:", "ni:7")),
    row(17, BitcodeReader, is_amdgcn,     |it| it.replace("ni:7", "ni:7:8")),
    row(17, BitcodeReader, is_amdgcn,     |it| it.append_unless("p7", "p7:160:256:256:32")),
    row(17, BitcodeReader, is_amdgcn,     |it| it.append_unless("p8", "p8:128:128")),
    row(18, BitcodeReader, is_amdgcn,     |it| it.replace("ni:7:8", "ni:7:8:9")),
    row(18, BitcodeReader, is_amdgcn,     |it| it.append_unless("p9", "p9:192:256:256:32")),
    row(18, BitcodeReader, is_x86_no_mcu, |it| it.add_after_integers("i128:128")),
    row(19, BitcodeReader, is_spir,       |it| it.append_unless("G", "G1")),
    row(19, BitcodeReader, is_loong_64,   |it| it.replace("n64", "n32:64")),
    row(19, BitcodeReader, is_aarch64,    |it| it.add_before("", "Fn32")),
    row(20, BitcodeReader, is_aarch64,    |it| it.add_mixed_pointers(&[""])),
    row(20, BitcodeReader, is_x86,        |it| it.add_mixed_pointers(&[""])),
    row(20, BitcodeReader, is_sparc,      |it| it.add_after("i64:64", "i128:128")),
    row(20, BitcodeReader, is_ppc_64,     |it| it.add_after("i64:64", "i128:128")),
    row(20, BitcodeReader, is_wasm,       |it| it.add_after("i64:64", "i128:128")),
    // The mangling `m:m` marks the ABI o32.
    row(20, BitcodeReader, is_mips_64,    |it| if !it.has("m:m") { it.add_after("i64:64", "i128:128") }),
    row(20, BackEnd,       is_z_os,       |it| it.add_before("i1:8:16", "p1:32:32")),
    row(21, BitcodeReader, is_amdgcn,     |it| it.replace("p8:128:128", "p8:128:128:128:48")),
    row(21, BackEnd,       is_nvptx,      |it| it.add_before("i64:64", "p6:32:32")),
    row(22, BitcodeReader, is_amdgpu,     |it| it.add_at(0, "m:e")),
    row(22, BitcodeReader, is_aix,        |it| it.add_before("S128", "f64:32:64")),
    row(22, BackEnd,       is_nvptx,      |it| it.add_after("i128:128", "i256:256")),
    row(23, BitcodeReader, is_system_z,   |it| it.add_after("E", "S64")),
];

/// The layout that `actor` of LLVM `version` goes by, in a module that states this one.
pub fn upgrade_layout(layout: &str, triple: &str, version: u32, actor: Actor) -> String {
    let triple = Triple::new(triple);
    let mut parts = Parts(layout.split_terminator('-').collect(), Way::Up);
    for row in LAYOUT_UPGRADES {
        if row.since <= version && row.actor <= actor && (row.targets)(&triple) {
            (row.edit)(&mut parts);
        }
    }
    parts.0.join("-")
}

/// The layout that the back end of LLVM `version` goes by, in a module of any LLVM that states
/// this one.
pub fn layout_for(layout: &str, triple: &str, version: u32) -> String {
    let mut parts = Parts(layout.split_terminator('-').collect(), Way::Down);
    for row in LAYOUT_UPGRADES.iter().rev() {
        if row.since > version && (row.targets)(&Triple::new(triple)) {
            (row.edit)(&mut parts);
        }
    }
    upgrade_layout(&parts.0.join("-"), triple, version, BackEnd)
}

/// Whether an edit is made or taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Up,
    Down,
}

/// The specifications of a layout, of which a later one overrides an earlier one.
#[derive(Debug)]
struct Parts<'a>(Vec<&'a str>, Way);

impl<'a> Parts<'a> {
    fn position(&self, part: &str) -> Option<usize> {
        self.0.iter().position(|&own| own == part)
    }

    fn has(&self, part: &str) -> bool {
        self.position(part).is_some()
    }

    fn replace(&mut self, old: &'a str, new: &'a str) {
        let (old, new) = match self.1 {
            Way::Up => (old, new),
            Way::Down => (new, old),
        };
        if let Some(position) = self.position(old) {
            self.0[position] = new;
        }
    }

    fn add_at(&mut self, position: usize, new: &'a str) {
        if self.1 == Way::Down {
            self.0.retain(|&part| part != new);
        } else if !self.has(new) {
            self.0.insert(position, new);
        }
    }

    /// Adds `new` at the end, unless some part starts with `prefix`.
    fn append_unless(&mut self, prefix: &str, new: &'a str) {
        if self.1 == Way::Down || !self.0.iter().any(|part| part.starts_with(prefix)) {
            self.add_at(self.0.len(), new);
        }
    }

    /// Adds `new` if there is an `anchor`.
    fn add_after(&mut self, anchor: &str, new: &'a str) {
        if let Some(position) = self.position(anchor) {
            self.add_at(position + 1, new);
        }
    }

    /// Adds `new` before `anchor`, or else at the end of a layout that is not empty.
    fn add_before(&mut self, anchor: &str, new: &'a str) {
        if !self.0.is_empty() {
            self.add_at(self.position(anchor).unwrap_or(self.0.len()), new);
        }
    }

    /// Adds `new` after the mangling, pointers and integers, if they all follow the leading `e`.
    fn add_after_integers(&mut self, new: &'a str) {
        let is_early = |part: &&str| part.starts_with(['m', 'p', 'i']);
        if let ["e", rest @ ..] = &self.0[..] {
            let count = rest.iter().copied().take_while(is_early).count();
            if !rest[count..].iter().any(is_early) {
                self.add_at(1 + count, new);
            }
        }
    }

    /// Adds the spaces of `__ptr32` and `__ptr64` after the byte order, the mangling and any
    /// 32-bit pointer, if what follows starts with one of `prefixes`.
    fn add_mixed_pointers(&mut self, prefixes: &[&str]) {
        const SPACES: [&str; 3] = ["p270:32:32", "p271:32:32", "p272:64:64"];
        if self.1 == Way::Down {
            return self.0.retain(|part| !SPACES.contains(part));
        }
        let (position, next) = match self.0[..] {
            [_, _, "p:32:32", next, ..] => (3, next),
            [_, _, next, ..] => (2, next),
            _ => return,
        };
        let fits = matches!(self.0[0], "e" | "E")
            && self.0[1].starts_with("m:")
            && prefixes.iter().any(|prefix| next.starts_with(prefix));
        if fits && !self.0.windows(SPACES.len()).any(|parts| parts == SPACES) {
            self.0.splice(position..position, SPACES);
        }
    }
}

/// A triple as LLVM's readers take it: by position, with no normalising.
#[derive(Debug)]
struct Triple<'a> {
    arch: &'a str,
    os: &'a str,
    environment: &'a str,
}

impl<'a> Triple<'a> {
    fn new(text: &'a str) -> Self {
        let mut fields = text.splitn(4, '-');
        let [arch, _vendor, os, environment] = [(); 4].map(|()| fields.next().unwrap_or(""));
        Self {
            arch,
            os,
            environment,
        }
    }

    fn arch_starts_with(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.arch.starts_with(prefix))
    }
}

fn is_x86_32(triple: &Triple<'_>) -> bool {
    matches!(triple.arch.as_bytes(), [b'i', b'3'..=b'9', b'8', b'6'])
}

fn is_x86(triple: &Triple<'_>) -> bool {
    is_x86_32(triple) || triple.arch_starts_with(&["x86_64", "amd64"])
}

fn is_x86_no_mcu(triple: &Triple<'_>) -> bool {
    is_x86(triple) && !triple.os.starts_with("elfiamcu")
}

fn is_msvc_32(triple: &Triple<'_>) -> bool {
    // With no environment, or only an object format in its place, Windows means MSVC.
    let is_msvc = matches!(triple.environment, "" | "coff" | "elf" | "macho")
        || triple.environment.starts_with("msvc");
    let is_windows = triple.os.starts_with("windows") || triple.os.starts_with("win32");
    is_x86_32(triple) && is_windows && is_msvc
}

fn is_aarch64(triple: &Triple<'_>) -> bool {
    triple.arch_starts_with(&["aarch64", "arm64"])
}

fn is_aix(triple: &Triple<'_>) -> bool {
    triple.arch_starts_with(&["powerpc", "ppc", "ppu"]) && triple.os.starts_with("aix")
}

fn is_amdgcn(triple: &Triple<'_>) -> bool {
    triple.arch_starts_with(&["amdgcn", "amdgpu"])
}

fn is_amdgpu(triple: &Triple<'_>) -> bool {
    is_amdgcn(triple) || triple.arch == "r600"
}

fn is_bpf(triple: &Triple<'_>) -> bool {
    triple.arch.starts_with("bpf")
}

fn is_emscripten(triple: &Triple<'_>) -> bool {
    is_wasm(triple) && triple.os.starts_with("emscripten")
}

fn is_loong_64(triple: &Triple<'_>) -> bool {
    triple.arch == "loongarch64"
}

fn is_mips_64(triple: &Triple<'_>) -> bool {
    triple.arch_starts_with(&["mips64", "mipsn32", "mipsisa64"])
}

fn is_nvptx(triple: &Triple<'_>) -> bool {
    triple.arch.starts_with("nvptx")
}

fn is_ppc_64(triple: &Triple<'_>) -> bool {
    triple.arch_starts_with(&["powerpc64", "ppc64", "ppu"])
}

fn is_riscv_64(triple: &Triple<'_>) -> bool {
    triple.arch.starts_with("riscv64")
}

fn is_sparc(triple: &Triple<'_>) -> bool {
    triple.arch.starts_with("sparc")
}

/// SPIR and SPIR-V, but for logical SPIR-V, which has no pointer width in its name.
fn is_spir(triple: &Triple<'_>) -> bool {
    matches!(triple.arch, "spir" | "spir64") || triple.arch_starts_with(&["spirv32", "spirv64"])
}

fn is_system_z(triple: &Triple<'_>) -> bool {
    matches!(triple.arch, "s390x" | "systemz")
}

fn is_wasm(triple: &Triple<'_>) -> bool {
    triple.arch.starts_with("wasm")
}

fn is_z_os(triple: &Triple<'_>) -> bool {
    is_system_z(triple) && triple.os.starts_with("zos")
}

/// The parts of a data layout, each with the LLVMs that read it.
pub fn layout_parts(layout: &[u8]) -> impl Iterator<Item = (&[u8], Versions)> {
    layout.split(|&byte| byte == b'-').map(|part| {
        let first = match part {
            [b'F', ..] => 9,
            b"m:a" => 11,
            [b'G', ..] => 12,
            b"m:l" => 14,
            [b'p', b'e' | b'u', ..] => 22,
            [b'p', ..] if part.contains(&b'(') => 22,
            b"ve" => 23,
            _ => Versions::OLDEST,
        };
        (part, Versions::since(first))
    })
}
