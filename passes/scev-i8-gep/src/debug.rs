//! Describes the variables of erased counters by those that remain.

use passmill_api::prelude::*;
use passmill_api::scev::{Expr, Form, ScalarEvolution};

use crate::inductions::Induction;

/// Rewrites the loop's debug values of `dead` as `start + (phi - phi's start) / phi's step * step`
/// for one of `survivors`, which are phis with their steps. Erasing `dead` marks the others as
/// unavailable.
pub(crate) fn salvage(
    dead: &Induction,
    survivors: &[(Phi, Expr)],
    lp: Loop,
    evolution: &mut ScalarEvolution,
) {
    let mut markers = dead.instruction.debug_users();
    markers.retain(|&marker| {
        lp.contains(marker)
            && marker
                .debug_marker_name()
                .is_some_and(|name| name == "dbg_value")
    });
    if markers.is_empty() {
        return;
    }
    let describe = |&(phi, step): &(Phi, Expr)| Location::new(dead, phi, step, lp, evolution);
    if let Some(location) = survivors.iter().find_map(describe) {
        markers
            .into_iter()
            .for_each(|marker| _ = location.put_into(marker));
    }
}

/// The first LLVM in which a location can have several values.
const ARGUMENT_LISTS_SINCE: u32 = 13;

/// A DWARF expression over some values.
struct Location {
    /// Without a list there is one value, with which the stack starts.
    has_list: bool,
    values: Vec<Value>,
    operations: Vec<Metadata>,
}

impl Location {
    fn new(
        dead: &Induction,
        phi: Phi,
        phi_step: Expr,
        lp: Loop,
        evolution: &mut ScalarEvolution,
    ) -> Option<Location> {
        let (step, own_step) = (evolution.as_i64(dead.step)?, evolution.as_i64(phi_step)?);
        let (width, own_width) = (evolution.width(dead.step), evolution.width(phi_step));
        // Low bits survive wrapping, but a quotient needs all bits of the debugger's word.
        let is_multiple = step.checked_rem(own_step) == Some(0);
        if own_width < width || !is_multiple && own_width != Type::pointer(0).index_width()? {
            return None;
        }
        let mut location = Location {
            has_list: *Module::current().llvm_versions().start() >= ARGUMENT_LISTS_SINCE,
            values: Vec::new(),
            operations: Vec::new(),
        };
        location.push_value(phi.into())?;
        location.push_value(phi.value_from(lp.preheader()?)?)?;
        location.push("DW_OP_minus");
        if is_multiple {
            location.apply("DW_OP_mul", step / own_step, 1);
        } else {
            location.apply("DW_OP_div", own_step, 1);
            location.apply("DW_OP_mul", step, 1);
        }
        let (core, constant) = evolution.split_constant(dead.start);
        location.apply("DW_OP_plus", constant, 0);
        match evolution.form(core) {
            Form::Constant => {}
            Form::Unknown(start) => {
                location.push_value(start)?;
                location.push("DW_OP_plus");
            }
            _ => return None,
        }
        Some(location)
    }

    fn push(&mut self, word: impl std::fmt::Display) {
        self.operations.push(Metadata::literal(word));
    }

    fn push_value(&mut self, value: Value) -> Option<()> {
        let known = self.values.iter().position(|&known| known == value);
        if self.has_list {
            self.push("DW_OP_LLVM_arg");
            self.push(known.unwrap_or(self.values.len()));
        } else if !self.values.is_empty() {
            self.push_constant(value.as_i64()?);
            return Some(());
        }
        self.values.extend(known.is_none().then_some(value));
        Some(())
    }

    /// Older LLVMs lack the signed form, and the unsigned one has the same bits.
    fn push_constant(&mut self, constant: i64) {
        self.push(if self.has_list {
            "DW_OP_consts"
        } else {
            "DW_OP_constu"
        });
        self.push(constant as u64);
    }

    fn apply(&mut self, operation: &str, constant: i64, neutral: i64) {
        if constant != neutral {
            self.push_constant(constant);
            self.push(operation);
        }
    }

    /// Only a marker of the value itself, or of something computed from it alone, can be kept.
    fn put_into(&self, marker: Instruction) -> Option<()> {
        let is_list = marker.operand(0).as_metadata()?.is_argument_list();
        let own = marker
            .operand(2)
            .as_metadata()?
            .contents()
            .first()?
            .as_node()?
            .operands();
        let has = |word: &str| own.contains(&Metadata::literal(word));
        let is_plain = own
            .first()
            .is_none_or(|first| *first == Metadata::literal("DW_OP_LLVM_fragment"));
        let is_computed = has("DW_OP_stack_value") && !has("DW_OP_LLVM_entry_value");
        if is_list || has("DW_OP_LLVM_arg") || !(is_plain || is_computed) {
            return None;
        }
        let mut operations = self.operations.clone();
        operations.extend(is_plain.then(|| Metadata::literal("DW_OP_stack_value")));
        operations.extend(own);
        let expression =
            Node::specialized("DIExpression", operations.into_iter().map(|op| ("", op)));
        let location = match self.has_list {
            true => MetadataValue::argument_list(&self.values),
            false => MetadataValue::new(Metadata::Value(self.values[0])),
        };
        marker.set_operand(0, location);
        marker.set_operand(2, MetadataValue::new(expression));
        Some(())
    }
}
