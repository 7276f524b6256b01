//! What a passmill says that it takes: commands, flags, their values, passes and their options.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use passmill_tests::Run;
use passmill_tests::artifacts::isolated;

use super::Facts;

pub(super) fn read(host: &Path) -> Result<Facts> {
    let ask = |arguments: &[&str]| isolated(Command::new(host)).args(arguments).text();
    let mut facts = Facts::new();
    let mut commands = vec![vec!["passmill".to_owned()]];
    while let Some(command) = commands.pop() {
        let words: Vec<_> = command[1..].iter().map(String::as_str).collect();
        let help = ask(&[&words[..], &["--help"]].concat())?;
        facts.extend(arguments(&command.join(" "), &help));
        let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
        let names = listed.map_while(first_word).filter(|&name| name != "help");
        commands.extend(names.map(|name| [&command[..], &[name.to_owned()]].concat()));
    }
    for pass in ask(&["list"])?.lines().filter_map(first_word) {
        facts.insert((format!("pass {pass}"), "built in".to_owned()));
        let text = ask(&["explain", pass])?;
        let lines = text.lines().skip_while(|line| !line.starts_with("Options"));
        let options = lines.filter_map(|line| line.strip_prefix("  "));
        for option in options.filter(|line| !line.starts_with(' ')) {
            let key = first_word(option).unwrap_or_default();
            facts.insert((format!("option {pass}.{key}"), option.to_owned()));
        }
    }
    Ok(facts)
}

fn first_word(line: &str) -> Option<&str> {
    line.split_whitespace().next()
}

/// The flags and operands in the `help` of a `command`, without the prose and the names of values.
fn arguments(command: &str, help: &str) -> Facts {
    let mut facts = Facts::from([(command.to_owned(), "a command".to_owned())]);
    let (mut name, mut operands) = (String::new(), 0);
    for line in help.lines() {
        let text = line.trim_start();
        let starts_entry = (2..=6).contains(&(line.len() - text.len()));
        let (form, _) = text.split_once("  ").unwrap_or((text, ""));
        let mut found = Vec::new();
        if starts_entry && form.starts_with('-') {
            let (flags, value) = form.split_at(form.find(['<', '[']).unwrap_or(form.len()));
            let flags: Vec<_> = flags.trim_end_matches([' ', '.']).split(", ").collect();
            name = format!("{command} {}", flags[flags.len() - 1]);
            found.extend(flags.iter().map(|flag| format!("written {flag}")));
            // A value that has become optional serves both kinds of user.
            found.extend(value.contains('<').then(|| "with a value".to_owned()));
            found.extend((!value.starts_with('<')).then(|| "without a value".to_owned()));
        } else if starts_entry && form.starts_with(['<', '[']) {
            operands += 1;
            name = format!("{command}, operand {operands}");
            found.push("taken".to_owned());
            found.extend(form.starts_with('[').then(|| "optional".to_owned()));
        }
        if starts_entry && form.ends_with("...") {
            found.push("repeatable".to_owned());
        }
        let bracketed = |label| Some(text.split_once(label)?.1.split_once(']')?.0);
        let listed = bracketed("[possible values: ")
            .into_iter()
            .flat_map(|list| list.split(", "));
        let explained = text
            .strip_prefix("- ")
            .and_then(|item| item.split(':').next());
        found.extend(
            listed
                .chain(explained)
                .map(|value| format!("with the value {value}")),
        );
        let variable = bracketed("[env: ").and_then(|setting| setting.split('=').next());
        found.extend(variable.map(|variable| format!("set by {variable}")));
        facts.extend(found.into_iter().map(|fact| (name.clone(), fact)));
    }
    facts
}

#[cfg(test)]
mod tests {
    use super::arguments;

    const HELP: &str = "
Arguments:
  [INPUT]...  Files

Options:
  -o, --output <FILE>  Where to write
      --stats          Counters [env: STATS=]
      --emit <FORM>
          Possible values:
          - ll: Text
          - bc: Bitcode
      --lang <LANG>    The language [possible values: rust, c]
";

    fn loses(old: &str, new: &str) -> bool {
        !arguments("run", HELP).is_subset(&arguments("run", &HELP.replace(old, new)))
    }

    #[test]
    fn only_what_breaks_a_command_line_is_a_loss() {
        for (old, new) in [
            ("--output", "--out"),
            ("-o, ", "    "),
            (" <FILE>", ""),
            ("--stats", "--stats <N>"),
            ("- bc", "- bitcode"),
            ("rust, c", "rust"),
            ("STATS=", "COUNTERS="),
            ("[INPUT]", "<INPUT>"),
            ("]...", "]"),
        ] {
            assert!(loses(old, new), "{old}");
        }
        for (old, new) in [
            ("<FILE>", "<PATH>"),
            ("Where to write", "The result"),
            ("--stats", "--stats[=<FORM>]"),
            ("rust, c", "rust, zig, c"),
        ] {
            assert!(!loses(old, new), "{old}");
        }
    }
}
