//! Tells OpenCL's and SPIR-V's built-ins, which hide no pointers, from unknown code.

mod mangling;
mod signatures;

use mangling::{Base, Number, Parameter};
use signatures::{FAMILIES, FUNCTIONS, MODIFIERS, Row};

/// Prefixes of intrinsics, and of what clang calls in the place of a built-in.
const UNMANGLED: &str = "llvm. __spirv_ __to_global __to_local __to_private __read_pipe_ \
    __write_pipe_ __reserve_read_pipe __reserve_write_pipe __commit_read_pipe __commit_write_pipe \
    __get_pipe_ __work_group_reserve_ __work_group_commit_ __sub_group_reserve_ \
    __sub_group_commit_ __enqueue_kernel_ __get_kernel_ __translate_sampler_initializer";

/// Whether a function of this name is an intrinsic or a built-in.
pub(crate) fn is_known(name: &str, returns_generic: bool) -> bool {
    match mangling::split(name) {
        Some((name, _)) if name.starts_with("__spirv_") => true,
        // None of OpenCL C's returns a generic pointer, so that is a user's function.
        Some(_) if returns_generic => false,
        Some((name, rest)) => mangling::parameters(rest).is_some_and(|all| is_opencl(name, &all)),
        // OpenCL C's are overloadable, so an unmangled `step` or `select` is the user's too.
        None => name == "printf" || words(UNMANGLED).any(|prefix| name.starts_with(prefix)),
    }
}

fn is_opencl(name: &str, parameters: &[Parameter<'_>]) -> bool {
    let is_in = |rows: &[Row], is_suffix: fn(&str) -> bool| {
        rows.iter().any(|(prefix, stems, signatures)| {
            let is_named = name.strip_prefix(prefix).is_some_and(|name| {
                words(stems).any(|stem| name.strip_prefix(stem).is_some_and(is_suffix))
            });
            is_named && signatures.split('|').any(|it| fits(it, parameters))
        })
    };
    is_in(FUNCTIONS, str::is_empty) || is_in(FAMILIES, is_length_and_modifiers)
}

fn is_length_and_modifiers(suffix: &str) -> bool {
    let mut parts = suffix.split('_');
    matches!(parts.next(), Some("" | "2" | "3" | "4" | "8" | "16"))
        && parts.all(|part| words(MODIFIERS).any(|modifier| modifier == part))
}

/// Whether parameters are those of a signature in the notation of [`signatures`].
fn fits(signature: &str, parameters: &[Parameter<'_>]) -> bool {
    // The generic type is that of some parameter, so try each.
    let numbers = parameters.iter().filter_map(|it| match it.base {
        Base::Number(number) => Some(Some(number)),
        Base::Named(_) => None,
    });
    numbers.take(4).chain([None]).any(|generic| {
        let mut rest = parameters.iter().peekable();
        let mut take = |word: &str| rest.next_if(|&&it| is_a(it, word, generic)).is_some();
        words(signature).all(|word| take(word.trim_end_matches('?')) || word.ends_with('?'))
            && rest.next().is_none()
    })
}

fn is_a(parameter: Parameter<'_>, word: &str, generic: Option<Number<'_>>) -> bool {
    let has_form = parameter.is_pointer == word.starts_with(['*', '@'])
        && parameter.is_atomic == word.starts_with('@');
    let has_base = match (word.trim_start_matches(['*', '@']), parameter.base) {
        ("T", Base::Number(own)) => generic == Some(own),
        ("F", Base::Number(own)) => generic == Some(own) && own.is_float(),
        ("I", Base::Number(own)) => generic == Some(own) && !own.is_float(),
        ("s", Base::Number(own)) => generic.map(|it| Number { lanes: 1, ..it }) == Some(own),
        ("N", Base::Number(own)) => {
            generic.map(|it| it.lanes) == Some(own.lanes) && !own.is_float()
        }
        ("i", Base::Number(own)) => own.lanes == 1 && !own.is_float(),
        (word, Base::Number(_)) => word == "x",
        (word, Base::Named(name)) => word.len() > 1 && name.starts_with(word),
    };
    has_form && has_base
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split_ascii_whitespace()
}

#[cfg(test)]
mod tests {
    use super::{is_known, words};

    #[test]
    fn built_ins_are_known_by_name_and_signature() {
        let built_ins = "_Z7barrierj _Z6vload4mPU3AS4Kf _Z16vstore_half8_rteDv8_fmPU3AS1Dh \
            _Z6selectDv4_fS_Dv4_i _Z4stepfDv4_f _Z12get_work_dimv _Z21work_group_reduce_maxi \
            _Z39atomic_compare_exchange_strong_explicitPU3AS4VU7_AtomiclPU3AS4ll12memory_orderS4_ \
            _Z22__spirv_ControlBarrieriii";
        for name in words(built_ins) {
            assert!(is_known(name, false), "{name}");
        }
        let other_names = "barrier _Z8barriersj _Z10atomic_popPi _ZN4mine7barrierEj _Z99x _Z";
        let overloads = "_Z6selectPU3AS4PU3AS4iPU3AS3i _Z6selectPU3AS4mmm _Z6selectmm _Z3sinm \
            _Z3minmi _Z3min3BoxS_ _Z5fractfPU3AS43Box _Z7barrierRU3AS4i _Z3maxIiET_S0_S0_ \
            _Z6vload4mPU3AS4PU3AS4i _Z3maxS_S_";
        for name in words(other_names).chain(words(overloads)) {
            assert!(!is_known(name, false), "{name}");
        }
    }

    #[test]
    fn an_overload_that_returns_a_generic_pointer_is_the_users() {
        assert!(!is_known("_Z6selectiii", true));
        assert!(is_known("_Z24__spirv_PtrCastToGenericPU3AS3i", true));
    }
}
