//! Single things as text.

use passmill_ir::text::{self, Printer};
use passmill_ir::{Attr, Md};

use crate::base::checks::unreadable;
use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

/// How much of something a message shows.
const DESCRIPTION_LEN: usize = 120;

impl Run<'_> {
    pub(crate) fn printer(&self) -> Printer<'_> {
        self.module()
            .map_or_else(|_| Printer::new(self.tables()), Printer::for_module)
            .with_cache(&self.slots)
    }

    /// The whole of anything.
    pub(crate) fn print(&self, entity: Entity) -> Result<String> {
        let (tables, printer) = (self.tables(), self.printer());
        Ok(match entity {
            Entity::Module => String::from_utf8_lossy(&text::to_bytes(self.module()?)).into_owned(),
            Entity::Type(ty) => printer.ty(ty),
            Entity::Inst(function, inst) => printer.inst(self.body(function)?, inst),
            Entity::Block(function, block) => printer.block(self.body(function)?, block),
            Entity::Symbol(symbol) => printer.function(symbol, self.body_of_function(entity)?),
            Entity::Node(node) => printer.md_node(node),
            Entity::Named(position) => {
                printer.named_metadata(&tables.named_metadata[position as usize])
            }
            Entity::Attr(attr) => printer.attr(attr),
            Entity::Comdat(comdat) => printer.comdat(comdat),
            _ => self.print_typed(entity)?,
        })
    }

    /// A value where it is used, without its type.
    pub(crate) fn print_operand(&self, entity: Entity) -> Result<String> {
        if let Some((body, value)) = self.as_local(entity) {
            return Ok(self.printer().operand(body, value));
        }
        Ok(match entity {
            Entity::Arg(_, position) => format!("%{position}"),
            Entity::Symbol(_) | Entity::Const(_) => {
                self.printer().untyped_constant(self.to_const(entity)?)
            }
            Entity::Metadata(metadata) => self.printer().md(metadata),
            Entity::Node(node) => self.printer().md(Md::Node(node)),
            Entity::Wrapped(function, value) => self.printer().value(self.body(function)?, value),
            Entity::ArgList(list) => {
                let values = self.argument_lists.borrow()[list as usize].clone();
                let values = values
                    .into_iter()
                    .map(|value| self.print_typed(self.decode(self.encode(value))?));
                format!(
                    "!DIArgList({})",
                    values.collect::<Result<Vec<_>>>()?.join(", ")
                )
            }
            _ => return Err(entity.unexpected("a value")),
        })
    }

    /// Names something briefly, for a message.
    pub(crate) fn describe(&self, entity: Entity) -> String {
        let text = match entity {
            Entity::Module => return entity.noun().to_owned(),
            Entity::Block(..) | Entity::Symbol(_) => self.print_operand(entity),
            _ => self.print(entity),
        };
        text.map_or(entity.noun().to_owned(), |text| {
            format!("`{:.DESCRIPTION_LEN$}`", text.trim())
        })
    }

    /// The keyword attribute `name` with these arguments.
    pub(crate) fn parse_attribute(&self, name: &[u8], arguments: &[u8]) -> Result<Attr> {
        let source = match (name, arguments) {
            (_, []) => name.to_vec(),
            (b"align", _) => [name, b" ", arguments].concat(),
            _ => [name, b"(", arguments, b")"].concat(),
        };
        text::parse_attr(self.tables(), &source).map_err(|error| unreadable(&source, &error))
    }

    fn print_typed(&self, value: Entity) -> Result<String> {
        Ok(format!(
            "{} {}",
            self.printer().ty(self.type_of(value)?),
            self.print_operand(value)?
        ))
    }
}
