//! What is known of a function, global variable, alias or ifunc.

mod table;

pub use table::NameTaken;
pub(super) use table::SymbolTable;

use super::{
    Align, Attachment, AttrList, AttrSet, CallingConv, Comdat, Const, DllStorage, Linkage, Str,
    Tables, TlsMode, Type, UnnamedAddr, Visibility,
};

id! {
    /// A function, global variable, alias or ifunc.
    Symbol
}

bitflags::bitflags! {
    /// What a variable asks of sanitizers. Each is spelled as its name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SanitizerFlags: u8 {
        /// `no_sanitize_address`
        const NO_SANITIZE_ADDRESS = 1;
        /// `no_sanitize_hwaddress`
        const NO_SANITIZE_HWADDRESS = 1 << 1;
        /// `sanitize_memtag`
        const SANITIZE_MEMTAG = 1 << 2;
        /// `sanitize_address_dyninit`
        const SANITIZE_ADDRESS_DYNINIT = 1 << 3;
    }
}

/// Everything about a symbol but a function's body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolData {
    /// What it is, with what only that kind has.
    pub kind: SymbolKind,
    /// A function's type, or the type of what is stored at the address.
    pub value_type: Type,
    /// The address space.
    pub address_space: u32,
    /// The linkage.
    pub linkage: Linkage,
    /// Whether `dso_local` is written. Local linkage and other visibilities imply it.
    pub dso_local: bool,
    /// The visibility.
    pub visibility: Visibility,
    /// `dllimport` or `dllexport`.
    pub dll_storage: Option<DllStorage>,
    /// `thread_local`
    pub tls_mode: Option<TlsMode>,
    /// `unnamed_addr` or `local_unnamed_addr`.
    pub unnamed_addr: Option<UnnamedAddr>,
    /// `section`
    pub section: Option<Str>,
    /// `partition`
    pub partition: Option<Str>,
    /// `comdat`
    pub comdat: Option<Comdat>,
    /// `align`
    pub align: Option<Align>,
    /// The attachments, `!dbg` among them. A kind may occur more than once.
    pub attachments: Vec<Attachment>,
    /// Where the input defined it, in bytes.
    pub offset: Option<u32>,
}

/// The kinds of symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// `define` or `declare`.
    Function(FunctionData),
    /// `global` or `constant`.
    Variable(VariableData),
    /// `alias`, with its aliasee.
    Alias(Const),
    /// `ifunc`, with its resolver.
    IFunc(Const),
}

/// What only a function has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FunctionData {
    /// The calling convention.
    pub calling_conv: CallingConv,
    /// The attributes.
    pub attrs: AttrList,
    /// `prefalign`
    pub preferred_align: Option<Align>,
    /// `gc`
    pub gc: Option<Str>,
    /// `prefix`
    pub prefix: Option<Const>,
    /// `prologue`
    pub prologue: Option<Const>,
    /// `personality`
    pub personality: Option<Const>,
    /// It is an intrinsic that the input calls without declaring it, so no declaration is
    /// printed. Its type is that of the first call.
    pub is_implicit: bool,
}

/// What only a global variable has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VariableData {
    /// Whether it is `constant`.
    pub is_constant: bool,
    /// `externally_initialized`
    pub externally_initialized: bool,
    /// The initialiser, which a declaration lacks.
    pub initializer: Option<Const>,
    /// `code_model`
    pub code_model: Option<Str>,
    /// The sanitizer keywords.
    pub sanitizers: SanitizerFlags,
    /// The attributes.
    pub attrs: AttrSet,
}

impl SymbolData {
    /// An external symbol in address space 0, with nothing else set.
    pub fn new(kind: SymbolKind, value_type: Type) -> Self {
        Self {
            kind,
            value_type,
            address_space: 0,
            linkage: Linkage::External,
            dso_local: false,
            visibility: Visibility::Default,
            dll_storage: None,
            tls_mode: None,
            unnamed_addr: None,
            section: None,
            partition: None,
            comdat: None,
            align: None,
            attachments: Vec::new(),
            offset: None,
        }
    }

    /// What it has as a function.
    #[inline]
    pub fn function(&self) -> Option<&FunctionData> {
        match &self.kind {
            SymbolKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// What it has as a function, to edit.
    pub fn function_mut(&mut self) -> Option<&mut FunctionData> {
        match &mut self.kind {
            SymbolKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// What it has as a variable.
    pub fn variable(&self) -> Option<&VariableData> {
        match &self.kind {
            SymbolKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// What it has as a variable, to edit.
    pub fn variable_mut(&mut self) -> Option<&mut VariableData> {
        match &mut self.kind {
            SymbolKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The initialiser, aliasee, resolver, prefix, prologue and personality that it has.
    pub fn constants(&self) -> impl Iterator<Item = Const> + use<> {
        let constants = match &self.kind {
            SymbolKind::Function(function) => {
                [function.prefix, function.prologue, function.personality]
            }
            SymbolKind::Variable(variable) => [variable.initializer, None, None],
            SymbolKind::Alias(target) | SymbolKind::IFunc(target) => [Some(*target), None, None],
        };
        constants.into_iter().flatten()
    }

    /// The same as [`constants`](Self::constants), to edit.
    pub fn constants_mut(&mut self) -> impl Iterator<Item = &mut Const> {
        let constants = match &mut self.kind {
            SymbolKind::Function(function) => [
                function.prefix.as_mut(),
                function.prologue.as_mut(),
                function.personality.as_mut(),
            ],
            SymbolKind::Variable(variable) => [variable.initializer.as_mut(), None, None],
            SymbolKind::Alias(target) | SymbolKind::IFunc(target) => [Some(target), None, None],
        };
        constants.into_iter().flatten()
    }
}

impl Tables {
    /// Whether a variable of this name and type lists constructors or destructors without a key.
    pub fn is_short_constructor_list(&self, name: &[u8], ty: Type) -> bool {
        let fields = || self.member_count(self.member_type(ty, 0)?);
        matches!(name, b"llvm.global_ctors" | b"llvm.global_dtors") && fields() == Some(2)
    }
}
