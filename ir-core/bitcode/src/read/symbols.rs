//! The records of the module's own block: its header, comdats and symbols.

use passmill_ir::map::upgrades::FunctionUpgrades;
use passmill_ir::schema::packed::CODE_MODELS;
use passmill_ir::{
    Assembly, AssemblyTarget, CallingConv, Comdat, ComdatKind, Const, DllStorage, FunctionData,
    Linkage, SanitizerFlags, Str, Symbol, SymbolData, SymbolKind, Tables, TlsMode, Type,
    UnnamedAddr, VariableData, Visibility,
};

use super::attributes::with_pointees;
use super::bitstream::{Fields, Span, characters, optional_entry};
use super::context::{Context, Slot, Values, address_space, alignment};
use super::error::{Error, Result};
use super::layout::Records;
use super::limits::{Budget, MAX_ENTITIES};
use crate::codes::{block, call, module, names};

/// Reads a module's records. The symbols' indices are their numbers as values.
pub(super) struct Symbols<'r, 'a> {
    context: &'r Context<'a>,
    tables: &'r mut Tables,
    budget: &'r mut Budget,
    /// Where the names are, unless they are in the records and in a block of value names.
    string_table: Option<&'a [u8]>,
    sections: Vec<Str>,
    collectors: Vec<Str>,
    comdats: Vec<Comdat>,
    /// That of the next `module asm`.
    assembly_target: AssemblyTarget,
    upgrades: FunctionUpgrades,
    found: Found,
}

/// What the records leave to be done.
#[derive(Default)]
pub(super) struct Found {
    pub(super) values: Values,
    /// The functions that have bodies, in the order of those.
    pub(super) defined: Vec<Symbol>,
    /// A symbol, the numbers of its [constants](SymbolData::constants) plus one, and its first bit.
    operands: Vec<(Symbol, [u64; 3], usize)>,
}

/// Stands for a constant until [`Found::set_operands`].
const PENDING: Const = Const::NONE;

impl<'r, 'a> Symbols<'r, 'a> {
    pub(super) fn read(
        context: &'r Context<'a>,
        records: &Records,
        string_table: Option<&'a [u8]>,
        tables: &'r mut Tables,
        budget: &'r mut Budget,
    ) -> Result<Found> {
        let mut reader = Self {
            context,
            tables,
            budget,
            string_table,
            sections: Vec::new(),
            collectors: Vec::new(),
            comdats: Vec::new(),
            assembly_target: AssemblyTarget::default(),
            upgrades: FunctionUpgrades::default(),
            found: Found::default(),
        };
        for (code, fields, bit) in records.iter() {
            let read = reader.record(code, Fields(fields), bit);
            read.map_err(|error| context.stream.place(error, block::MODULE, bit))?;
        }
        Ok(reader.found)
    }

