//! The attributes that say how a function's code is compiled. Inlined code is compiled as its
//! caller says, so the two must agree, or the caller must take on the more careful setting.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use crate::effects::{AttrName, Attrs};
use crate::map::Obstacle;
use crate::map::code::intrinsic_called;
use crate::schema::packed::DENORMAL_MODES;
use crate::{
    Attr, AttrData, AttrKind, AttrList, AttrPlace, AttrValue, Body, Symbol, Tables, Type, TypeKind,
};

/// How the names start of those that change what code does, and must be the same.
const MODES: [&str; 5] = [
    "aarch64_",
    "amdgpu-dx10-clamp",
    "amdgpu-ieee",
    "strictfp",
    "use-soft-float",
];

/// The same for instrumentation, which an `alwaysinline` function leaves to its caller.
const CHECKS: [&str; 4] = [
    "disable_sanitizer_instrumentation",
    "safestack",
    "sanitize_",
    "shadowcallstack",
];

/// How the names start of restrictions, which the caller takes on.
const RESTRICTIONS: [&str; 8] = [
    "no-builtin",
    "no-jump-tables",
    "noimplicitfloat",
    "null-pointer-is-valid",
    "null_pointer_is_valid",
    "probe-stack",
    "speculative_load_hardening",
    "stack-probe-size",
];

/// Licences, which the caller keeps only if the callee has them too.
const LICENCES: [&str; 8] = [
    "approx-func-fp-math",
    "less-precise-fpmad",
    "min-legal-vector-width",
    "mustprogress",
    "no-infs-fp-math",
    "no-nans-fp-math",
    "no-signed-zeros-fp-math",
    "unsafe-fp-math",
];

/// Features that take away what a callee that does not name them may count on.
const BELOW_BASELINE: [&str; 6] = ["+soft-float", "-fp-armv8", "-neon", "-sse", "-sse2", "-x87"];

/// How the triples start on which no feature changes how a vector is passed.
const ONE_CONVENTION: [&str; 3] = ["amdgcn", "nvptx", "spir"];

/// The stack protectors, weakest first.
const PROTECTORS: [AttrKind; 3] = [AttrKind::Ssp, AttrKind::SspStrong, AttrKind::SspReq];

/// The attributes of a whole function.
#[derive(Clone, Copy)]
struct Settings<'a> {
    tables: &'a Tables,
    all: &'a [Attr],
}

impl<'a> Settings<'a> {
    fn of(tables: &'a Tables, list: AttrList) -> Self {
        let all = tables.attr_set(tables.attr_list(list).function);
        Self { tables, all }
    }

    fn name(self, attr: Attr) -> &'a [u8] {
        self.tables.attr(attr).name(self.tables)
    }

    /// A key's value. A keyword has an empty one.
    fn value(self, attr: Attr) -> &'a [u8] {
        match *self.tables.attr(attr) {
            AttrData::String { value, .. } => self.tables.bytes(value),
            AttrData::Known(..) | AttrData::Unknown(..) => b"",
        }
    }

    /// Those that are not switched off.
    fn enabled(self) -> impl DoubleEndedIterator<Item = Attr> {
        let all = self.all.iter().copied();
        all.filter(move |&attr| self.value(attr) != b"false")
    }

    fn get(self, name: impl AsRef<[u8]>) -> Option<&'a [u8]> {
        let found = self.enabled().rfind(|&it| self.name(it) == name.as_ref());
        found.map(|attr| self.value(attr))
    }

    fn is_among(self, attr: Attr, starts: &[&str]) -> bool {
        (starts.iter()).any(|start| self.name(attr).starts_with_str(start))
    }

    fn agrees_with(self, other: Self, starts: &[&str]) -> bool {
        // Some count only when they are written, and then also as "false".
        let chosen = |settings: Self| {
            let all = settings.all.iter().copied();
            let is_default = move |attr| {
                settings.name(attr) == b"use-soft-float" && settings.value(attr) == b"false"
            };
            all.filter(move |&attr| settings.is_among(attr, starts) && !is_default(attr))
        };
        chosen(self).all(|attr| other.all.contains(&attr))
            && chosen(other).all(|attr| self.all.contains(&attr))
    }

    /// The modes of results and of operands, for all floats and for `float`.
    fn denormals(self) -> [&'static str; 4] {
        let name = AttrName::Keyword(AttrKind::DenormalFpEnv.keyword().as_bytes());
        let found = Attrs::new(self.tables, self.all, AttrPlace::Function).find(name);
        let packed = match found.map(|attr| self.tables.attr(attr)) {
            Some(&AttrData::Known(_, AttrValue::Number(packed))) => packed as usize,
            _ => 0,
        };
        [0, 2, 4, 6].map(|shift| DENORMAL_MODES[packed >> shift & 3])
    }

    fn protector(self) -> Option<usize> {
        (PROTECTORS.iter()).rposition(|kind| self.get(kind.keyword()).is_some())
    }
}

/// Refuses a callee, whose body is `source`, that cannot be compiled as the caller is.
pub(super) fn check(
    tables: &Tables,
    caller: AttrList,
    callee: AttrList,
    source: &Body,
) -> Result<(), Obstacle> {
    let (ours, theirs) = (Settings::of(tables, caller), Settings::of(tables, callee));
    forbid!(
        theirs.get("coroutine.presplit").is_some(),
        "the callee is a coroutine that has not been split"
    );
    let own_state = ["aarch64_new_", "aarch64_pstate_za_new"];
    forbid!(
        theirs.enabled().any(|it| theirs.is_among(it, &own_state)),
        "the callee has a matrix state of its own"
    );
    if ours.all == theirs.all {
        return Ok(());
    }
    forbid!(
        !ours.agrees_with(theirs, &MODES),
        "the two functions differ in a mode of the processor, such as 'strictfp'"
    );
    forbid!(
        theirs.get("alwaysinline").is_none() && !ours.agrees_with(theirs, &CHECKS),
        "the two functions differ in their sanitizers"
    );
    let mut modes = ours.denormals().into_iter().zip(theirs.denormals());
    forbid!(
        modes.any(|(ours, theirs)| ours != theirs && theirs != "dynamic"),
        "the two functions treat denormal floats differently"
    );
    check_target(ours, theirs, source)
}

