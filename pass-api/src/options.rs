//! Deserialises a pass's options from the host's tree of values, remembering where a fault is.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

/// The address of the host's value that a [`Setting`] was copied from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin(pub(crate) usize);

/// A value from the configuration.
#[derive(Debug)]
pub(crate) struct Setting {
    pub(crate) origin: Origin,
    pub(crate) key: String,
    pub(crate) content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Boolean(bool),
    Integer(i64),
    Real(f64),
    String(String),
    Array(Vec<Setting>),
    Table(Vec<Setting>),
    /// A kind that a later host has.
    Unknown,
}

/// Why options are refused.
#[derive(Debug, Default)]
pub(crate) struct Rejection {
    /// The innermost value that was being read.
    pub(crate) origin: Option<Origin>,
    pub(crate) message: String,
    /// The word that is none of `choices`.
    pub(crate) found: String,
    pub(crate) choices: &'static [&'static str],
}

impl Rejection {
    fn within(mut self, setting: &Setting) -> Self {
        self.origin.get_or_insert(setting.origin);
        self
    }

    fn unknown(what: &str, found: &str, choices: &'static [&'static str]) -> Self {
        let message = format!("unknown {what} `{found}`");
        Self {
            origin: None,
            message,
            found: found.to_owned(),
            choices,
        }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Rejection {}

impl de::Error for Rejection {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self {
            message: message.to_string(),
            ..Self::default()
        }
    }

    fn unknown_variant(found: &str, choices: &'static [&'static str]) -> Self {
        Self::unknown("value", found, choices)
    }

    fn unknown_field(found: &str, choices: &'static [&'static str]) -> Self {
        Self::unknown("option", found, choices)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::custom(format_args!("the option `{name}` is missing"))
    }
}

impl Setting {
    fn refuse_keys_outside(&self, keys: &'static [&'static str]) -> Result<(), Rejection> {
        let Content::Table(entries) = &self.content else {
            return Ok(());
        };
        match entries
            .iter()
            .find(|entry| !keys.contains(&entry.key.as_str()))
        {
            Some(entry) => Err(Rejection::unknown("option", &entry.key, keys).within(entry)),
            None => Ok(()),
        }
    }
}

fn table<'de>(entries: &'de [Setting]) -> impl de::MapAccess<'de, Error = Rejection> {
    MapDeserializer::new(entries.iter().map(|entry| (entry.key.as_str(), entry)))
}

impl<'de> IntoDeserializer<'de, Rejection> for &'de Setting {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for &'de Setting {
    type Error = Rejection;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Rejection> {
        match &self.content {
            Content::Boolean(truth) => visitor.visit_bool(*truth),
            Content::Integer(number) => visitor.visit_i64(*number),
            Content::Real(number) => visitor.visit_f64(*number),
            Content::String(text) => visitor.visit_borrowed_str(text),
            Content::Array(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Content::Table(entries) => visitor.visit_map(table(entries)),
            Content::Unknown => Err(de::Error::custom("this plugin knows no value of this type")),
        }
        .map_err(|rejection| rejection.within(self))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Rejection> {
        visitor
            .visit_some(self)
            .map_err(|rejection| rejection.within(self))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Rejection> {
        visitor
            .visit_newtype_struct(self)
            .map_err(|rejection| rejection.within(self))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Rejection> {
        self.refuse_keys_outside(&[])?;
        match self.content {
            Content::Table(_) => visitor.visit_unit(),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Rejection> {
        self.refuse_keys_outside(fields)?;
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Rejection> {
        match &self.content {
            Content::String(word) => visitor.visit_enum(word.as_str().into_deserializer()),
            Content::Table(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(table(entries)))
            }
            _ => Err(de::Error::custom(format_args!(
                "expected one of `{}`",
                variants.join("`, `")
            ))),
        }
        .map_err(|rejection: Rejection| rejection.within(self))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        seq tuple tuple_struct map identifier ignored_any
    }
}

/// The keys of the struct `T`, which its derived code shows to any deserializer.
pub(crate) fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    T::deserialize(KeyProbe)
        .err()
        .map_or(&[], |rejection| rejection.choices)
}

struct KeyProbe;

impl<'de> Deserializer<'de> for KeyProbe {
    type Error = Rejection;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Rejection> {
        Err(Rejection::default())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Rejection> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        choices: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Rejection> {
        Err(Rejection {
            choices,
            ..Rejection::default()
        })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        option unit_struct enum seq tuple tuple_struct map identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(default, rename_all = "kebab-case")]
    struct Options {
        max_depth: Option<u8>,
        steps: Vec<Step>,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    struct Step {
        mode: Mode,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Mode {
        Base,
        Scaled,
    }

    fn setting(origin: usize, key: &str, content: Content) -> Setting {
        Setting {
            origin: Origin(origin),
            key: key.to_owned(),
            content,
        }
    }

    fn read(entry: Setting) -> Result<Options, Rejection> {
        Options::deserialize(&setting(0, "", Content::Table(vec![entry])))
    }

    fn steps(key: &str, word: &str) -> Setting {
        let step = Content::Table(vec![setting(3, key, Content::String(word.to_owned()))]);
        setting(1, "steps", Content::Array(vec![setting(2, "", step)]))
    }

    #[test]
    fn reads_nested_values() {
        let steps = read(steps("mode", "scaled")).unwrap().steps;
        assert_eq!(steps, [Step { mode: Mode::Scaled }]);
    }

    #[test]
    fn a_wrong_word_comes_with_its_place_and_the_choices() {
        for (entry, found, choices) in [
            (steps("mod", "base"), "mod", &["mode"][..]),
            (steps("mode", "bass"), "bass", &["base", "scaled"]),
        ] {
            let rejection = read(entry).unwrap_err();
            assert_eq!(rejection.origin, Some(Origin(3)));
            assert_eq!(
                (rejection.found.as_str(), rejection.choices),
                (found, choices)
            );
        }
    }

    #[test]
    fn a_number_out_of_range_is_refused_at_its_place() {
        let rejection = read(setting(1, "max-depth", Content::Integer(256))).unwrap_err();
        assert_eq!(rejection.origin, Some(Origin(1)));
    }

    #[test]
    fn keys_come_from_the_derive() {
        assert_eq!(keys_of::<Options>(), ["max-depth", "steps"]);
    }
}
