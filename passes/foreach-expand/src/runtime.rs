//! The two interfaces by which a runtime launches a row.

use passmill_api::prelude::*;
use serde::Deserialize;

use crate::alias::Tags;
use crate::exports::kernel_error;
use crate::kernel::{Kernel, Style};
use crate::signature::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Interface {
    Stub,
    DriverInfo,
}

const DRIVER_INFO_BUFFERS: usize = 8;

/// Fields of `RsForEachStubParamStruct`.
mod stub {
    pub(super) const IN: u32 = 0;
    pub(super) const OUT: u32 = 1;
    pub(super) const USR: u32 = 2;
    pub(super) const Y: u32 = 5;
    pub(super) const Z: u32 = 6;
    pub(super) const INS: u32 = 10;
    pub(super) const STRIDE_INS: u32 = 11;
}

/// Fields of `RsExpandKernelDriverInfoPfx`, and `Y` and `Z` of `RsLaunchDimensions`.
mod driver_info {
    pub(super) const IN_PTR: u32 = 0;
    pub(super) const IN_STRIDE: u32 = 1;
    pub(super) const OUT_PTR: u32 = 3;
    pub(super) const CURRENT: u32 = 7;
    pub(super) const USR: u32 = 8;
    pub(super) const Y: u32 = 1;
    pub(super) const Z: u32 = 2;
}

impl Interface {
    pub(crate) fn check(self, kernel: &Kernel) -> Result {
        let count = kernel.inputs.len();
        if self == Interface::DriverInfo && count > DRIVER_INFO_BUFFERS {
            let problem = format!(
                "it has {count} inputs, and `driver-info` has room for {DRIVER_INFO_BUFFERS}"
            );
            return Err(kernel_error(kernel.symbol.name(), problem));
        }
        Ok(())
    }

    /// The parameters of a kernel's expanded function.
    pub(crate) fn parameters(self, kernel: &Kernel) -> Vec<(&'static str, Type)> {
        let word = Type::int(32);
        let mut parameters = vec![
            ("p", self.record().pointer_to(0)),
            ("x1", word),
            ("x2", word),
        ];
        match (self, kernel.style) {
            (_, Style::Accumulator) => {
                parameters.push(("accumulator", kernel.function.argument(0).ty()))
            }
            (Interface::Stub, _) => parameters.extend([("instep", word), ("outstep", word)]),
            (Interface::DriverInfo, _) => parameters.push(("outstep", word)),
        }
        parameters
    }

    /// The struct that `p` points to.
    fn record(self) -> Type {
        let (word, pointer) = (Type::int(32), Type::pointer(0));
        match self {
            Interface::Stub => {
                let tail = [word.array_of(16), pointer.pointer_to(0), word.pointer_to(0)];
                structure(
                    "RsForEachStubParamStruct",
                    &[&[pointer; 3][..], &[word; 6], &tail].concat(),
                )
            }
            Interface::DriverInfo => {
                let dimensions = structure(
                    "RsLaunchDimensions",
                    &[&[word; 5][..], &[word.array_of(4)]].concat(),
                );
                let count = DRIVER_INFO_BUFFERS as u64;
                let buffers = [pointer.array_of(count), word.array_of(count), word];
                let tail = [dimensions, dimensions, pointer, word];
                structure(
                    "RsExpandKernelDriverInfoPfx",
                    &[&buffers[..], &buffers, &tail].concat(),
                )
            }
        }
    }
}

/// The struct of this name, or a literal one if the module uses the name for other fields.
fn structure(name: &str, fields: &[Type]) -> Type {
    let named = Type::named_structure(name, Some(fields));
    let is_packed = named.flags().contains(passmill_api::TypeFlags::PACKED);
    if named.members() == fields && !is_packed {
        named
    } else {
        Type::structure(fields)
    }
}

/// Reads what the runtime has passed to an expanded function.
pub(crate) struct Launch<'a> {
    pub(crate) interface: Interface,
    pub(crate) function: Function,
    pub(crate) builder: &'a Builder,
    pub(crate) tags: Tags,
    pub(crate) input_count: usize,
}

impl Launch<'_> {
    pub(crate) fn input_buffer(&self, index: u32) -> Value {
        let (name, pointer) = ("input_buf", Type::pointer(0));
        self.tags.pointer(match self.interface {
            Interface::DriverInfo => self.field(name, pointer, &[driver_info::IN_PTR, index]),
            Interface::Stub if self.input_count == 1 => self.field(name, pointer, &[stub::IN]),
            Interface::Stub => self.array_item(name, pointer, stub::INS, index),
        })
    }

    pub(crate) fn input_step(&self, index: u32) -> Value {
        let (name, word) = ("input_step", Type::int(32));
        match self.interface {
            Interface::DriverInfo => self
                .field(name, word, &[driver_info::IN_STRIDE, index])
                .into(),
            Interface::Stub if self.input_count == 1 => self.function.argument(3).into(),
            Interface::Stub => self.array_item(name, word, stub::STRIDE_INS, index).into(),
        }
    }

    pub(crate) fn output_buffer(&self) -> Value {
        let path: &[u32] = match self.interface {
            Interface::Stub => &[stub::OUT],
            Interface::DriverInfo => &[driver_info::OUT_PTR, 0],
        };
        self.tags
            .pointer(self.field("out_buf", Type::pointer(0), path))
    }

    /// The last parameter: the output's step, or the accumulator.
    pub(crate) fn last_argument(&self) -> Value {
        self.function
            .argument(self.function.arguments().len() - 1)
            .into()
    }

    /// The value of a special parameter, unless that changes from cell to cell.
    pub(crate) fn special(&self, word: Word) -> Option<Value> {
        use driver_info::CURRENT;
        let (name, ty, stub, driver_info): (_, _, _, &[u32]) = match word {
            Word::Context => return Some(self.function.argument(0).into()),
            Word::Usr => ("usr", Type::pointer(0), stub::USR, &[driver_info::USR]),
            Word::Y => ("Y", Type::int(32), stub::Y, &[CURRENT, driver_info::Y]),
            Word::Z => ("Z", Type::int(32), stub::Z, &[CURRENT, driver_info::Z]),
            _ => return None,
        };
        let path = if self.interface == Interface::Stub {
            &[stub]
        } else {
            driver_info
        };
        Some(self.field(name, ty, path).into())
    }

    fn field(&self, name: &str, ty: Type, path: &[u32]) -> Instruction {
        let address =
            self.builder
                .field_address(self.interface.record(), self.function.argument(0), path);
        self.builder
            .load(ty, address.named(format!("{name}.gep")))
            .named(name)
    }

    /// An item of the array that a field points to.
    fn array_item(&self, name: &str, ty: Type, field: u32, index: u32) -> Instruction {
        let array = self
            .tags
            .pointer(self.field(&format!("{name}s"), ty.pointer_to(0), &[field]));
        let address = self
            .builder
            .gep(ty, array, &[Constant::int(Type::int(32), index).into()]);
        self.builder
            .load(
                ty,
                address
                    .with_flags(Flags::INBOUNDS)
                    .named(format!("{name}.gep")),
            )
            .named(name)
    }
}
