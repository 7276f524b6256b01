//! Reads instruction counts out of `llc`'s assembly and callgrind's profiles.

use std::collections::BTreeMap;

/// Instructions by function.
pub(super) type Counts = BTreeMap<String, u64>;

/// The names of the functions that IR defines.
pub(super) fn functions(ir: &str) -> Vec<&str> {
    let definitions = ir.lines().filter(|line| line.starts_with("define "));
    definitions
        .filter_map(|line| line.split_once('@')?.1.split('(').next())
        .collect()
}

/// Goes by the comments in which `llc` says what loop each block is in.
pub(super) fn in_inner_loops(assembly: &str) -> Counts {
    // Each block has its function, the header of its loop, and its size.
    let mut blocks: Vec<(&str, &str, u64)> = Vec::new();
    let mut inner_headers = Vec::new();
    let (mut function, mut label) = ("", "");
    for line in assembly.lines() {
        if let Some((_, name)) = line.split_once("# @") {
            function = name;
        }
        if line.starts_with(".LBB") || line.starts_with("# %bb.") {
            label = line
                .trim_start_matches(".L")
                .split(':')
                .next()
                .unwrap_or_default();
            blocks.push((function, label, 0));
        }
        let Some(block) = blocks.last_mut() else {
            continue;
        };
        if line.contains("Inner Loop Header") {
            inner_headers.push(label);
        } else if let Some((_, rest)) = line.split_once("in Loop: Header=") {
            block.1 = rest.split(' ').next().unwrap_or_default();
        } else if line.starts_with('\t') && !line.trim_start().starts_with(['.', '#']) {
            block.2 += 1;
        }
    }
    let mut counts = Counts::new();
    for (function, header, size) in blocks {
        let count = counts.entry(function.into()).or_default();
        *count += if inner_headers.contains(&header) {
            size
        } else {
            0
        };
    }
    counts
}

/// What each function executes itself, without its callees.
pub(super) fn in_profile(profile: &str) -> Counts {
    let mut counts = Counts::new();
    let mut function = "";
    let mut lines = profile.lines();
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix("fn=") {
            function = name;
        } else if line.starts_with("calls=") {
            lines.next();
        } else if line.starts_with(|first: char| first.is_ascii_digit() || "+-*".contains(first)) {
            let cost = line.split(' ').nth(1).and_then(|cost| cost.parse().ok());
            *counts.entry(function.into()).or_default() += cost.unwrap_or(0);
        }
    }
    counts
}
