//! `--dump-dir`: the IR after each pass, and what is needed to run a failing pass again.

use std::path::{self, Path};

use serde_json::json;

use super::PassRun;
use super::dump_folder::{CONFIG, DumpFolder, SCRIPT, SCRIPT_START};
use crate::error::{Error, Result};
use crate::files::{Care, Output, create_folder};
use crate::plugin::Origin;

/// The dumps of one input.
pub(super) struct Dump {
    folder: DumpFolder,
    care: Care,
    /// The name of the file that holds the IR as it is now.
    latest: String,
}

impl Dump {
    pub(super) fn new(folder: DumpFolder, care: Care) -> Result<Self> {
        folder.clear()?;
        Ok(Self {
            folder,
            care,
            latest: String::new(),
        })
    }

    /// Saves the module as it is after the `run`th pass, or before the first.
    pub(super) fn save(&mut self, run: usize, name: &str, text: &[u8]) -> Result<()> {
        self.latest = format!("{run:03}-{name}.ll");
        if run > 0 {
            return self.write(&self.latest, &[text]);
        }
        create_folder(&self.folder.path)?;
        self.write(&self.latest, &[text, self.folder.list().as_bytes()])
    }

    /// Writes a script that runs just this pass again. It is written beforehand, since a pass that
    /// crashes leaves no chance to.
    pub(super) fn prepare_for_failure(&self, run: &PassRun<'_>) -> Result<()> {
        let config = toml::to_string(&lone_pass_config(run))
            .map_err(|cause| Error::failure(format_args!("cannot write {CONFIG}: {cause}")))?;

        let program = std::env::current_exe().unwrap_or_else(|_| "passmill".into());
        let program = shlex::bytes::try_quote(program.as_os_str().as_encoded_bytes())
            .map_err(Error::failure)?;
        let timeout = run
            .timeout
            .map(|limit| format!(" --timeout {}", limit.as_secs_f64()));
        // The names of passes, and so of dumps, hold nothing that a shell would interpret.
        let arguments = format!(
            " run {} --config {CONFIG} -o /dev/null{}{} \"$@\"\n",
            self.latest,
            timeout.unwrap_or_default(),
            if run.checks_meaning {
                " --check-meaning"
            } else {
                ""
            },
        );
        self.write(SCRIPT, &[SCRIPT_START, &program, arguments.as_bytes()])?;
        self.write(CONFIG, &[config.as_bytes()])
    }

    /// The command that runs the failing pass again.
    pub(super) fn command(&self) -> String {
        let script = self.folder.path.join(SCRIPT);
        format!(
            "sh {}",
            shlex::try_quote(&script.to_string_lossy()).unwrap_or_default()
        )
    }

    /// Removes the script, as no pass has failed.
    pub(super) fn succeed(&self) {
        // The output is written by now, and a script that stays does no harm.
        let _ = self.remove_script();
    }

    pub(super) fn remove_script(&self) -> Result<()> {
        self.folder.remove_script()
    }

    fn write(&self, name: &str, parts: &[&[u8]]) -> Result<()> {
        let output = Output::File(self.folder.path.join(name));
        output.write_with(self.care, |file| {
            parts.iter().try_for_each(|part| file.write_all(part))
        })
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
        config["plugin"] = json!([{ "path": absolute(library) }]);
    }
    // A function must pass every filter, which only nested pipelines can say.
    let mut step = json!({ "pass": pass.full_name(), "options": movable_options(run) });
    for (depth, filter) in run.filters.iter().enumerate() {
        let name = format!("filtered-{depth}");
        config["pipeline"][&name] = json!({ "passes": [step] });
        step = json!({ "pipeline": name, "functions": filter.written });
    }
    config["pipeline"]["default"] = json!({ "passes": [step] });
    config
}

/// The options of a run, with paths that hold in any folder.
fn movable_options(run: &PassRun<'_>) -> serde_json::Value {
    let mut options = json!(run.options);
    for file in run.instance.files() {
        let value = file
            .keys
            .iter()
            .fold(&mut options, |value, key| match key.parse::<usize>() {
                Ok(index) if value.is_array() => &mut value[index],
                _ => &mut value[key],
            });
        *value = absolute(&file.path).into();
    }
    options
}

fn absolute(path: &Path) -> String {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    path.to_string_lossy().into_owned()
}
