//! One module that is to be linked.

use passmill_bitcode::{Reader, Source, is_bitcode};
use passmill_ir::map::strip_debug_info;
use passmill_ir::verify::{FaultKind, retry_as_opaque, verify_module};
use passmill_ir::{Dialect, Module, Symbol, Tables, text};

use crate::Error;
use crate::container::{Container, Content, Kind};

/// Each reading of bodies starts with work for every symbol. So where calls nest deeper than this,
/// all the remaining bodies are read at once.
const MOST_ROUNDS: usize = 256;

/// One module that is to be linked.
pub struct Library<'a> {
    pub(crate) name: String,
    /// It is left out altogether if no symbol of it is needed.
    pub(crate) is_optional: bool,
    form: Form<'a>,
    /// How often bodies have been read.
    rounds: usize,
}

enum Form<'a> {
    Whole(Module),
    /// Bitcode, whose bodies are read when they are needed.
    Lazy(Box<Reader<'a>>),
}

impl<'a> Library<'a> {
    /// The modules in text, in bitcode or in a container.
    ///
    /// # Errors
    ///
    /// If they cannot be read, or are other files, as in a thin archive.
    pub fn open(name: &str, bytes: &'a [u8]) -> Result<Vec<Self>, Error> {
        if is_bitcode(bytes) {
            return Self::all_in_bitcode(name, bytes);
        }
        let Some(container) = Container::open(name, bytes)? else {
            return Ok(vec![Self::of_module(name, read_text(name, bytes)?)]);
        };
        if matches!(container.kind, Kind::Universal) {
            return Err(Error::new(
                name,
                "it is a universal binary, not one architecture",
            ));
        }
        let mut libraries = Vec::new();
        for member in &container.members {
            match member.content {
                Content::Bitcode(bytes) => {
                    libraries.extend(Self::all_in_bitcode(&member.name, bytes)?)
                }
                Content::File(_) => return Err(Error::new(name, "a thin archive has no contents")),
                Content::Other => {}
            }
        }
        match libraries.is_empty() && !container.members.is_empty() {
            true => Err(Error::new(name, "none of its members has bitcode")),
            false => Ok(libraries.into_iter().map(Self::optional).collect()),
        }
    }

    /// A module that has been read.
    pub fn of_module(name: &str, module: Module) -> Self {
        Self::new(name, Form::Whole(module))
    }

    /// A module of bitcode.
    ///
    /// # Errors
    ///
    /// If what is outside its bodies cannot be read.
    pub fn of_bitcode(name: &str, source: &Source<'a>) -> Result<Self, Error> {
        let reader = source
            .open(&Default::default())
            .map_err(|it| Error::new(name, it))?;
        Ok(Self::new(name, Form::Lazy(Box::new(reader))))
    }

    /// Where only what is needed is linked, leaves out even its constructors and flags unless one
    /// of its symbols is needed, as for the member of an archive.
    #[must_use]
    pub fn optional(self) -> Self {
        Self {
            is_optional: true,
            ..self
        }
    }

    fn new(name: &str, form: Form<'a>) -> Self {
        Self {
            name: name.to_owned(),
            is_optional: false,
            form,
            rounds: 0,
        }
    }

    fn all_in_bitcode(name: &str, bytes: &'a [u8]) -> Result<Vec<Self>, Error> {
        let sources = passmill_bitcode::modules(bytes).map_err(|it| Error::new(name, it))?;
        sources
            .iter()
            .map(|it| Self::of_bitcode(name, it))
            .collect()
    }

    pub(crate) fn module(&self) -> &Module {
        match &self.form {
            Form::Whole(module) => module,
            Form::Lazy(reader) => reader.module(),
        }
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.module().tables
    }

    /// Whether it has a symbol's definition, read or not.
    pub(crate) fn defines(&self, symbol: Symbol) -> bool {
        !self.tables().is_declaration(symbol)
            || matches!(&self.form, Form::Lazy(reader) if reader.is_unread(symbol))
    }

    pub(crate) fn read_bodies(&mut self, symbols: &[Symbol]) -> Result<(), Error> {
        let Form::Lazy(reader) = &mut self.form else {
            return Ok(());
        };
        let mut wanted = symbols.to_vec();
        wanted.retain(|&symbol| reader.is_unread(symbol));
        if wanted.is_empty() {
            return Ok(());
        }
        self.rounds += 1;
        if self.rounds > MOST_ROUNDS {
            wanted = reader.module().tables.symbols().collect();
        }
        reader
            .read_bodies(wanted)
            .map_err(|error| Error::new(&self.name, error))
    }

    /// The module as far as it has been read.
    pub(crate) fn into_module(self, warnings: &mut Vec<String>) -> Module {
        match self.form {
            Form::Whole(module) => module,
            Form::Lazy(reader) => {
                let parsed = reader.into_parsed();
                warnings.extend(parsed.warnings);
                parsed.module
            }
        }
    }
}

/// Text is verified whole, so that a fault is shown at its line.
fn read_text(name: &str, source: &[u8]) -> Result<Module, Error> {
    let fault = |offset: Option<usize>, message: &str| {
        let before = offset.and_then(|offset| source.get(..offset));
        let line = before.map(|it| 1 + it.iter().filter(|&&byte| byte == b'\n').count());
        let place = line.map_or_else(|| name.to_owned(), |line| format!("{name}:{line}"));
        Error::new(&place, message)
    };
    let options = text::ReadOptions::default();
    let parsed = text::read(source, &options).map_err(|it| fault(Some(it.offset), &it.message))?;
    let report = verify_module(&parsed.module);
    let (parsed, report) =
        retry_as_opaque(source, &options, &parsed, &report).unwrap_or((parsed, report));
    match report
        .faults
        .iter()
        .find(|it| it.kind == FaultKind::Invalid)
    {
        Some(first) => Err(fault(first.offset.map(|it| it as usize), &first.message)),
        None => Ok(parsed.module),
    }
}

/// Verifies what is left of a library, and gives it the spellings of `dialect`.
pub(crate) fn adapt(
    source: &mut Module,
    dialect: &Dialect,
    is_parallel: bool,
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    let placed = |tables: &Tables, symbol: Option<Symbol>, message: &str| match symbol {
        Some(it) => format!(
            "in `@{}`: {message}",
            tables.symbol_name_bytes(it).escape_ascii()
        ),
        None => message.to_owned(),
    };
    let report = verify_module(source);
    if let Some(fault) = report
        .faults
        .iter()
        .find(|it| it.kind == FaultKind::Invalid)
    {
        return Err(placed(&source.tables, fault.symbol, &fault.message));
    }
    if let Some(fault) = report.faults.first() {
        let cause = placed(&source.tables, fault.symbol, &fault.message);
        warnings.push(format!(
            "dropped its debug information, as LLVM would: {cause}"
        ));
        strip_debug_info(source);
    }
    report.readers.narrow(&mut source.tables.dialect);
    let report = passmill_translate::adapt(source, dialect, is_parallel);
    if report.has_stripped_debug_info() {
        warnings.push(
            "dropped its debug information, which the module's LLVM would find invalid".to_owned(),
        );
    }
    let refusal = report.refusals().next();
    refusal.map_or(Ok(()), |it| {
        Err(placed(&source.tables, it.place.symbol, &it.what))
    })
}
