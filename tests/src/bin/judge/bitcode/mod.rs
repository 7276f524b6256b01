//! Judges the reading and writing of bitcode. passmill itself runs with no LLVM on `PATH`.

mod compilers;
mod corpus;
pub(crate) mod oracle;
mod server;
mod tally;
pub(crate) mod trial;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use passmill_tests::artifacts::{Profile, driver_with};

use trial::Direction;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    inputs: Inputs,

    /// The conversions to judge; all by default
    #[arg(long, global = true, value_enum, value_delimiter = ',')]
    only: Vec<Direction>,

    /// Build the driver with optimisation
    #[arg(long, global = true)]
    release: bool,

    /// Judge this passmill, and build none
    #[arg(long, global = true, value_name = "PATH", conflicts_with = "release")]
    driver: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Inputs {
    /// Each file of text IR, under each LLVM that assembles it
    Corpus(corpus::Args),
    /// What real compilers write, and whether real tools take what passmill makes of it
    Compilers(compilers::Args),
    /// Any files of bitcode
    Files(compilers::Files),
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let driver = match (self.driver, self.release) {
            (Some(driver), _) => std::path::absolute(driver)?,
            (None, true) => driver_with(Profile::Release)?,
            (None, false) => driver_with(Profile::CURRENT)?,
        };
        let directions = match &self.only[..] {
            [] => Direction::value_variants(),
            chosen => chosen,
        };
        let court = compilers::Court {
            driver: &driver,
            directions,
            tally: tally::Tally::default(),
        };
        match self.inputs {
            Inputs::Compilers(args) => args.execute(court),
            Inputs::Files(args) => args.execute(court),
            Inputs::Corpus(args) => args.execute(&driver, directions),
        }
    }
}
