//! `printf` and its relatives. A compiler turns one into another, so what counts is the text.

use passmill_ir::FloatKind;
use passmill_ir::fold::{Format, Word};
use passmill_ir::schema::MemoryEffects;

use super::library::PASSES;
use super::{Event, Machine};
use crate::program::{Call, Leaf, Writer};
use crate::stop::{Result, Stop};
use crate::value::Scalar;

const UNMODELLED: Stop = Stop::Unmodelled("a conversion of `printf`");
const MOST_WIDTH: usize = 4096;

/// What follows a `%`.
#[derive(Default)]
struct Conversion<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    length: &'a [u8],
    letter: u8,
}

impl<'a> Conversion<'a> {
    fn parse(rest: &mut &'a [u8]) -> Option<Self> {
        let mut take = |set: &[u8], most: usize| {
            let len = rest
                .iter()
                .take(most)
                .take_while(|byte| set.contains(byte))
                .count();
            rest.split_off(..len).unwrap_or_default()
        };
        let number = |digits: &[u8]| {
            let number = digits
                .iter()
                .fold(0, |high, digit| high * 10 + usize::from(digit - b'0'));
            (number <= MOST_WIDTH).then_some(number)
        };
        Some(Self {
            flags: take(b"-+ 0", usize::MAX),
            width: number(take(b"0123456789", 8))?,
            precision: match take(b".", 1) {
                [] => None,
                _ => Some(number(take(b"0123456789", 8))?),
            },
            length: take(b"hlzjt", 2),
            letter: *take(b"diuxXocsfeg%", 1).first()?,
        })
    }

    /// The sign and the digits of a number.
    fn number(&self, leaf: Leaf, bits: u128) -> Option<(bool, String)> {
        let width = match (leaf.format, self.length) {
            (Format::Float(FloatKind::Double), _) => {
                let value = f64::from_bits(bits as u64);
                return Some((value.is_sign_negative(), self.float(value.abs())?));
            }
            (Format::Int(32..), b"") => 32,
            (Format::Int(32..), b"h") => 16,
            (Format::Int(32..), b"hh") => 8,
            (Format::Int(width @ 32..), _) => width,
            _ => return None,
        };
        let bits = bits.cut(width);
        let is_negative = matches!(self.letter, b'd' | b'i') && bits.has_bit(width - 1);
        let digits = self.precision.unwrap_or(1);
        let text = match self.letter {
            _ if bits == 0 && digits == 0 => String::new(),
            b'd' | b'i' if is_negative => format!("{:0digits$}", bits.negated(width)),
            b'd' | b'i' | b'u' => format!("{bits:0digits$}"),
            b'x' => format!("{bits:0digits$x}"),
            b'X' => format!("{bits:0digits$X}"),
            b'o' => format!("{bits:0digits$o}"),
            _ => return None,
        };
        Some((is_negative, text))
    }

    fn float(&self, value: f64) -> Option<String> {
        let digits = self.precision.unwrap_or(6);
        let scientific = |digits: usize| {
            let text = format!("{value:.digits$e}");
            let (mantissa, exponent) = text.split_once('e')?;
            Some((mantissa.to_owned(), exponent.parse::<i32>().ok()?))
        };
        let trimmed = |text: String| match text.contains('.') {
            true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => text,
        };
        match self.letter {
            b'f' | b'e' | b'g' if !value.is_finite() => Some(value.to_string().to_lowercase()),
            b'f' => Some(format!("{value:.digits$}")),
            b'e' => {
                scientific(digits).map(|(mantissa, exponent)| format!("{mantissa}e{exponent:+03}"))
            }
            b'g' => {
                let last = digits.max(1) as i32 - 1;
                Some(match scientific(last as usize)? {
                    (_, exponent) if (-4..=last).contains(&exponent) => {
                        trimmed(format!("{value:.*}", (last - exponent) as usize))
                    }
                    (mantissa, exponent) => format!("{}e{exponent:+03}", trimmed(mantissa)),
                })
            }
            _ => None,
        }
    }

