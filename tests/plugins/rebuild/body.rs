//! A function's blocks and instructions.

use std::collections::HashMap;

use passmill_api::prelude::*;

use crate::Interned;

/// Gives `new` a body like that of `old`. Returns each block with its copy.
pub(crate) fn rebuild(
    old: Function,
    new: Function,
    interned: &mut Interned,
) -> Vec<(Block, Block)> {
    let with_copy = |block: Block| (block, new.append_block(block.name()));
    let blocks: Vec<_> = old.blocks().into_iter().map(with_copy).collect();
    let mut body = Body {
        interned,
        locals: HashMap::new(),
        met_later_value: false,
    };
    for (old, new) in old.arguments().into_iter().zip(new.arguments()) {
        body.locals.insert(old.into(), new.into());
    }
    for &(old, new) in &blocks {
        body.locals.insert(old.into(), new.into());
    }

    let mut unfinished = Vec::new();
    for &(block, copy) in &blocks {
        for instruction in block.all_instructions() {
            let copy = body.instruction(instruction, &Builder::at_end(copy));
            body.locals.insert(instruction.into(), copy.into());
            if std::mem::take(&mut body.met_later_value) {
                unfinished.push((instruction, copy));
            }
        }
    }
    for (instruction, copy) in unfinished {
        for (index, operand) in instruction.operands().into_iter().enumerate() {
            copy.set_operand(index, body.value(operand));
        }
    }
    blocks
}

struct Body<'a> {
    interned: &'a mut Interned,
    locals: HashMap<Value, Value>,
    /// An operand is defined further down, and has a stand-in for now.
    met_later_value: bool,
}

impl Body<'_> {
    fn value(&mut self, old: Value) -> Value {
        if let Some(constant) = old.as_constant() {
            return self.interned.constant(constant).into();
        }
        if let Some(metadata) = old.as_metadata() {
            return self.metadata(metadata).into();
        }
        self.locals.get(&old).copied().unwrap_or_else(|| {
            self.met_later_value = true;
            Constant::undef(old.ty()).into()
        })
    }

    fn values(&mut self, old: &[Value]) -> Vec<Value> {
        old.iter().map(|&value| self.value(value)).collect()
    }

    fn metadata(&mut self, old: MetadataValue) -> MetadataValue {
        let mut contents = old.contents();
        if old.is_argument_list() {
            let values: Vec<_> = contents.iter().filter_map(Metadata::as_value).collect();
            return MetadataValue::argument_list(&self.values(&values));
        }
        MetadataValue::new(match contents.remove(0) {
            Metadata::Value(value) => self.value(value).into(),
            Metadata::Node(node) => self.interned.node(node).into(),
            other => other,
        })
    }

    fn instruction(&mut self, old: Instruction, builder: &Builder) -> Instruction {
        let mut operands = self.values(&old.operands());
        if let Some(call) = old.as_call() {
            let in_bundles: usize = call.bundles().iter().map(|b| b.operands.len()).sum();
            let first = call.arguments().len();
            operands.drain(first..first + in_bundles);
        }
        let new = builder.insert(
            self.interned
                .operation(old.into(), operands, &old.indices()),
        );
        if !old.name().is_empty() {
            new.set_name(old.name());
        }
        self.copy_fields(old, new);
        if let Some((old, new)) = old.as_call().zip(new.as_call()) {
            self.copy_call(old, new);
        }
        new.set_debug_location(old.debug_location().map(|node| self.interned.node(node)));
        new
    }

    fn copy_fields(&mut self, old: Instruction, new: Instruction) {
        if old.opcode() == Opcode::DEBUG_RECORD {
            return new.set_debug_record_name(old.debug_marker_name().unwrap_or_default());
        }
        if old.alignment() != new.alignment() {
            new.set_alignment(old.alignment());
        }
        if old.ordering().is_some() {
            new.set_ordering(old.ordering());
            new.set_sync_scope(old.sync_scope().unwrap_or_default());
        }
        if let Some(ordering) = old.failure_ordering() {
            new.set_failure_ordering(ordering);
        }
        if let Some(operation) = old.atomic_operation() {
            new.set_atomic_operation(operation);
        }
        new.set_attachments(&self.interned.attachments(old.attachments()));
    }

    fn copy_call(&mut self, old: Call, new: Call) {
        new.set_calling_convention(old.calling_convention());
        let bundle = |old: Bundle| Bundle::new(old.tag, self.values(&old.operands));
        new.set_bundles(&old.bundles().into_iter().map(bundle).collect::<Vec<_>>());
        let interned = &mut *self.interned;
        interned.copy_attributes(old.attributes(), new.attributes());
        interned.copy_attributes(old.result_attributes(), new.result_attributes());
        for index in 0..old.arguments().len() {
            interned.copy_attributes(
                old.argument_attributes(index),
                new.argument_attributes(index),
            );
        }
    }
}
