//! Metadata blocks: strings, values, tuples and named metadata.

use passmill_ir::{Attachment, Md, MdField, MdKind, MdNode, NamedMetadata, Tables, Type};

use super::bitstream::{Bits, Fields, Record, Span, characters, entry, narrow, optional_entry};
use super::context::{Context, Slot};
use super::error::{Error, Result};
use crate::codes::metadata;

/// A value that metadata names, which may be defined later.
#[derive(Clone, Copy)]
pub(super) struct LocalValue {
    pub(super) ty: Type,
    pub(super) number: u32,
}

/// What a metadata number stands for in a body.
pub(super) enum Operand<'m> {
    Md(Md),
    Local(LocalValue),
    #[expect(dead_code)]
    List(&'m [LocalValue]),
}

/// The module's metadata, by number.
pub(super) struct ModuleMetadata(Vec<Md>);

impl ModuleMetadata {
    pub(super) fn read(context: &Context<'_>, spans: &[Span], tables: &mut Tables) -> Result<Self> {
        let (mut all, mut buffer) = (Vec::new(), Vec::new());
        for &span in spans {
            context.stream.records(span, &mut buffer, |record| {
                let mut fields = Fields(record.fields);
                match record.code {
                    metadata::STRINGS => strings(tables, record, |string| all.push(string))?,
                    metadata::STRING_OLD => {
                        all.push(Md::String(tables.intern(characters(fields.0))))
                    }
                    metadata::VALUE => {
                        all.push(Md::Const(context.values.constant(fields.array::<2>()?[1])?))
                    }
                    code @ (metadata::NODE | metadata::DISTINCT_NODE) => {
                        let is_distinct = code == metadata::DISTINCT_NODE;
                        all.push(Md::Node(tables.create_md_node(
                            MdKind::Tuple,
                            is_distinct,
                            |_| Vec::new(),
                        )));
                    }
                    metadata::NAME | metadata::NAMED_NODE | metadata::SYMBOL_ATTACHMENT => {}
                    metadata::INDEX | metadata::INDEX_OFFSET => {}
                    code => return Err(Error::unknown("record", code)),
                }
                Ok(())
            })?;
        }
        let node = |number| {
            let found = entry(&all, "metadata", number)?.as_node();
            found.ok_or_else(|| Error::undefined("node", number))
        };
        let (mut nodes, mut name) = (all.iter().filter_map(|md| md.as_node()), Vec::new());
        for &span in spans {
            context.stream.records(span, &mut buffer, |record| {
                let mut fields = Fields(record.fields);
                match record.code {
                    metadata::NODE | metadata::DISTINCT_NODE => {
                        let operands = fields.0.iter().map(|&field| {
                            let operand = optional_entry(&all, "metadata", field)?;
                            Ok(MdField::unnamed(operand.unwrap_or(Md::Null)))
                        });
                        let operands = operands.collect::<Result<Vec<_>>>()?;
                        tables.set_md_fields(nodes.next().expect("it was made above"), &operands);
                    }
                    metadata::NAME => name = characters(fields.0),
                    metadata::NAMED_NODE => tables.named_metadata.push(NamedMetadata {
                        name: tables.intern(&name),
                        operands: fields.0.iter().copied().map(node).collect::<Result<_>>()?,
                    }),
                    metadata::SYMBOL_ATTACHMENT => {
                        let number = fields.next()?;
                        let symbol = tables.symbol_from_index(narrow(number)? as usize);
                        let symbol = symbol.ok_or_else(|| Error::undefined("symbol", number))?;
                        for &[kind, number] in fields.0.as_chunks().0 {
                            let (kind, node) = (context.kind(kind)?, node(number)?);
                            tables
                                .symbol_mut(symbol)
                                .attachments
                                .push(Attachment { kind, node });
                        }
                    }
                    _ => {}
                }
                Ok(())
            })?;
        }
        Ok(Self(all))
    }
}

fn strings(tables: &Tables, record: Record<'_, '_>, mut add: impl FnMut(Md)) -> Result<()> {
    let cut_off = || Error::new("the strings are cut off");
    let [count, offset] = Fields(record.fields).array()?;
    let (lengths, mut text) =
        (record.blob.split_at_checked(narrow(offset)? as usize)).ok_or_else(cut_off)?;
    let mut lengths = Bits::new(lengths);
    for _ in 0..count {
        let string = text.split_off(..narrow(lengths.vbr6())? as usize);
        let string = string
            .filter(|_| !lengths.is_past_end())
            .ok_or_else(cut_off)?;
        add(Md::String(tables.intern(string)));
    }
    Ok(())
}

/// The metadata of one body after another.
pub(super) struct BodyMetadata<'m> {
    module: &'m [Md],
    own: Vec<std::result::Result<Md, LocalValue>>,
}

impl<'m> BodyMetadata<'m> {
    pub(super) fn new(module: &'m ModuleMetadata) -> Self {
        Self {
            module: &module.0,
            own: Vec::new(),
        }
    }

    pub(super) fn start_body(&mut self) {
        self.own.clear();
    }

    pub(super) fn read_block(
        &mut self,
        context: &Context<'_>,
        tables: &Tables,
        span: Span,
        values: &[Slot],
    ) -> Result<()> {
        context.stream.records(span, &mut Vec::new(), |record| {
            let item = match record.code {
                metadata::STRINGS => {
                    return strings(tables, record, |string| self.own.push(Ok(string)));
                }
                metadata::VALUE => {
                    let [ty, number] = Fields(record.fields).array()?;
                    let (ty, number) = (context.ty(ty)?, narrow(number)?);
                    let constant = values
                        .get(number as usize)
                        .and_then(|slot| slot.value.as_const());
                    constant.map(Md::Const).ok_or(LocalValue { ty, number })
                }
                code @ (metadata::NODE | metadata::DISTINCT_NODE) => {
                    let own_field = (self.module.len() + self.own.len() + 1) as u64;
                    let operands = record.fields.iter().map(|&field| match field {
                        0 => Ok(Some(Md::Null)),
                        _ if field == own_field => Ok(None),
                        _ => match self.get(field - 1) {
                            Ok(Operand::Md(operand)) => Ok(Some(operand)),
                            _ => Err(Error::unsupported(
                                "a function's node refers to a later one",
                            )),
                        },
                    });
                    let operands = operands.collect::<Result<Vec<_>>>()?;
                    let fields = |own| {
                        let field = |operand: &Option<Md>| {
                            MdField::unnamed(operand.unwrap_or(Md::Node(own)))
                        };
                        operands.iter().map(field).collect()
                    };
                    Ok(Md::Node(tables.create_md_node(
                        MdKind::Tuple,
                        code == metadata::DISTINCT_NODE,
                        fields,
                    )))
                }
                code => return Err(Error::unknown("record", code)),
            };
            self.own.push(item);
            Ok(())
        })
    }

    pub(super) fn location(&mut self, _: &Tables, _: &[u64]) -> Result<MdNode> {
        Err(Error::unsupported("debug locations are not read"))
    }

    #[inline]
    pub(super) fn get(&self, number: u64) -> Result<Operand<'_>> {
        match number.checked_sub(self.module.len() as u64) {
            None => Ok(Operand::Md(self.module[number as usize])),
            Some(own) => {
                Ok(entry(&self.own, "metadata", own)?.map_or_else(Operand::Local, Operand::Md))
            }
        }
    }
}
