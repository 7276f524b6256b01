//! The targets' address spaces and kernels.

use std::fmt;

use passmill_api::prelude::*;

/// The memory that a generic pointer may point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Global,
    Local,
    Private,
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Space::Global => "global",
            Space::Local => "local",
            Space::Private => "private",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Spir,
    Amdgcn,
    Nvptx,
}

impl Target {
    /// The target of a triple, which is empty if the module has none.
    pub(crate) fn of(triple: &Text) -> Option<Target> {
        if triple.is_empty() || triple.starts_with("spir") {
            Some(Target::Spir)
        } else if triple.starts_with("amdgcn") {
            Some(Target::Amdgcn)
        } else {
            triple.starts_with("nvptx").then_some(Target::Nvptx)
        }
    }

    /// The number of the generic address space.
    pub(crate) fn generic(self) -> u32 {
        match self {
            Target::Spir => 4,
            Target::Amdgcn | Target::Nvptx => 0,
        }
    }

    /// Whether a type is a generic pointer, or a vector of them.
    pub(crate) fn is_generic(self, ty: Type) -> bool {
        ty.scalar().address_space() == Some(self.generic())
    }

    /// What a pointer type, or a vector of them, points to. A generic one does not say.
    pub(crate) fn space_of(self, ty: Type) -> Option<Space> {
        match (self, ty.scalar().address_space()?) {
            (_, 1) => Some(Space::Global),
            (_, 3) => Some(Space::Local),
            (Target::Spir, 0) | (Target::Amdgcn | Target::Nvptx, 5) => Some(Space::Private),
            _ => None,
        }
    }

    /// The module's kernels, some of them twice.
    pub(crate) fn kernels(self, module: Module) -> Vec<Function> {
        let conventions: &[CallingConvention] = match self {
            Target::Spir => &[CallingConvention::SPIR_KERNEL],
            Target::Amdgcn => &[CallingConvention::AMDGPU_KERNEL],
            Target::Nvptx => &[
                CallingConvention::PTX_KERNEL,
                CallingConvention::SPIR_KERNEL,
            ],
        };
        let mut kernels = module.functions();
        kernels.retain(|function| conventions.contains(&function.calling_convention()));
        if let (Target::Nvptx, Some(annotations)) =
            (self, module.named_metadata("nvvm.annotations"))
        {
            kernels.extend(annotations.nodes().into_iter().filter_map(annotated_kernel));
        }
        kernels
    }
}

/// The function of an annotation, if one of its keys and values is `"kernel", 1`.
fn annotated_kernel(annotation: Node) -> Option<Function> {
    let operands = annotation.operands();
    let (subject, pairs) = operands.split_first()?;
    let says_kernel =
        |pair: &[Metadata]| pair[0] == Metadata::string("kernel") && pair[1].as_u64() == Some(1);
    let function = subject.as_value()?.strip_bitcasts().as_function();
    function.filter(|_| pairs.chunks_exact(2).any(says_kernel))
}
