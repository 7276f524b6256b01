//! Finds the kernels and reductions that metadata or the configuration names.

use std::fmt::Display;
use std::num::NonZeroU32;

use passmill_api::prelude::*;
use rustc_hash::FxHashSet;

use crate::options::{CellHint, NamedKernel};
use crate::signature::Signature;

/// A defined function, and the symbol by which it is named: itself, or an alias, as compilers
/// make when they merge equal functions.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub(crate) symbol: Symbol,
    pub(crate) function: Function,
}

/// A function that is named as a kernel.
pub(crate) struct Export<'a> {
    pub(crate) definition: Definition,
    pub(crate) signature: Signature,
    pub(crate) inputs: Option<&'a [CellHint]>,
    pub(crate) output: Option<CellHint>,
}

pub(crate) struct ReductionExport {
    pub(crate) accumulator: Definition,
    pub(crate) signature: Signature,
    pub(crate) accumulator_size: NonZeroU32,
    pub(crate) has_combiner: bool,
    /// Those of its initialiser, combiner and out-converter that are defined.
    pub(crate) helpers: Vec<Symbol>,
}

pub(crate) fn kernel_error(name: impl Display, problem: impl Display) -> Error {
    Error::new(format_args!("kernel `{name}`: {problem}"))
}

/// The kernels. The configuration overrides the metadata.
pub(crate) fn kernels(module: Module, configured: &[NamedKernel]) -> Result<Vec<Export<'_>>> {
    let mut exports = Vec::new();
    for kernel in configured {
        let Some(definition) = defined(module, &kernel.name) else {
            let message = format!("the module does not define the kernel `{}`", kernel.name);
            // Of a program's many source files, only one does.
            match module.is_whole_program() {
                true => report::warning(module, message),
                false => report::missed(module, message),
            }
            continue;
        };
        let (inputs, output) = (kernel.inputs.as_deref(), kernel.output);
        exports.push(Export {
            definition,
            signature: kernel.signature,
            inputs,
            output,
        });
    }
    let mut seen: FxHashSet<Symbol> = exports
        .iter()
        .map(|export| export.definition.symbol)
        .collect();
    for (name, signature) in listed(module)? {
        if let Some(definition) = defined(module, &name).filter(|found| seen.insert(found.symbol)) {
            let signature = parse_signature(&name, &signature)?;
            exports.push(Export {
                definition,
                signature,
                inputs: None,
                output: None,
            });
        }
    }
    Ok(exports)
}

/// The names in the metadata, each with its signature in decimal.
fn listed(module: Module) -> Result<Vec<(Text, Text)>> {
    let root = || Text::from("root");
    match (
        strings(module, "#rs_export_foreach_name")?,
        strings(module, "#rs_export_foreach")?,
    ) {
        (None, None) => {
            let function = defined(module, "root")
                .map(|root| root.function)
                .filter(|root| root.result_type().is_void());
            let bits =
                |function: Function| 2_u64.saturating_pow(function.arguments().len() as u32) - 1;
            Ok(function
                .map(|function| (root(), bits(function).to_string().into()))
                .into_iter()
                .collect())
        }
        (names, signatures) => {
            let (mut names, signatures) =
                (names.unwrap_or_default(), signatures.unwrap_or_default());
            if names.is_empty() && !signatures.is_empty() {
                names.push(root());
            }
            if names.len() != signatures.len() {
                let name = &names[signatures.len().min(names.len() - 1)];
                let counts = format!("{} names and {} signatures", names.len(), signatures.len());
                return Err(kernel_error(
                    name,
                    format_args!("the metadata lists {counts}"),
                ));
            }
            Ok(names.into_iter().zip(signatures).collect())
        }
    }
}

/// The strings in a list of one-string nodes.
fn strings(module: Module, list: &str) -> Result<Option<Vec<Text>>> {
    let string = |node: Node| match &node.operands()[..] {
        [Metadata::String(text)] => Ok(text.clone()),
        _ => Err(Error::new(format_args!(
            "`{node}` in `{list}` does not hold one string"
        ))),
    };
    module
        .named_metadata(list)
        .map(|list| list.nodes().into_iter().map(string).collect())
        .transpose()
}

fn parse_signature(name: &Text, decimal: &Text) -> Result<Signature> {
    let bits = decimal.to_str().and_then(|decimal| decimal.parse().ok());
    let problem = || {
        kernel_error(
            name,
            format_args!("its signature `{decimal}` is no number from 0 to 255"),
        )
    };
    bits.map(Signature).ok_or_else(problem)
}

fn defined(module: Module, name: impl AsRef<[u8]>) -> Option<Definition> {
    let symbol = module.symbol(name)?;
    let mut target = symbol;
    while target.kind() == Kind::ALIAS {
        target = target.initializer()?.strip_bitcasts().as_symbol()?;
    }
    let function = target
        .as_function()
        .filter(|function| !function.is_declaration())?;
    Some(Definition { symbol, function })
}

/// The reductions whose accumulators are defined.
pub(crate) fn reductions(module: Module) -> Result<Vec<ReductionExport>> {
    let nodes = module
        .named_metadata("#rs_export_reduce")
        .map(NamedMetadata::nodes);
    nodes
        .into_iter()
        .flatten()
        .filter_map(|node| reduction(module, node).transpose())
        .collect()
}

fn reduction(module: Module, node: Node) -> Result<Option<ReductionExport>> {
    let operands = node.operands();
    let Some(Metadata::String(name)) = operands.first() else {
        return Err(Error::new(format_args!(
            "`{node}` in `#rs_export_reduce` has no name"
        )));
    };
    let [
        _,
        Metadata::String(size),
        Metadata::Node(accumulator),
        helpers @ ..,
    ] = &operands[..]
    else {
        return Err(kernel_error(
            name,
            "its metadata lacks a size or an accumulator",
        ));
    };
    let [Metadata::String(accumulator), Metadata::String(signature)] = &accumulator.operands()[..]
    else {
        return Err(kernel_error(
            name,
            "its accumulator is no name with a signature",
        ));
    };
    let Some(accumulator_size) = size.to_str().and_then(|size| size.parse().ok()) else {
        return Err(kernel_error(
            name,
            format_args!("its accumulator's size `{size}` is no positive number"),
        ));
    };
    let signature = parse_signature(name, signature)?;
    Ok(
        defined(module, accumulator).map(|accumulator| ReductionExport {
            accumulator,
            signature,
            accumulator_size,
            has_combiner: helpers
                .get(1)
                .is_some_and(|combiner| combiner.as_string().is_some()),
            // The fourth is the halter, which no runtime calls.
            helpers: helpers
                .iter()
                .take(3)
                .filter_map(|helper| Some(defined(module, helper.as_string()?)?.symbol))
                .collect(),
        }),
    )
}
