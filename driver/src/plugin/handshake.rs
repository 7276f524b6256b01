//! The frozen root: the host and a plugin exchange tables, and the plugin describes its passes.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use abi_stable::StableAbi;
use passmill_abi::{
    Bytes, Host, Level, Need, PassFlags, PassInfo, PassKind, PassesTable, PluginEntry, SetupTable,
    Status, Table,
};
use passmill_host as host;
use tracing::level_filters::LevelFilter;

use super::files::FILES;
use super::{OptionDoc, Origin, Pass, Plugin, Refusal, Scope, fault, instance, layouts, text};
use crate::diagnostic::printable;

/// All plugins get this one host. Which of them is calling is known from the thread.
static HOST: Host = Host { query, report };

static SETUP: SetupTable = SetupTable {
    log_level,
    reject_option: instance::reject_option,
};

thread_local! {
    /// The first reason that `query` has found to refuse the plugin that is starting.
    static REFUSAL: RefCell<Option<Refusal>> = const { RefCell::new(None) };
}

/// A plugin that has started, and its passes.
type Started = (&'static Plugin, &'static [Pass]);

/// Starts a plugin, unless another registry has: the ABI promises it one `init`.
pub(super) fn start(
    entry: &'static PluginEntry,
    origin: &Origin,
    timeout: Option<Duration>,
) -> Result<Started, Refusal> {
    static STARTED: Mutex<Vec<(&PluginEntry, Started)>> = Mutex::new(Vec::new());
    let mut all = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&(_, started)) = all.iter().find(|(known, _)| ptr::eq(*known, entry)) {
        return Ok(started);
    }
    let (plugin, passes) = shake_hands(entry, origin, timeout)?;
    let started = (plugin, &*passes.leak());
    all.push((entry, started));
    Ok(started)
}

fn shake_hands(
    entry: &PluginEntry,
    origin: &Origin,
    timeout: Option<Duration>,
) -> Result<(&'static Plugin, Vec<Pass>), Refusal> {
    REFUSAL.take();
    // SAFETY: the entry has been checked as far as can be, and `HOST` lives for ever.
    let status = unsafe { (entry.init)(&HOST) };
    if let Some(refusal) = REFUSAL.take() {
        return Err(refusal);
    }
    if status != Status::OK {
        return Err(Refusal::Start(fault::take_panic()));
    }
    // SAFETY: the name outlives the call.
    let offered = unsafe { (entry.query)(Bytes::new(PassesTable::NAME.as_bytes())) };
    if offered.table.is_null() {
        return Err(Refusal::TableNotOffered(PassesTable::NAME));
    }
    // SAFETY: a plugin offers a table with its `TypeLayout`, or with null.
    unsafe { layouts::check_table(PassesTable::NAME, PassesTable::LAYOUT, offered.layout) }?;
    // SAFETY: the table has the layout that we expect, and its description lives for ever.
    unsafe {
        let info = ((*offered.table.cast::<PassesTable>()).describe)();
        let plugin: &Plugin = Box::leak(Box::new(Plugin {
            name: text(info.name),
            version: text(info.version),
            origin: origin.clone(),
            timeout,
        }));
        if plugin.name.is_empty() {
            let cause = fault::take_panic();
            return Err(Refusal::Description(format!("it gives no name{cause}")));
        }
        let passes = info.passes.as_slice().iter().map(|info| pass(plugin, info));
        Ok((plugin, passes.collect::<Result<_, _>>()?))
    }
}

/// # Safety
///
/// The views in `info` must describe readable memory.
unsafe fn pass(plugin: &'static Plugin, info: &PassInfo) -> Result<Pass, Refusal> {
    // SAFETY: the caller vouches for the views.
    let (text, options) = unsafe { (|bytes| text(bytes), info.options.as_slice()) };
    let name = text(info.name);
    let refuse = |cause: &str| Refusal::Description(format!("its pass `{name}` {cause}"));
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if name.is_empty() || !name.bytes().all(is_allowed) {
        return Err(refuse("needs a name of letters, digits, `-` and `_`"));
    }
    let kind = match info.kind {
        PassKind::MODULE => Scope::Module,
        PassKind::FUNCTION => Scope::Function,
        _ => return Err(refuse("is of a kind that this passmill does not know")),
    };
    if info.flags.unknown() != PassFlags::NONE {
        return Err(refuse("has a flag that this passmill does not know"));
    }
    let step = |flag, stage| info.flags.contains(flag).then_some(stage);
    let before = step(PassFlags::STEP_BEFORE, host::Stage::Before);
    let after = step(PassFlags::STEP_AFTER, host::Stage::After);
    if kind == Scope::Module && before.or(after).is_some() {
        return Err(refuse(
            "has a step on the module, which only a function pass can",
        ));
    }
    let options = options.iter().map(|option| OptionDoc {
        name: text(option.name),
        default: text(option.default_value),
        help: text(option.help),
    });
    let label = format!(
        "pass `{name}` of plugin `{}` ({})",
        plugin.name, plugin.origin
    );
    Ok(Pass {
        run: info.run.ok_or_else(|| refuse("has no function to run"))?,
        create: info.create,
        destroy: info.create.and(info.destroy),
        summary: text(info.summary),
        description: text(info.description),
        kind,
        stages: before
            .into_iter()
            .chain([host::Stage::Main])
            .chain(after)
            .collect(),
        is_required: info.flags.contains(PassFlags::REQUIRED),
        options: options.collect(),
        plugin,
        label: printable(&label),
        name,
    })
}

unsafe extern "C" fn query(
    _: *const Host,
    name: Bytes,
    need: Need,
    layout: *const c_void,
) -> *const c_void {
    // SAFETY: pointers from a plugin are trusted.
    let name = unsafe { text(name) };
    let offer = host::Offer::if_named(&SETUP, &name)
        .or_else(|| host::Offer::if_named(&FILES, &name))
        .or_else(|| host::table(&name));
    let refusal = match offer {
        // SAFETY: as above.
        Some(offer) => match unsafe { layouts::check_table(&name, offer.layout, layout) } {
            Ok(()) => return offer.table,
            Err(refusal) => refusal,
        },
        None if need == Need::OPTIONAL => return ptr::null(),
        None => Refusal::MissingTable(name),
    };
    REFUSAL.with_borrow_mut(|first| _ = first.get_or_insert(refusal));
    ptr::null()
}

unsafe extern "C" fn report(_: *const Host, level: Level, target: Bytes, message: Bytes) {
    // SAFETY: pointers from a plugin are trusted.
    let (source, message) = unsafe { (printable(&text(target)), printable(&text(message))) };
    match level {
        Level::PANIC => fault::keep_panic(message),
        Level::ERROR => tracing::error!(target: "plugin", "{source}: {message}"),
        Level::WARN => tracing::warn!(target: "plugin", "{source}: {message}"),
        Level::INFO => tracing::info!(target: "plugin", "{source}: {message}"),
        Level::DEBUG => tracing::debug!(target: "plugin", "{source}: {message}"),
        _ => tracing::trace!(target: "plugin", "{source}: {message}"),
    }
}

extern "C" fn log_level(_: *const Host) -> Level {
    match LevelFilter::current() {
        LevelFilter::OFF => Level::OFF,
        LevelFilter::ERROR => Level::ERROR,
        LevelFilter::WARN => Level::WARN,
        LevelFilter::INFO => Level::INFO,
        LevelFilter::DEBUG => Level::DEBUG,
        _ => Level::TRACE,
    }
}
