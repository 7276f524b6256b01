//! What must hold for any input. The fuzz target checks the same.

use passmill_bitcode::{ReadOptions, modules, read, write};
use passmill_ir::text;
use passmill_ir::verify::verify_module;

/// Nothing panics on the driver's way with a file, and each error has a place in it. Says whether
/// every module is valid.
pub(crate) fn check(file: &[u8]) -> bool {
    let is_refused = |error: passmill_bitcode::ReadError| {
        assert!(error.offset().is_some_and(|at| at <= file.len()), "{error}");
        false
    };
    let sources = match modules(file) {
        Ok(sources) => sources,
        Err(error) => return is_refused(error),
    };
    sources.iter().all(|source| {
        let reader = source.open(&ReadOptions::default());
        let module = match reader.and_then(|reader| reader.finish()) {
            Ok(parsed) => parsed.module,
            Err(error) => return is_refused(error),
        };
        let report = verify_module(&module);
        // A fault is shown at its line in the text, so a module is printed whether it is valid or not.
        let printed = text::to_bytes(&module);
        let options = text::ReadOptions {
            llvm: module.tables.dialect.stated_llvm,
            pointers: Some(module.tables.dialect.pointers),
        };
        // What its own LLVM does not read, such as 13's mixed pointers under 15, gets a warning.
        let as_any_llvm = |error| match report.readers.unread.is_empty() {
            true => Err(error),
            false => text::read(&printed, &text::ReadOptions::default()),
        };
        match text::read(&printed, &options).or_else(as_any_llvm) {
            Ok(again) => drop(verify_module(&again.module)),
            Err(error) => assert!(
                !report.is_valid(),
                "the text of a valid module is refused: {} at `{:.200}`",
                error.message,
                String::from_utf8_lossy(&printed[error.offset.saturating_sub(80)..]),
            ),
        }
        if let Some(Ok(written)) = report.is_valid().then(|| write(&module)) {
            let again = read(&written.to_vec(), &ReadOptions::default());
            assert_eq!(again.err(), None, "our own bitcode is refused");
        }
        report.is_valid()
    })
}
