//! A plugin that uses the C header compiles as C99 and as C++, and runs.

use std::process::Command;

use anyhow::{Result, ensure};
use passmill_tests::{Run, passmill, repository, tool};

pub(crate) fn serves_c_and_cpp() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (compiler, language, standard) in [("cc", "c", "c99"), ("c++", "c++", "c++11")] {
        let library = folder.path().join(format!("lib{standard}.so"));
        Command::new(tool(compiler)?)
            .args(["-x", language, &format!("-std={standard}")])
            .args(["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"])
            .args(["-shared", "-fPIC", "-fvisibility=hidden", "-", "-I"])
            .arg(repository().join("pass-api/abi/include"))
            .arg("-o")
            .arg(&library)
            .succeed_with(include_str!("refuse.c"))?;
        let outcome = passmill()
            .args(["run", "-", "--passes=refuse", "--plugin"])
            .arg(library)
            .outcome_with("define void @f() {\n  ret void\n}\n")?;
        ensure!(outcome.status.code() == Some(1), "{outcome:?}");
        let expected = "not this one: f meets i7 -1";
        ensure!(outcome.stderr.contains(expected), "{}", outcome.stderr);
    }
    Ok(())
}
