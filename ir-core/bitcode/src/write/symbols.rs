//! The module's own records: its header, its comdats and its symbols.

use passmill_ir::schema::packed::CODE_MODELS;
use passmill_ir::schema::{AttrKind, Feature};
use passmill_ir::{
    Align, Assembly, AttrValue, Comdat, Const, FunctionData, Str, Symbol, SymbolData, SymbolKind,
    Tables, VariableData,
};

use super::bits::BitWriter;
use super::error::{Result, WriteError};
use super::numbering::{List, Numbering, attributes_of};
use crate::codes::module;

/// Says of a variable that its type is that of its contents.
const EXPLICIT_TYPE: u64 = 2;
/// The fields that a variable's record must have.
const VARIABLE_FIELDS: usize = 8;
/// Those of a function's, whose address space would else be that of the data layout.
const FUNCTION_FIELDS: usize = 19;

/// Writes the records, and gives the string table that their names are in.
pub(super) fn write(numbering: &Numbering<'_>, out: &mut BitWriter) -> Result<Vec<u8>> {
    let mut writer = SymbolWriter {
        numbering,
        out,
        strings: Vec::new(),
        comdats: List::default(),
        comdat_names: Vec::new(),
        sections: List::default(),
        collectors: List::default(),
    };
    writer.header()?;
    numbering.tables.comdats().for_each(|id| writer.comdat(id));
    (numbering.symbols.iter()).try_for_each(|&symbol| writer.symbol(symbol))?;
    Ok(writer.strings)
}

/// One more than the logarithm, or 0 for none.
#[inline]
pub(super) fn alignment(align: Option<Align>) -> u64 {
    align.map_or(0, |align| u64::from(align.bytes().ilog2()) + 1)
}

/// The offset and the size of a name in the string table.
type Name = [u64; 2];

struct SymbolWriter<'a> {
    numbering: &'a Numbering<'a>,
    out: &'a mut BitWriter,
    strings: Vec<u8>,
    comdats: List<Comdat>,
    comdat_names: Vec<Name>,
    sections: List<Str>,
    collectors: List<Str>,
}

