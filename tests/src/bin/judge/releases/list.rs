//! The releases, and what has been changed on purpose since each.

/// The commit of each release, oldest first.
pub(super) const RELEASES: &[&str] = &[
    "8664f4d", // 0.1.0
];

/// Test files of a release that relied on its default of `whole-program = true`, and run with that.
pub(super) const WHOLE_PROGRAM: &[(&str, &str)] = &[
    (
        "8664f4d",
        "tests/files/generic-cast-to-ptr/address-taken.ll",
    ),
    ("8664f4d", "tests/files/generic-cast-to-ptr/call-graph.ll"),
    ("8664f4d", "tests/files/generic-cast-to-ptr/remarks.ll"),
    (
        "8664f4d",
        "tests/files/generic-cast-to-ptr/whole-program.ll",
    ),
];

/// A wrong result that has been corrected, or a break with its upgrade step in `CHANGELOG.md`.
pub(super) struct Intended {
    pub(super) release: &'static str,
    /// The differences that it makes, as they are printed. Each must be found.
    pub(super) names: &'static [&'static str],
    pub(super) reason: &'static str,
}

pub(super) const INTENDED: &[Intended] = &[];
