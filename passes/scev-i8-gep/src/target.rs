//! What instructions, registers and addressing modes cost on a target.

use std::ops::RangeInclusive;

/// Time in each iteration, in sixteenths of a simple instruction.
pub(crate) type Cost = u32;

pub(crate) const INSTRUCTION: Cost = 16;
/// A register costs little until there are too few.
pub(crate) const REGISTER: Cost = 1;

/// The option `addressing`.
#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Addressing {
    #[default]
    Auto,
    Base,
    Scaled,
}

/// By what an access can multiply an index register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scales {
    /// It takes no index.
    None,
    /// 1, 2, 4 or 8, with a displacement too.
    Small,
    /// 1 or the size of the access, and then with no displacement.
    AccessSize,
}

pub(crate) struct Target {
    scales: Scales,
    displacements: RangeInclusive<i64>,
    /// What a displacement in that range costs.
    displacement: Cost,
    /// What a comparison with anything but zero adds to a branch.
    pub(crate) comparison: Cost,
    /// Whether an exit test may be made to compare a pointer with its end.
    pub(crate) compares_pointers: bool,
    /// How many registers counters and bases may take before something is spilled.
    pub(crate) registers: u32,
}

impl Target {
    pub(crate) fn new(triple: Option<&[u8]>, addressing: Addressing) -> Target {
        let mut target = Self::of_triple(triple.unwrap_or_default());
        match addressing {
            Addressing::Base => target.scales = Scales::None,
            Addressing::Scaled if target.scales == Scales::None => target.scales = Scales::Small,
            Addressing::Scaled | Addressing::Auto => {}
        }
        target
    }

    fn of_triple(triple: &[u8]) -> Target {
        let is = |names: &[&str]| names.iter().any(|name| triple.starts_with(name.as_bytes()));
        let mut target = Target {
            scales: Scales::None,
            displacements: -2048..=2047,
            displacement: 0,
            comparison: INSTRUCTION,
            compares_pointers: true,
            registers: 20,
        };
        if triple.is_empty() {
            target.displacement = INSTRUCTION / 4;
            target.compares_pointers = false;
        } else if is(&["x86_64", "amd64", "i386", "i486", "i586", "i686"]) {
            target.scales = Scales::Small;
            target.displacements = i32::MIN.into()..=i32::MAX.into();
            target.registers = if triple.starts_with(b"i") { 5 } else { 11 };
        } else if is(&["aarch64", "arm64"]) {
            target.scales = Scales::AccessSize;
            target.displacements = -256..=4095;
        } else if is(&["riscv", "mips", "loongarch"]) {
            target.comparison = 0;
        } else if is(&["amdgcn", "r600", "nvptx", "spir"]) {
            target.compares_pointers = false;
        } else if is(&["arm", "thumb"]) {
            target.registers = 9;
        }
        target
    }

    pub(crate) fn has_index(&self) -> bool {
        self.scales != Scales::None
    }

    /// Whether an access of `size` bytes multiplies an index by `scale` for free.
    pub(crate) fn has_scale(&self, scale: i64, size: u64) -> bool {
        match self.scales {
            Scales::None => false,
            Scales::Small => matches!(scale, 1 | 2 | 4 | 8),
            Scales::AccessSize => scale == 1 || size <= 16 && scale == size as i64,
        }
    }

    pub(crate) fn has_index_with_displacement(&self) -> bool {
        self.scales == Scales::Small
    }

    pub(crate) fn reaches(&self, displacement: i64) -> bool {
        self.displacements.contains(&displacement)
    }

    pub(crate) fn displacement(&self, displacement: i64) -> Cost {
        match displacement {
            0 => 0,
            _ if self.reaches(displacement) => self.displacement,
            _ => INSTRUCTION,
        }
    }

    /// A multiplication by `factor`, or by a register if that is not known.
    pub(crate) fn multiplication(&self, factor: Option<i64>) -> Cost {
        match factor {
            Some(1) => 0,
            Some(-1) => INSTRUCTION,
            // One instruction, but slower than an addition.
            Some(3 | 5 | 9) if self.has_index() => INSTRUCTION * 3 / 2,
            Some(factor) if factor > 0 && factor.count_ones() == 1 => INSTRUCTION,
            _ => 2 * INSTRUCTION,
        }
    }

    /// Adding a register times `factor` to another, outside an access.
    pub(crate) fn multiply_add(&self, factor: Option<i64>) -> Cost {
        match factor {
            Some(-1) => INSTRUCTION,
            Some(2 | 4 | 8) if self.has_index() => INSTRUCTION,
            _ => self.multiplication(factor) + INSTRUCTION,
        }
    }
}
