//! Names the plugin that crashes or calls `exit`, and ends the process with status 1.
//!
//! Nothing can be saved by then. No output is half written, because no plugin runs meanwhile.
//! The library installs no handler, and has here only the message of a panic.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{c_int, c_void};
use std::fmt::{self, Display};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering};

use crate::diagnostic::{Diagnostic, printable};
use crate::process::death::{die, handle};

/// A call into a plugin that has not returned yet.
struct Call<'a> {
    /// Who is called, as the subject of a sentence.
    label: &'a str,
    /// What for, such as " in function `@f`".
    occasion: &'a str,
    panic: RefCell<Option<String>>,
    /// The first call that the host has refused, which is the likely cause of a crash after it.
    refusal: OnceCell<String>,
}

thread_local! {
    /// With no destructor and a constant start, a signal handler may read these.
    static CALL: Cell<*const Call<'static>> = const { Cell::new(ptr::null()) };
    static IS_HOST_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// The label of a running pass, which is blamed for a thread that the host does not know.
static RUNNING: AtomicPtr<String> = AtomicPtr::new(ptr::null_mut());

/// The process in which only a plugin would call `exit`, or 0. A plugin's child is another.
static GUARDED_PROCESS: AtomicU32 = AtomicU32::new(0);

const SIGNALS: [(c_int, &str); 6] = [
    (libc::SIGSEGV, "segmentation fault"),
    (libc::SIGBUS, "bus error"),
    (libc::SIGILL, "illegal instruction"),
    (libc::SIGTRAP, "trap"),
    (libc::SIGFPE, "arithmetic fault"),
    (libc::SIGABRT, "aborted"),
];

/// What each of `SIGNALS` did before, which still holds for a crash of the host's own.
static FORMER_ACTIONS: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

/// Runs `foreign`, and blames `label` if the process crashes or exits meanwhile.
pub(crate) fn guard<T>(label: &str, occasion: &str, foreign: impl FnOnce() -> T) -> T {
    struct Restore(*const Call<'static>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CALL.set(self.0);
        }
    }

    if crate::process::is_ours() {
        FORMER_ACTIONS.get_or_init(install);
    }
    IS_HOST_THREAD.set(true);
    let call = Call {
        label,
        occasion,
        panic: RefCell::new(None),
        refusal: OnceCell::new(),
    };
    let _restore = Restore(CALL.replace(ptr::from_ref(&call).cast()));
    foreign()
}

/// Blames `label` for a fault on any thread that the pass starts while `pass` runs.
pub(crate) fn guard_threads<T>(label: &'static String, pass: impl FnOnce() -> T) -> T {
    IS_HOST_THREAD.set(true);
    let label = ptr::from_ref(label).cast_mut();
    RUNNING.store(label, Ordering::Release);
    let result = pass();
    let _ = RUNNING.compare_exchange(label, ptr::null_mut(), Ordering::AcqRel, Ordering::Relaxed);
    result
}

/// Makes it a fault to call `exit` while `command` runs, even between calls into plugins. A thread
/// that a plugin has left running may do so at any time.
pub(crate) fn guard_process<T>(command: impl FnOnce() -> T) -> T {
    struct Ended;
    impl Drop for Ended {
        fn drop(&mut self) {
            GUARDED_PROCESS.store(0, Ordering::Release);
        }
    }

    GUARDED_PROCESS.store(std::process::id(), Ordering::Release);
    let _ended = Ended;
    command()
}

/// Shows as `: MESSAGE` if the plugin has reported a panic, else as nothing.
#[derive(Debug)]
pub(crate) struct PanicNote(Option<String>);

impl PanicNote {
    pub(super) fn is_reported(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn into_message(self) -> Option<String> {
        self.0
    }
}

impl Display for PanicNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|message| write!(f, ": {message}"))
    }
}

/// The last panic that the plugin has reported within the current [`guard`].
pub(crate) fn take_panic() -> PanicNote {
    PanicNote(with_call(|call| call.panic.take()).flatten())
}

/// Keeps why a call was refused, in case the plugin does not live to return.
pub(crate) fn keep_refusal(message: &str) {
    with_call(|call| _ = call.refusal.get_or_init(|| printable(message)));
}

