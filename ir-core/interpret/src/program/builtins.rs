//! The functions whose meaning compilers know: intrinsics, and those of the C library.
//!
//! A compiler may fold, remove or replace a call of one, so none can be taken for unknown. Each
//! is either modelled, or stops the run.

use passmill_ir::fold::{Format, IntFunction, Operation, Operator, PureIntrinsic};
use passmill_ir::schema::intrinsics::Role;
use passmill_ir::schema::packed::{self, ALLOC_KINDS};
use passmill_ir::{AttrKind, AttrPlace, AttrValue, Flags, Opcode, Symbol};

use super::{Program, Signature};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Builtin {
    Computes(PureIntrinsic),
    /// A function of floats whose last bits differ between libraries.
    Approximates(fn(f64, f64) -> f64),
    /// It does nothing, and gives zero if it has a result.
    Nothing,
    /// It gives its first argument.
    Identity,
    Assume,
    Lifetime {
        starts: bool,
    },
    InvariantStart,
    Copy {
        may_overlap: bool,
    },
    Fill,
    Trap,
    ObjectSize,
    IsConstant,
    VaStart,
    VaCopy,
    TypeId,
    PointerMask,
    LoadRelative,
    /// A masked load, store, gather or scatter.
    Masked {
        is_store: bool,
    },
    Library(Library),
    Unmodelled(&'static str),
}

/// Positions count arguments from 0.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Library {
    /// The size is the product of the arguments at these positions.
    Allocate {
        size: (usize, Option<usize>),
        is_zeroed: bool,
    },
    Reallocate {
        size: usize,
    },
    Free,
    Length,
    Compare {
        ends_at_zero: bool,
    },
    FindByte,
    FindCharacter {
        last: bool,
    },
    CopyString {
        gives_end: bool,
    },
    Write(Writer),
}

/// A function that makes text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names, reason = "named as in C")]
pub(crate) enum Writer {
    Printf,
    Fprintf,
    Sprintf,
    Snprintf,
    Puts,
    Fputs,
    Putchar,
    Fputc,
    Fwrite,
}

/// What LLVM rewrites or removes of the C library, beside what is modelled. Those on floats also
/// have forms that end in `f` and `l`.
const OTHERS: &str = "__cxa_atexit aligned_alloc atexit atof atoi atol atoll bcopy bzero cabs \
    ffs ffsl ffsll fiprintf fls flsl flsll fdim frexp getenv htonl htons ilogb iprintf isascii \
    isdigit llrint llround logb lrint lround memalign memccpy mempcpy memrchr memset_pattern16 \
    modf nan nextafter nexttoward ntohl ntohs posix_memalign remainder remquo scalbn scalbln \
    sincos siprintf stpncpy strcasecmp strcat strcoll strcspn strdup strlcat strlcpy strncasecmp \
    strncat strncpy strndup strpbrk strspn strstr strtod strtof strtol strtoll strtoul strtoull \
    toascii valloc wcslen erf tgamma lgamma";

/// Parts of the names of OpenCL's questions about an address, which a compiler answers if it can.
const ADDRESS_QUESTIONS: [&str; 6] = [
    "GenericCastToPtr",
    "GenericPtrMemSemantics",
    "to_global",
    "to_local",
    "to_private",
    "get_fence",
];

pub(super) fn find(
    program: &Program<'_>,
    function: Symbol,
    signature: &Signature,
) -> Option<Builtin> {
    let tables = program.tables;
    let name = tables.symbol_name_bytes(function);
    if name.starts_with(b"llvm.") {
        return intrinsic(program, function, signature);
    }
    if !tables.is_declaration(function) {
        return None;
    }
    let name = std::str::from_utf8(name).ok()?;
    let kinds: String = (signature.params.iter().chain([&signature.result]))
        .map(|param| match param.shape.leaves[..] {
            [] => 'v',
            [leaf] if leaf.is_pointer => 'p',
            [leaf] if matches!(leaf.format, Format::Int(_)) => 'i',
            [_] => 'f',
            _ => '?',
        })
        .collect();
    let stems = [Some(name), name.strip_suffix(['f', 'l'])];
    let mut stems = stems.into_iter().flatten();
    let modelled = (library(name, &kinds, signature)
        .or_else(|| allocator(program, function, &kinds)))
    .or_else(|| {
        stems
            .clone()
            .find_map(|it| mathematics(program, function, it, &kinds))
    });
    let is_known = stems.any(|stem| OTHERS.split(' ').any(|other| other == stem))
        || (name.starts_with("__") && (name.ends_with("_chk") || name.ends_with("_finite")))
        || ADDRESS_QUESTIONS.iter().any(|part| name.contains(part));
    modelled.or(is_known.then_some(Builtin::Unmodelled("a library function")))
}