impl SymbolWriter<'_> {
    fn header(&mut self) -> Result {
        let header = &self.numbering.tables.header;
        for (code, text) in [
            (module::TRIPLE, &header.triple),
            (module::DATA_LAYOUT, &header.data_layout),
            (module::SOURCE_FILENAME, &header.source_filename),
        ] {
            if let Some(text) = text {
                self.out.record_with_text(code, &[], text);
            }
        }
        header
            .asm
            .iter()
            .try_for_each(|block| self.assembly(block))?;
        if let Some(guids) = self
            .numbering
            .lto_records()
            .and_then(|it| it.guids.as_ref())
        {
            self.out.record(module::GUIDS, guids);
        }
        Ok(())
    }

    fn assembly(&mut self, block: &Assembly) -> Result {
        let properties: [(&[u8], &[u8]); 2] = [
            (b"target_features", &block.target.features),
            (b"target_cpu", &block.target.cpu),
        ];
        for (key, value) in properties.into_iter().filter(|it| !it.1.is_empty()) {
            (self.numbering.llvm).require_feature(Feature::AssemblyBlocks)?;
            (self.out).record_with_text(module::ASM_PROPERTY, &[], &[key, value].join(&0));
        }
        let mut text = Vec::new();
        for line in &block.lines {
            text.extend_from_slice(line);
            text.push(b'\n');
        }
        self.out.record_with_text(module::ASM, &[], &text);
        Ok(())
    }

    fn comdat(&mut self, comdat: Comdat) {
        let data = self.numbering.tables.comdat(comdat);
        let name @ [offset, size] = self.add_name(Some(data.name));
        self.comdats.insert(comdat);
        self.comdat_names.push(name);
        (self.out).record(module::COMDAT, &[offset, size, data.kind.bitcode().into()]);
    }

    fn symbol(&mut self, symbol: Symbol) -> Result {
        let Numbering { tables, llvm, .. } = *self.numbering;
        let data = tables.symbol(symbol);
        if data.partition.is_some() {
            llvm.require_feature(Feature::Partition)?;
        }
        let name = tables.symbol_name(symbol);
        let comdat = data.comdat.filter(|&comdat| self.comdats.contains(comdat));
        let name = match comdat.filter(|&comdat| Some(tables.comdat(comdat).name) == name) {
            Some(comdat) => self.comdat_names[self.comdats.position(comdat) as usize],
            None => self.add_name(name),
        };
        let common = Common {
            name,
            ty: self.numbering.ty(data.value_type),
            linkage: data.linkage.bitcode().into(),
            visibility: data.visibility.bitcode().into(),
            dll_storage: data.dll_storage.map_or(0, |dll| dll.bitcode().into()),
            tls_mode: data.tls_mode.map_or(0, |mode| mode.bitcode().into()),
            unnamed_addr: data.unnamed_addr.map_or(0, |kind| kind.bitcode().into()),
            section: name_number(
                self.numbering,
                self.out,
                &mut self.sections,
                module::SECTION_NAME,
                section(tables, data),
            ),
            comdat: self.comdats.number_or_zero(comdat),
            attrs: (self.numbering.attr_lists).number_or_zero(Some(attributes_of(tables, symbol))),
            partition: self.add_name(data.partition),
        };
        match data.kind {
            SymbolKind::Variable(ref variable) => return self.variable(data, &common, variable),
            SymbolKind::Function(ref function) => {
                return self.function(data, &common, function, tables.is_declaration(symbol));
            }
            SymbolKind::Alias(target) => {
                let own = [common.dll_storage, common.tls_mode, common.unnamed_addr];
                self.indirect(module::ALIAS, data, &common, target, &own);
            }
            SymbolKind::IFunc(target) => self.indirect(module::IFUNC, data, &common, target, &[]),
        }
        Ok(())
    }

    fn variable(&mut self, data: &SymbolData, common: &Common, variable: &VariableData) -> Result {
        let Numbering { tables, llvm, .. } = *self.numbering;
        if !variable.sanitizers.is_empty() {
            llvm.require_feature(Feature::SanitizerKeywords)?;
        }
        let mut code_model = 0;
        if let Some(model) = variable.code_model {
            llvm.require_feature(Feature::CodeModel)?;
            let is_it = |name: &&str| name.as_bytes() == tables.bytes(model);
            code_model = 1
                + (CODE_MODELS.iter().position(is_it))
                    .ok_or_else(|| WriteError::invalid("a variable has an unknown code model"))?;
        }
        let fields = [
            common.name[0],
            common.name[1],
            common.ty,
            u64::from(data.address_space) << 2 | EXPLICIT_TYPE | u64::from(variable.is_constant),
            self.optional(variable.initializer),
            common.linkage,
            alignment(data.align),
            common.section,
            common.visibility,
            common.tls_mode,
            common.unnamed_addr,
            variable.externally_initialized.into(),
            common.dll_storage,
            common.comdat,
            common.attrs,
            data.dso_local.into(),
            common.partition[0],
            common.partition[1],
            variable.sanitizers.bits().into(),
            code_model as u64,
        ];
        (self.out).record(module::VARIABLE, trimmed(&fields, VARIABLE_FIELDS));
        Ok(())
    }

    fn function(
        &mut self,
        data: &SymbolData,
        common: &Common,
        function: &FunctionData,
        is_declaration: bool,
    ) -> Result {
        let Numbering { tables, llvm, .. } = *self.numbering;
        if data.address_space != 0 && data.address_space != tables.header.program_address_space() {
            llvm.require_feature(Feature::FunctionAddressSpace)?;
        }
        if function.preferred_align.is_some() {
            llvm.require_feature(Feature::PreferredAlignment)?;
        }
        let attrs = tables.attr_list(function.attrs).function;
        let align = match tables.find_attr(attrs, AttrKind::Align) {
            Some(&AttrValue::Number(bytes)) => Align::from_bytes(bytes),
            _ => data.align,
        };
        let fields = [
            common.name[0],
            common.name[1],
            common.ty,
            llvm.convention(function.calling_conv)?,
            is_declaration.into(),
            common.linkage,
            common.attrs,
            alignment(align),
            common.section,
            common.visibility,
            name_number(
                self.numbering,
                self.out,
                &mut self.collectors,
                module::GC_NAME,
                function.gc,
            ),
            common.unnamed_addr,
            self.optional(function.prologue),
            common.dll_storage,
            common.comdat,
            self.optional(function.prefix),
            self.optional(function.personality),
            data.dso_local.into(),
            data.address_space.into(),
            common.partition[0],
            common.partition[1],
            alignment(function.preferred_align),
        ];
        (self.out).record(module::FUNCTION, trimmed(&fields, FUNCTION_FIELDS));
        Ok(())
    }

    fn indirect(
        &mut self,
        code: u32,
        data: &SymbolData,
        common: &Common,
        target: Const,
        own: &[u64],
    ) {
        let start = [
            common.ty,
            data.address_space.into(),
            self.numbering.constant(target).into(),
            common.linkage,
            common.visibility,
        ];
        let dso_local = [data.dso_local.into()];
        let fields = [&common.name[..], &start, own, &dso_local, &common.partition];
        self.out.record(code, &fields.concat());
    }

    fn optional(&self, constant: Option<Const>) -> u64 {
        constant.map_or(0, |constant| {
            u64::from(self.numbering.constant(constant)) + 1
        })
    }

    fn add_name(&mut self, name: Option<Str>) -> Name {
        name.map_or([0, 0], |name| {
            let (offset, bytes) = (self.strings.len(), self.numbering.tables.bytes(name));
            self.strings.extend_from_slice(bytes);
            [offset as u64, bytes.len() as u64]
        })
    }
}

/// The fields that several kinds of symbol have.
struct Common {
    name: Name,
    ty: u64,
    linkage: u64,
    visibility: u64,
    dll_storage: u64,
    tls_mode: u64,
    unnamed_addr: u64,
    section: u64,
    comdat: u64,
    attrs: u64,
    partition: Name,
}

/// The number of a section's or a collector's name, which is defined at its first use.
fn name_number(
    numbering: &Numbering<'_>,
    out: &mut BitWriter,
    list: &mut List<Str>,
    code: u32,
    name: Option<Str>,
) -> u64 {
    if let Some(name) = name.filter(|&name| !list.contains(name)) {
        out.record_with_text(code, &[], numbering.tables.bytes(name));
        list.insert(name);
    }
    list.number_or_zero(name)
}

/// A symbol's section. LLVM's text reader takes the spaces out of one name, which linkers look for.
fn section(tables: &Tables, data: &SymbolData) -> Option<Str> {
    let name = tables.bytes(data.section?);
    if data.variable().is_none() || !name.starts_with(b"__DATA, __objc_catlist") {
        return data.section;
    }
    let parts = name.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
    Some(tables.intern(parts.collect::<Vec<_>>().join(&b',')))
}

/// Without the zeros at the end, which every reader supplies.
fn trimmed(fields: &[u64], at_least: usize) -> &[u64] {
    let last = fields.iter().rposition(|&field| field != 0);
    &fields[..last.map_or(0, |last| last + 1).max(at_least)]
}
