//! Reductions: the functions that a runtime calls besides the expanded accumulator.

use std::num::NonZeroUsize;

use passmill_api::prelude::*;

use crate::access::{Access, Step};
use crate::alias::Tags;
use crate::cell::Cell;
use crate::convention::Convention;
use crate::exports::{Export, ReductionExport, kernel_error};
use crate::kernel::{Kernel, Style};
use crate::options::CellHint;

const COMBINER_SUFFIX: &str = ".combiner";

pub(crate) struct Reduction {
    pub(crate) accumulator: Kernel,
    helpers: Vec<Symbol>,
    /// With no combiner: another accumulator as an input cell, and its size.
    other: Option<(Cell, u64)>,
}

impl Reduction {
    pub(crate) fn new(export: ReductionExport, convention: Convention) -> Result<Reduction> {
        let (definition, size) = (export.accumulator, export.accumulator_size);
        let kernel = |inputs: Option<&[CellHint]>| {
            let export = Export {
                definition,
                signature: export.signature,
                inputs,
                output: None,
            };
            Kernel::new(&export, Style::Accumulator, convention)
        };
        let mut accumulator = kernel(None)?;
        if export.has_combiner {
            return Ok(Reduction {
                accumulator,
                helpers: export.helpers,
                other: None,
            });
        }

        // The input has the accumulator's type, which x86-64 splits in two if it has 9 to 16 bytes.
        let count = accumulator.inputs.len();
        let is_split =
            count == 2 && convention == Convention::X86_64 && (9..=16).contains(&size.get());
        if !(count == 1 || is_split) || !accumulator.specials.is_empty() {
            return Err(kernel_error(
                definition.symbol.name(),
                "with no combiner, it must take one input and nothing else",
            ));
        }
        let hint = CellHint {
            size: Some(size),
            parameters: NonZeroUsize::new(count),
            ..CellHint::default()
        };
        let combining = kernel(Some(&[hint]))?;
        let other = Some((combining.inputs[0], size.get().into()));
        // The size has settled what the parameters left open.
        if is_split || !accumulator.guesses.is_empty() {
            accumulator = combining;
        }
        Ok(Reduction {
            accumulator,
            helpers: export.helpers,
            other,
        })
    }

    /// Makes the helpers external, and adds a combiner if there is none.
    pub(crate) fn export(&self) -> Result {
        for helper in self
            .helpers
            .iter()
            .filter(|helper| helper.linkage().is_local())
        {
            helper.set_linkage(Linkage::EXTERNAL);
        }
        if let Some((cell, size)) = self.other
            && self.accumulator.lacks(COMBINER_SUFFIX)?
        {
            self.add_combiner(&cell, size);
        }
        Ok(())
    }

    fn add_combiner(&self, other: &Cell, size: u64) {
        let pointer = self.accumulator.function.argument(0).ty();
        let combiner = self.accumulator.add_caller(
            COMBINER_SUFFIX,
            &[("accumulator", pointer), ("other", pointer)],
        );
        let builder = Builder::at_end(combiner.entry().expect("a caller is added with its entry"));
        let access = Access::prepare(&builder, other, Step::Constant(size), Tags::default());
        let mut arguments = vec![combiner.argument(0).into()];
        arguments.extend(access.read(&builder, combiner.argument(1).into()));
        self.accumulator.call(&builder, &arguments);
        builder.ret_void();
    }
}
