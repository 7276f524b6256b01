//! The pass's options.

use std::num::{NonZeroU32, NonZeroUsize};

use passmill_api::OptionHelp;
use serde::Deserialize;

use crate::runtime::Interface;
use crate::signature::Signature;

pub(crate) const HELP: &[OptionHelp] = &[
    OptionHelp::new(
        "abi",
        "\"stub\"",
        "The runtime's interface: \"stub\", or \"driver-info\" as from Android 6.",
    ),
    OptionHelp::new(
        "step-opt",
        "true",
        "Cells follow each other with no gap, so a step may be taken from a cell's size.",
    ),
    OptionHelp::new(
        "kernels",
        "[]",
        "Further kernels: { name, signature, inputs, output }. The signature lists words from in, out, usr, x, y, z, \
         context and kernel. The optional inputs (a list) and output describe cells as \
         { size, align, parameters, by-reference }.",
    ),
];

#[derive(Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct ForEachExpand {
    pub(crate) abi: Interface,
    pub(crate) step_opt: bool,
    pub(crate) kernels: Vec<NamedKernel>,
}

impl Default for ForEachExpand {
    fn default() -> Self {
        Self {
            abi: Interface::Stub,
            step_opt: true,
            kernels: Vec::new(),
        }
    }
}

#[derive(Deserialize)]
pub(crate) struct NamedKernel {
    pub(crate) name: String,
    pub(crate) signature: Signature,
    pub(crate) inputs: Option<Vec<CellHint>>,
    pub(crate) output: Option<CellHint>,
}

/// What the IR cannot always tell of a cell.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct CellHint {
    pub(crate) size: Option<NonZeroU32>,
    pub(crate) align: Option<Alignment>,
    /// How many IR parameters carry it.
    pub(crate) parameters: Option<NonZeroUsize>,
    /// Whether a pointer parameter is the address of the cell, and not what the cell holds.
    pub(crate) by_reference: Option<bool>,
}

impl CellHint {
    pub(crate) fn parameter_count(self) -> usize {
        self.parameters.map_or(1, NonZeroUsize::get)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) struct Alignment(pub(crate) u64);

impl TryFrom<u32> for Alignment {
    type Error = String;

    fn try_from(bytes: u32) -> Result<Self, String> {
        match bytes.is_power_of_two() {
            true => Ok(Alignment(bytes.into())),
            false => Err(format!("the alignment {bytes} is no power of two")),
        }
    }
}
