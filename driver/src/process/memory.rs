//! Running out of memory is an error that names the input, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::{Mutex, PoisonError};

use super::terminal::one_line;
use super::{death, heap, last_words};

static INPUTS: Mutex<Inputs> = Mutex::new(Inputs {
    names: Vec::new(),
    occasion: String::new(),
});

/// The inputs that are being worked on. They share threads, so no one of them is to blame.
struct Inputs {
    names: Vec<String>,
    /// The end of the message, made while there is still memory for it.
    occasion: String,
}

/// Does `work`, and names `input` if memory runs out meanwhile.
pub(crate) fn work_on<T>(input: &str, work: impl FnOnce() -> T) -> T {
    let edit = |edit: &dyn Fn(&mut Vec<String>)| {
        let mut inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
        edit(&mut inputs.names);
        inputs.occasion = match &inputs.names[..] {
            [] => String::new(),
            names => one_line(&format!(" while working on {}", names.join(", "))),
        };
    };
    edit(&|names| names.push(input.to_owned()));
    let result = work();
    edit(&|names| names.retain(|name| name != input));
    result
}

/// The system's allocator, which ends the process with status 1 when it fails.
pub struct Allocator;

// SAFETY: each call goes to `System` as it is, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        run_out();
    }
    heap::note_allocation(block, size);
    block
}

#[cold]
fn run_out() -> ! {
    let inputs = last_words::lock_before_dying(&INPUTS);
    let occasion = inputs.as_ref().map_or("", |inputs| &inputs.occasion);
    death::die(&["out of memory", occasion])
}
