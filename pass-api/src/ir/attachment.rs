//! The metadata that is attached to instructions and symbols.

use passmill_abi::Handle;

use super::metadata::named;
use super::{Entity, Metadata, Node};
use crate::Text;
use crate::boundary::calls;

macro_rules! attachment_methods {
    () => {
        /// The first node attached as `kind`, such as `tbaa`.
        pub fn attachment(self, kind: impl AsRef<[u8]>) -> Option<Node> {
            attachment::attachment(self.handle(), kind.as_ref())
        }

        /// Makes a node its only attachment of `kind`, or removes those.
        pub fn set_attachment(self, kind: impl AsRef<[u8]>, node: Option<Node>) {
            attachment::set_attachment(self.handle(), kind.as_ref(), node);
        }

        /// All attachments. A symbol may have several of one kind, and an instruction's debug
        /// location is not among them.
        pub fn attachments(self) -> Vec<(Text, Node)> {
            attachment::attachments(self.handle())
        }

        /// Sets all [`attachments`](Self::attachments).
        pub fn set_attachments(self, attachments: &[(Text, Node)]) {
            attachment::set_attachments(self.handle(), attachments);
        }
    };
}
pub(super) use attachment_methods;

pub(super) fn attachments(holder: Handle) -> Vec<(Text, Node)> {
    let fields = calls::attachments(holder).into_iter();
    fields
        .map(|field| (field.name, Node::wrap(field.handle)))
        .collect()
}

pub(super) fn set_attachments(holder: Handle, attachments: &[(Text, Node)]) {
    let fields = attachments
        .iter()
        .map(|(kind, node)| (kind.clone(), Metadata::Node(*node)));
    calls::set_attachments(holder, &named(fields));
}

pub(super) fn attachment(holder: Handle, kind: &[u8]) -> Option<Node> {
    attachments(holder)
        .into_iter()
        .find(|(found, _)| **found == *kind)
        .map(|(_, node)| node)
}

pub(super) fn set_attachment(holder: Handle, kind: &[u8], node: Option<Node>) {
    let mut all = attachments(holder);
    let position = all.iter().position(|(found, _)| **found == *kind);
    all.retain(|(found, _)| **found != *kind);
    if let Some(node) = node {
        all.insert(position.unwrap_or(all.len()), (kind.into(), node));
    }
    set_attachments(holder, &all);
}
