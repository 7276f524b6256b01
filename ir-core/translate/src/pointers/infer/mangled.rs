//! The pointees that the mangled name of a free function states, such as an OpenCL built-in's.

use passmill_ir::{AttrKind, AttrPlace, Symbol, Tables, Type, TypeKind};
use rustc_hash::FxHashMap;

use crate::pointers::handles::mangled_struct_name;

/// A type that is nested more deeply is not read.
const MAX_DEPTH: u32 = 16;

/// The pointees that the names of a module's functions state.
pub(super) struct Mangled(FxHashMap<Symbol, Vec<Option<Type>>>);

impl Mangled {
    /// The dialect must have typed pointers.
    pub(super) fn of(tables: &Tables) -> Self {
        let read = |symbol| Some((symbol, stated_pointees(tables, symbol)?));
        Self(tables.symbols().filter_map(read).collect())
    }

    #[inline]
    pub(super) fn pointee(&self, function: Symbol, param: usize) -> Option<Type> {
        *self.0.get(&function)?.get(param)?
    }
}

/// The pointee of each parameter, where it is known.
fn stated_pointees(tables: &Tables, function: Symbol) -> Option<Vec<Option<Type>>> {
    let data = tables.symbol(function);
    let (attrs, signature) = (data.function()?.attrs, tables.signature(data.value_type)?);
    let mut reader = Reader {
        tables,
        rest: tables.symbol_name_bytes(function).strip_prefix(b"_Z")?,
        substitutions: Vec::new(),
    };
    reader.word()?;
    let pointee = |position| {
        let set = tables.attrs_at(attrs, AttrPlace::Param(position));
        if tables.has_attr(set, AttrKind::StructRet) {
            return Some(None);
        }
        Some(reader.ty(0)?.and_then(|ty| tables.pointee(ty)))
    };
    let pointees = (0..signature.params.len()).map(pointee).collect();
    matches!(reader.rest, b"" | b"z").then_some(pointees)?
}

/// A type that was read, which is `None` if the module cannot say it.
type Read = Option<Type>;

struct Reader<'a> {
    tables: &'a Tables,
    rest: &'a [u8],
    /// What `S_`, `S0_` and so on stand for.
    substitutions: Vec<Read>,
}

impl<'a> Reader<'a> {
    fn ty(&mut self, depth: u32) -> Option<Read> {
        let tables = self.tables;
        if depth > MAX_DEPTH {
            return None;
        } else if let Some(builtin) = self.builtin() {
            return Some(Some(builtin));
        } else if self.take(b"S") {
            return self.substitution();
        }
        let ty = if self.take(b"P") || self.take(b"R") {
            let space = self.address_space();
            (self.ty(depth + 1)?).map(|pointee| tables.pointer_to(pointee, space))
        } else if self.take(b"Dv") {
            let len = self.number().filter(|&len| len > 0 && self.take(b"_"))?;
            let element = self.builtin()?;
            Some(tables.intern_type(TypeKind::Vector {
                len,
                element,
                scalable: false,
            }))
        } else if self.take(b"U7_Atomic") || self.qualifiers()? {
            self.ty(depth + 1)?
        } else {
            let word = self.word()?;
            self.named(word)
        };
        self.substitutions.push(ty);
        Some(ty)
    }

    /// `void` is read as `i8`, which is what a pointer to it points to.
    fn builtin(&mut self) -> Option<Type> {
        let (len, ty) = match self.rest {
            [b'v' | b'b' | b'c' | b'a' | b'h', ..] => (1, Type::I8),
            [b's' | b't', ..] => (1, Type::I16),
            [b'i' | b'j', ..] => (1, Type::I32),
            [b'l' | b'm' | b'x' | b'y', ..] => (1, Type::I64),
            [b'f', ..] => (1, Type::FLOAT),
            [b'd', ..] => (1, Type::DOUBLE),
            [b'D', b'h', ..] => (2, Type::HALF),
            [b'D', b'F', b'1', b'6', b'_', ..] => (5, Type::HALF),
            _ => return None,
        };
        self.rest = &self.rest[len..];
        Some(ty)
    }

    /// A handle is a pointer by itself in OpenCL, and a pointee in SPIR-V.
    fn named(&self, word: &str) -> Read {
        let tables = self.tables;
        let Some(name) = mangled_struct_name(word) else {
            let find = |kind| tables.find_struct(format!("{kind}.{word}"));
            return ["struct", "class", "union"].into_iter().find_map(find);
        };
        let space = match &name[..] {
            "opencl.sampler_t" => Some(2),
            _ if name.starts_with("opencl.image") => Some(1),
            _ => name.starts_with("opencl.").then_some(0),
        };
        let handle = tables.named_struct(tables.intern(name), None);
        Some(space.map_or(handle, |space| tables.pointer_to(handle, space)))
    }

    /// The address space that the qualifiers state, which are left to be read.
    fn address_space(&self) -> u32 {
        match self.rest {
            [b'U', b'3', b'A', b'S', digit @ b'0'..=b'9', ..] => u32::from(digit - b'0'),
            _ => 0,
        }
    }

    /// Reads all the qualifiers of a type, which together make one substitution.
    fn qualifiers(&mut self) -> Option<bool> {
        let start = self.rest.len();
        while !self.rest.starts_with(b"U7_Atomic") && self.take(b"U") {
            self.word()?;
        }
        while self.take(b"r") || self.take(b"V") || self.take(b"K") {}
        Some(self.rest.len() < start)
    }

    fn substitution(&mut self) -> Option<Read> {
        let index = match *self.rest {
            [b'_', ..] => 0,
            [digit @ (b'0'..=b'9' | b'A'..=b'Z'), b'_', ..] => char::from(digit).to_digit(36)? + 1,
            _ => return None,
        };
        self.rest = &self.rest[1 + usize::from(index > 0)..];
        self.substitutions.get(index as usize).copied()
    }

    /// A name after its length.
    fn word(&mut self) -> Option<&'a str> {
        let len = self.number()?;
        str::from_utf8(self.rest.split_off(..len as usize)?).ok()
    }

    fn number(&mut self) -> Option<u32> {
        let len = self
            .rest
            .iter()
            .take_while(|it| it.is_ascii_digit())
            .count();
        str::from_utf8(self.rest.split_off(..len)?)
            .ok()?
            .parse()
            .ok()
    }

    fn take(&mut self, prefix: &[u8]) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }
}