    fn record(&mut self, code: u32, mut fields: Fields<'_>, bit: usize) -> Result<()> {
        let text = || characters(fields.0);
        let header = &mut self.tables.header;
        match code {
            module::TRIPLE => header.triple = Some(text()),
            module::DATA_LAYOUT => header.data_layout = Some(text()),
            module::SOURCE_FILENAME => header.source_filename = Some(text()),
            module::ASM => {
                let text = text();
                let lines = text.strip_suffix(b"\n").unwrap_or(&text);
                let lines = lines
                    .split(|&byte| byte == b'\n')
                    .map(<[u8]>::to_vec)
                    .collect();
                let target = std::mem::take(&mut self.assembly_target);
                match header.asm.last_mut() {
                    Some(last) if last.target == target => last.lines.extend::<Vec<_>>(lines),
                    _ => header.asm.push(Assembly { target, lines }),
                }
            }
            module::ASM_PROPERTY => {
                let (text, target) = (text(), &mut self.assembly_target);
                match (
                    text.strip_prefix(b"target_features\0"),
                    text.strip_prefix(b"target_cpu\0"),
                ) {
                    (Some(features), _) => target.features = features.to_vec(),
                    (_, Some(cpu)) => target.cpu = cpu.to_vec(),
                    _ => {
                        return Err(Error::unsupported(
                            "a property of 'module asm' is not known",
                        ));
                    }
                }
            }
            module::SECTION_NAME => self.sections.push(self.tables.intern(text())),
            module::GC_NAME => self.collectors.push(self.tables.intern(text())),
            module::COMDAT => self.comdat(fields)?,
            module::VARIABLE | module::FUNCTION | module::ALIAS | module::IFUNC => {
                let name = match self.string_table {
                    Some(_) => self.string(fields.array()?)?,
                    None => None,
                };
                let (data, operands, is_defined) = match code {
                    module::VARIABLE => self.variable(&mut fields)?,
                    module::FUNCTION => self.function(&mut fields)?,
                    _ => self.indirect(code == module::ALIAS, &mut fields)?,
                };
                fields.end()?;
                let symbol = self.add(name, data)?;
                self.found.defined.extend(is_defined.then_some(symbol));
                if operands != [0; 3] {
                    self.found.operands.push((symbol, operands, bit));
                }
            }
            module::VERSION
            | module::DEPENDENT_LIBRARY
            | module::VALUE_NAMES_OFFSET
            | module::METADATA_COUNT
            | module::HASH
            | module::GUIDS => {}
            _ => return Err(Error::unknown("record", code)),
        }
        Ok(())
    }

    /// A part of the string table, unless it is empty.
    fn string(&mut self, [offset, len]: [u64; 2]) -> Result<Option<Str>> {
        if len == 0 {
            return Ok(None);
        }
        let [offset, len] = [offset, len].map(|field| usize::try_from(field).unwrap_or(usize::MAX));
        let rest = self.string_table.and_then(|table| table.get(offset..));
        let bytes = rest.and_then(|rest| rest.get(..len));
        let bytes = bytes.ok_or_else(|| Error::new("a name is outside the string table"))?;
        self.budget.spend(len)?;
        Ok(Some(self.tables.intern(bytes)))
    }

    fn comdat(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let (name, kind) = match self.string_table {
            Some(_) => (self.string(fields.array()?)?, fields.next()?),
            None => {
                let kind = fields.next()?;
                (
                    Some(self.tables.intern(characters(fields.counted()?))),
                    kind,
                )
            }
        };
        let kind = known("kind of comdat", kind, ComdatKind::from_bitcode)?;
        let comdat = self.tables.set_comdat(name.unwrap_or(Str::EMPTY), kind);
        self.comdats.push(comdat);
        fields.end()
    }

    fn add(&mut self, name: Option<Str>, mut data: SymbolData) -> Result<Symbol> {
        let slots = &mut self.found.values.slots;
        ensure!(
            slots.len() < MAX_ENTITIES,
            "a module can have at most {MAX_ENTITIES} symbols"
        );
        // Text leaves it unsaid where it is implied.
        data.dso_local &= !data.linkage.is_local()
            && (data.visibility == Visibility::Default || data.linkage == Linkage::ExternWeak);
        if data.linkage.is_local() {
            data.visibility = Visibility::Default;
        }
        let ty = self.tables.pointer_to(data.value_type, data.address_space);
        let symbol = self.tables.add_symbol(None, data);
        set_name(self.tables, symbol, name)?;
        let value = self.tables.const_symbol(symbol).into();
        slots.push(Slot { value, ty });
        Ok(symbol)
    }

