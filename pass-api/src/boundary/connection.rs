//! The host's tables, and the context of the pass that this thread is running.

use std::cell::Cell;
use std::path::PathBuf;
use std::ptr::{self, NonNull};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use bstr::ByteSlice;
use passmill_abi::{
    AliasTable, AttributesTable, BuildTable, Bytes, Context, EditTable, EffectsTable, Host, Level,
    MeaningTable, MetadataTable, Need, PointersTable, ReadTable, ReportTable, RewritesTable,
    SetupTable, SimplifyTable, StabilityTable, Table, TransformTable,
};

use crate::options::Origin;

/// The host's tables. Those that the first release lacks are optional, so that a plugin needs no
/// newer host merely because it was built on a newer SDK.
pub(crate) struct Tables {
    pub(crate) setup: SetupTable,
    pub(super) read: ReadTable,
    pub(super) edit: EditTable,
    pub(super) build: BuildTable,
    pub(super) attributes: AttributesTable,
    pub(super) metadata: MetadataTable,
    pub(super) meaning: MeaningTable,
    pub(super) transform: TransformTable,
    pub(super) report: ReportTable,
    pub(super) stability: Option<StabilityTable>,
    pub(super) effects: Option<EffectsTable>,
    pub(super) interprocedural: Option<passmill_abi::InterproceduralTable>,
    pub(super) alias: Option<AliasTable>,
    pub(super) simplify: Option<SimplifyTable>,
    pub(super) rewrites: Option<RewritesTable>,
    pub(super) pointers: Option<PointersTable>,
    pub(super) files: Option<passmill_abi::FilesTable>,
    pub(super) instrument: Option<passmill_abi::InstrumentTable>,
    pub(super) retype: Option<passmill_abi::RetypeTable>,
}

/// A pass in progress.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) context: NonNull<Context>,
    pub(super) tables: &'static Tables,
}

static HOST: AtomicPtr<Host> = AtomicPtr::new(ptr::null_mut());
static TABLES: OnceLock<Tables> = OnceLock::new();

thread_local! {
    static RUN: Cell<Option<Run>> = const { Cell::new(None) };
}

/// Asks the host for its tables. `None` means that it has refused the plugin.
///
/// # Safety
///
/// `host` must be what the host passed to `init`.
pub(crate) unsafe fn connect(host: *const Host) -> Option<()> {
    HOST.store(host.cast_mut(), Ordering::Release);
    let tables = Tables {
        setup: require()?,
        read: require()?,
        edit: require()?,
        build: require()?,
        attributes: require()?,
        metadata: require()?,
        meaning: require()?,
        transform: require()?,
        report: require()?,
        stability: query(Need::OPTIONAL),
        effects: query(Need::OPTIONAL),
        interprocedural: query(Need::OPTIONAL),
        alias: query(Need::OPTIONAL),
        simplify: query(Need::OPTIONAL),
        rewrites: query(Need::OPTIONAL),
        pointers: query(Need::OPTIONAL),
        files: query(Need::OPTIONAL),
        instrument: query(Need::OPTIONAL),
        retype: query(Need::OPTIONAL),
    };
    // Built-in plugins share this crate, and get the same tables.
    TABLES.get_or_init(|| tables);
    Some(())
}

fn require<T: Table>() -> Option<T> {
    query(Need::REQUIRED)
}

fn query<T: Table>(need: Need) -> Option<T> {
    let host = host()?.as_ptr();
    let layout = ptr::from_ref(T::LAYOUT).cast();
    // SAFETY: a host lives for ever, and answers with null or with a table of this layout.
    unsafe {
        let table = ((*host).query)(host, Bytes::new(T::NAME.as_bytes()), need, layout);
        table.cast::<T>().as_ref().copied()
    }
}

/// The host. It stays a pointer because its private state follows the fields that we know.
pub(crate) fn host() -> Option<NonNull<Host>> {
    NonNull::new(HOST.load(Ordering::Acquire))
}

pub(crate) fn tables() -> &'static Tables {
    TABLES.get().expect("the host calls `init` first")
}

/// Passes a log event or a panic's message to the host.
pub(crate) fn report(level: Level, target: &str, message: &str) {
    let Some(host) = host() else { return };
    let (target, message) = (
        Bytes::new(target.as_bytes()),
        Bytes::new(message.as_bytes()),
    );
    // SAFETY: a host lives for ever, and both texts outlive the call.
    unsafe { (host.as_ref().report)(host.as_ptr(), level, target, message) }
}

/// Claims an option of the running `create` as a file. `None` if the host cannot do it.
pub(crate) fn input_file(option: Origin) -> Option<PathBuf> {
    let (host, files) = (host()?, tables().files?);
    // SAFETY: the option is one that the host is lending, and the answer is copied at once.
    let path = unsafe {
        (files.input_file)(host.as_ptr(), ptr::with_exposed_provenance(option.0)).as_slice()
    };
    (!path.is_empty()).then(|| path.to_path_lossy().into_owned())
}

/// Lets handles on this thread use `context` while `pass` runs.
///
/// # Safety
///
/// `context` must be the host's, and valid until this returns.
pub(crate) unsafe fn with_context<T>(context: *mut Context, pass: impl FnOnce() -> T) -> T {
    /// Also when the pass unwinds, no handle may find its context afterwards.
    struct Restore(Option<Run>);
    impl Drop for Restore {
        fn drop(&mut self) {
            RUN.set(self.0);
        }
    }
    let run = NonNull::new(context).map(|context| Run {
        context,
        tables: tables(),
    });
    let _restore = Restore(RUN.replace(run));
    pass()
}

/// The pass that this thread is running. Its context is valid until the caller returns.
#[inline]
pub(super) fn current() -> Run {
    RUN.get()
        .expect("the IR can be used only while a pass runs, and only on that thread")
}

/// Whether this thread is running a pass.
pub(crate) fn is_running() -> bool {
    RUN.get().is_some()
}
