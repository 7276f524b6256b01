//! The results as a Markdown table, printed as they come.

use anyhow::{Result, ensure};

/// What a figure should be.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    AtLeast(f64),
    AtMost(f64),
}

pub(crate) struct Table {
    missed: usize,
}

impl Table {
    pub(crate) fn start() -> Self {
        println!("| Work | passmill | Compared with | Figure | Target |");
        println!("| --- | --- | --- | --- | --- |");
        Self { missed: 0 }
    }

    /// `figure` comes from the two measurements, and is in `unit`.
    pub(crate) fn row(
        &mut self,
        work: &str,
        [ours, other]: [String; 2],
        (figure, unit): (f64, &str),
        target: Target,
    ) {
        let (is_met, target) = match target {
            Target::AtLeast(least) => (figure >= least, format!("at least {least}")),
            Target::AtMost(most) => (figure <= most, format!("at most {most}")),
        };
        self.missed += usize::from(!is_met);
        let verdict = if is_met { "met" } else { "**missed**" };
        println!("| {work} | {ours} | {other} | {figure:.2} {unit} | {target}: {verdict} |");
    }

    pub(crate) fn finish(self) -> Result<()> {
        ensure!(self.missed == 0, "{} targets are missed", self.missed);
        Ok(())
    }
}