fn check_target(ours: Settings<'_>, theirs: Settings<'_>, source: &Body) -> Result<(), Obstacle> {
    let processor = theirs.get("target-cpu");
    forbid!(
        !matches!(processor, None | Some(b"generic" | b"x86-64"))
            && processor != ours.get("target-cpu"),
        "the callee is for another processor"
    );
    let [offered, needed] = [ours, theirs].map(|it| it.get("target-features").unwrap_or_default());
    if offered == needed && processor == ours.get("target-cpu") {
        return Ok(());
    }
    let [offered, needed] = [offered, needed].map(|it| FxHashSet::from_iter(it.split_str(",")));
    let is_met = |feature: &[u8]| match feature {
        [] => true,
        [b'-', name @ ..] => !offered.contains(&[b"+", name].concat()[..]),
        _ => offered.contains(feature),
    };
    let is_withheld =
        |it: &&str| offered.contains(it.as_bytes()) && !needed.contains(it.as_bytes());
    forbid!(
        !needed.iter().copied().all(is_met) || BELOW_BASELINE.iter().any(is_withheld),
        "the caller lacks a target feature of the callee"
    );
    let triple = ours.tables.header.triple.as_deref().unwrap_or_default();
    forbid!(
        !ONE_CONVENTION.iter().any(|it| triple.starts_with_str(it))
            && passes_wide_vectors(ours.tables, source),
        "the callee has a call whose vectors the caller's target features would pass differently"
    );
    Ok(())
}

/// Whether a call of a real function has a vector that needs more than the commonest registers.
fn passes_wide_vectors(tables: &Tables, body: &Body) -> bool {
    const REGISTER_BITS: u64 = 128;
    let is_wide = |ty: Type| match *tables.type_kind(ty) {
        TypeKind::Vector { len, element, .. } => {
            let float = tables
                .float_kind(element)
                .map(|kind| u64::from(kind.bits()));
            let bits = float.or(tables.int_width(element).map(u64::from));
            u64::from(len) * bits.unwrap_or(64) > REGISTER_BITS
        }
        _ => false,
    };
    let has_wide = |ty: Type| {
        let mut found = is_wide(ty);
        tables.for_each_inner_type(ty, |part| found |= is_wide(part));
        found
    };
    let mut calls = body.insts().filter(|&inst| {
        body.opcode(inst).is_call() && intrinsic_called(tables, body, inst).is_none()
    });
    calls.any(|call| {
        let args = body.call_args(tables, call).iter();
        let types = args.map(|&arg| body.value_type(tables, arg));
        types.chain([body.inst(call).ty]).any(has_wide)
    })
}

/// Makes the caller's header hold for the callee's code too.
pub(super) fn merge(tables: &mut Tables, caller: Symbol, callee: Symbol) {
    let header = |function| {
        tables
            .symbol(function)
            .function()
            .cloned()
            .unwrap_or_default()
    };
    let (mut ours, theirs) = (header(caller), header(callee));
    ours.personality = ours.personality.or(theirs.personality);
    ours.gc = ours.gc.or(theirs.gc);
    let attrs = merged(
        Settings::of(tables, ours.attrs),
        Settings::of(tables, theirs.attrs),
    );
    let attrs = tables.intern_attr_set(&attrs);
    ours.attrs = tables.with_attrs_at(ours.attrs, AttrPlace::Function, attrs);
    if let Some(header) = tables.symbol_mut(caller).function_mut() {
        *header = ours;
    }
}

fn merged(ours: Settings<'_>, theirs: Settings<'_>) -> Vec<Attr> {
    let tables = ours.tables;
    let mut kept = ours.all.to_vec();
    kept.retain(|&attr| {
        let (name, is_off) = (ours.name(attr), ours.value(attr) == b"false");
        is_off || !LICENCES.iter().any(|it| it.as_bytes() == name) || theirs.get(name).is_some()
    });
    // One that has no protector may be the code that sets the canary.
    let protector = ours.protector().and(theirs.protector());
    let protector = protector.filter(|&level| Some(level) > ours.protector());
    if protector.is_some() {
        kept.retain(|&attr| {
            !PROTECTORS
                .iter()
                .any(|&it| tables.attr(attr).kind() == Some(it))
        });
    }
    let mut attrs = Attrs::new(tables, &kept, AttrPlace::Function);
    if let Some(level) = protector {
        attrs.add(tables.intern_attr(PROTECTORS[level].into()));
    }
    let number = |text: &[u8]| text.to_str().ok()?.parse::<u64>().ok();
    for attr in theirs.enabled() {
        let (name, value) = (theirs.name(attr), theirs.value(attr));
        let is_wanted = match (name, ours.get(name)) {
            (b"min-legal-vector-width", Some(own)) => number(value) > number(own),
            (b"stack-probe-size", Some(own)) => number(value) < number(own),
            (_, own) => own.is_none() && theirs.is_among(attr, &RESTRICTIONS),
        };
        if is_wanted {
            attrs.add(attr);
        }
    }
    attrs.into_list()
}
