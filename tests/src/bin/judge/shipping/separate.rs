//! A driver with no bundled pass runs plugins from other builds, side by side.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use passmill_tests::Run;
use passmill_tests::artifacts::{Profile, build, isolated, project_plugin};

use super::{KERNEL, ensure_folds};

const CONFIG: &str = r#"
[[plugin]]
path = "casts.so"
[[plugin]]
path = "counter.so"
[pipeline.default]
passes = ["generic-cast-to-ptr", "opcode-counter"]
"#;

pub(crate) fn execute() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let place = |name: &str| folder.path().join(name);
    let bare = [
        "--workspace",
        // Naming `passmill` below would turn on its dependency, which asks for the passes.
        "--exclude=passmill-python",
        "--no-default-features",
        "--features=passmill/cli",
        "--bin=passmill",
    ];
    fs::copy(build(Profile::Dev, &bare, "passmill")?, place("passmill"))?;
    let package = "passmill-generic-cast-to-ptr";
    let casts = build(Profile::Release, &["--package", package], package)?;
    fs::copy(casts, place("casts.so"))?;
    let counter = project_plugin(Profile::Dev, "examples", "opcode-counter")?;
    fs::copy(counter, place("counter.so"))?;
    fs::write(place("two.toml"), CONFIG)?;

    let run = || {
        let mut command = isolated(Command::new(place("passmill")));
        command.args(["run", "-"]);
        command
    };
    let unloaded = run()
        .arg("--passes=generic-cast-to-ptr")
        .outcome_with(KERNEL)?;
    ensure!(unloaded.status.code() == Some(2), "the pass is built in");
    let counts = ensure_folds(run().arg("--config").arg(place("two.toml")))?;
    ensure!(
        counts.contains("2 ADDR_SPACE_CAST"),
        "the new cast was not counted:\n{counts}"
    );
    println!("a driver with no bundled pass ran a release and a dev plugin");
    Ok(())
}
