//! The reader.
//!
//! `file` finds the modules and `layout` the parts of one. Types, attributes, symbols, constants
//! and metadata are read in that order into a [`Context`]. After that no body needs another, so
//! they are read on all cores, and only when they are asked for.

#[macro_use]
mod error;

mod attributes;
mod bitstream;
mod body;
mod constants;
mod context;
mod dialect;
mod file;
mod layout;
mod limits;
mod metadata;
mod module;
mod operations;
mod summary;
mod symbols;
mod types;

use std::sync::atomic::{AtomicUsize, Ordering};

use passmill_ir::map::upgrades;
use passmill_ir::{Module, Symbol, Tables};
use rayon::prelude::*;

pub use error::Error;
pub use file::{Source, is_bitcode, modules};
pub use limits::MAX_LEN;

use bitstream::Span;
use body::{BodyReader, Definition};
use context::Context;
use error::Result;
use metadata::ModuleMetadata;

/// About how many bytes of bodies a thread takes at a time. A few such are read without threads.
const JOB_LEN: usize = 16 << 10;

/// What the caller knows about a module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The LLVM that will read the output, if that is not the one that wrote the input.
    pub llvm: Option<u32>,
}

/// A module that has been read.
#[non_exhaustive]
pub struct Parsed {
    /// The module, which has not been verified. If its producer is no release, its dialect
    /// states no LLVM, and the oldest of those that read the module is the one to write for.
    pub module: Module,
    /// What was dropped.
    pub warnings: Vec<String>,
}

/// Reads a file of one module. A large one is read on the current rayon pool, with the same result.
///
/// # Errors
/// If the file is damaged, is past a limit, has several modules, or is from an LLVM that is too old
/// or too new.
pub fn read(file: &[u8], options: &ReadOptions) -> Result<Parsed> {
    match &modules(file)?[..] {
        [source] => source.open(options)?.finish(),
        all => Err(Error::new(format_args!(
            "the file has {} modules",
            all.len()
        ))),
    }
}

impl<'a> Source<'a> {
    /// Reads all but the functions' bodies.
    ///
    /// # Errors
    /// Those of [`read`] that are outside the bodies.
    pub fn open(&self, options: &ReadOptions) -> Result<Reader<'a>> {
        module::open(self, options).map_err(|error| self.stream().place_in(error, self.span))
    }
}

/// A module whose bodies are read when they are asked for. Until then, their functions look like
/// declarations, and lack their attachments.
pub struct Reader<'a> {
    parsed: Parsed,
    context: Context<'a>,
    metadata: ModuleMetadata,
    /// By symbol, where its body is until that has been read.
    unread: Vec<Option<Span>>,
    upgrades: upgrades::BodyUpgrades,
}

/// What one thread has read.
#[derive(Default)]
struct Harvest {
    /// Each body after its position among those that were asked for. An error is the last.
    definitions: Vec<(usize, Result<Definition>)>,
    has_debug_records: bool,
}

impl Reader<'_> {
    /// The module as far as it has been read.
    pub fn module(&self) -> &Module {
        &self.parsed.module
    }

    /// Whether a function has a body that has not been read.
    pub fn is_unread(&self, function: Symbol) -> bool {
        matches!(self.unread.get(function.index()), Some(Some(_)))
    }

    /// Reads the bodies of those of `functions` that are unread.
    ///
    /// # Errors
    /// That of the first of them which is damaged. None is read then.
    pub fn read_bodies(&mut self, functions: impl IntoIterator<Item = Symbol>) -> Result<()> {
        let mut take =
            |function: Symbol| Some((function, self.unread.get_mut(function.index())?.take()?));
        let wanted: Vec<(Symbol, Span)> = functions.into_iter().filter_map(&mut take).collect();
        let harvests = self.harvest(&wanted);
        let has_records = harvests.iter().any(|harvest| harvest.has_debug_records);
        let mut results: Vec<_> = harvests
            .into_iter()
            .flat_map(|harvest| harvest.definitions)
            .collect();
        results.sort_by_key(|&(position, _)| position);
        if let Some(error) = results.iter().find_map(|(_, result)| result.as_ref().err()) {
            for &(function, span) in &wanted {
                self.unread[function.index()] = Some(span);
            }
            return Err(error.clone());
        }
        let module = &mut self.parsed.module;
        for Definition {
            mut body,
            attachments,
        } in results.into_iter().flat_map(|(_, result)| result)
        {
            let function = body.function();
            module
                .tables
                .symbol_mut(function)
                .attachments
                .extend(attachments);
            self.upgrades.apply(&mut module.tables, &mut body);
            module.set_body(function, body);
        }
        module.tables.dialect.debug_format = dialect::debug_format(&module.tables, has_records);
        Ok(())
    }

    /// Reads the bodies that are left, and gives the module.
    ///
    /// # Errors
    /// That of the first damaged body.
    pub fn finish(mut self) -> Result<Parsed> {
        let symbols: Vec<Symbol> = self.module().tables.symbols().collect();
        self.read_bodies(symbols)?;
        Ok(self.into_parsed())
    }

    /// The module as far as it has been read.
    pub fn into_parsed(mut self) -> Parsed {
        if self.context.is_before_7 {
            module::erase_debug_intrinsics(&mut self.parsed.module);
        }
        self.parsed.warnings.extend(self.metadata.warning());
        self.parsed
    }

    fn harvest(&self, wanted: &[(Symbol, Span)]) -> Vec<Harvest> {
        let (mut jobs, mut first, mut len) = (Vec::new(), 0, 0);
        for (position, (_, span)) in wanted.iter().enumerate() {
            len += span.len();
            if len >= JOB_LEN || position + 1 == wanted.len() {
                jobs.push(first..position + 1);
                (first, len) = (position + 1, 0);
            }
        }
        // Jobs are taken in order, so each that is before a damaged body gets done.
        let next_job = AtomicUsize::new(0);
        let work = |_| {
            let mut reader = BodyReader::new(&self.context, &self.metadata, &self.module().tables);
            let (mut harvest, mut buffer) = (Harvest::default(), Vec::new());
            let jobs = std::iter::from_fn(|| jobs.get(next_job.fetch_add(1, Ordering::Relaxed)));
            for position in jobs.cloned().flatten() {
                let (function, span) = wanted[position];
                let result = reader.read(function, span, &mut buffer);
                let has_failed = result.is_err();
                harvest.definitions.push((position, result));
                if has_failed {
                    break;
                }
            }
            harvest.has_debug_records = reader.has_debug_records;
            harvest
        };
        match jobs.len() {
            0 => Vec::new(),
            1..4 => vec![work(0)],
            _ if passmill_ir::threads::count() == 1 => vec![work(0)],
            count => {
                let threads = passmill_ir::threads::count().min(count);
                (0..threads)
                    .into_par_iter()
                    .with_max_len(1)
                    .map(work)
                    .collect()
            }
        }
    }
}

fn is_debug_intrinsic(tables: &Tables, symbol: Symbol) -> bool {
    tables.symbol_name_bytes(symbol).starts_with(b"llvm.dbg.")
}
