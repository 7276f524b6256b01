//! Pointer casts that a pass looks through, and may leave without a use.

use passmill_api::prelude::*;

/// What a `bitcast` or `addrspacecast` casts.
pub(crate) fn cast_source(value: Value) -> Option<Value> {
    let cast = value.as_operator()?;
    matches!(cast.opcode(), Opcode::BITCAST | Opcode::ADDR_SPACE_CAST).then(|| cast.operand(0))
}

/// Erases `value` if it is an unused cast, and likewise the casts that feed it.
pub(crate) fn erase_unused_casts(mut value: Value) {
    while let Some((cast, source)) = value.as_instruction().zip(cast_source(value)) {
        if cast.is_used() {
            return;
        }
        if cast.opcode() == Opcode::BITCAST {
            describe_by(cast, source);
        }
        cast.erase();
        value = source;
    }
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
