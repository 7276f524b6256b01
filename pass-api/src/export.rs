//! The entries by which the host describes, makes and runs a plugin's passes.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use abi_stable::StableAbi;
use abi_stable::library::{CheckTypeLayout, LibHeader, RootModuleResult};
use abi_stable::prefix_type::{PrefixRefTrait, PrefixTypeTrait};
use abi_stable::std_types::ROk;
use passmill_abi::{
    Bytes, BytesList, Context, Handle, Host, OfferedTable, OptionInfo, OptionInfoList, OptionKind,
    OptionValue, PassFlags, PassInfo, PassKind, PassList, PassesTable, PluginEntry, PluginInfo,
    Property, Root, RootRef, Status, Table,
};

use crate::boundary::{calls, connection, logging, panics};
use crate::input_file::with_files_of;
use crate::ir::Entity;
use crate::options::{self, Content, Origin, Rejection, Setting};
use crate::{Function, FunctionPass, Module, ModulePass, OptionHelp, Pass, Result};

/// A crate's passes.
pub trait Plugin: 'static {
    /// The crate's name.
    const CRATE_NAME: &'static str;
    /// The crate's version.
    const VERSION: &'static str;
    /// The passes.
    fn passes() -> Vec<ExportedPass>;
}

/// A pass as the host sees it.
#[derive(Debug)]
pub struct ExportedPass(PassInfo);

impl ExportedPass {
    /// Exports a function pass.
    pub fn function<P: FunctionPass>() -> Self {
        unsafe extern "C" fn run<P: FunctionPass>(
            cx: *mut Context,
            pass: *const c_void,
            subject: Handle,
        ) -> Status {
            // SAFETY: the host passes its context and what `create::<P>` made.
            unsafe { run_pass(cx, pass, |pass: &P| run_or_step(pass, subject)) }
        }
        let info = describe_pass::<P>();
        Self(PassInfo {
            kind: PassKind::FUNCTION,
            flags: info.flags
                | PassFlags::STEP_BEFORE.only_if(P::BEFORE.is_some())
                | PassFlags::STEP_AFTER.only_if(P::AFTER.is_some()),
            run: Some(run::<P>),
            ..info
        })
    }

    /// Exports a module pass.
    pub fn module<P: ModulePass>() -> Self {
        unsafe extern "C" fn run<P: ModulePass>(
            cx: *mut Context,
            pass: *const c_void,
            subject: Handle,
        ) -> Status {
            // SAFETY: the host passes its context and what `create::<P>` made.
            unsafe { run_pass(cx, pass, |pass: &P| pass.run(Module::wrap(subject))) }
        }
        Self(PassInfo {
            kind: PassKind::MODULE,
            run: Some(run::<P>),
            ..describe_pass::<P>()
        })
    }
}

fn run_or_step<P: FunctionPass>(pass: &P, subject: Handle) -> Result {
    let module = Module::current();
    if subject != module.handle() {
        return pass.run(Function::wrap(subject));
    }
    let step = match PassFlags(module.number(Property::MODULE_STEP) as u32) {
        PassFlags::STEP_BEFORE => P::BEFORE,
        _ => P::AFTER,
    };
    step.map_or(Ok(()), |step| step(pass, module))
}

/// The static that the loader looks for.
pub const fn header<P: Plugin>() -> LibHeader {
    // SAFETY: `root` returns a `RootRef`, as the type argument says.
    unsafe { LibHeader::from_constructor::<RootRef>(root::<P>, CheckTypeLayout::Yes) }
}

/// The entry points, for a host that is linked with the plugin.
pub fn entry<P: Plugin>() -> &'static PluginEntry {
    const {
        &PluginEntry {
            init,
            query: query::<P>,
        }
    }
}

static IS_GUEST: AtomicBool = AtomicBool::new(false);

/// Says that this copy of the SDK is linked into a program whose panic hook and `tracing`
/// subscriber are its own affair.
pub fn leave_process_alone() {
    IS_GUEST.store(true, Ordering::Relaxed);
}

extern "C" fn root<P: Plugin>() -> RootModuleResult {
    let entry = entry::<P>();
    let root = Root { entry }.leak_into_prefix().to_prefix_ref();
    // SAFETY: the header casts this back to the `RootRef` that it was made for.
    ROk(unsafe { root.cast() })
}

unsafe extern "C" fn init(host: *const Host) -> Status {
    panics::guard(|| {
        // SAFETY: this is `init`, and `host` its argument.
        if unsafe { connection::connect(host) }.is_none() {
            return Status::FAILED;
        }
        if !IS_GUEST.load(Ordering::Relaxed) {
            panics::install_hook();
            logging::install();
        }
        Status::OK
    })
}

unsafe extern "C" fn query<P: Plugin>(name: Bytes) -> OfferedTable {
    // SAFETY: the host lends the name for the call.
    if unsafe { name.as_slice() } != PassesTable::NAME.as_bytes() {
        return OfferedTable {
            table: ptr::null(),
            layout: ptr::null(),
        };
    }
    let table = const {
        &PassesTable {
            describe: describe::<P>,
        }
    };
    OfferedTable {
        table: ptr::from_ref(table).cast(),
        layout: ptr::from_ref(PassesTable::LAYOUT).cast(),
    }
}

