//! Compares a plugin's layouts with ours.

use std::cell::RefCell;
use std::ffi::c_void;
use std::fmt::Display;
use std::ptr;

use abi_stable::abi_stability::abi_checking::check_layout_compatibility;
use abi_stable::type_layout::{TLData, TLField, TLFields, TLFunction, TLPrefixType, TypeLayout};
use rustc_hash::FxHashSet;

use super::Refusal;

type Layout = &'static TypeLayout;

thread_local! {
    static IDENTICAL: RefCell<Identical> = RefCell::default();
}

/// Checks the layout that a plugin has for the table `name`, unless it sends none.
///
/// # Safety
///
/// `theirs` must be null or point at a `TypeLayout` that lives as long as the process.
pub(super) unsafe fn check_table(
    name: &str,
    ours: Layout,
    theirs: *const c_void,
) -> Result<(), Refusal> {
    // SAFETY: the caller vouches for the pointer.
    match unsafe { theirs.cast::<TypeLayout>().as_ref() } {
        Some(theirs) if !are_same(ours, theirs) => check_layout_compatibility(ours, theirs)
            .map_err(|details| refusal(format!("the table `{name}`"), &details)),
        _ => Ok(()),
    }
}

/// Whether both describe one type of this very binary, as those of a built-in plugin do, or differ
/// in nothing.
pub(super) fn are_same(ours: Layout, theirs: Layout) -> bool {
    ptr::eq(ours, theirs)
        || ours.get_utypeid() == theirs.get_utypeid()
        || are_identical(ours, theirs)
}

/// The details run to hundreds of lines, so they go to the log.
pub(super) fn refusal(what: String, details: &dyn Display) -> Refusal {
    tracing::info!("the layouts of {what} differ:\n{details}");
    Refusal::Layout(what)
}

/// A quick way to say yes. `abi_stable` compares the types that tables share anew for each table,
/// which would be half of all the work on a small module. It still judges any difference.
fn are_identical(ours: Layout, theirs: Layout) -> bool {
    IDENTICAL.with_borrow_mut(|known| {
        let are_identical = known.types(ours, theirs);
        if !are_identical {
            known.0.clear();
        }
        are_identical
    })
}

/// The pairs that are identical, or are being compared and have not differed yet.
#[derive(Default)]
struct Identical(FxHashSet<(*const TypeLayout, *const TypeLayout)>);

impl Identical {
    fn types(&mut self, a: Layout, b: Layout) -> bool {
        if !self.0.insert((a, b)) {
            return true;
        }
        let facts = |ty: Layout| {
            (
                ty.name(),
                ty.size(),
                ty.alignment(),
                ty.repr_attr(),
                ty.is_nonzero(),
            )
        };
        facts(a) == facts(b)
            && are_of_one_package(a, b)
            && self.fields(a.phantom_fields(), b.phantom_fields())
            && match (a.data(), b.data()) {
                (TLData::Primitive(a), TLData::Primitive(b)) => a == b,
                (TLData::Opaque, TLData::Opaque) => true,
                (TLData::Struct { fields: a }, TLData::Struct { fields: b }) => self.fields(a, b),
                (TLData::PrefixType(a), TLData::PrefixType(b)) => {
                    let facts = |ty: TLPrefixType| {
                        (
                            ty.first_suffix_field,
                            ty.conditional_prefix_fields,
                            ty.accessible_fields,
                        )
                    };
                    facts(a) == facts(b) && self.fields(a.fields, b.fields)
                }
                // The tables have no enum but the `Option` of a function.
                (TLData::Enum(x), TLData::Enum(y)) if a.name() == "Option" => {
                    x.variant_names == y.variant_names && self.fields(x.fields, y.fields)
                }
                _ => false,
            }
    }

    fn fields(&mut self, a: TLFields, b: TLFields) -> bool {
        a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| self.field(&a, &b))
    }

    fn field(&mut self, a: &TLField, b: &TLField) -> bool {
        let (ours, theirs) = (a.function_range(), b.function_range());
        (a.name(), ours.len()) == (b.name(), theirs.len())
            && self.types(a.layout(), b.layout())
            && ours
                .iter()
                .zip(theirs.iter())
                .all(|(a, b)| self.function(&a, &b))
    }

    fn function(&mut self, a: &TLFunction, b: &TLFunction) -> bool {
        let facts = |f: &TLFunction| {
            (
                f.param_names,
                f.param_type_layouts.len(),
                f.return_type_layout().is_some(),
                f.fn_qualifs,
            )
        };
        let types = |f: &TLFunction| f.param_type_layouts.iter().chain(f.return_type_layout());
        facts(a) == facts(b) && types(a).zip(types(b)).all(|(a, b)| self.types(a(), b()))
    }
}

/// Only the major version counts, unless that is 0.
fn are_of_one_package(a: Layout, b: Layout) -> bool {
    let package = |ty: Layout| {
        let (name, version) = ty.item_info().package_and_version();
        let major = version.split('.').next().filter(|&major| major != "0");
        (name, major.unwrap_or(version))
    };
    // Equal records spare taking them apart, which is a third of all the comparing.
    a.item_info() == b.item_info() || package(a) == package(b)
}

#[cfg(test)]
mod tests {
    use abi_stable::StableAbi;
    use passmill_abi::{BuildTable, PassesTable, RootRef, SetupTable};

    use super::*;

    /// The layout of a table that is the same each time but for what is passed.
    macro_rules! table {
        ($field:ident: $field_type:ty, $function:ident($parameter:ident: $pointer:ty) $($result:tt)*) => {{
            #[repr(C)]
            #[derive(StableAbi)]
            struct Record {
                $field: $field_type,
            }
            #[repr(C)]
            #[derive(StableAbi)]
            struct Table {
                $function: Option<unsafe extern "C" fn($parameter: $pointer) $($result)*>,
            }
            Table::LAYOUT
        }};
    }

    #[test]
    fn only_equal_layouts_are_identical() {
        let released = table!(size: u64, get(record: *const Record) -> u32);
        assert!(are_identical(
            released,
            table!(size: u64, get(record: *const Record) -> u32)
        ));
        for changed in [
            table!(length: u64, get(record: *const Record) -> u32),
            table!(size: i64, get(record: *const Record) -> u32),
            table!(size: u64, put(record: *const Record) -> u32),
            table!(size: u64, get(other: *const Record) -> u32),
            table!(size: u64, get(record: *mut Record) -> u32),
            table!(size: u64, get(record: *const Record) -> f32),
            table!(size: u64, get(record: *const Record)),
        ] {
            assert!(!are_identical(released, changed));
            assert!(
                !are_identical(released, changed),
                "a failed comparison is remembered as a good one"
            );
        }
    }

    #[test]
    fn the_tables_take_the_quick_way() {
        for layout in [
            RootRef::LAYOUT,
            BuildTable::LAYOUT,
            PassesTable::LAYOUT,
            SetupTable::LAYOUT,
        ] {
            assert!(are_identical(layout, layout));
        }
    }
}
