//! Runs the program whose IR is on standard input, as `lli` does.

use std::error::Error;
use std::io::{Read, Write, stdin, stdout};
use std::process::ExitCode;

use passmill_ir::text::{ReadOptions, read};

const MOST_STEPS: u64 = 4_000_000_000;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut text = Vec::new();
    stdin().read_to_end(&mut text)?;
    let module = read(&text, &ReadOptions::default())?.module;
    let execution = passmill_interpret::execute(&module, MOST_STEPS);
    stdout().write_all(&execution.output)?;
    Ok(execution.status?.into())
}