extern "C" fn describe<P: Plugin>() -> PluginInfo {
    let mut info = PluginInfo::default();
    panics::guard(|| {
        let passes: Vec<PassInfo> = P::passes().into_iter().map(|pass| pass.0).collect();
        info = PluginInfo {
            name: forever(P::CRATE_NAME.replace('_', "-").leak()),
            version: forever(P::VERSION),
            passes: PassList::new(passes.leak()),
        };
        Status::OK
    });
    info
}

fn forever(text: &'static str) -> Bytes {
    Bytes::new(text.as_bytes())
}

fn describe_pass<P: Pass>() -> PassInfo {
    let undocumented = (options::keys_of::<P>().iter())
        .filter(|&&key| P::OPTIONS.iter().all(|option| option.name != key))
        .map(|key| OptionHelp::new(key, "", ""));
    let options: Vec<OptionInfo> = (P::OPTIONS.iter().copied().chain(undocumented))
        .map(|option| OptionInfo {
            name: forever(option.name),
            default_value: forever(option.default_value),
            help: forever(option.help),
        })
        .collect();
    PassInfo {
        name: forever(P::NAME),
        summary: forever(P::SUMMARY),
        description: forever(P::DESCRIPTION),
        flags: PassFlags::REQUIRED.only_if(P::REQUIRED),
        options: OptionInfoList::new(options.leak()),
        create: Some(create::<P>),
        destroy: Some(destroy::<P>),
        ..PassInfo::default()
    }
}

unsafe extern "C" fn create<P: Pass>(
    options: *const OptionValue,
    instance: *mut *mut c_void,
) -> Status {
    // SAFETY: the host lends the tree of options, and a place for the instance, for the call.
    panics::guard(|| unsafe {
        let settings = copy_setting(&*options);
        match with_files_of(&settings, || P::deserialize(&settings)) {
            Ok(pass) => {
                *instance = Box::into_raw(Box::new(pass)).cast();
                Status::OK
            }
            Err(rejection) => {
                reject(options, &rejection);
                Status::FAILED
            }
        }
    })
}

/// # Safety
///
/// Every view in `option`, at any depth, must be valid.
unsafe fn copy_setting(option: &OptionValue) -> Setting {
    // SAFETY: the caller vouches for the views.
    let string = |text: Bytes| String::from_utf8_lossy(unsafe { text.as_slice() }).into_owned();
    // SAFETY: likewise.
    let children = || unsafe {
        option
            .children
            .as_slice()
            .iter()
            .map(|child| copy_setting(child))
            .collect()
    };
    Setting {
        origin: Origin(ptr::from_ref(option).expose_provenance()),
        key: string(option.key),
        content: match option.kind {
            OptionKind::BOOLEAN => Content::Boolean(option.integer != 0),
            OptionKind::INTEGER => Content::Integer(option.integer),
            OptionKind::REAL => Content::Real(option.real),
            OptionKind::STRING => Content::String(string(option.text)),
            OptionKind::ARRAY => Content::Array(children()),
            OptionKind::TABLE => Content::Table(children()),
            _ => Content::Unknown,
        },
    }
}

/// # Safety
///
/// `rejection` must be of `options`, which the host is still lending.
unsafe fn reject(options: *const OptionValue, rejection: &Rejection) {
    let Some(host) = connection::host() else {
        return;
    };
    let option = rejection
        .origin
        .map_or(options, |origin| ptr::with_exposed_provenance(origin.0));
    let choices: Vec<Bytes> = rejection.choices.iter().copied().map(forever).collect();
    let message = Bytes::new(rejection.message.as_bytes());
    let found = rejection.found.as_bytes();
    let found = if found.is_empty() {
        Bytes::NULL
    } else {
        Bytes::new(found)
    };
    let reject_option = connection::tables().setup.reject_option;
    // SAFETY: `option` is within the host's tree, and every view outlives the call.
    unsafe {
        reject_option(
            host.as_ptr(),
            option,
            message,
            found,
            BytesList::new(&choices),
        )
    }
}

/// # Safety
///
/// `context` must be the host's, and `instance` a live result of `create::<P>`.
unsafe fn run_pass<P: Pass>(
    context: *mut Context,
    instance: *const c_void,
    run: impl FnOnce(&P) -> Result,
) -> Status {
    // SAFETY: the caller vouches for the instance, and `Pass` is `Sync`.
    let pass = unsafe { &*instance.cast::<P>() };
    let run_and_report = || match run(pass) {
        Ok(()) => Status::OK,
        Err(error) => {
            let subject = error.subject().filter(|subject| subject.is_live());
            calls::fail(
                subject.map_or(Handle::NULL, Entity::handle),
                &error.to_string(),
            );
            Status::FAILED
        }
    };
    // SAFETY: the caller vouches for the context.
    panics::guard(|| unsafe { connection::with_context(context, run_and_report) })
}

unsafe extern "C" fn destroy<P: Pass>(instance: *mut c_void) {
    panics::guard(|| {
        // SAFETY: the host passes what `create::<P>` made, once.
        drop(unsafe { Box::from_raw(instance.cast::<P>()) });
        Status::OK
    });
}
