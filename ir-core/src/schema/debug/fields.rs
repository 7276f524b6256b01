//! The names of fields, and the terms in which a row describes one.

use super::{ALL, Family, FlagKind};
use crate::schema::Versions;

macro_rules! field_names {
    ($($variant:ident = $name:literal,)*) => {
        /// The name of a field. What it holds depends on the kind of node: see [`FieldRow`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum DiField {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl DiField {
            /// Every name, each at the position that is its number.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The spelling.
            #[inline]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The one that is spelled `name`.
            #[allow(non_upper_case_globals)]
            pub fn from_name(name: &[u8]) -> Option<Self> {
                $(const $variant: &[u8] = $name.as_bytes();)*
                match name {
                    $($variant => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

field_names! {
    Align = "align",
    Allocated = "allocated",
    Annotations = "annotations",
    Apinotes = "apinotes",
    Arg = "arg",
    Associated = "associated",
    AtomGroup = "atomGroup",
    AtomRank = "atomRank",
    Attributes = "attributes",
    BaseType = "baseType",
    Bias = "bias",
    BitStride = "bitStride",
    Cc = "cc",
    Checksum = "checksum",
    Checksumkind = "checksumkind",
    Column = "column",
    ConfigMacros = "configMacros",
    ContainingType = "containingType",
    CoroSuspendIdx = "coroSuspendIdx",
    Count = "count",
    DataLocation = "dataLocation",
    DataSize = "dataSize",
    DebugBaseAddress = "debugBaseAddress",
    DebugInfoForProfiling = "debugInfoForProfiling",
    Declaration = "declaration",
    Defaulted = "defaulted",
    Denominator = "denominator",
    Dialect = "dialect",
    Directory = "directory",
    Discriminator = "discriminator",
    DwarfAddressSpace = "dwarfAddressSpace",
    DwoId = "dwoId",
    Elements = "elements",
    EmissionKind = "emissionKind",
    Encoding = "encoding",
    Entity = "entity",
    EnumKind = "enumKind",
    Enums = "enums",
    ExportSymbols = "exportSymbols",
    Expr = "expr",
    ExtraData = "extraData",
    Factor = "factor",
    File = "file",
    Filename = "filename",
    Flags = "flags",
    Getter = "getter",
    Globals = "globals",
    GnuPubnames = "gnuPubnames",
    Header = "header",
    Identifier = "identifier",
    Imports = "imports",
    IncludePath = "includePath",
    InlinedAt = "inlinedAt",
    IsArtificial = "isArtificial",
    IsDecl = "isDecl",
    IsDefinition = "isDefinition",
    IsImplicitCode = "isImplicitCode",
    IsLocal = "isLocal",
    IsOptimized = "isOptimized",
    IsUnsigned = "isUnsigned",
    Isysroot = "isysroot",
    KeyInstructions = "keyInstructions",
    Kind = "kind",
    Language = "language",
    Line = "line",
    LinkageName = "linkageName",
    LowerBound = "lowerBound",
    Macros = "macros",
    Name = "name",
    NameTableKind = "nameTableKind",
    Nodes = "nodes",
    NumExtraInhabitants = "num_extra_inhabitants",
    Numerator = "numerator",
    Offset = "offset",
    Operands = "operands",
    Producer = "producer",
    PtrAuthAuthenticatesNullValues = "ptrAuthAuthenticatesNullValues",
    PtrAuthExtraDiscriminator = "ptrAuthExtraDiscriminator",
    PtrAuthIsAddressDiscriminated = "ptrAuthIsAddressDiscriminated",
    PtrAuthIsaPointer = "ptrAuthIsaPointer",
    PtrAuthKey = "ptrAuthKey",
    RangesBaseAddress = "rangesBaseAddress",
    Rank = "rank",
    RetainedNodes = "retainedNodes",
    RetainedTypes = "retainedTypes",
    RuntimeLang = "runtimeLang",
    RuntimeVersion = "runtimeVersion",
    Scope = "scope",
    ScopeLine = "scopeLine",
    Sdk = "sdk",
    Setter = "setter",
    Size = "size",
    Source = "source",
    SourceLanguageName = "sourceLanguageName",
    SourceLanguageVersion = "sourceLanguageVersion",
    SpFlags = "spFlags",
    Specification = "specification",
    SplitDebugFilename = "splitDebugFilename",
    SplitDebugInlining = "splitDebugInlining",
    Stride = "stride",
    StringLength = "stringLength",
    StringLengthExpression = "stringLengthExpression",
    StringLocationExpression = "stringLocationExpression",
    Sysroot = "sysroot",
    Tag = "tag",
    TargetFuncName = "targetFuncName",
    TemplateParams = "templateParams",
    ThisAdjustment = "thisAdjustment",
    ThrownTypes = "thrownTypes",
    Type = "type",
    Types = "types",
    Unit = "unit",
    UpperBound = "upperBound",
    Value = "value",
    Var = "var",
    VirtualIndex = "virtualIndex",
    Virtuality = "virtuality",
    VtableHolder = "vtableHolder",
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Any metadata, or `null`.
    Node,
    /// A string. An empty one is the same as none.
    Text,
    /// `true` or `false`.
    Bool,
    /// A number from 0 to this one.
    Unsigned(u64),
    /// A number from the first to the second.
    Signed(i64, i64),
    /// Any number. Before LLVM 11 it has to fit 64 bits.
    Integer,
    /// A name, or its number.
    Named(Family),
    /// Flags and numbers with `|` between them.
    Flags(FlagKind),
}

/// When LLVM prints a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// Unless it is null or empty, or has its default.
    UnlessDefault,
    /// Whatever it holds.
    Always,
    /// If the node has it, even as 0, `false` or an empty string.
    WhenSet,
    /// Like `WhenSet`, and a number as the constant `i64 N`.
    AsConstant,
}

/// A field of one kind of node.
#[derive(Clone, Copy, Debug)]
pub struct FieldRow {
    /// Its name.
    pub name: DiField,
    /// What it holds.
    pub shape: Shape,
    /// The LLVMs that read it.
    pub versions: Versions,
    /// The LLVMs that read a node without it.
    pub optional: Versions,
    /// The LLVMs that take metadata in it.
    pub takes_metadata: Versions,
    /// The LLVMs that take `null`, or an empty string, in it.
    pub nullable: Versions,
    /// The number that it has when it is left out.
    pub default: u64,
    /// When it is printed.
    pub shown: Shown,
}

impl FieldRow {
    pub(super) const fn new(name: DiField, shape: Shape) -> Self {
        Self {
            name,
            shape,
            versions: ALL,
            optional: ALL,
            takes_metadata: Versions::NONE,
            nullable: ALL,
            default: 0,
            shown: Shown::UnlessDefault,
        }
    }

    pub(super) const fn within(self, versions: Versions) -> Self {
        Self { versions, ..self }
    }

    pub(super) const fn optional_in(self, optional: Versions) -> Self {
        Self { optional, ..self }
    }

    pub(super) const fn required(self) -> Self {
        self.optional_in(Versions::NONE)
    }

    pub(super) const fn or_node(mut self, versions: Versions) -> Self {
        self.takes_metadata = versions;
        self
    }

    pub(super) const fn nullable_in(self, nullable: Versions) -> Self {
        Self { nullable, ..self }
    }

    pub(super) const fn not_null(self) -> Self {
        self.nullable_in(Versions::NONE)
    }

    pub(super) const fn default(self, default: u64) -> Self {
        Self { default, ..self }
    }

    pub(super) const fn always(mut self) -> Self {
        self.shown = Shown::Always;
        self
    }

    pub(super) const fn when_set(mut self) -> Self {
        self.shown = Shown::WhenSet;
        self
    }

    pub(super) const fn shown_as_constant(mut self) -> Self {
        self.shown = Shown::AsConstant;
        self
    }
}
