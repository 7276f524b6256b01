//! One row for each kind of specialised node.

use super::DiField::{self, *};
use super::{ALL, Family, FieldRow, FlagKind, KindRow, Shape, Slot, between, since, until};
use crate::schema::Versions;

macro_rules! kinds {
    ($($variant:ident = $name:literal => $row:expr,)*) => {
        /// A kind of specialised node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum DiKind {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl DiKind {
            /// Every kind, each at the position that is its number.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The spelling, without the `!`.
            #[inline]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The kind that is spelled `name`.
            pub fn from_name(name: &[u8]) -> Option<Self> {
                match std::str::from_utf8(name).ok()? {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// What the schema knows of it.
            #[inline]
            pub fn row(self) -> &'static KindRow {
                &ROWS[self as usize]
            }
        }

        static ROWS: [KindRow; DiKind::ALL.len()] = [$($row,)*];
    };
}

kinds! {
    Location = "DILocation" => kind(7, ALL)
        .fields(&[
            unsigned32(Line).always(),
            column(),
            node(Scope).required().not_null(),
            node(InlinedAt),
            flag(IsImplicitCode).within(since(8)),
            unsigned64(AtomGroup).within(DiKind::ATOMS),
            unsigned(AtomRank, 0xff).within(DiKind::ATOMS),
        ])
        .record(&[
            at(Line), at(Column), (Slot::Direct(Scope), ALL), at(InlinedAt),
            from(8, IsImplicitCode), from(21, AtomGroup), from(21, AtomRank),
        ]),
    Expression = "DIExpression" => kind(29, ALL).head(&[(6, ALL)]).record(&[(Slot::Rest, ALL)]),
    ArgList = "DIArgList" => kind(46, since(13)),
    AssignId = "DIAssignID" => kind(47, since(16)).always_distinct(),
    Generic = "GenericDINode" => kind(12, ALL)
        .fields(&[named(Tag, Family::Tag).required().always(), text(Header), node(Operands)])
        .record(&[at(Tag), (Slot::Unused, ALL), at(Header), (Slot::Rest, ALL)]),
    GlobalVariableExpression = "DIGlobalVariableExpression" => kind(37, ALL)
        .fields(&[node(Var).required(), node(Expr).required()])
        .record(&[at(Var), at(Expr)]),
    Subrange = "DISubrange" => kind(13, ALL)
        .fields(&[
            signed(Count, -1, i64::MAX).or_node(ALL).not_null().optional_in(since(11)).when_set(),
            signed64(LowerBound).or_node(since(11)).when_set(),
            bound(UpperBound).within(since(11)),
            bound(Stride).within(since(11)),
        ])
        .head(&[(2, until(10)), (4, since(11))])
        .record(&[
            (Slot::Constant(Count), ALL),
            (Slot::Rotated(LowerBound), until(10)),
            (Slot::Constant(LowerBound), since(11)),
            (Slot::Constant(UpperBound), since(11)),
            (Slot::Constant(Stride), since(11)),
        ]),
    GenericSubrange = "DIGenericSubrange" => kind(45, since(12))
        .fields(&[bound(Count), bound(LowerBound), bound(UpperBound), bound(Stride)])
        .record(&[
            (Slot::Expression(Count), ALL),
            (Slot::Expression(LowerBound), ALL),
            (Slot::Expression(UpperBound), ALL),
            (Slot::Expression(Stride), ALL),
        ]),
    Enumerator = "DIEnumerator" => kind(14, ALL)
        .fields(&[text(Name).required().always(), integer(Value).required(), flag(IsUnsigned)])
        .head(&[(0, until(10)), (4, since(11))])
        .record(&[
            (Slot::HeadBit(IsUnsigned), ALL),
            (Slot::Rotated(Value), until(10)),
            (Slot::Width(Value), since(11)),
            at(Name),
            (Slot::Words(Value), since(11)),
        ]),
    BasicType = "DIBasicType" => kind(15, ALL)
        .fields(&[
            named(Tag, Family::Tag).default(gimli::DW_TAG_base_type.0 as u64),
            text(Name),
            node(Scope).within(since(23)),
            node(File).within(since(23)),
            unsigned32(Line).within(since(23)),
            size(Size),
            unsigned32(Align),
            unsigned32(DataSize).within(since(22)),
            named(Encoding, Family::Encoding),
            unsigned32(NumExtraInhabitants).within(since(20)),
            flags().within(since(8)),
        ])
        .sizes_bit(2)
        .record(&[
            at(Tag), at(Name), (Slot::Size(Size), ALL), at(Align), at(Encoding), from(8, Flags),
            from(20, NumExtraInhabitants), from(22, DataSize),
            from(23, File), from(23, Line), from(23, Scope),
        ])
        .operands(&[File, Scope]),
    FixedPointType = "DIFixedPointType" => kind(49, since(21))
        .fields(&[
            named(Tag, Family::Tag).default(gimli::DW_TAG_base_type.0 as u64),
            text(Name),
            node(Scope).within(since(23)),
            node(File).within(since(23)),
            unsigned32(Line).within(since(23)),
            size(Size),
            unsigned32(Align),
            named(Encoding, Family::Encoding),
            flags(),
            named(Kind, Family::FixedPoint).always(),
            signed64(Factor),
            integer(Numerator),
            integer(Denominator),
        ])
        .sizes_bit(2)
        .record(&[
            at(Tag), at(Name), (Slot::Size(Size), ALL), at(Align), at(Encoding), at(Flags),
            at(Kind), at(Factor),
            (Slot::CountedWords(Numerator), ALL), (Slot::CountedWords(Denominator), ALL),
            from(23, File), from(23, Line), from(23, Scope),
        ])
        .operands(&[File, Scope]),
    StringType = "DIStringType" => kind(41, since(12))
        .fields(&[
            named(Tag, Family::Tag).default(gimli::DW_TAG_string_type.0 as u64),
            text(Name),
            node(StringLength),
            node(StringLengthExpression),
            node(StringLocationExpression).within(since(14)),
            size(Size),
            unsigned32(Align),
            named(Encoding, Family::Encoding),
        ])
        .sizes_bit(2)
        .record(&[
            at(Tag), at(Name), at(StringLength), at(StringLengthExpression),
            from(14, StringLocationExpression), (Slot::Size(Size), ALL), at(Align), at(Encoding),
        ])
        .operands(&[Size]),
    DerivedType = "DIDerivedType" => kind(17, ALL)
        .fields(&[
            named(Tag, Family::Tag).required().always(),
            text(Name),
            node(Scope),
            node(File),
            unsigned32(Line),
            node(BaseType).required().always(),
            size(Size),
            unsigned32(Align),
            size(Offset),
            flags(),
            node(ExtraData),
            unsigned32(DwarfAddressSpace).default(u32::MAX as u64),
            node(Annotations).within(since(14)),
            unsigned(PtrAuthKey, 7).within(since(19)),
            flag(PtrAuthIsAddressDiscriminated).within(since(19)).when_set(),
            unsigned(PtrAuthExtraDiscriminator, 0xffff).within(since(19)),
            flag(PtrAuthIsaPointer).within(since(19)).when_set(),
            flag(PtrAuthAuthenticatesNullValues).within(since(19)).when_set(),
        ])
        .sizes_bit(2)
        .record(&[
            at(Tag), at(Name), at(File), at(Line), at(Scope), at(BaseType),
            (Slot::Size(Size), ALL), at(Align), (Slot::Size(Offset), ALL), at(Flags),
            at(ExtraData), (Slot::Successor(DwarfAddressSpace), ALL), from(14, Annotations),
            (Slot::PointerAuth, since(19)),
        ])
        .operands(&[File, Scope, Size, Offset]),
    SubrangeType = "DISubrangeType" => kind(48, since(21))
        .fields(&[
            text(Name),
            node(Scope),
            node(File),
            unsigned32(Line),
            size(Size),
            unsigned32(Align),
            flags(),
            node(BaseType).always(),
            bound(LowerBound).shown_as_constant(),
            bound(UpperBound).shown_as_constant(),
            bound(Stride).shown_as_constant(),
            bound(Bias).shown_as_constant(),
        ])
        .sizes_bit(2)
        .record(&[
            at(Name), at(File), at(Line), at(Scope), (Slot::Size(Size), ALL), at(Align), at(Flags),
            at(BaseType),
            (Slot::Constant(LowerBound), ALL), (Slot::Constant(UpperBound), ALL),
            (Slot::Constant(Stride), ALL), (Slot::Constant(Bias), ALL),
        ])
        .operands(&[File]),
    CompositeType = "DICompositeType" => kind(18, ALL)
        .fields(&[
            named(Tag, Family::Tag).required().always(),
            text(Name),
            node(Scope),
            node(File),
            unsigned32(Line),
            node(BaseType),
            size(Size),
            unsigned32(Align),
            size(Offset),
            unsigned32(NumExtraInhabitants).within(since(20)),
            flags(),
            node(Elements),
            named(RuntimeLang, Family::Language),
            node(VtableHolder),
            node(TemplateParams),
            text(Identifier),
            node(Discriminator),
            node(DataLocation).within(since(11)),
            node(Associated).within(since(12)),
            node(Allocated).within(since(12)),
            bound(Rank).within(since(12)),
            node(Annotations).within(since(14)),
            node(Specification).within(since(20)),
            named(EnumKind, Family::EnumKind).within(since(21)).default(u32::MAX as u64),
            node(BitStride).within(since(21)),
        ])
        .head(&[(2, ALL)])
        .sizes_bit(4)
        .record(&[
            at(Tag), at(Name), at(File), at(Line), at(Scope), at(BaseType),
            (Slot::Size(Size), ALL), at(Align), (Slot::Size(Offset), ALL), at(Flags), at(Elements),
            at(RuntimeLang), at(VtableHolder), at(TemplateParams), at(Identifier),
            at(Discriminator), from(11, DataLocation), from(12, Associated), from(12, Allocated),
            (Slot::Constant(Rank), since(12)), from(14, Annotations),
            from(20, NumExtraInhabitants), from(20, Specification), from(21, EnumKind),
            from(21, BitStride),
        ])
        .operands(&[File, Scope, Size, Offset]),
    SubroutineType = "DISubroutineType" => kind(19, ALL)
        .fields(&[flags(), named(Cc, Family::Convention), node(Types).required().always()])
        .head(&[(2, ALL)])
        .record(&[at(Flags), at(Types), at(Cc)]),
    File = "DIFile" => kind(16, ALL)
        .fields(&[
            text(Filename).required().always(),
            text(Directory).required().always(),
            named(Checksumkind, Family::Checksum),
            text(Checksum),
            text(Source).when_set(),
        ])
        .record(&[
            at(Filename), at(Directory), at(Checksumkind), at(Checksum),
            (Slot::Trailing(Source), ALL),
        ]),
    CompileUnit = "DICompileUnit" => kind(20, ALL)
        .always_distinct()
        .fields(&[
            named(Language, Family::Language).optional_in(since(22)).when_set(),
            named(SourceLanguageName, Family::LanguageName).within(since(22)).when_set(),
            unsigned32(SourceLanguageVersion).within(since(22)),
            node(File).required().not_null(),
            text(Producer),
            flag(IsOptimized).always(),
            text(Flags),
            unsigned32(RuntimeVersion).always(),
            text(SplitDebugFilename),
            named(EmissionKind, Family::Emission).always(),
            node(Enums),
            node(RetainedTypes),
            node(Globals),
            node(Imports),
            node(Macros),
            unsigned64(DwoId),
            flag(SplitDebugInlining).default(1),
            flag(DebugInfoForProfiling),
            flag(GnuPubnames).within(until(7)),
            named(NameTableKind, Family::NameTable).within(since(8)),
            flag(DebugBaseAddress).within(between(8, 10)),
            flag(RangesBaseAddress).within(since(11)),
            text(Sysroot).within(since(11)),
            text(Sdk).within(since(11)),
            named(Dialect, Family::Dialect).within(since(23)),
        ])
        .record(&[
            (Slot::Language, ALL), at(File), at(Producer), at(IsOptimized), at(Flags),
            at(RuntimeVersion), at(SplitDebugFilename), at(EmissionKind), at(Enums),
            at(RetainedTypes), (Slot::Unused, ALL), at(Globals), at(Imports), at(DwoId), at(Macros),
            at(SplitDebugInlining), at(DebugInfoForProfiling),
            (Slot::Plain(GnuPubnames), until(7)), from(8, NameTableKind),
            from(11, RangesBaseAddress), from(11, Sysroot), from(11, Sdk),
            from(22, SourceLanguageVersion), from(23, Dialect),
        ]),
    Subprogram = "DISubprogram" => kind(21, ALL)
        .fields(&[
            text(Name),
            text(LinkageName),
            node(Scope).always(),
            node(File),
            unsigned32(Line),
            node(Type).optional_in(until(22)).nullable_in(until(22)),
            flag(IsLocal).always(),
            flag(IsDefinition).default(1).always(),
            unsigned32(ScopeLine),
            node(ContainingType),
            named(Virtuality, Family::Virtuality),
            unsigned32(VirtualIndex).when_set(),
            signed(ThisAdjustment, i32::MIN as i64, i32::MAX as i64),
            flags(),
            field(SpFlags, Shape::Flags(FlagKind::Subprogram)).within(since(8)).always(),
            flag(IsOptimized).always(),
            node(Unit),
            node(TemplateParams),
            node(Declaration),
            node(RetainedNodes),
            node(ThrownTypes),
            node(Annotations).within(since(14)),
            text(TargetFuncName).within(since(15)),
            flag(KeyInstructions).within(since(21)),
        ])
        .head(&[(2, until(7)), (6, since(8))])
        .record(&[
            at(Scope), at(Name), at(LinkageName), at(File), at(Line), at(Type),
            (Slot::Plain(IsLocal), until(7)), (Slot::Plain(IsDefinition), until(7)),
            at(ScopeLine), at(ContainingType),
            (Slot::Plain(Virtuality), until(7)), from(8, SpFlags), at(VirtualIndex), at(Flags),
            (Slot::Plain(IsOptimized), until(7)), at(Unit), at(TemplateParams), at(Declaration),
            at(RetainedNodes), at(ThisAdjustment), at(ThrownTypes), from(14, Annotations),
            from(15, TargetFuncName), from(21, KeyInstructions),
        ])
        .operands(&[File, Scope, Type, Unit, Declaration, RetainedNodes]),
    LexicalBlock = "DILexicalBlock" => kind(22, ALL)
        .fields(&[node(Scope).required().not_null(), node(File), unsigned32(Line), column()])
        .record(&[at(Scope), at(File), at(Line), at(Column)])
        .operands(&[File]),
    LexicalBlockFile = "DILexicalBlockFile" => kind(23, ALL)
        .fields(&[
            node(Scope).required().not_null(),
            node(File),
            unsigned32(Discriminator).required().always(),
        ])
        .record(&[at(Scope), at(File), at(Discriminator)])
        .operands(&[File]),
    CommonBlock = "DICommonBlock" => kind(44, since(9))
        .fields(&[
            node(Scope).required().always(),
            node(Declaration).always(),
            text(Name),
            node(File),
            unsigned32(Line),
        ])
        .record(&[at(Scope), at(Declaration), at(Name), at(File), at(Line)]),
    Namespace = "DINamespace" => kind(24, ALL)
        .fields(&[text(Name), node(Scope).required().always(), flag(ExportSymbols)])
        .record(&[(Slot::HeadBit(ExportSymbols), ALL), at(Scope), at(Name)]),
    Module = "DIModule" => kind(32, ALL)
        .fields(&[
            node(Scope).required().always(),
            text(Name).required(),
            text(ConfigMacros),
            text(IncludePath),
            text(Isysroot).within(until(9)),
            text(Sysroot).within(between(10, 10)),
            text(Apinotes).within(since(11)),
            node(File).within(since(11)),
            unsigned32(Line).within(since(11)),
            flag(IsDecl).within(since(12)),
        ])
        .record(&[
            from(11, File), at(Scope), at(Name), at(ConfigMacros), at(IncludePath),
            (Slot::Plain(Isysroot), until(9)), (Slot::Plain(Sysroot), between(10, 10)),
            from(11, Apinotes), from(11, Line), from(12, IsDecl),
        ])
        .operands(&[File]),
    Macro = "DIMacro" => kind(33, ALL)
        .fields(&[
            named(Type, Family::Macro).required().always(),
            unsigned32(Line),
            text(Name).required(),
            text(Value),
        ])
        .record(&[at(Type), at(Line), at(Name), at(Value)]),
    MacroFile = "DIMacroFile" => kind(34, ALL)
        .fields(&[
            named(Type, Family::Macro).default(gimli::DW_MACINFO_start_file.0 as u64),
            unsigned32(Line),
            node(File).required().always(),
            node(Nodes),
        ])
        .record(&[at(Type), at(Line), at(File), at(Nodes)]),
    TemplateTypeParameter = "DITemplateTypeParameter" => kind(25, ALL)
        .fields(&[text(Name), node(Type).required().always(), flag(Defaulted).within(since(11))])
        .record(&[at(Name), at(Type), from(11, Defaulted)]),
    TemplateValueParameter = "DITemplateValueParameter" => kind(26, ALL)
        .fields(&[
            named(Tag, Family::Tag).default(gimli::DW_TAG_template_value_parameter.0 as u64),
            text(Name),
            node(Type),
            flag(Defaulted).within(since(11)),
            node(Value).required().always(),
        ])
        .record(&[at(Tag), at(Name), at(Type), from(11, Defaulted), at(Value)]),
    GlobalVariable = "DIGlobalVariable" => kind(27, ALL)
        .fields(&[
            text(Name).optional_in(since(15)).not_null(),
            text(LinkageName),
            node(Scope).always(),
            node(File),
            unsigned32(Line),
            node(Type),
            flag(IsLocal).always(),
            flag(IsDefinition).default(1).always(),
            node(Declaration),
            node(TemplateParams).within(since(8)),
            unsigned32(Align),
            node(Annotations).within(since(14)),
        ])
        .head(&[(2, until(7)), (4, since(8))])
        .record(&[
            at(Scope), at(Name), at(LinkageName), at(File), at(Line), at(Type), at(IsLocal),
            at(IsDefinition), (Slot::Unused, until(7)), at(Declaration), from(8, TemplateParams),
            at(Align), from(14, Annotations),
        ]),
    LocalVariable = "DILocalVariable" => kind(28, ALL)
        .fields(&[
            text(Name),
            unsigned(Arg, 0xffff),
            node(Scope).required().not_null(),
            node(File),
            unsigned32(Line),
            node(Type),
            flags(),
            unsigned32(Align),
            node(Annotations).within(since(14)),
        ])
        .head(&[(2, ALL)])
        .record(&[
            at(Scope), at(Name), at(File), at(Line), at(Type), at(Arg), at(Flags), at(Align),
            from(14, Annotations),
        ]),
    Label = "DILabel" => kind(40, ALL)
        .fields(&[
            node(Scope).required().not_null(),
            text(Name).required(),
            node(File).required(),
            unsigned32(Line).required(),
            column().within(since(21)),
            flag(IsArtificial).within(since(21)),
            unsigned64(CoroSuspendIdx).within(since(21)).default(u64::MAX),
        ])
        .record(&[
            (Slot::HeadBit(IsArtificial), since(21)), at(Scope), at(Name), at(File), at(Line),
            from(21, Column), from(21, CoroSuspendIdx),
        ]),
    ObjCProperty = "DIObjCProperty" => kind(30, ALL)
        .fields(&[
            text(Name),
            node(File),
            unsigned32(Line),
            text(Setter),
            text(Getter),
            unsigned32(Attributes),
            node(Type),
        ])
        .record(&[
            at(Name), at(File), at(Line),
            from(22, Setter), at(Getter), (Slot::Plain(Setter), until(21)),
            at(Attributes), at(Type),
        ]),
    ImportedEntity = "DIImportedEntity" => kind(31, ALL)
        .fields(&[
            named(Tag, Family::Tag).required().always(),
            text(Name),
            node(Scope).required().always(),
            node(Entity),
            node(File),
            unsigned32(Line),
            node(Elements).within(since(14)),
        ])
        .record(&[
            at(Tag), at(Scope), at(Entity), at(Line), at(Name), at(File), from(14, Elements),
        ]),
}

