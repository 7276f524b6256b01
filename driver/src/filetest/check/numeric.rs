//! Numeric blocks: `[[#%FORMAT,NAME:EXPRESSION]]`, each part optional.

use std::collections::HashMap;

use super::pattern;

/// How a number is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Format {
    #[default]
    Unsigned,
    Signed,
    LowerHex,
    UpperHex,
}

/// The numeric variables by name, each with the format that it was matched in.
pub(super) type Numbers = HashMap<String, (i128, Format)>;

impl Format {
    /// The regular expression for any number.
    pub(super) fn wildcard(self) -> &'static str {
        match self {
            Self::Unsigned => "[0-9]+",
            Self::Signed => "-?[0-9]+",
            Self::LowerHex => "[0-9a-f]+",
            Self::UpperHex => "[0-9A-F]+",
        }
    }

    pub(super) fn read(self, text: &str) -> Result<i128, String> {
        let is_hex = matches!(self, Self::LowerHex | Self::UpperHex);
        i128::from_str_radix(text, if is_hex { 16 } else { 10 })
            .map_err(|_| format!("`{text}` is no number of at most 127 bits"))
    }

    fn write(self, value: i128) -> Result<String, String> {
        Ok(match self {
            Self::Signed => value.to_string(),
            _ if value < 0 => return Err(format!("{value} needs the format %d")),
            Self::Unsigned => value.to_string(),
            Self::LowerHex => format!("{value:x}"),
            Self::UpperHex => format!("{value:X}"),
        })
    }
}

enum Operand {
    Constant(i128),
    Variable(String),
}

/// A number to match, and perhaps to remember.
pub(super) struct Block {
    format: Option<Format>,
    defines: Option<String>,
    /// The operands of a sum, each with its sign. With none, any number matches.
    terms: Vec<(i128, Operand)>,
}

impl Block {
    pub(super) fn parse(text: &str, line: usize) -> Result<Self, String> {
        let (format, text) = match text.split_once(',').map(|(a, b)| (a.trim(), b)) {
            None => (None, text),
            Some(("%u", rest)) => (Some(Format::Unsigned), rest),
            Some(("%d", rest)) => (Some(Format::Signed), rest),
            Some(("%x", rest)) => (Some(Format::LowerHex), rest),
            Some(("%X", rest)) => (Some(Format::UpperHex), rest),
            Some(_) => return Err("only %u, %d, %x, %X, `+` and `-` are supported".into()),
        };
        let (defines, sum) = match text.split_once(':') {
            Some((name, sum)) => (Some(pattern::name(name.trim())?), sum),
            None => (None, text),
        };
        Ok(Self {
            format,
            defines,
            terms: terms(sum.trim().trim_start_matches("=="), line)?,
        })
    }

    /// Whether it matches any number and remembers none.
    pub(super) fn is_wildcard(&self) -> bool {
        self.defines.is_none() && self.terms.is_empty()
    }

    pub(super) fn defines(&self) -> Option<&str> {
        self.defines.as_deref()
    }

    pub(super) fn uses(&self, name: &str) -> bool {
        let mut terms = self.terms.iter();
        terms.any(|(_, operand)| matches!(operand, Operand::Variable(used) if used == name))
    }

    /// The format, and the text to match unless any number will do.
    pub(super) fn evaluate(&self, numbers: &Numbers) -> Result<(Format, Option<String>), String> {
        let mut format = self.format;
        let mut sum = 0i128;
        for (sign, operand) in &self.terms {
            let value = match operand {
                Operand::Constant(value) => *value,
                Operand::Variable(name) => {
                    let undefined = || format!("the numeric variable `{name}` is not defined");
                    let &(value, own) = numbers.get(name).ok_or_else(undefined)?;
                    if *format.get_or_insert(own) != own && self.format.is_none() {
                        return Err("the variables have different formats: name one".into());
                    }
                    value
                }
            };
            let next = value
                .checked_mul(*sign)
                .and_then(|term| term.checked_add(sum));
            sum = next.ok_or("the sum overflows")?;
        }
        let format = format.unwrap_or_default();
        let text = self.terms.first().map(|_| format.write(sum));
        Ok((format, text.transpose()?))
    }
}

fn terms(sum: &str, line: usize) -> Result<Vec<(i128, Operand)>, String> {
    let mut terms = Vec::new();
    let (mut sign, mut rest) = (1, sum.trim());
    if rest.is_empty() {
        return Ok(terms);
    }
    loop {
        // A minus at the start belongs to a negative constant.
        let operator = rest.match_indices(['+', '-']).find(|&(at, _)| at > 0);
        let word = rest[..operator.map_or(rest.len(), |(at, _)| at)].trim();
        terms.push((sign, operand(word, line)?));
        let Some((at, operator)) = operator else {
            return Ok(terms);
        };
        sign = if operator == "+" { 1 } else { -1 };
        rest = rest[at + 1..].trim();
    }
}

fn operand(word: &str, line: usize) -> Result<Operand, String> {
    Ok(Operand::Constant(match word.as_bytes() {
        b"@LINE" => line as i128,
        [b'0', b'x', ..] => Format::LowerHex.read(&word[2..])?,
        [b'0', _, ..] => return Err(format!("`{word}` has a leading zero")),
        [b'-' | b'0'..=b'9', ..] => Format::Signed.read(word)?,
        _ => return pattern::name(word).map(Operand::Variable),
    }))
}