fn intrinsic(program: &Program<'_>, function: Symbol, signature: &Signature) -> Option<Builtin> {
    use Builtin::*;
    let tables = program.tables;
    let (name, ty) = (
        tables.symbol_name_bytes(function),
        tables.symbol(function).value_type,
    );
    let Some(row) = tables.intrinsic_reading(name, ty).row else {
        // A GPU's numbers and barriers are as unknown functions, but its sizes get folded.
        let is_unknown = signature.params.is_empty() && !name.ends_with(b"size");
        return (!is_unknown).then_some(Unmodelled("a target's intrinsic"));
    };
    if let Some(pure) = PureIntrinsic::of(tables, name, ty, Flags::empty()) {
        let (PureIntrinsic::Lanes(operation)
        | PureIntrinsic::Pair(operation, _)
        | PureIntrinsic::Reduce(operation)) = pure;
        return Some(match operation.is_narrow() {
            true => Computes(pure),
            false => Unmodelled("an intrinsic on over 128 bits"),
        });
    }
    Some(match row.newest().name {
        "assume" => Assume,
        "lifetime.start" => Lifetime { starts: true },
        "lifetime.end" => Lifetime { starts: false },
        "invariant.start" => InvariantStart,
        "memcpy" | "memcpy.inline" => Copy { may_overlap: false },
        "memmove" => Copy { may_overlap: true },
        "memset" | "memset.inline" => Fill,
        "trap" | "ubsantrap" => Trap,
        "objectsize" => ObjectSize,
        "is.constant" => IsConstant,
        "va_start" => VaStart,
        "va_copy" => VaCopy,
        "eh.typeid.for" => TypeId,
        "ptrmask" => PointerMask,
        "load.relative" => LoadRelative,
        "masked.load" | "masked.gather" => Masked { is_store: false },
        "masked.store" | "masked.scatter" => Masked { is_store: true },
        "stacksave" | "stackrestore" | "va_end" | "sideeffect" | "fake.use" => Nothing,
        "threadlocal.address"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "arithmetic.fence" => Identity,
        name if name.starts_with("experimental.convergence.") => Nothing,
        _ if row.role == Role::Hint => Nothing,
        _ if row.role == Role::Identity => Identity,
        name => approximation(name).map_or(Unmodelled("an intrinsic"), Approximates),
    })
}

fn approximation(name: &str) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        "sin" => |x, _| x.sin(),
        "cos" => |x, _| x.cos(),
        "tan" => |x, _| x.tan(),
        "asin" => |x, _| x.asin(),
        "acos" => |x, _| x.acos(),
        "atan" => |x, _| x.atan(),
        "sinh" => |x, _| x.sinh(),
        "cosh" => |x, _| x.cosh(),
        "tanh" => |x, _| x.tanh(),
        "asinh" => |x, _| x.asinh(),
        "acosh" => |x, _| x.acosh(),
        "atanh" => |x, _| x.atanh(),
        "exp" => |x, _| x.exp(),
        "exp2" => |x, _| x.exp2(),
        "exp10" => |x, _| 10f64.powf(x),
        "expm1" => |x, _| x.exp_m1(),
        "log" => |x, _| x.ln(),
        "log2" => |x, _| x.log2(),
        "log10" => |x, _| x.log10(),
        "log1p" => |x, _| x.ln_1p(),
        "cbrt" => |x, _| x.cbrt(),
        "pow" | "powi" => f64::powf,
        "atan2" => f64::atan2,
        "hypot" => f64::hypot,
        _ => return None,
    })
}

/// `kinds` has a letter for each parameter and one for the result.
fn mathematics(
    program: &Program<'_>,
    function: Symbol,
    name: &str,
    kinds: &str,
) -> Option<Builtin> {
    let ty = program.tables.symbol(function).value_type;
    let intrinsic = match (name, kinds) {
        ("fmin", "fff") => "minnum",
        ("fmax", "fff") => "maxnum",
        ("copysign", "fff") | ("fma", "ffff") | ("ldexp", "fif") => name,
        ("fabs" | "sqrt" | "floor" | "ceil" | "trunc" | "round" | "roundeven", "ff") => name,
        ("rint" | "nearbyint", "ff") => name,
        ("fmod", "fff") => {
            let format = Format::of(program.tables, program.tables.signature(ty)?.result)?;
            let remainder = Operation::new(Opcode::FRem, None, Flags::empty(), format, format)?;
            return Some(Builtin::Computes(PureIntrinsic::Lanes(remainder)));
        }
        (_, "ff" | "fff") => return approximation(name).map(Builtin::Approximates),
        _ => return None,
    };
    PureIntrinsic::named(program.tables, intrinsic, ty, Flags::empty()).map(Builtin::Computes)
}