impl DiKind {
    /// The LLVMs whose verifier takes a subrange with neither a count nor an upper bound.
    pub const OPEN_SUBRANGES: Versions = since(19);

    /// The LLVMs whose locations have `atomGroup` and `atomRank`.
    pub const ATOMS: Versions = since(21);

    /// The LLVMs in which a subprogram, and not its unit, lists what it imports.
    pub const RETAINED_IMPORTS: Versions = since(17);

    /// The LLVMs in which it also lists its types and its static variables.
    pub const RETAINED_TYPES: Versions = since(23);

    /// The LLVMs whose verifier takes a node of this kind with this tag, if any does.
    pub fn tag_versions(self, tag: &str) -> Versions {
        match (self, tag.strip_prefix("DW_TAG_").unwrap_or(tag)) {
            (Self::BasicType, "string_type") => since(12),
            (Self::DerivedType, "set_type") => since(13),
            (Self::DerivedType, "immutable_type") | (Self::CompositeType, "namelist") => since(14),
            (Self::DerivedType, "variable") => since(18),
            (Self::DerivedType, "template_alias" | "LLVM_ptrauth_type") => since(19),
            (Self::CompositeType, "variant") => since(21),
            _ => ALL,
        }
    }

    /// The fields that hold a tuple of debug nodes, and nothing else.
    pub fn lists(self) -> &'static [DiField] {
        match self {
            Self::CompileUnit => &[Enums, RetainedTypes, Globals, Imports, Macros],
            Self::Subprogram => &[RetainedNodes],
            _ => &[],
        }
    }

    /// The kind whose record has this code.
    #[inline]
    pub fn from_bitcode(code: u32) -> Option<Self> {
        static BY_CODE: [Option<DiKind>; 64] = {
            let (mut table, mut position) = ([None; 64], 0);
            while position < ROWS.len() {
                table[ROWS[position].code as usize] = Some(DiKind::ALL[position]);
                position += 1;
            }
            table
        };
        *BY_CODE.get(code as usize)?
    }
}

