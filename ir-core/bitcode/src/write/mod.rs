//! The writer.
//!
//! It goes over the bodies twice, each time on all threads: to learn what they use, and, once that
//! is numbered, to encode them. A block starts at a word, so what threads wrote apart is joined as
//! it is.

mod attributes;
mod bits;
mod body;
mod constants;
mod error;
mod frame;
mod metadata;
mod numbering;
mod summary;
mod symbols;
mod types;
mod use_orders;

use std::io;

use passmill_ir::schema::{TypeForm, Versions};
use passmill_ir::{Body, Module};
use rayon::prelude::*;

pub use error::WriteError;

use bits::BitWriter;
use error::{Llvm, Result};
use frame::{Head, MODULE_ID_WIDTH};
use metadata::Walk;
use numbering::{Dangling, Numbering, Survey};

/// The fewest instructions and nodes that are worth a thread.
const RUN_SIZE: usize = 4096;
/// More runs than threads even out their differences, but each has tables as long as the module's.
const RUNS_PER_THREAD: usize = 12;

/// A file of bitcode, in the parts in which it was made.
#[derive(Clone, Debug)]
pub struct Bitcode(Vec<Vec<u8>>);

impl Bitcode {
    /// Writes the file.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_to(&self, out: &mut dyn io::Write) -> io::Result<()> {
        self.0.iter().try_for_each(|part| out.write_all(part))
    }

    /// The whole file.
    pub fn to_vec(&self) -> Vec<u8> {
        self.0.concat()
    }
}

impl From<Vec<u8>> for Bitcode {
    fn from(file: Vec<u8>) -> Self {
        Self(vec![file])
    }
}

/// The LLVM that [`write()`] writes a module for: the stated one, else the oldest that reads it.
pub fn llvm_of(module: &Module) -> u32 {
    let dialect = &module.tables.dialect;
    let versions = match dialect.stated_llvm.is_some() || dialect.has_typed_pointers() {
        true => dialect.readers(),
        // Its symbols are pointers, even if its text names none.
        false => dialect.readers() & TypeForm::Pointer.versions(),
    };
    (dialect.stated_llvm.or(versions.first())).unwrap_or(Versions::NEWEST)
}

/// Encodes a module that the verifier accepts, for the module's own LLVM. A large one is encoded on
/// the current rayon pool, with the same result.
///
/// # Errors
/// If the bitcode of that LLVM cannot hold something in the module.
pub fn write(module: &Module) -> std::result::Result<Bitcode, WriteError> {
    let llvm = Llvm(llvm_of(module));
    if !(Versions::OLDEST..=Versions::NEWEST).contains(&llvm.0) {
        return Err(WriteError::new(format_args!(
            "the bitcode of LLVM {} is not known",
            llvm.0
        )));
    }
    let bodies = module.bodies.in_order(&module.tables);
    let (runs, is_parallel) = share_out(&bodies, module.tables.md_node_count());
    let dangling = Dangling::of(module);
    let survey = |run: &Run<'_>| Survey::of(module, &dangling, run.bodies);
    let (walk, mut surveys) = join(
        is_parallel,
        || Walk::start(module, llvm, &dangling),
        || map(is_parallel, &runs, survey),
    );
    let metadata = walk.finish(
        surveys
            .iter_mut()
            .map(|it| std::mem::take(&mut it.metadata)),
    );
    let numbering = Numbering::new(module, llvm, dangling, surveys, metadata)?;

    let write_bodies = || map(is_parallel, &runs, |run| body::write_run(&numbering, run));
    let write_shared = || {
        join(
            is_parallel,
            || blocks_before_bodies(&numbering),
            || Head::new(&numbering),
        )
    };
    let ((metadata, head), runs) = join(is_parallel, write_shared, write_bodies);
    let runs = runs.into_iter().collect::<Result<_>>();
    frame::assemble(&numbering, head?, metadata?, runs?).map(Bitcode)
}

fn blocks_before_bodies(numbering: &Numbering<'_>) -> Result<Vec<u8>> {
    let mut out = BitWriter::new(MODULE_ID_WIDTH);
    numbering.metadata.write_module_block(numbering, &mut out)?;
    let orders = numbering.module.use_orders().iter();
    let orders = orders.chain(numbering.directives.after(None));
    use_orders::write(&mut out, orders, |value| numbering.defined_constant(value));
    Ok(out.finish())
}

/// Bodies that follow each other, which one thread takes.
struct Run<'a> {
    bodies: &'a [&'a Body],
}

/// Cuts the bodies into runs of about one size, and says whether threads pay.
fn share_out<'a>(bodies: &'a [&'a Body], node_count: usize) -> (Vec<Run<'a>>, bool) {
    let total: usize = bodies.iter().map(|body| body.inst_slots()).sum();
    let threads = match total + node_count >= 2 * RUN_SIZE {
        true => passmill_ir::threads::count(),
        false => 1,
    };
    let run_size = match threads {
        1 => usize::MAX,
        _ => RUN_SIZE.max(total / (threads * RUNS_PER_THREAD)),
    };
    let (mut runs, mut first, mut size) = (Vec::new(), 0, 0);
    for (position, body) in bodies.iter().enumerate() {
        size += body.inst_slots();
        if size >= run_size || position + 1 == bodies.len() {
            let bodies = &bodies[first..=position];
            runs.push(Run { bodies });
            (first, size) = (position + 1, 0);
        }
    }
    (runs, threads > 1)
}

fn map<T: Sync, U: Send>(is_parallel: bool, items: &[T], f: impl Fn(&T) -> U + Sync) -> Vec<U> {
    match is_parallel {
        true => items.par_iter().with_max_len(1).map(&f).collect(),
        false => items.iter().map(f).collect(),
    }
}

fn join<A: Send, B: Send>(
    is_parallel: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    match is_parallel {
        true => rayon::join(a, b),
        false => (a(), b()),
    }
}
