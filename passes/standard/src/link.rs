//! `link`: adds the parts of libraries that the module needs.

use passmill_api::prelude::*;
use passmill_api::transform::Library;

#[derive(serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Link {
    libraries: Vec<InputFile>,
    only_needed: bool,
}

impl Default for Link {
    fn default() -> Self {
        Self {
            libraries: Vec::new(),
            only_needed: true,
        }
    }
}

impl Pass for Link {
    const NAME: &str = "link";
    const SUMMARY: &str = "Links the needed parts of libraries from any LLVM";
    const DESCRIPTION: &str = "\
Defines what the module declares, and what that needs in turn, from libraries in any order. Each \
is text, bitcode or an archive of bitcode, and is translated for the module's LLVM. Of bitcode \
only the needed functions are read.";
    const OPTIONS: &[OptionHelp] = &[
        OptionHelp::new("libraries", "[]", "The files to link"),
        OptionHelp::new(
            "only-needed",
            "true",
            "If false, link each library whole, as llvm-link does",
        ),
    ];
    const REQUIRED: bool = true;
}

impl ModulePass for Link {
    fn run(&self, module: Module) -> Result {
        if self.libraries.is_empty() || !transform::may_rewrite(module) {
            return Ok(());
        }
        let read = |file: &InputFile| match std::fs::read(file) {
            Ok(contents) => Ok((file.to_string(), contents)),
            Err(cause) => Err(Error::new(format_args!("cannot read {file}: {cause}"))),
        };
        let files = self
            .libraries
            .iter()
            .map(read)
            .collect::<Result<Vec<_>>>()?;
        let libraries: Vec<_> = files
            .iter()
            .map(|(name, it)| Library::new(name, it))
            .collect();
        let defined = match self.only_needed {
            true => transform::link_needed(module, &libraries),
            false => transform::link(module, &libraries),
        };
        report::count("linked", defined.len() as u64);
        Ok(())
    }
}
