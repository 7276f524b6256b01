//! `foreach-expand` on file tests, on kernels that are built and run, and on Android's own tests.

mod launch;
mod pointers;
mod renderscript;

use std::process::Command;

use passmill_tests::{Result, Suite, passmill, plugin};

const NAME: &str = "foreach-expand";

fn main() {
    let suite = launch::add_tests(Suite::for_plugin(NAME));
    renderscript::add_tests(pointers::add_tests(suite)).run()
}

/// A command that expands standard input with the plugin's shared library and these options.
fn expander(options: &[&str]) -> Result<Command> {
    let mut command = passmill();
    command
        .args(["run", "-", "--passes", NAME, "--plugin"])
        .arg(plugin(NAME)?);
    for option in options {
        command.arg("--set").arg(format!("{NAME}.{option}"));
    }
    Ok(command)
}
