//! Types, constants, attributes and metadata, each made again from its parts.

use std::collections::{HashMap, HashSet};

use passmill_api::TypeFlags;
use passmill_api::prelude::*;

#[derive(Default)]
pub(crate) struct Interned {
    types: HashMap<Type, Type>,
    constants: HashMap<Constant, Constant>,
    attributes: HashMap<Attribute, Attribute>,
    nodes: HashSet<Node>,
}

impl Interned {
    pub(crate) fn ty(&mut self, old: Type) -> Type {
        // A named struct is known by its identity, and need not even have a name.
        if old.flags().contains(TypeFlags::NAMED) {
            return old;
        }
        if let Some(&known) = self.types.get(&old) {
            return known;
        }
        let members: Vec<_> = old.members().into_iter().map(|ty| self.ty(ty)).collect();
        let inner = old.element().or(old.pointee()).or(old.result());
        let (inner, length) = (inner.map(|ty| self.ty(ty)), old.length().unwrap_or(0));
        let space = old.address_space().unwrap_or(0);
        let has = |flag| old.flags().contains(flag);
        let new = match (old.kind(), inner) {
            (TypeKind::INTEGER, _) => Type::int(old.bit_width().unwrap_or(0)),
            (TypeKind::BYTE, _) => Type::byte(old.size_in_bits().unwrap_or(0) as u32),
            (TypeKind::POINTER, None) => Type::pointer(space),
            (TypeKind::POINTER, Some(pointee)) => pointee.pointer_to(space),
            (TypeKind::ARRAY, Some(element)) => element.array_of(length),
            (TypeKind::VECTOR, Some(lane)) if has(TypeFlags::SCALABLE) => {
                lane.scalable_vector_of(length as u32)
            }
            (TypeKind::VECTOR, Some(lane)) => lane.vector_of(length as u32),
            (TypeKind::STRUCT, _) if has(TypeFlags::PACKED) => Type::packed_structure(&members),
            (TypeKind::STRUCT, _) => Type::structure(&members),
            (TypeKind::FUNCTION, Some(result)) if has(TypeFlags::VARIADIC) => {
                Type::variadic_function(result, &members)
            }
            (TypeKind::FUNCTION, Some(result)) => Type::function(result, &members),
            (TypeKind::TARGET, _) => Type::target(
                old.name().unwrap_or_default(),
                &members,
                &old.target_parameters(),
            ),
            (kind, _) => Type::simple(kind),
        };
        self.types.insert(old, new);
        new
    }

    pub(crate) fn constant(&mut self, old: Constant) -> Constant {
        if let Some(&known) = self.constants.get(&old) {
            return known;
        }
        let ty = self.ty(old.ty());
        let part = |part: Value| part.as_constant().map_or(part, |c| self.constant(c).into());
        let parts: Vec<Value> = old.operands().into_iter().map(part).collect();
        let new = match old.constant_kind() {
            ConstantKind::SYMBOL => old,
            ConstantKind::INTEGER | ConstantKind::FLOAT => Constant::from_words(ty, &old.words()),
            ConstantKind::BYTES if ty.element().is_some_and(|it| it.kind() == TypeKind::BYTE) => {
                old
            }
            ConstantKind::BYTES => Constant::from_bytes(old.bytes().unwrap_or_default()),
            ConstantKind::EXPRESSION => {
                let expression = old.as_operator().expect("an expression has an opcode");
                let numbers = [expression.indices(), expression.in_range()].concat();
                let new = Constant::expression(&self.operation(expression, parts, &numbers));
                new.unwrap_or_else(|| panic!("the host does not build `{old}`"))
            }
            ConstantKind::ASSEMBLY => Constant::assembly(
                self.ty(old.assembly_type().expect("assembly has a function type")),
                old.assembly_code().unwrap_or_default(),
                old.assembly_constraints().unwrap_or_default(),
                old.assembly_flags(),
            ),
            kind => Constant::from_operands(kind, ty, &parts),
        };
        self.constants.insert(old, new);
        new
    }

    pub(crate) fn operation(
        &mut self,
        old: Operator,
        operands: Vec<Value>,
        numbers: &[u64],
    ) -> Operation {
        let mut operation = Operation::new(old.opcode(), operands)
            .with_flags(old.flags())
            .with_result_type(self.ty(old.ty()))
            .with_indices(numbers);
        if let Some(predicate) = old.predicate() {
            operation = operation.with_predicate(predicate);
        }
        match old.stored_type() {
            Some(ty) => operation.with_stored_type(self.ty(ty)),
            None => operation,
        }
    }

    pub(crate) fn copy_attributes(&mut self, from: Attributes, to: Attributes) {
        to.set(from.all().into_iter().map(|old| self.attribute(old)));
    }

    fn attribute(&mut self, old: Attribute) -> Attribute {
        if let Some(&known) = self.attributes.get(&old) {
            return known;
        }
        let name = old.name();
        let new = match (old.type_argument(), old.value()) {
            (_, value) if old.is_string() => Attribute::string(name, value.unwrap_or_default()),
            (Some(ty), _) => Attribute::with_type(&name.to_string(), self.ty(ty)),
            (None, Some(arguments)) => Attribute::with_arguments(&name.to_string(), arguments),
            (None, None) => Attribute::keyword(&name.to_string()),
        };
        self.attributes.insert(old, new);
        new
    }

    pub(crate) fn attachments(&mut self, old: Vec<(Text, Node)>) -> Vec<(Text, Node)> {
        let rebuild = |(kind, node)| (kind, self.node(node));
        old.into_iter().map(rebuild).collect()
    }

    /// Distinct nodes and cycles have an identity, so the module keeps its nodes. Each that `root`
    /// reaches is made again only to be compared.
    pub(crate) fn node(&mut self, root: Node) -> Node {
        let mut pending = vec![root];
        while let Some(old) = pending.pop() {
            if !self.nodes.insert(old) {
                continue;
            }
            let (name, fields) = (old.name().unwrap_or_default(), old.fields());
            let new = match old.is_distinct() {
                true => Node::distinct_specialized(&name, fields.clone()),
                false => Node::specialized(&name, fields.clone()),
            };
            assert_eq!(new.fields(), fields, "a copy of `{old}` differs");
            pending.extend(fields.iter().filter_map(|(_, field)| field.as_node()));
        }
        root
    }
}
