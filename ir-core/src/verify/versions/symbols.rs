//! The LLVMs that read what is outside function bodies.

use super::Readers;
use super::shared::Lazy;
use crate::schema::{Feature, Places, layout_parts};
use crate::verify::context::Context;
use crate::verify::report::Problem;
use crate::{Align, AssemblyTarget, Symbol, SymbolKind};

pub(super) fn is_huge(align: Option<Align>) -> bool {
    align.is_some_and(|align| align.bytes() > 1 << 29)
}

impl Context<'_> {
    pub(in crate::verify) fn note_symbol(&self, readers: &mut Readers, symbol: Symbol) {
        let data = self.tables.symbol(symbol);
        let place = &|problem: Problem| problem.at_symbol(self.tables, symbol);
        self.note_type(readers, data.value_type, place);
        for constant in data.constants() {
            self.note_constant(readers, constant, place);
        }
        readers.note_if(data.partition.is_some(), Feature::Partition, place);
        readers.note_if(is_huge(data.align), Feature::HugeAlignment, place);
        match &data.kind {
            SymbolKind::Function(function) => {
                self.note_attrs(readers, function.attrs, place);
                if let Some(intrinsic) = self.callees[symbol.index()].intrinsic {
                    let text = || {
                        format!(
                            "the intrinsic {} with this signature",
                            self.show_symbol(symbol)
                        )
                    };
                    readers.note(intrinsic.versions, Lazy(text), place);
                }
                readers.note_if(
                    data.address_space != 0,
                    Feature::FunctionAddressSpace,
                    place,
                );
                readers.note_if(function.is_implicit, Feature::UndeclaredIntrinsics, place);
                readers.note_if(
                    function.preferred_align.is_some(),
                    Feature::PreferredAlignment,
                    place,
                );
            }
            SymbolKind::Variable(variable) => {
                self.note_attr_set(readers, variable.attrs, Places::FUNCTION, place);
                readers.note_if(variable.code_model.is_some(), Feature::CodeModel, place);
                readers.note_if(
                    !variable.sanitizers.is_empty(),
                    Feature::SanitizerKeywords,
                    place,
                );
                readers.note_if(
                    self.tables.is_short_constructor_list(
                        self.tables.symbol_name_bytes(symbol),
                        data.value_type,
                    ),
                    Feature::ShortConstructors,
                    place,
                );
            }
            SymbolKind::Alias(_) | SymbolKind::IFunc(_) => {}
        }
    }

    /// The header and the named structs.
    pub(in crate::verify) fn note_module_start(&self, readers: &mut Readers) {
        let (tables, place) = (self.tables, &Problem::in_module);
        for (part, versions) in
            layout_parts(tables.header.data_layout.as_deref().unwrap_or_default())
        {
            readers.note(
                versions,
                format_args!("'{}' in the data layout", part.escape_ascii()),
                place,
            );
        }
        let mut targets = tables.header.asm.iter().map(|block| &block.target);
        let has_properties = targets.any(|target| *target != AssemblyTarget::default());
        readers.note_if(has_properties, Feature::AssemblyBlocks, place);
        if self.versions.is_some() {
            for ty in tables.named_structs() {
                tables.for_each_inner_type(ty, |field| self.note_type(readers, field, place));
            }
        }
    }
}
