//! The typed form of each type where nothing is inferred: `ptr` is `i8*`.

use passmill_ir::map::{TypeMap, map_inner_types};
use passmill_ir::{Attr, AttrList, AttrSet, Tables, Type, TypeKind};
use rustc_hash::FxHashMap;

use crate::pointers::all_types;

pub(in crate::pointers) struct Plain {
    /// By type.
    types: Vec<Type>,
    /// The attributes that name a type which changes.
    attrs: FxHashMap<Attr, Attr>,
    named_structs: Vec<Type>,
}

impl Plain {
    /// `handles` has the pointers that stand for target types.
    pub(super) fn new(tables: &Tables, handles: &TypeMap) -> Self {
        let mut plain = Self {
            types: Vec::with_capacity(tables.type_count()),
            attrs: FxHashMap::default(),
            named_structs: tables.named_structs(),
        };
        for ty in all_types(tables) {
            let typed = match map_inner_types(tables.type_kind(ty), |inner| plain.get(inner)) {
                TypeKind::Pointer {
                    address_space,
                    pointee: None,
                } => tables.pointer_to(Type::I8, address_space),
                kind => (handles.get(&ty).copied()).unwrap_or_else(|| tables.intern_type(kind)),
            };
            plain.types.push(typed);
            if tables.is_erased_struct(ty) {
                plain.named_structs.push(ty);
            }
        }
        for attr in (0..).map_while(|index| tables.attr_from_index(index)) {
            let mut data = tables.attr(attr).clone();
            data.for_each_type_mut(&mut |ty| *ty = plain.get(*ty));
            if data != *tables.attr(attr) {
                plain.attrs.insert(attr, tables.intern_attr(data));
            }
        }
        plain
    }

    /// A type that has typed pointers already stays.
    #[inline]
    pub(in crate::pointers) fn get(&self, ty: Type) -> Type {
        self.types.get(ty.index()).copied().unwrap_or(ty)
    }

    /// The structs that the input has.
    pub(in crate::pointers) fn named_structs(&self) -> &[Type] {
        &self.named_structs
    }

    #[inline]
    pub(super) fn attr_list(&self, tables: &Tables, list: AttrList) -> AttrList {
        if self.attrs.is_empty() {
            return list;
        }
        let replace = |attr| *self.attrs.get(attr).unwrap_or(attr);
        let fit = |set: &mut AttrSet| {
            let attrs: Vec<Attr> = tables.attr_set(*set).iter().map(replace).collect();
            *set = tables.intern_attr_set(&attrs);
        };
        let mut data = tables.attr_list(list).clone();
        (data.params.iter_mut().chain([&mut data.function])).for_each(fit);
        tables.intern_attr_list(data)
    }
}
