//! `passmill.edit/1`. Setting what is already so changes nothing.

mod erase;
mod instructions;
mod module;
mod operands;
mod placement;
mod properties;
mod replace;
mod symbols;

use passmill_ir::{Align, Str};

use crate::base::entity::Entity;
use crate::base::misuse::{Misuse, OrRefuse, Result};
use crate::run::Run;

/// The new value of a property.
#[derive(Clone, Copy)]
pub(crate) enum Setting<'a> {
    Number(u64),
    Text(Option<&'a [u8]>),
    Handle(Option<Entity>),
    List(&'a [Entity]),
    Numbers(&'a [u64]),
}

impl<'a> Setting<'a> {
    fn number(self) -> Result<u64> {
        match self {
            Self::Number(number) => Ok(number),
            _ => refuse!("the property is a number"),
        }
    }

    fn truth(self) -> Result<bool> {
        let number = self.number()?;
        require!(number <= 1, "a truth is 0 or 1, not {number}");
        Ok(number == 1)
    }

    fn small_number(self) -> Result<u32> {
        u32::try_from(self.number()?)
            .ok()
            .or_refuse("the number is too large")
    }

    fn alignment(self) -> Result<Option<Align>> {
        let bytes = self.number()?;
        let align = Align::from_bytes(bytes);
        require!(
            align.is_some() || bytes == 0,
            "an alignment is a power of two up to 2^32, not {bytes}"
        );
        Ok(align)
    }

    fn text(self) -> Result<Option<&'a [u8]>> {
        match self {
            Self::Text(text) => Ok(text),
            _ => refuse!("the property is a text"),
        }
    }

    /// A text of which an empty one is as good as none.
    fn string(self, run: &Run<'_>) -> Result<Option<Str>> {
        Ok(self
            .text()?
            .filter(|text| !text.is_empty())
            .map(|text| run.tables().intern(text)))
    }

    fn keyword<K>(self, parse: impl FnOnce(&'a [u8]) -> Option<K>) -> Result<Option<K>> {
        let parse = |word: &'a [u8]| {
            parse(word).or_refuse(format_args!(
                "`{}` is none of its keywords",
                word.escape_ascii()
            ))
        };
        self.text()?.map(parse).transpose()
    }

    fn handle(self) -> Result<Option<Entity>> {
        match self {
            Self::Handle(entity) => Ok(entity),
            _ => refuse!("the property is a handle"),
        }
    }

    fn list(self) -> Result<&'a [Entity]> {
        match self {
            Self::List(entities) => Ok(entities),
            _ => refuse!("the property is a list"),
        }
    }

    fn numbers(self) -> Result<&'a [u64]> {
        match self {
            Self::Numbers(numbers) => Ok(numbers),
            _ => refuse!("the property is numbers"),
        }
    }
}

fn not_settable(subject: impl std::fmt::Display) -> Misuse {
    Misuse::new(format_args!("it cannot be set for {subject}"))
}

const REQUIRED: &str = "it cannot be removed";
