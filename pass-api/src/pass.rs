//! The traits that a pass implements.

use serde::de::DeserializeOwned;

use crate::{Function, Module, Result};

/// What every pass declares.
///
/// The implementing type is the pass's options: it is deserialised from the configuration before
/// any IR is read. Unknown keys are refused at every depth. Use `#[serde(default)]` for options
/// that may be left out, `#[serde(try_from)]` to check values, and [`InputFile`](crate::InputFile)
/// for a path.
///
/// Each step of a pipeline has one value in each process, which threads and modules share, and
/// which is dropped after the last output. A batch has several processes, and some values are made
/// only to check options. So add things up with [`report::count`](crate::report::count).
pub trait Pass: DeserializeOwned + Send + Sync + 'static {
    /// The name that pipelines use: ASCII letters, digits, `-` and `_`.
    const NAME: &'static str;
    /// What it does, in one line, for `passmill list`.
    const SUMMARY: &'static str;
    /// What it does, in full, for `passmill explain`.
    const DESCRIPTION: &'static str = "";
    /// Help on its options. Those of a struct with `#[serde(flatten)]` must all be listed.
    const OPTIONS: &'static [OptionHelp] = &[];
    /// Whether it also runs on `optnone` functions, as instrumentation must.
    const REQUIRED: bool = false;
}

/// A pass that works on one function at a time, and so on all cores.
pub trait FunctionPass: Pass {
    /// A step on the whole module before the runs, such as `Some(Self::prepare)`. The runs see what
    /// it has done, and work on the functions that it has added too.
    const BEFORE: Option<ModuleStep<Self>> = None;
    /// A step on the whole module after the runs, when their additions have joined it. This is the
    /// place to add a constructor, or to import a runtime that is not to be instrumented.
    const AFTER: Option<ModuleStep<Self>> = None;

    /// Runs on one function that has a body.
    ///
    /// It may read everything but other functions' bodies, edit `function`, and add declarations
    /// and variables. It sees nothing of what runs on other functions do.
    fn run(&self, function: Function) -> Result;
}

/// What a [`FunctionPass`] does once for each module, with all the rights of a [`ModulePass`].
///
/// Threads and modules share the pass, so steps and runs tell each other things through the module.
/// passmill 0.1.0 refuses a plugin in which a pass has a step.
pub type ModuleStep<P> = fn(&P, Module) -> Result;

/// A pass that works on the whole module.
pub trait ModulePass: Pass {
    /// Runs on a module. It should change only the bodies of [`Module::selected_functions`].
    fn run(&self, module: Module) -> Result;
}

/// What `passmill explain` says of one option.
#[derive(Clone, Copy, Debug)]
pub struct OptionHelp {
    pub(crate) name: &'static str,
    pub(crate) default_value: &'static str,
    pub(crate) help: &'static str,
}

impl OptionHelp {
    /// Describes the option `name`. `default_value` is in TOML, or empty if there is none.
    pub const fn new(name: &'static str, default_value: &'static str, help: &'static str) -> Self {
        Self {
            name,
            default_value,
            help,
        }
    }
}

/// Exports the crate's passes, each marked `function` or `module`. Use it once, at the root.
///
/// `export_plugin!(function Shrink, module Instrument);`
#[macro_export]
macro_rules! export_plugin {
    ($($kind:ident $pass:ty),+ $(,)?) => {
        /// The entry by which passmill loads this plugin.
        #[unsafe(export_name = concat!("passmill_plugin_", env!("CARGO_CRATE_NAME")))]
        pub static PASSMILL_PLUGIN: $crate::__private::LibHeader = {
            struct ThisPlugin;
            impl $crate::__private::Plugin for ThisPlugin {
                const CRATE_NAME: &'static str = env!("CARGO_CRATE_NAME");
                const VERSION: &'static str = env!("CARGO_PKG_VERSION");
                fn passes() -> ::std::vec::Vec<$crate::__private::ExportedPass> {
                    ::std::vec![$($crate::__private::ExportedPass::$kind::<$pass>()),+]
                }
            }
            $crate::__private::header::<ThisPlugin>()
        };
    };
}
