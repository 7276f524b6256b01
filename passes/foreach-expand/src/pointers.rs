//! Whether a pointer parameter is the address of a struct, or a cell that holds a pointer.

use passmill_api::prelude::*;

use crate::options::CellHint;

/// What a pointer input stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PointerInput {
    /// The cell holds the pointer.
    Held,
    /// The calling convention passes the cell by reference.
    Reference,
    /// Nothing tells.
    Unclear,
}

/// Targets whose C convention passes a struct in registers, as `byval` or as `byref`.
const MARKING_TARGETS: &str = "x86_64 amd64 i386 i486 i586 i686 arm thumb wasm amdgcn nvptx spir";

/// Their variants that pass some by a bare pointer.
const EXCEPTIONS: &str = "windows win32 mingw cygwin uefi arm64 v7k";

/// From this version on, clang puts `dead_on_return` on each C struct that it passes by a bare
/// pointer, on any target.
const MARKING_CLANG: u32 = 22;

impl PointerInput {
    pub(crate) fn of(pointer: Argument, hint: CellHint) -> PointerInput {
        let has = |name| pointer.attributes().has(name);
        let size = hint.size.map(|size| u64::from(size.get()));
        let own_size = pointer.ty().alloc_size();
        let is_small_scalar =
            |ty: Type| ty.is_pointer() || ty.bit_width().is_some_and(|bits| bits <= 64);
        // Rust's own convention and C++'s references promise this of whatever they point to.
        let is_reference = has("dereferenceable") || has("align");

        if has("byval") || has("byref") {
            Self::Reference
        } else if let Some(by_reference) = hint.by_reference {
            if by_reference {
                Self::Reference
            } else {
                Self::Held
            }
        } else if has("dead_on_return") {
            Self::Reference
        } else if size.is_some() && size == own_size {
            Self::Held
        } else if let Some(size) = size {
            // A struct of one pointer may be aligned to 16 bytes, and still travel in a register.
            if size == 16 {
                Self::Unclear
            } else {
                Self::Reference
            }
        } else if !is_reference
            && (marks_references(pointer.function())
                || pointer.ty().pointee().is_some_and(is_small_scalar))
        {
            Self::Held
        } else {
            Self::Unclear
        }
    }
}

/// Whether a struct that is passed by reference would have an attribute that says so.
fn marks_references(kernel: Function) -> bool {
    let module = Module::current();
    let triple = module.triple().unwrap_or_default();
    let is_marking_target = (MARKING_TARGETS.split(' ')).any(|arch| triple.starts_with(arch))
        && !EXCEPTIONS.split(' ').any(|word| triple.contains(word))
        && kernel.calling_convention() != CallingConvention::new("win64cc");
    is_marking_target || oldest_clang(module) >= Some(MARKING_CLANG)
}

/// The oldest of the compilers that wrote the module, if all are clang.
fn oldest_clang(module: Module) -> Option<u32> {
    let version = |ident: Node| {
        let ident = ident.operands().first()?.as_string()?.to_string();
        // Apple numbers its releases in its own way.
        let (_, version) = (ident.split_once("clang version ")).filter(|it| it.0 != "Apple ")?;
        version.split('.').next()?.parse().ok()
    };
    let idents = module.named_metadata("llvm.ident")?.nodes();
    idents.into_iter().map(version).min()?
}
