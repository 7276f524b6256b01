//! `passmill list`.

use anstyle::Style;

use super::print_styled;
use super::setup::PluginArgs;
use crate::error::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    plugins: PluginArgs,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        const BOLD: Style = Style::new().bold();
        let registry = self.plugins.registry()?;
        let mut passes: Vec<_> = registry
            .passes()
            .map(|pass| (pass, pass.plugin.origin.to_string()))
            .collect();
        passes.sort_by_key(|(pass, _)| &pass.name);
        let name_width = passes
            .iter()
            .map(|(pass, _)| pass.name.len())
            .max()
            .unwrap_or(0);
        let origin_width = passes
            .iter()
            .map(|(_, origin)| origin.chars().count())
            .max()
            .unwrap_or(0);
        let lines = passes.iter().map(|(pass, origin)| {
            format!(
                "{BOLD}{:name_width$}{BOLD:#}  {origin:origin_width$}  {}\n",
                pass.name, pass.summary
            )
        });
        print_styled(&lines.collect::<String>())
    }
}
