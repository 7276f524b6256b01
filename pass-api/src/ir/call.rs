//! Calls: `call`, `invoke` and `callbr`.

use passmill_abi::{Property, Slot};

use super::entity::entity;
use super::*;
use crate::Text;
use crate::boundary::calls;

/// What a function and a call each state for themselves.
macro_rules! signature_methods {
    () => {
        /// Its calling convention.
        pub fn calling_convention(self) -> CallingConvention {
            CallingConvention::read(self.text(Property::CALLING_CONVENTION).unwrap_or_default())
        }

        /// Sets its calling convention. A function and its calls must each be given the same.
        pub fn set_calling_convention(self, convention: CallingConvention) {
            self.set_text(Property::CALLING_CONVENTION, Some(convention.keyword()));
        }

        /// The attributes that it has as a whole. A call's do not include its callee's.
        pub fn attributes(self) -> Attributes {
            Attributes::of(self, Slot::WHOLE)
        }

        /// The attributes of its result.
        pub fn result_attributes(self) -> Attributes {
            Attributes::of(self, Slot::RESULT)
        }
    };
}
pub(super) use signature_methods;

entity! {
    /// A `call`, `invoke` or `callbr`. Its arguments are its first operands.
    Call: Instruction, Operator, Value
}

impl Call {
    /// What it calls.
    pub fn callee(self) -> Value {
        self.related(Property::CALLEE)
    }

    /// Makes it call something else of the same function type.
    pub fn set_callee(self, callee: impl Into<Value>) {
        self.set_related(Property::CALLEE, Some(callee.into()));
    }

    /// The function that it calls directly, with that function's own type.
    pub fn called_function(self) -> Option<Function> {
        self.callee()
            .as_function()
            .filter(|callee| callee.function_type() == self.function_type())
    }

    /// The type by which it calls.
    pub fn function_type(self) -> Type {
        self.related(Property::STORED_TYPE)
    }

    /// Its arguments.
    pub fn arguments(self) -> Vec<Value> {
        self.list(Property::ARGUMENTS)
    }

    /// Sets its arguments.
    pub fn set_arguments(self, arguments: &[Value]) {
        calls::set_list(
            self.handle(),
            Property::ARGUMENTS,
            &handles(arguments.iter().copied()),
        );
    }

    signature_methods!();

    /// The attributes of one argument.
    pub fn argument_attributes(self, index: usize) -> Attributes {
        Attributes::of_parameter(self, index)
    }

    /// Its operand bundles.
    pub fn bundles(self) -> Vec<Bundle> {
        let bundles = calls::bundles(self.handle()).into_iter();
        bundles
            .map(|(tag, operands)| Bundle { tag, operands })
            .collect()
    }

    /// Sets its operand bundles.
    pub fn set_bundles(self, bundles: &[Bundle]) {
        let bundles: Vec<_> = (bundles.iter())
            .map(|bundle| {
                (
                    &*bundle.tag,
                    handles(bundle.operands.iter().copied()).into_vec(),
                )
            })
            .collect();
        calls::set_bundles(self.handle(), &bundles);
    }
}

/// An operand bundle, such as `"deopt"(i32 1)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bundle {
    /// The tag.
    pub tag: Text,
    /// The values.
    pub operands: Vec<Value>,
}

impl Bundle {
    /// A bundle with this tag and these values.
    pub fn new(tag: impl Into<Text>, operands: Vec<Value>) -> Self {
        Self {
            tag: tag.into(),
            operands,
        }
    }
}
