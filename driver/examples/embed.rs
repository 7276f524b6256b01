//! Runs a plugin's pass on a file, in this process: `embed PLUGIN PASS FILE`.

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;
use std::{env, fs, io};

use passmill::{Input, Mill, Options};

fn main() -> ExitCode {
    let Ok([_, plugin, pass, file]) = <[String; 4]>::try_from(Vec::from_iter(env::args())) else {
        eprintln!("usage: embed PLUGIN PASS FILE");
        return ExitCode::from(2);
    };
    match run(&plugin, &pass, &file) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(plugin: &str, pass: &str, file: &str) -> Result<(), Box<dyn Error>> {
    // A real program keeps its mill, and shares it between threads.
    let mill = Mill::builder().plugin(plugin).build()?;
    let options = Options::new().passes([pass]).remarks(true);
    let report = mill.run(Input::named(file, &fs::read(file)?), &options)?;
    for diagnostic in &report.diagnostics {
        eprintln!("{diagnostic}");
    }
    for remark in &report.remarks {
        eprintln!("{}: {}", remark.kind, remark.message);
    }
    for counter in &report.counters {
        eprintln!("{}: {} = {}", counter.pass, counter.name, counter.value);
    }
    Ok(io::stdout().write_all(&report.output)?)
}
