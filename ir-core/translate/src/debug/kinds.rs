//! What a kind of debug node needs beyond the rows of its fields.

use passmill_ir::DiField::{self, *};
use passmill_ir::schema::Feature;
use passmill_ir::schema::debug::{DiConstant, Family, FlagKind};
use passmill_ir::{DiKind, Md, MdField, MdKind, Str};

use super::fields::Draft;

/// Fields that changed only their name, oldest first.
const RENAMED: [(DiKind, [DiField; 2]); 2] = [
    (DiKind::CompileUnit, [DebugBaseAddress, RangesBaseAddress]),
    (DiKind::Module, [Isysroot, Sysroot]),
];

/// For a language that the target lacks, how its name starts, and the nearest that every LLVM has.
const LANGUAGES: [(&str, &str); 10] = [
    ("C_plus_plus", "C_plus_plus_14"),
    ("HIP", "C_plus_plus_14"),
    ("C17", "C11"),
    ("C23", "C11"),
    ("C", "C11"),
    ("Fortran", "Fortran08"),
    ("Ada", "Ada95"),
    ("Cobol", "Cobol85"),
    ("Pascal", "Pascal83"),
    ("OpenCL", "OpenCL"),
];

fn named(name: &str) -> Option<Md> {
    DiConstant::from_name(name.as_bytes()).map(Md::Named)
}

