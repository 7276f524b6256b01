//! Help texts and completions.

use crate::project::{Project, assert_has};

#[test]
fn each_subcommand_starts_its_help_with_its_summary() {
    let project = Project::new();
    let overview = project.ok("--help").out;
    let list = overview.lines().skip_while(|&line| line != "Commands:");
    let list = list.skip(1).map_while(|line| line.trim().split_once(' '));
    let list: Vec<_> = list.filter(|&(name, _)| name != "help").collect();
    assert!(list.len() >= 8, "{overview}");
    for (name, summary) in list {
        let help = project.ok(&format!("{name} --help")).out;
        assert_eq!(help.lines().next(), Some(summary.trim()));
    }
}

#[test]
fn completions_know_the_flags_of_subcommands() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Project::new().ok(&format!("completions {shell}")).out;
        assert_has(&script, &["stop-after", "bless"]);
    }
}
