//! What functions and calls may do, however their LLVM spells it.

use abi_stable::StableAbi;

use crate::{AttributeForm, Bytes, Context, Handle, MemoryGuarantees, Slot};

/// `passmill.effects/1`. The first release lacks it, so ask for it as optional, and assume no
/// guarantee where it is missing.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct EffectsTable {
    /// What a function or a call does not do. With `Slot::WHOLE` that is about all memory. With the
    /// slot of a parameter, the bits for arguments are about that one alone, and no others are set.
    ///
    /// A call's answer includes what its callee promises.
    pub guarantees:
        unsafe extern "C" fn(cx: *mut Context, subject: Handle, slot: Slot) -> MemoryGuarantees,
    /// Removes the attribute of this form and name in any LLVM's spelling, and what implies it. Of
    /// an attribute that promises more, as `memory(argmem: read)` does than `readonly`, the rest
    /// stays.
    pub remove_attribute: unsafe extern "C" fn(
        cx: *mut Context,
        holder: Handle,
        slot: Slot,
        form: AttributeForm,
        name: Bytes,
    ),
}
