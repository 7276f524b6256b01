//! Tells OpenCL's and SPIR-V's built-ins, which hide no pointers, from unknown code.

/// Whether a function of this name is an intrinsic or a built-in.
pub(crate) fn is_known(name: &str) -> bool {
    let has_prefix = |name: &str, prefixes: &str| {
        prefixes
            .split_ascii_whitespace()
            .any(|prefix| name.starts_with(prefix))
    };
    // OpenCL C's built-ins are overloadable, so an unmangled `step` or `select` is the user's.
    match unqualified(name) {
        Some(name) => {
            name.starts_with("__spirv_")
                || has_prefix(name, FAMILIES)
                || FUNCTIONS
                    .split_ascii_whitespace()
                    .any(|function| function == name)
        }
        None => name == "printf" || has_prefix(name, UNMANGLED),
    }
}

/// The identifier in the mangled name of a function outside any namespace.
fn unqualified(mangled: &str) -> Option<&str> {
    let rest = mangled.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    rest.get(..length.parse().ok()?)
}

/// Prefixes of intrinsics, and of what clang calls in the place of a built-in.
const UNMANGLED: &str = "llvm. __spirv_ __to_global __to_local __to_private __read_pipe_ \
    __write_pipe_ __reserve_read_pipe __reserve_write_pipe __commit_read_pipe __commit_write_pipe \
    __get_pipe_ __work_group_reserve_ __work_group_commit_ __sub_group_reserve_ \
    __sub_group_commit_ __enqueue_kernel_ __get_kernel_ __translate_sampler_initializer";

/// Prefixes of the built-ins that come in families.
const FAMILIES: &str = "async_work_group_ atom_ atomic_ convert_char convert_double convert_float \
    convert_half convert_int convert_long convert_short convert_uchar convert_uint convert_ulong \
    convert_ushort get_image_ get_sub_group_ half_ intel_sub_group_ native_ read_image sub_group_ \
    vload vstore work_group_ write_image";

/// The other built-ins of OpenCL C 3.0.
const FUNCTIONS: &str = "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan \
    atan2 atan2pi atanh atanpi barrier bitselect capture_event_profiling_info cbrt ceil clamp clz \
    copysign cos cosh cospi create_user_event cross ctz degrees distance dot enqueue_marker erf \
    erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmax \
    fmin fmod fract frexp get_default_queue get_enqueued_local_size get_enqueued_num_sub_groups \
    get_fence get_global_id get_global_linear_id get_global_offset get_global_size get_group_id \
    get_local_id get_local_linear_id get_local_size get_max_sub_group_size get_num_groups \
    get_num_sub_groups get_work_dim hadd hypot ilogb is_valid_event is_valid_reserve_id isequal \
    isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal \
    isnotequal isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad \
    mad24 mad_hi mad_sat max maxmag mem_fence min minmag mix modf mul24 mul_hi nan ndrange_1D \
    ndrange_2D ndrange_3D nextafter normalize popcount pow pown powr prefetch printf radians \
    read_mem_fence release_event remainder remquo retain_event rhadd rint rootn rotate round \
    rsqrt select set_user_event_status shuffle shuffle2 sign signbit sin sincos sinh sinpi \
    smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample wait_group_events \
    write_mem_fence";

#[cfg(test)]
mod tests {
    use super::is_known;

    #[test]
    fn built_ins_are_known_by_their_whole_identifier() {
        for name in [
            "_Z7barrierj",
            "_Z6vload4mPU3AS4Kf",
            "_Z22__spirv_ControlBarrieriii",
            "printf",
        ] {
            assert!(is_known(name), "{name}");
        }
        for name in [
            "barrier",
            "_Z8barriersj",
            "_ZN4mine7barrierEj",
            "_Z3fooPi",
            "_Z99x",
            "_Z",
        ] {
            assert!(!is_known(name), "{name}");
        }
    }
}
