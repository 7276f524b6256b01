//! Which LLVMs read a specialised node, by the rows of the schema.

use num_bigint::Sign;

use super::{Md, MdField, MdKind, MdName, MdNodeData};
use crate::schema::Feature;
use crate::schema::Versions;
use crate::schema::debug::{DiField, DiKind, Family, FieldRow, FlagKind, Shape};
use crate::{Str, Tables};

/// Why no LLVM reads a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NodeError {
    /// A required field is absent.
    #[error("the field `{}` is missing", .0.name())]
    Missing(DiField),
    /// A field is there twice.
    #[error("the field `{}` is given twice", .0.name())]
    Repeated(DiField),
    /// A field holds what it cannot.
    #[error("the field `{}` must be {}", .0.name(), describe(*.1, *.2))]
    Value(DiField, Shape, bool),
    /// Any other rule is broken, which this states.
    #[error("{0}")]
    Rule(&'static str),
}

impl NodeError {
    /// That a field does not hold what its row calls for.
    pub fn value(row: &FieldRow) -> Self {
        Self::Value(row.name, row.shape, row.nullable != Versions::NONE)
    }
}

fn describe(shape: Shape, is_nullable: bool) -> String {
    match shape {
        Shape::Node if is_nullable => "metadata or `null`".into(),
        Shape::Node => "metadata, and not `null`".into(),
        Shape::Text if is_nullable => "a string".into(),
        Shape::Text => "a string that is not empty".into(),
        Shape::Bool => "`true` or `false`".into(),
        Shape::Unsigned(largest) => format!("a number from 0 to {largest}"),
        Shape::Signed(least, largest) => format!("a number from {least} to {largest}"),
        Shape::Integer => "a number".into(),
        Shape::Named(family) => format!("a value such as `{}`", family.example().name()),
        Shape::Flags(FlagKind::General) => "`DIFlag` flags".into(),
        Shape::Flags(FlagKind::Subprogram) => "`DISPFlag` flags".into(),
    }
}

#[inline]
fn all_if(condition: bool) -> Versions {
    match condition {
        true => Versions::ALL,
        false => Versions::NONE,
    }
}

impl Tables {
    /// The LLVMs whose parser takes a node: its kind, its fields and their values. It does not
    /// look at the nodes that this one refers to. What the schema does not know gives
    /// [`Versions::LATER`], and parts that no one LLVM has give [`Versions::NONE`].
    #[inline]
    pub fn md_node_versions(&self, data: &MdNodeData) -> Result<Versions, NodeError> {
        match data.kind() {
            _ if !data.location.is_empty() => Ok(data.location.versions()),
            MdKind::Tuple => Ok(Versions::ALL),
            MdKind::Unknown(_) => Ok(Versions::LATER),
            MdKind::Debug(DiKind::ArgList) => Ok(DiKind::ArgList.row().versions),
            MdKind::Debug(DiKind::Expression) => self.expression_versions(data),
            MdKind::Debug(kind) => self.field_versions(kind, data),
        }
    }

    /// The first part of a node that the schema does not know: what it is, and its spelling.
    pub fn unknown_md_part(&self, data: &MdNodeData) -> Option<(&'static str, &[u8])> {
        let row = match data.kind() {
            MdKind::Tuple => return None,
            MdKind::Unknown(name) => return Some(("metadata node", self.bytes(name))),
            MdKind::Debug(kind) => kind.row(),
        };
        data.fields()
            .iter()
            .find_map(|field| match (field.name(), field.value()) {
                (MdName::Unknown(name), _) => Some(("field", self.bytes(name))),
                (MdName::Known(name), _) if row.field(name).is_none() => {
                    Some(("field", name.name().as_bytes()))
                }
                (_, value @ Md::Verbatim(text)) if self.md_number(value).is_none() => {
                    Some(("value", self.bytes(text)))
                }
                _ => None,
            })
    }

