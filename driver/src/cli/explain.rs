//! `passmill explain`.

use anstyle::Style;

use super::print_styled;
use super::setup::PluginArgs;
use crate::config::Name;
use crate::error::Result;
use crate::pipeline::find_pass;
use crate::plugin::{Pass, Scope};

const BOLD: Style = Style::new().bold();

#[derive(clap::Args)]
pub(super) struct Args {
    /// The pass, as PASS or PLUGIN/PASS
    pass: String,

    #[command(flatten)]
    plugins: PluginArgs,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let registry = self.plugins.registry()?;
        let pass = find_pass(&registry, &Name::argument(&self.pass))?;
        print_styled(&describe(pass, &registry.shortest_name(pass)))
    }
}

fn describe(pass: &Pass, name: &str) -> String {
    let scope = match pass.kind {
        Scope::Module => "A module pass",
        Scope::Function => "A function pass",
    };
    let plugin = &pass.plugin;
    let mut text = format!("{BOLD}{name}{BOLD:#}: {}\n", pass.summary);
    text += &format!(
        "{scope} of the plugin {} {} ({}).\n",
        plugin.name, plugin.version, plugin.origin
    );
    if pass.is_required {
        text += "It also runs on `optnone` functions.\n";
    }
    let description = pass
        .description
        .strip_prefix(&format!("{}\n", pass.summary));
    let description = description.unwrap_or(&pass.description).trim();
    if !description.is_empty() && description != pass.summary {
        text += &format!("\n{description}\n");
    }
    if pass.options.is_empty() {
        return text + "\nIt has no options.\n";
    }
    let quote = if name == pass.name { "" } else { "\"" };
    text += &format!(
        "\n{BOLD}Options{BOLD:#}, in [pass.{quote}{name}{quote}] or as --set {name}.KEY=VALUE:\n"
    );
    for option in &pass.options {
        text += &format!("  {BOLD}{}{BOLD:#}", option.name);
        if !option.default.is_empty() {
            text += &format!(" (default: {})", option.default);
        }
        text += "\n";
        text.extend(option.help.lines().map(|line| format!("      {line}\n")));
    }
    text
}
