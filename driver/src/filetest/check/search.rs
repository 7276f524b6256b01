//! Finding one pattern in a text, and recording the variables that it defines.
//!
//! POSIX wants the leftmost match, then the longest, then each piece as long as it can be from
//! left to right. The regex crates prefer the first alternative instead, and cannot refer back to
//! a variable of the same line. So they only list where a piece can end, and we choose.

use std::collections::HashMap;
use std::ops::Range;

use bstr::ByteSlice;

use super::numeric::{Format, Numbers};
use super::pattern::{Pattern, Piece};
use super::posix::Regex;

/// What earlier matches have defined.
#[derive(Default)]
pub(super) struct Variables {
    pub(super) texts: HashMap<String, Vec<u8>>,
    pub(super) numbers: Numbers,
}

/// A piece whose variables have been looked up.
enum Step<'a> {
    Text(Vec<u8>),
    Regex(&'a Regex),
    AnyNumber(Box<Regex>),
    /// The text that an earlier step matched.
    Repeat(usize),
}

/// The first match in `text`. An undefined variable is an error.
pub(super) fn find(
    pattern: &Pattern,
    text: &[u8],
    variables: &mut Variables,
) -> Result<Option<Range<usize>>, String> {
    let steps = (0..pattern.pieces.len()).map(|index| step(&pattern.pieces, index, variables));
    let (steps, formats): (Vec<_>, Vec<_>) = steps.collect::<Result<_, _>>()?;
    let Some(bounds) = Search::new(&steps, text).leftmost() else {
        return Ok(None);
    };
    for ((piece, format), ends) in pattern.pieces.iter().zip(formats).zip(bounds.windows(2)) {
        let matched = &text[ends[0]..ends[1]];
        match piece {
            Piece::Define(name, _) => drop(variables.texts.insert(name.clone(), matched.to_vec())),
            Piece::Number(block) => {
                if let Some(name) = block.defines() {
                    let value = format.read(&matched.to_str_lossy())?;
                    variables.numbers.insert(name.to_owned(), (value, format));
                }
            }
            _ => {}
        }
    }
    Ok(Some(bounds[0]..bounds[steps.len()]))
}

fn step<'a>(
    pieces: &'a [Piece],
    index: usize,
    variables: &Variables,
) -> Result<(Step<'a>, Format), String> {
    let step = match &pieces[index] {
        Piece::Text(text) => Step::Text(text.clone()),
        Piece::Regex(regex) | Piece::Define(_, regex) => Step::Regex(regex),
        Piece::Use(name) => {
            let defines = |piece: &Piece| matches!(piece, Piece::Define(own, _) if own == name);
            let repeat = pieces[..index].iter().rposition(defines).map(Step::Repeat);
            repeat
                .or_else(|| variables.texts.get(name).cloned().map(Step::Text))
                .ok_or_else(|| format!("the variable `{name}` is not defined"))?
        }
        Piece::Number(block) => {
            return Ok(match block.evaluate(&variables.numbers)? {
                (format, Some(text)) => (Step::Text(text.into()), format),
                (format, None) => {
                    let regex = Regex::new(format.wildcard().as_bytes())?;
                    (Step::AnyNumber(regex), format)
                }
            });
        }
    };
    Ok((step, Format::default()))
}

/// All that decides how a search goes on: the next step, its place, and the text to be repeated.
type State = (usize, usize, Vec<Range<usize>>);

struct Search<'a> {
    steps: &'a [Step<'a>],
    text: &'a [u8],
    /// Where the match starts, then where each step so far ends.
    bounds: Vec<usize>,
    /// The bounds of the best match from this start.
    best: Option<Vec<usize>>,
    /// Coming to a state again can give nothing better, as longer pieces are tried first.
    seen: rustc_hash::FxHashSet<State>,
}

impl<'a> Search<'a> {
    fn new(steps: &'a [Step<'a>], text: &'a [u8]) -> Self {
        Self {
            steps,
            text,
            bounds: Vec::new(),
            best: None,
            seen: Default::default(),
        }
    }

    fn leftmost(mut self) -> Option<Vec<usize>> {
        let mut start = 0;
        while self.best.is_none() && start <= self.text.len() {
            if let Some(Step::Text(first)) = self.steps.first() {
                start += self.text[start..].find(first)?;
            }
            self.extend(start);
            start += 1;
        }
        self.best
    }

    /// Tries each way to match the remaining steps from `at`.
    fn extend(&mut self, at: usize) {
        let index = self.bounds.len();
        self.bounds.push(at);
        let after = |text: &[u8]| self.text[at..].starts_with(text).then(|| at + text.len());
        let ends = match self.steps.get(index) {
            Some(Step::Text(text)) => Vec::from_iter(after(text)),
            Some(&Step::Repeat(step)) => Vec::from_iter(after(&self.text[self.span(step)])),
            Some(Step::Regex(regex)) => self.new_ends(regex, index, at),
            Some(Step::AnyNumber(regex)) => self.new_ends(regex, index, at),
            None => {
                if self.best.as_ref().is_none_or(|best| best[index] < at) {
                    self.best = Some(self.bounds.clone());
                }
                Vec::new()
            }
        };
        ends.into_iter().rev().for_each(|end| self.extend(end));
        self.bounds.pop();
    }

    fn span(&self, step: usize) -> Range<usize> {
        self.bounds[step]..self.bounds[step + 1]
    }

    fn new_ends(&mut self, regex: &Regex, index: usize, at: usize) -> Vec<usize> {
        let repeated = self.steps[index..].iter().filter_map(|step| match step {
            &Step::Repeat(earlier) if earlier < index => Some(self.span(earlier)),
            _ => None,
        });
        let state = (index, at, repeated.collect());
        if index > 0 && !self.seen.insert(state) {
            return Vec::new();
        }
        regex.ends(self.text, at)
    }
}
