//! The properties of attributes and metadata.

use passmill_abi::{AttributeForm, Property};
use passmill_ir::AttrData;

use super::getter::{Row, number_or_zero, of_anything, string, text, truth};
use crate::base::entity::Entity;

pub(super) const ROWS: &[Row] = &[
    of_anything(Property::ATTRIBUTE_FORM, |run, it| {
        number_or_zero(
            it.as_attr()
                .map(|attr| match run.look_into(attr).is_string() {
                    true => AttributeForm::STRING.0,
                    false => AttributeForm::KEYWORD.0,
                }),
        )
    }),
    of_anything(Property::ATTRIBUTE_VALUE, |run, it| {
        match it.as_attr().map(|attr| run.look_into(attr)) {
            Some(&AttrData::String { value, .. }) => string(run, Some(value)),
            _ => text(
                it.as_attr()
                    .map(|attr| run.printer().attr_args(attr).into_bytes()),
            ),
        }
    }),
    of_anything(Property::IS_DISTINCT, |run, it| {
        let node = it.as_node().map(|node| run.tables().md_node(node));
        truth(node.is_some_and(|node| node.is_distinct()))
    }),
    of_anything(Property::IS_ARGUMENT_LIST, |_, it| {
        truth(matches!(it, Entity::ArgList(_)))
    }),
];
