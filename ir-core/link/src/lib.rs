//! Links libraries of any form and any LLVM into a module. `docs/linking.md` has the rules.
//!
//! | Step | File | Job |
//! | --- | --- | --- |
//! | open | `container`, `library` | Finds the modules in a file. Bitcode's bodies stay unread. |
//! | select | `comdats`, `select` | Reads what is needed |
//! | prune | `prune` | Erases the rest, so that the later steps cost only what is needed |
//! | adapt | `library` | Verifies a library, and translates it for the module's LLVM |
//! | agree | `agree` | Compares the targets, and merges what both say of a symbol |
//! | import | [`Importer`] | Moves it into the module |
//! | flags | `flags` | Merges the module flags |

mod agree;
mod comdats;
pub mod container;
mod flags;
mod library;
mod prune;
mod select;

use passmill_ir::map::Importer;
use passmill_ir::{Module, Symbol};

pub use library::Library;
use select::{Extent, Marks};

/// What is wrong with a library. After one that is no warning, the module is not to be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{library}: {message}")]
pub struct Error {
    /// The library's name.
    pub library: String,
    /// The cause.
    pub message: String,
}

impl Error {
    fn new(library: &str, message: impl ToString) -> Self {
        Self {
            library: library.to_owned(),
            message: message.to_string(),
        }
    }
}

/// What linking has done.
#[derive(Debug, Default)]
pub struct Linked {
    /// The symbols that libraries have defined.
    pub defined: Vec<Symbol>,
    /// How many libraries have been used.
    pub library_count: usize,
    /// What the user should know.
    pub warnings: Vec<Error>,
}

/// Links libraries into one module, which is valid again after [`finish`](Self::finish).
pub struct Linker {
    importer: Importer,
    appended: flags::Appended,
    linked: Linked,
    is_parallel: bool,
}

impl Linker {
    /// With `is_parallel`, it translates on rayon's threads.
    pub fn new(is_parallel: bool) -> Self {
        Self {
            importer: Importer::default(),
            appended: flags::Appended::default(),
            linked: Linked::default(),
            is_parallel,
        }
    }

    /// Adds all of a library but what is unused and may be discarded.
    ///
    /// # Errors
    ///
    /// If the library is invalid, cannot be translated, or clashes with the module.
    pub fn add(&mut self, module: &mut Module, library: Library<'_>) -> Result<(), Error> {
        let beaten = comdats::settle(module, library.tables());
        let beaten = beaten.map_err(|error| Error::new(&library.name, error))?;
        self.add_group(module, vec![library], Extent::All { beaten: &beaten })
    }

    /// Adds the definitions that the module lacks, and those that they need in turn.
    ///
    /// # Errors
    ///
    /// As for [`add`](Self::add).
    pub fn add_needed<'a>(
        &mut self,
        module: &mut Module,
        libraries: impl IntoIterator<Item = Library<'a>>,
    ) -> Result<(), Error> {
        self.add_group(module, libraries.into_iter().collect(), Extent::Needed)
    }

    /// Does what is cheaper once than for each library.
    pub fn finish(mut self, module: &mut Module) -> Linked {
        self.importer.finish(module);
        self.appended.join(&mut module.tables);
        self.linked
            .defined
            .sort_unstable_by_key(|symbol| symbol.index());
        self.linked.defined.dedup();
        self.linked
    }

    fn add_group(
        &mut self,
        module: &mut Module,
        mut libraries: Vec<Library<'_>>,
        extent: Extent<'_>,
    ) -> Result<(), Error> {
        let all_marks = select::select(&module.tables, &mut libraries, extent)?;
        let mut used = libraries
            .into_iter()
            .zip(all_marks)
            .filter(|(_, it)| it.is_used);
        used.try_for_each(|(library, marks)| self.import(module, library, &marks))
    }

    fn import(
        &mut self,
        module: &mut Module,
        library: Library<'_>,
        marks: &Marks,
    ) -> Result<(), Error> {
        let (name, mut warnings) = (library.name.clone(), Vec::new());
        let mut source = library.into_module(&mut warnings);
        prune::prune(&mut source, marks);
        let mut import = || {
            library::adapt(
                &mut source,
                &module.tables.dialect,
                self.is_parallel,
                &mut warnings,
            )?;
            agree::on_debug_info(module, &mut source, &mut warnings);
            agree::on_target(&mut module.tables, &source, &mut warnings)?;
            agree::on_symbols(&mut module.tables, &mut source.tables);
            let imported = self.importer.add(module, &mut source, &|_| false);
            let imported = imported.map_err(|error| error.message)?;
            self.linked.defined.extend(imported.defined);
            flags::merge(
                &mut module.tables,
                &imported.flags,
                &mut self.appended,
                &mut warnings,
            )
        };
        import().map_err(|message: String| Error::new(&name, message))?;
        self.linked.library_count += 1;
        (self.linked.warnings).extend(warnings.iter().map(|it| Error::new(&name, it)));
        Ok(())
    }
}
