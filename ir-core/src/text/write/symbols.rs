//! The top of a module, and symbols.

use super::writer::Writer;
use crate::schema::Feature;
use crate::{
    Assembly, AttrPlace, Body, ComdatKind, Const, ConstKind, FunctionData, Linkage, Opcode, Str,
    Symbol, SymbolData, SymbolKind, TlsMode, VariableData, Visibility,
};

impl Writer<'_> {
    /// Whether anything is printed in front of the symbols.
    pub(super) fn has_module_start(&self) -> bool {
        self.tables.header != crate::Header::default()
            || !self.numbering.structs().is_empty()
            || self.tables.comdats().next().is_some()
    }

    pub(super) fn comdat_definition(&mut self, comdat: crate::Comdat) -> &mut Self {
        let data = self.tables.comdat(comdat);
        let is_old = !self.tables.dialect.some_read(Feature::NoDeduplicate);
        self.sigil_name("$", data.name)
            .put(" = comdat ")
            .put(match data.kind {
                ComdatKind::NoDeduplicate if is_old => "noduplicates",
                kind => kind.keyword(),
            })
    }

    /// The header, the types and the comdats.
    pub(super) fn module_start(&mut self) {
        let (tables, start) = (self.tables, self.out.len());
        let header = &tables.header;
        for (words, value) in [
            ("source_filename", &header.source_filename),
            ("target datalayout", &header.data_layout),
            ("target triple", &header.triple),
        ] {
            if let Some(value) = value {
                self.put(words).put(" = ").quoted(value).put("\n");
            }
        }
        self.paragraph(&header.asm, Self::assembly);
        self.paragraph(self.numbering.structs(), |writer, &ty| {
            writer.ty(ty).put(" = type ");
            match tables.struct_body(ty) {
                Some(body) => writer.struct_body(body).put("\n"),
                None => writer.put("opaque\n"),
            };
        });
        for comdat in tables.comdats() {
            self.put("\n").comdat_definition(comdat).put("\n");
        }
        if self.out.get(start) == Some(&b'\n') {
            self.out.remove(start);
        }
    }

    fn assembly(&mut self, Assembly { target, lines }: &Assembly) {
        let properties = [
            ("target_features: ", &target.features),
            ("target_cpu: ", &target.cpu),
        ];
        let mut stated = properties
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .peekable();
        let mut start = "    ";
        if stated.peek().is_some() {
            self.put("module asm(")
                .list(stated, |writer, (name, value)| {
                    writer.put(name).quoted(value)
                })
                .put(")\n");
        } else if self.tables.dialect.all_read(Feature::AssemblyBlocks) {
            self.put("module asm\n");
        } else {
            start = "module asm ";
        }
        for line in lines {
            self.put(start).quoted(line).put("\n");
        }
    }

    /// A symbol's lines. Without `body`, a function is printed as a declaration.
    pub(super) fn symbol_definition(&mut self, symbol: Symbol, body: Option<&Body>) {
        let data = self.tables.symbol(symbol);
        match &data.kind {
            SymbolKind::Function(function) => self.function(symbol, function, body),
            SymbolKind::Variable(variable) => self.variable(symbol, variable),
            SymbolKind::Alias(target) => self.alias_or_ifunc(symbol, "alias ", *target),
            SymbolKind::IFunc(target) => self.alias_or_ifunc(symbol, "ifunc ", *target),
        }
        self.put("\n");
    }

    /// The keywords that all symbols start with, each with a space in front.
    fn linkage_keywords(&mut self, data: &SymbolData, spells_external: bool) -> &mut Self {
        let keywords = [
            (spells_external || data.linkage != Linkage::External).then(|| data.linkage.keyword()),
            data.dso_local.then_some("dso_local"),
            (data.visibility != Visibility::Default).then(|| data.visibility.keyword()),
            data.dll_storage.map(|storage| storage.keyword()),
        ];
        keywords
            .into_iter()
            .flatten()
            .fold(self, |writer, keyword| writer.put(" ").put(keyword))
    }

    /// `@name = ...` up to the address space.
    fn global_start(&mut self, symbol: Symbol, is_declaration: bool) -> &mut Self {
        let data = self.tables.symbol(symbol);
        self.symbol(symbol)
            .put(" =")
            .linkage_keywords(data, is_declaration)
            .put(" ");
        match data.tls_mode {
            Some(TlsMode::GeneralDynamic) => self.put("thread_local "),
            Some(mode) => self.put("thread_local(").put(mode.keyword()).put(") "),
            None => self,
        }
        .keyword(data.unnamed_addr.map(|unnamed| unnamed.keyword()))
    }

    fn variable(&mut self, symbol: Symbol, variable: &VariableData) {
        let data = self.tables.symbol(symbol);
        self.global_start(symbol, variable.initializer.is_none());
        if data.address_space != 0 {
            self.address_space(data.address_space).put(" ");
        }
        self.put_if(variable.externally_initialized, "externally_initialized ");
        self.put(if variable.is_constant {
            "constant "
        } else {
            "global "
        })
        .ty(data.value_type);
        if let Some(initializer) = variable.initializer {
            self.put(" ").constant(initializer);
        }
        self.property(", section ", data.section)
            .property(", partition ", data.partition)
            .property(", code_model ", variable.code_model);
        for (name, _) in variable.sanitizers.iter_names() {
            self.put(", ").put(name.to_ascii_lowercase());
        }
        self.comdat_and_alignment(", ", symbol)
            .attachments(", ", &data.attachments)
            .function_attrs(variable.attrs);
    }

    fn alias_or_ifunc(&mut self, symbol: Symbol, keyword: &str, target: Const) {
        let data = self.tables.symbol(symbol);
        self.global_start(symbol, false)
            .put(keyword)
            .ty(data.value_type)
            .put(", ");
        let states_its_type = matches!(
            self.tables.const_kind(target),
            ConstKind::Expr(expr) if matches!(expr.opcode, Opcode::BitCast | Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::IntToPtr)
        );
        if states_its_type {
            self.constant(target)
        } else {
            self.typed_constant(target)
        };
        self.property(", partition ", data.partition)
            .attachments(", ", &data.attachments);
    }

    fn property(&mut self, words: &str, value: Option<Str>) -> &mut Self {
        match value {
            Some(value) => self.put(words).string(value),
            None => self,
        }
    }

    fn comdat_and_alignment(&mut self, separator: &str, symbol: Symbol) -> &mut Self {
        let data = self.tables.symbol(symbol);
        if let Some(comdat) = data.comdat {
            let name = self.tables.comdat(comdat).name;
            self.put(separator).put("comdat");
            if Some(name) != self.tables.symbol_name(symbol) {
                self.sigil_name("($", name).put(")");
            }
        }
        match data.align {
            Some(align) => self.put(separator).put("align ").number(align.bytes()),
            None => self,
        }
    }

    fn function(&mut self, symbol: Symbol, function: &FunctionData, body: Option<&Body>) {
        let tables = self.tables;
        let data = tables.symbol(symbol);
        let signature = tables.signature(data.value_type);
        match body {
            Some(body) => {
                self.slots.fill(body);
                self.put("define")
            }
            None => self.put("declare").attachments(" ", &data.attachments),
        };
        self.linkage_keywords(data, false)
            .calling_conv(function.calling_conv);
        let attrs = tables.attr_list(function.attrs);
        self.attrs(attrs.result)
            .put(" ")
            .ty(signature.map_or(data.value_type, |signature| signature.result));
        let params = signature.map_or(&[][..], |signature| &signature.params);
        let has_numbers = tables.dialect.all_read(Feature::NumberedParameters);
        self.put(" ").symbol(symbol).put("(").list(
            params.iter().enumerate(),
            |writer, (position, &ty)| {
                writer
                    .ty(ty)
                    .attrs(tables.attrs_at(function.attrs, AttrPlace::Param(position)));
                match body.and_then(|body| Some((body, body.arg_from_index(position)?))) {
                    Some((body, arg)) if has_numbers || !body.name(arg).is_empty() => {
                        writer.put(" ").value(body, arg.into())
                    }
                    _ => writer,
                }
            },
        );
        self.ellipsis(
            signature.is_some_and(|signature| signature.variadic),
            !params.is_empty(),
        )
        .put(")");
        if let Some(unnamed) = data.unnamed_addr {
            self.put(" ").put(unnamed.keyword());
        }
        self.code_address_space(data.address_space)
            .function_attrs(attrs.function);
        self.property(" section ", data.section)
            .property(" partition ", data.partition);
        self.comdat_and_alignment(" ", symbol);
        if let Some(align) = function.preferred_align {
            self.put(" prefalign(").number(align.bytes()).put(")");
        }
        self.property(" gc ", function.gc);
        for (word, constant) in [
            (" prefix ", function.prefix),
            (" prologue ", function.prologue),
            (" personality ", function.personality),
        ] {
            if let Some(constant) = constant {
                self.put(word).typed_constant(constant);
            }
        }
        if let Some(body) = body {
            self.attachments(" ", &data.attachments)
                .put(" {\n")
                .blocks(body)
                .put("}");
        }
    }
}
