//! Global variables, aliases, ifuncs and the headers of functions.

use smallvec::SmallVec;

use super::cursor::Name;
use super::error::{Error, Result};
use super::parser::Parser;
use crate::schema::Feature;
use crate::{
    AttrListData, Comdat, DllStorage, FunctionData, Linkage, SanitizerFlags, Str, SymbolData,
    SymbolKind, TlsMode, Type, TypeKind, UnnamedAddr, VariableData, Visibility,
};

/// A symbol that has been read. Its name is empty if it was a number.
pub(super) struct ReadSymbol {
    pub(super) name: Str,
    pub(super) data: SymbolData,
}

/// A parameter in a function's header.
pub(super) struct Param<'s> {
    pub(super) ty: Type,
    pub(super) name: Option<Name<'s>>,
    pub(super) offset: usize,
}

pub(super) type Params<'s> = SmallVec<[Param<'s>; 8]>;

impl<'s> Parser<'_, 's> {
    /// `@name = ...`
    pub(super) fn global(&mut self) -> Result<ReadSymbol> {
        let offset = self.text.offset;
        let name = self.tables.intern(self.text.name()?.text());
        self.text.expect(b'=')?;
        let is_declaration = matches!(self.text.word(), b"external" | b"extern_weak");
        let mut data = self.linkage_keywords(offset);
        if self.text.eat_word("thread_local") {
            data.tls_mode = Some(match self.text.peek() {
                b'(' => self.parenthesized(|parser| {
                    parser
                        .text
                        .keyword("a thread-local model", TlsMode::from_keyword)
                })?,
                _ => TlsMode::GeneralDynamic,
            });
        }
        data.unnamed_addr = self.text.eat_keyword(UnnamedAddr::from_keyword);
        match self.text.word() {
            b"alias" | b"ifunc" => self.alias_or_ifunc(&mut data)?,
            _ => self.variable(&mut data, is_declaration)?,
        }
        while self.text.eat(b',') {
            if !self.placement(name, &mut data)? {
                self.global_property(&mut data)?;
            }
        }
        if self
            .tables
            .is_short_constructor_list(self.tables.bytes(name), data.value_type)
        {
            self.needs(Feature::ShortConstructors);
        }
        if let Some(variable) = data.variable_mut() {
            variable.attrs = self.function_attrs(None)?;
        }
        Ok(ReadSymbol { name, data })
    }

    /// Reads the keywords that all symbols start with. The caller sets the kind and the type.
    fn linkage_keywords(&mut self, offset: usize) -> SymbolData {
        let mut data = SymbolData::new(SymbolKind::Variable(VariableData::default()), Type::VOID);
        data.offset = Some(offset as u32);
        data.linkage = self
            .text
            .eat_keyword(Linkage::from_keyword)
            .unwrap_or(Linkage::External);
        data.dso_local = !self.text.eat_word("dso_preemptable") && self.text.eat_word("dso_local");
        data.visibility = self
            .text
            .eat_keyword(Visibility::from_keyword)
            .unwrap_or(Visibility::Default);
        data.dll_storage = self.text.eat_keyword(DllStorage::from_keyword);
        data
    }

    fn variable(&mut self, data: &mut SymbolData, is_declaration: bool) -> Result<()> {
        let mut variable = VariableData::default();
        data.address_space = self.optional_address_space()?.unwrap_or(0);
        variable.externally_initialized = self.text.eat_word("externally_initialized");
        variable.is_constant = self.text.eat_word("constant");
        if !variable.is_constant && !self.text.eat_word("global") {
            return Err(self
                .text
                .expected("`global`, `constant`, `alias` or `ifunc`"));
        }
        let start = self.text.offset;
        data.value_type = self.first_class_type()?;
        if matches!(data.value_type, Type::LABEL | Type::METADATA | Type::TOKEN) {
            return Err(Error::new(
                start,
                format!(
                    "a variable cannot have type `{}`",
                    self.type_name(data.value_type)
                ),
            ));
        }
        if !is_declaration {
            variable.initializer = Some(self.constant(data.value_type)?);
        }
        data.kind = SymbolKind::Variable(variable);
        Ok(())
    }

    fn alias_or_ifunc(&mut self, data: &mut SymbolData) -> Result<()> {
        let is_alias = self.text.is_at_word("alias");
        self.text.skip_token();
        data.value_type = self.ty()?;
        self.text.expect(b',')?;
        let start = self.text.offset;
        let target = match self.text.word() {
            b"bitcast" | b"getelementptr" | b"addrspacecast" | b"inttoptr" => self.expression()?,
            _ => self.typed_constant()?,
        };
        let ty = self.tables.const_type(target);
        let TypeKind::Pointer { address_space, .. } = *self.tables.type_kind(ty) else {
            return Err(Error::new(start, "an alias or ifunc needs a pointer"));
        };
        if is_alias {
            self.check_pointee(start, ty, data.value_type)?;
        }
        data.address_space = address_space;
        data.kind = if is_alias {
            SymbolKind::Alias(target)
        } else {
            SymbolKind::IFunc(target)
        };
        Ok(())
    }

    /// Reads one of the properties that functions and variables share, if one is next.
    fn placement(&mut self, name: Str, data: &mut SymbolData) -> Result<bool> {
        if self.text.eat_word("align") {
            data.align = Some(self.alignment()?);
        } else if self.text.eat_word("section") {
            data.section = Some(self.string()?);
        } else if self.text.eat_word("partition") {
            self.needs(Feature::Partition);
            data.partition = Some(self.string()?);
        } else if self.text.is_at_word("comdat") {
            data.comdat = Some(self.comdat(name)?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn comdat(&mut self, symbol_name: Str) -> Result<Comdat> {
        let start = self.text.offset;
        self.text.skip_token();
        let name = match self.text.peek() {
            b'(' => self.parenthesized(|parser| parser.text.name_after(b'$'))?,
            _ => Name::Text(self.tables.bytes(symbol_name).into()),
        };
        self.tables
            .find_comdat(name.text())
            .ok_or_else(|| Error::new(start, format!("the comdat `${name}` is not defined")))
    }

    fn global_property(&mut self, data: &mut SymbolData) -> Result<()> {
        if self.text.peek() == b'!' {
            data.attachments.push(self.attachment()?);
            return Ok(());
        }
        let variable = data
            .variable_mut()
            .ok_or_else(|| self.text.expected("`partition` or an attachment"))?;
        if self.text.eat_word("code_model") {
            self.needs(Feature::CodeModel);
            variable.code_model = Some(self.string()?);
        } else {
            self.needs(Feature::SanitizerKeywords);
            variable.sanitizers |= self
                .text
                .keyword("a property of a variable", flag_named::<SanitizerFlags>)?;
        }
        Ok(())
    }

    /// All of `declare ...`, or `define ...` up to the `{`.
    pub(super) fn function_header(&mut self, params: &mut Params<'s>) -> Result<ReadSymbol> {
        let offset = self.text.offset;
        let is_definition = self.text.is_at_word("define");
        self.text.skip_token();
        let mut attachments = Vec::new();
        while !is_definition && self.text.peek() == b'!' {
            attachments.push(self.attachment()?);
        }
        let mut data = self.linkage_keywords(offset);
        let mut function = FunctionData {
            calling_conv: self.calling_conv()?,
            ..FunctionData::default()
        };
        let mut attrs = AttrListData {
            result: self.value_attrs()?,
            ..AttrListData::default()
        };
        let result_start = self.text.offset;
        let result = self.ty()?;
        self.check_result_type(result_start, result)?;
        let name = self.tables.intern(self.text.name_after(b'@')?.text());
        let variadic = self.params(params, &mut attrs)?;
        let param_types: SmallVec<[Type; 8]> = params.iter().map(|param| param.ty).collect();
        data.value_type = self.tables.function_type(result, &param_types, variadic);
        data.unnamed_addr = self.text.eat_keyword(UnnamedAddr::from_keyword);
        data.address_space = self
            .optional_address_space()?
            .unwrap_or(self.directory.program_address_space);
        attrs.function = self.function_attrs(Some(&mut data.align))?;
        function.attrs = self.tables.intern_attr_list(attrs);
        while self.placement(name, &mut data)? {}
        if self.text.eat_word("prefalign") {
            self.needs(Feature::PreferredAlignment);
            function.preferred_align = Some(self.alignment()?);
        }
        if self.text.eat_word("gc") {
            function.gc = Some(self.string()?);
        }
        for (word, constant) in [
            ("prefix", &mut function.prefix),
            ("prologue", &mut function.prologue),
            ("personality", &mut function.personality),
        ] {
            if self.text.eat_word(word) {
                *constant = Some(self.typed_constant()?);
            }
        }
        while is_definition && self.text.peek() == b'!' {
            attachments.push(self.attachment()?);
        }
        (data.kind, data.attachments) = (SymbolKind::Function(function), attachments);
        Ok(ReadSymbol { name, data })
    }

    /// Reads `(...)`, and tells whether the function is variadic.
    fn params(&mut self, params: &mut Params<'s>, attrs: &mut AttrListData) -> Result<bool> {
        self.text.expect(b'(')?;
        while self.text.next_item(params.is_empty(), b')')? {
            if self.text.eat_ellipsis() {
                self.text.expect(b')')?;
                return Ok(true);
            }
            let ty = self.first_class_type()?;
            attrs.params.push(self.value_attrs()?);
            let offset = self.text.offset;
            let name = if self.text.peek() == b'%' {
                Some(self.text.name()?)
            } else {
                None
            };
            if let Some(Name::Number(_)) = name {
                self.needs(Feature::NumberedParameters);
            }
            params.push(Param { ty, name, offset });
        }
        Ok(false)
    }
}

/// The flag whose name in lower case is `word`.
pub(super) fn flag_named<F: bitflags::Flags + Copy>(word: &[u8]) -> Option<F> {
    let is_named = |flag: &&bitflags::Flag<F>| {
        flag.name()
            .bytes()
            .map(|byte| byte.to_ascii_lowercase())
            .eq(word.iter().copied())
    };
    F::FLAGS.iter().find(is_named).map(|flag| *flag.value())
}
