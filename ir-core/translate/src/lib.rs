//! Moves a module from one version of LLVM to another. `docs/translate.md` has the rules.
//!
//! What the target lacks is dropped if it is only a promise, rewritten if it can be said in
//! another way, and refused otherwise. The stages are, in order:
//!
//! | Stage | Job |
//! | --- | --- |
//! | `pointers::raise` | Typed pointers become opaque |
//! | `code` | Whatever makes instructions: constants, operations and intrinsics |
//! | `pointers::lower` | Opaque pointers become typed, while attributes still name types |
//! | `spellings` | Attributes, flags, symbols, metadata and debug info |
//! | `check` | Whatever the verifier finds that the target does not read is refused |

mod check;
mod pointers;
mod report;
mod route;

use passmill_ir::{Dialect, Module};

pub use pointers::{Handles, Pointees, PointerChoices};
pub use report::{Action, Note, Place, Report};
use route::Route;

/// Translates a valid module for the LLVM `target`, which is one of the schema's. With
/// `is_parallel`, it works on rayon's threads.
///
/// If the report [is refused](Report::is_refused), the module is partly translated, and good only
/// for showing the places.
#[must_use]
pub fn translate(module: &mut Module, target: u32, is_parallel: bool) -> Report {
    let route = Route {
        from: module.tables.dialect,
        to: Dialect::of_llvm(target),
        pointers: PointerChoices::default(),
        is_parallel,
    };
    let mut report = Report::default();
    // Each stage that changes how pointers are spelled says so itself.
    module.tables.dialect = Dialect {
        pointers: route.from.pointers,
        ..route.to
    };
    pointers::raise(module, &route, &mut report);
    pointers::lower(module, &route, &mut report);
    if !report.is_refused() {
        check::refuse_the_rest(module, &mut report);
    }
    report
}
