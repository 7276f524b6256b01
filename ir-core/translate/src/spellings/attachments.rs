//! Attachments. Any LLVM reads any kind, so only those matter that the target would get wrong.

use passmill_ir::schema::{Feature, arrivals};
use passmill_ir::{Attachment, Body, Inst, Md, MdKind, MdNode, Tables};

use crate::Route;
use crate::debug::has_assignments;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Verdict {
    Keep,
    Drop,
    Replace(MdNode),
    Refuse,
}

/// The verdict on an attachment of a symbol or an instruction.
pub(super) fn on_anything(tables: &Tables, route: &Route, attachment: Attachment) -> Verdict {
    let (kind, node) = (
        tables.bytes(attachment.kind),
        tables.md_node(attachment.node),
    );
    let text_at = |position: usize| match node.fields().get(position)?.value() {
        Md::String(text) => Some(tables.bytes(text)),
        _ => None,
    };
    match kind {
        b"prof" if text_at(0) == Some(b"unknown") && !route.has(Feature::UnknownProfile) => {
            Verdict::Drop
        }
        b"prof" if text_at(1) == Some(b"expected") && !route.has(Feature::ExpectedWeights) => {
            let mut fields = node.fields().to_vec();
            fields.remove(1);
            Verdict::Replace(tables.create_md_node(MdKind::Tuple, false, |_| fields))
        }
        _ if route.has(arrivals::attachment_versions(kind)) => Verdict::Keep,
        _ if route.loses(arrivals::attachment_versions(kind)) => Verdict::Refuse,
        _ => Verdict::Keep,
    }
}

/// The verdict on an attachment of an instruction.
pub(super) fn on_inst(
    tables: &Tables,
    route: &Route,
    body: &Body,
    inst: Inst,
    attachment: Attachment,
) -> Verdict {
    let ty = body.inst(inst).ty;
    let is_dropped = match tables.bytes(attachment.kind) {
        b"DIAssignID" => !has_assignments(route),
        b"nonnull" if !tables.md_node(attachment.node).fields().is_empty() => {
            !route.has(Feature::NonnullWithOperands)
        }
        b"memprof" | b"callsite" => {
            route.gains(Feature::MemoryProfileNodes) || route.loses(Feature::MemoryProfileNodes)
        }
        b"range" if tables.scalar_type(ty) != ty => !route.has(Feature::VectorRange),
        // Before they made poison, a wrong one was undefined behaviour.
        b"range" | b"nonnull" | b"align" => {
            let mut kinds = body
                .attachments(inst)
                .iter()
                .map(|it| tables.bytes(it.kind));
            route.loses(Feature::PoisonMetadata) && !kinds.any(|kind| kind == b"noundef")
        }
        _ => return on_anything(tables, route, attachment),
    };
    if is_dropped {
        Verdict::Drop
    } else {
        Verdict::Keep
    }
}

/// A kind of attachment as a message shows it.
pub(super) fn name(tables: &Tables, kind: passmill_ir::Str) -> std::borrow::Cow<'static, str> {
    crate::report::quoted(format_args!("!{}", tables.bytes(kind).escape_ascii()))
}
