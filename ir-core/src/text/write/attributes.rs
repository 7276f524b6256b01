//! Attributes and calling conventions.

use super::remembered::Key;
use super::writer::Writer;
use crate::schema::{Access, AttrKind, AttrShape, Location, MemoryEffects, packed};
use crate::{Attr, AttrData, AttrSet, AttrValue, CallingConv, Str, Term};

impl Writer<'_> {
    /// Each attribute with a space in front.
    #[inline]
    pub(super) fn attrs(&mut self, set: AttrSet) -> &mut Self {
        if set == AttrSet::EMPTY {
            return self;
        }
        self.remember(Key::Attrs(set), |writer| {
            let attrs = writer.tables.attr_set(set).iter();
            attrs.fold(writer, |writer, &attr| writer.put(" ").attr(attr))
        })
    }

    /// ` #N`, or the attributes themselves if they have no group.
    #[inline]
    pub(super) fn function_attrs(&mut self, set: AttrSet) -> &mut Self {
        match self.numbering.group_number(set) {
            Some(number) => self.numbered(" #", number),
            None => self.attrs(set),
        }
    }

    pub(super) fn attr_group(&mut self, number: u32, set: AttrSet) {
        self.put("attributes #").number(number).put(" = {");
        for &attr in self.tables.attr_set(set) {
            match self.tables.attr(attr).kind() {
                Some(kind @ (AttrKind::Align | AttrKind::AlignStack)) => {
                    self.put(" ").put(kind.keyword()).put("=").attr_args(attr)
                }
                _ => self.put(" ").attr(attr),
            };
        }
        self.put(" }\n");
    }

    pub(super) fn attr(&mut self, attr: Attr) -> &mut Self {
        let dialect = self.tables.dialect;
        match self.tables.attr(attr) {
            &AttrData::String { key, value } => match value {
                Str::EMPTY => self.string(key),
                _ => self.string(key).put("=").string(value),
            },
            AttrData::Known(AttrKind::Align, _) => self.put("align ").attr_args(attr),
            AttrData::Known(kind, AttrValue::None) => self.put(kind.keyword()),
            AttrData::Known(kind, AttrValue::Type(_))
                if dialect.all_read(kind.type_versions().1)
                    && !dialect.all_read(kind.type_versions().0) =>
            {
                self.put(kind.keyword())
            }
            AttrData::Known(kind, _) => self.put(kind.keyword()).put("(").attr_args(attr).put(")"),
            AttrData::Unknown(name, terms) if terms.is_empty() => self.word(*name),
            AttrData::Unknown(name, _) => self.word(*name).put("(").attr_args(attr).put(")"),
        }
    }

    pub(super) fn attr_args(&mut self, attr: Attr) -> &mut Self {
        let (kind, value) = match self.tables.attr(attr) {
            AttrData::Known(kind, value) => (*kind, value),
            AttrData::Unknown(_, terms) => return self.list(terms, Self::term),
            AttrData::String { .. } => return self,
        };
        match value {
            AttrValue::None => self,
            &AttrValue::Number(number) => self.packed(kind.shape(), number),
            &AttrValue::Type(ty) => self.ty(ty),
            &AttrValue::Memory(effects) => self.memory(effects),
            AttrValue::Range(ty, bounds) => {
                let [low, high] = &**bounds;
                self.ty(*ty).put(format!(" {low}, {high}"))
            }
            AttrValue::Ranges(ranges) => self.list(ranges, |writer, &[low, high]| {
                writer.put("(").number(low).put(", ").number(high).put(")")
            }),
            AttrValue::Text(terms) => self.list(terms, Self::term),
        }
    }

    fn packed(&mut self, shape: AttrShape, number: u64) -> &mut Self {
        let (first, second) = packed::unpair(number);
        match shape {
            AttrShape::AllocSize if second == u32::MAX => self.number(first),
            AttrShape::AllocSize | AttrShape::VScaleRange => {
                self.number(first).put(",").number(second)
            }
            AttrShape::AllocKind => self
                .put("\"")
                .words(",", packed::ALLOC_KINDS, number)
                .put("\""),
            AttrShape::UnwindTable => self.put("sync"),
            AttrShape::FloatClasses => self.words(" ", packed::FLOAT_CLASSES, number),
            AttrShape::Captures => self.twice(number >> 4, ("ret: ", number & 15), Self::captured),
            AttrShape::Denormals => self.twice(number & 15, ("float: ", number >> 4), Self::modes),
            _ => self.number(number),
        }
    }

    fn words(&mut self, separator: &str, words: packed::Words, bits: u64) -> &mut Self {
        self.separated(separator, packed::words_of(words, bits), Self::put)
    }

    /// A general case, which goes unsaid if it is 0, and a special one if that differs.
    fn twice(
        &mut self,
        general: u64,
        (label, special): (&str, u64),
        print: fn(&mut Self, u64) -> &mut Self,
    ) -> &mut Self {
        if general == special {
            return print(self, general);
        }
        if general != 0 {
            print(self, general).put(", ");
        }
        print(self.put(label), special)
    }

    fn captured(&mut self, bits: u64) -> &mut Self {
        self.put_if(bits == 0, "none")
            .words(", ", packed::CAPTURES, bits)
    }

    fn modes(&mut self, bits: u64) -> &mut Self {
        let [results, operands] =
            [0, 2].map(|at| packed::DENORMAL_MODES[(bits >> at & 3) as usize]);
        self.put(results)
            .put_if(operands != results, "|")
            .put_if(operands != results, operands)
    }

    fn memory(&mut self, effects: MemoryEffects) -> &mut Self {
        let word = |access: Access| packed::ACCESSES[usize::from(access.bits())];
        let default = effects.at(Location::Other);
        let mut printed = MemoryEffects::everywhere(default);
        let mut is_first = default.is_empty() && effects != printed;
        self.put_if(!is_first, word(default));
        for &(label, locations, versions) in packed::LOCATIONS {
            let access = effects.at(locations[0]);
            let is_due = |&at: &Location| effects.at(at) == access && printed.at(at) != access;
            let is_readable = locations.len() == 1 || self.tables.dialect.all_read(versions);
            if is_readable && locations.iter().all(is_due) {
                printed = (locations.iter()).fold(printed, |all, &at| all.with(at, access));
                self.put_if(!std::mem::take(&mut is_first), ", ");
                self.put(label).put(": ").put(word(access));
            }
        }
        self
    }

    pub(super) fn term(&mut self, term: &Term) -> &mut Self {
        match term {
            Term::Int(value) => self.number(*value),
            Term::Word(word) => self.word(*word),
            Term::String(string) => self.string(*string),
            Term::Type(ty) => self.ty(*ty),
            Term::Labeled(label, term) => self.word(*label).put(": ").term(term),
            Term::List(terms) => self.put("(").list(terms, Self::term).put(")"),
            Term::Bracketed(terms) => self.put("[").list(terms, Self::term).put("]"),
            Term::Sequence(terms) => self.separated(" ", terms, Self::term),
        }
    }

    /// A calling convention with a space in front.
    #[inline]
    pub(super) fn calling_conv(&mut self, convention: CallingConv) -> &mut Self {
        match convention {
            CallingConv::C => self,
            CallingConv::Unknown(word) => self.put(" ").word(word),
            CallingConv::Number(number) => match convention.named() {
                Some(named) if self.tables.dialect.all_read(named.versions()) => {
                    self.put(" ").put(named.keyword())
                }
                _ => self.put(" cc").number(number),
            },
        }
    }
}
