//! A pass with its options.

use std::cell::RefCell;
use std::ffi::c_void;

use bumpalo::Bump;
use passmill_abi::{
    Bytes, BytesList, Context, Handle, Host, OptionKind, OptionValue, OptionValueList, Status,
};
use serde_json::{Map, Value};

use super::files::{self, FileOption, FolderOf};
use super::watchdog::Watchdog;
use super::{Pass, fault, text};
use crate::diagnostic::Diagnostic;
use crate::process::death;

pub(super) type Create = unsafe extern "C" fn(*const OptionValue, *mut *mut c_void) -> Status;
pub(super) type Run = unsafe extern "C" fn(*mut Context, *const c_void, Handle) -> Status;
pub(super) type Destroy = unsafe extern "C" fn(*mut c_void);

/// A pass that is ready to run.
#[derive(Debug)]
pub(crate) struct Instance {
    pass: &'static Pass,
    state: *mut c_void,
    files: Vec<FileOption>,
}

// SAFETY: the ABI obliges a plugin to let threads share an instance.
unsafe impl Send for Instance {}
// SAFETY: as above.
unsafe impl Sync for Instance {}

/// Why a pass refuses its options.
#[derive(Debug, Default)]
pub(crate) struct OptionError {
    /// The keys and indices that lead to the value at fault. Empty if it is about them all.
    pub(crate) path: Vec<String>,
    pub(crate) message: String,
    /// A word that is none of the valid ones, and those.
    pub(crate) unknown: Option<(String, Vec<String>)>,
    /// Whether the plugin is to blame, not the user.
    pub(crate) is_fault: bool,
}

thread_local! {
    /// What the plugin has said in the `create` that is running, and about which value.
    static REJECTION: RefCell<Option<(*const OptionValue, OptionError)>> =
        const { RefCell::new(None) };
}

impl Pass {
    /// Has the plugin check `options` and make an instance of them.
    pub(crate) fn instantiate(
        &'static self,
        options: &Map<String, Value>,
        folder_of: FolderOf<'_>,
    ) -> Result<Instance, OptionError> {
        let valid = || self.options.iter().map(|option| &option.name);
        if let Some(key) = options.keys().find(|key| valid().all(|name| name != *key)) {
            return Err(OptionError {
                path: vec![key.clone()],
                message: format!("unknown option `{key}`"),
                unknown: Some((key.clone(), valid().cloned().collect())),
                is_fault: false,
            });
        }
        let (mut state, mut files) = (std::ptr::null_mut(), Vec::new());
        if let Some(create) = self.create {
            let arena = Bump::new();
            let options = Value::Object(options.clone());
            let root = lower(&arena, None, &options);
            REJECTION.take();
            // SAFETY: `root` and all that it points to outlive the call.
            let create = || unsafe { create(&root, &mut state) };
            let create = || self.guard(" while reading its options", create);
            let (status, panic);
            // SAFETY: as above.
            ((status, panic), files) = unsafe { files::claimed_by(&root, folder_of, create) };
            if status != Status::OK {
                // SAFETY: `root` is what `lower` made, and its arena is still there.
                return Err(unsafe { self.option_error(&root, status, &panic) });
            }
        }
        Ok(Instance {
            pass: self,
            state,
            files,
        })
    }

    fn guard<T>(&'static self, occasion: &str, call: impl FnOnce() -> T) -> (T, fault::PanicNote) {
        let call = || (call(), fault::take_panic());
        fault::guard_threads(&self.label, || {
            Watchdog::guard_one(&self.label, occasion, self.plugin.timeout, call)
        })
    }

    /// # Safety
    ///
    /// The views in `root` must describe readable memory.
    unsafe fn option_error(
        &self,
        root: &OptionValue,
        status: Status,
        panic: &fault::PanicNote,
    ) -> OptionError {
        let mut error = OptionError::default();
        if status == Status::PANICKED {
            error.message = format!("{} panicked while reading its options{panic}", self.label);
            error.is_fault = true;
        } else if let Some((culprit, rejection)) = REJECTION.take() {
            error = rejection;
            // SAFETY: the caller vouches for `root`.
            error.path = unsafe { path_to(root, culprit) }.unwrap_or_default();
        } else {
            error.message = "the pass refuses its options, and does not say why".to_owned();
        }
        error
    }
}

