//! Declaring a function of a runtime, with its attributes.

use passmill_abi::Slot;

use crate::boundary::calls;
use crate::ir::{Entity, parameter_slot};
use crate::{Attribute, Function, Module, Result, Text, Type};

/// Describes a function that a pass calls and a runtime defines.
///
/// ```no_run
/// # use passmill_api::prelude::*;
/// # fn declare() -> Result<Function> {
/// util::Hook::new("trace", Type::function(Type::void(), &[Type::int(8)]))
///     .with(Attribute::keyword("nounwind"))
///     .with_on_parameter(0, Attribute::keyword("zeroext"))
///     .declare()
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Hook {
    name: Text,
    function_type: Type,
    attributes: Vec<(Slot, Attribute)>,
}

impl Hook {
    /// A hook with no attributes yet.
    pub fn new(name: impl AsRef<[u8]>, function_type: Type) -> Self {
        Self {
            name: name.as_ref().into(),
            function_type,
            attributes: Vec::new(),
        }
    }

    /// With an attribute of the function as a whole.
    pub fn with(self, attribute: Attribute) -> Self {
        self.with_at(Slot::WHOLE, attribute)
    }

    /// With an attribute of its result.
    pub fn with_on_result(self, attribute: Attribute) -> Self {
        self.with_at(Slot::RESULT, attribute)
    }

    /// With an attribute of one parameter.
    pub fn with_on_parameter(self, index: usize, attribute: Attribute) -> Self {
        self.with_at(parameter_slot(index), attribute)
    }

    fn with_at(mut self, slot: Slot, attribute: Attribute) -> Self {
        self.attributes.push((slot, attribute));
        self
    }

    /// [`Module::declare_function`], and then the attributes, in any kind of pass.
    ///
    /// A declaration that the module already has gets them too, in a function pass when all runs
    /// have ended. A definition keeps its own. In passmill 0.1.0 an attribute fails the pass.
    ///
    /// # Errors
    ///
    /// If the name belongs to anything but a function of this type, pointees aside.
    pub fn declare(&self) -> Result<Function> {
        let function = Module::current().declare_function(&self.name, self.function_type)?;
        for &(slot, attribute) in &self.attributes {
            calls::add_to_declaration(function.handle(), slot, &[attribute.handle()]);
        }
        Ok(function)
    }
}
