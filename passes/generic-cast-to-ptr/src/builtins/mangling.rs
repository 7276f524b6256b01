//! Reads the mangled names of OpenCL's built-ins: the part of the Itanium scheme that they use.

/// A parameter's type, without qualifiers or address spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Parameter<'a> {
    pub(super) is_pointer: bool,
    pub(super) is_atomic: bool,
    /// The type itself, or what it points to.
    pub(super) base: Base<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base<'a> {
    Number(Number<'a>),
    /// An enum, a struct, one of OpenCL's handles, `void` or `...`.
    Named(&'a str),
}

/// A scalar, which has one lane, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Number<'a> {
    /// The element's mangled name, such as `f`.
    pub(super) element: &'a str,
    pub(super) lanes: usize,
}

impl Number<'_> {
    pub(super) fn is_float(self) -> bool {
        matches!(self.element, "Dh" | "f" | "d")
    }
}

/// The identifier of a function outside any namespace, and its mangled parameters.
pub(super) fn split(mangled: &str) -> Option<(&str, &str)> {
    let mut reader = Reader::new(mangled.strip_prefix("_Z")?);
    Some((reader.identifier()?, reader.rest))
}

/// The parameters, unless one has a form that no built-in's has, such as a pointer to a pointer.
pub(super) fn parameters(mangled: &str) -> Option<Vec<Parameter<'_>>> {
    let mut reader = Reader::new(mangled);
    let mut parameters = Vec::new();
    while !matches!(reader.rest, "" | "v") {
        parameters.push(reader.parameter()?);
    }
    Some(parameters)
}

struct Reader<'a> {
    rest: &'a str,
    /// The types that `S_`, `S0_` and so on stand for.
    earlier: Vec<Parameter<'a>>,
}

impl<'a> Reader<'a> {
    fn new(rest: &'a str) -> Self {
        let earlier = Vec::new();
        Self { rest, earlier }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_at_checked(length)?;
        Some(taken)
    }

    fn until_underscore(&mut self) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_once('_')?;
        Some(taken)
    }

    fn identifier(&mut self) -> Option<&'a str> {
        let digits = self.take(self.rest.find(|c: char| !c.is_ascii_digit())?)?;
        self.take(digits.parse().ok()?)
    }

    fn remember(&mut self, ty: Parameter<'a>) -> Parameter<'a> {
        self.earlier.push(ty);
        ty
    }

    fn parameter(&mut self) -> Option<Parameter<'a>> {
        if !self.eat("P") {
            return self.unqualified();
        }
        let before = self.rest.len();
        while !self.rest.starts_with("U7_Atomic") && self.eat("U") {
            self.identifier()?;
        }
        self.rest = self.rest.trim_start_matches(['r', 'V', 'K']);
        let is_qualified = self.rest.len() < before;
        let is_atomic = self.eat("U7_Atomic");
        let mut ty = self.unqualified().filter(|ty| !ty.is_pointer)?;
        if is_atomic {
            ty = self.remember(Parameter { is_atomic, ..ty });
        }
        if is_qualified {
            self.remember(ty);
        }
        ty.is_pointer = true;
        Some(self.remember(ty))
    }

    fn unqualified(&mut self) -> Option<Parameter<'a>> {
        let plain = |base| Parameter {
            is_pointer: false,
            is_atomic: false,
            base,
        };
        Some(if self.eat("S") {
            let index = match self.until_underscore()? {
                "" => 0,
                digits => usize::from_str_radix(digits, 36).ok()?.checked_add(1)?,
            };
            *self.earlier.get(index)?
        } else if self.eat("Dv") {
            let lanes = self.until_underscore()?.parse().ok()?;
            let vector = self.number(lanes)?;
            self.remember(plain(vector))
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            let name = self.identifier()?;
            self.remember(plain(Base::Named(name)))
        } else if self.eat("v") {
            plain(Base::Named("void"))
        } else if self.eat("z") {
            plain(Base::Named("..."))
        } else {
            plain(self.number(1)?)
        })
    }

    fn number(&mut self, lanes: usize) -> Option<Base<'a>> {
        const ELEMENTS: [&str; 12] = ["c", "a", "h", "s", "t", "i", "j", "l", "m", "Dh", "f", "d"];
        let element = ELEMENTS.into_iter().find(|element| self.eat(element))?;
        Some(Base::Number(Number { element, lanes }))
    }
}
