//! From several inputs to one verified module.

use std::cell::Cell;

use passmill_bitcode::is_bitcode;
use passmill_ir::Module;
use passmill_ir::map::strip_debug_info;
use passmill_ir::verify::verify_module;
use passmill_link::container::Kind;
use passmill_link::{Library, Linker};

use super::decode::{self, Encoded};
use super::read::Source;
use super::{Format, Job, Reading, Threads, check};
use crate::diagnostic::{Diagnostic, Place};
use crate::error::{Error, Result};
use crate::files::{Container, Contents, Input};
use crate::observe::Timings;

/// How inputs are linked. Warnings are printed on the way.
pub(crate) struct Linking<'a> {
    /// The user's choice for the first input.
    pub(crate) llvm: Option<u32>,
    pub(crate) only_needed: bool,
    pub(crate) threads: &'a Threads,
}

/// An input that has been loaded.
enum Loaded {
    /// Text, until it is taken.
    Text(Cell<Option<Module>>),
    /// Bitcode, or a container of it.
    Binary(Contents),
}

/// An input with bitcode.
struct File<'a> {
    input: &'a Input,
    contents: &'a Contents,
    container: Option<Container<'a>>,
}

impl<'a> File<'a> {
    fn open(input: &'a Input, contents: &'a Contents) -> Result<Self> {
        let container = match is_bitcode(contents) {
            true => None,
            false => Container::open(input, contents)?,
        };
        match container {
            Some(found) if matches!(found.kind, Kind::Universal) => Err(found.refusal(input)),
            container => Ok(Self {
                input,
                contents,
                container,
            }),
        }
    }

    /// Its modules, of which there is at least one.
    fn encoded(&self) -> Result<Vec<Encoded<'_>>> {
        let Some(container) = &self.container else {
            return decode::modules(&self.input.name, self.contents);
        };
        let members = container.members.iter();
        let modules = members.map(|member| decode::modules(&member.name, &member.bitcode));
        Ok(modules
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    }
}

impl Linking<'_> {
    /// Links the other inputs into the first. The result is for `job` to write.
    pub(crate) fn run(&self, inputs: &[Input], job: &Job) -> Result<Module> {
        let (first, rest) = (inputs.split_first()).ok_or_else(|| Error::usage("no input"))?;
        self.threads.share_all();
        let mut linker = Linker::new(passmill_ir::threads::count() > 1);
        let mut module = self.start(first, &mut linker)?;
        // Only a search for what is needed wants all files at once.
        for group in rest.chunks(if self.only_needed { usize::MAX } else { 1 }) {
            let loaded = group.iter().map(|input| self.load(input, None));
            let loaded = loaded.collect::<Result<Vec<_>>>()?;
            let mut files = Vec::new();
            for (input, loaded) in group.iter().zip(&loaded) {
                if let Loaded::Binary(contents) = loaded {
                    files.push(File::open(input, contents)?);
                }
            }
            let (mut libraries, mut binaries) = (Vec::new(), files.iter());
            for (input, loaded) in group.iter().zip(&loaded) {
                if let Loaded::Text(module) = loaded {
                    libraries.extend(module.take().map(|it| Library::of_module(&input.name, it)));
                } else if let Some(file) = binaries.next() {
                    libraries.extend(self.libraries(file)?);
                }
            }
            let linked = match self.only_needed {
                true => linker.add_needed(&mut module, libraries),
                false => (libraries.into_iter()).try_for_each(|it| linker.add(&mut module, it)),
            };
            files.iter().try_for_each(check_unchanged)?;
            linked?;
        }
        for warning in linker.finish(&mut module).warnings {
            (Diagnostic::warning(warning.message).at(Place::file(warning.library))).emit();
        }
        if module.drop_stale_records().summary {
            let message = "dropped the module summary, which linking has made stale";
            Diagnostic::warning(message).at(Place::file(first)).emit();
        }
        let (report, name) = (verify_module(&module), job.output.to_string());
        let source = Source::without_text(&name);
        let excuses = check::input(&mut module, report, &source, true, false)?;
        if excuses.covers_debug_info() && job.format == Format::Bc {
            strip_debug_info(&mut module);
        }
        Ok(module)
    }

    fn load(&self, input: &Input, llvm: Option<u32>) -> Result<Loaded> {
        let contents = input.read()?;
        if is_bitcode(&contents) || Container::open(input, &contents)?.is_some() {
            return Ok(Loaded::Binary(contents));
        }
        let read = (self.reading(input, llvm, &mut Timings::default())).parse_input(contents)?;
        Ok(Loaded::Text(Some(read.module).into()))
    }

    /// The first module of `input`, with its others linked in.
    fn start(&self, input: &Input, linker: &mut Linker) -> Result<Module> {
        let contents = match self.load(input, self.llvm)? {
            Loaded::Text(module) => return Ok(module.take().expect("it has just been read")),
            Loaded::Binary(contents) => contents,
        };
        let file = File::open(input, &contents)?;
        let (modules, mut timings) = (file.encoded()?, Timings::default());
        let mut reading = self.reading(input, self.llvm, &mut timings);
        let mut module = reading.decode(&modules[0], &contents)?.module;
        for encoded in &modules[1..] {
            linker.add(&mut module, self.library(&file, encoded)?)?;
        }
        check_unchanged(&file).map(|()| module)
    }

    fn libraries<'a>(&self, file: &'a File<'_>) -> Result<Vec<Library<'a>>> {
        let modules = file.encoded()?;
        let is_archive = file
            .container
            .as_ref()
            .is_some_and(|it| matches!(it.kind, Kind::Archive));
        let library = |encoded| match is_archive {
            true => self.library(file, encoded).map(Library::optional),
            false => self.library(file, encoded),
        };
        modules.iter().map(library).collect()
    }

    /// What cannot be opened goes the way of any input, which explains the fault or finds a tool.
    fn library<'a>(&self, file: &File<'_>, encoded: &Encoded<'a>) -> Result<Library<'a>> {
        Library::of_bitcode(&encoded.name, &encoded.source).or_else(|_| {
            let mut timings = Timings::default();
            let read = self
                .reading(file.input, None, &mut timings)
                .decode(encoded, file.contents)?;
            Ok(Library::of_module(&encoded.name, read.module))
        })
    }

    fn reading<'a>(
        &'a self,
        input: &'a Input,
        llvm: Option<u32>,
        timings: &'a mut Timings,
    ) -> Reading<'a> {
        Reading {
            input,
            llvm,
            writes_text: false,
            is_translated: false,
            threads: self.threads,
            timings,
        }
    }
}

fn check_unchanged(file: &File<'_>) -> Result<()> {
    (file.contents.check_unchanged()).map_err(|cause| file.input.unreadable(cause))
}
