//! The parser's state. Its methods are in one file for each part of the grammar.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cursor::Cursor;
use super::dialect::Evidence;
use super::directory::Directory;
use super::error::{Error, Result, excerpt};
use crate::schema::Versions;
use crate::text::Printer;
use crate::{
    Attr, AttrSet, Block, CallingConv, Const, ConstKind, Details, Md, MdField, MdNode, Str, Symbol,
    Tables, Type, TypeKind,
};

/// How deeply types, constants, attributes and inline metadata may nest.
pub const MAX_NESTING: u32 = 256;

/// How many attributes a set, and how many attachments an instruction, may have.
pub const MAX_SET_LEN: usize = 4096;

/// Reads one top-level entity.
pub(super) struct Parser<'a, 's> {
    pub(super) text: Cursor<'s>,
    pub(super) tables: &'a Tables,
    pub(super) directory: &'a Directory<'s>,
    pub(super) worker: &'a mut Worker,
    pub(super) depth: u32,
    /// The greatest depth within the type that is being read.
    pub(super) deepest: u32,
    /// What the type aliases that were read add to the length of the text.
    pub(super) alias_len: usize,
    /// The pointee of the last pointer type, even where pointees are erased.
    pub(super) last_pointee: Option<Type>,
}

/// What one thread keeps from entity to entity. It sees entities in file order, so what it notes
/// on a cache miss is its first occurrence.
#[derive(Default)]
pub(super) struct Worker {
    pub(super) caches: Caches,
    pub(super) findings: Findings,
    /// The fields of the nodes that are being read, outermost first.
    pub(super) fields: Vec<MdField>,
}

/// These spare the shared tables' locks, and some of the parsing. They own their keys, so that the
/// memory of text that has been read can be given back.
#[derive(Default)]
pub(super) struct Caches {
    pub(super) words: ByText<Str>,
    pub(super) types: FxHashMap<TypeKind, Type>,
    /// By the bytes of their text.
    pub(super) vectors: FxHashMap<u128, Type>,
    /// By the result type and then the parameter types.
    pub(super) function_types: FxHashMap<SmallVec<[Type; 8]>, Type>,
    pub(super) ints: FxHashMap<(Type, u64), Const>,
    pub(super) literals: FxHashMap<Type, ByText<Const>>,
    /// By symbol, the last constant that named it and its type.
    pub(super) symbols: Vec<Option<(Type, Const)>>,
    pub(super) attrs: ByText<Attr>,
    pub(super) attr_sets: FxHashMap<SmallVec<[Attr; 6]>, AttrSet>,
    /// By calling convention and the sets of the function, the result and each parameter.
    pub(super) calls: FxHashMap<(CallingConv, SmallVec<[AttrSet; 8]>), Details>,
    pub(super) scalars: ByText<Md>,
    pub(super) expressions: ByText<MdNode>,
}

pub(super) type ByText<V> = FxHashMap<Box<[u8]>, V>;

/// What can be judged only when the whole module has been read.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) evidence: Evidence,
    /// Where each warning is first due.
    pub(super) warnings: FxHashMap<String, usize>,
    /// Constants that name a symbol with the type that the text states, and where.
    pub(super) symbol_uses: Vec<(Const, usize)>,
    /// The functions in which an alignment is absent.
    pub(super) unaligned: Vec<Symbol>,
    /// The numbers that blocks had, for `blockaddress`.
    pub(super) numbered_blocks: Vec<(Symbol, u32, Block)>,
}

/// The cached value of `key`, which `make` supplies the first time.
#[inline]
pub(super) fn cached<K: Hash + Eq, V: Copy>(
    cache: &mut FxHashMap<K, V>,
    key: K,
    make: impl FnOnce(&K) -> V,
) -> V {
    if let Some(&value) = cache.get(&key) {
        return value;
    }
    // A cache that outgrows the processor's own is slower than none.
    if cache.len() >= 1 << 13 {
        cache.clear();
    }
    let value = make(&key);
    cache.insert(key, value);
    value
}

impl<'a, 's> Parser<'a, 's> {
    #[inline]
    pub(super) fn new(
        text: Cursor<'s>,
        tables: &'a Tables,
        directory: &'a Directory<'s>,
        worker: &'a mut Worker,
    ) -> Self {
        Self {
            text,
            tables,
            directory,
            worker,
            depth: 0,
            deepest: 0,
            alias_len: 0,
            last_pointee: None,
        }
    }