    fn variable(&mut self, fields: &mut Fields<'_>) -> Result<(SymbolData, [u64; 3], bool)> {
        const IS_CONSTANT: u64 = 1;
        const EXPLICIT_TYPE: u64 = 2;
        let [ty, bits, initializer, linkage, align, section] = fields.array()?;
        if bits & EXPLICIT_TYPE == 0 {
            return Err(Error::unsupported("a variable does not state its type"));
        }
        let mut data = SymbolData::new(SymbolKind::Alias(PENDING), self.context.ty(ty)?);
        data.address_space = address_space(bits >> 2)?;
        data.linkage = known("linkage", linkage, Linkage::from_bitcode)?;
        data.align = alignment(align)?;
        data.section = optional_entry(&self.sections, "section", section)?;
        data.visibility = known("visibility", fields.or_zero(), Visibility::from_bitcode)?;
        data.tls_mode = optional("thread-local mode", fields, TlsMode::from_bitcode)?;
        data.unnamed_addr = optional("kind of unnamed address", fields, UnnamedAddr::from_bitcode)?;
        let mut variable = VariableData {
            is_constant: bits & IS_CONSTANT != 0,
            initializer: (initializer != 0).then_some(PENDING),
            externally_initialized: fields.or_zero() != 0,
            ..VariableData::default()
        };
        data.dll_storage = optional("DLL storage class", fields, DllStorage::from_bitcode)?;
        data.comdat = optional_entry(&self.comdats, "comdat", fields.or_zero())?;
        let attrs = self.context.attribute_list(fields.or_zero())?;
        variable.attrs = self.tables.attr_list(attrs).function;
        data.dso_local = fields.or_zero() != 0;
        data.partition = self.string([fields.or_zero(), fields.or_zero()])?;
        variable.sanitizers = known("set of sanitizers", fields.or_zero(), |bits| {
            SanitizerFlags::from_bits(bits.try_into().ok()?)
        })?;
        let model = optional_entry(&CODE_MODELS, "code model", fields.or_zero())?;
        variable.code_model = model.map(|model| self.tables.intern(model));
        data.kind = SymbolKind::Variable(variable);
        Ok((data, [initializer, 0, 0], false))
    }

    fn function(&mut self, fields: &mut Fields<'_>) -> Result<(SymbolData, [u64; 3], bool)> {
        let [
            ty,
            convention,
            is_declaration,
            linkage,
            attrs,
            align,
            section,
            visibility,
        ] = fields.array()?;
        let mut data = SymbolData::new(SymbolKind::Alias(PENDING), self.context.ty(ty)?);
        let signature = self.tables.signature(data.value_type);
        let signature = signature.ok_or_else(|| Error::new("a function needs a function type"))?;
        if is_declaration == 0 {
            self.budget.spend(signature.params.len())?;
            ensure!(
                !signature.params.contains(&Type::METADATA),
                "a function with a body cannot take metadata"
            );
        }
        ensure!(
            convention <= call::CONVENTION_MASK,
            "there is no calling convention {convention}"
        );
        let mut function = FunctionData {
            calling_conv: CallingConv::Number(convention as u32),
            attrs: self.context.attribute_list(attrs)?,
            ..FunctionData::default()
        };
        if self.context.untyped_lists.contains(&function.attrs) {
            self.budget.spend(signature.params.len())?;
            function.attrs = with_pointees(self.tables, function.attrs, &signature.params)?;
        }
        data.linkage = known("linkage", linkage, Linkage::from_bitcode)?;
        data.align = alignment(align)?;
        data.section = optional_entry(&self.sections, "section", section)?;
        data.visibility = known("visibility", visibility, Visibility::from_bitcode)?;
        function.gc = optional_entry(&self.collectors, "garbage collector", fields.or_zero())?;
        data.unnamed_addr = optional("kind of unnamed address", fields, UnnamedAddr::from_bitcode)?;
        let prologue = fields.or_zero();
        data.dll_storage = optional("DLL storage class", fields, DllStorage::from_bitcode)?;
        data.comdat = optional_entry(&self.comdats, "comdat", fields.or_zero())?;
        let operands = [fields.or_zero(), prologue, fields.or_zero()];
        [function.prefix, function.prologue, function.personality] =
            operands.map(|field| (field != 0).then_some(PENDING));
        data.dso_local = fields.or_zero() != 0;
        data.address_space = address_space(fields.or_zero())?;
        data.partition = self.string([fields.or_zero(), fields.or_zero()])?;
        let section = self
            .upgrades
            .apply(self.tables, &mut function.attrs, self.context.llvm);
        data.section = section.or(data.section);
        function.preferred_align = alignment(fields.or_zero())?;
        data.kind = SymbolKind::Function(function);
        Ok((data, operands, is_declaration == 0))
    }

