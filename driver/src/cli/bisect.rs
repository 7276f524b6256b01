//! `passmill bisect`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anstyle::Style;

use super::choice::{PassArgs, parse_command, parse_seconds};
use super::interrupt::Interrupt;
use super::print_styled;
use crate::config::Config;
use crate::diagnostic::{eprint_bytes, one_line};
use crate::error::Result;
use crate::files::Input;
use crate::isolate::{Bisection, Culprit, Point, Tester};
use crate::observe::ObserveArgs;
use crate::pipeline::{Format, Mill, Stop, Threads, Trials};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file of IR or bitcode
    input: PathBuf,

    /// Gets a file's path as its last argument, and exits with 0 if the file shows the fault
    #[arg(long, value_name = "COMMAND", value_parser = parse_command)]
    test: String,

    /// Count a test that takes longer as showing the fault [default: 10 times the first, or 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    test_timeout: Option<Duration>,

    /// Give the test this form [default: the input's]
    #[arg(long, value_name = "FORM")]
    emit: Option<Format>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    choice: PassArgs,
}

impl Args {
    pub(super) fn execute(self) -> Result<()> {
        let config_file = self.choice.config_file()?;
        let chosen = (self.choice).choose(&Config::parse(config_file.as_ref())?, None)?;
        let mill = Mill {
            plan: &chosen.plan,
            settings: chosen.settings.clone(),
            timeout: self.choice.timeout,
            assumed_layout: chosen.layout.as_ref().map(|layout| layout.text.as_str()),
            stop: None,
            translate_to: None,
            threads: &self.threads,
            observe: &ObserveArgs::default(),
            empty_if_unchanged: false,
        };
        let input = Input::named(&self.input);
        let trials = Trials::new(&mill, &input)?;
        let format = self.emit.unwrap_or(trials.format());
        // Until now Ctrl-C ends a pass that hangs.
        let end = trials.whole().map_err(|error| {
            error.help("for a pipeline that fails, `passmill reduce` finds a small input")
        })?;
        let interrupt = Interrupt::catch()?;
        let bisection = Bisection {
            trials: &trials,
            registry: &chosen.plugins.registry,
            tester: &Tester::of_user(&self.test, &input, self.test_timeout),
            format,
            input: &input.name,
            is_interrupted: &|| interrupt.has_come(),
            note_test: &show_test,
        };
        let culprit = bisection.run(end);
        interrupt.deliver();
        print_styled(&self.describe(&culprit?, format))
    }

    fn describe(&self, culprit: &Culprit, format: Format) -> String {
        const BOLD: Style = Style::new().bold();
        let Culprit {
            bad,
            good,
            function,
            rewrite,
            changes,
        } = culprit;
        let mut text = format!("{BOLD}The fault first shows with ");
        text.extend(
            rewrite
                .iter()
                .map(|(number, _)| format!("rewrite {number} of ")),
        );
        text += &bad.describe_run();
        text.extend(
            function
                .iter()
                .map(|name| format!(", in {}", one_line(name))),
        );
        if bad.limit().functions == Some(0) {
            text += ", even with no function selected";
        }
        if let Some(place) = rewrite.as_ref().and_then(|(_, it)| it.place.as_ref()) {
            text += &format!(", at {}:{}", one_line(&place.file), place.line);
        }
        text += &format!(".{BOLD:#}\n");
        text.extend(changes.iter().map(|change| change.styled()));
        let command = |stop, name| self.command(stop, format!("{name}.{}", format.extension()));
        text += &format!(
            "To write the module with that change:\n  {}\n",
            command(bad, "bad")
        );
        text.extend(
            (good.iter()).map(|good| format!("And without it:\n  {}\n", command(good, "good"))),
        );
        text
    }

    /// The line for a shell that writes the module at `stop`.
    fn command(&self, stop: &Stop, output: String) -> String {
        let program = std::env::args_os().next().unwrap_or("passmill".into());
        let words = [program, "run".into(), self.input.clone().into()].into_iter();
        let words = words.chain(self.choice.words());
        let words = words.chain(stop.words().into_iter().map(OsString::from));
        let words = words.chain(["-o".into(), output.into()]);
        let quote = |word: OsString| shlex::try_quote(&word.to_string_lossy()).map(String::from);
        one_line(&words.flat_map(quote).collect::<Vec<_>>().join(" "))
    }
}

fn show_test(point: Point<'_>, verdict: Option<bool>) {
    let point = match point {
        Point::Input => "the input".to_owned(),
        Point::Stop(stop) => stop.words().join(" "),
        Point::End => "the whole pipeline".to_owned(),
    };
    let verdict = match verdict {
        Some(true) => "fault",
        Some(false) => "good",
        None => "hang",
    };
    eprint_bytes(format!("{verdict:5}  {point}\n").as_bytes());
}
