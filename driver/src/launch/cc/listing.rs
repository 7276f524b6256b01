//! What a compiler says that it would run: the answer to `-###`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::process::{Command, Stdio};

use bstr::ByteSlice;

use super::job::Job;
use crate::error::Result;
use crate::launch::{cannot_run, starts_with};

const QUESTION: &str = "-###";

/// The answer of a compiler's driver.
#[derive(Debug, Default)]
pub(super) struct Listing {
    pub(super) jobs: Vec<Job>,
    /// Its warnings and notes.
    pub(super) messages: Vec<u8>,
    /// The other lines, which `-v` shows too.
    pub(super) banner: Vec<u8>,
    /// It refuses the command line, or the question.
    pub(super) has_failed: bool,
}

impl Listing {
    /// Asks about a `command`, whose temporary files are to be in `scratch`.
    pub(super) fn ask(command: &[OsString], scratch: &Path) -> Result<Self> {
        // Not first, where `ccache clang` has its compiler, and not last, where `--` may hide it.
        let is_flag = |word: &OsString| starts_with(word, "-") || starts_with(word, "@");
        let (front, back) =
            command[1..].split_at(command[1..].iter().take_while(|it| !is_flag(it)).count());
        let mut ask = Command::new(&command[0]);
        ask.args(front).arg(QUESTION).args(back);
        let answer = ask.env("TMPDIR", scratch).stdin(Stdio::null()).output();
        let answer = answer.map_err(|cause| cannot_run(&ask, cause))?;
        let mut listing = Self::parse(&answer.stderr);
        listing.has_failed |= !answer.status.success();
        Ok(listing)
    }

    /// Whether the command itself only asks.
    pub(super) fn is_asked_for(command: &[OsString]) -> bool {
        command.iter().any(|word| word == QUESTION)
    }

    fn parse(mut text: &[u8]) -> Self {
        let mut listing = Self::default();
        while let Some(line) = text.lines_with_terminator().next() {
            if line.starts_with(b" \"") {
                let mut words = Vec::new();
                while let Some((word, rest)) = quoted_word(text) {
                    words.push(word);
                    text = rest;
                }
                listing.has_failed |= !text.starts_with(b"\n");
                listing.jobs.extend(Job::new(words, QUESTION));
                text = text.get(1..).unwrap_or_default();
                continue;
            }
            // Colours may stand around these words.
            let has = |words: &[&str]| words.iter().any(|word| line.contains_str(word));
            if has(&["warning: ", "note: ", "remark: "]) {
                listing.messages.extend(line);
            } else if has(&["error: "]) {
                // Old clangs end with 0 all the same.
                listing.has_failed = true;
            } else if line != b" (in-process)\n" {
                listing.banner.extend(line);
            }
            text = &text[line.len()..];
        }
        listing
    }

    /// The major version of the compiler's LLVM. Apple's numbers are not LLVM's.
    pub(super) fn llvm(&self) -> Option<u32> {
        let (vendor, rest) = self.banner.split_once_str("clang version ")?;
        let major = rest.split_once_str(".")?.0.to_str().ok()?;
        crate::llvm::parse_version(major)
            .ok()
            .filter(|_| !vendor.contains_str("Apple"))
    }

    /// Whether GCC would compile something. It quotes only the words that need it.
    pub(super) fn is_gcc_compiling(&self) -> bool {
        self.banner
            .lines()
            .filter(|line| line.starts_with(b" "))
            .any(|line| {
                let mut words = line.fields_with(char::is_whitespace);
                let name = words.next().and_then(|path| path.rsplit_str("/").next());
                name.is_some_and(|name| name.starts_with(b"cc1"))
                    && !words.any(|word| word == b"-E" || word == b"-fsyntax-only")
            })
    }
}

/// The word in ` "…"`, which may have line breaks, and what follows it.
fn quoted_word(text: &[u8]) -> Option<(OsString, &[u8])> {
    let (mut word, mut bytes) = (Vec::new(), text.strip_prefix(b" \"")?.iter());
    loop {
        match *bytes.next()? {
            b'"' => return Some((OsString::from_vec(word), bytes.as_slice())),
            b'\\' => word.push(*bytes.next()?),
            byte => word.push(byte),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Listing;

    #[test]
    fn a_word_may_hold_anything() {
        let listing = Listing::parse(
            b"Vendor clang version 17.0.2\nclang: warning: unused\n (in-process)\n \
              \"clang\" \"-D\" \"A=\\\"\\$\\\\\nerror: \"\n \"ld\" \"\"\n",
        );
        let words: Vec<_> = listing.jobs.iter().map(|job| &job.arguments[..]).collect();
        assert_eq!(words, [&["-D", "A=\"$\\\nerror: "][..], &[""]]);
        assert_eq!(listing.messages, b"clang: warning: unused\n");
        assert_eq!((listing.llvm(), listing.has_failed), (Some(17), false));
    }

    #[test]
    fn a_listing_that_is_cut_short_has_failed() {
        assert!(Listing::parse(b" \"clang\" \"-cc").has_failed);
        assert!(Listing::parse(b" \"").has_failed);
    }

    #[test]
    fn apples_version_is_not_llvms() {
        assert_eq!(Listing::parse(b"Apple clang version 16.0.0\n").llvm(), None);
    }
}
