//! Makes random functions. Most have some arguments that suit them; the rest are thrown away.

use fastrand::Rng;

use super::syntax::{ARRAYS, Function, Loop, Place, Statement, Term, Type};

const MAX_DEPTH: usize = 3;

pub(super) fn function(rng: &mut Rng) -> Function {
    let mut generator = Generator {
        rng,
        variables: Vec::new(),
        counters: Vec::new(),
    };
    let mut body = Vec::new();
    for _ in 0..generator.pick(&[1, 1, 2]) {
        generator.add_loop(&mut body);
    }
    Function {
        variables: generator.variables,
        body,
    }
}

/// A variable that a loop steps.
#[derive(Clone)]
struct Counter {
    variable: usize,
    start: Term,
}

struct Generator<'a> {
    rng: &'a mut Rng,
    variables: Vec<Type>,
    /// Those of each loop that is open, the outermost loop first.
    counters: Vec<Vec<Counter>>,
}

fn binary(ty: Type, operator: &'static str, left: Term, right: Term) -> Term {
    Term::Binary(ty.promoted(), operator, Box::new([left, right]))
}

impl Generator<'_> {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn constant(&mut self, choices: &[i128]) -> Term {
        Term::Constant(self.pick(choices))
    }

    fn any_type(&mut self) -> Type {
        Type {
            bits: self.pick(&[8, 16, 32, 32, 32, 64, 64, 64]),
            is_signed: self.rng.bool(),
        }
    }

    fn declare(&mut self, ty: Type, start: Term, out: &mut Vec<Statement>) -> Counter {
        let variable = self.variables.len();
        self.variables.push(ty);
        out.push(Statement::Assign(variable, start.clone()));
        let start = Term::Cast(ty, Box::new(start));
        Counter { variable, start }
    }

    /// A counter of an open loop, most often of the innermost.
    fn counter(&mut self) -> Option<Counter> {
        let depth = self.counters.len().checked_sub(1)?;
        let depth = if self.one_in(4) {
            self.rng.usize(..=depth)
        } else {
            depth
        };
        let counters = self.counters[depth].clone();
        Some(self.pick(&counters))
    }

    /// A start or bound.
    fn end(&mut self, ty: Type, argument: usize) -> Term {
        let plain = Term::Argument(argument);
        let end = match self.rng.u32(..14) {
            0..=2 if argument == 0 => self.constant(&[0, 0, 0, 1, -3, 7]),
            3 => self.constant(&[0, 1, 2, 17, 40, 127, 250, 255, -9]),
            4 => (self.counter()).map_or(plain, |outer| Term::Variable(outer.variable)),
            5 => binary(ty, self.pick(&["+", "-"]), plain, self.constant(&[1, 2, 5])),
            6 => binary(
                ty,
                self.pick(&["min", "max", "+", "/"]),
                plain,
                Term::Argument(2),
            ),
            7 => binary(ty, "&", plain, self.constant(&[-4, -2, 7, 60])),
            8 => Term::Cast(self.any_type(), Box::new(plain)),
            _ => plain,
        };
        Term::Cast(ty, Box::new(end))
    }

    fn add_loop(&mut self, out: &mut Vec<Statement>) {
        if self.one_in(10) {
            return out.push(self.walk());
        }
        let ty = self.any_type();
        let is_rising = !self.one_in(3);
        let (from, to) = (
            self.end(ty, (!is_rising).into()),
            self.end(ty, is_rising.into()),
        );
        let main = self.declare(ty, from, out);
        let current = Term::Variable(main.variable);
        let step = match self.one_in(8) {
            true => Term::Argument(2),
            false => self.constant(&[1, 1, 1, 1, 1, 2, 2, 3, 4, 6, 8]),
        };
        let next = binary(ty, if is_rising { "+" } else { "-" }, current.clone(), step);
        let mut steps = vec![Statement::Assign(main.variable, next)];
        let mut counters = vec![main.clone(), main];
        for _ in 0..self.pick(&[0, 0, 1, 1, 2]) {
            counters.push(self.add_follower(&current, out, &mut steps));
        }
        self.counters.push(counters.clone());
        let condition = self.condition(ty, is_rising, current, to);

        let mut body = Vec::new();
        for _ in 0..self.rng.u32(1..=4) {
            self.add_statement(&mut body);
        }
        body.append(&mut steps);
        if self.one_in(5) {
            self.add_statement(&mut body);
        }
        out.push(Statement::Loop(Loop {
            condition,
            tests_first: !self.one_in(4),
            body,
        }));
        if self.one_in(3) {
            out.push(Statement::Mix(self.number()));
        }
        self.counters.pop();
    }

    /// A second counter, which may be of higher order or trail the first.
    fn add_follower(
        &mut self,
        main: &Term,
        out: &mut Vec<Statement>,
        steps: &mut Vec<Statement>,
    ) -> Counter {
        let ty = self.any_type();
        let start = self.end(ty, 0);
        let follower = self.declare(ty, start, out);
        let own = Term::Variable(follower.variable);
        let next = match self.rng.u32(..8) {
            0 => binary(ty, "+", own, main.clone()),
            1 => binary(ty, "+", own, Term::Argument(2)),
            2 => main.clone(),
            _ => binary(ty, "+", own, self.constant(&[1, 1, -1, 2, 3, -4, 16])),
        };
        let position = self.rng.usize(..=steps.len());
        steps.insert(position, Statement::Assign(follower.variable, next));
        follower
    }

    fn condition(&mut self, ty: Type, is_rising: bool, current: Term, to: Term) -> Term {
        let comparison = match is_rising {
            _ if self.one_in(40) => "==",
            true => self.pick(&["<", "<", "<=", "!="]),
            false => self.pick(&[">", ">", ">=", "!="]),
        };
        let ty = if self.one_in(8) { self.any_type() } else { ty };
        let to = match self.counter() {
            Some(other) if self.one_in(10) => Term::Variable(other.variable),
            _ => to,
        };
        let test = binary(ty, comparison, current, to);
        match self.one_in(8) {
            true => binary(Type::LONG, self.pick(&["&&", "&"]), test, self.test()),
            false => test,
        }
    }

    fn test(&mut self) -> Term {
        let ty = self.any_type();
        let argument = self.rng.usize(..3);
        let comparison = self.pick(&["==", "==", "!=", "<", ">", "<=", ">="]);
        binary(ty, comparison, self.small(), self.end(ty, argument))
    }

    fn add_statement(&mut self, out: &mut Vec<Statement>) {
        let statement = match self.rng.u32(..16) {
            0..=2 if self.counters.len() < MAX_DEPTH => return self.add_loop(out),
            3 => Statement::BreakIf(self.test()),
            4 => Statement::MayReturn(self.number()),
            5 | 6 => Statement::Mix(self.number()),
            7 => Statement::Sometimes(Box::new(Statement::Read(self.place()))),
            8 => Statement::Sometimes(Box::new(Statement::Write(self.place()))),
            9..=11 => Statement::Write(self.place()),
            _ => Statement::Read(self.place()),
        };
        out.push(statement);
    }

    /// A counter, perhaps made small by a cast or by taking its start from it.
    fn small(&mut self) -> Term {
        let Some(counter) = self.counter() else {
            return Term::Argument(2);
        };
        let (ty, current) = (
            self.variables[counter.variable],
            Term::Variable(counter.variable),
        );
        let byte = Type { bits: 8, ..ty };
        match self.rng.u32(..8) {
            0 | 1 => binary(ty, "-", current, counter.start),
            2 => Term::Cast(byte, Box::new(current)),
            _ => current,
        }
    }

    fn index(&mut self) -> Term {
        let mut index = self.small();
        let ty = match self.one_in(4) {
            true => self.any_type(),
            false => Type {
                bits: self.pick(&[32, 64]),
                is_signed: true,
            },
        };
        for _ in 0..self.pick(&[0, 0, 1, 1, 2, 3]) {
            index = match self.rng.u32(..12) {
                0..=2 => binary(ty, "+", index, self.constant(&[1, 2, -1, 3, 300])),
                3 | 4 => binary(ty, "*", index, self.constant(&[2, 3, 4, -1, 5])),
                5 => binary(ty, "*", index, Term::Argument(2)),
                6 => binary(ty, "+", index, Term::Argument(2)),
                7 => binary(ty, "-", Term::Argument(self.rng.usize(1..3)), index),
                8 => binary(
                    ty,
                    self.pick(&["|", "&", "^"]),
                    index,
                    self.constant(&[1, 63, -1]),
                ),
                9 => binary(
                    ty,
                    "+",
                    index,
                    binary(ty, "/", Term::Constant(24), Term::Argument(2)),
                ),
                _ => binary(ty, "+", index, self.small()),
            };
        }
        index
    }

    /// A value that need not be small.
    fn number(&mut self) -> Term {
        let (ty, index) = (self.any_type(), self.index());
        match self.rng.u32(..6) {
            0 => binary(ty, "*", index, self.small()),
            1 => binary(
                ty,
                self.pick(&["min", "max", "+"]),
                index,
                Term::Argument(1),
            ),
            2 => Term::Cast(ty, Box::new(index)),
            _ => index,
        }
    }

    fn place(&mut self) -> Place {
        let array = self.rng.usize(..ARRAYS.len());
        let field = match ARRAYS[array].1 {
            "record" => self.pick(&[".x", ".y", ".z[2]", ".w[1]"]),
            "row" => self.pick(&[".x[0]", ".x[3]"]),
            _ => "",
        };
        let index = self.index();
        Place {
            array,
            index,
            field,
        }
    }

    fn walk(&mut self) -> Statement {
        let (from, to) = (self.end(Type::LONG, 0), self.end(Type::LONG, 1));
        let step = self.pick(&[1, 1, 2, 3, -1, -2]);
        let (from, to, comparison) = match step > 0 {
            true => (from, to, self.pick(&["<", "<=", "!="])),
            false => (to, from, self.pick(&[">", ">=", "!="])),
        };
        let from = Place {
            index: from,
            ..self.place()
        };
        Statement::Walk {
            from,
            to,
            comparison,
            step,
        }
    }
}
