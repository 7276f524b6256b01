//! `PassmillResult`: a report in C's types. A null one reads as an empty misuse.

use std::ffi::{CString, c_char, c_int};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::ptr;

use passmill::{ErrorKind, Report};

const OK: c_int = 0;
const FAILURE: c_int = 1;
const USAGE: c_int = 2;

/// Why a call has no output.
pub(crate) enum Failure {
    Mill(passmill::Error),
    /// An argument is not as the header says.
    Misuse(String),
    Panic,
}

impl From<passmill::Error> for Failure {
    fn from(error: passmill::Error) -> Self {
        Self::Mill(error)
    }
}

/// `PassmillResult`.
pub(crate) struct Outcome {
    status: c_int,
    /// Both end in a zero byte.
    output: Vec<u8>,
    printed: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
    remarks: Vec<Remark>,
    counters: Vec<Counter>,
}

/// A `const char *` that owns its string, or is null.
#[repr(transparent)]
struct Text(*mut c_char);

#[repr(C)]
struct Diagnostic {
    severity: Text,
    message: Text,
    text: Text,
    file: Text,
    line: u32,
    column: u32,
}

#[repr(C)]
struct Remark {
    kind: Text,
    pass: Text,
    message: Text,
    function: Text,
    file: Text,
    line: u32,
    column: u32,
    input_line: u32,
}

#[repr(C)]
struct Counter {
    pass: Text,
    name: Text,
    value: u64,
}

impl Outcome {
    pub(crate) fn new(result: Result<Report, Failure>) -> Self {
        match result {
            Ok(report) => Self::of_report(OK, report),
            Err(Failure::Mill(error)) => match error.kind() {
                ErrorKind::Usage => Self::of_report(USAGE, error.report().clone()),
                _ => Self::of_report(FAILURE, error.report().clone()),
            },
            Err(Failure::Misuse(message)) => Self::of_error(USAGE, &message),
            Err(Failure::Panic) => Self::of_error(FAILURE, "passmill panicked, which is a bug"),
        }
    }

    fn of_error(status: c_int, message: &str) -> Self {
        let error = Diagnostic {
            severity: Text::new("error"),
            message: Text::new(message),
            text: Text::new(format_args!("error: {message}")),
            file: Text::optional(None),
            line: 0,
            column: 0,
        };
        Self {
            diagnostics: vec![error],
            ..Self::of_report(status, Report::default())
        }
    }

    fn of_report(status: c_int, mut report: Report) -> Self {
        let diagnostics = report.diagnostics.iter().map(|it| Diagnostic {
            severity: Text::new(it.severity),
            message: Text::new(&it.message),
            text: Text::new(it),
            file: Text::optional(it.file.as_deref()),
            line: it.line.unwrap_or(0),
            column: it.column.unwrap_or(0),
        });
        let remarks = report.remarks.iter().map(|it| Remark {
            kind: Text::new(it.kind),
            pass: Text::new(&it.pass),
            message: Text::new(&it.message),
            function: Text::optional(it.function.as_deref()),
            file: Text::optional(it.file.as_deref()),
            line: it.line.unwrap_or(0),
            column: it.column.unwrap_or(0),
            input_line: it.input_line.unwrap_or(0),
        });
        let counters = report.counters.iter().map(|it| Counter {
            pass: Text::new(&it.pass),
            name: Text::new(&it.name),
            value: it.value,
        });
        for bytes in [&mut report.output, &mut report.printed] {
            bytes.reserve_exact(1);
            bytes.push(0);
        }
        Self {
            status,
            diagnostics: diagnostics.collect(),
            remarks: remarks.collect(),
            counters: counters.collect(),
            output: report.output,
            printed: report.printed,
        }
    }
}

impl Text {
    /// A zero byte, which a name in IR may hold, is shown as IR spells it.
    fn new(text: impl Display) -> Self {
        let text = CString::new(text.to_string().replace('\0', "\\00"));
        Self(text.unwrap_or_default().into_raw())
    }

    fn optional(text: Option<&str>) -> Self {
        text.map_or(Self(ptr::null_mut()), Self::new)
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: it came from `into_raw`, and C sees it as constant.
            drop(unsafe { CString::from_raw(self.0) });
        }
    }
}

type Size<'a> = Option<&'a mut MaybeUninit<usize>>;

fn lend(terminated: Option<&[u8]>, size: Size<'_>) -> *const c_char {
    let terminated = terminated.unwrap_or(b"\0");
    if let Some(size) = size {
        size.write(terminated.len() - 1);
    }
    terminated.as_ptr().cast()
}

// SAFETY: each exported name is the header's, and starts with `passmill_`.
#[unsafe(no_mangle)]
extern "C" fn passmill_result_status(result: Option<&Outcome>) -> c_int {
    result.map_or(USAGE, |result| result.status)
}

#[unsafe(no_mangle)]
extern "C" fn passmill_result_output(result: Option<&Outcome>, size: Size<'_>) -> *const c_char {
    lend(result.map(|result| &*result.output), size)
}

#[unsafe(no_mangle)]
extern "C" fn passmill_result_printed(result: Option<&Outcome>, size: Size<'_>) -> *const c_char {
    lend(result.map(|result| &*result.printed), size)
}

#[unsafe(no_mangle)]
extern "C" fn passmill_result_diagnostic(
    result: Option<&Outcome>,
    index: usize,
) -> Option<&Diagnostic> {
    result?.diagnostics.get(index)
}

#[unsafe(no_mangle)]
extern "C" fn passmill_result_remark(result: Option<&Outcome>, index: usize) -> Option<&Remark> {
    result?.remarks.get(index)
}

#[unsafe(no_mangle)]
extern "C" fn passmill_result_counter(result: Option<&Outcome>, index: usize) -> Option<&Counter> {
    result?.counters.get(index)
}

#[unsafe(no_mangle)]
extern "C" fn passmill_result_free(result: Option<Box<Outcome>>) {
    drop(result);
}
