//! What a row is made of: the subjects that have the property, and a reply in one of its shapes.

use std::borrow::Cow;

use passmill_abi::{NO_NUMBER, Property};
use passmill_ir::{Block, Body, Const, Str, Type};

use super::answer::{Answer, List};
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

pub(crate) type Reply<'a> = Result<Answer<'a>>;

type Get<Subject> = for<'a> fn(&'a Run<'_>, Subject) -> Reply<'a>;
type GetOfModule = for<'a> fn(&'a Run<'_>) -> Reply<'a>;

/// A property, and the function that reads it.
pub(super) struct Row(pub(super) Property, pub(super) Getter);

/// Reads a property, and refuses the subjects that it is not about.
#[derive(Clone, Copy)]
pub(super) enum Getter {
    Anything(Get<Entity>),
    Value(Get<Entity>),
    Type(Get<Type>),
    Module(GetOfModule),
}

impl Getter {
    #[inline]
    pub(super) fn ask<'a>(self, run: &'a Run<'_>, subject: Entity) -> Reply<'a> {
        match self {
            Self::Anything(get) => get(run, subject),
            Self::Value(get) => get(run, subject.to_value()?),
            Self::Type(get) => get(run, subject.to_type()?),
            Self::Module(get) if subject == Entity::Module => get(run),
            Self::Module(_) => Err(subject.unexpected("the module")),
        }
    }
}

pub(super) const fn of_anything(property: Property, get: Get<Entity>) -> Row {
    Row(property, Getter::Anything(get))
}

pub(super) const fn of_value(property: Property, get: Get<Entity>) -> Row {
    Row(property, Getter::Value(get))
}

pub(super) const fn of_type(property: Property, get: Get<Type>) -> Row {
    Row(property, Getter::Type(get))
}

pub(super) const fn of_module(property: Property, get: GetOfModule) -> Row {
    Row(property, Getter::Module(get))
}

pub(super) fn number(number: impl Into<u64>) -> Reply<'static> {
    Ok(Answer::Number(number.into()))
}

pub(super) fn number_or_zero(found: Option<impl Into<u64>>) -> Reply<'static> {
    number(found.map_or(0, Into::into))
}

/// For a property of which zero is a real answer.
pub(super) fn number_or_none(found: Option<impl Into<u64>>) -> Reply<'static> {
    number(found.map_or(NO_NUMBER, Into::into))
}

pub(super) fn truth(holds: bool) -> Reply<'static> {
    number(holds)
}

pub(super) fn numbers<N: Into<u64>>(numbers: impl IntoIterator<Item = N>) -> Reply<'static> {
    Ok(Answer::Numbers(
        numbers.into_iter().map(Into::into).collect(),
    ))
}

pub(super) fn text<'a>(text: Option<impl Into<Cow<'a, [u8]>>>) -> Reply<'a> {
    Ok(Answer::Text(text.map(Into::into)))
}

pub(super) fn keyword(keyword: Option<&'static str>) -> Reply<'static> {
    text(keyword.map(str::as_bytes))
}

pub(super) fn string<'a>(run: &'a Run<'_>, string: Option<Str>) -> Reply<'a> {
    text(string.map(|string| run.tables().bytes(string)))
}

pub(super) fn handle(entity: Option<Entity>) -> Reply<'static> {
    Ok(Answer::Handle(entity))
}

pub(super) fn constant(run: &Run<'_>, constant: Option<Const>) -> Reply<'static> {
    handle(constant.map(|constant| run.entity_of_const(constant)))
}

pub(super) fn list(list: Option<List<'_>>) -> Reply<'_> {
    Ok(Answer::List(list.unwrap_or(List::Types(&[]))))
}

pub(super) fn entities(entities: impl IntoIterator<Item = Entity>) -> Reply<'static> {
    list(Some(List::Entities(entities.into_iter().collect())))
}

pub(super) fn blocks(body: &Body, blocks: impl IntoIterator<Item = Block>) -> Reply<'static> {
    let entity = |block| Entity::Block(body.function(), block);
    entities(blocks.into_iter().map(entity))
}