    /// For a message, the part of a node that none of `llvms` reads.
    pub fn describe_md_node_for(&self, data: &MdNodeData, llvms: Versions) -> String {
        if let Some((what, word)) = self.unknown_md_part(data) {
            return format!("the {what} '{}'", word.escape_ascii());
        }
        let Some(kind) = data.debug_kind() else {
            return "a tuple".into();
        };
        let is_unread = |versions: Versions| !versions.meets(llvms);
        let part = |field: &MdField| {
            let row = data.kind().field_row(field.name());
            match (row, field.value()) {
                (Some(row), _) if is_unread(row.versions) => {
                    Some(format!("the field '{}' of ", row.name.name()))
                }
                (_, Md::Named(name)) if is_unread(name.versions()) => {
                    Some(format!("'{}' in ", name.name()))
                }
                (Some(row), _) if is_unread(self.versions_of_field(row, *field)) => {
                    Some(format!("this value for '{}' in ", row.name.name()))
                }
                _ => None,
            }
        };
        let mut rows = kind.row().fields.iter();
        let absent = rows.find(|row| is_unread(row.optional) && data.field(row.name).is_none());
        let part = match is_unread(kind.row().versions) {
            true => None,
            false => data.fields().iter().find_map(part),
        };
        let absent = absent.map(|row| format!(" without '{}'", row.name.name()));
        let (before, after) = (part.unwrap_or_default(), absent.unwrap_or_default());
        format!("{before}a '{}'{after}", kind.name())
    }

    fn expression_versions(&self, data: &MdNodeData) -> Result<Versions, NodeError> {
        data.fields().iter().try_fold(Versions::ALL, |all, field| {
            let versions = match field.value() {
                _ if field.name() != MdName::None => Versions::NONE,
                Md::Named(name) if name.family() == Family::Encoding => {
                    name.versions() & Feature::EncodingInExpression.versions()
                }
                value => self.value_versions(Shape::Named(Family::Operation), value),
            };
            match versions {
                Versions::NONE => Err(NodeError::Rule(
                    "a `DIExpression` holds only operations and unsigned numbers of 64 bits",
                )),
                _ => Ok(all & versions),
            }
        })
    }

    fn field_versions(&self, kind: DiKind, data: &MdNodeData) -> Result<Versions, NodeError> {
        let row = kind.row();
        let (mut versions, mut seen, mut has_unknown_field) = (row.versions, 0_u32, false);
        for field in data.fields() {
            let found = match field.name() {
                MdName::Known(name) => row.field(name),
                MdName::Unknown(_) => None,
                MdName::None => return Err(NodeError::Rule("each field needs a name")),
            };
            let Some((position, field_row)) = found else {
                has_unknown_field = true;
                continue;
            };
            if seen & 1 << position != 0 && field_row.name != DiField::Operands {
                return Err(NodeError::Repeated(field_row.name));
            }
            seen |= 1 << position;
            match self.versions_of_field(field_row, *field) {
                Versions::NONE => return Err(NodeError::value(field_row)),
                of_value => versions &= of_value & field_row.versions,
            }
        }
        // A field that we do not know may have replaced one that is required now.
        if has_unknown_field {
            return Ok(Versions::LATER);
        }
        let mut absent = row.required & !seen;
        while absent != 0 {
            let field_row = &row.fields[absent.trailing_zeros() as usize];
            match field_row.optional {
                Versions::NONE => return Err(NodeError::Missing(field_row.name)),
                optional => versions &= optional,
            }
            absent &= absent - 1;
        }
        if row.is_always_distinct && !data.is_distinct() {
            return Err(NodeError::Rule("this kind of node must be `distinct`"));
        }
        self.check_across_fields(kind, data)?;
        Ok(versions)
    }

    /// The LLVMs that take what a field holds.
    #[inline]
    pub fn versions_of_field(&self, row: &FieldRow, field: MdField) -> Versions {
        match (field.value(), row.shape) {
            (Md::Int(value), Shape::Unsigned(largest)) => all_if(u64::from(value) <= largest),
            (Md::Null, _) => row.nullable & row.takes_metadata,
            (Md::String(Str::EMPTY), Shape::Text) => row.nullable,
            (Md::String(_), Shape::Text) => Versions::ALL,
            (Md::Node(_) | Md::String(_) | Md::Const(_), _) => row.takes_metadata,
            (value, shape) => self.value_versions(shape, value),
        }
    }

