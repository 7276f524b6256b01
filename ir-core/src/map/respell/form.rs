//! Turning one form of an intrinsic into another that does the same.

use smallvec::SmallVec;

use crate::map::{MapError, intrinsic_name};
use crate::schema::Versions;
use crate::schema::intrinsics::{self, Change, Filler, Intrinsic};
use crate::{
    AttrData, AttrKind, AttrList, AttrPlace, AttrSet, AttrValue, Body, Const, Inst, Md, Tables,
    Type, Value,
};

/// An intrinsic with the types that it is used with.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub(super) row: &'static Intrinsic,
    pub(super) function_type: Type,
}

/// How a call of one form becomes a call of another.
pub(super) struct Conversion {
    pub(super) to: Form,
    /// The full name of the new declaration.
    pub(super) name: Vec<u8>,
    /// Where each new argument comes from.
    sources: SmallVec<[Source; 6]>,
    /// The old arguments that can be left out only if they have these values.
    defaults: SmallVec<[(Source, Filler); 2]>,
    /// The old argument that becomes the `align` of the pointers.
    alignment: Option<Source>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Argument(usize),
    Filler(Filler),
    /// The least `align` of the pointers.
    Alignment,
}

impl Form {
    /// The form that a function has, if its intrinsic has several. The name may be another form's.
    pub(super) fn of(tables: &Tables, name: &[u8], function_type: Type) -> Option<Self> {
        let (named, signature) = (intrinsics::named(name), tables.signature(function_type)?);
        let relatives = named
            .clone()
            .flat_map(Intrinsic::history)
            .map(|(row, _)| row);
        let row = relatives
            .chain(named)
            .filter(|row| row.overloads(tables, signature).is_some());
        let row = row.last()?;
        row.history().nth(1).map(|_| Self { row, function_type })
    }

    fn knowers(self, tables: &Tables) -> Versions {
        let signature = tables.signature(self.function_type);
        signature.map_or(Versions::NONE, |signature| {
            self.row.knowers_of(tables, signature)
        })
    }

    /// The conversions to each form that can take these types, oldest first.
    pub(super) fn conversions(self, tables: &Tables) -> impl Iterator<Item = Conversion> {
        (self.row.history()).filter_map(move |(row, _)| self.conversion_to(tables, row))
    }

    /// The conversion to the form that suits the module: one that it declares already, else one
    /// that each LLVM that may be its own knows, and best of all writes.
    pub(super) fn conversion_for(self, tables: &Tables) -> Option<Conversion> {
        let versions = tables.dialect.readers();
        let known = self
            .conversions(tables)
            .filter(|it| it.to.knowers(tables).meets(versions));
        known.max_by_key(|Conversion { to, name, .. }| {
            let declared = tables
                .find_symbol(name)
                .map(|symbol| tables.symbol(symbol).value_type);
            (
                declared == Some(to.function_type),
                to.knowers(tables).covers(versions),
                to.row.own.meets(versions),
                to.row == self.row,
            )
        })
    }

    fn conversion_to(self, tables: &Tables, row: &'static Intrinsic) -> Option<Conversion> {
        let mut conversion = Conversion {
            to: Self { row, ..self },
            name: Vec::new(),
            sources: (0..self.row.params.len()).map(Source::Argument).collect(),
            defaults: SmallVec::new(),
            alignment: None,
        };
        let history: SmallVec<[_; 4]> = self.row.history().collect();
        let position = |row| history.iter().position(|form| form.0 == row);
        let (from, to) = (position(self.row)?, position(row)?);
        for &(_, change) in history.get(from..to).unwrap_or_default() {
            conversion.apply(change);
        }
        for &(_, change) in history.get(to..from).unwrap_or_default().iter().rev() {
            conversion.undo(change);
        }

        let old = tables.signature(self.function_type)?;
        let params = conversion.sources.iter().map(|&source| match source {
            Source::Argument(position) => old.params[position],
            Source::Filler(filler) => filler_type(tables, filler),
            Source::Alignment => Type::I32,
        });
        let params: SmallVec<[Type; 6]> = params.collect();
        let function_type = tables.function_type(old.result, &params, old.variadic);
        let overloads = row.overloads(tables, tables.signature(function_type)?)?;
        conversion.to.function_type = function_type;
        conversion.name = intrinsic_name(
            tables,
            &[b"llvm.", row.name.as_bytes()].concat(),
            &overloads,
        );
        Some(conversion)
    }
}

impl Conversion {
    fn apply(&mut self, change: Change) {
        match change {
            Change::Name | Change::Meaning => {}
            Change::Gains(at, filler) => self.sources.insert(at.into(), Source::Filler(filler)),
            Change::Loses(at, _) => drop(self.sources.remove(at.into())),
            Change::Alignment(at) => self.alignment = Some(self.sources.remove(at.into())),
            Change::Moves(from, to) => {
                let source = self.sources.remove(from.into());
                self.sources.insert(to.into(), source);
            }
        }
    }