    /// Runs `parse`, which has to use up the text.
    #[inline]
    pub(super) fn whole<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = parse(self)?;
        if self.text.is_at_end() {
            Ok(result)
        } else {
            Err(self.text.expected("a top-level entity"))
        }
    }

    /// Runs `parse` one level deeper.
    #[inline]
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_depth(self.depth + 1)?;
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    #[inline]
    pub(super) fn check_depth(&self, depth: u32) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(self.text.error(format!(
                "this is nested more than {MAX_NESTING} levels deep"
            )));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_set_len(&self, len: usize, what: &str) -> Result<()> {
        if len > MAX_SET_LEN {
            return Err(self.text.error(format!(
                "there are more than {MAX_SET_LEN} {what} in one place"
            )));
        }
        Ok(())
    }

    /// Reads items with commas between them, and the bracket that closes them.
    #[inline]
    pub(super) fn list<T, C: Default + Extend<T>>(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<C> {
        let (mut items, mut is_first) = (C::default(), true);
        while self.text.next_item(std::mem::take(&mut is_first), close)? {
            items.extend([item(self)?]);
        }
        Ok(items)
    }

    /// Reads `(`, something, and `)`.
    #[inline]
    pub(super) fn parenthesized<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.text.expect(b'(')?;
        let result = parse(self)?;
        self.text.expect(b')')?;
        Ok(result)
    }

    /// Interns a string that is likely to occur again.
    #[inline]
    pub(super) fn intern_word(&mut self, word: impl AsRef<[u8]>) -> Str {
        let (word, words) = (word.as_ref(), &mut self.worker.caches.words);
        let known = words.get(word).copied();
        known.unwrap_or_else(|| cached(words, word.into(), |word| self.tables.intern(word)))
    }

    pub(super) fn string(&mut self) -> Result<Str> {
        Ok(self.tables.intern(self.text.string()?))
    }

    pub(super) fn intern_const(&self, ty: Type, kind: ConstKind) -> Const {
        self.tables.intern_const(ty, kind)
    }

    /// Notes that only these LLVMs read the module.
    #[inline]
    pub(super) fn needs(&mut self, versions: impl Into<Versions>) {
        self.worker.findings.evidence.note(versions.into());
    }

    /// Warns of a word of an open set that no known LLVM has.
    #[cold]
    pub(super) fn note_unknown(&mut self, what: &str, word: &[u8], offset: usize) {
        let message = format!("unknown {what} `{}` is kept as it is", excerpt(word));
        let warnings = &mut self.worker.findings.warnings;
        warnings.entry(message).or_insert(offset);
    }

    /// Requires that what is at `offset` has the type that its place calls for.
    #[inline]
    pub(super) fn check_type(&self, offset: usize, found: Type, expected: Type) -> Result<()> {
        if found == expected {
            Ok(())
        } else {
            Err(type_mismatch(self.tables, offset, "this", found, expected))
        }
    }

    /// Under typed pointers, requires that a pointer points to `accessed`.
    #[inline]
    pub(super) fn check_pointee(&self, offset: usize, pointer: Type, accessed: Type) -> Result<()> {
        if !self.tables.dialect.has_typed_pointers() {
            return Ok(());
        }
        match self.tables.pointee(self.tables.scalar_type(pointer)) {
            Some(pointee) if pointee != accessed => Err(type_mismatch(
                self.tables,
                offset,
                "what this points to",
                pointee,
                accessed,
            )),
            _ => Ok(()),
        }
    }

    #[cold]
    pub(super) fn type_name(&self, ty: Type) -> String {
        type_name(self.tables, ty)
    }
}

fn type_name(tables: &Tables, ty: Type) -> String {
    excerpt(Printer::new(tables).ty(ty).as_bytes())
}

#[cold]
pub(super) fn type_mismatch(
    tables: &Tables,
    offset: usize,
    subject: &str,
    found: Type,
    expected: Type,
) -> Error {
    let (found, expected) = (type_name(tables, found), type_name(tables, expected));
    Error::new(
        offset,
        format!("{subject} has type `{found}`, but `{expected}` is expected"),
    )
}
