//! From the caller's pointers to Rust's types.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::slice;

use passmill::Input;

use crate::result::Failure;

/// Null, or strings up to a null.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub(crate) struct Strings(*const *const c_char);

impl Strings {
    /// # Safety
    ///
    /// The list and its strings must be readable for `'a`.
    pub(crate) unsafe fn read<'a>(self) -> Vec<&'a [u8]> {
        if self.0.is_null() {
            return Vec::new();
        }
        // SAFETY: the caller vouches for each place up to the null.
        let pointers = (0..).map(|index| unsafe { *self.0.add(index) });
        let pointers = pointers.take_while(|pointer| !pointer.is_null());
        // SAFETY: and for the strings.
        let strings = pointers.map(|pointer| unsafe { CStr::from_ptr(pointer) });
        strings.map(CStr::to_bytes).collect()
    }
}

/// `PassmillInput`.
#[repr(C)]
pub(crate) struct RawInput {
    data: *const u8,
    size: usize,
    name: *const c_char,
}

/// What a [`RawInput`] points to.
pub(crate) struct Lent<'a> {
    name: Option<Cow<'a, str>>,
    bytes: &'a [u8],
}

impl Lent<'_> {
    pub(crate) fn as_input(&self) -> Input<'_> {
        (self.name.as_deref()).map_or(self.bytes.into(), |name| Input::named(name, self.bytes))
    }
}

/// # Safety
///
/// `first` must be null or the start of `count` inputs, which with all that they point to are
/// readable for `'a`.
pub(crate) unsafe fn inputs<'a>(
    first: *const RawInput,
    count: usize,
) -> Result<Vec<Lent<'a>>, Failure> {
    // SAFETY: the caller vouches for the name and the data.
    let lend = |input: &RawInput| unsafe {
        Ok(Lent {
            name: (!input.name.is_null()).then(|| CStr::from_ptr(input.name).to_string_lossy()),
            bytes: items(input.data, input.size, "data")?,
        })
    };
    // SAFETY: and for the inputs.
    let inputs = unsafe { items(first, count, "input") }?;
    inputs.iter().map(lend).collect()
}

/// # Safety
///
/// `first` must be null or the start of `count` items that are readable for `'a`.
unsafe fn items<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    let first = required((!first.is_null()).then_some(first), name)?;
    // SAFETY: the caller vouches for the items.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// The argument `name`, which must not be null.
pub(crate) fn required<T>(argument: Option<T>, name: &str) -> Result<T, Failure> {
    argument.ok_or_else(|| Failure::Misuse(format!("`{name}` is NULL")))
}