    fn undo(&mut self, change: Change) {
        match change {
            Change::Name | Change::Meaning => {}
            Change::Gains(at, filler) => {
                self.defaults.push((self.sources.remove(at.into()), filler))
            }
            Change::Loses(at, filler) => self.apply(Change::Gains(at, filler)),
            Change::Alignment(at) => self.sources.insert(at.into(), Source::Alignment),
            Change::Moves(from, to) => self.apply(Change::Moves(to, from)),
        }
    }

    /// Whether the arguments stay as they are.
    pub(super) fn is_renaming(&self, old_count: usize) -> bool {
        self.sources
            .iter()
            .copied()
            .eq((0..old_count).map(Source::Argument))
    }

    /// Gives a call of the old form, which has `old_count` parameters, the arguments of the new.
    pub(super) fn rearrange(
        &self,
        tables: &Tables,
        body: &mut Body,
        call: Inst,
        old_count: usize,
    ) -> Result<(), MapError> {
        let refuse = |source, why: &str| {
            let (Source::Argument(position), name) = (source, self.name.escape_ascii()) else {
                return Ok(());
            };
            let llvm = tables.dialect.readers();
            let message = format!(
                "for {llvm} the call must be one of `@{name}`, so argument {position} {why}"
            );
            Err(MapError::new(message).at_inst(body, call))
        };
        let old_args = &body.operands(call)[..old_count];
        let old_attrs = tables.details(body.inst(call).details).attrs;
        let attrs_of = |position| tables.attrs_at(old_attrs, AttrPlace::Param(position));
        let is_address = |position: &usize| {
            let new = self
                .sources
                .iter()
                .position(|&it| it == Source::Argument(*position));
            new.is_some_and(|new| self.to.row.params[new].shape.is_address())
        };
        let value = |source| match source {
            Source::Argument(position) => old_args[position],
            Source::Filler(filler) => filler_value(tables, filler),
            Source::Alignment => {
                let pointers = (0..old_count).filter(is_address);
                let least = pointers
                    .map(|position| alignment(tables, attrs_of(position)))
                    .min();
                tables
                    .const_int(Type::I32, least.unwrap_or(1).min(1 << 31) as i64)
                    .into()
            }
        };

        for &(source, filler) in &self.defaults {
            if value(source) != filler_value(tables, filler) {
                refuse(source, "cannot have this value")?;
            }
        }
        let mut bytes = None;
        if let Some(source) = self.alignment {
            bytes = value(source)
                .as_const()
                .and_then(|it| tables.const_as_u64(it));
            if !bytes.is_some_and(|bytes| bytes == 0 || bytes.is_power_of_two()) {
                refuse(source, "must be a constant power of two")?;
            }
        }
        let drops_alignment = self.sources.contains(&Source::Alignment);
        let attrs = self.sources.iter().map(|&source| match source {
            Source::Argument(position) if is_address(&position) => match bytes {
                Some(bytes @ 1..) => with_alignment(tables, attrs_of(position), Some(bytes)),
                // No vector of pointers could have the attribute then.
                _ if drops_alignment => with_alignment(tables, attrs_of(position), None),
                _ => attrs_of(position),
            },
            Source::Argument(position) => attrs_of(position),
            Source::Filler(_) | Source::Alignment => AttrSet::EMPTY,
        });
        let mut list = tables.attr_list(old_attrs).clone();
        list.params = attrs.collect();
        let list: AttrList = tables.intern_attr_list(list);
        let args: SmallVec<[Value; 6]> = self.sources.iter().map(|&source| value(source)).collect();

        body.splice_operands(call, 0..old_count, &args);
        let data = body.inst_mut(call);
        data.details = tables.edit_details(data.details, |details| details.attrs = list);
        Ok(())
    }
}

fn filler_value(tables: &Tables, filler: Filler) -> Value {
    match filler {
        Filler::False => Const::FALSE.into(),
        Filler::MinusOne => tables.const_int(Type::I64, -1).into(),
        Filler::Null => tables.const_zero(filler_type(tables, filler)).into(),
        Filler::NoToken => Const::NONE.into(),
        Filler::DynamicRounding => Value::metadata(Md::String(tables.intern("round.dynamic")))
            .expect("a string can be an operand"),
    }
}

fn filler_type(tables: &Tables, filler: Filler) -> Type {
    match filler {
        Filler::False => Type::I1,
        Filler::MinusOne => Type::I64,
        Filler::Null => tables.pointer_to(Type::I8, 0),
        Filler::NoToken => Type::TOKEN,
        Filler::DynamicRounding => Type::METADATA,
    }
}

fn alignment(tables: &Tables, set: AttrSet) -> u64 {
    match tables.find_attr(set, AttrKind::Align) {
        Some(&AttrValue::Number(bytes)) => bytes,
        _ => 1,
    }
}

fn with_alignment(tables: &Tables, set: AttrSet, bytes: Option<u64>) -> AttrSet {
    let others = tables.filter_attrs(set, |attr| attr.kind() != Some(AttrKind::Align));
    let align = bytes.map(|bytes| AttrData::Known(AttrKind::Align, AttrValue::Number(bytes)));
    let mut attrs = tables.attr_set(others).to_vec();
    attrs.extend(align.map(|align| tables.intern_attr(align)));
    tables.intern_attr_set(&attrs)
}
