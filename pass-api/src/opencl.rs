//! OpenCL's handle types.
//!
//! Back ends know these types by name, so a second `%opencl.event_t.1` is no event to them. The
//! look-ups here give one type however often they are asked, and the module's own if it has one.
//!
//! ```no_run
//! use passmill_api::opencl::{Access, Image, OpenClType};
//!
//! let event = OpenClType::Event.structure(); // %opencl.event_t
//! let image = OpenClType::Image(Image::TwoD, Access::ReadOnly).pointer(1);
//! ```

use crate::Type;

/// A type whose values only the OpenCL runtime can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpenClType {
    /// `event_t`
    Event,
    /// `clk_event_t`
    ClkEvent,
    /// `queue_t`
    Queue,
    /// `reserve_id_t`
    ReserveId,
    /// `sampler_t`
    Sampler,
    /// A `read_only pipe`.
    ReadPipe,
    /// A `write_only pipe`.
    WritePipe,
    /// An image.
    Image(Image, Access),
}

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Image {
    /// `image1d_t`
    OneD,
    /// `image1d_array_t`
    OneDArray,
    /// `image1d_buffer_t`
    OneDBuffer,
    /// `image2d_t`
    TwoD,
    /// `image2d_array_t`
    TwoDArray,
    /// `image2d_depth_t`
    TwoDDepth,
    /// `image2d_array_depth_t`
    TwoDArrayDepth,
    /// `image2d_msaa_t`
    TwoDMsaa,
    /// `image2d_array_msaa_t`
    TwoDArrayMsaa,
    /// `image2d_msaa_depth_t`
    TwoDMsaaDepth,
    /// `image2d_array_msaa_depth_t`
    TwoDArrayMsaaDepth,
    /// `image3d_t`
    ThreeD,
}

/// What a kernel may do with an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// `read_only`
    ReadOnly,
    /// `write_only`
    WriteOnly,
    /// `read_write`
    ReadWrite,
}

/// Each shape with its name, and its `Dim`, `Depth`, `Arrayed` and `MS` in SPIR-V. In the order of
/// the variants, as is `ACCESSES`, where the position is also SPIR-V's number.
const IMAGES: [(Image, &str, [u64; 4]); 12] = [
    (Image::OneD, "1d", [0, 0, 0, 0]),
    (Image::OneDArray, "1d_array", [0, 0, 1, 0]),
    (Image::OneDBuffer, "1d_buffer", [5, 0, 0, 0]),
    (Image::TwoD, "2d", [1, 0, 0, 0]),
    (Image::TwoDArray, "2d_array", [1, 0, 1, 0]),
    (Image::TwoDDepth, "2d_depth", [1, 1, 0, 0]),
    (Image::TwoDArrayDepth, "2d_array_depth", [1, 1, 1, 0]),
    (Image::TwoDMsaa, "2d_msaa", [1, 0, 0, 1]),
    (Image::TwoDArrayMsaa, "2d_array_msaa", [1, 0, 1, 1]),
    (Image::TwoDMsaaDepth, "2d_msaa_depth", [1, 1, 0, 1]),
    (
        Image::TwoDArrayMsaaDepth,
        "2d_array_msaa_depth",
        [1, 1, 1, 1],
    ),
    (Image::ThreeD, "3d", [2, 0, 0, 0]),
];

const ACCESSES: [(Access, &str); 3] = [
    (Access::ReadOnly, "ro"),
    (Access::WriteOnly, "wo"),
    (Access::ReadWrite, "rw"),
];

impl OpenClType {
    /// Every handle type.
    pub fn all() -> impl Iterator<Item = OpenClType> {
        let plain = [
            Self::Event,
            Self::ClkEvent,
            Self::Queue,
            Self::ReserveId,
            Self::Sampler,
            Self::ReadPipe,
            Self::WritePipe,
        ];
        let images = IMAGES
            .into_iter()
            .flat_map(|(image, ..)| ACCESSES.map(|(access, _)| Self::Image(image, access)));
        plain.into_iter().chain(images)
    }

    /// The type whose struct has exactly this [`name`](Self::name).
    pub fn from_name(name: impl AsRef<[u8]>) -> Option<OpenClType> {
        Self::all().find(|ty| ty.name().as_bytes() == name.as_ref())
    }

    /// The name that clang gives its struct, such as `opencl.image2d_ro_t`.
    pub fn name(self) -> String {
        let stem = match self {
            Self::Event => "event",
            Self::ClkEvent => "clk_event",
            Self::Queue => "queue",
            Self::ReserveId => "reserve_id",
            Self::Sampler => "sampler",
            Self::ReadPipe => "pipe_ro",
            Self::WritePipe => "pipe_wo",
            Self::Image(image, access) => &format!(
                "image{}_{}",
                IMAGES[image as usize].1, ACCESSES[access as usize].1
            ),
        };
        format!("opencl.{stem}_t")
    }

    /// The module's struct of that name, which is added without a body if there is none.
    pub fn structure(self) -> Type {
        Type::named_structure(self.name(), None)
    }

    /// A pointer to the [`structure`](Self::structure), which under opaque pointers is `ptr`.
    pub fn pointer(self, address_space: u32) -> Type {
        self.structure().pointer_to(address_space)
    }

    /// The target extension type that stands for it in SPIR-V modules of LLVM 16 and later.
    pub fn target_type(self) -> Type {
        let plain = |name, parameters| Type::target(name, &[], parameters);
        match self {
            Self::Event => plain("spirv.Event", &[]),
            Self::ClkEvent => plain("spirv.DeviceEvent", &[]),
            Self::Queue => plain("spirv.Queue", &[]),
            Self::ReserveId => plain("spirv.ReserveId", &[]),
            Self::Sampler => plain("spirv.Sampler", &[]),
            Self::ReadPipe => plain("spirv.Pipe", &[0]),
            Self::WritePipe => plain("spirv.Pipe", &[1]),
            Self::Image(image, access) => {
                // Whether it is sampled, and its format, are known only at run time.
                let rest = [0, 0, access as u64];
                let parameters = [&IMAGES[image as usize].2[..], &rest].concat();
                Type::target("spirv.Image", &[Type::void()], &parameters)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_has_a_name_of_its_own() {
        for ty in OpenClType::all() {
            assert_eq!(OpenClType::from_name(ty.name()), Some(ty));
        }
        let depth = OpenClType::Image(Image::TwoDArrayDepth, Access::WriteOnly);
        assert_eq!(depth.name(), "opencl.image2d_array_depth_wo_t");
        assert_eq!(OpenClType::from_name("opencl.event_t.1"), None);
    }
}
