//! Settings and options as `KEY=VALUE`, so that a new one changes no struct.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::str::{self, FromStr};

use passmill::{Builder, Format, Mill, Options};

use crate::result::Failure;

const NUMBER: &str = "a number";
const BOOL: &str = "`true` or `false`";

pub(crate) fn builder(settings: Vec<&[u8]>) -> Result<Builder, Failure> {
    (settings.into_iter()).try_fold(Mill::builder(), |builder, setting| {
        let pair = Pair::split(setting)?;
        Ok(match pair.key {
            b"config" => builder.config(OsStr::from_bytes(pair.value)),
            b"config-text" => builder.config_text(pair.text()?),
            b"plugin" => builder.plugin(OsStr::from_bytes(pair.value)),
            b"threads" => builder.threads(pair.parse(NUMBER)?),
            _ => return Err(pair.misuse("is no setting of a mill")),
        })
    })
}

pub(crate) fn options(options: Vec<&[u8]>) -> Result<Options, Failure> {
    (options.into_iter()).try_fold(Options::new(), |options, option| {
        let pair = Pair::split(option)?;
        Ok(match pair.key {
            b"pipeline" => options.pipeline(pair.text()?),
            b"passes" => {
                let names = pair.text()?.split(',').map(str::trim);
                options.passes(names.filter(|name| !name.is_empty()))
            }
            b"set" => options.set(pair.text()?),
            b"functions" => options.functions(pair.text()?),
            b"llvm" => options.llvm(pair.parse(NUMBER)?),
            b"translate-to" => options.translate_to(pair.parse(NUMBER)?),
            b"data-layout" => options.data_layout(pair.text()?),
            b"whole-program" => options.whole_program(pair.parse(BOOL)?),
            b"format" => options.format(match pair.value {
                b"text" => Format::Text,
                b"bitcode" => Format::Bitcode,
                _ => return Err(pair.misuse("takes `text` or `bitcode`")),
            }),
            b"remarks" => options.remarks(pair.parse(BOOL)?),
            b"only-needed" => options.only_needed(pair.parse(BOOL)?),
            _ => return Err(pair.misuse("is no option")),
        })
    })
}

struct Pair<'a> {
    key: &'a [u8],
    value: &'a [u8],
}

impl<'a> Pair<'a> {
    fn split(pair: &'a [u8]) -> Result<Self, Failure> {
        let at = pair.iter().position(|&byte| byte == b'=').ok_or_else(|| {
            Failure::Misuse(format!("`{}` is not KEY=VALUE", pair.escape_ascii()))
        })?;
        let (key, value) = (&pair[..at], &pair[at + 1..]);
        Ok(Self { key, value })
    }

    fn text(&self) -> Result<&'a str, Failure> {
        str::from_utf8(self.value).map_err(|_| self.misuse("takes UTF-8"))
    }

    fn parse<T: FromStr>(&self, expected: &str) -> Result<T, Failure> {
        (self.text()?.parse()).map_err(|_| self.misuse(&format!("takes {expected}")))
    }

    fn misuse(&self, predicate: &str) -> Failure {
        Failure::Misuse(format!("`{}` {predicate}", self.key.escape_ascii()))
    }
}
