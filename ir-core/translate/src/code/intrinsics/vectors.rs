//! Intrinsics that move or combine the lanes of vectors of a fixed length.

use passmill_ir::{Flags, InstData, Opcode, Predicate, Type, Value};

use crate::builder::Builder;
use crate::code::Lowering;

impl Lowering<'_> {
    pub(super) fn lower_vector(&mut self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            return self.reduce(operation, ty, args);
        }
        // The first ones ignored their start if the order was free.
        if let Some(operation) = name.strip_prefix("experimental.vector.reduce.") {
            let is_fast = self.flags().contains(Flags::FAST);
            return self.reduce(operation, ty, &args[usize::from(is_fast)..]);
        }
        let b = &mut self.b;
        match (name, args) {
            ("experimental.cttz.elts", &[x, _]) => return first_set_lane(b, x, ty),
            ("experimental.vector.extract.last.active", &[x, mask, otherwise]) => {
                return last_active_lane(b, x, mask, otherwise);
            }
            ("experimental.vector.compress", &[x, mask, rest]) => {
                return compress(b, x, mask, rest);
            }
            _ => {}
        }
        if name.starts_with("vector.deinterleave") {
            let (count, all) = (
                b.tables.member_count(ty)? as usize,
                b.lanes(b.type_of(args[0]))?,
            );
            let part = |first| b.shuffle(args[0], None, (first..all).step_by(count));
            let parts: Vec<Value> = (0..count as u32).map(part).collect();
            return Some(b.aggregate(ty, &parts));
        }
        let Some(len) = b.lanes(ty) else {
            return self.splice_scalable(name, ty, args);
        };
        let position = |b: &Builder<'_>, index| u32::try_from(b.number(index)?).ok();
        let window = |b: &mut Builder<'_>, first: u32| {
            (first <= len).then(|| b.shuffle(args[0], Some(args[1]), first..first + len))
        };
        Some(match (name, args) {
            ("stepvector", _) => b.sequence(b.tables.scalar_type(ty), 0..len),
            ("vector.reverse", &[x]) => b.shuffle(x, None, (0..len).rev()),
            ("vector.extract", &[x, index]) => {
                let (first, all) = (position(b, index)?, b.lanes(b.type_of(x))?);
                (first.checked_add(len)? <= all).then(|| b.shuffle(x, None, first..first + len))?
            }
            ("vector.insert", &[x, part, index]) => insert(b, x, part, position(b, index)?)?,
            ("vector.splice", &[.., index]) => {
                let index = b.number(index)?;
                window(b, index.rem_euclid(len.into()) as u32)?
            }
            ("vector.splice.left", &[.., index]) => window(b, position(b, index)?)?,
            ("vector.splice.right", &[.., index]) => {
                window(b, len.checked_sub(position(b, index)?)?)?
            }
            ("get.active.lane.mask", &[base, bound]) => {
                // Lane `i` is on if `i < bound - base`, and that difference cannot wrap.
                let left = self.intrinsic("usub.sat", self.b.type_of(base), &[bound, base])?;
                let b = &mut self.b;
                let lane = b.tables.int_type(b.width(b.type_of(left)).max(32));
                let (left, steps) = (b.cast(Opcode::ZExt, left, lane), b.sequence(lane, 0..len));
                let single = b.with_lane(b.undef(b.type_of(steps)), 0, left);
                let everywhere = b.shuffle(single, None, (0..len).map(|_| 0));
                b.compare(Predicate::Ult, steps, everywhere)
            }
            ("vector.partial.reduce.add", &[start, x]) => {
                let firsts = (0..b.lanes(b.type_of(x))?).step_by(len as usize);
                firsts.fold(start, |sum, first| {
                    let part = b.shuffle(x, None, first..first + len);
                    b.binary(Opcode::Add, sum, part)
                })
            }
            _ if name.starts_with("vector.interleave") => {
                let (count, mut joined) = (args.len() as u32, b.undef(ty));
                for (&part, first) in args.iter().zip((0..).step_by((len / count) as usize)) {
                    joined = insert(b, joined, part, first)?;
                }
                let source = |lane: u32| lane % count * (len / count) + lane / count;
                b.shuffle(joined, None, (0..len).map(source))
            }
            _ => return None,
        })
    }

    fn splice_scalable(&mut self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let side = name.strip_prefix("vector.splice.")?;
        let index = match (side, self.b.number(args[2])?) {
            ("right", 0) => return Some(args[1]),
            ("right", count) => -count,
            (_, count) => count,
        };
        self.intrinsic(
            "vector.splice",
            ty,
            &[args[0], args[1], self.b.int(Type::I32, index)],
        )
    }

    fn flags(&self) -> Flags {
        self.b.body.inst(self.b.origin()).flags
    }

    /// Halves the vector while the order is free and its length even, and then goes lane by lane.
    fn reduce(&mut self, operation: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let (&(mut vector), start) = args.split_last()?;
        let mut len = self.b.lanes(self.b.type_of(vector))?;
        let is_ordered = !start.is_empty() && !self.flags().contains(Flags::REASSOC);
        while !is_ordered && len > 2 && len % 2 == 0 {
            len /= 2;
            let [low, high] =
                [0, len].map(|first| self.b.shuffle(vector, None, first..first + len));
            vector = self.combine(operation, low, high)?;
        }
        let mut result = start.first().copied();
        for index in 0..len {
            let lane = self.b.lane(vector, index);
            result = Some(match result {
                Some(so_far) => self.combine(operation, so_far, lane)?,
                None => lane,
            });
        }
        // The first ones could have a wider result, whose other bits were unspecified.
        Some(self.b.resize(Opcode::ZExt, result?, ty))
    }

    fn combine(&mut self, operation: &str, x: Value, y: Value) -> Option<Value> {
        let ty = self.b.type_of(x);
        if let Some(opcode) = Opcode::from_keyword(operation) {
            let mut data = InstData::new(opcode, ty);
            data.flags = self.flags() & opcode.allowed_flags() & Flags::FAST;
            return Some(self.b.emit(data, &[x, y]));
        }
        let name = match operation {
            "fmax" => "maxnum",
            "fmin" => "minnum",
            other => other.trim_start_matches('f'),
        };
        self.intrinsic(name, ty, &[x, y])
    }
}

