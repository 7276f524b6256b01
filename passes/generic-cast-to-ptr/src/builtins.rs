//! Tells OpenCL's and SPIR-V's built-ins, which hide no pointers, from unknown code.

/// Whether a function of this name is an intrinsic or a built-in.
pub(crate) fn is_known(name: &str, returns_generic: bool) -> bool {
    match unqualified(name) {
        Some(name) if name.starts_with("__spirv_") => true,
        // None of OpenCL C's returns a generic pointer, so that is a user's overload.
        Some(name) => !returns_generic && is_opencl(name),
        // OpenCL C's are overloadable, so an unmangled `step` or `select` is the user's too.
        None => name == "printf" || words(UNMANGLED).any(|prefix| name.starts_with(prefix)),
    }
}

fn is_opencl(name: &str) -> bool {
    let is_in = |(prefix, members): &(&str, &str)| {
        let Some(member) = name.strip_prefix(prefix) else {
            return false;
        };
        // A vector's length and modifiers may follow, as in `convert_int4_sat_rte`.
        let is_modifier = |word: &str| words(MODIFIERS).any(|modifier| modifier == word);
        words(members)
            .filter_map(|stem| member.strip_prefix(stem))
            .any(|rest| {
                let mut rest = rest.split('_');
                rest.next()
                    .is_some_and(|length| ["", "2", "3", "4", "8", "16"].contains(&length))
                    && rest.all(is_modifier)
            })
    };
    words(FUNCTIONS).any(|function| function == name) || FAMILIES.iter().any(is_in)
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split_ascii_whitespace()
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

/// The built-ins that come in families: a prefix, and what may follow it.
const FAMILIES: &[(&str, &str)] = &[
    ("async_work_group_", "copy strided_copy"),
    ("atom_", ATOMICS),
    ("atomic_", ATOMICS),
    (
        "convert_",
        "char uchar short ushort int uint long ulong half float double",
    ),
    (
        "get_image_",
        "width height depth dim array_size channel_data_type channel_order",
    ),
    ("get_sub_group_", "id local_id size"),
    ("half_", FAST_MATH),
    ("native_", FAST_MATH),
    ("intel_sub_group_", "block_read block_write shuffle"),
    ("read_", "imagef imageh imagei imageui"),
    ("write_", "imagef imageh imagei imageui"),
    ("sub_group_", COLLECTIVES),
    ("work_group_", COLLECTIVES),
    (
        "v",
        "load load_half loada_half store store_half storea_half",
    ),
];

const ATOMICS: &str = "add sub inc dec min max and or xor xchg cmpxchg init load store exchange \
    compare_exchange_strong compare_exchange_weak fetch flag_clear flag_test_and_set \
    work_item_fence";
const COLLECTIVES: &str = "all any ballot barrier broadcast elect reduce scan_exclusive \
    scan_inclusive shuffle";
const FAST_MATH: &str = "cos divide exp exp10 log log10 powr recip rsqrt sin sqrt tan";
const MODIFIERS: &str = "explicit sat rte rtz rtp rtn add sub mul min max and or xor up down";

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

    fn mangled(name: &str) -> String {
        format!("_Z{}{name}j", name.len())
    }

    #[test]
    fn built_ins_are_known_by_their_whole_identifier() {
        let built_ins = [
            "barrier",
            "vload4",
            "vstore_half8_rte",
            "atomic_fetch_add_explicit",
            "work_group_reduce_max",
            "native_exp2",
            "__spirv_ControlBarrier",
        ];
        for name in built_ins {
            assert!(is_known(&mangled(name), false), "{name}");
        }
        for name in [
            "barriers",
            "atomic_pop",
            "work_group_scratch",
            "vload_next",
            "foo",
        ] {
            assert!(!is_known(&mangled(name), false), "{name}");
        }
        for name in ["barrier", "_ZN4mine7barrierEj", "_Z99x", "_Z"] {
            assert!(!is_known(name, false), "{name}");
        }
    }

    #[test]
    fn an_overload_that_returns_a_generic_pointer_is_the_users() {
        assert!(!is_known(&mangled("select"), true));
        assert!(is_known(&mangled("__spirv_PtrCastToGeneric"), true));
    }
}
