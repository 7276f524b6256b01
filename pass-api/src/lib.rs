//! Write an LLVM IR pass once, and run that binary on the IR of LLVM 7 to 23.
//!
//! A pass is a `serde` struct that holds its options. It implements [`Pass`] and either
//! [`FunctionPass`] or [`ModulePass`], and a `cdylib` exports it with [`export_plugin!`].
//!
//! ```
//! use passmill_api::prelude::*;
//!
//! /// Turns `x + x` into `x << 1`.
//! #[derive(serde::Deserialize)]
//! struct Doubling {}
//!
//! impl Pass for Doubling {
//!     const NAME: &str = "doubling";
//!     const SUMMARY: &str = "Turns x + x into a shift";
//! }
//!
//! impl FunctionPass for Doubling {
//!     fn run(&self, function: Function) -> Result {
//!         for add in function.instructions() {
//!             let wide = add.ty().bit_width() > Some(1);
//!             if add.opcode() == Opcode::ADD && wide && add.operand(0) == add.operand(1) {
//!                 let one = Constant::int(add.ty(), 1);
//!                 let shift = Builder::before(add).shl(add.operand(0), one);
//!                 add.replace_with(shift);
//!                 report::applied(shift, "made a shift");
//!             }
//!         }
//!         Ok(())
//!     }
//! }
//!
//! export_plugin!(function Doubling);
//! ```
//!
//! # Handles
//!
//! [`Value`], [`Type`], [`Node`] and the like are small copyable handles into the host's IR. A
//! narrower handle dereferences to the wider one: an [`Instruction`] has the methods of
//! [`Operator`] and [`Value`], and a [`Function`] those of [`Symbol`], [`Constant`] and [`Value`].
//!
//! They work on the thread that runs the pass, until [`run`](FunctionPass::run) returns. So they
//! are neither `Send` nor `Sync`, and cannot be kept for the next run:
//!
//! ```compile_fail,E0277
//! static CACHED: std::sync::OnceLock<passmill_api::Type> = std::sync::OnceLock::new();
//! ```
//!
//! The host checks every call. One that is wrong, such as reading an erased instruction, does not
//! return: the pass ends with an error that names the call. Lists are copies, so it is safe to
//! edit while going through one.
//!
//! Handles hash differently in every run. For the same output every time, never let the order of
//! a hash map decide anything.
//!
//! # Dialects
//!
//! The same code serves every LLVM. [`Builder`] adds the casts that typed pointers need and none
//! under opaque pointers. Instruction lists and uses leave out debug records and `llvm.dbg.*`
//! calls, so `-g` does not change what a pass does. A pass will meet opcodes and flags that are
//! newer than itself: it should decide by [`Instruction::guarantees`], not by a list of opcodes.

#[allow(unsafe_code, reason = "the ABI boundary")]
mod boundary;
mod builder;
mod error;
#[allow(unsafe_code, reason = "the ABI boundary")]
mod export;
mod input_file;
mod ir;
pub mod opencl;
mod options;
mod pass;
pub mod pattern;
pub mod report;
pub mod scev;
mod text;
pub mod transform;
pub mod util;

pub use builder::{Builder, FoldingBuilder};
pub use error::{Error, Result};
pub use input_file::InputFile;
pub use ir::*;
pub use pass::{FunctionPass, ModulePass, ModuleStep, OptionHelp, Pass};
pub use passmill_abi::{
    AssemblyFlags, Assumptions, ConstantKind, Flags, Guarantees, Kind, Opcode, Predicate,
    TypeFlags, TypeKind,
};
pub use text::Text;
/// The `tracing` whose events reach the host's log.
pub use tracing;

/// All that most passes need.
pub mod prelude {
    pub use crate::ir::*;
    pub use crate::{
        AssemblyFlags, Assumptions, Builder, ConstantKind, Error, Flags, FoldingBuilder,
        FunctionPass, Guarantees, InputFile, Kind, ModulePass, ModuleStep, Opcode, OptionHelp,
        Pass, Predicate, Result, Text, TypeFlags, TypeKind, export_plugin, report, transform, util,
    };
}

/// What [`export_plugin!`] expands to, and what a host needs of linked-in passes. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use abi_stable::library::LibHeader;

    pub use crate::export::{ExportedPass, Plugin, entry, header, leave_process_alone};
}
