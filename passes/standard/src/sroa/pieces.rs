//! Where to cut a slot, and which type each piece gets.
//!
//! No access covers only part of a piece. A wide access is split, rather than a narrow one made to
//! update a wide value, so poison that is stored in one field never spreads to its neighbours.

use std::ops::Range;

use passmill_api::prelude::*;

use super::Obstacle;
use super::accesses::{Access, AccessKind};

/// The most pieces that one access may turn into.
const MOST_PARTS: usize = 64;
/// Bytes that are only copied become an integer, if there are no more than this.
const MOST_LOOSE_BYTES: u64 = 8;

const TOO_LARGE: Obstacle = "an access would be split too often";

pub(super) struct Piece {
    pub(super) bytes: Range<u64>,
    /// `None` for bytes that are only ever copied as a block, and stay in memory.
    pub(super) ty: Option<Type>,
}

/// A scalar or a vector at some place.
struct Part {
    bytes: Range<u64>,
    ty: Type,
}

/// The pieces that something reads, in order.
pub(super) fn cut(slot: Instruction, accesses: &[Access]) -> Result<Vec<Piece>, Obstacle> {
    let (mut parts, mut blocks) = (Vec::new(), Vec::new());
    for access in accesses {
        match access.kind {
            AccessKind::Load(ty) | AccessKind::Store(ty) => {
                parts.extend(parts_of(ty, access.bytes.start).ok_or(TOO_LARGE)?);
            }
            AccessKind::Start => {}
            _ => blocks.push(access),
        }
    }
    let cuts_of = |parts: &[Part]| {
        let ranges = parts
            .iter()
            .map(|it| &it.bytes)
            .chain(blocks.iter().map(|it| &it.bytes));
        let mut cuts: Vec<u64> = ranges.flat_map(|bytes| [bytes.start, bytes.end]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        cuts
    };
    let mut cuts = cuts_of(&parts);
    if parts
        .iter()
        .any(|part| part.ty.is_vector() && covered(&cuts, &part.bytes).len() > 1)
    {
        let lanes = parts.into_iter().map(lanes_of).collect::<Option<Vec<_>>>();
        parts = lanes.ok_or(TOO_LARGE)?.into_iter().flatten().collect();
        cuts = cuts_of(&parts);
    }
    // What is only copied takes the types that the slot declares, so that pointers stay pointers.
    let fields = slot
        .stored_type()
        .filter(|_| !blocks.is_empty())
        .and_then(|ty| parts_of(ty, 0));
    let overlaps = |a: &Part, b: &Part| a.bytes.start < b.bytes.end && b.bytes.start < a.bytes.end;
    let mut fields = fields.unwrap_or_default();
    fields.retain(|field| {
        let is_cut = cuts
            .iter()
            .any(|&cut| field.bytes.start < cut && cut < field.bytes.end);
        is_convertible(field.ty)
            && field.ty.bit_width() != Some(8)
            && !is_cut
            && !parts.iter().any(|part| overlaps(part, field))
    });
    parts.extend(fields);
    let cuts = cuts_of(&parts);

    let mut pieces: Vec<_> = (cuts.windows(2))
        .map(|it| Piece {
            bytes: it[0]..it[1],
            ty: None,
        })
        .collect();
    let mut is_read = vec![false; pieces.len()];
    for access in accesses
        .iter()
        .filter(|access| access.kind != AccessKind::Start)
    {
        let touched = covered(&cuts, &access.bytes);
        if touched.len() > MOST_PARTS {
            return Err(TOO_LARGE);
        } else if let AccessKind::Load(_) | AccessKind::CopyOut = access.kind {
            is_read[touched].fill(true);
        }
    }
    choose_types(&mut pieces, &cuts, &parts, &blocks)
        .ok_or("it is accessed as types that do not convert")?;
    if !pieces.is_empty()
        && pieces
            .iter()
            .zip(&is_read)
            .all(|(it, &is_read)| it.ty.is_none() && is_read)
    {
        return Err("it is only copied as a block");
    }
    let read = pieces.into_iter().zip(is_read);
    Ok(read
        .filter_map(|(piece, is_read)| is_read.then_some(piece))
        .collect())
}

fn choose_types(
    pieces: &mut [Piece],
    cuts: &[u64],
    parts: &[Part],
    blocks: &[&Access],
) -> Option<()> {
    // A pointer must keep what it may reach, a vector its poison by the lane, and any bits their
    // values, which those of a float need not on every target.
    let rank = |ty: Type| (ty.is_pointer(), ty.length(), ty.is_integer());
    for part in parts {
        if let [piece] = &mut pieces[covered(cuts, &part.bytes)]
            && piece
                .ty
                .is_none_or(|ty| ty != part.ty && rank(part.ty) > rank(ty))
        {
            piece.ty = Some(part.ty);
        }
    }
    let integer = |piece: &Piece| Type::int(8 * (piece.bytes.end - piece.bytes.start) as u32);
    for part in parts {
        let touched = &mut pieces[covered(cuts, &part.bytes)];
        let is_split = touched.len() > 1;
        for piece in touched {
            let ty = piece.ty.unwrap_or_else(|| integer(piece));
            piece.ty = Some(ty);
            let spaces = ty.address_space().zip(part.ty.address_space());
            let converts = || match spaces {
                Some((a, b)) => a == b && !is_split,
                None => {
                    is_convertible(ty)
                        && is_convertible(part.ty)
                        && !(is_split && part.ty.is_pointer())
                }
            };
            (ty == part.ty || converts()).then_some(())?;
        }
    }
    for block in blocks {
        for piece in &mut pieces[covered(cuts, &block.bytes)] {
            if piece.ty.is_none() && piece.bytes.end - piece.bytes.start <= MOST_LOOSE_BYTES {
                piece.ty = Some(integer(piece));
            }
            piece.ty.is_none_or(is_convertible).then_some(())?;
        }
    }
    Some(())
}

/// The pieces that `bytes` reach into, where piece `n` lies between cut `n` and the next.
fn covered(cuts: &[u64], bytes: &Range<u64>) -> Range<usize> {
    let last = cuts.len().saturating_sub(1);
    let position = |offset| cuts.partition_point(|&cut| cut < offset).min(last);
    position(bytes.start)..position(bytes.end)
}

/// Whether its bytes in memory are those of an integer to which it can be cast.
fn is_convertible(ty: Type) -> bool {
    match ty.is_pointer() {
        true => ty.has_stable_addresses() && !ty.is_non_integral(),
        false => {
            ty.scalar().bit_width().is_some_and(|bits| bits % 8 == 0)
                && ty.scalar().kind() != TypeKind::PPC_FP128
        }
    }
}

/// The members of a struct or an array with their offsets, if there are few and those are stable.
pub(super) fn members_of(ty: Type) -> Option<Vec<(u64, Type)>> {
    let Some(element) = ty.element() else {
        let offsets = ty.has_stable_offsets().then(|| ty.field_offsets())?;
        return Some(offsets.into_iter().zip(ty.members()).collect());
    };
    let length = ty.length().filter(|&length| length <= MOST_PARTS as u64)?;
    let step = if ty.is_vector() {
        element.store_size()
    } else {
        element.alloc_size()
    };
    let step = step.filter(|_| element.has_stable_size())?;
    Some((0..length).map(|index| (index * step, element)).collect())
}

pub(super) fn is_aggregate(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::STRUCT | TypeKind::ARRAY)
}

fn parts_of(ty: Type, start: u64) -> Option<Vec<Part>> {
    let (mut parts, mut pending) = (Vec::new(), vec![(start, ty)]);
    for _ in 0..2 * MOST_PARTS {
        match pending.pop() {
            None => return Some(parts),
            Some((start, ty)) if is_aggregate(ty) => {
                pending.extend(
                    members_of(ty)?
                        .into_iter()
                        .map(|(offset, ty)| (start + offset, ty)),
                );
            }
            Some((start, ty)) => parts.push(Part {
                bytes: start..start + ty.store_size()?,
                ty,
            }),
        }
    }
    None
}

fn lanes_of(part: Part) -> Option<Vec<Part>> {
    if !part.ty.is_vector() {
        return Some(vec![part]);
    }
    let size = part
        .ty
        .scalar()
        .store_size()
        .filter(|_| is_convertible(part.ty.scalar()))?;
    let lane = |(offset, ty): (u64, Type)| {
        let start = part.bytes.start + offset;
        Part {
            bytes: start..start + size,
            ty,
        }
    };
    Some(members_of(part.ty)?.into_iter().map(lane).collect())
}
