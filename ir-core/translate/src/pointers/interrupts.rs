//! The frame of an x86 interrupt handler, which was a plain pointer before it was `byval`.

use passmill_ir::schema::{Feature, NamedConvention};
use passmill_ir::{AttrData, AttrKind, AttrList, AttrPlace, AttrValue, Symbol, Tables};

use crate::{Place, Report, Route};

/// Makes each frame a `byval` of its pointee, if the target demands that.
pub(super) fn pass_frames_by_value(tables: &mut Tables, route: &Route, report: &mut Report) {
    if !route.has(Feature::InterruptFrameByValue) {
        return;
    }
    let upgrade = |symbol| Some((symbol, with_frame(tables, symbol)?));
    for (symbol, attrs) in tables.symbols().filter_map(upgrade).collect::<Vec<_>>() {
        report.rewritten(
            "an interrupt handler's frame",
            Place::symbol(tables, symbol),
        );
        if let Some(function) = tables.symbol_mut(symbol).function_mut() {
            function.attrs = attrs;
        }
    }
}

fn with_frame(tables: &Tables, symbol: Symbol) -> Option<AttrList> {
    let data = tables.symbol(symbol);
    let function = data.function()?;
    (function.calling_conv.named() == Some(NamedConvention::X86Intr)).then_some(())?;
    let frame = tables.pointee(*tables.signature(data.value_type)?.params.first()?)?;
    let set = tables.attrs_at(function.attrs, AttrPlace::Param(0));
    let by_value = tables.intern_attr(AttrData::Known(AttrKind::ByVal, AttrValue::Type(frame)));
    let new = tables.intern_attr_set(&[tables.attr_set(set), &[by_value]].concat());
    (!tables.has_attr(set, AttrKind::ByVal))
        .then(|| tables.with_attrs_at(function.attrs, AttrPlace::Param(0), new))
}
