//! Code that computes the bytes which an access covers.

use super::Builder;
use crate::{
    Access, Constant, Extent, Instruction, LaneLayout, Lanes, Predicate, Type, TypeFlags, Value,
};

impl Access {
    /// Adds code that computes the bytes that it covers, as pairs of an address and a size of the
    /// integer type `size_type`. Each lane of a masked access is a pair.
    ///
    /// Where a size is zero nothing is accessed. The address of such a lane is null, and that of
    /// such a `memcpy` may be anything.
    ///
    /// Gives `None`, and adds nothing, if the extent or a type's size is unknown, if a vector is
    /// scalable, or if its lanes are no whole bytes.
    pub fn ranges(&self, builder: &Builder, size_type: Type) -> Option<Vec<(Value, Value)>> {
        let size = match self.extent {
            Extent::Value(ty) => Constant::int(size_type, ty.store_size()?).into(),
            Extent::Bytes(count) => builder.zext_or_trunc(count, size_type),
            Extent::Lanes(lanes) => return lanes.ranges(builder, self.address, size_type),
            Extent::Unknown => return None,
        };
        Some(vec![(self.address, size)])
    }
}

impl Lanes {
    fn ranges(self, builder: &Builder, base: Value, ty: Type) -> Option<Vec<(Value, Value)>> {
        let bytes = self.vector.scalar().store_size()?;
        let is_scalable = self.vector.flags().contains(TypeFlags::SCALABLE);
        if is_scalable || self.vector.scalar().size_in_bits()? != bytes * 8 {
            return None;
        }
        let mut next = base;
        let range = |lane: u64| {
            let counts = self.counts(builder, lane);
            let size = builder.select(counts, Constant::int(ty, bytes), Constant::zero(ty));
            let address: Value = match self.layout {
                LaneLayout::Scattered => builder.extract_element(base, index(lane)).into(),
                LaneLayout::Consecutive => {
                    (builder.byte_offset(base, Constant::int(ty, lane * bytes))).into()
                }
                LaneLayout::Strided(stride) => {
                    let after = builder.byte_offset(next, stride).into();
                    std::mem::replace(&mut next, after)
                }
                LaneLayout::Packed => {
                    let after = builder.byte_offset(next, size).into();
                    std::mem::replace(&mut next, after)
                }
            };
            // The address of a lane that does not count may be poison.
            let address = builder.select(counts, address, Constant::zero(address.ty()));
            (address.into(), size.into())
        };
        Some((0..self.vector.length()?).map(range).collect())
    }

    fn counts(self, builder: &Builder, lane: u64) -> Instruction {
        let is_set = builder.extract_element(self.mask, index(lane));
        self.limit.map_or(is_set, |limit| {
            let is_below = builder.icmp(Predicate::UGT, limit, Constant::int(limit.ty(), lane));
            builder.select(is_below, is_set, Constant::bool(false))
        })
    }
}

fn index(lane: u64) -> Constant {
    Constant::int(Type::int(32), lane)
}
