//! Four passes that move typed-pointer IR forward: `merge-opencl-types`, `fold-gep-casts`,
//! `opaque-pointers` and `gep-to-i8`.

#![forbid(unsafe_code)]

mod casts;
mod constant_geps;
mod fold_gep_casts;
mod gep_to_i8;
mod merge_opencl_types;
mod opaque_pointers;

passmill_api::export_plugin!(
    module merge_opencl_types::MergeOpenClTypes,
    function fold_gep_casts::FoldGepCasts,
    module opaque_pointers::OpaquePointers,
    module gep_to_i8::GepToI8,
);