const fn kind(code: u32, versions: Versions) -> KindRow {
    KindRow::new(code, versions)
}

const fn field(name: DiField, shape: Shape) -> FieldRow {
    FieldRow::new(name, shape)
}

const fn node(name: DiField) -> FieldRow {
    field(name, Shape::Node).or_node(ALL)
}

const fn text(name: DiField) -> FieldRow {
    field(name, Shape::Text)
}

const fn flag(name: DiField) -> FieldRow {
    field(name, Shape::Bool)
}

const fn named(name: DiField, family: Family) -> FieldRow {
    field(name, Shape::Named(family))
}

const fn flags() -> FieldRow {
    field(Flags, Shape::Flags(FlagKind::General))
}

const fn unsigned(name: DiField, largest: u64) -> FieldRow {
    field(name, Shape::Unsigned(largest))
}

const fn unsigned32(name: DiField) -> FieldRow {
    unsigned(name, u32::MAX as u64)
}

const fn unsigned64(name: DiField) -> FieldRow {
    unsigned(name, u64::MAX)
}

const fn signed(name: DiField, least: i64, largest: i64) -> FieldRow {
    field(name, Shape::Signed(least, largest))
}

const fn signed64(name: DiField) -> FieldRow {
    signed(name, i64::MIN, i64::MAX)
}

const fn integer(name: DiField) -> FieldRow {
    field(name, Shape::Integer).when_set()
}

const fn column() -> FieldRow {
    unsigned(Column, 0xffff)
}

const fn size(name: DiField) -> FieldRow {
    unsigned64(name).or_node(since(21))
}

const fn bound(name: DiField) -> FieldRow {
    signed64(name).or_node(ALL).when_set()
}

const fn at(name: DiField) -> (Slot, Versions) {
    (Slot::Plain(name), ALL)
}

const fn from(first: u32, name: DiField) -> (Slot, Versions) {
    (Slot::Plain(name), since(first))
}
