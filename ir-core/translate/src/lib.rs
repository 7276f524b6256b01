//! Moves a module from one version of LLVM to another. `docs/translate.md` has the rules.
//!
//! What the target lacks is dropped if it is only a promise, rewritten if it can be said in
//! another way, and refused otherwise. The stages are, in order:
//!
//! | Stage | Job |
//! | --- | --- |
//! | `pointers::raise` | Typed pointers become opaque |
//! | `types` | Types that the target lacks become others |
//! | `layout` | The target's data layout, with every field and element where it was |
//! | `constants` | Constants become others, or instructions |
//! | `code` | Operations and intrinsics |
//! | `nvptx` | What marks a kernel for NVIDIA, and its barriers |
//! | `progress` | Calls that may not return stay |
//! | `debug` | Records and intrinsics, and nodes |
//! | `pointers::lower` | Opaque pointers become typed, while attributes still name types |
//! | `spellings` | Attributes, flags, attachments, symbols and module flags |
//! | `limits`, `check` | Whatever is left that the target does not read is refused |

mod adapt;
mod builder;
mod check;
mod code;
mod constants;
mod debug;
mod layout;
mod limits;
mod nvptx;
mod pointers;
mod progress;
mod report;
mod route;
mod spellings;
mod splat;
mod types;

use passmill_ir::{Dialect, Module};

pub use adapt::{adapt, make_opaque};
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
    translate_into(
        module,
        Dialect::of_llvm(target),
        PointerChoices::default(),
        is_parallel,
    )
}

/// [`translate`] for a dialect, which may be that of several LLVMs.
#[must_use]
pub fn translate_into(
    module: &mut Module,
    to: Dialect,
    pointers: PointerChoices,
    is_parallel: bool,
) -> Report {
    let from = module.tables.dialect;
    let route = &Route {
        from,
        to,
        pointers,
        is_parallel,
    };
    let mut report = Report::default();
    let dropped = module.drop_stale_records();
    if dropped.summary {
        report.dropped("the module summary", Place::MODULE);
    }
    if dropped.use_list_orders {
        report.dropped("the use-list orders", Place::MODULE);
    }
    module.tables.forget_input_numbers();
    // The stages that change how pointers are spelled say so themselves.
    module.tables.dialect = Dialect {
        pointers: from.pointers,
        ..to
    };
    let stages = [
        pointers::raise,
        types::translate,
        layout::translate,
        constants::translate,
        code::translate,
        nvptx::translate,
        progress::translate,
        debug::translate,
        pointers::lower,
        spellings::translate,
        limits::refuse,
        check::refuse_the_rest,
    ];
    for stage in stages {
        stage(module, route, &mut report);
    }
    report
}
