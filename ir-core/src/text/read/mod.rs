//! The reader.
//!
//! The source is split into top-level entities (`split`). Types, comdats and attribute groups are
//! read first and every name gets its id (`prelude`). After that no entity needs another, because
//! text IR repeats the type of each operand, so the rest is read in parallel (`entities`) and put
//! together at the end (`assemble`).

mod assemble;
mod attr_values;
mod attributes;
mod body;
mod call;
mod constants;
mod cursor;
mod dialect;
mod directory;
mod entities;
mod error;
mod forms;
mod instruction;
mod locals;
mod metadata;
mod parser;
mod prelude;
mod split;
mod symbols;
mod types;

pub use error::Diagnostic;
pub use parser::{MAX_NESTING, MAX_SET_LEN};

use crate::schema::{Feature, TypeForm, Versions};
use crate::{Attr, CallingConv, Dialect, Md, Module, PointerStyle, Tables, Type};
use cursor::Cursor;
use directory::{Directory, PointerMode};
use error::{Error, FirstError, Result};
use parser::{Parser, Worker};
use prelude::Prelude;
use split::Pieces;

/// The length of the longest source, in bytes.
pub const MAX_SOURCE_LEN: usize = 1 << 30;

/// What the caller knows about a module.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The LLVM that will read the output.
    pub llvm: Option<u32>,
    /// How to take pointers, whatever the module has. `Opaque` erases pointee types.
    pub pointers: Option<PointerStyle>,
}

/// A module that has been read.
pub struct Parsed {
    /// The module, which has not been verified.
    pub module: Module,
    /// The warnings, in file order.
    pub warnings: Vec<Diagnostic>,
}

/// Reads a module. A large one is read on the current rayon pool, with the same result.
///
/// ```
/// use passmill_ir::text::{ReadOptions, read, to_bytes};
///
/// let source = b"@answer = constant i32 42\n";
/// let parsed = read(source, &ReadOptions::default())?;
/// assert_eq!(to_bytes(&parsed.module), source);
/// # Ok::<(), passmill_ir::text::Diagnostic>(())
/// ```
///
/// # Errors
/// The first syntax error in the file. References to symbols and blocks of other functions are
/// checked only when there is no other error.
pub fn read(source: &[u8], options: &ReadOptions) -> std::result::Result<Parsed, Diagnostic> {
    read_with_progress(source, options, &|_| {})
}

/// Is told, on any thread, an offset that the reader has reached.
pub type Progress<'a> = &'a (dyn Fn(usize) + Sync);

/// The same as [`read`], for a caller that can give back the memory of text that has been read.
/// The reader may still start again.
pub fn read_with_progress(
    source: &[u8],
    options: &ReadOptions,
    progress: Progress<'_>,
) -> std::result::Result<Parsed, Diagnostic> {
    if source.len() > MAX_SOURCE_LEN {
        let message = format!(
            "a module can have at most {} MiB of text",
            MAX_SOURCE_LEN >> 20
        );
        return Err(Diagnostic {
            offset: 0,
            len: 0,
            message,
        });
    }
    let start = if source.starts_with(b"\xEF\xBB\xBF") {
        3
    } else {
        0
    };
    let guessed = split::by_lines(source, start);
    let result = read_pieces(&guessed, options, progress).or_else(|error| {
        let exact = split::by_tokens(source, start);
        if exact.list == guessed.list {
            Err(error)
        } else {
            read_pieces(&exact, options, progress)
        }
    });
    result.map_err(|error| error.into_diagnostic(source))
}

/// Finds out how the module spells pointers by trying, since a wrong guess fails early.
fn read_pieces(
    pieces: &Pieces<'_>,
    options: &ReadOptions,
    progress: Progress<'_>,
) -> Result<Parsed> {
    let attempt = |mode| read_as(pieces, mode, options.llvm, progress);
    let exactly = |llvm| Versions::between(llvm, llvm);
    let typed = PointerMode::typed(options.llvm.map_or(Versions::ALL, exactly));
    match options.pointers {
        Some(PointerStyle::Typed) => return attempt(typed),
        Some(PointerStyle::Opaque) => return attempt(PointerMode::Erase),
        None => {}
    }
    match attempt(PointerMode::Opaque) {
        // A module that names no pointer type still has pointers: its symbols and allocas.
        Ok(parsed) if needs_typed_pointers(&parsed.module.tables.dialect) => {
            return attempt(typed).or(Ok(parsed));
        }
        Err(error) if error.is_typed_pointer() => {}
        result => return result,
    }
    attempt(typed).or_else(|error| {
        let mut parsed = match attempt(PointerMode::Erase) {
            Ok(parsed) => parsed,
            // The fault is not one of pointees, and the first message shows the types as written.
            Err(second) if second.offset() == error.offset() => return Err(error),
            Err(second) => return Err(second),
        };
        let message = format!("{}, so all pointers are read as opaque", error.message());
        parsed
            .warnings
            .push(Error::new(error.offset(), message).into_diagnostic(pieces.source));
        parsed.warnings.sort_by_key(|warning| warning.offset);
        Ok(parsed)
    })
}

