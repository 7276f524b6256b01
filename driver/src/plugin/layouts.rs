//! Compares a plugin's layouts with ours.

use std::ffi::c_void;
use std::fmt::Display;

use abi_stable::abi_stability::abi_checking::check_layout_compatibility;
use abi_stable::type_layout::TypeLayout;

use super::Refusal;

/// Checks the layout that a plugin has for the table `name`, unless it sends none.
///
/// # Safety
///
/// `theirs` must be null or point at a `TypeLayout` that lives as long as the process.
pub(super) unsafe fn check_table(
    name: &str,
    ours: &'static TypeLayout,
    theirs: *const c_void,
) -> Result<(), Refusal> {
    // SAFETY: the caller vouches for the pointer.
    let theirs = unsafe { theirs.cast::<TypeLayout>().as_ref() };
    // A built-in plugin uses the very type that we do.
    match theirs.filter(|theirs| theirs.get_utypeid() != ours.get_utypeid()) {
        Some(theirs) => check_layout_compatibility(ours, theirs)
            .map_err(|details| refusal(format!("the table `{name}`"), &details)),
        None => Ok(()),
    }
}

/// The details run to hundreds of lines, so they go to the log.
pub(super) fn refusal(what: String, details: &dyn Display) -> Refusal {
    tracing::info!("the layouts of {what} differ:\n{details}");
    Refusal::Layout(what)
}
