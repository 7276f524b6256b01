//! The functions of the C library that are known by their names.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Code;
use crate::effects::ArgumentUse;
use crate::schema::{Access, Location, MemoryEffects};
use crate::{AttrData, AttrKind, Inst, Type};

/// What a function touches beside what its arguments point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    None,
    /// `errno`, and what only the library can name, such as the heap's records.
    Private,
}

/// Names, a signature and a state.
///
/// A signature has a letter for the result and for each parameter: `v` void, `i` an integer, `f` a
/// float, and for a pointer what is done through it: `r` read, `w` written, `m` both. A capital
/// says that it may be returned. A result `p` is any pointer, and `n` is one to a new object.
const ROWS: &[(&str, &str, State)] = &[
    ("strlen", "ir", State::None),
    ("strnlen", "iri", State::None),
    ("strcmp strspn strcspn", "irr", State::None),
    ("memcmp bcmp strncmp", "irri", State::None),
    ("strchr strrchr", "pRi", State::None),
    ("memchr", "pRii", State::None),
    ("strstr strpbrk", "pRr", State::None),
    ("strcpy stpcpy", "pWr", State::None),
    ("strcat", "pMr", State::None),
    ("memcpy memmove mempcpy strncpy", "pWri", State::None),
    ("strncat", "pMri", State::None),
    ("memset", "pWii", State::None),
    ("abs labs llabs", "ii", State::None),
    ("malloc", "ni", State::Private),
    ("calloc aligned_alloc", "nii", State::Private),
    ("realloc", "nMi", State::Private),
    ("strdup", "nr", State::Private),
    ("free", "vm", State::Private),
    ("fabs fabsf fabsl", "ff", State::None),
    ("copysign copysignf copysignl", "fff", State::None),
    (
        "sqrt sqrtf sin sinf cos cosf tan tanf asin asinf acos acosf atan atanf exp expf exp2 \
         exp2f log logf log2 log2f log10 log10f floor floorf ceil ceilf trunc truncf round roundf",
        "ff",
        State::Private,
    ),
    (
        "pow powf fmod fmodf atan2 atan2f fmin fminf fmax fmaxf",
        "fff",
        State::Private,
    ),
];

/// The starts of the names of the architectures that have no C library.
const WITHOUT_LIBRARY: [&str; 6] = ["amdgcn", "r600", "nvptx", "spir", "dxil", "bpf"];

/// A function of the C library.
#[derive(Clone, Copy, Debug)]
pub struct LibraryFunction {
    /// Its name.
    pub name: &'static str,
    signature: &'static [u8],
    state: State,
}

static BY_NAME: LazyLock<FxHashMap<&[u8], LibraryFunction>> = LazyLock::new(|| {
    let functions = ROWS.iter().flat_map(|&(names, signature, state)| {
        names.split(' ').map(move |name| LibraryFunction {
            name,
            signature: signature.as_bytes(),
            state,
        })
    });
    functions.map(|it| (it.name.as_bytes(), it)).collect()
});

impl LibraryFunction {
    pub(super) fn allocates(&self) -> bool {
        self.signature[0] == b'n'
    }

    pub(super) fn memory(&self) -> MemoryEffects {
        let private = match self.state {
            State::None => Access::empty(),
            State::Private => Access::all(),
        };
        MemoryEffects::everywhere(private)
            .with(Location::Other, Access::empty())
            .with(Location::Arguments, Access::all())
    }

    pub(super) fn use_of(&self, position: usize) -> Option<ArgumentUse> {
        let letter = self.signature.get(position + 1)?;
        Some(ArgumentUse {
            access: match letter.to_ascii_lowercase() {
                b'r' => Access::READ,
                b'w' => Access::WRITE,
                _ => Access::all(),
            },
            may_capture: letter.is_ascii_uppercase(),
        })
    }
}

impl Code<'_> {
    /// The library function that `call` calls, if it may be taken to do what the standard says.
    ///
    /// It may not if the module defines it or gives it another signature, under `nobuiltin` and
    /// `-ffreestanding`, and on a target with no C library.
    pub fn library_function(&self, call: Inst) -> Option<LibraryFunction> {
        let tables = self.tables;
        let callee = self.body.called_symbol(tables, call)?;
        let function = *BY_NAME.get(tables.symbol_name_bytes(callee))?;
        let own_type = tables.symbol(callee).value_type;
        let signature = tables.signature(own_type)?;
        let types = std::iter::once(&signature.result).chain(&signature.params);
        let fits = |(&ty, letter): (&Type, &u8)| match letter {
            b'v' => ty == Type::VOID,
            b'i' => tables.int_width(ty).is_some(),
            b'f' => tables.float_kind(ty).is_some(),
            _ => tables.address_space(ty) == Some(0),
        };
        let has = |kind| self.call_has(call, kind);
        let forbids = |attr: &AttrData| {
            let rest = attr.name(tables).strip_prefix(b"no-builtin");
            rest.is_some_and(|it| {
                it == b"s" || it.strip_prefix(b"-") == Some(function.name.as_bytes())
            })
        };
        let is_known = tables.is_declaration(callee)
            && self.body.inst(call).stored_type == Some(own_type)
            && signature.params.len() + 1 == function.signature.len()
            && types.zip(function.signature).all(fits)
            && (!has(AttrKind::NoBuiltin) || has(AttrKind::Builtin))
            && !tables.attrs(self.function_attrs()).any(forbids)
            && !(WITHOUT_LIBRARY.iter()).any(|it| self.architecture().starts_with(it.as_bytes()));
        is_known.then_some(function)
    }
}
