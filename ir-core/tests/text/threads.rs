//! Results do not depend on the number of threads.

use crate::{print, try_read};

/// Several jobs' worth of functions, which all add to the shared tables.
fn large_module(faulty: &[usize]) -> String {
    let padding = "-".repeat(200);
    let functions = (0..2000).rev().map(|n| {
        let (kind, ty) = (n % 13, if faulty.contains(&n) { "oops" } else { "i32" });
        format!(
            "define {ty} @f{n}() \"kind\"=\"{kind}\" {{ ; {padding}
               %r = call i32 @llvm.later.{kind}(ptr novel blockaddress(@f{kind}, %1)), !note !{{i32 {n}, !{{i32 {kind}}}}}
               br label %1
               ret i32 %r\n}}\n!{n} = !{{ptr @f{n}}}\n"
        )
    });
    functions.collect()
}

fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count)
        .build()
        .unwrap()
        .install(work)
}

#[test]
fn output_and_warnings_are_the_same() {
    let source = large_module(&[]);
    let round_trip = || {
        try_read(&source)
            .map(|parsed| (print(&parsed.module), parsed.warnings))
            .unwrap()
    };
    let serial = on_threads(1, round_trip);
    assert_eq!(
        serial
            .1
            .iter()
            .map(|warning| warning.offset)
            .collect::<Vec<_>>(),
        [source.find("novel").unwrap()]
    );
    for count in [2, 7] {
        assert!(on_threads(count, round_trip) == serial);
    }
}

#[test]
fn the_first_error_in_the_file_is_reported() {
    let source = large_module(&[1300, 900, 500, 3]);
    for count in [1, 2, 7] {
        let error = on_threads(count, || try_read(&source).err()).unwrap();
        assert_eq!(Some(error.offset), source.find("@f1300"));
    }
}