    /// An alias or an ifunc.
    fn indirect(
        &mut self,
        is_alias: bool,
        fields: &mut Fields<'_>,
    ) -> Result<(SymbolData, [u64; 3], bool)> {
        let [ty, space, target, linkage] = fields.array()?;
        let mut data = SymbolData::new(SymbolKind::IFunc(PENDING), self.context.ty(ty)?);
        data.address_space = address_space(space)?;
        data.linkage = known("linkage", linkage, Linkage::from_bitcode)?;
        data.visibility = known("visibility", fields.or_zero(), Visibility::from_bitcode)?;
        if is_alias {
            data.kind = SymbolKind::Alias(PENDING);
            data.dll_storage = optional("DLL storage class", fields, DllStorage::from_bitcode)?;
            data.tls_mode = optional("thread-local mode", fields, TlsMode::from_bitcode)?;
            data.unnamed_addr =
                optional("kind of unnamed address", fields, UnnamedAddr::from_bitcode)?;
        }
        data.dso_local = fields.or_zero() != 0;
        data.partition = self.string([fields.or_zero(), fields.or_zero()])?;
        Ok((data, [target.saturating_add(1), 0, 0], false))
    }
}

impl Found {
    /// Gives the symbols their constants, once those are among the values.
    pub(super) fn set_operands(&self, context: &Context<'_>, tables: &mut Tables) -> Result<()> {
        for &(symbol, fields, bit) in &self.operands {
            let numbers = fields.into_iter().filter_map(|field| field.checked_sub(1));
            for (operand, number) in tables.symbol_mut(symbol).constants_mut().zip(numbers) {
                let constant = self.values.constant(number);
                *operand =
                    constant.map_err(|error| context.stream.place(error, block::MODULE, bit))?;
            }
        }
        Ok(())
    }
}

/// Names the symbols of a module that has no string table.
pub(super) fn read_names(context: &Context<'_>, span: Span, tables: &mut Tables) -> Result<()> {
    context.stream.records(span, &mut Vec::new(), |record| {
        let mut fields = Fields(record.fields);
        let number = match record.code {
            names::VALUE => fields.next()?,
            names::FUNCTION => fields.array::<2>()?[0],
            code => return Err(Error::unknown("record", code)),
        };
        let symbol = usize::try_from(number)
            .ok()
            .and_then(|index| tables.symbol_from_index(index));
        let symbol = symbol.ok_or_else(|| Error::undefined("symbol", number))?;
        set_name(tables, symbol, Some(tables.intern(characters(fields.0))))
    })
}

fn set_name(tables: &mut Tables, symbol: Symbol, name: Option<Str>) -> Result<()> {
    let is_free = tables.set_symbol_name(symbol, name).is_ok();
    let bytes = name.map_or(&[][..], |name| tables.bytes(name));
    ensure!(!bytes.contains(&0), "a name cannot have a zero byte");
    ensure!(
        is_free,
        "two symbols are called `{:.200}`",
        bytes.escape_ascii().to_string()
    );
    Ok(())
}

fn known<T>(what: &str, field: u64, decode: impl Fn(u64) -> Option<T>) -> Result<T> {
    decode(field).ok_or_else(|| Error::unknown(what, field))
}

/// The next field, where 0 or no field at all means none.
fn optional<T>(
    what: &str,
    fields: &mut Fields<'_>,
    decode: impl Fn(u64) -> Option<T>,
) -> Result<Option<T>> {
    match fields.or_zero() {
        0 => Ok(None),
        field => known(what, field, decode).map(Some),
    }
}
