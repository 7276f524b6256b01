//! Pointer casts that a pass looks through, and may leave without a use.

use passmill_api::prelude::*;
use rustc_hash::FxHashMap;

/// Where chains of casts end. Each cast is walked once, however many GEPs hang on the chain.
///
/// An end is erased only after the casts that lead to it, so the answers outlast a pass's edits.
#[derive(Default)]
pub(crate) struct ChainEnds(FxHashMap<Value, Value>);

impl ChainEnds {
    /// The last value that `next` leads to. It must lead the same way in each call.
    pub(crate) fn follow(
        &mut self,
        mut value: Value,
        mut next: impl FnMut(Value) -> Option<Value>,
    ) -> Value {
        let mut chain = Vec::new();
        while let Some(source) = next(value) {
            if let Some(&end) = self.0.get(&value) {
                value = end;
                break;
            }
            // Unreachable code may have a cycle of casts, which then ends here.
            self.0.insert(value, value);
            chain.push(std::mem::replace(&mut value, source));
        }
        self.0.extend(chain.into_iter().map(|cast| (cast, value)));
        value
    }

    /// [`Value::strip_bitcasts`] for a pointer, or a vector of them.
    pub(crate) fn strip_bitcasts(&mut self, pointer: Value) -> Value {
        self.follow(pointer, |value| {
            let source = value.as_operator_with(Opcode::BITCAST)?.operand(0);
            source.ty().scalar().is_pointer().then_some(source)
        })
    }
}

/// What a `bitcast` or `addrspacecast` casts.
pub(crate) fn cast_source(value: Value) -> Option<Value> {
    let cast = value.as_operator()?;
    matches!(cast.opcode(), Opcode::BITCAST | Opcode::ADDR_SPACE_CAST).then(|| cast.operand(0))
}

/// Erases `value` if it is an unused cast, and likewise the casts that feed it.
pub(crate) fn erase_unused_casts(mut value: Value) {
    let mut unused = Vec::new();
    while let Some((cast, source)) = value.as_instruction().zip(cast_source(value))
        && cast.has_at_most_uses(unused.len().min(1))
    {
        unused.push(cast);
        value = source;
    }
    // From the far end, so that a variable moves once and not along the chain.
    for &cast in unused.iter().rev() {
        match cast.opcode() {
            Opcode::BITCAST => describe_by(cast, value),
            _ => value = cast.into(),
        }
    }
    unused.into_iter().for_each(Instruction::erase);
}

/// Lets the variables that are in `cast` be in `source`, which has the same bits.
fn describe_by(cast: Instruction, source: Value) {
    let markers = cast.debug_users();
    if markers.is_empty() {
        return;
    }
    let old = Value::from(MetadataValue::new(Metadata::Value(cast.into())));
    for marker in markers
        .into_iter()
        .filter(|marker| marker.operand(0) == old)
    {
        marker.set_operand(0, MetadataValue::new(Metadata::Value(source)));
    }
}
