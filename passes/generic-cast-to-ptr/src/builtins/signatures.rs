//! The built-ins of OpenCL C 3.0 and of its common extensions, with their parameters.
//!
//! A row's names are separated by spaces. Its signatures are separated by `|`, and list:
//!
//! | Word | Parameter |
//! | --- | --- |
//! | `T`, `F`, `I` | the signature's one generic type: any, float or integer; scalar or vector |
//! | `s` | the element of that type |
//! | `N` | integers, with as many lanes as that type |
//! | `i` | an integer scalar |
//! | `x` | any scalar or vector |
//! | `*WORD`, `@WORD` | a pointer to that, or to an atomic one |
//! | `WORD?` | that or nothing |
//! | any other | a type whose name starts so |

/// A prefix, the names that may follow it, and their signatures.
pub(super) type Row = (&'static str, &'static str, &'static str);

/// Built-ins that are called just so.
#[rustfmt::skip]
pub(super) const FUNCTIONS: &[Row] = &[
    ("", "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees \
          erf erfc exp exp10 exp2 expm1 fabs fast_length fast_normalize floor ilogb isfinite isinf \
          isnan isnormal length lgamma log log10 log1p log2 logb normalize radians rint round \
          rsqrt sign signbit sin sinh sinpi sqrt tan tanh tanpi tgamma trunc", "F"),
    ("", "atan2 atan2pi copysign cross distance fast_distance fdim fmod hypot isequal isgreater \
          isgreaterequal isless islessequal islessgreater isnotequal isordered isunordered maxmag \
          minmag nextafter pow powr remainder", "F F"),
    ("", "dot", "F F | I N"),
    ("", "fma mad", "F F F"),
    ("", "fmax fmin", "F F | F s"),
    ("", "fract modf sincos", "F *F"),
    ("", "frexp lgamma_r", "F *N"),
    ("", "ldexp", "F N | F i"),
    ("", "pown rootn", "F N"),
    ("", "remquo", "F F *N"),
    ("", "mix", "F F F | F F s"),
    ("", "step", "F F | s F"),
    ("", "smoothstep", "F F F | s s F"),
    ("half_", FAST_MATH, "F"),
    ("native_", FAST_MATH, "F"),
    ("", "half_divide half_powr native_divide native_powr", "F F"),
    ("", "abs all any clz ctz nan popcount", "I"),
    ("", "abs_diff add_sat hadd mul24 mul_hi rhadd rotate sub_sat", "I I"),
    ("", "mad24 mad_hi mad_sat", "I I I"),
    ("", "upsample", "I N"),
    ("", "max min", "T T | T s"),
    ("", "clamp", "T T T | T s s"),
    ("", "bitselect", "T T T"),
    ("", "select", "T T N"),
    ("", "shuffle", "T x"),
    ("", "shuffle2", "T T x"),
    ("get_", "enqueued_local_size global_id global_offset global_size group_id local_id \
              local_size num_groups", "i"),
    ("get_", "default_queue enqueued_num_sub_groups global_linear_id local_linear_id \
              max_sub_group_size num_sub_groups sub_group_id sub_group_local_id sub_group_size \
              work_dim", ""),
    ("get_image_", "width height depth dim array_size channel_data_type channel_order", "ocl_image"),
    ("read_", "imagef imageh imagei imageui", "ocl_image ocl_sampler? x x? x?"),
    ("write_", "imagef imageh imagei imageui", "ocl_image x x x?"),
    ("", "barrier mem_fence read_mem_fence write_mem_fence", "i"),
    ("", "sub_group_barrier work_group_barrier", "i memory_scope?"),
    ("", "atomic_work_item_fence", "i memory_order memory_scope"),
    ("", "get_fence", "*void"),
    ("", "prefetch", "*T i"),
    ("", "printf", "*i ..."),
    ("", "async_work_group_copy", "*T *T i ocl_event"),
    ("", "async_work_group_strided_copy", "*T *T i i ocl_event"),
    ("", "wait_group_events", "i *ocl_event"),
    ("", "create_user_event", ""),
    ("", "is_valid_event release_event retain_event", "ocl_clkevent"),
    ("", "is_valid_reserve_id", "ocl_reserveid"),
    ("", "set_user_event_status", "ocl_clkevent i"),
    ("", "capture_event_profiling_info", "ocl_clkevent i *void"),
    ("", "enqueue_marker", "ocl_queue i *ocl_clkevent *ocl_clkevent"),
    ("", "ndrange_1D", "I I? I?"),
    ("", "ndrange_2D ndrange_3D", "*I *I? *I?"),
    ("atom_", "inc dec", "*I"),
    ("atomic_", "inc dec", "*I"),
    ("atom_", OLD_ATOMICS, "*T T"),
    ("atomic_", OLD_ATOMICS, "*T T"),
    ("", "atom_cmpxchg atomic_cmpxchg", "*I I I"),
    ("atomic_", "init", "@T T"),
];

/// Built-ins whose names a vector's length and [`MODIFIERS`] may follow: `convert_int4_sat_rte`.
#[rustfmt::skip]
pub(super) const FAMILIES: &[Row] = &[
    ("convert_", "char uchar short ushort int uint long ulong half float double", "T"),
    ("v", "load load_half loada_half", "i *s"),
    ("v", "store", "T i *s"),
    ("v", "store_half storea_half", "F i *x"),
    ("atomic_", "load flag_clear flag_test_and_set", "@T memory_order? memory_scope?"),
    ("atomic_", "store exchange", "@T T memory_order? memory_scope?"),
    ("atomic_", "fetch", "@T T memory_order? memory_scope? | @I N memory_order? memory_scope?"),
    ("atomic_", "compare_exchange_strong compare_exchange_weak",
                "@T *T T memory_order? memory_order? memory_scope?"),
    ("sub_group_", COLLECTIVES, "T"),
    ("work_group_", COLLECTIVES, "T"),
    ("sub_group_", "elect", ""),
    ("sub_group_", "broadcast shuffle", "T i"),
    ("work_group_", "broadcast", "T i i? i?"),
    ("intel_sub_group_", "shuffle", "T T i | T i"),
    ("intel_sub_group_", "block_read", "*i | ocl_image x"),
    ("intel_sub_group_", "block_write", "*s I | ocl_image x I"),
];

pub(super) const MODIFIERS: &str =
    "explicit sat rte rtz rtp rtn add sub mul min max and or xor up down";

const COLLECTIVES: &str = "all any ballot reduce scan_exclusive scan_inclusive";
const FAST_MATH: &str = "cos exp exp10 exp2 log log10 log2 recip rsqrt sin sqrt tan";
const OLD_ATOMICS: &str = "add sub min max and or xor xchg";
