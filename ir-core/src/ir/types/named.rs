//! Structs with an identity, whose names and bodies can change.

use super::{NamedStruct, StructBody, StructData, Type, TypeKind, next_generation};
use crate::{Str, Tables, unique_name};

impl Tables {
    /// The struct called `name`. If there is none, it is made with `body`; `None` is opaque.
    pub fn named_struct(&self, name: Str, body: Option<StructBody>) -> Type {
        let data = StructData {
            name: Some(name),
            body,
            is_listed: false,
            is_erased: false,
        };
        *self
            .types
            .by_name
            .lock()
            .entry(name)
            .or_insert_with(|| self.push_struct(data))
    }

    /// The struct called `name`, if there is one.
    pub fn find_struct(&self, name: impl AsRef<[u8]>) -> Option<Type> {
        self.types
            .by_name
            .lock()
            .get(&self.find_str(name)?)
            .copied()
    }

    /// Makes a new opaque struct. A name that is taken gets a suffix; an empty one is printed as
    /// a number.
    pub fn create_struct(&mut self, name: &[u8]) -> Type {
        let ty = self.push_struct(StructData {
            name: None,
            body: None,
            is_listed: true,
            is_erased: false,
        });
        self.types.order.push(ty);
        self.set_struct_name(ty, name);
        ty
    }

    /// Renames a named struct, with a suffix if the name is taken.
    pub fn set_struct_name(&mut self, ty: Type, name: &[u8]) {
        let data = self.struct_data_mut(ty);
        let old_name = data.name.take();
        if !std::mem::replace(&mut data.is_listed, true) {
            self.types.order.push(ty);
        }
        if let Some(old_name) = old_name {
            self.types.by_name.get_mut().remove(&old_name);
        }
        if !name.is_empty() {
            let mut counter = self.types.name_counter;
            let name = unique_name(name, &mut counter, |name| self.find_struct(name).is_some());
            let name = self.intern(name);
            self.types.name_counter = counter;
            self.types.by_name.get_mut().insert(name, ty);
            self.struct_data_mut(ty).name = Some(name);
        }
    }

    /// Sets the fields of a named struct; `None` makes it opaque.
    pub fn set_struct_body(&mut self, ty: Type, body: Option<StructBody>) {
        self.struct_data_mut(ty).body = body;
        self.types.generation = next_generation();
    }

    /// A number that no other module has, and that changes when a struct's fields do.
    pub(crate) fn type_generation(&self) -> u64 {
        self.types.generation
    }

    /// Frees a named struct's name. Its definition is printed only if something still uses it.
    pub fn erase_struct(&mut self, ty: Type) {
        self.set_struct_name(ty, b"");
        self.struct_data_mut(ty).is_erased = true;
    }

    /// Whether `ty` is a struct that was erased.
    #[inline]
    pub fn is_erased_struct(&self, ty: Type) -> bool {
        self.struct_data(ty).is_some_and(|data| data.is_erased)
    }

    /// The name of a named struct. One that is printed as a number has none.
    pub fn struct_name(&self, ty: Type) -> Option<Str> {
        self.struct_data(ty)?.name
    }

    /// The named structs, in an order that does not depend on threads.
    pub fn named_structs(&self) -> Vec<Type> {
        let mut structs = self.all_named_structs();
        structs.retain(|&ty| !self.is_erased_struct(ty));
        structs
    }

    /// The named structs, erased ones too.
    pub(crate) fn all_named_structs(&self) -> Vec<Type> {
        let by_name = self.types.by_name.lock();
        let is_unlisted = |ty: Type| self.struct_data(ty).is_some_and(|data| !data.is_listed);
        let mut unlisted: Vec<_> = by_name.iter().filter(|&(_, &ty)| is_unlisted(ty)).collect();
        unlisted.sort_unstable_by_key(|&(&name, _)| self.bytes(name));
        self.types
            .order
            .iter()
            .chain(unlisted.into_iter().map(|(_, ty)| ty))
            .copied()
            .collect()
    }

    fn push_struct(&self, data: StructData) -> Type {
        self.intern_type(TypeKind::Named(NamedStruct::new(
            self.types.structs.push(data),
        )))
    }

    fn struct_data(&self, ty: Type) -> Option<&StructData> {
        match self.type_kind(ty) {
            TypeKind::Named(id) => Some(&self.types.structs[id.index()]),
            _ => None,
        }
    }

    fn struct_data_mut(&mut self, ty: Type) -> &mut StructData {
        let TypeKind::Named(id) = *self.type_kind(ty) else {
            panic!("not a named struct")
        };
        self.types
            .structs
            .get_mut(id.index())
            .expect("a struct of this module")
    }
}