impl Draft<'_> {
    pub(super) fn fit_kind(&mut self) {
        if !self.route.has(self.kind.row().versions) {
            self.substitute();
        }
        self.fit_tag();
        if let Some((_, names)) = RENAMED.into_iter().find(|row| row.0 == self.kind)
            && let Some(own) = names.into_iter().find(|&name| self.reads(name))
            && let Some(value) = names.into_iter().find_map(|name| self.take(name))
        {
            self.set(own, value);
        }
        match self.kind {
            DiKind::CompileUnit => self.fit_unit(),
            DiKind::Subprogram => self.fit_subprogram(),
            DiKind::Subrange => self.fit_subrange(),
            DiKind::CompositeType => self.fit_composite(),
            DiKind::GlobalVariable => self.fit_variable(),
            DiKind::DerivedType
                if !self.route.has(Feature::RvalueAddressSpace)
                    && self.tag() == Some("DW_TAG_rvalue_reference_type") =>
            {
                self.omit(DwarfAddressSpace);
            }
            _ => {}
        }
    }

    fn requires(&self, name: DiField) -> bool {
        (self.kind.row().field(name)).is_some_and(|(_, row)| !self.route.has(row.optional))
    }

    fn tag(&self) -> Option<&'static str> {
        let number = self.number(Tag)?.try_into().ok()?;
        let newest = passmill_ir::schema::Versions::NEWEST;
        DiConstant::of(Family::Tag, number, newest).map(DiConstant::name)
    }

    fn set_tag(&mut self, name: &str) {
        self.set(Tag, named(name).expect("a tag of the schema"));
    }

    /// Gives a required field that has no value an empty one.
    fn allow_null(&mut self, name: DiField) {
        self.set(name, self.get(name).unwrap_or(Md::Null));
    }

    fn substitute(&mut self) {
        match self.kind {
            DiKind::GenericSubrange => self.change_kind(DiKind::Subrange),
            DiKind::FixedPointType => self.change_kind(DiKind::BasicType),
            DiKind::StringType => {
                self.change_kind(DiKind::BasicType);
                self.set_tag("DW_TAG_unspecified_type");
            }
            DiKind::SubrangeType => {
                self.change_kind(DiKind::DerivedType);
                self.set_tag("DW_TAG_typedef");
                self.allow_null(BaseType);
            }
            DiKind::CommonBlock => self.change_kind(DiKind::Namespace),
            _ => {}
        }
    }

    fn fit_tag(&mut self) {
        let Some(tag) = self
            .tag()
            .filter(|tag| !self.route.has(self.kind.tag_versions(tag)))
        else {
            return;
        };
        self.rewritten(tag);
        self.set_tag(match (self.kind, tag) {
            (DiKind::BasicType, _) => "DW_TAG_unspecified_type",
            (DiKind::CompositeType, _) => "DW_TAG_structure_type",
            (_, "DW_TAG_variable") => "DW_TAG_member",
            (_, "DW_TAG_immutable_type") => "DW_TAG_const_type",
            _ => "DW_TAG_typedef",
        });
    }

    fn fit_variable(&mut self) {
        // Nothing lists it any more, but another node may still name it.
        if self.get(Name).is_none() && self.requires(Name) {
            self.set(Name, Md::String(self.tables.intern("<unnamed>")));
        }
        if self.get(Type).is_none() && !self.route.has(Feature::UntypedExternalVariable) {
            let tag = MdField::new(Tag, named("DW_TAG_unspecified_type").unwrap_or(Md::Null));
            self.set(Type, self.new_node(DiKind::BasicType.into(), &[tag]));
            self.rewritten("DIGlobalVariable");
        }
    }

    fn fit_composite(&mut self) {
        if !self.route.has(Feature::ClassWithoutFile)
            && matches!(self.tag(), Some("DW_TAG_class_type" | "DW_TAG_union_type"))
        {
            let file = self.get(File).and_then(Md::as_node);
            let name = file.and_then(|it| self.tables.md_node(it).field(Filename));
            if name.is_none_or(|name| name == Md::String(Str::EMPTY)) {
                let unknown = Md::String(self.tables.intern("<unknown>"));
                let fields = [(Filename, unknown), (Directory, Md::String(Str::EMPTY))];
                let file = self.new_node(
                    DiKind::File.into(),
                    &fields.map(|(n, v)| MdField::new(n, v)),
                );
                self.set(File, file);
                self.rewritten("DICompositeType");
            }
        }
    }

    fn new_node(&self, kind: MdKind, fields: &[MdField]) -> Md {
        Md::Node(self.tables.create_md_node(kind, false, |_| fields.to_vec()))
    }

    fn fit_unit(&mut self) {
        if self.reads(NameTableKind) && self.take(GnuPubnames) == Some(Md::Bool(true)) {
            self.set(NameTableKind, named("GNU").unwrap_or(Md::Null));
        } else if self.reads(GnuPubnames) && self.get(NameTableKind) == named("GNU") {
            self.set(GnuPubnames, Md::Bool(true));
        }
        if let Some(Md::Named(kind)) = self.get(EmissionKind)
            && !self.route.has(kind.versions())
        {
            self.set(EmissionKind, named("LineTablesOnly").unwrap_or(Md::Null));
            self.rewritten(kind.name());
        }
        let language = match (self.get(Language), self.get(SourceLanguageName)) {
            (Some(Md::Named(name)), _) if !self.route.has(name.versions()) => Some(name),
            (_, Some(name)) if !self.reads(SourceLanguageName) => {
                self.set(Language, named("DW_LANG_C11").unwrap_or(Md::Null));
                let number = self.tables.md_number(name).unwrap_or(0) as u64;
                DiConstant::of(
                    Family::LanguageName,
                    number,
                    *self.route.from.versions().end(),
                )
            }
            _ => None,
        };
        let Some(language) = language else { return };
        let own = (language.name().trim_start_matches("DW_LANG_")).trim_start_matches("DW_LNAME_");
        let is_like = |start: &str| own == start || (start != "C" && own.starts_with(start));
        let nearest = LANGUAGES.iter().find(|row| is_like(row.0));
        if let Some(new) = named(&format!("DW_LANG_{}", nearest.map_or(own, |row| row.1))) {
            self.set(Language, new);
            self.rewritten(language.name());
        }
    }

    fn fit_subprogram(&mut self) {
        let (tables, llvm) = (self.tables, self.route.target());
        let (old_main, new_main, has_new_main) = FlagKind::MAIN_SUBPROGRAM;
        let flags = self
            .get(Flags)
            .and_then(|it| self.flags(FlagKind::General, it));
        let was_main =
            flags.is_some_and(|it| it.names().any(|name| name == "DIFlagMainSubprogram"));
        let stated = self.number(SpFlags).map(|bits| bits as u32);
        let flag = |name, default, bit: u32| self.number(name).unwrap_or(default) as u32 * bit;
        let mut bits = stated.unwrap_or_else(|| {
            flag(Virtuality, 0, 1) & FlagKind::VIRTUALITY
                | flag(IsLocal, 0, FlagKind::LOCAL)
                | flag(IsDefinition, 1, FlagKind::DEFINITION)
                | flag(IsOptimized, 0, FlagKind::OPTIMIZED)
        });
        if self.route.has(has_new_main) && was_main {
            bits |= new_main as u32;
        } else if !self.route.has(has_new_main) && bits & new_main as u32 != 0 {
            let kept =
                flags.and_then(|it| tables.md_number(self.fit_flags(FlagKind::General, it)?));
            let kept = kept.unwrap_or(0) as u32;
            self.set(
                Flags,
                tables.md_flags(FlagKind::General, kept | old_main as u32, llvm),
            );
        }
        if self.reads(SpFlags) && stated != Some(bits) {
            for name in [Virtuality, IsLocal, IsDefinition, IsOptimized] {
                self.take(name);
            }
            self.set(SpFlags, tables.md_flags(FlagKind::Subprogram, bits, llvm));
            self.rewritten("spFlags");
        } else if !self.reads(SpFlags) && self.take(SpFlags).is_some() {
            self.set(IsLocal, Md::Bool(bits & FlagKind::LOCAL != 0));
            self.set(IsDefinition, Md::Bool(bits & FlagKind::DEFINITION != 0));
            self.set(IsOptimized, Md::Bool(bits & FlagKind::OPTIMIZED != 0));
            if let virtuality @ 1.. = bits & FlagKind::VIRTUALITY {
                self.set(
                    Virtuality,
                    tables.md_named(Family::Virtuality, virtuality.into(), llvm),
                );
            }
            self.rewritten("spFlags");
        }
        if self.get(Type).is_none() && self.requires(Type) {
            let types = self.new_node(MdKind::Tuple, &[MdField::unnamed(Md::Null)]);
            let ty = self.new_node(DiKind::SubroutineType.into(), &[MdField::new(Types, types)]);
            self.set(Type, ty);
            self.rewritten("DISubprogram");
        }
    }

    /// A count of -1 is unknown.
    fn fit_subrange(&mut self) {
        let count = self.get(Count).and_then(Md::as_node);
        if count.is_some_and(|it| self.tables.md_node(it).is(DiKind::Expression))
            && !self.route.has(Feature::ExpressionCount)
        {
            self.take(Count);
        }
        let has_bound = self.get(UpperBound).is_some() && self.reads(UpperBound);
        if self.get(Count).is_none() && !has_bound && !self.route.has(DiKind::OPEN_SUBRANGES) {
            // Without a lower bound it would depend on the language.
            let bounds = self.number(LowerBound).zip(self.number(UpperBound));
            let count = bounds.map_or(-1, |(low, high)| {
                (high - low + 1).clamp(-1, i64::MAX.into())
            });
            self.set(Count, self.tables.md_integer(count));
            self.rewritten("DISubrange");
        }
    }
}
