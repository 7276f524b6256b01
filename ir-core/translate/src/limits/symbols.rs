//! The rules for symbols and the data layout.

use passmill_ir::data_layout::is_sized;
use passmill_ir::schema::Feature;
use passmill_ir::{
    Align, AttrKind, DllStorage, Linkage, Module, Symbol, SymbolKind, Tables, Type, Visibility,
};

use super::Rules;

impl Rules<'_> {
    pub(super) fn of_layout(&self, tables: &Tables) -> Option<Feature> {
        let align = self.layout.abi_align(tables, Type::I8);
        self.check(Feature::OveralignedBytes, || align != Some(Align::ONE))
    }

    pub(super) fn of_symbol(&self, module: &Module, symbol: Symbol) -> Option<Feature> {
        let (tables, data) = (&module.tables, module.tables.symbol(symbol));
        let is_oversized = || {
            let size = data
                .variable()
                .and(self.layout.alloc_size(tables, data.value_type));
            let bits = self.layout.index_bits(data.address_space);
            size.and_then(|size| size.min.checked_shr(bits)) > Some(0)
        };
        let is_unsized = || {
            let is_struct = tables.struct_name(data.value_type).is_some();
            is_struct
                && !tables.is_declaration(symbol)
                && data.variable().is_some()
                && !is_sized(tables, data.value_type)
        };
        let is_hidden_export = || {
            data.dll_storage == Some(DllStorage::Export) && data.visibility == Visibility::Hidden
        };
        let uses_naked_parameter = || {
            let attrs = data
                .function()
                .map(|it| tables.attr_list(it.attrs).function);
            let body = module.bodies.get(symbol);
            attrs.is_some_and(|set| tables.has_attr(set, AttrKind::Naked))
                && body.is_some_and(|body| body.args().any(|arg| body.has_uses(arg)))
        };
        let is_available_alias = || {
            matches!(data.kind, SymbolKind::Alias(_))
                && data.linkage == Linkage::AvailableExternally
        };
        (self.check(Feature::OversizedVariables, is_oversized))
            .or_else(|| self.check(Feature::AvailableAlias, is_available_alias))
            .or_else(|| self.check(Feature::UnsizedInitializer, is_unsized))
            .or_else(|| self.check(Feature::HiddenExport, is_hidden_export))
            .or_else(|| self.check(Feature::NakedParameters, uses_naked_parameter))
    }
}