    /// The LLVMs that take a scalar where `shape` is expected.
    fn value_versions(&self, shape: Shape, value: Md) -> Versions {
        match (value, shape) {
            (Md::Bool(_), Shape::Bool) => Versions::ALL,
            (Md::Named(name), Shape::Named(family)) if name.family() == family => name.versions(),
            (Md::Flags(flags), Shape::Flags(kind)) if flags.kind() == kind => flags.versions(),
            (Md::Int(number), _) => number_versions(shape, number.into()),
            (Md::Wide(_) | Md::Verbatim(_), _) => self.unusual_value_versions(shape, value),
            _ => Versions::NONE,
        }
    }

    fn unusual_value_versions(&self, shape: Shape, value: Md) -> Versions {
        if let Some(number) = self.md_big_number(value) {
            let beyond = match number.sign() {
                Sign::Minus => i128::MIN,
                Sign::NoSign | Sign::Plus => i128::MAX,
            };
            return number_versions(shape, number.try_into().unwrap_or(beyond));
        }
        match (value, shape) {
            (Md::Verbatim(text), Shape::Flags(kind)) => kind
                .parse(self.bytes(text))
                .map_or(Versions::LATER, |(_, versions)| versions),
            (_, Shape::Named(_) | Shape::Integer) => Versions::LATER,
            _ => Versions::NONE,
        }
    }

    /// The `spFlags` of a subprogram, which an older one states in four other fields.
    pub fn subprogram_flags(&self, data: &MdNodeData) -> u32 {
        let number = |name| Some(self.md_number(data.field(name)?)? as u32);
        number(DiField::SpFlags).unwrap_or_else(|| {
            (number(DiField::Virtuality).unwrap_or(0) & FlagKind::VIRTUALITY)
                | (number(DiField::IsLocal).unwrap_or(0) * FlagKind::LOCAL)
                | (number(DiField::IsDefinition).unwrap_or(1) * FlagKind::DEFINITION)
                | (number(DiField::IsOptimized).unwrap_or(0) * FlagKind::OPTIMIZED)
        })
    }

    fn check_across_fields(&self, kind: DiKind, data: &MdNodeData) -> Result<(), NodeError> {
        let has = |name| data.field(name).is_some();
        let is_negative = |value| {
            let number = self.md_big_number(value);
            number.is_some_and(|number| number.sign() == Sign::Minus)
        };
        let is_known = |value| self.md_number(value).is_some();
        Err(NodeError::Rule(match kind {
            DiKind::File if has(DiField::Checksumkind) != has(DiField::Checksum) => {
                "`checksumkind` and `checksum` go together"
            }
            DiKind::CompileUnit if has(DiField::Language) == has(DiField::SourceLanguageName) => {
                "a unit needs either `language` or `sourceLanguageName`"
            }
            DiKind::CompileUnit
                if has(DiField::Language) && has(DiField::SourceLanguageVersion) =>
            {
                "`sourceLanguageVersion` needs `sourceLanguageName`"
            }
            DiKind::Enumerator
                if data.field(DiField::IsUnsigned) == Some(Md::Bool(true))
                    && data.field(DiField::Value).is_some_and(is_negative) =>
            {
                "an unsigned enumerator cannot be negative"
            }
            DiKind::Subprogram
                if !data.is_distinct()
                    && data.field(DiField::SpFlags).is_none_or(is_known)
                    && self.subprogram_flags(data) & FlagKind::DEFINITION != 0 =>
            {
                "the `DISubprogram` of a definition must be `distinct`"
            }
            _ => return Ok(()),
        }))
    }
}

fn number_versions(shape: Shape, number: i128) -> Versions {
    let within = |least: i64, largest: u64| (least.into()..=largest.into()).contains(&number);
    match shape {
        Shape::Node | Shape::Text | Shape::Bool => Versions::NONE,
        Shape::Unsigned(largest) => all_if(within(0, largest)),
        Shape::Signed(least, largest) => all_if(within(least, largest as u64)),
        Shape::Integer if within(i64::MIN, u64::MAX) => Versions::ALL,
        Shape::Integer => Feature::WideEnumerator.versions(),
        Shape::Named(family) => {
            u64::try_from(number).map_or(Versions::NONE, |it| family.versions_of_number(it))
        }
        Shape::Flags(_) => all_if(within(0, u32::MAX.into())),
    }
}
