//! Setting the properties of the module, of named structs and of named metadata.

use passmill_abi::{Property, TypeFlags};
use passmill_ir::data_layout::DataLayout;
use passmill_ir::schema::{Feature, TypeForm};
use passmill_ir::{AssemblyTarget, PointerStyle, StructBody, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::{REQUIRED, Setting, not_settable};
use crate::base::checks::struct_body;
use crate::base::entity::Entity;
use crate::base::limits::contains_by_value;
use crate::base::misuse::{Misuse, Result};
use crate::run::Run;

impl Run<'_> {
    pub(super) fn set_of_module(&mut self, property: Property, setting: Setting<'_>) -> Result<()> {
        let mut header = self.tables().header.clone();
        let text = || Ok::<_, Misuse>(setting.text()?.map(<[u8]>::to_vec));
        match property {
            Property::TRIPLE => header.triple = text()?,
            Property::DATA_LAYOUT => {
                DataLayout::parse(setting.text()?.unwrap_or_default()).map_err(Misuse::new)?;
                header.data_layout = text()?;
            }
            Property::SOURCE_FILENAME => header.source_filename = text()?,
            Property::ASSEMBLY => {
                let lines = setting
                    .text()?
                    .unwrap_or_default()
                    .split_inclusive(|&byte| byte == b'\n');
                // A line that was there keeps its target.
                let old: FxHashMap<_, _> = (self.tables().header.assembly_lines())
                    .map(|(target, line)| (line, target))
                    .collect();
                header.asm.clear();
                for line in lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line)) {
                    header.add_assembly(old.get(line).unwrap_or(&&AssemblyTarget::default()), line);
                }
            }
            Property::TYPED_POINTERS => return self.set_typed_pointers(setting.truth()?),
            _ => return Err(not_settable("the module")),
        }
        if header != self.tables().header {
            self.module_mut()?.tables.header = header;
            self.changes.everything |= matches!(property, Property::TRIPLE | Property::DATA_LAYOUT);
            self.refresh_layout();
        }
        Ok(())
    }

    fn set_typed_pointers(&mut self, are_typed: bool) -> Result<()> {
        if are_typed != self.tables().dialect.has_typed_pointers() {
            require!(!are_typed, "opaque pointers cannot be made typed");
            let first_opaque = TypeForm::Pointer.versions().first().unwrap_or_default();
            let last_typed = Feature::TypedPointers.versions().last().unwrap_or_default();
            let configured = self.shared.settings.llvm;
            let dialect = &mut self.module_mut()?.tables.dialect;
            dialect.pointers = PointerStyle::Opaque;
            // The LLVM that wrote the module no longer tells which one will read it.
            dialect.stated_llvm = configured.map(|version| version.max(first_opaque));
            dialect.min_llvm = dialect.min_llvm.max(first_opaque);
            dialect.max_llvm = dialect.max_llvm.max(last_typed);
            self.note_sweeping_change();
        }
        Ok(())
    }

    pub(super) fn set_of_struct(
        &mut self,
        ty: Type,
        property: Property,
        setting: Setting<'_>,
    ) -> Result<()> {
        self.require_named_struct(ty)?;
        let tables = self.tables();
        let old = tables.struct_body(ty);
        let new = match property {
            Property::MEMBERS => {
                let fields = setting.list()?.iter().map(|field| field.to_type());
                let fields = fields.collect::<Result<Vec<_>>>()?;
                require!(
                    !contains_by_value(tables, &fields, ty),
                    "a struct cannot contain itself"
                );
                Some(struct_body(
                    tables,
                    fields,
                    old.is_some_and(|old| old.packed),
                )?)
            }
            Property::TYPE_FLAGS => {
                let flags = TypeFlags(setting.small_number()?);
                let excess =
                    flags.without(TypeFlags::NAMED | TypeFlags::PACKED | TypeFlags::OPAQUE);
                require!(
                    excess == TypeFlags::NONE,
                    "a struct cannot have the flags {excess:?}"
                );
                (!flags.contains(TypeFlags::OPAQUE)).then(|| StructBody {
                    fields: old.map(|old| old.fields.clone()).unwrap_or_default(),
                    packed: flags.contains(TypeFlags::PACKED),
                })
            }
            _ => return Err(not_settable("a type")),
        };
        if new.as_ref() != old {
            // No body from before the pass can depend on a struct that is new.
            let is_old = ty.index() < self.shared.type_count;
            self.module_mut()?.tables.set_struct_body(ty, new);
            self.changes.everything |= is_old;
            self.refresh_layout();
        }
        Ok(())
    }

    pub(super) fn rename_struct(&mut self, ty: Type, name: &[u8]) -> Result<()> {
        self.require_named_struct(ty)?;
        if self.name_of(Entity::Type(ty)).unwrap_or_default() != name {
            self.module_mut()?.tables.set_struct_name(ty, name);
        }
        Ok(())
    }

    pub(super) fn require_named_struct(&self, ty: Type) -> Result<()> {
        let is_named = matches!(self.tables().type_kind(ty), TypeKind::Named(_));
        require!(is_named, "of all types, only a named struct can be changed");
        Ok(())
    }

    pub(super) fn rename_named_metadata(&mut self, position: u32, name: &[u8]) -> Result<()> {
        require!(!name.is_empty(), "{REQUIRED}");
        let name = self.free_name(name, &mut 0, |name| {
            self.tables().find_named_metadata(name).is_some()
        });
        self.module_mut()?.tables.named_metadata[position as usize].name = name;
        Ok(())
    }

    pub(super) fn set_named_operands(&mut self, position: u32, nodes: &[Entity]) -> Result<()> {
        let nodes = nodes
            .iter()
            .map(|node| node.to_node())
            .collect::<Result<Vec<_>>>()?;
        if self.tables().named_metadata[position as usize].operands != nodes {
            self.module_mut()?.tables.named_metadata[position as usize].operands = nodes;
        }
        Ok(())
    }
}
