//! `passmill.interprocedural/1`.

use passmill_abi::{Bytes, BytesList, Handle, HandleList, LinkFlags, NumberList};

use super::{Listed, connection, panics, required, wrap_all};
use crate::Text;

pub(crate) fn inline_obstacle(call: Handle) -> Option<Text> {
    let reason = required(call!(interprocedural?.inline_obstacle(call)), "inlining");
    (!reason.pointer.is_null()).then(|| copy!(reason, Text::from))
}

pub(crate) fn inline_call<E: Listed>(call: Handle) -> Vec<E> {
    let calls = call!(interprocedural?.inline_call(call));
    copy!(required(calls, "inlining"), wrap_all)
}

pub(crate) fn outline_obstacle(blocks: &[Handle]) -> Option<Text> {
    let reason = call!(interprocedural?.outline_obstacle(HandleList::new(blocks)));
    let reason = required(reason, "outlining");
    (!reason.pointer.is_null()).then(|| copy!(reason, Text::from))
}

pub(crate) fn outline(blocks: &[Handle], name: &[u8]) -> Handle {
    let call = call!(interprocedural?.outline(HandleList::new(blocks), Bytes::new(name)));
    required(call, "outlining")
}

pub(crate) fn set_signature(subject: Handle, ty: Handle, origins: &[u64]) {
    let done = call!(interprocedural?.set_signature(subject, ty, NumberList::new(origins)));
    required(done, "changing a signature");
}

pub(crate) fn link<E: Listed>(names: &[&[u8]], contents: &[&[u8]], flags: LinkFlags) -> Vec<E> {
    let views = |all: &[&[u8]]| all.iter().map(|it| Bytes::new(it)).collect::<Vec<_>>();
    let (names, contents) = (views(names), views(contents));
    let (names, contents) = (BytesList::new(&names), BytesList::new(&contents));
    let symbols = call!(interprocedural?.link(names, contents, flags));
    copy!(required(symbols, "linking"), wrap_all)
}