fn library(name: &str, kinds: &str, signature: &Signature) -> Option<Builtin> {
    use Library::*;
    use Writer::*;
    let allocate = |count, is_zeroed| Allocate {
        size: (0, count),
        is_zeroed,
    };
    let is_new = |name: &str| ["_Znw", "_Zna"].iter().any(|it| name.starts_with(it));
    let is_delete = |name: &str| ["_ZdlPv", "_ZdaPv"].iter().any(|it| name.starts_with(it));
    Some(Builtin::Library(
        match (name.trim_end_matches("_unlocked"), kinds) {
            ("memcpy", "ppip") => return Some(Builtin::Copy { may_overlap: false }),
            ("memmove", "ppip") => return Some(Builtin::Copy { may_overlap: true }),
            ("memset", "piip") => return Some(Builtin::Fill),
            ("abs" | "labs" | "llabs", "ii") => {
                let format = signature.result.shape.leaves[0].format;
                return Some(Builtin::Computes(PureIntrinsic::Lanes(Operation {
                    operator: Operator::Int(IntFunction::Abs),
                    flags: Flags::NSW,
                    from: format,
                    to: format,
                })));
            }
            ("malloc", "ip") => allocate(None, false),
            (name, "ip") if is_new(name) => allocate(None, false),
            (name, "pv" | "piv") if is_delete(name) => Free,
            (name, _) if is_new(name) || is_delete(name) => {
                return Some(Builtin::Unmodelled("a library function"));
            }
            ("calloc", "iip") => allocate(Some(1), true),
            ("realloc", "pip") => Reallocate { size: 1 },
            ("free", "pv") => Free,
            ("strlen", "pi") | ("strnlen", "pii") => Length,
            ("memcmp" | "bcmp", "ppii") => Compare {
                ends_at_zero: false,
            },
            ("strcmp", "ppi") | ("strncmp", "ppii") => Compare { ends_at_zero: true },
            ("memchr", "piip") => FindByte,
            ("strchr", "pip") => FindCharacter { last: false },
            ("strrchr", "pip") => FindCharacter { last: true },
            ("strcpy", "ppp") => CopyString { gives_end: false },
            ("stpcpy", "ppp") => CopyString { gives_end: true },
            ("printf", "pi" | "pv") => Write(Printf),
            ("fprintf", "ppi") => Write(Fprintf),
            ("sprintf", "ppi") => Write(Sprintf),
            ("snprintf", "pipi") => Write(Snprintf),
            ("puts", "pi") => Write(Puts),
            ("fputs", "ppi") => Write(Fputs),
            ("putchar", "ii") => Write(Putchar),
            ("fputc" | "putc", "ipi") => Write(Fputc),
            ("fwrite", "piipi") => Write(Fwrite),
            _ => return None,
        },
    ))
}

/// A function that `allockind` describes, such as Rust's.
fn allocator(program: &Program<'_>, function: Symbol, kinds: &str) -> Option<Builtin> {
    let tables = program.tables;
    let attrs = tables.attrs_at(
        tables.symbol(function).function()?.attrs,
        AttrPlace::Function,
    );
    let number = |kind| match tables.find_attr(attrs, kind)? {
        &AttrValue::Number(number) => Some(number),
        _ => None,
    };
    let kind = number(AttrKind::AllocKind)?;
    let is = |word: &str| packed::bits_of(ALLOC_KINDS, word.as_bytes()).unwrap_or(0) & kind != 0;
    let is_integer =
        |position: u32| kinds[..kinds.len() - 1].chars().nth(position as usize) == Some('i');
    let size = number(AttrKind::AllocSize).map(packed::unpair);
    let size = size.filter(|&(size, _)| is_integer(size) && kinds.ends_with('p'));
    Some(Builtin::Library(match size {
        Some((size, count)) if is("alloc") => Library::Allocate {
            size: (size as usize, is_integer(count).then_some(count as usize)),
            is_zeroed: is("zeroed"),
        },
        Some((size, _)) if is("realloc") && kinds.starts_with('p') => Library::Reallocate {
            size: size as usize,
        },
        None if is("free") && kinds.starts_with('p') && kinds.ends_with('v') => Library::Free,
        _ => return Some(Builtin::Unmodelled("an allocator")),
    }))
}
