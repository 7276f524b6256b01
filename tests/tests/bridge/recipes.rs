//! The recipes of docs/builds.md for ccache and distcc.

use std::fs::{self, Permissions};
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::PermissionsExt;
use std::process::Child;
use std::thread;
use std::time::Duration;

use passmill_tests::artifacts::{Profile, driver, project_plugin};
use passmill_tests::{Result, Run, Suite, tool};

use crate::cc::covered;
use crate::setup::{Setup, counts};

const CONFIG: &str = "plugin = [{ path = 'plugin.so' }]\npipeline.default.passes = ['coverage']\n";

pub(crate) fn add(suite: Suite) -> Suite {
    suite
        .test(ccache_hits_until_an_input_changes)
        .test(distcc_compiles_on_a_worker)
}

/// A folder with the script `passmill-clang` and all that it needs. Any user may read it, since a
/// worker that starts as root becomes another.
fn with_script() -> Result<Setup> {
    let setup = covered(22, "end")?;
    setup.configure(CONFIG)?;
    fs::copy(
        project_plugin(Profile::CURRENT, "examples", "coverage")?,
        setup.path("plugin.so"),
    )?;
    let (config, passmill, clang) = (
        setup.path("config.toml"),
        setup.path("passmill"),
        setup.llvm.path("clang")?,
    );
    let script = format!(
        "#!/bin/sh\nexport PASSMILL_CONFIG={config:?}\nexec {passmill:?} cc --distributed {clang:?} \"$@\"\n"
    );
    setup.write("script", &script)?;
    // Another process writes them, so that no child of ours holds them open as they start.
    for (from, to) in [
        (driver(), "passmill"),
        ("script".as_ref(), "passmill-clang"),
    ] {
        setup
            .command(tool("install")?)
            .arg(from)
            .arg(to)
            .succeed()?;
    }
    fs::set_permissions(setup.path(""), Permissions::from_mode(0o755))?;
    Ok(setup)
}

fn ccache_hits_until_an_input_changes() -> Result<()> {
    let (ccache, setup) = (tool("ccache")?, with_script()?);
    // Says whether that was a hit, and whether the object counts.
    let compile = || -> Result<(bool, bool)> {
        let mut ccache = setup.command(ccache.clone());
        ccache
            .env("CCACHE_DIR", "cache")
            .env("CCACHE_STATSLOG", "log");
        ccache.env(
            "CCACHE_COMPILERCHECK",
            "%compiler% --version; ./passmill cc --digest",
        );
        ccache
            .args(["./passmill-clang", "-O2", "-MD", "-c", "twice.c"])
            .succeed()?;
        let is_hit = setup.read("log")?.contains("_cache_hit");
        let is_counted = setup.read("twice.o")?.contains("coverage");
        assert!(setup.read("twice.d")?.contains("plugin.so"));
        ["log", "twice.o", "twice.d"]
            .iter()
            .try_for_each(|name| fs::remove_file(setup.path(name)))?;
        Ok((is_hit, is_counted))
    };
    assert_eq!([compile()?, compile()?], [(false, true), (true, true)]);
    fs::File::options()
        .append(true)
        .open(setup.path("plugin.so"))?
        .write_all(b"\0")?;
    assert_eq!([compile()?, compile()?], [(false, true), (true, true)]);
    setup.configure(&CONFIG.replace("'coverage'", ""))?;
    assert_eq!([compile()?, compile()?], [(false, false), (true, false)]);
    Ok(())
}

/// A distccd that ends with this value.
struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn distcc_compiles_on_a_worker() -> Result<()> {
    let (distcc, distccd, setup) = (tool("distcc")?, tool("distccd")?, with_script()?);
    let compiler = setup.path("passmill-clang");
    setup.write("allowed", &format!("{}\n", compiler.display()))?;
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?
        .local_addr()?
        .port();
    let mut worker = setup.command(distccd);
    worker
        .env_remove("PASSMILL_CONFIG")
        .env("DISTCC_CMDLIST", setup.path("allowed"));
    worker.args([
        "--daemon",
        "--no-detach",
        "--no-fork",
        "--log-stderr",
        "--log-level=info",
    ]);
    worker.args([
        "--listen=127.0.0.1",
        "--allow=127.0.0.1",
        &format!("--port={port}"),
    ]);
    let mut worker = Worker(
        worker
            .stderr(fs::File::create(setup.path("log"))?)
            .spawn()?,
    );
    while !setup.read("log")?.contains("listening on") {
        anyhow::ensure!(worker.0.try_wait()?.is_none(), "{}", setup.read("log")?);
        thread::sleep(Duration::from_millis(10));
    }

    for source in ["main.c", "twice.c"] {
        let mut distcc = setup.command(distcc.clone());
        distcc
            .env("DISTCC_HOSTS", format!("127.0.0.1:{port}"))
            .env("DISTCC_DIR", setup.path(""));
        distcc
            .env("DISTCC_FALLBACK", "0")
            .env("DISTCC_SKIP_LOCAL_RETRY", "1");
        distcc
            .arg(&compiler)
            .args(["-O2", "-MD", "-c", source])
            .succeed()?;
    }
    assert!(
        setup.read("log")?.contains("COMPILE_OK"),
        "{}",
        setup.read("log")?
    );
    assert!(setup.read("twice.d")?.contains("plugin.so"));
    setup.alone("main.o twice.o -o program")?.succeed()?;
    assert_eq!(counts(&setup.run("program")?.stderr, "twice"), ["1"]);
    Ok(())
}