impl Instance {
    pub(crate) fn pass(&self) -> &'static Pass {
        self.pass
    }

    /// The options that name files which the pass reads.
    pub(crate) fn files(&self) -> &[FileOption] {
        &self.files
    }

    /// Runs the pass on `subject`. Call it within a [`fault::guard`].
    ///
    /// # Safety
    ///
    /// `context` must be what the host's tables expect.
    pub(crate) unsafe fn run(&self, context: *mut Context, subject: Handle) -> Status {
        // SAFETY: `state` is from this pass's `create`, and the caller vouches for the rest.
        unsafe { (self.pass.run)(context, self.state, subject) }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        const OCCASION: &str = " while being freed";
        let Some(destroy) = self.pass.destroy else {
            return;
        };
        // SAFETY: `state` is from this pass's `create`, and no run is using it.
        let ((), panic) = self.pass.guard(OCCASION, || unsafe { destroy(self.state) });
        if panic.is_reported() {
            let message = format!("{} panicked{OCCASION}{panic}", self.pass.label);
            match crate::process::is_ours() {
                true => death::die(&[&message]),
                false => Diagnostic::warning(message).emit(),
            }
        }
    }
}

/// The result points into `arena`, `key` and `value`.
fn lower(arena: &Bump, key: Option<&str>, value: &Value) -> OptionValue {
    let mut option = OptionValue {
        key: key.map_or(Bytes::NULL, |key| Bytes::new(key.as_bytes())),
        ..OptionValue::default()
    };
    match value {
        Value::Bool(truth) => (option.kind, option.integer) = (OptionKind::BOOLEAN, *truth as i64),
        Value::String(text) => {
            (option.kind, option.text) = (OptionKind::STRING, Bytes::new(text.as_bytes()));
        }
        // JSON has null for a float that is not finite.
        Value::Number(_) | Value::Null => match value.as_i64() {
            Some(integer) => (option.kind, option.integer) = (OptionKind::INTEGER, integer),
            None => {
                (option.kind, option.real) = (OptionKind::REAL, value.as_f64().unwrap_or(f64::NAN))
            }
        },
        Value::Array(items) => {
            let items = items.iter().map(|item| lower(arena, None, item));
            option.kind = OptionKind::ARRAY;
            option.children = OptionValueList::new(arena.alloc_slice_fill_iter(items));
        }
        Value::Object(table) => {
            let items = table
                .iter()
                .map(|(key, item)| lower(arena, Some(key), item));
            option.kind = OptionKind::TABLE;
            option.children = OptionValueList::new(arena.alloc_slice_fill_iter(items));
        }
    }
    option
}

/// # Safety
///
/// The views in `value` must describe readable memory.
unsafe fn path_to(value: &OptionValue, culprit: *const OptionValue) -> Option<Vec<String>> {
    if std::ptr::eq(value, culprit) {
        return Some(Vec::new());
    }
    // SAFETY: the caller vouches for the views, which include those of the children.
    unsafe {
        let mut children = value.children.as_slice().iter().enumerate();
        children.find_map(|(index, child)| {
            let mut path = path_to(child, culprit)?;
            match value.kind {
                OptionKind::TABLE => path.insert(0, text(child.key)),
                _ => path.insert(0, index.to_string()),
            }
            Some(path)
        })
    }
}

/// # Safety
///
/// The views must describe readable memory.
pub(super) unsafe extern "C" fn reject_option(
    _: *const Host,
    option: *const OptionValue,
    message: Bytes,
    found: Bytes,
    choices: BytesList,
) {
    // SAFETY: pointers from a plugin are trusted.
    let error = unsafe {
        let choices = choices.as_slice().iter().map(|&choice| text(choice));
        OptionError {
            message: text(message),
            unknown: (found.length != 0 || choices.len() != 0)
                .then(|| (text(found), choices.collect())),
            ..OptionError::default()
        }
    };
    REJECTION.with_borrow_mut(|first| _ = first.get_or_insert((option, error)));
}
