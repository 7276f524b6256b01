//! Files that hold bitcode: archives, rlibs, and objects with a section of it.

use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{FileKind, Object, ObjectSection};
use passmill_bitcode::is_bitcode;

use crate::Error;

/// The sections of `-ffat-lto-objects`, and of `-fembed-bitcode` and rustc.
const SECTIONS: [&str; 3] = [".llvm.lto", ".llvmbc", "__bitcode"];

/// A file that may have bitcode in it.
pub struct Container<'a> {
    /// What it is.
    pub kind: Kind,
    /// What is in it.
    pub members: Vec<Member<'a>>,
}

/// What a container is.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A file for several architectures.
    Universal,
    /// An archive.
    Archive,
    /// An object with bitcode in this section.
    Object(&'static str),
}

/// One part of a container.
pub struct Member<'a> {
    /// What messages call it, such as `libm.a(sin.o)`.
    pub name: String,
    /// What it has.
    pub content: Content<'a>,
}

/// What a member has.
pub enum Content<'a> {
    /// Bitcode.
    Bitcode(&'a [u8]),
    /// It is this file, seen from the folder of a thin archive.
    File(String),
    /// Something else.
    Other,
}

impl<'a> Container<'a> {
    /// The container that `bytes` are, if they are one.
    ///
    /// # Errors
    ///
    /// If it is a damaged archive.
    pub fn open(name: &str, bytes: &'a [u8]) -> Result<Option<Self>, Error> {
        let mut members = Vec::new();
        let kind = match slices(bytes) {
            Some(slices) => {
                for (architecture, slice) in slices {
                    add_file(&format!("{name}({architecture})"), slice, &mut members)?;
                }
                Some(Kind::Universal)
            }
            None => add_file(name, bytes, &mut members)?,
        };
        Ok(kind.map(|kind| Self { kind, members }))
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

/// Adds the members of an archive or the bitcode of an object, and says which it is.
fn add_file<'a>(
    name: &str,
    bytes: &'a [u8],
    members: &mut Vec<Member<'a>>,
) -> Result<Option<Kind>, Error> {
    let Ok(archive) = ArchiveFile::parse(bytes) else {
        let found = find_bitcode(bytes);
        members.extend(found.map(|(_, bitcode)| Member {
            name: name.to_owned(),
            content: Content::Bitcode(bitcode),
        }));
        return Ok(found.and_then(|(section, _)| section.map(Kind::Object)));
    };
    let damaged = |cause| Error::new(name, format_args!("this archive is damaged: {cause}"));
    for member in archive.members() {
        let member = member.map_err(damaged)?;
        let file = String::from_utf8_lossy(member.name());
        members.push(Member {
            name: format!("{name}({})", file.escape_debug()),
            content: match member.is_thin() {
                true => Content::File(file.into_owned()),
                false => bitcode_in(member.data(bytes).map_err(damaged)?)
                    .map_or(Content::Other, Content::Bitcode),
            },
        });
    }
    Ok(Some(Kind::Archive))
}

/// The bitcode that a file is, or else that it has in a section.
pub fn bitcode_in(bytes: &[u8]) -> Option<&[u8]> {
    find_bitcode(bytes).map(|(_, bitcode)| bitcode)
}

/// The same, with that section's name.
fn find_bitcode(bytes: &[u8]) -> Option<(Option<&'static str>, &[u8])> {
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
