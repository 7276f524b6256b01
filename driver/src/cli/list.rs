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
        let mut passes: Vec<_> = registry.passes().collect();
        passes.sort_by_key(|pass| &pass.name);
        let names: Vec<_> = passes
            .iter()
            .map(|pass| registry.shortest_name(pass))
            .collect();
        let origins: Vec<_> = passes
            .iter()
            .map(|pass| pass.plugin.origin.to_string())
            .collect();
        let width = |column: &[String]| column.iter().map(|cell| cell.chars().count()).max();
        let [name_width, origin_width] =
            [&names, &origins].map(|column| width(column).unwrap_or(0));
        let lines = passes
            .iter()
            .zip(names)
            .zip(origins)
            .map(|((pass, name), origin)| {
                format!(
                    "{BOLD}{name:name_width$}{BOLD:#}  {origin:origin_width$}  {}\n",
                    pass.summary
                )
            });
        print_styled(&lines.collect::<String>())
    }
}
