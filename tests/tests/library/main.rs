//! The library, in this process and from C. `cargo judge library` has Python and a released plugin.

mod c;
mod calls;
mod guest;

use passmill::{Mill, Options};
use passmill_tests::embedding::PASS;
use passmill_tests::{Result, plugin};

/// A mill that has [`PASS`] from its shared library.
fn mill() -> Result<Mill> {
    Ok(Mill::builder().plugin(plugin(PASS)?).build()?)
}

fn passes<const N: usize>(names: [&str; N]) -> Options {
    Options::new().passes(names)
}

/// A module that is large enough for every phase to use threads if it may.
fn large_module() -> String {
    let function = |f: usize| {
        let add = |i: usize| {
            format!(
                "  %v{} = add i64 %v{i}, {i}, !note !{}\n",
                i + 1,
                f * 50 + i
            )
        };
        let adds: String = (0..50).map(add).collect();
        format!("define i64 @f{f}(i64 %v0) {{\n{adds}  ret i64 %v50\n}}\n")
    };
    let nodes = (0..50 * 800).map(|n| format!("!{n} = !{{i32 {n}}}\n"));
    (0..800).map(function).chain(nodes).collect()
}
