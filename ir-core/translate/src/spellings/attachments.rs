//! Attachments. Any LLVM reads any kind, so only those matter that the target would get wrong.

use passmill_ir::schema::{Feature, arrivals};
use passmill_ir::{Attachment, Body, Inst, Md, MdKind, MdNode, Opcode, Tables};

use crate::Route;
use crate::debug::has_assignments;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Keep,
    Drop,
    /// It becomes [`without_origin`].
    WithoutOrigin,
    Refuse,
}

impl Verdict {
    fn drop_if(is_dropped: bool) -> Self {
        if is_dropped { Self::Drop } else { Self::Keep }
    }
}

/// The verdict on an attachment of a symbol.
pub(super) fn on_symbol(tables: &Tables, route: &Route, attachment: Attachment) -> Verdict {
    match tables.bytes(attachment.kind) {
        b"prof" if text_at(tables, attachment.node, 0) == Some(b"unknown") => {
            Verdict::drop_if(!route.has(Feature::UnknownEntryCount))
        }
        kind => on_kind(route, kind),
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
    let (opcode, ty) = (body.opcode(inst), body.inst(inst).ty);
    let node = tables.md_node(attachment.node);
    Verdict::drop_if(match tables.bytes(attachment.kind) {
        b"prof" => return on_profile(tables, route, opcode, attachment.node),
        b"DIAssignID" => !has_assignments(route),
        b"nonnull" if !node.fields().is_empty() => !route.has(Feature::NonnullWithOperands),
        b"annotation" if node.operands().any(|it| it.as_node().is_some()) => {
            !route.has(Feature::NestedAnnotation)
        }
        b"dereferenceable" | b"dereferenceable_or_null" if opcode == Opcode::IntToPtr => {
            !route.has(Feature::DereferenceableCast)
        }
        b"fpmath" if tables.scalar_type(ty) == ty && tables.float_kind(ty).is_none() => {
            !route.has(Feature::AccuracyOfStructs)
        }
        b"callee_type" => {
            let is_bare = |it: Md| {
                it.as_node()
                    .is_some_and(|it| text_at(tables, it, 0).is_some())
            };
            node.operands().any(is_bare) != route.has(Feature::BareCalleeTypes)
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
        kind => return on_kind(route, kind),
    })
}

fn on_profile(tables: &Tables, route: &Route, opcode: Opcode, node: MdNode) -> Verdict {
    let fields = tables.md_node(node).fields();
    match text_at(tables, node, 0) {
        Some(b"unknown") => return Verdict::drop_if(!route.has(Feature::UnknownProfile)),
        Some(b"branch_weights") => {}
        _ => return Verdict::Keep,
    }
    let has_origin = text_at(tables, node, 1).is_some();
    let weights = &fields[1 + usize::from(has_origin)..];
    match opcode {
        Opcode::Invoke if weights.len() > 1 && !route.has(Feature::InvokeWeights) => Verdict::Drop,
        Opcode::CallBr if !route.has(Feature::CallBrWeights) => Verdict::Drop,
        _ if has_origin && !route.has(Feature::ExpectedWeights) => Verdict::WithoutOrigin,
        _ => Verdict::Keep,
    }
}

/// Branch weights that do not name their origin.
pub(super) fn without_origin(tables: &Tables, weights: MdNode) -> MdNode {
    let mut fields = tables.md_node(weights).fields().to_vec();
    fields.remove(1);
    tables.create_md_node(MdKind::Tuple, false, |_| fields)
}

fn on_kind(route: &Route, kind: &[u8]) -> Verdict {
    match route.loses(arrivals::attachment_versions(kind)) {
        true => Verdict::Refuse,
        false => Verdict::Keep,
    }
}

fn text_at(tables: &Tables, node: MdNode, position: usize) -> Option<&[u8]> {
    match tables.md_node(node).fields().get(position)?.value() {
        Md::String(text) => Some(tables.bytes(text)),
        _ => None,
    }
}

/// A kind of attachment as a message shows it.
pub(super) fn name(tables: &Tables, kind: passmill_ir::Str) -> std::borrow::Cow<'static, str> {
    crate::report::quoted(format_args!("!{}", tables.bytes(kind).escape_ascii()))
}
