//! The result type of an instruction or a constant expression.

use super::{Body, Const, ConstExpr, ConstKind, InstData, Opcode, Tables, Type, TypeKind, Value};
use crate::{any_binary, any_cast};

/// Why operands give no result type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TypeError(pub &'static str);

impl Body {
    /// The result type of an instruction with these operands, whose types are not all checked.
    ///
    /// Casts, `load`, `phi`, `va_arg` and `landingpad` state their type, so for them it is
    /// `data.ty`. An `alloca` takes its address space from `data.ty` if that is a pointer.
    pub fn result_type(
        &self,
        tables: &Tables,
        data: &InstData,
        operands: &[Value],
    ) -> Result<Type, TypeError> {
        tables.result_type(data, operands, |position| {
            self.value_type(tables, operands[position])
        })
    }
}

impl Tables {
    /// The result type of a constant expression. That of a cast is `stated`.
    pub fn expr_result_type(&self, expr: &ConstExpr, stated: Type) -> Result<Type, TypeError> {
        let mut data = InstData::new(expr.opcode, stated);
        data.stored_type = expr.stored_type;
        if !expr.indices.is_empty() {
            data.details = self.edit_details(data.details, |details| {
                details.indices = expr.indices.clone()
            });
        }
        let operands: smallvec::SmallVec<[Value; 8]> = expr
            .operands
            .iter()
            .map(|&operand| operand.into())
            .collect();
        self.result_type(&data, &operands, |position| {
            self.const_type(expr.operands[position])
        })
    }

    /// The type that the indices of a `getelementptr` lead to. The first only steps over `source`.
    pub fn gep_indexed_type(&self, source: Type, indices: &[Value]) -> Result<Type, TypeError> {
        indices
            .iter()
            .skip(1)
            .try_fold(source, |ty, index| match *self.type_kind(ty) {
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Ok(element),
                TypeKind::Struct(_) | TypeKind::Named(_) => {
                    let field = index.as_const().and_then(|index| self.field_index(index));
                    let field = field.ok_or(TypeError(
                        "a getelementptr index into a struct must be a constant i32",
                    ))?;
                    self.member_type(ty, field).ok_or(TypeError(
                        "a getelementptr index names no field of the struct",
                    ))
                }
                _ => Err(TypeError(
                    "a getelementptr index goes into a type that has no members",
                )),
            })
    }

    /// The type that the indices of `extractvalue` or `insertvalue` lead to.
    pub fn aggregate_indexed_type(
        &self,
        aggregate: Type,
        indices: &[u32],
    ) -> Result<Type, TypeError> {
        let member = |ty: Type, &index: &u32| match *self.type_kind(ty) {
            TypeKind::Array { len, element } => (u64::from(index) < len).then_some(element),
            _ => self.struct_body(ty)?.fields.get(index as usize).copied(),
        };
        let found = indices
            .iter()
            .try_fold(aggregate, member)
            .filter(|_| !indices.is_empty());
        found.ok_or(TypeError("the indices name no member of the aggregate"))
    }

    /// The field that an `i32`, or a vector of equal ones, selects.
    fn field_index(&self, index: Const) -> Option<u64> {
        if self.scalar_type(self.const_type(index)) != Type::I32 {
            return None;
        }
        match self.const_kind(index) {
            ConstKind::Int(value) => Some(*value),
            ConstKind::Zero => Some(0),
            ConstKind::Splat(member) => self.const_as_u64(*member),
            ConstKind::Aggregate(members) if members.iter().all(|&member| member == members[0]) => {
                self.const_as_u64(*members.first()?)
            }
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn result_type(
        &self,
        data: &InstData,
        operands: &[Value],
        type_at: impl Fn(usize) -> Type,
    ) -> Result<Type, TypeError> {
        let operand_type = |position: usize| match position < operands.len() {
            true => Ok(type_at(position)),
            false => Err(TypeError("an operand is missing")),
        };
        let stored_type = data
            .stored_type
            .ok_or(TypeError("the instruction's type is missing"));
        Ok(match data.opcode {
            any_binary!() => operand_type(0)?,
            any_cast!() => data.ty,
            Opcode::Load | Opcode::Phi | Opcode::VaArg | Opcode::LandingPad => data.ty,
            Opcode::FNeg | Opcode::Freeze | Opcode::InsertElement | Opcode::InsertValue => {
                operand_type(0)?
            }
            Opcode::Select | Opcode::AtomicRmw => operand_type(1)?,
            Opcode::ICmp | Opcode::FCmp => self.with_shape_of(operand_type(0)?, Type::I1),
            Opcode::CmpXchg => self.struct_type(&[operand_type(1)?, Type::I1], false),
            Opcode::Alloca => {
                self.pointer_to(stored_type?, self.address_space(data.ty).unwrap_or(0))
            }
            Opcode::GetElementPtr => {
                let base = operand_type(0)?;
                self.gep_result_type(
                    stored_type?,
                    base,
                    &operands[1..],
                    (1..operands.len()).map(&type_at),
                )?
            }
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => {
                self.signature(stored_type?)
                    .ok_or(TypeError("a call needs a function type"))?
                    .result
            }
            Opcode::ExtractElement => self.vector_element(operand_type(0)?)?,
            Opcode::ShuffleVector => {
                let mask = operand_type(2)?;
                self.vector_element(mask)?;
                self.with_shape_of(mask, self.vector_element(operand_type(0)?)?)
            }
            Opcode::ExtractValue => {
                self.aggregate_indexed_type(operand_type(0)?, &self.details(data.details).indices)?
            }
            Opcode::CatchSwitch | Opcode::CatchPad | Opcode::CleanupPad => Type::TOKEN,
            Opcode::LocalMetadata | Opcode::ArgList => Type::METADATA,
            Opcode::Ret
            | Opcode::Br
            | Opcode::Switch
            | Opcode::IndirectBr
            | Opcode::Resume
            | Opcode::CatchRet
            | Opcode::CleanupRet
            | Opcode::Unreachable
            | Opcode::Store
            | Opcode::Fence
            | Opcode::DbgValue
            | Opcode::DbgDeclare
            | Opcode::DbgDeclareValue
            | Opcode::DbgAssign
            | Opcode::DbgLabel => Type::VOID,
        })
    }

    fn vector_element(&self, ty: Type) -> Result<Type, TypeError> {
        match *self.type_kind(ty) {
            TypeKind::Vector { element, .. } => Ok(element),
            _ => Err(TypeError("the operand must be a vector")),
        }
    }

    #[inline]
    fn gep_result_type(
        &self,
        source: Type,
        base: Type,
        indices: &[Value],
        mut index_types: impl Iterator<Item = Type>,
    ) -> Result<Type, TypeError> {
        let scalar_base = self.scalar_type(base);
        let address_space = self
            .address_space(scalar_base)
            .ok_or(TypeError("the base of a getelementptr must be a pointer"))?;
        let indexed = self.gep_indexed_type(source, indices)?;
        let pointer = match self.pointee(scalar_base) {
            Some(_) => self.pointer_to(indexed, address_space),
            None => scalar_base,
        };
        let is_vector = |&ty: &Type| self.scalar_type(ty) != ty;
        let shape = Some(base)
            .filter(is_vector)
            .or_else(|| index_types.find(is_vector));
        Ok(shape.map_or(pointer, |shape| self.with_shape_of(shape, pointer)))
    }
}
