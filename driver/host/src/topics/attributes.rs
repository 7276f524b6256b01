//! `passmill.attributes/1`

use passmill_abi::{AttributeForm, Handle, Slot};
use passmill_ir::effects::{AttrName, Attrs};
use passmill_ir::schema::{AttrRole, AttrShape};
use passmill_ir::text::MAX_SET_LEN;
use passmill_ir::{Attr, AttrData, AttrKind, AttrPlace, AttrSet, AttrValue, Str, SymbolKind, Term};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::base::checks::is_identifier;
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::{Run, Search};

impl Run<'_> {
    pub(crate) fn make_attribute(
        &self,
        form: AttributeForm,
        name: &[u8],
        value: &[u8],
        stored_type: Handle,
    ) -> Result<Handle> {
        let tables = self.tables();
        let attr = match (form, self.decode_optional_type(stored_type)?) {
            (AttributeForm::STRING, None) => tables.intern_attr(AttrData::String {
                key: tables.intern(name),
                value: tables.intern(value),
            }),
            (AttributeForm::STRING, Some(_)) => refuse!("a string attribute has no type"),
            (AttributeForm::KEYWORD, _) if !is_identifier(name) => {
                refuse!("`{}` is no keyword", name.escape_ascii())
            }
            (AttributeForm::KEYWORD, Some(ty)) => {
                tables.intern_attr(match AttrKind::from_keyword(name) {
                    Some(kind) if kind.shape() == AttrShape::Type => {
                        AttrData::Known(kind, AttrValue::Type(ty))
                    }
                    Some(kind) => refuse!("`{}` has no type", kind.keyword()),
                    None => AttrData::Unknown(tables.intern(name), [Term::Type(ty)].into()),
                })
            }
            (AttributeForm::KEYWORD, None) => self.parse_attribute(name, value)?,
            _ => refuse!("{form:?} is unknown"),
        };
        Ok(self.encode(Entity::Attr(attr)))
    }

    pub(crate) fn attributes(&self, holder: Handle, slot: Slot) -> Result<&[Handle]> {
        let attrs = self
            .tables()
            .attr_set(self.attr_set(self.decode(holder)?, slot)?);
        Ok(self
            .views
            .alloc_slice_fill_iter(attrs.iter().map(|&attr| self.encode(Entity::Attr(attr)))))
    }

    pub(crate) fn find_attribute(
        &self,
        holder: Handle,
        slot: Slot,
        form: AttributeForm,
        name: &[u8],
    ) -> Result<Handle> {
        let (holder, name) = (self.decode(holder)?, attr_name(form, name)?);
        let found = self.attrs(holder, slot)?.find(name);
        let tables = self.tables();
        let name = match name {
            AttrName::Keyword(word) => AttrKind::from_keyword(word).map(AttrData::from),
            AttrName::Key(key) => found.map(|_| AttrData::String {
                key: tables.intern(key),
                value: Str::EMPTY,
            }),
        };
        self.last_search.set(name.map(|name| Search {
            holder,
            slot,
            name,
            found,
        }));
        Ok(self.encode_optional(found.map(Entity::Attr)))
    }

    pub(crate) fn remove_attribute(
        &mut self,
        holder: Handle,
        slot: Slot,
        form: AttributeForm,
        name: &[u8],
    ) -> Result<()> {
        let holder = self.decode(holder)?;
        let mut attrs = self.attrs(holder, slot)?;
        attrs.remove(attr_name(form, name)?);
        self.store_attributes(holder, slot, attrs.into_list())
    }

    pub(crate) fn set_attributes(
        &mut self,
        holder: Handle,
        slot: Slot,
        attributes: &[Handle],
    ) -> Result<()> {
        let (tables, holder) = (self.tables(), self.decode(holder)?);
        let given = attributes.iter().map(|&attr| self.decode(attr)?.to_attr());
        let given: Vec<Attr> = given.collect::<Result<_>>()?;
        require!(
            given.len() <= MAX_SET_LEN,
            "there are more than {MAX_SET_LEN} attributes in one place"
        );
        let old = tables.attr_set(self.attr_set(holder, slot)?);
        let was_there: FxHashSet<Attr> = old.iter().copied().collect();
        let (kept, added): (Vec<_>, Vec<_>) = given.iter().partition(|it| was_there.contains(it));
        let mut attrs = Attrs::new(tables, &kept, place_of(slot));
        attrs.add_all(&added);

        // This table removes by finding, filtering and setting. Another spelling, or a second
        // attribute that implies the same, must not be left by that. Setting the same list again
        // looks alike, so only a promise goes on that sign.
        let search = self
            .last_search
            .take()
            .filter(|it| (it.holder, it.slot) == (holder, slot));
        if let Some(Search { name, found, .. }) = search
            && (name.role().is_some_and(AttrRole::is_droppable)
                || found.is_some_and(|it| old.contains(&it)))
            && old.iter().filter(|&&attr| Some(attr) != found).eq(&given)
        {
            attrs.remove(AttrName::of(tables, tables.intern_attr(name)));
        }
        // What needed no respelling stays where it was put.
        let mut attrs = attrs.into_list();
        let is_given: FxHashSet<Attr> = given.iter().copied().collect();
        if attrs.iter().all(|attr| is_given.contains(attr)) {
            let names = given.iter().map(|&attr| AttrName::of(tables, attr));
            let names: indexmap::IndexSet<_, FxBuildHasher> = names.collect();
            attrs.sort_by_cached_key(|&attr| names.get_index_of(&AttrName::of(tables, attr)));
        }
        self.store_attributes(holder, slot, attrs)
    }

    pub(super) fn attrs(&self, holder: Entity, slot: Slot) -> Result<Attrs<'_>> {
        let tables = self.tables();
        Ok(Attrs::new(
            tables,
            tables.attr_set(self.attr_set(holder, slot)?),
            place_of(slot),
        ))
    }

    pub(crate) fn store_attributes(
        &mut self,
        holder: Entity,
        slot: Slot,
        attrs: Vec<Attr>,
    ) -> Result<()> {
        let tables = self.tables();
        if tables.attr_set(self.attr_set(holder, slot)?) == attrs {
            return Ok(());
        }
        // Keywords come before strings, as LLVM prints them.
        let unique: indexmap::IndexMap<_, _> = attrs
            .into_iter()
            .map(|attr| (AttrName::of(tables, attr), attr))
            .collect();
        let mut attrs: Vec<Attr> = unique.into_values().collect();
        attrs.sort_by_key(|&attr| tables.attr(attr).is_string());
        let (set, place) = (tables.intern_attr_set(&attrs), place_of(slot));
        let check_parameter = |count| {
            require!(
                !matches!(place, AttrPlace::Param(position) if position >= count),
                "there is no parameter {}",
                slot.0
            );
            Ok(())
        };
        if let Some((body, call)) = self.as_inst(holder) {
            let mut data = *body.inst(call);
            require!(
                data.opcode.is_call(),
                "`{}` cannot have attributes",
                data.opcode.keyword()
            );
            check_parameter(body.call_args(tables, call).len())?;
            data.details = tables.edit_details(data.details, |details| {
                details.attrs = tables.with_attrs_at(details.attrs, place, set)
            });
            return self.store_inst(body.function(), call, data);
        }
        let symbol = holder.to_symbol()?;
        check_parameter(self.parameters(symbol).len())?;
        self.edit_symbol(symbol, |run, data| {
            match &mut data.kind {
                SymbolKind::Function(function) => {
                    function.attrs = run.tables().with_attrs_at(function.attrs, place, set)
                }
                SymbolKind::Variable(variable) if slot == Slot::WHOLE => variable.attrs = set,
                _ => refuse!("the symbol has no such slot"),
            }
            Ok(())
        })
    }

    /// A value that cannot have attributes has none.
    pub(crate) fn attr_set(&self, holder: Entity, slot: Slot) -> Result<AttrSet> {
        require!(holder.is_value(), "{} has no attributes", holder.noun());
        let tables = self.tables();
        let list = match (
            self.as_inst(holder),
            holder.as_symbol().map(|symbol| &self.symbol(symbol).kind),
        ) {
            (Some((body, inst)), _) => tables.details(body.inst(inst).details).attrs,
            (_, Some(SymbolKind::Function(function))) => function.attrs,
            (_, Some(SymbolKind::Variable(variable))) if slot == Slot::WHOLE => {
                return Ok(variable.attrs);
            }
            _ => return Ok(AttrSet::EMPTY),
        };
        Ok(tables.attrs_at(list, place_of(slot)))
    }
}

fn attr_name(form: AttributeForm, name: &[u8]) -> Result<AttrName<'_>> {
    Ok(match form {
        AttributeForm::KEYWORD => AttrName::Keyword(name),
        AttributeForm::STRING => AttrName::Key(name),
        _ => refuse!("{form:?} is unknown"),
    })
}

fn place_of(slot: Slot) -> AttrPlace {
    match slot {
        Slot::WHOLE => AttrPlace::Function,
        Slot::RESULT => AttrPlace::Result,
        Slot(position) => AttrPlace::Param(position as usize),
    }
}
