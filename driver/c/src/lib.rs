//! The passmill library for C. `include/libpassmill.h` documents it, and states what each function
//! needs of its pointers.
#![allow(unsafe_code, reason = "this is the ABI boundary")]

mod arguments;
mod keys;
mod result;

use std::ffi::c_char;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use passmill::{Mill, Report};

use arguments::{RawInput, Strings, required};
use result::{Failure, Outcome};

// SAFETY: each exported name is the header's, and starts with `passmill_`.
#[unsafe(no_mangle)]
extern "C" fn passmill_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn passmill_mill_new(settings: Strings, mill: *mut *mut Mill) -> *mut Outcome {
    answer(|| {
        if mill.is_null() {
            return Err(Failure::Misuse("`mill` is NULL".to_owned()));
        }
        // SAFETY: the header asks for a place to write to, and for a list that ends in null.
        unsafe {
            mill.write(ptr::null_mut());
            let built = keys::builder(settings.read())?.build()?;
            mill.write(Box::into_raw(Box::new(built)));
        }
        Ok(Report::default())
    })
}

#[unsafe(no_mangle)]
extern "C" fn passmill_mill_free(mill: Option<Box<Mill>>) {
    let _ = panic::catch_unwind(AssertUnwindSafe(|| drop(mill)));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn passmill_mill_run(
    mill: Option<&Mill>,
    input: *const RawInput,
    options: Strings,
) -> *mut Outcome {
    // SAFETY: the header asks for an input, and for a list that ends in null.
    answer(|| unsafe {
        let (inputs, options) = (arguments::inputs(input, 1)?, keys::options(options.read())?);
        Ok(required(mill, "mill")?.run(inputs[0].as_input(), &options)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn passmill_mill_verify(
    mill: Option<&Mill>,
    input: *const RawInput,
    options: Strings,
) -> *mut Outcome {
    // SAFETY: as for a run.
    answer(|| unsafe {
        let (inputs, options) = (arguments::inputs(input, 1)?, keys::options(options.read())?);
        Ok(required(mill, "mill")?.verify(inputs[0].as_input(), &options)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn passmill_mill_translate(
    mill: Option<&Mill>,
    input: *const RawInput,
    to: u32,
    options: Strings,
) -> *mut Outcome {
    // SAFETY: as for a run.
    answer(|| unsafe {
        let (inputs, options) = (arguments::inputs(input, 1)?, keys::options(options.read())?);
        Ok(required(mill, "mill")?.translate(inputs[0].as_input(), to, &options)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn passmill_mill_link(
    mill: Option<&Mill>,
    inputs: *const RawInput,
    count: usize,
    options: Strings,
) -> *mut Outcome {
    // SAFETY: the header asks for `count` inputs, and for a list that ends in null.
    answer(|| unsafe {
        let (inputs, options) = (
            arguments::inputs(inputs, count)?,
            keys::options(options.read())?,
        );
        Ok(required(mill, "mill")?.link(inputs.iter().map(|it| it.as_input()), &options)?)
    })
}

/// Does the work of a call. No panic gets past.
fn answer(work: impl FnOnce() -> Result<Report, Failure>) -> *mut Outcome {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| Outcome::new(work())));
    let outcome = outcome.unwrap_or_else(|_| Outcome::new(Err(Failure::Panic)));
    Box::into_raw(Box::new(outcome))
}
