//! `passmill.attributes/1`

use passmill_abi::{AttributeForm, Handle, Slot};
use passmill_ir::schema::AttrShape;
use passmill_ir::{Attr, AttrData, AttrKind, AttrPlace, AttrSet, AttrValue, SymbolKind, Term};

use crate::base::checks::is_identifier;
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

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
        require!(
            matches!(form, AttributeForm::KEYWORD | AttributeForm::STRING),
            "{form:?} is unknown"
        );
        let mut attrs = self
            .tables()
            .attr_set(self.attr_set(self.decode(holder)?, slot)?)
            .iter()
            .copied();
        let found =
            attrs.rfind(|&attr| self.attr_key(attr) == (form == AttributeForm::STRING, name));
        Ok(self.encode_optional(found.map(Entity::Attr)))
    }

    pub(crate) fn set_attributes(
        &mut self,
        holder: Handle,
        slot: Slot,
        attributes: &[Handle],
    ) -> Result<()> {
        let attrs = attributes.iter().map(|&attr| self.decode(attr)?.to_attr());
        self.store_attributes(self.decode(holder)?, slot, attrs.collect::<Result<_>>()?)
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
            .map(|attr| (self.attr_key(attr), attr))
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

    fn attr_key(&self, attr: Attr) -> (bool, &[u8]) {
        let data = self.tables().attr(attr);
        (data.is_string(), data.name(self.tables()))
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

fn place_of(slot: Slot) -> AttrPlace {
    match slot {
        Slot::WHOLE => AttrPlace::Function,
        Slot::RESULT => AttrPlace::Result,
        Slot(position) => AttrPlace::Param(position as usize),
    }
}
