//! The releases, and what has been changed on purpose since each.

/// The commit of each release, oldest first.
pub(super) const RELEASES: &[&str] = &[
    "8664f4d", // 0.1.0
];

/// The release whose default was `whole-program = true`, and its test files that run with that.
pub(super) const WHOLE_PROGRAM: (&str, &[&str]) = (
    "8664f4d",
    &[
        "tests/files/foreach-expand/merged.ll",
        "tests/files/generic-cast-to-ptr/address-taken.ll",
        "tests/files/generic-cast-to-ptr/call-graph.ll",
        "tests/files/generic-cast-to-ptr/remarks.ll",
        "tests/files/generic-cast-to-ptr/whole-program.ll",
    ],
);

/// A wrong result that has been corrected, or a break with its upgrade step in `CHANGELOG.md`.
pub(super) struct Intended {
    pub(super) release: &'static str,
    /// The differences that it makes, as they are printed. Each must be found.
    pub(super) names: &'static [&'static str],
    pub(super) reason: &'static str,
}

pub(super) const INTENDED: &[Intended] = &[
    Intended {
        release: "8664f4d",
        names: &[
            "tests/files/scev-i8-gep/addressing.ll:12 (rebuilt, old host)",
            "tests/files/scev-i8-gep/debug.ll:4 (rebuilt, old host)",
            "tests/files/scev-i8-gep/outer-latches.ll:4 (rebuilt, old host)",
            "tests/files/scev-i8-gep/pointers.ll:9 (rebuilt, old host)",
            "tests/files/scev-i8-gep/poison.ll:14 (rebuilt, old host)",
            "tests/files/scev-i8-gep/print.ll:10 (rebuilt, old host)",
            "tests/files/scev-i8-gep/remarks.ll:4 (rebuilt, old host)",
            "tests/files/scev-i8-gep/traps.ll:46 (rebuilt, old host)",
            "tests/files/scev-i8-gep/twin-edges.ll:4 (rebuilt, old host)",
            "tests/files/scev-i8-gep/typed.ll:8 (rebuilt, old host)",
        ],
        reason: "that host cannot say which sizes are stable, so scalar evolution uses none",
    },
    Intended {
        release: "8664f4d",
        names: &[
            "tests/files/scev-i8-gep/outer-latches.ll:3 (built in)",
            "tests/files/scev-i8-gep/outer-latches.ll:4 (rebuilt)",
        ],
        reason: "scalar evolution now knows the counters of a loop with several latches",
    },
];
