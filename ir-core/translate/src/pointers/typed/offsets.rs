//! Steps in bytes, as GEPs over the types that their pointers have got.

use passmill_ir::{Tables, Type, Value};
use smallvec::SmallVec;

use crate::pointers::sizes::{ByteStep, Sizes};

/// A GEP that goes as far as a step in bytes does.
pub(super) struct Path {
    pub(super) source: Type,
    pub(super) indices: SmallVec<[Value; 4]>,
}

/// One step in bytes.
pub(super) struct Step<'a> {
    pub(super) tables: &'a Tables,
    pub(super) sizes: &'a Sizes,
    pub(super) step: ByteStep,
    /// The index of the GEP as it is, and its type.
    pub(super) index: (Value, Type),
}

impl Step<'_> {
    /// The GEP that needs the fewest casts, given what its base points to and what it is guessed
    /// to, and what the result should point to.
    #[inline]
    pub(super) fn best_path(&self, bases: [Type; 2], wanted: Type) -> Option<Path> {
        let [actual, guessed] = bases;
        let has_members = |&ty: &Type| self.tables.member_count(ty).is_some();
        (self.path(actual, Some(wanted)))
            .or_else(|| self.path(Some(guessed).filter(|&it| it != actual)?, Some(wanted)))
            .or_else(|| self.path(Some(actual).filter(has_members)?, None))
            .or_else(|| self.path(wanted, Some(wanted)))
            .or_else(|| self.path(actual, None))
    }

    /// The GEP over `source` that reaches a `wanted`, or else the outermost of what starts there.
    pub(super) fn path(&self, source: Type, wanted: Option<Type>) -> Option<Path> {
        let (tables, (index, index_type)) = (self.tables, self.index);
        let size = self.sizes.size(tables, source)?;
        let offset = match self.step {
            ByteStep::Constant(offset) => offset,
            ByteStep::Scaled(scale) => {
                let fits = scale == size && wanted.is_none_or(|it| it == source);
                let indices = smallvec::smallvec![index];
                return fits.then_some(Path { source, indices });
            }
        };
        let (whole, mut rest) = (
            offset.div_euclid(size as i64),
            offset.rem_euclid(size as i64) as u64,
        );
        // `inbounds` holds for each partial sum, so none may go past the result.
        if offset < 0 && rest > 0 {
            return None;
        }
        // Every index is below 2^24, and the old one may be too narrow for a multiple of itself.
        let index_type = match tables.int_width(index_type)? {
            ..32 => Type::I32,
            _ => index_type,
        };
        let mut numbers: SmallVec<[(Type, i64); 4]> = smallvec::smallvec![(index_type, whole)];
        let mut ty = source;
        while rest > 0 || wanted.is_some_and(|it| it != ty) {
            let member = self.sizes.member_at(tables, ty, rest)?;
            let kind = tables.struct_body(ty).map_or(index_type, |_| Type::I32);
            numbers.push((kind, member.index as i64));
            (ty, rest) = (member.ty, member.rest);
        }
        let constant = |(ty, number)| tables.const_int(ty, number).into();
        let indices = numbers.into_iter().map(constant).collect();
        Some(Path { source, indices })
    }
}
