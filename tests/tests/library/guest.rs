//! The library as a guest in a program that has its own threads, stacks and hooks.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, panic, thread};

use passmill::{Format, Mill, Options};
use passmill_api::prelude::{
    self as sdk, Function, FunctionPass, Module, ModulePass, Pass, report,
};
use passmill_tests::embedding::{KERNEL, PASS, is_folded};
use passmill_tests::{Result, plugin};
use serde::Deserialize;

use crate::{large_module, mill, passes};

/// Counts functions by the thread that they are on.
#[derive(Deserialize)]
struct Where {}

impl Pass for Where {
    const NAME: &str = "where";
    const SUMMARY: &str = "Counts functions by thread";
}

impl FunctionPass for Where {
    fn run(&self, _: Function) -> sdk::Result {
        let is_mills = thread::current()
            .name()
            .is_some_and(|it| it.starts_with("passmill-"));
        report::count(if is_mills { "mill" } else { "caller" }, 1);
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum How {
    Panic,
    Recurse,
    Count,
}

#[derive(Deserialize)]
struct Act {
    how: How,
    #[serde(skip)]
    runs: AtomicUsize,
}

impl Pass for Act {
    const NAME: &str = "act";
    const SUMMARY: &str = "Does as it is told";
}

impl ModulePass for Act {
    fn run(&self, _: Module) -> sdk::Result {
        fn use_kib(count: u64) -> u64 {
            let frame = std::hint::black_box([1u8; 1024]);
            count.checked_sub(1).map_or(0, use_kib) + u64::from(frame[0])
        }
        let number = match self.how {
            How::Panic => panic!("told to panic"),
            How::Recurse => use_kib(2_000),
            How::Count => self.runs.fetch_add(1, Ordering::Relaxed) as u64 + 1,
        };
        report::count("number", number);
        Ok(())
    }
}

fn act(mill: &Mill, how: &str) -> Result<u64> {
    let options = passes(["act"]).set(format!("act.how={how}"));
    Ok(mill.run(KERNEL, &options)?.counters[0].value)
}

#[test]
fn a_panic_is_an_error_and_the_hook_stays_the_programs() -> Result<()> {
    static SEEN: AtomicUsize = AtomicUsize::new(0);
    let former = panic::take_hook();
    panic::set_hook(Box::new(move |info| match info.payload().downcast_ref() {
        Some(&"told to panic") => _ = SEEN.fetch_add(1, Ordering::Relaxed),
        _ => former(info),
    }));
    let mill = Mill::builder().module_pass::<Act>().build()?;
    let error = act(&mill, "panic").unwrap_err().to_string();
    assert!(
        error.ends_with("(linked in) panicked: told to panic"),
        "{error}"
    );
    assert_eq!(SEEN.load(Ordering::Relaxed), 1);
    assert_eq!(act(&mill, "count")?, 1);
    Ok(())
}

#[test]
fn a_small_stack_is_enough() -> Result<()> {
    let library = plugin(PASS)?;
    let work = || {
        act(
            &Mill::builder()
                .plugin(library)
                .module_pass::<Act>()
                .build()?,
            "recurse",
        )
    };
    let thread = thread::Builder::new().stack_size(32 << 10).spawn(work)?;
    assert_eq!(thread.join().expect("it does not panic")?, 2_001);
    Ok(())
}

#[test]
fn a_mill_keeps_its_own_instances() -> Result<()> {
    let new = || Mill::builder().module_pass::<Act>().build();
    let (first, second) = (new()?, new()?);
    let counts = [&first, &first, &second].map(|mill| act(mill, "count").ok());
    assert_eq!(counts, [1, 2, 1].map(Some));
    Ok(())
}

#[test]
fn two_mills_share_a_plugin_between_threads() -> Result<()> {
    let mills = [mill()?, mill()?];
    let run = |mill: &Mill| mill.run(KERNEL, &passes([PASS])).map(|it| it.output).ok();
    let expected = run(&mill()?);
    assert!(is_folded(str::from_utf8(
        expected.as_deref().unwrap_or_default()
    )?));
    thread::scope(|scope| {
        for mill in mills.iter().cycle().take(8) {
            scope.spawn(|| (0..20).for_each(|_| assert_eq!(run(mill), expected)));
        }
    });
    Ok(())
}

/// It may be another passmill that has it, whose tables it would keep.
#[test]
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the program loads a library")]
fn a_plugin_that_the_program_has_loaded_is_copied_once() -> Result<()> {
    unsafe extern "C" {
        fn dlopen(path: *const std::ffi::c_char, flags: i32) -> *mut u8;
    }
    let folder = tempfile::tempdir()?;
    let library = folder.path().join("casts.so");
    fs::copy(plugin(PASS)?, &library)?;
    let path = std::ffi::CString::new(library.as_os_str().as_encoded_bytes())?;
    // SAFETY: the path ends in a NUL, and the library is ours.
    assert!(!unsafe { dlopen(path.as_ptr(), 1) }.is_null());
    for _ in 0..2 {
        let mill = Mill::builder().plugin(&library).build()?;
        assert!(is_folded(str::from_utf8(
            &mill.run(KERNEL, &passes([PASS]))?.output
        )?));
    }
    let maps = fs::read_to_string("/proc/self/maps")?;
    let is_copy = |line: &&str| line.contains("/passmill-plugin-") && line.contains(" r-xp ");
    assert_eq!(maps.lines().filter(is_copy).count(), 1, "{maps}");
    Ok(())
}

#[test]
fn threads_are_the_mills_and_only_on_request() -> Result<()> {
    let ir = large_module();
    let outputs = [(1, "caller"), (2, "mill")].map(|(threads, place)| -> Result<_> {
        let mill = Mill::builder()
            .function_pass::<Where>()
            .threads(threads)
            .build()?;
        let report = mill.run(
            &ir,
            &passes(["where"]).translate_to(14).format(Format::Bitcode),
        )?;
        let counters = report.counters.iter().filter(|it| it.pass == "where");
        assert_eq!(
            Vec::from_iter(counters.map(|it| (&*it.name, it.value))),
            [(place, 800)]
        );
        let options = Options::new().llvm(14).format(Format::Text);
        Ok(mill.link([&b""[..], &report.output], &options)?.output)
    });
    let [alone, shared] = outputs;
    assert!(alone? == shared?);
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build_global()?;
    Ok(())
}