fn needs_typed_pointers(dialect: &Dialect) -> bool {
    !dialect.some_read(TypeForm::Pointer.versions())
}

fn read_as(
    pieces: &Pieces<'_>,
    pointer_mode: PointerMode,
    llvm: Option<u32>,
    progress: Progress<'_>,
) -> Result<Parsed> {
    let pointers = if pointer_mode.is_typed() {
        PointerStyle::Typed
    } else {
        PointerStyle::Opaque
    };
    let mut module = Module::new(Dialect {
        pointers,
        ..Dialect::default()
    });
    let mut directory = Directory {
        pointer_mode,
        lacks_numbered_labels: llvm
            .is_some_and(|it| !Feature::NumberedLabels.versions().contains(it)),
        ..Directory::default()
    };
    let (mut worker, mut errors) = (Worker::default(), FirstError::default());
    Prelude {
        pieces,
        tables: &mut module.tables,
        directory: &mut directory,
        worker: &mut worker,
        errors: &mut errors,
    }
    .read();
    if errors.is_typed_pointer() {
        errors.take()?;
    }
    let has_only_space_zero = |llvm| !Feature::FunctionAddressSpace.versions().contains(llvm);
    if llvm.is_some_and(has_only_space_zero) {
        directory.program_address_space = 0;
    }
    let mut entities = entities::read(pieces, &module.tables, &directory, progress, &mut errors);
    errors.take()?;
    entities.findings.push(worker.findings);

    module
        .tables
        .set_numbered_md_nodes(entities.nodes, pieces.are_nodes_in_order);
    assemble::add_entities(&mut module, entities.lists.into_iter().flatten());
    assemble::add_implicit_intrinsics(&mut module, &mut directory);
    assemble::check_symbol_uses(&module, &entities.findings, &mut errors);
    assemble::resolve_block_addresses(&mut module, &mut directory, &entities.findings, &mut errors);
    errors.take()?;

    let mut evidence = dialect::Evidence::default();
    let mut warnings = Vec::new();
    for findings in &mut entities.findings {
        evidence.merge(findings.evidence);
        warnings.extend(findings.warnings.drain());
    }
    module.tables.dialect = evidence.conclude(&module.tables, llvm);
    let stated = module.tables.dialect.stated_llvm;
    if directory.program_address_space != 0 && stated.is_some_and(has_only_space_zero) {
        return read_as(pieces, pointer_mode, stated, progress);
    }
    assemble::fill_in_alignments(&mut module, &entities.findings);
    warnings.sort_unstable();
    warnings.dedup_by(|later, earlier| later.0 == earlier.0);
    warnings.sort_by_key(|&(_, offset)| offset);
    let warnings = warnings
        .into_iter()
        .map(|(message, offset)| Error::new(offset, message).into_diagnostic(pieces.source));
    Ok(Parsed {
        module,
        warnings: warnings.collect(),
    })
}

/// Reads all of `text` as one part of a module that exists.
fn read_fragment<'s, T>(
    tables: &Tables,
    text: &'s [u8],
    parse: impl FnOnce(&mut Parser<'_, 's>) -> Result<T>,
) -> std::result::Result<T, Diagnostic> {
    let pointer_mode = if tables.dialect.has_typed_pointers() {
        PointerMode::typed(tables.dialect.readers())
    } else {
        PointerMode::Erase
    };
    let (directory, mut worker) = (
        Directory {
            pointer_mode,
            ..Directory::default()
        },
        Worker::default(),
    );
    let mut parser = Parser::new(Cursor::at(text, 0), tables, &directory, &mut worker);
    let result = parse(&mut parser).and_then(|parsed| match parser.text.is_at_end() {
        true => Ok(parsed),
        false => Err(parser.text.expected("nothing more")),
    });
    result.map_err(|error| error.into_diagnostic(text))
}

/// Reads a type, which can name the module's structs.
pub fn parse_type(tables: &Tables, text: &[u8]) -> std::result::Result<Type, Diagnostic> {
    read_fragment(tables, text, |parser| parser.ty())
}

/// Reads one attribute, such as `align 8`, `memory(argmem: read)` or `"key"="value"`.
pub fn parse_attr(tables: &Tables, text: &[u8]) -> std::result::Result<Attr, Diagnostic> {
    read_fragment(tables, text, |parser| parser.attr())
}

/// Reads a scalar field of a specialised node, such as `42` or `DIFlagA | DIFlagB`.
pub fn parse_md_scalar(tables: &Tables, text: &[u8]) -> std::result::Result<Md, Diagnostic> {
    read_fragment(tables, text, |parser| parser.scalar())
}

/// Reads a calling convention. The empty text is `ccc`.
pub fn parse_calling_conv(
    tables: &Tables,
    text: &[u8],
) -> std::result::Result<CallingConv, Diagnostic> {
    read_fragment(tables, text, |parser| parser.calling_conv())
}