    fn sign(&self, is_negative: bool) -> &'static [u8] {
        let shown = [b"+", b" "]
            .into_iter()
            .find(|sign| self.flags.contains(&sign[0]));
        match shown {
            _ if is_negative => b"-",
            Some(sign) if b"difeg".contains(&self.letter) => sign,
            _ => b"",
        }
    }

    fn padded(&self, sign: &[u8], text: &[u8]) -> Vec<u8> {
        let padding = |byte| vec![byte; self.width.saturating_sub(sign.len() + text.len())];
        let takes_zeros = text.first().is_some_and(u8::is_ascii_hexdigit)
            && (self.precision.is_none() || b"feg".contains(&self.letter));
        match (
            self.flags.contains(&b'-'),
            self.flags.contains(&b'0') && takes_zeros,
        ) {
            (true, _) => [sign, text, &padding(b' ')].concat(),
            (_, true) => [sign, &padding(b'0'), text].concat(),
            _ => [&padding(b' '), sign, text].concat(),
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn write_text(
        &mut self,
        writer: Writer,
        call: &Call,
        arguments: &[Scalar],
    ) -> Result<(Scalar, Option<Event<'a>>)> {
        use Writer::*;
        let first = arguments[0];
        let (stream, text) = match writer {
            Printf => (None, self.format(call, arguments, 0)?),
            Fprintf | Sprintf => (Some(first), self.format(call, arguments, 1)?),
            Snprintf => (Some(first), self.format(call, arguments, 2)?),
            Puts => (
                None,
                [self.text(first, u128::MAX, call)?.0, vec![b'\n']].concat(),
            ),
            Fputs => (Some(arguments[1]), self.text(first, u128::MAX, call)?.0),
            Putchar | Fputc => (
                arguments.get(1).copied(),
                vec![self.decisive(first, PASSES)? as u8],
            ),
            Fwrite => {
                let len = arguments[1].bits.saturating_mul(arguments[2].bits);
                (Some(arguments[3]), self.data(first, len, call)?)
            }
        };
        let result = Scalar::known(match (writer, &text[..]) {
            (Putchar | Fputc, &[byte]) => byte.into(),
            (Fwrite, [_, ..]) => arguments[2].bits,
            _ => text.len() as u128,
        });
        let room = match writer {
            Sprintf => u128::MAX,
            Snprintf => arguments[1].bits,
            _ => {
                self.check_limits(MemoryEffects::ANY)?;
                return Ok((
                    result,
                    (!text.is_empty()).then_some(Event::Output(stream, text)),
                ));
            }
        };
        if room > 0 {
            self.put_text(
                first,
                &text[..(room - 1).min(text.len() as u128) as usize],
                call,
            )?;
        }
        Ok((result, None))
    }

    /// The text for the format that is the argument at `position`.
    fn format(&mut self, call: &Call, arguments: &[Scalar], position: usize) -> Result<Vec<u8>> {
        let format = self.text(arguments[position], u128::MAX, call)?.0;
        let mut values = call.signature.split(arguments).skip(position + 1);
        let (mut rest, mut text) = (&format[..], Vec::new());
        while let Some(&byte) = rest.split_off_first() {
            if byte != b'%' {
                text.push(byte);
                continue;
            }
            let conversion = Conversion::parse(&mut rest).ok_or(UNMODELLED)?;
            if conversion.letter == b'%' {
                text.push(b'%');
                continue;
            }
            let Some((param, &[value])) = values.next() else {
                return Err(UNMODELLED);
            };
            let most = conversion.precision.map_or(u128::MAX, |most| most as u128);
            text.extend(match (conversion.letter, conversion.length) {
                (b's', []) => conversion.padded(b"", &self.text(value, most, call)?.0),
                (b'c', []) => conversion.padded(b"", &[self.decisive(value, PASSES)? as u8]),
                _ => {
                    let number =
                        conversion.number(param.shape.leaves[0], self.decisive(value, PASSES)?);
                    let (is_negative, digits) = number.ok_or(UNMODELLED)?;
                    conversion.padded(conversion.sign(is_negative), digits.as_bytes())
                }
            });
            self.spend(4 + conversion.width as u64 / 16)?;
        }
        Ok(text)
    }
}
