//! A function as the analyses of values and memory see it.

use passmill_abi::Handle;
use passmill_ir::facts::Code;
use passmill_ir::{AttrList, Body, Inst, Value};

use crate::base::entity::Entity;
use crate::base::misuse::Result;
use crate::run::Run;

impl Run<'_> {
    fn code<'a>(&'a self, body: &'a Body) -> Code<'a> {
        let function = self.symbol(body.function()).function();
        Code {
            tables: self.tables(),
            body,
            attrs: function.map_or(AttrList::EMPTY, |function| function.attrs),
            layout: self.layout.as_deref(),
        }
    }

    /// An instruction, with its function.
    #[inline]
    pub(crate) fn code_at(&self, instruction: Handle) -> Result<(Code<'_>, Inst)> {
        let (body, inst) = self.inst_with_body(instruction)?;
        Ok((self.code(body), inst))
    }

    /// A value that is constant or in the function of `code`.
    pub(crate) fn value_in(&self, code: &Code<'_>, value: Handle) -> Result<Value> {
        self.plain_operand(code.body.function(), self.decode(value)?)
    }

    /// An instruction in the function of `code`.
    pub(crate) fn inst_in(&self, code: &Code<'_>, instruction: Handle) -> Result<Inst> {
        let (function, inst) = self.decode(instruction)?.to_inst()?;
        require!(
            function == code.body.function(),
            "the two are in different functions"
        );
        Ok(inst)
    }

    /// Asks about the function that `values` are in. Constants are asked about in an empty one, and
    /// in a module with no symbol get the default answer.
    pub(crate) fn ask_about<T: Default>(
        &self,
        values: &[Handle],
        ask: impl FnOnce(Code<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut owner = self.own_function();
        for &value in values {
            owner = self
                .decode_optional(value)?
                .and_then(Entity::owner)
                .or(owner);
        }
        if let Some(function) = owner {
            return ask(self.code(self.body(function)?));
        }
        let Some(any) = self.tables().symbol_from_index(0) else {
            return Ok(T::default());
        };
        let body = Body::new(any, &[]);
        ask(Code {
            attrs: AttrList::EMPTY,
            ..self.code(&body)
        })
    }
}
