//! The frozen binary interface between passmill and its plugins.
//!
//! Pass authors use `passmill-api`, which wraps all of this in safe Rust, or the C header.
//!
//! A plugin exports a [`PluginEntry`] and receives a [`Host`]. Neither ever grows: all else is
//! in named tables of functions that the two sides ask each other for. A released table, and
//! every type and number that it uses, never changes. New functions, and new [`Property`]
//! numbers, come with a new table, so a host that is too old refuses a plugin when loading it.
//!
//! # Rules for every call
//!
//! - **Handles are checked.** A stale, foreign or ill-typed [`Handle`], or any other wrong
//!   argument, makes the call return zeros and set [`Context::failed`]. The pass fails with a
//!   message that names the first such call, and its module is thrown away.
//! - **Pointers are trusted.** A view must describe readable memory, which is borrowed only for
//!   the call. A [`Context`] is used only on its thread, and only until its pass returns.
//! - **Views that the host returns** are copies. They last until the pass returns or calls
//!   [`ReadTable::release_views`].
//! - **Numbers are open sets.** A plugin must expect opcodes, kinds, flags and keywords that it
//!   does not know, and ask the [`MeaningTable`] what it may do with such an instruction.
//! - **Calls do not nest.** While a plugin is in one of these functions, the host does not call it
//!   on that thread, so it may hold a lock or keep a run's state in a thread-local variable.
//! - **Nothing unwinds** across the boundary, in either direction.
#![allow(unsafe_code, reason = "this crate is the ABI boundary")]

mod numbers;
mod root;
mod tables;
mod views;

pub use numbers::*;
pub use root::*;
pub use tables::*;
pub use views::*;
