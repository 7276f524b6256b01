//! Counts of verdicts.

use std::fmt;

use super::trial::Verdict;

/// The most that our bitcode's size may be, over that of LLVM's.
const SIZE_LIMIT: f64 = 1.1;

#[derive(Default)]
pub(super) struct Tally {
    right: u32,
    refused: u32,
    changed: u32,
    crashed: u32,
    largest_size: Option<f64>,
}

impl Tally {
    /// Counts a verdict, and prints it unless all is well.
    pub(super) fn add(&mut self, what: fmt::Arguments<'_>, verdict: &Verdict) {
        let (count, word, why) = match verdict {
            Verdict::Right(size) => {
                self.right += 1;
                if let Some(size) = size.filter(|&size| size > SIZE_LIMIT) {
                    println!("large: {what}: {size:.2} times LLVM's size");
                }
                if *size > self.largest_size {
                    self.largest_size = *size;
                }
                return;
            }
            Verdict::Impossible => return println!("beyond LLVM too: {what}"),
            Verdict::Refused(why) => (&mut self.refused, "refused", why),
            Verdict::Changed(why) => (&mut self.changed, "changed", why),
            Verdict::Crashed(why) => (&mut self.crashed, "crashed", why),
        };
        *count += 1;
        println!("{word}: {what}: {why}");
    }

    /// Counts whether a tool has made the same of our bitcode as of LLVM's.
    pub(super) fn add_check(&mut self, what: fmt::Arguments<'_>, is_same: bool) {
        match is_same {
            true => self.add(what, &Verdict::Right(None)),
            false => self.add(what, &Verdict::Changed("the results differ".into())),
        }
    }

    fn percent_right(&self) -> f64 {
        let judged = self.right + self.refused + self.changed + self.crashed;
        100.0 * f64::from(self.right) / f64::from(judged.max(1))
    }

    /// Whether nothing went wrong, and at least this percentage is right.
    pub(super) fn holds(&self, percent: f64) -> bool {
        self.changed + self.crashed == 0
            && self.largest_size <= Some(SIZE_LIMIT)
            && self.percent_right() >= percent
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} right, {} refused, {} changed, {} crashed ({:.2}% right)",
            self.right,
            self.refused,
            self.changed,
            self.crashed,
            self.percent_right()
        )?;
        match self.largest_size {
            Some(size) => write!(formatter, ", at most {size:.2} times LLVM's size"),
            None => Ok(()),
        }
    }
}
