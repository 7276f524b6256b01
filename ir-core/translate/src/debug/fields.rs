//! The fields of a debug node, by their rows.

use passmill_ir::schema::debug::{DiFlags, FieldRow, FlagKind, Shape};
use passmill_ir::{DiField, DiKind, Md, MdField, MdKind, MdName, MdNodeData, Tables};
use smallvec::SmallVec;

use super::Survey;
use crate::report::{Deed, quoted};
use crate::{Action, Route};

/// The one flag that has changed its name and not its meaning.
const RENAMED_FLAGS: [&str; 2] = ["DIFlagFixedEnum", "DIFlagEnumClass"];

/// A node that is being changed.
pub(super) struct Draft<'a> {
    pub(super) tables: &'a Tables,
    pub(super) route: &'a Route,
    pub(super) kind: DiKind,
    fields: SmallVec<[MdField; 16]>,
    deeds: &'a mut Vec<Deed>,
}

/// What a node becomes, if it changes.
pub(super) fn translate(
    tables: &Tables,
    route: &Route,
    survey: &Survey,
    kind: DiKind,
    data: &MdNodeData,
    deeds: &mut Vec<Deed>,
) -> Option<MdNodeData> {
    // What used them has done without them by now.
    if matches!(kind, DiKind::AssignId | DiKind::ArgList) {
        let is_read = route.has(kind.row().versions);
        return (!is_read).then(|| MdNodeData::new(MdKind::Tuple, data.is_distinct(), &[]));
    }
    let mut draft = Draft {
        tables,
        route,
        kind,
        fields: SmallVec::from_slice(data.fields()),
        deeds,
    };
    if kind != DiKind::GlobalVariableExpression {
        let is_lost = |value: Md| {
            value
                .as_node()
                .is_some_and(|it| survey.expressions.is_lost(it))
        };
        draft.fields.retain(|field| !is_lost(field.value()));
    }
    if kind == DiKind::File && !survey.keeps_sources {
        draft.omit(DiField::Source);
    }
    draft.fit_kind();
    draft.fit_fields();
    if draft.kind == kind && *draft.fields == *data.fields() {
        return None;
    }
    let row = draft.kind.row();
    draft.fields.sort_by_key(|field| match field.name() {
        MdName::Known(name) => row.field(name).map(|(position, _)| position),
        _ => None,
    });
    Some(MdNodeData::new(
        draft.kind.into(),
        data.is_distinct(),
        &draft.fields,
    ))
}

impl Draft<'_> {
    pub(super) fn get(&self, name: DiField) -> Option<Md> {
        let found = self.fields.iter().find(|field| field.is(name));
        found
            .map(|field| field.value())
            .filter(|&value| value != Md::Null)
    }

    /// The value of a field that is a number, however that is stored.
    pub(super) fn number(&self, name: DiField) -> Option<i128> {
        match self.get(name)? {
            Md::Const(constant) => self.tables.const_as_i64(constant).map(i128::from),
            scalar => self.tables.md_number(scalar),
        }
    }

    pub(super) fn take(&mut self, name: DiField) -> Option<Md> {
        let value = self.get(name);
        self.fields.retain(|field| !field.is(name));
        value
    }

    /// Leaves out a field, and says so.
    pub(super) fn omit(&mut self, name: DiField) {
        if self.take(name).is_some() {
            self.note(Action::Dropped, name);
        }
    }

    fn note(&mut self, action: Action, name: DiField) {
        let what = format!("'{}' of a '{}'", name.name(), self.kind.name());
        self.deeds.push((action, what.into()));
    }

    pub(super) fn set(&mut self, name: DiField, value: Md) {
        match self.fields.iter_mut().find(|field| field.is(name)) {
            Some(field) => *field = MdField::new(name, value),
            None => self.fields.push(MdField::new(name, value)),
        }
    }

    /// Whether the target has a field in this kind of node.
    pub(super) fn reads(&self, name: DiField) -> bool {
        (self.kind.row().field(name)).is_some_and(|(_, row)| self.route.has(row.versions))
    }

    /// Makes it a node of another kind, with those of its fields that such a one has.
    pub(super) fn change_kind(&mut self, kind: DiKind) {
        self.rewritten(self.kind.name());
        self.kind = kind;
        (self.fields).retain(|field| MdKind::from(kind).field_row(field.name()).is_some());
    }

    pub(super) fn rewritten(&mut self, what: &str) {
        self.deeds.push((Action::Rewritten, quoted(what)));
    }

    fn fit_fields(&mut self) {
        for field in std::mem::take(&mut self.fields) {
            let Some(row) = MdKind::from(self.kind).field_row(field.name()) else {
                self.fields.push(field);
                continue;
            };
            let value = self
                .route
                .has(row.versions)
                .then(|| self.fit_value(row, field));
            let new = value.flatten().map(|value| MdField::new(row.name, value));
            if new != Some(field) {
                let action = new.map_or(Action::Dropped, |_| Action::Rewritten);
                self.note(action, row.name);
            }
            self.fields.extend(new);
        }
        if self.kind == DiKind::File && self.get(DiField::Checksumkind).is_none() {
            self.take(DiField::Checksum);
        }
    }

    fn fit_value(&self, row: &FieldRow, field: MdField) -> Option<Md> {
        let (tables, route, value) = (self.tables, self.route, field.value());
        let is_read =
            |value| route.has(tables.versions_of_field(row, MdField::new(row.name, value)));
        let new = match (row.shape, value) {
            _ if is_read(value) => return Some(value),
            (Shape::Flags(kind), _) => self.fit_flags(kind, self.flags(kind, value)?)?,
            (Shape::Named(family), _) => tables.md_named(
                family,
                tables.md_number(value)?.try_into().ok()?,
                route.target(),
            ),
            (_, Md::Const(constant)) => tables.md_integer(tables.const_as_i64(constant)?),
            (Shape::Integer, _) => {
                let low = tables.md_big_number(value)?.iter_u64_digits().next();
                tables.md_integer(low.unwrap_or(0))
            }
            _ => return None,
        };
        is_read(new).then_some(new)
    }

    /// The flags in a value, by the names that the module has for them.
    pub(super) fn flags(&self, kind: FlagKind, value: Md) -> Option<DiFlags> {
        match value {
            Md::Flags(flags) => Some(flags),
            Md::Verbatim(text) => {
                let (bits, versions) = kind.parse(self.tables.bytes(text))?;
                DiFlags::of(kind, bits, versions.last()?)
            }
            _ => None,
        }
    }

    /// The flags whose names the target has. Its other names for the same bits mean other things.
    pub(super) fn fit_flags(&self, kind: FlagKind, flags: DiFlags) -> Option<Md> {
        let is_kept = |name| {
            let mut rows = kind.flags().filter(|row| self.route.has(row.2));
            let is_same =
                |other| other == name || [other, name].iter().all(|it| RENAMED_FLAGS.contains(it));
            rows.find(|row| is_same(row.0)).map(|row| row.1)
        };
        let bits = flags
            .names()
            .filter_map(is_kept)
            .fold(0, |all, bits| all | bits);
        (bits != 0 || kind == FlagKind::Subprogram)
            .then(|| self.tables.md_flags(kind, bits, self.route.target()))
    }
}