/// The position of the first lane that is not zero, or else the length. Later lanes may be poison.
fn first_set_lane(b: &mut Builder<'_>, x: Value, ty: Type) -> Option<Value> {
    let len = b.lanes(b.type_of(x))?;
    Some((0..len).rev().fold(b.int(ty, len.into()), |later, index| {
        let lane = b.lane(x, index);
        let is_set = b.compare_with_zero(Predicate::Ne, lane);
        b.select(is_set, b.int(ty, index.into()), later)
    }))
}

fn last_active_lane(b: &mut Builder<'_>, x: Value, mask: Value, otherwise: Value) -> Option<Value> {
    Some(
        (0..b.lanes(b.type_of(x))?).fold(otherwise, |earlier, index| {
            let (is_active, lane) = (b.lane(mask, index), b.lane(x, index));
            b.select(is_active, lane, earlier)
        }),
    )
}

/// `result` with the active lanes of `x` at its start.
fn compress(b: &mut Builder<'_>, x: Value, mask: Value, mut result: Value) -> Option<Value> {
    let mut count = b.zero(Type::I32);
    for index in 0..b.lanes(b.type_of(x))? {
        let (is_active, lane) = (b.lane(mask, index), b.lane(x, index));
        let longer = b.operation(Opcode::InsertElement, &[result, lane, count]);
        result = b.select(is_active, longer, result);
        let step = b.cast(Opcode::ZExt, is_active, Type::I32);
        count = b.binary(Opcode::Add, count, step);
    }
    Some(result)
}

/// `whole` with `part` from the lane `first` on.
fn insert(b: &mut Builder<'_>, whole: Value, part: Value, first: u32) -> Option<Value> {
    let (len, count) = (b.lanes(b.type_of(whole))?, b.lanes(b.type_of(part))?);
    let widened = b.shuffle(part, None, (0..len).map(|lane| lane % count));
    let source = |lane: u32| match lane.wrapping_sub(first) {
        within if within < count => len + within,
        _ => lane,
    };
    Some(b.shuffle(whole, Some(widened), (0..len).map(source)))
}
