//! Files that hold bitcode: archives, rlibs, and objects with a section of it.

use std::borrow::Cow;
use std::path::Path;

use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{FileKind, Object, ObjectSection};
use passmill_bitcode::is_bitcode;

use super::{Contents, Input};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};

/// The sections of `-ffat-lto-objects`, and of `-fembed-bitcode` and rustc.
const SECTIONS: [&str; 3] = [".llvm.lto", ".llvmbc", "__bitcode"];

/// The bitcode of one member of a container.
pub(crate) struct Member<'a> {
    /// What messages call it, such as `libm.a(sin.o)`.
    pub(crate) name: String,
    pub(crate) bitcode: Cow<'a, [u8]>,
}

/// A file that is not bitcode itself, but has some.
pub(crate) struct Container<'a> {
    kind: Kind,
    pub(crate) members: Vec<Member<'a>>,
}

#[derive(Clone, Copy)]
enum Kind {
    Universal,
    Archive,
    Object(&'static str),
}

impl<'a> Container<'a> {
    /// The container that the `bytes` of `input` are, if they are one.
    pub(crate) fn open(input: &Input, bytes: &'a [u8]) -> Result<Option<Self>> {
        let mut members = Vec::new();
        let kind = match slices(bytes) {
            Some(slices) => {
                for (architecture, slice) in slices {
                    let name = format!("{input}({architecture})");
                    add_file(&name, input.path(), slice, &mut members)?;
                }
                Some(Kind::Universal)
            }
            None => add_file(&input.name, input.path(), bytes, &mut members)?,
        };
        let kind = kind.filter(|_| !members.is_empty());
        Ok(kind.map(|kind| Self { kind, members }))
    }

    /// Says what the file is and how to get at its bitcode, to a command that takes one module.
    pub(crate) fn refusal(&self, input: &Input) -> Error {
        let (what, advice) = match self.kind {
            Kind::Universal => (
                "a universal binary with bitcode",
                "take one architecture with `lipo -thin`".to_owned(),
            ),
            Kind::Archive => (
                "an archive with bitcode",
                "extract its members with `ar x`, and run on those".to_owned(),
            ),
            Kind::Object(section) => {
                let segment = if section.starts_with('.') {
                    ""
                } else {
                    "__LLVM,"
                };
                (
                    "an object file with embedded bitcode",
                    format!(
                        "extract that with `llvm-objcopy --dump-section {segment}{section}=FILE.bc`"
                    ),
                )
            }
        };
        Diagnostic::error(format_args!("this is {what}, not one module of LLVM IR"))
            .at(Place::file(&input.name))
            .help(advice)
            .note("`passmill verify` takes it as it is")
            .into_failure()
    }
}

/// Each architecture of a universal binary.
fn slices(bytes: &[u8]) -> Option<Vec<(String, &[u8])>> {
    fn all<'a>(arches: &[impl FatArch], bytes: &'a [u8]) -> Option<Vec<(String, &'a [u8])>> {
        let slices = arches.iter().map(|arch| {
            let name = format!("{:?}", arch.architecture()).to_lowercase();
            Some((name, arch.data(bytes).ok()?))
        });
        slices.collect()
    }
    match FileKind::parse(bytes).ok()? {
        FileKind::MachOFat32 => all(MachOFatFile32::parse(bytes).ok()?.arches(), bytes),
        FileKind::MachOFat64 => all(MachOFatFile64::parse(bytes).ok()?.arches(), bytes),
        _ => None,
    }
}

/// Adds the bitcode of an archive or of an object, and says which it is.
fn add_file<'a>(
    name: &str,
    path: Option<&Path>,
    bytes: &'a [u8],
    members: &mut Vec<Member<'a>>,
) -> Result<Option<Kind>> {
    let Ok(archive) = ArchiveFile::parse(bytes) else {
        let found = bitcode_in(bytes);
        members.extend(found.map(|(_, bitcode)| Member {
            name: name.to_owned(),
            bitcode: bitcode.into(),
        }));
        return Ok(found.and_then(|(section, _)| section.map(Kind::Object)));
    };
    let damaged = |cause: object::Error| {
        Diagnostic::error(format_args!("this archive is damaged: {cause}"))
            .at(Place::file(name))
            .into_failure()
    };
    for member in archive.members() {
        let member = member.map_err(damaged)?;
        let file = String::from_utf8_lossy(member.name());
        let name = format!("{name}({})", file.escape_debug());
        let bitcode = match member.is_thin() {
            true => {
                let path = path.unwrap_or(Path::new("")).with_file_name(&*file);
                let contents = read_thin_member(&path)?;
                bitcode_in(&contents).map(|(_, bitcode)| bitcode.to_vec().into())
            }
            false => {
                let bytes = member.data(bytes).map_err(damaged)?;
                bitcode_in(bytes).map(|(_, bitcode)| bitcode.into())
            }
        };
        match bitcode {
            Some(bitcode) => members.push(Member { name, bitcode }),
            None => tracing::info!("{name} has no bitcode"),
        }
    }
    Ok(Some(Kind::Archive))
}

/// The archive names the file, so it must not be able to make us wait on a pipe or a device.
fn read_thin_member(path: &Path) -> Result<Contents> {
    let stream = match path.metadata() {
        Ok(state) if !state.is_file() => Err(std::io::Error::other("it is not a regular file")),
        _ => std::fs::File::open(path),
    };
    (stream.and_then(Contents::of_stream)).map_err(|cause| Error::io("read", path, cause))
}

/// The bitcode that a file is, or else that it has in a section, with that section's name.
fn bitcode_in(bytes: &[u8]) -> Option<(Option<&'static str>, &[u8])> {
    if is_bitcode(bytes) {
        return Some((None, bytes));
    }
    let object = object::File::parse(bytes).ok()?;
    SECTIONS.into_iter().find_map(|name| {
        let data = object.section_by_name(name)?.data().ok()?;
        // `-fembed-bitcode=marker` leaves the section without any.
        is_bitcode(data).then_some((Some(name), data))
    })
}
