//! Turns a kernel that computes one cell into a function that computes a row of them.
//!
//! Every kernel is first checked and turned into a plan, and only then is anything added.
#![forbid(unsafe_code)]

mod access;
mod alias;
mod cell;
mod convention;
mod exports;
mod kernel;
mod options;
mod pointers;
mod reduction;
mod row;
mod runtime;
mod signature;

use passmill_api::prelude::*;
use rustc_hash::FxHashSet;

use crate::alias::Hierarchy;
use crate::convention::Convention;
use crate::kernel::{Kernel, Style};
use crate::options::ForEachExpand;
use crate::reduction::Reduction;
use crate::runtime::Interface;

export_plugin!(module ForEachExpand);

impl Pass for ForEachExpand {
    const NAME: &str = "foreach-expand";
    const SUMMARY: &str = "Turns per-cell kernels into loops over a row of cells";
    const DESCRIPTION: &str = "\
        For each kernel NAME it adds the external function NAME.expand, which calls the kernel for\n\
        x1 <= x < x2, and makes the kernel internal. A runtime then makes one call a row, and LLVM\n\
        can inline the kernel and vectorise the loop.\n\
        \n\
        Kernels are named by RenderScript's metadata, or by the option `kernels`:\n\
        \n  kernels = [{ name = \"invert\", signature = [\"kernel\", \"in\", \"out\"] }]";
    const OPTIONS: &[OptionHelp] = options::HELP;
    // A program whose kernels are not expanded does not link.
    const REQUIRED: bool = true;
}

impl ModulePass for ForEachExpand {
    fn run(&self, module: Module) -> Result {
        let exports = exports::kernels(module, &self.kernels)?;
        let mut reductions = exports::reductions(module)?;
        if self.abi != Interface::DriverInfo && !reductions.is_empty() {
            report::warning(
                module,
                "reductions are left alone: they need `abi = \"driver-info\"`",
            );
            reductions.clear();
        }
        if exports.is_empty() && reductions.is_empty() {
            return Ok(());
        }
        if !module.knows_sizes() {
            let reason = "the module has a triple and no data layout; set `data-layout`";
            report::warning(module, format_args!("no kernel is expanded: {reason}"));
            return Ok(());
        }

        let convention = Convention::of(module);
        let mut kernels = Vec::new();
        for export in &exports {
            kernels.extend(Kernel::of_export(export, convention)?);
        }
        let reductions: Vec<Reduction> = (reductions.into_iter())
            .map(|export| Reduction::new(export, convention))
            .collect::<Result<_>>()?;
        let has_old_style = kernels.iter().any(|kernel| kernel.style == Style::Old);
        let hierarchy = Hierarchy::of(module, has_old_style);

        let mut seen = FxHashSet::default();
        let mut pending = Vec::new();
        for kernel in kernels
            .iter()
            .chain(reductions.iter().map(|reduction| &reduction.accumulator))
        {
            self.abi.check(kernel)?;
            if kernel.function.is_selected()
                && seen.insert(kernel.symbol)
                && kernel.lacks(row::SUFFIX)?
            {
                pending.push(kernel);
            }
        }

        for kernel in pending {
            if !transform::may_rewrite(kernel.function) {
                return Ok(());
            }
            kernel.warn_of_guesses();
            row::expand(kernel, self, hierarchy);
            kernel.hide();
            report::count("kernels", 1);
        }
        (reductions.iter())
            .filter(|reduction| reduction.accumulator.function.is_selected())
            .take_while(|reduction| transform::may_rewrite(reduction.accumulator.function))
            .try_for_each(Reduction::export)
    }
}