pub(super) fn keep_panic(message: String) {
    match CALL.get().is_null() {
        // A thread of the plugin's own: no call will return that could show the message.
        true => Diagnostic::warning(format!("a plugin's thread panicked: {message}")).emit(),
        false => _ = with_call(|call| call.panic.replace(Some(printable(&message)))),
    }
}

fn with_call<T>(action: impl FnOnce(&Call<'_>) -> T) -> Option<T> {
    // SAFETY: the pointer is set only while its `guard` is on this thread's stack.
    unsafe { CALL.get().as_ref() }.map(action)
}

/// Returns only if no plugin is to blame.
fn blame(verb: &str, separator: &str, cause: &str) {
    with_call(|call| {
        // This is also how the SDK ends a pass under `panic = "abort"`.
        if let Some(refusal) = call.refusal.get() {
            die(&[call.label, " failed", call.occasion, ": ", refusal]);
        }
        let panic = call.panic.try_borrow();
        match panic.as_ref().ok().and_then(|panic| panic.as_deref()) {
            Some(panic) if cause == "aborted" => {
                die(&[call.label, " panicked", call.occasion, ": ", panic])
            }
            _ => die(&[call.label, verb, call.occasion, separator, cause]),
        }
    });
    // SAFETY: the pointer is null or comes from a `&'static String`.
    let running = unsafe { RUNNING.load(Ordering::Acquire).as_ref() };
    if let Some(label) = running.filter(|_| !IS_HOST_THREAD.get()) {
        die(&[label, verb, " on another thread", separator, cause]);
    }
}

fn install() -> [libc::sigaction; SIGNALS.len()] {
    #[cfg(target_os = "linux")]
    unsafe extern "C" {
        fn at_quick_exit(handler: extern "C" fn()) -> c_int;
    }
    // SAFETY: the handlers are async-signal-safe.
    unsafe {
        libc::atexit(on_exit);
        #[cfg(target_os = "linux")]
        at_quick_exit(on_exit);
        SIGNALS.map(|(signal, _)| handle(signal, on_signal))
    }
}

extern "C" fn on_exit() {
    blame_for_ending(" called `exit`");
}

/// Returns only if the command has ended, or this is a plugin's child.
fn blame_for_ending(verb: &str) {
    if GUARDED_PROCESS.load(Ordering::Acquire) == std::process::id() {
        blame(verb, "", "");
        die(&["a plugin", verb, " on a thread of its own"]);
    }
}

/// Stands in for `_exit` and its like, with a `verb` that says which.
#[cfg(feature = "cli")]
pub fn exit_at_once(verb: &str, status: c_int) -> ! {
    blame_for_ending(verb);
    crate::process::death::end_process(status)
}

/// # Safety
///
/// `info` and `context` must be those of a signal.
unsafe extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    let Some(index) = SIGNALS.iter().position(|&(known, _)| known == signal) else {
        return;
    };
    let is_access = matches!(signal, libc::SIGSEGV | libc::SIGBUS);
    // SAFETY: the kernel passes a valid `siginfo_t` and `ucontext_t`.
    let (address, stack) = unsafe { ((*info).si_addr() as usize, stack_pointer(context)) };
    match is_access && stack.is_some_and(|stack| stack.abs_diff(address) < 1 << 16) {
        true => blame(" crashed", ": ", "stack overflow"),
        false => blame(" crashed", ": ", SIGNALS[index].1),
    }
    // SAFETY: both are async-signal-safe, and all zeros is the default action.
    unsafe {
        let former = FORMER_ACTIONS.get().map(|former| former[index]);
        libc::sigaction(
            signal,
            &former.unwrap_or(std::mem::zeroed()),
            ptr::null_mut(),
        );
        // A bad access happens again when we return, with its address.
        if !is_access {
            libc::raise(signal);
        }
    }
}

/// # Safety
///
/// `context` must be the `ucontext_t` of a signal.
#[allow(
    unreachable_code,
    unused_variables,
    reason = "it depends on the target"
)]
unsafe fn stack_pointer(context: *mut c_void) -> Option<usize> {
    // SAFETY: the caller vouches for the pointer.
    let registers = unsafe { &(*context.cast::<libc::ucontext_t>()).uc_mcontext };
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    return Some(registers.gregs[libc::REG_RSP as usize] as usize);
    #[cfg(all(target_os = "linux", target_arch = "aarch64"))]
    return Some(registers.sp as usize);
    None
}
