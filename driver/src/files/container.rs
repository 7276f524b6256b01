//! Files that hold bitcode, with the files that a thin archive names.

use std::borrow::Cow;
use std::path::Path;

use passmill_link::container::{self, Content, Kind, bitcode_in};

use super::{Contents, Input};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};

/// The bitcode of one member of a container.
pub(crate) struct Member<'a> {
    /// What messages call it, such as `libm.a(sin.o)`.
    pub(crate) name: String,
    pub(crate) bitcode: Cow<'a, [u8]>,
}

/// A file that is not bitcode itself, but has some.
pub(crate) struct Container<'a> {
    pub(crate) kind: Kind,
    pub(crate) members: Vec<Member<'a>>,
}

impl<'a> Container<'a> {
    /// The container that the `bytes` of `input` are, if they are one.
    pub(crate) fn open(input: &Input, bytes: &'a [u8]) -> Result<Option<Self>> {
        let Some(found) = container::Container::open(&input.name, bytes)? else {
            return Ok(None);
        };
        let mut members = Vec::new();
        for container::Member { name, content } in found.members {
            let bitcode = match content {
                Content::Bitcode(bitcode) => Some(bitcode.into()),
                Content::File(_) if input.is_in_memory() => {
                    let error = Error::failure("a thin archive cannot be read from memory");
                    return Err(error.in_file(&input.name));
                }
                Content::File(file) => {
                    let path = input.path().unwrap_or(Path::new("")).with_file_name(file);
                    bitcode_in(&read_thin_member(&path)?).map(|bitcode| bitcode.to_vec().into())
                }
                Content::Other => None,
            };
            match bitcode {
                Some(bitcode) => members.push(Member { name, bitcode }),
                None => tracing::info!("{name} has no bitcode"),
            }
        }
        let kind = found.kind;
        Ok((!members.is_empty()).then_some(Self { kind, members }))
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
                "extract its members with `ar x`, or join them with `passmill link`".to_owned(),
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

/// The archive names the file, so it must not be able to make us wait on a pipe or a device.
fn read_thin_member(path: &Path) -> Result<Contents> {
    let stream = match path.metadata() {
        Ok(state) if !state.is_file() => Err(std::io::Error::other("it is not a regular file")),
        _ => std::fs::File::open(path),
    };
    (stream.and_then(Contents::of_stream)).map_err(|cause| Error::io("read", path, cause))
}
