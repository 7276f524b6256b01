//! Requirements on the versions of passmill, of a plugin and of LLVM, in Cargo's syntax.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use semver::{Op, Prerelease, Version, VersionReq};

use super::tree::{Node, Value};
use super::{Name, Span};
use crate::error::Result;
use crate::llvm;

/// The versions that the file asks for at one place.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    versions: VersionReq,
    written: Name,
}

/// How many of a range of versions meet a requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    All,
    Some,
    None,
}

/// The `llvm` of a step.
#[derive(Clone, Debug)]
pub(crate) struct LlvmRange(pub(crate) Requirement);

impl Requirement {
    pub(super) fn read(node: &Node) -> Result<Self> {
        let example = "a requirement such as \">=1.2, <3\"";
        let written = node.string().map_err(|_| node.mismatch(example))?;
        Self::parse(written, example)
    }

    fn parse(written: Name, example: &str) -> Result<Self> {
        match VersionReq::parse(&written.text) {
            Ok(versions) => Ok(Self { versions, written }),
            Err(cause) => Err(written
                .span
                .error(format_args!("expected {example}: {cause}"))),
        }
    }

    pub(crate) fn span(&self) -> &Span {
        &self.written.span
    }

    /// Checks the `version` that the plugin `name` states. It may leave out trailing zeros.
    pub(crate) fn check_plugin(&self, name: &str, version: &str) -> Result<()> {
        let parsed = ["", ".0", ".0.0"]
            .into_iter()
            .find_map(|zeros| Version::parse(&format!("{version}{zeros}")).ok());
        let fault = match parsed {
            Some(version) if self.versions.matches(&version) => return Ok(()),
            Some(_) => "does not meet",
            None => "is not of the form 1.2.3, and cannot meet",
        };
        Err(self.span().error(format_args!(
            "the plugin `{name}` has the version `{version}`, which {fault} {self}"
        )))
    }
}

impl Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.written.text)
    }
}

/// Checks that the passmill of `version` is one that `passmill-version` asks for.
pub(super) fn check_passmill(node: &Node, version: &str) -> Result<()> {
    let Requirement {
        mut versions,
        written,
    } = Requirement::read(node)?;
    // Every later passmill reads the file, so a bare version is a minimum, as `rust-version` is.
    for (comparator, text) in versions.comparators.iter_mut().zip(written.text.split(',')) {
        if comparator.op == Op::Caret && !text.contains('^') {
            comparator.op = Op::GreaterEq;
        }
    }
    let mut ours = Version::parse(version).expect("Cargo has checked the version");
    ours.pre = Prerelease::EMPTY;
    match versions.matches(&ours) {
        true => Ok(()),
        false => Err(written.span.error(format_args!(
            "this file needs passmill {versions}, and this is passmill {version}"
        ))),
    }
}

impl LlvmRange {
    pub(super) fn read(node: &Node) -> Result<Self> {
        let example = "a major version of LLVM, or a range such as \">=15, <19\"";
        let text = match &node.value {
            Value::Integer(version) => version.to_string(),
            Value::String(text) => text.clone(),
            _ => return Err(node.mismatch(example)),
        };
        let span = node.span.clone();
        let range = Self(Requirement::parse(Name { text, span }, example)?);
        let comparators = &range.0.versions.comparators;
        if comparators.iter().any(|bound| bound.minor.is_some()) {
            return Err(node.span.error("only major versions of LLVM count"));
        }
        if range.fit(llvm::VERSIONS) == Fit::None {
            return Err(node.span.error(format_args!(
                "no LLVM from {} on meets {}",
                llvm::VERSIONS.start(),
                range.0
            )));
        }
        Ok(range)
    }

    /// How many of the major `versions` are in this range.
    pub(crate) fn fit(&self, mut versions: RangeInclusive<u32>) -> Fit {
        let is_in = |major: u32| self.0.versions.matches(&Version::new(major.into(), 0, 0));
        match (versions.clone().any(is_in), versions.all(is_in)) {
            (false, _) => Fit::None,
            (true, false) => Fit::Some,
            (true, true) => Fit::All,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(value: &str) -> Node {
        Node::parse(&Name::argument(value).span).unwrap()
    }

    #[test]
    fn a_bare_version_of_passmill_is_a_minimum() {
        let serving = |wanted| {
            let mut versions = vec!["0.1.0", "0.2.0-dev", "0.2.5", "1.0.0"];
            versions.retain(|version| check_passmill(&node(wanted), version).is_ok());
            versions
        };
        assert_eq!(serving("'0.2'"), ["0.2.0-dev", "0.2.5", "1.0.0"]);
        assert_eq!(serving("'0.2.1, <1'"), ["0.2.5"]);
        assert_eq!(serving("'^0.1'"), ["0.1.0"]);
        assert_eq!(serving("'=0.2.5'"), ["0.2.5"]);
    }

    #[test]
    fn a_plugins_version_is_required_as_in_cargo() {
        let wanted = Requirement::read(&node("'1.2'")).unwrap();
        let mut versions = vec!["1", "1.2", "1.10.3", "1.3.0-rc.1", "2.0.0", "", "v1.2"];
        versions.retain(|version| wanted.check_plugin("acme", version).is_ok());
        assert_eq!(versions, ["1.2", "1.10.3"]);
    }

    #[test]
    fn a_range_of_llvm_has_whole_major_versions() {
        let members = |value| {
            let range = LlvmRange::read(&node(value)).unwrap();
            let is_in = |&major: &u32| range.fit(major..=major) == Fit::All;
            (13..=18).filter(is_in).collect::<Vec<_>>()
        };
        assert_eq!(members("15"), [15]);
        assert_eq!(members("'15'"), [15]);
        assert_eq!(members("'<=14'"), [13, 14]);
        assert_eq!(members("'>14, <17'"), [15, 16]);
        assert_eq!(members("'>= 17'"), [17, 18]);
    }
}
