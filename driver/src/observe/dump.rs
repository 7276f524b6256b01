//! `--dump-dir`: the IR after each pass, and what is needed to run a failing pass again.

use std::path::{self, Path, PathBuf};

use serde_json::json;

use super::PassRun;
use crate::error::{Error, Result};
use crate::files::{Output, create_folder};
use crate::plugin::Origin;

const SCRIPT: &str = "reproduce.sh";
const CONFIG: &str = "reproduce.toml";

/// The folder for one input.
pub(super) struct Dump {
    folder: PathBuf,
    /// The name of the file that holds the IR as it is now.
    latest: String,
}

impl Dump {
    pub(super) fn new(folder: PathBuf) -> Result<Self> {
        create_folder(&folder)?;
        Ok(Self {
            folder,
            latest: String::new(),
        })
    }

    /// Saves the module as it is after the `run`th pass.
    pub(super) fn save(&mut self, run: usize, name: &str, text: &[u8]) -> Result<()> {
        self.latest = format!("{run:03}-{name}.ll");
        self.write(&self.latest, text)
    }

    /// Writes a script that runs just this pass again. It is written beforehand, since a pass that
    /// crashes leaves no chance to.
    pub(super) fn prepare_for_failure(&self, run: &PassRun<'_>) -> Result<()> {
        let config = toml::to_string(&lone_pass_config(run))
            .map_err(|cause| Error::failure(format_args!("cannot write {CONFIG}: {cause}")))?;
        self.write(CONFIG, config.as_bytes())?;

        let program = std::env::current_exe().unwrap_or_else(|_| "passmill".into());
        let program = shlex::bytes::try_quote(program.as_os_str().as_encoded_bytes())
            .map_err(Error::failure)?;
        let timeout = run
            .timeout
            .map(|limit| format!(" --timeout {}", limit.as_secs_f64()));
        // The names of passes, and so of dumps, hold nothing that a shell would interpret.
        let arguments = format!(
            " run {} --config {CONFIG} -o /dev/null{} \"$@\"\n",
            self.latest,
            timeout.unwrap_or_default()
        );
        let start =
            b"#!/bin/sh\ncd -- \"$(dirname -- \"$0\")\" || exit\nunset PASSMILL_PLUGIN_PATH\nexec ";
        self.write(SCRIPT, &[start, &*program, arguments.as_bytes()].concat())
    }

    /// The command that runs the failing pass again.
    pub(super) fn command(&self) -> String {
        let script = self.folder.join(SCRIPT);
        format!(
            "sh {}",
            shlex::try_quote(&script.to_string_lossy()).unwrap_or_default()
        )
    }

    /// Removes the script, as no pass has failed.
    pub(super) fn succeed(&self) {
        for name in [SCRIPT, CONFIG] {
            // It is absent if no pass ran.
            let _ = std::fs::remove_file(self.folder.join(name));
        }
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        Output::File(self.folder.join(name)).write(|file| file.write_all(bytes))
    }
}

/// A configuration whose default pipeline is this one run of a pass.
fn lone_pass_config(run: &PassRun<'_>) -> serde_json::Value {
    let pass = run.instance.pass();
    let mut config = json!({ "whole-program": run.settings.whole_program });
    if let Some(version) = run.settings.llvm {
        config["llvm"] = json!(version);
    }
    if let Some(layout) = run.assumed_layout {
        config["data-layout"] = json!(layout);
    }
    if let Origin::File(library) = &pass.plugin.origin {
        let library = path::absolute(library).unwrap_or_else(|_| Path::to_owned(library));
        config["plugin"] = json!([{ "path": library.to_string_lossy() }]);
    }
    // A function must pass every filter, which only nested pipelines can say.
    let mut step = json!({ "pass": pass.full_name(), "options": run.options });
    for (depth, filter) in run.filters.iter().enumerate() {
        let name = format!("filtered-{depth}");
        config["pipeline"][&name] = json!({ "passes": [step] });
        step = json!({ "pipeline": name, "functions": filter.texts });
    }
    config["pipeline"]["default"] = json!({ "passes": [step] });
    config
}
