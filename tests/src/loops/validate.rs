//! Finds arguments with which a function ends soon and does nothing undefined.
//!
//! No counter depends on memory or on the hash. Those only skip accesses or end the function
//! early, so a run that ignores them does all that a real one can.

use fastrand::Rng;

use super::syntax::{Function, Place, REACH, Statement, Term};

const TRIES: usize = 48;
const WANTED: usize = 12;
/// Enough for a counter of 8 bits to go round.
const MAX_ITERATIONS: u32 = 300;

/// Valid values of `a`, `b` and `c`. There are none unless some make the function loop.
pub(super) fn arguments(function: &Function, rng: &mut Rng) -> Vec<[i64; 3]> {
    let (mut found, mut has_looped) = (Vec::new(), false);
    for _ in 0..TRIES {
        let arguments = candidate(rng);
        let mut run = Run {
            function,
            arguments,
            variables: vec![0; function.variables.len()],
            iterations: 0,
        };
        // Runs with no or one iteration are easy to find, and get only half of the places.
        let is_valid = run.block(&function.body).is_some();
        if is_valid && (run.iterations > 1 || found.len() < WANTED / 2) {
            has_looped |= run.iterations > 2;
            found.push(arguments);
        }
        if found.len() == WANTED {
            break;
        }
    }
    if has_looped { found } else { Vec::new() }
}

/// Two numbers close to each other and to zero or the limit of a type, and a small one.
fn candidate(rng: &mut Rng) -> [i64; 3] {
    const CENTRES: [i64; 7] = [1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << 31, 1 << 32, i64::MIN];
    let centre = *CENTRES.get(rng.usize(..2 * CENTRES.len())).unwrap_or(&0);
    let distance = if rng.bool() {
        rng.i64(-1..=2)
    } else {
        rng.i64(0..=24)
    };
    let offset = if rng.bool() {
        -distance - 1
    } else {
        rng.i64(-12..=12)
    };
    let a = centre.wrapping_add(offset);
    [a, a.wrapping_add(distance), rng.i64(-2..=6)]
}

enum Flow {
    Next,
    Break,
}

/// Each method answers `None` for undefined behaviour or too long a run.
struct Run<'a> {
    function: &'a Function,
    arguments: [i64; 3],
    variables: Vec<i128>,
    iterations: u32,
}

impl Run<'_> {
    fn block(&mut self, statements: &[Statement]) -> Option<Flow> {
        for statement in statements {
            if let Flow::Break = self.statement(statement)? {
                return Some(Flow::Break);
            }
        }
        Some(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Option<Flow> {
        match statement {
            Statement::Assign(variable, term) => {
                self.variables[*variable] =
                    self.function.variables[*variable].wrap(self.term(term)?);
            }
            Statement::Mix(term) | Statement::MayReturn(term) => _ = self.term(term)?,
            Statement::Read(place) | Statement::Write(place) => _ = self.index(place)?,
            Statement::Sometimes(statement) => return self.statement(statement),
            Statement::BreakIf(condition) if self.term(condition)? != 0 => {
                return Some(Flow::Break);
            }
            Statement::BreakIf(_) => {}
            Statement::Loop(lp) => {
                let mut goes_on = !lp.tests_first || self.term(&lp.condition)? != 0;
                while goes_on {
                    self.count_iteration()?;
                    goes_on = matches!(self.block(&lp.body)?, Flow::Next)
                        && self.term(&lp.condition)? != 0;
                }
            }
            Statement::Walk {
                from,
                to,
                comparison,
                step,
            } => {
                let (mut index, end) = (self.index(from)?, within_reach(self.term(to)?)?);
                while apply(comparison, index, end)? != 0 {
                    self.count_iteration()?;
                    index = within_reach(index + step)?;
                }
            }
        }
        Some(Flow::Next)
    }

    fn count_iteration(&mut self) -> Option<()> {
        self.iterations += 1;
        (self.iterations <= MAX_ITERATIONS).then_some(())
    }

    fn index(&self, place: &Place) -> Option<i128> {
        within_reach(self.term(&place.index)?)
    }

    fn term(&self, term: &Term) -> Option<i128> {
        match term {
            Term::Constant(number) => Some(*number),
            Term::Argument(index) => Some(self.arguments[*index].into()),
            Term::Variable(index) => Some(self.variables[*index]),
            Term::Cast(ty, term) => Some(ty.wrap(self.term(term)?)),
            Term::Binary(ty, operator, operands) => {
                let left = ty.wrap(self.term(&operands[0])?);
                let exact = apply(operator, left, ty.wrap(self.term(&operands[1])?))?;
                (!ty.is_signed || ty.wrap(exact) == exact).then(|| ty.wrap(exact))
            }
        }
    }
}

fn within_reach(index: i128) -> Option<i128> {
    (index.abs() <= REACH).then_some(index)
}

fn apply(operator: &str, left: i128, right: i128) -> Option<i128> {
    Some(match operator {
        "+" => left + right,
        "-" => left - right,
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        "&" | "&&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "min" => left.min(right),
        "max" => left.max(right),
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        "<=" => (left <= right).into(),
        ">" => (left > right).into(),
        ">=" => (left >= right).into(),
        _ => unreachable!("no program has `{operator}`"),
    })
}
