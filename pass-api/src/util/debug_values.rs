//! Keeping debug information true when variables leave memory and code moves. All of it works with
//! debug records and with `llvm.dbg.*` calls.

use crate::{
    Block, Builder, Constant, Instruction, Metadata, MetadataValue, Module, Node, Opcode,
    Operation, Type, TypeKind, Value,
};

const FRAGMENT: &str = "DW_OP_LLVM_fragment";
/// How many typedefs and qualifiers are followed to a size.
const MOST_TYPES: usize = 64;

/// A source variable, or the part of one that an expression names.
#[derive(Clone, Copy)]
pub(super) struct DebugVariable {
    variable: Value,
    expression: Value,
    location: Option<Node>,
    is_record: bool,
}

impl DebugVariable {
    fn of(marker: Instruction) -> Self {
        Self {
            variable: marker.operand(1),
            expression: marker.operand(2),
            location: marker.debug_location(),
            is_record: marker.opcode() == Opcode::DEBUG_RECORD,
        }
    }

    /// Erases the markers that say which variables are in a slot, and returns those variables that
    /// are plainly its contents or what its contents point to.
    pub(super) fn take_from(slot: Instruction) -> Vec<Self> {
        let mut markers = slot.debug_users();
        markers.retain(|&marker| is_marker(marker, "dbg_declare"));
        if markers.is_empty() {
            return Vec::new();
        }
        let mut variables: Vec<_> = markers.iter().map(|&marker| Self::of(marker)).collect();
        let is_indirect = |it: &Self| it.operations() == [Metadata::literal("DW_OP_deref")];
        variables.retain(|it| it.is_plain() || is_indirect(it));
        Value::erase_all(markers);
        variables
    }

    /// Says that from here on it has this value.
    pub(super) fn set(self, builder: &Builder, value: Value) {
        self.insert(builder, "value", value);
    }

    fn insert(self, builder: &Builder, kind: &str, value: Value) {
        let operands = [
            MetadataValue::new(value).into(),
            self.variable,
            self.expression,
        ];
        let marker = match self.is_record {
            true => builder.insert(Operation::new(Opcode::DEBUG_RECORD, operands)),
            false => {
                let ty = Type::function(Type::void(), &[Type::simple(TypeKind::METADATA); 3]);
                let callee =
                    Module::current().declare_intrinsic(&format!("llvm.dbg.{kind}"), &[], ty);
                builder.call(callee, &operands).into()
            }
        };
        if self.is_record && kind != "value" {
            marker.set_debug_record_name(format!("dbg_{kind}"));
        }
        marker.set_debug_location(self.location);
    }

    fn operations(self) -> Vec<Metadata> {
        node_in(self.expression).map_or(Vec::new(), Node::operands)
    }

    /// Whether the expression names at most a fragment.
    fn is_plain(self) -> bool {
        (self.operations().first()).is_none_or(|first| *first == Metadata::literal(FRAGMENT))
    }

    /// The offset and size in bits that the expression ends with.
    fn fragment(self) -> Option<(u64, u64)> {
        match &self.operations()[..] {
            [.., name, offset, size] if *name == Metadata::literal(FRAGMENT) => {
                offset.as_u64().zip(size.as_u64())
            }
            _ => None,
        }
    }

    fn with_fragment(self, fragment: Option<(u64, u64)>) -> Self {
        let words = fragment.into_iter().flat_map(|(offset, size)| {
            [
                Metadata::literal(FRAGMENT),
                Metadata::literal(offset),
                Metadata::literal(size),
            ]
        });
        let expression = Node::specialized("DIExpression", words.map(|word| ("", word)));
        Self {
            expression: MetadataValue::new(expression).into(),
            ..self
        }
    }

    fn size_in_bits(self) -> Option<u64> {
        let first = node_in(self.variable)?.field("type")?.as_node();
        let types = std::iter::successors(first, |ty| ty.field("baseType")?.as_node());
        types
            .take(MOST_TYPES)
            .find_map(|ty| ty.field("size")?.as_u64())
    }
}

fn node_in(operand: Value) -> Option<Node> {
    operand.as_metadata()?.contents().first()?.as_node()
}

fn is_marker(marker: Instruction, kind: &str) -> bool {
    marker.debug_marker_name().is_some_and(|name| name == kind)
}

/// Moves the source variables in a stack slot to the slots that it has been split into. Each of
/// those comes with its offset in the old one, in bytes.
pub fn split_debug_variables(slot: Instruction, pieces: &[(u64, Instruction)]) {
    let mut markers = slot.debug_users();
    markers.retain(|&marker| is_marker(marker, "dbg_declare"));
    for &marker in &markers {
        let variable = DebugVariable::of(marker);
        let whole = variable.size_in_bits().filter(|_| variable.is_plain());
        let Some((start, room)) = whole.map(|size| variable.fragment().unwrap_or((0, size))) else {
            continue;
        };
        for &(offset, piece) in pieces {
            let size = piece.stored_type().and_then(Type::store_size).unwrap_or(0);
            let (offset, size) = (offset.saturating_mul(8), size * 8);
            if size != 0 && offset.saturating_add(size) <= room {
                let fragment = (Some(size) != whole).then_some((start + offset, size));
                let part = variable.with_fragment(fragment);
                part.insert(&Builder::before(marker), "declare", piece.into());
            }
        }
    }
    Value::erase_all(markers);
}

/// For a block that some paths are about to do without: makes the variables that it assigns
/// unavailable at the start of `later`, lest a debugger show what they were before. Its
/// declarations of variables move there.
pub fn forget_debug_values(block: Block, later: Block) {
    let mut builder = None;
    for marker in block.all_instructions() {
        let Some(kind) = marker
            .debug_marker_name()
            .filter(|kind| *kind != "dbg_label")
        else {
            continue;
        };
        let builder = builder.get_or_insert_with(|| Builder::before_markers(later));
        if kind == "dbg_value" || kind == "dbg_assign" {
            let variable = DebugVariable::of(marker);
            let nothing = Constant::poison(Type::int(1)).into();
            variable
                .with_fragment(variable.fragment())
                .set(builder, nothing);
        } else {
            builder.take(marker);
        }
    }
}

/// Moves an instruction to an earlier block, before `anchor`. It loses its line, which would
/// otherwise seem to run where it does not.
pub fn hoist(instruction: Instruction, anchor: Instruction) {
    instruction.move_before(anchor);
    // A call may be inlined, and then needs a scope.
    let location = (instruction.debug_location()).filter(|_| instruction.as_call().is_some());
    let at_no_line = |old: Node| Some(Node::location(0, 0, old.scope()?, old.inlined_at()));
    instruction.set_debug_location(location.and_then(at_no_line));
}
