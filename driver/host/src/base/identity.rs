//! What a user can choose a function by.

use passmill_ir::{DiField, Md, Str, SymbolData, Tables};

/// The name and the source of a function.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identity<'a> {
    /// Its symbol, without `@` and quotes.
    pub name: &'a [u8],
    /// The file that its debug information names, or else the module's source.
    pub file: Option<&'a [u8]>,
    /// The folder that `file` is relative to, if that is known.
    pub directory: Option<&'a [u8]>,
}

impl<'a> Identity<'a> {
    /// That of the function with this name and header.
    pub fn new(tables: &'a Tables, name: &'a [u8], function: &SymbolData) -> Self {
        let subprogram = function.attachments.iter().find(|it| it.kind == Str::DBG);
        let file =
            subprogram.and_then(|it| tables.md_node(it.node).field(DiField::File)?.as_node());
        let text = |field| match tables.md_node(file?).field(field)? {
            Md::String(text) => Some(tables.bytes(text)),
            _ => None,
        };
        Self {
            name,
            file: text(DiField::Filename).or(tables.header.source_filename.as_deref()),
            directory: text(DiField::Directory),
        }
    }
}

/// Says whether a pass is to work on a function.
pub type Filter<'a> = &'a (dyn Fn(&Identity<'_>) -> bool + Sync);
