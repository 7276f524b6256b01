//! `passmill.metadata/1`

use passmill_abi::{Bytes, Field, FieldKind, Handle};
use passmill_ir::text::{Printer, parse_md_scalar};
use passmill_ir::{
    Attachment, DiField, DiKind, Md, MdField, MdKind, MdName, MdNode, Str, SymbolKind,
};

use crate::base::checks::{check_name, is_identifier, unreadable};
use crate::base::entity::Entity;
use crate::base::misuse::{OrRefuse, Result};
use crate::run::Run;

/// A [`Field`] with its views as slices.
pub(crate) struct FieldParts<'a> {
    pub(crate) name: &'a [u8],
    pub(crate) kind: FieldKind,
    pub(crate) handle: Handle,
    pub(crate) text: &'a [u8],
}

const OPERANDS: MdName = MdName::Known(DiField::Operands);

/// A checked field. One without a value is the node itself.
type Draft = (MdName, Option<Md>);

fn complete(drafts: &[Draft], itself: MdNode) -> Vec<MdField> {
    let field = |&(name, value): &Draft| MdField::new(name, value.unwrap_or(Md::Node(itself)));
    drafts.iter().map(field).collect()
}

/// Making and changing.
impl Run<'_> {
    pub(crate) fn make_node(
        &mut self,
        name: &[u8],
        is_distinct: bool,
        fields: &[FieldParts<'_>],
    ) -> Result<Handle> {
        require!(
            name.is_empty() || is_identifier(name),
            "`{}` is no kind of node",
            name.escape_ascii()
        );
        let tables = self.tables();
        let kind = MdKind::from_bytes(tables, name);
        require!(
            kind != MdKind::Debug(DiKind::ArgList),
            "a `DIArgList` is a metadata value, not a node"
        );
        let drafts = self.drafts(kind, fields)?;
        let node = if is_distinct {
            tables.create_distinct_md_node(kind, |itself| complete(&drafts, itself))
        } else {
            let fields = drafts
                .iter()
                .map(|&(name, value)| Some(MdField::new(name, value?)));
            let fields = fields.collect::<Option<Vec<_>>>();
            tables.intern_md_node(
                kind,
                &fields.or_refuse("only a distinct node can contain itself")?,
            )
        };
        self.note_node(node);
        Ok(self.encode(Entity::Node(node)))
    }

    pub(crate) fn make_metadata_value(
        &self,
        is_list: bool,
        fields: &[FieldParts<'_>],
    ) -> Result<Handle> {
        let value = |field: &FieldParts<'_>| {
            require!(
                field.kind == FieldKind::VALUE,
                "a `DIArgList` holds only values"
            );
            let entity = self.decode(field.handle)?;
            let is_plain = entity.owner().is_some() || self.as_const(entity).is_some();
            require!(is_plain, "{} cannot be wrapped as metadata", entity.noun());
            Ok(entity)
        };
        Ok(self.encode(match fields {
            _ if is_list => self.argument_list(fields.iter().map(value).collect::<Result<_>>()?),
            [field] if field.kind == FieldKind::VALUE => {
                let entity = value(field)?;
                match entity.owner() {
                    Some(function) => {
                        Entity::Wrapped(function, self.plain_operand(function, entity)?)
                    }
                    None => Entity::Metadata(Md::Const(self.to_const(entity)?)),
                }
            }
            [field] if matches!(field.kind, FieldKind::NODE | FieldKind::STRING) => {
                Entity::Metadata(self.field_value(field)?.unwrap_or(Md::Null))
            }
            _ => refuse!("a metadata value is one node, string or value"),
        }))
    }

    pub(crate) fn set_fields(&mut self, node: Handle, fields: &[FieldParts<'_>]) -> Result<()> {
        let node = self.decode(node)?.to_node()?;
        let data = self.module()?.tables.md_node(node);
        require!(data.is_distinct(), "only a distinct node can be changed");
        let fields = complete(&self.drafts(data.kind(), fields)?, node);
        if fields != data.fields() {
            self.module_mut()?.tables.set_md_fields(node, &fields);
            self.changes.everything = true;
            self.note_node(node);
        }
        Ok(())
    }

    pub(crate) fn set_attachments(
        &mut self,
        holder: Handle,
        fields: &[FieldParts<'_>],
    ) -> Result<()> {
        let attachment = |field: &FieldParts<'_>| {
            require!(!field.name.is_empty(), "an attachment needs a name");
            check_name(field.name)?;
            Ok(Attachment {
                kind: self.tables().intern(field.name),
                node: self.decode(field.handle)?.to_node()?,
            })
        };
        let attachments = fields.iter().map(attachment).collect::<Result<Vec<_>>>()?;
        match self.decode(holder)? {
            Entity::Inst(function, inst) => {
                let by_kind: indexmap::IndexMap<_, _> =
                    attachments.iter().map(|&each| (each.kind, each)).collect();
                require!(
                    !by_kind.contains_key(&Str::DBG),
                    "an instruction's `dbg` is its DEBUG_LOCATION"
                );
                let body = self.body_mut(function)?.1;
                let is_record = body.opcode(inst).is_debug_record();
                require!(
                    !is_record || by_kind.is_empty(),
                    "a debug record has no attachments"
                );
                body.set_attachments(inst, &by_kind.into_values().collect::<Vec<_>>());
                Ok(())
            }
            Entity::Symbol(symbol) => self.edit_symbol(symbol, |_, data| {
                let is_alias = matches!(data.kind, SymbolKind::Alias(_));
                require!(
                    !is_alias || attachments.is_empty(),
                    "an alias has no attachments"
                );
                data.attachments = attachments;
                Ok(())
            }),
            other => Err(other.unexpected("an instruction or a symbol")),
        }
    }

    fn drafts(&self, kind: MdKind, fields: &[FieldParts<'_>]) -> Result<Vec<Draft>> {
        let draft = |field: &FieldParts<'_>| {
            let is_literal = field.kind == FieldKind::LITERAL;
            match kind {
                MdKind::Tuple => require!(
                    field.name.is_empty() && !is_literal,
                    "a tuple has neither names nor literals"
                ),
                MdKind::Debug(DiKind::Expression) => {
                    require!(
                        field.name.is_empty() && is_literal,
                        "a `DIExpression` has only literals without names"
                    );
                }
                MdKind::Debug(_) | MdKind::Unknown(_) => require!(
                    is_identifier(field.name),
                    "`{}` is no name of a field",
                    field.name.escape_ascii()
                ),
            }
            Ok((
                MdName::from_bytes(self.tables(), field.name),
                self.field_value(field)?,
            ))
        };
        let mut drafts = Vec::with_capacity(fields.len());
        for field in fields {
            match (field.kind, draft(field)?) {
                (FieldKind::BRACED, (OPERANDS, Some(Md::Node(tuple)))) => {
                    let operands = self.tables().md_node(tuple).operands();
                    drafts.extend(operands.map(|operand| (OPERANDS, Some(operand))));
                }
                (FieldKind::BRACED, _) | (_, (OPERANDS, _)) => {
                    refuse!("the field `operands` is BRACED, and no other is")
                }
                (_, draft) => drafts.push(draft),
            }
        }
        Ok(drafts)
    }

    fn field_value(&self, field: &FieldParts<'_>) -> Result<Option<Md>> {
        let tables = self.tables();
        Ok(Some(match field.kind {
            FieldKind::NULL => Md::Null,
            FieldKind::ITSELF => return Ok(None),
            FieldKind::NODE | FieldKind::BRACED => Md::Node(self.decode(field.handle)?.to_node()?),
            FieldKind::VALUE => Md::Const(self.to_const(self.decode(field.handle)?)?),
            FieldKind::STRING => Md::String(tables.intern(field.text)),
            FieldKind::LITERAL => parse_md_scalar(tables, field.text)
                .map_err(|error| unreadable(field.text, &error))?,
            kind => refuse!("{kind:?} is unknown"),
        }))
    }
}

/// Reading.
impl Run<'_> {
    pub(crate) fn fields(&self, subject: Handle) -> Result<&[Field]> {
        let value = |entity| Field {
            kind: FieldKind::VALUE,
            handle: self.encode(entity),
            ..Field::default()
        };
        let fields: Vec<Field> = match self.decode(subject)? {
            Entity::Node(node) => {
                let fields = self.tables().md_node(node).fields();
                let runs = fields.chunk_by(|a, b| a.name() == OPERANDS && b.name() == OPERANDS);
                runs.map(|run| self.field_of_run(run)).collect()
            }
            Entity::Metadata(metadata) => vec![self.field(&[], metadata)],
            Entity::Wrapped(function, local) => {
                vec![value(self.entity_of(self.body(function)?, local))]
            }
            Entity::ArgList(list) => self.argument_lists.borrow()[list as usize]
                .iter()
                .copied()
                .map(value)
                .collect(),
            other => return Err(other.unexpected("a node or a metadata value")),
        };
        Ok(self.views.alloc_slice_copy(&fields))
    }

    pub(crate) fn attachments(&self, holder: Handle) -> Result<&[Field]> {
        let attachments = match self.decode(holder)? {
            Entity::Inst(function, inst) => self.body(function)?.attachments(inst),
            Entity::Symbol(symbol) => &self.symbol(symbol).attachments,
            other if other.is_value() => &[],
            other => return Err(other.unexpected("an instruction or a symbol")),
        };
        let fields = attachments.iter().map(|attachment| {
            self.field(
                self.tables().bytes(attachment.kind),
                Md::Node(attachment.node),
            )
        });
        Ok(self.views.alloc_slice_fill_iter(fields))
    }

    /// The IR stores a list in braces as a run of fields of one name.
    fn field_of_run(&self, run: &[MdField]) -> Field {
        let name = run[0].name().bytes(self.tables());
        if run[0].name() != OPERANDS {
            return self.field(name, run[0].value());
        }
        let operands: Vec<Md> = run.iter().map(|field| field.value()).collect();
        let tuple = Md::Node(self.tables().intern_md_tuple(&operands));
        Field {
            kind: FieldKind::BRACED,
            ..self.field(name, tuple)
        }
    }

    fn field(&self, name: &[u8], value: Md) -> Field {
        let tables = self.tables();
        let view = |bytes: &[u8]| Bytes::new(self.views.alloc_slice_copy(bytes));
        let is_erased = |constant| {
            tables
                .const_as_symbol(constant)
                .is_some_and(|symbol| tables.is_erased_symbol(symbol))
        };
        let (kind, entity, text) = match value {
            Md::Null => (FieldKind::NULL, None, Bytes::NULL),
            Md::Const(constant) if is_erased(constant) => (FieldKind::NULL, None, Bytes::NULL),
            Md::Const(constant) => (
                FieldKind::VALUE,
                Some(self.entity_of_const(constant)),
                Bytes::NULL,
            ),
            Md::Node(node) => (FieldKind::NODE, Some(Entity::Node(node)), Bytes::NULL),
            Md::String(text) => (FieldKind::STRING, None, view(tables.bytes(text))),
            Md::Int(number) => (
                FieldKind::LITERAL,
                None,
                view(number.to_string().as_bytes()),
            ),
            Md::Wide(_) | Md::Bool(_) | Md::Named(_) | Md::Flags(_) | Md::Verbatim(_) => {
                let text = Printer::new(tables).md(value);
                (FieldKind::LITERAL, None, view(text.as_bytes()))
            }
        };
        Field {
            name: view(name),
            kind,
            handle: self.encode_optional(entity),
            text,
        }
    }
}
