//! `--only-needed` on libclc, beside `llvm-link`.

use anyhow::{Context, Result};
use passmill_tests::{Input, Llvm, Run, passmill};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many modules there are. Together they declare each of libclc's functions once
    #[arg(long, value_name = "N", default_value_t = 200)]
    modules: usize,

    /// Judge only the first N of them
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let (llvm, library) = (Llvm::find(22)?, Input::Libclc.bitcode_path()?);
        let mut symbols = llvm.tool("llvm-nm")?;
        symbols.args(["--defined-only", "--extern-only", "--just-symbol-name"]);
        let names = symbols.arg(&library).text()?;
        let (count, mut definitions) = (self.sample.unwrap_or(self.modules), 0);
        for first in 0..count {
            let wanted = names.lines().skip(first).step_by(self.modules);
            // llvm-link forgets a declaration that nothing uses.
            let need = |name| format!("declare void @{name}()\n@use.{name} = global ptr @{name}\n");
            let module: String = wanted.map(need).collect();
            let flags = ["--only-needed", "-"];
            let ours = passmill()
                .args(["link", "--llvm=22"])
                .args(flags)
                .arg(&library)
                .pipe(&module)?;
            let theirs =
                (llvm.tool("llvm-link")?.arg("-S").args(flags).arg(&library)).pipe(&module)?;
            let same = llvm
                .accepts(&ours)
                .and_then(|()| super::ensure_same_definitions(&ours, &theirs));
            definitions += same.with_context(|| format!("module {first}"))?;
        }
        println!(
            "libclc: {count} modules get the same {definitions} definitions as from llvm-link"
        );
        Ok(())
    }
}
