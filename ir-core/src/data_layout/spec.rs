//! The `target datalayout` string, parsed. It knows widths and alignments, and no types.
//!
//! A string is accepted if any of LLVM 13 to 22 accepts it, so fields that older versions ignore
//! are ignored here too.

use smallvec::{SmallVec, smallvec};

/// Why a data layout string was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid data layout: in '{part}', {cause}")]
pub struct LayoutError {
    part: String,
    cause: &'static str,
}

/// The two alignments of a type, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Alignments {
    pub(super) abi: u64,
    pub(super) preferred: u64,
}

impl Alignments {
    pub(super) const fn both(bytes: u64) -> Self {
        Self {
            abi: bytes,
            preferred: bytes,
        }
    }

    /// The store size rounded up to a power of two.
    pub(super) fn natural(bits: u64) -> Self {
        Self::both(bits.div_ceil(8).next_power_of_two())
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PointerSpec {
    pub(super) bits: u32,
    pub(super) index_bits: u32,
    pub(super) align: Alignments,
}

/// Entries sorted by a bit width or an address space.
#[derive(Clone, Debug)]
struct Table<T>(SmallVec<[(u32, T); 8]>);

impl<T: Copy> Table<T> {
    fn get(&self, key: u32) -> Option<T> {
        self.find(key).ok().map(|index| self.0[index].1)
    }

    fn set(&mut self, key: u32, value: T) {
        match self.find(key) {
            Ok(index) => self.0[index].1 = value,
            Err(index) => self.0.insert(index, (key, value)),
        }
    }

    fn find(&self, key: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |entry| entry.0)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Spec {
    pub(super) big_endian: bool,
    pub(super) aligns_vectors_as_elements: bool,
    pub(super) program_space: u32,
    pub(super) global_space: u32,
    pub(super) alloca_space: u32,
    pub(super) aggregate: Alignments,
    pub(super) native_widths: Vec<u32>,
    pub(super) non_integral_spaces: Vec<u32>,
    pub(super) space_names: Vec<(String, u32)>,
    pointers: Table<PointerSpec>,
    integers: Table<Alignments>,
    floats: Table<Alignments>,
    vectors: Table<Alignments>,
}

impl Default for Spec {
    fn default() -> Self {
        let natural = |bits: u32| (bits, Alignments::natural(bits.into()));
        Self {
            big_endian: false,
            aligns_vectors_as_elements: false,
            program_space: 0,
            global_space: 0,
            alloca_space: 0,
            aggregate: Alignments {
                abi: 1,
                preferred: 8,
            },
            native_widths: Vec::new(),
            non_integral_spaces: Vec::new(),
            space_names: Vec::new(),
            pointers: Table(smallvec![(
                0,
                PointerSpec {
                    bits: 64,
                    index_bits: 64,
                    align: Alignments::both(8)
                }
            )]),
            integers: Table(smallvec![
                natural(1),
                natural(8),
                natural(16),
                natural(32),
                (
                    64,
                    Alignments {
                        abi: 4,
                        preferred: 8
                    }
                )
            ]),
            floats: Table(SmallVec::new()),
            vectors: Table(SmallVec::new()),
        }
    }
}

type Parsed<T> = Result<T, &'static str>;
/// A search for one `char` takes long to start, and the parts are short.
type Fields<'a> = std::str::Split<'a, [char; 1]>;

impl Spec {
    pub(super) fn parse(text: &[u8]) -> Result<Self, LayoutError> {
        let mut spec = Self::default();
        if !text.is_empty() {
            for part in String::from_utf8_lossy(text).split(['-']) {
                spec.apply(part).map_err(|cause| LayoutError {
                    part: part.chars().take(40).collect(),
                    cause,
                })?;
            }
        }
        Ok(spec)
    }

    fn apply(&mut self, part: &str) -> Parsed<()> {
        let (letter, rest) = part
            .split_at_checked(1)
            .ok_or("a specification is missing")?;
        let mut fields = rest.split([':']);
        let first = fields.next().unwrap_or_default();
        match letter {
            "e" | "E" => self.big_endian = letter == "E",
            "S" => _ = alignment_or_zero(first)?,
            "P" => self.program_space = number(first)?,
            "G" => self.global_space = number(first)?,
            "A" => self.alloca_space = number(first)?,
            "p" => self.apply_pointer(first, fields)?,
            "i" => self
                .integers
                .set(width_or_zero(first)?, alignments(&mut fields, alignment)?),
            "f" => self
                .floats
                .set(width_or_zero(first)?, alignments(&mut fields, alignment)?),
            "v" if rest == "e" => self.aligns_vectors_as_elements = true,
            "v" => self
                .vectors
                .set(width_or_zero(first)?, alignments(&mut fields, alignment)?),
            "a" if width_or_zero(first)? != 0 => return Err("an aggregate has no size"),
            "a" => {
                self.aggregate =
                    alignments(&mut fields, |field| Ok(alignment_or_zero(field)?.max(1)))?
            }
            "n" if first == "i" => {
                for field in fields {
                    let space = Some(number(field)?).filter(|&space| space != 0);
                    self.non_integral_spaces
                        .push(space.ok_or("address space 0 cannot be non-integral")?);
                }
            }
            "n" => {
                for field in rest.split([':']) {
                    self.native_widths.push(width(field)?);
                }
            }
            "F" => {
                alignment_or_zero(
                    first
                        .strip_prefix(['i', 'n'])
                        .ok_or("'Fi' or 'Fn' is expected")?,
                )?;
            }
            "m" if matches!(rest, ":e" | ":l" | ":m" | ":o" | ":x" | ":w" | ":a") => {}
            "m" => return Err("the mangling mode is unknown"),
            // Old compilers wrote the alignment of stack objects, which LLVM ignores.
            "s" => {}
            _ => return Err("the first letter is unknown"),
        }
        Ok(())
    }

    /// Applies `p[flags][space][(name)]:size:abi[:preferred[:index]]`.
    fn apply_pointer(&mut self, head: &str, mut fields: Fields) -> Parsed<()> {
        let (head, name) = match head.strip_suffix(')').and_then(|head| head.split_once('(')) {
            Some((head, name)) => (head, Some(name)),
            None => (head, None),
        };
        let digits = head.trim_start_matches(['u', 'e']);
        let space = if digits.is_empty() {
            0
        } else {
            number(digits)?
        };
        if digits.len() != head.len() {
            self.non_integral_spaces.push(space);
        }
        self.space_names
            .extend(name.map(|name| (name.to_owned(), space)));
        let bits = width(fields.next().ok_or("the pointer's size is missing")?)?;
        let align = alignments(&mut fields, alignment)?;
        let index_bits = fields.next().map_or(Ok(bits), width)?;
        self.pointers.set(
            space,
            PointerSpec {
                bits,
                index_bits,
                align,
            },
        );
        Ok(())
    }

    /// An address space without an entry is like address space 0.
    pub(super) fn pointer(&self, space: u32) -> PointerSpec {
        self.pointers.get(space).unwrap_or(self.pointers.0[0].1)
    }

    /// A width without an entry is like the next wider one, or else like the widest.
    pub(super) fn integer(&self, bits: u32) -> Alignments {
        let (Ok(index) | Err(index)) = self.integers.find(bits);
        self.integers.0[index.min(self.integers.0.len() - 1)].1
    }

    pub(super) fn float(&self, bits: u32) -> Alignments {
        self.floats
            .get(bits)
            .unwrap_or(Alignments::natural(bits.into()))
    }

    /// The alignments of vectors of this size, if they are not left to be natural.
    pub(super) fn vector(&self, bits: u64) -> Option<Alignments> {
        let is_preset = matches!(bits, 64 | 128) && !self.aligns_vectors_as_elements;
        let preset = is_preset.then(|| Alignments::natural(bits));
        self.vectors.get(bits.try_into().ok()?).or(preset)
    }
}

fn number(field: &str) -> Parsed<u32> {
    field
        .parse()
        .ok()
        .filter(|&number| number < 1 << 24)
        .ok_or("a number below 2^24 is expected")
}

fn width(field: &str) -> Parsed<u32> {
    Some(number(field)?)
        .filter(|&bits| bits != 0)
        .ok_or("a size cannot be 0")
}

fn width_or_zero(field: &str) -> Parsed<u32> {
    if field.is_empty() {
        Ok(0)
    } else {
        number(field)
    }
}

fn alignment_or_zero(field: &str) -> Parsed<u64> {
    match number(field)? {
        bits if bits == 0 || (bits >= 8 && bits.is_power_of_two()) => Ok(u64::from(bits / 8)),
        _ => Err("an alignment must be 8 bits times a power of two"),
    }
}

fn alignment(field: &str) -> Parsed<u64> {
    Some(alignment_or_zero(field)?)
        .filter(|&bytes| bytes != 0)
        .ok_or("an alignment cannot be 0")
}

/// Reads `abi[:preferred]`.
fn alignments(fields: &mut Fields, parse: fn(&str) -> Parsed<u64>) -> Parsed<Alignments> {
    let abi = parse(fields.next().ok_or("the alignment is missing")?)?;
    let preferred = fields.next().map_or(Ok(abi), parse)?;
    if preferred < abi {
        return Err("the preferred alignment is less than the required one");
    }
    Ok(Alignments { abi, preferred })
}
