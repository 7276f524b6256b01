//! Attributes, and the sets of them on functions, calls, parameters and variables.

use passmill_abi::{AttributeForm, Handle, Property, Slot};

use super::entity::entity;
use super::{Entity, Type, Value, handles};
use crate::Text;
use crate::boundary::calls;

entity! {
    /// An attribute. Equal attributes have equal handles.
    ///
    /// Any LLVM's spelling will do: `nocapture` and `captures(none)` are asked for, added and
    /// removed as one, and so are `readnone` and `memory(none)`.
    Attribute
}

impl Attribute {
    fn make(form: AttributeForm, name: &[u8], value: Option<&[u8]>, ty: Handle) -> Attribute {
        Attribute::wrap(calls::make_attribute(form, name, value, ty))
    }

    /// A plain keyword, such as `nounwind`.
    pub fn keyword(name: &str) -> Attribute {
        Attribute::make(AttributeForm::KEYWORD, name.as_bytes(), None, Handle::NULL)
    }

    /// A keyword with a number, such as `align 8`.
    pub fn with_number(name: &str, number: u64) -> Attribute {
        Attribute::with_arguments(name, number.to_string())
    }

    /// A keyword with a type, such as `byval(i32)`.
    pub fn with_type(name: &str, ty: Type) -> Attribute {
        Attribute::make(AttributeForm::KEYWORD, name.as_bytes(), None, ty.handle())
    }

    /// A keyword with arguments as LLVM writes them between the parentheses: `argmem: read`.
    pub fn with_arguments(name: &str, arguments: impl AsRef<[u8]>) -> Attribute {
        Attribute::make(
            AttributeForm::KEYWORD,
            name.as_bytes(),
            Some(arguments.as_ref()),
            Handle::NULL,
        )
    }

    /// `"key"="value"`, or just `"key"` if the value is empty.
    pub fn string(key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Attribute {
        let value = Some(value.as_ref()).filter(|value| !value.is_empty());
        Attribute::make(AttributeForm::STRING, key.as_ref(), value, Handle::NULL)
    }

    /// Its keyword or key.
    pub fn name(self) -> Text {
        self.text(Property::NAME).unwrap_or_default()
    }

    /// Whether it has a quoted key.
    pub fn is_string(self) -> bool {
        self.number(Property::ATTRIBUTE_FORM) == u64::from(AttributeForm::STRING.0)
    }

    /// A string attribute's value, or a keyword's arguments as LLVM writes them.
    pub fn value(self) -> Option<Text> {
        self.text(Property::ATTRIBUTE_VALUE)
    }

    /// Its first number.
    pub fn number_argument(self) -> Option<u64> {
        self.known_number(Property::INTEGER)
    }

    /// Its type.
    pub fn type_argument(self) -> Option<Type> {
        self.optional(Property::STORED_TYPE)
    }
}

pub(crate) fn parameter_slot(index: usize) -> Slot {
    // An absurd index must be refused by the host, not wrap round to another slot.
    Slot(index.min(i32::MAX as usize) as u32)
}

/// The attributes of one function, call, result, parameter or variable. Edits go to the IR.
#[derive(Clone, Copy, Debug)]
pub struct Attributes {
    holder: Value,
    slot: Slot,
}

impl Attributes {
    pub(super) fn of(holder: impl Entity, slot: Slot) -> Self {
        Self {
            holder: Value::wrap(holder.handle()),
            slot,
        }
    }

    pub(super) fn of_parameter(holder: impl Entity, index: usize) -> Self {
        Self::of(holder, parameter_slot(index))
    }

    /// All of them, as the module spells them.
    pub fn all(self) -> Vec<Attribute> {
        calls::attributes(self.holder.handle(), self.slot)
    }

    /// The one with this keyword, or one that implies it: `memory(argmem: read)` for `readonly`.
    pub fn get(self, keyword: &str) -> Option<Attribute> {
        self.find(AttributeForm::KEYWORD, keyword.as_bytes())
    }

    /// Whether one has this keyword, or implies it.
    pub fn has(self, keyword: &str) -> bool {
        self.get(keyword).is_some()
    }

    /// The one with this quoted key.
    pub fn get_string(self, key: impl AsRef<[u8]>) -> Option<Attribute> {
        self.find(AttributeForm::STRING, key.as_ref())
    }

    fn find(self, form: AttributeForm, name: &[u8]) -> Option<Attribute> {
        Attribute::wrap_optional(calls::find_attribute(
            self.holder.handle(),
            self.slot,
            form,
            name,
        ))
    }

    /// Replaces all of them.
    pub fn set(self, attributes: impl IntoIterator<Item = Attribute>) {
        calls::set_attributes(self.holder.handle(), self.slot, &handles(attributes));
    }

    /// Adds one, in the place of any with its keyword or key. It is respelt for the module's LLVM,
    /// and a promise or hint which that cannot state is weakened or left out.
    pub fn add(self, attribute: Attribute) {
        let all = self.all();
        if !all.contains(&attribute) {
            self.set(all.into_iter().chain([attribute]));
        }
    }

    /// Removes the one with this keyword, if there is one, and each promise that implies it.
    pub fn remove(self, keyword: &str) {
        self.remove_named(AttributeForm::KEYWORD, keyword.as_bytes());
    }

    /// Removes the one with this quoted key, if there is one.
    pub fn remove_string(self, key: impl AsRef<[u8]>) {
        self.remove_named(AttributeForm::STRING, key.as_ref());
    }

    fn remove_named(self, form: AttributeForm, name: &[u8]) {
        if calls::remove_attribute(self.holder.handle(), self.slot, form, name).is_none() {
            let unwanted = self.find(form, name);
            self.retain(|attribute| Some(attribute) != unwanted);
        }
    }

    /// Keeps only those that `keep` accepts.
    pub fn retain(self, mut keep: impl FnMut(Attribute) -> bool) {
        self.set(self.all().into_iter().filter(|&attribute| keep(attribute)));
    }
}
