//! The named tables of functions, one a topic, each with the records that it takes.

mod alias;
mod attributes;
mod build;
mod edit;
mod effects;
mod files;
mod instrument;
mod interprocedural;
mod meaning;
mod metadata;
mod passes;
mod pointers;
mod read;
mod report;
mod retype;
mod rewrites;
mod setup;
mod simplify;
mod stability;
mod transform;

use abi_stable::StableAbi;

pub use alias::*;
pub use attributes::*;
pub use build::*;
pub use edit::*;
pub use effects::*;
pub use files::*;
pub use instrument::*;
pub use interprocedural::*;
pub use meaning::*;
pub use metadata::*;
pub use passes::*;
pub use pointers::*;
pub use read::*;
pub use report::*;
pub use retype::*;
pub use rewrites::*;
pub use setup::*;
pub use simplify::*;
pub use stability::*;
pub use transform::*;

/// A table of functions that one side offers the other by name.
pub trait Table: StableAbi + Copy + Sync + 'static {
    /// The name to ask for.
    const NAME: &'static str;
}

macro_rules! names {
    ($($table:ident = $name:literal,)+) => {
        $(impl Table for $table {
            const NAME: &'static str = $name;
        })+

        /// Every table of this release: the name of its type, and the name to ask for.
        pub const TABLE_NAMES: &[(&str, &str)] = &[$((stringify!($table), $name)),+];
    };
}

names! {
    PassesTable = "passmill.passes/1",
    SetupTable = "passmill.setup/1",
    ReadTable = "passmill.read/1",
    EditTable = "passmill.edit/1",
    BuildTable = "passmill.build/1",
    AttributesTable = "passmill.attributes/1",
    MetadataTable = "passmill.metadata/1",
    MeaningTable = "passmill.meaning/1",
    TransformTable = "passmill.transform/1",
    ReportTable = "passmill.report/1",
    StabilityTable = "passmill.stability/1",
    EffectsTable = "passmill.effects/1",
    InterproceduralTable = "passmill.interprocedural/1",
    AliasTable = "passmill.alias/1",
    SimplifyTable = "passmill.simplify/1",
    RewritesTable = "passmill.rewrites/1",
    PointersTable = "passmill.pointers/1",
    FilesTable = "passmill.files/1",
    InstrumentTable = "passmill.instrument/1",
    RetypeTable = "passmill.retype/1",
}
