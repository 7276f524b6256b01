//! Numbers for loading plugins, and for setting up, running and hearing from passes.

use abi_stable::StableAbi;

/// How a call into a plugin ended. Whatever is not `OK` is a failure.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Status(pub u32);
super::choices!(Status {
    /// It worked.
    OK = 0,
    /// It failed. The plugin should have told the host why.
    FAILED = 1,
    /// It panicked, and has reported the message at [`Level::PANIC`].
    PANICKED = 2,
});

/// Whether a plugin can do without a table.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Need(pub u32);
super::choices!(Need {
    /// A host without the table must refuse the plugin.
    REQUIRED = 0,
    /// The plugin works without it.
    OPTIONAL = 1,
});

/// How much a log event matters. From `ERROR` to `TRACE` each level is more verbose.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Level(pub u32);
super::choices!(Level {
    /// No event is wanted.
    OFF = 0,
    /// Something is wrong.
    ERROR = 1,
    /// Something may be wrong.
    WARN = 2,
    /// Progress.
    INFO = 3,
    /// Detail for the plugin's author.
    DEBUG = 4,
    /// Every step.
    TRACE = 5,
    /// The message and place of a panic on this thread. The host keeps it, and shows it if the
    /// call then returns [`Status::PANICKED`] or the process aborts.
    PANIC = 100,
});

/// What a pass runs on. A host refuses a kind that it does not know.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct PassKind(pub u32);
super::choices!(PassKind {
    /// The whole module, once.
    MODULE = 1,
    /// Each selected function that has a body, several at once.
    ///
    /// It may read and edit that function, and read all else but other functions' bodies. It may
    /// make types, constants and metadata, and add and edit declarations and variables of its
    /// own. Runs on other functions see none of this: when all have ended, the additions join the
    /// module in function order, and declarations of one name become one. So do equal strings that
    /// are private, constant and `unnamed_addr`.
    FUNCTION = 2,
});

/// How a pass wants to be run. A host refuses a flag that it does not know.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct PassFlags(pub u32);
super::bits!(PassFlags {
    /// It also runs on `optnone` functions, as instrumentation must.
    REQUIRED = 1 << 0,
    /// A function pass is also run on the module, before its runs on functions, and may then do
    /// all that a module pass may. The runs see what it has done, and work on the functions that
    /// it has added too. No handle lasts from a step to a run. See `Property::MODULE_STEP`.
    STEP_BEFORE = 1 << 2,
    /// The same after its runs, when their additions have joined the module.
    STEP_AFTER = 1 << 3,
});

/// The type of an option's value.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct OptionKind(pub u32);
super::choices!(OptionKind {
    /// True or false, as 1 or 0 in `integer`.
    BOOLEAN = 1,
    /// The number in `integer`.
    INTEGER = 2,
    /// The number in `real`.
    REAL = 3,
    /// The UTF-8 in `text`.
    STRING = 4,
    /// The values in `children`.
    ARRAY = 5,
    /// The values in `children`, each under its `key`.
    TABLE = 6,
});

/// What a remark tells the user.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RemarkKind(pub u32);
super::choices!(RemarkKind {
    /// The pass changed something.
    APPLIED = 1,
    /// The pass left something, and why.
    MISSED = 2,
    /// A fact that the pass found.
    NOTE = 3,
    /// Something that the user should see even without asking for remarks.
    WARNING = 4,
});
