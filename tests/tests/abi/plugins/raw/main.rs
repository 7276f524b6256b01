//! A plugin on the bare ABI, which can do what the SDK would not. `PERSONA` says how it starts.
#![allow(unsafe_code, reason = "it calls the ABI directly")]
#![allow(unsafe_op_in_unsafe_fn, reason = "nearly every line is such a call")]

mod monkey;

use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use abi_stable::StableAbi;
use passmill_abi::*;

/// Exported as a plugin in C would be. It still hands over layouts, as one in Rust does.
#[unsafe(export_name = "passmill_c_plugin_raw")]
pub static ENTRY: PluginEntry = PluginEntry { init, query };

struct Tables {
    read: ReadTable,
    edit: EditTable,
    build: BuildTable,
    attributes: AttributesTable,
    metadata: MetadataTable,
    meaning: MeaningTable,
    transform: TransformTable,
    instrument: InstrumentTable,
    retype: RetypeTable,
}

static TABLES: OnceLock<Tables> = OnceLock::new();
static REPORT: OnceLock<ReportTable> = OnceLock::new();

/// What a careless release might make of `passmill.report/1`.
mod changed {
    #[repr(C)]
    #[derive(abi_stable::StableAbi)]
    pub(crate) struct ReportTable {
        print: unsafe extern "C" fn(cx: *mut super::Context, text: super::Bytes, flush: u32),
    }
}

fn persona() -> String {
    std::env::var("PERSONA").unwrap_or_default()
}

fn bytes(text: &str) -> Bytes {
    Bytes::new(text.as_bytes())
}

fn layout<T: StableAbi>() -> *const c_void {
    ptr::from_ref(T::LAYOUT).cast()
}

unsafe fn ask<T: Table>(host: *const Host) -> T {
    *((*host).query)(host, bytes(T::NAME), Need::REQUIRED, layout::<T>()).cast()
}

unsafe extern "C" fn init(host: *const Host) -> Status {
    let report = REPORT.get_or_init(|| ask(host));
    let query = |name, need, layout| ((*host).query)(host, bytes(name), need, layout);
    let future = "passmill.telepathy/1";
    match &*persona() {
        // The first release had fewer tables than this host has.
        "older" => return Status::OK,
        "newer-optional" => assert!(query(future, Need::OPTIONAL, ptr::null()).is_null()),
        "newer-required" => _ = query(future, Need::REQUIRED, ptr::null()),
        "changed-table" => {
            _ = query(
                ReportTable::NAME,
                Need::OPTIONAL,
                layout::<changed::ReportTable>(),
            )
        }
        "hanging" => loop {
            std::thread::park();
        },
        "failing" => return Status::FAILED,
        "crashing" => (report.print)(
            std::hint::black_box(ptr::dangling_mut()),
            bytes("no context"),
        ),
        _ => {}
    }
    TABLES.get_or_init(|| Tables {
        read: ask(host),
        edit: ask(host),
        build: ask(host),
        attributes: ask(host),
        metadata: ask(host),
        meaning: ask(host),
        transform: ask(host),
        instrument: ask(host),
        retype: ask(host),
    });
    Status::OK
}

unsafe extern "C" fn query(name: Bytes) -> OfferedTable {
    static PASSES: PassesTable = PassesTable { describe };
    let is_offered = name.as_slice() == PassesTable::NAME.as_bytes() && persona() != "no-passes";
    OfferedTable {
        table: if is_offered {
            ptr::from_ref(&PASSES).cast()
        } else {
            ptr::null()
        },
        layout: match &*persona() {
            "changed-offer" => layout::<SetupTable>(),
            _ => layout::<PassesTable>(),
        },
    }
}

extern "C" fn describe() -> PluginInfo {
    let pass = |name, kind, run| PassInfo {
        name: bytes(name),
        kind,
        run: Some(run),
        ..PassInfo::default()
    };
    let mut passes = vec![
        pass(
            "hello",
            PassKind::MODULE,
            hello as unsafe extern "C" fn(_, _, _) -> _,
        ),
        pass("hoard", PassKind::MODULE, hoard),
        pass("tower", PassKind::MODULE, tower),
        pass("monkey", PassKind::MODULE, monkey::run),
        pass("function-monkey", PassKind::FUNCTION, monkey::run),
    ];
    match &*persona() {
        "bad-name" => passes[0].name = bytes("a,b"),
        "taken-name" => passes[0].name = bytes("stamp"),
        "built-in-name" => passes[0].name = bytes("gep-to-i8"),
        "repeated-name" => passes[0].name = bytes("hoard"),
        "unknown-kind" => passes[0].kind = PassKind(77),
        "unknown-flag" => passes[0].flags = PassFlags(1 << 20),
        _ => {}
    }
    let name = std::env::var("PLUGIN_NAME").unwrap_or("raw".to_owned());
    PluginInfo {
        name: bytes(name.leak()),
        version: bytes("1"),
        passes: PassList::new(passes.leak()),
    }
}

fn tables() -> &'static Tables {
    TABLES.get().expect("`init` has run")
}

unsafe extern "C" fn hello(cx: *mut Context, _: *const c_void, _: Handle) -> Status {
    (REPORT.get().expect("`init` has run").print)(cx, bytes("hello\n"));
    Status::OK
}

/// Keeps a handle from the first module that it sees, and uses it in all.
unsafe extern "C" fn hoard(cx: *mut Context, _: *const c_void, module: Handle) -> Status {
    static KEPT: AtomicU64 = AtomicU64::new(0);
    let function = (tables().read.item)(cx, module, Property::FUNCTIONS, 0);
    let _ = KEPT.compare_exchange(0, function.0, Ordering::Relaxed, Ordering::Relaxed);
    (tables().read.text)(cx, Handle(KEPT.load(Ordering::Relaxed)), Property::NAME);
    Status::OK
}

/// Builds a type that no module can hold, of the sort that `TOWER` names.
unsafe extern "C" fn tower(cx: *mut Context, _: *const c_void, _: Handle) -> Status {
    let make = |flags, members: &[Handle]| {
        let (kind, members) = (TypeKind::STRUCT, HandleList::new(members));
        (tables().build.make_type)(
            cx,
            &TypeDescription {
                kind,
                flags,
                members,
                ..Default::default()
            },
        )
    };
    let base = make(TypeFlags::NAMED, &[]);
    match &*std::env::var("TOWER").unwrap_or_default() {
        "deep" => _ = (0..10_000).fold(base, |ty, _| make(TypeFlags::NONE, &[ty])),
        "wide" => _ = (0..100).fold(base, |ty, _| make(TypeFlags::NONE, &[ty, ty])),
        _ => (tables().edit.set_list)(
            cx,
            base,
            Property::MEMBERS,
            HandleList::new(&[make(TypeFlags::NONE, &[base])]),
        ),
    }
    Status::OK
}
