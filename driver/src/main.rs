//! The `passmill` command, with what only a program may define.

use passmill::__command::Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> std::process::ExitCode {
    passmill::__command::main()
}

/// These run no handler, so `_exit(0)` in a pass would be a success with no output. The dynamic
/// linker binds a plugin to the program's definitions before the C library's.
#[cfg(all(target_os = "linux", not(target_feature = "crt-static")))]
#[allow(unsafe_code, reason = "this is the loader's guard")]
mod stand_ins {
    use std::ffi::c_int;

    // SAFETY: it has the signature of the C library's, and is async-signal-safe too.
    #[unsafe(no_mangle)]
    extern "C" fn _exit(status: c_int) -> ! {
        passmill::__command::exit_at_once(" called `_exit`", status)
    }

    // SAFETY: as above.
    #[unsafe(export_name = "_Exit")]
    extern "C" fn exit_as_in_c99(status: c_int) -> ! {
        passmill::__command::exit_at_once(" called `_Exit`", status)
    }
}
