//! The data layout.

use passmill_ir::data_layout::{DataLayout, Size, is_sized};
use passmill_ir::text::parse_type;
use passmill_ir::{Dialect, Module, StructBody, Type};
use passmill_tests::{Llvm, Result, need};

use crate::parse;

const LAYOUTS: [&str; 5] = [
    "",
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    "e-m:e-p:32:32-f64:32:64-f80:32-n8:16:32-S128",
    "E-p:16:8-i16:8-i32:8-i64:8-f32:8-a:32:64-v64:32-v96:128",
    "e-p:64:64-p3:32:32-p7:160:256:256:32-i64:64-v16:16-v24:32-v48:64-n32:64-S32-A5-G1-ni:7",
];

fn random_type(random: &mut fastrand::Rng, depth: u32) -> String {
    let scalars = [
        "i1",
        "i8",
        "i16",
        "i24",
        "i32",
        "i64",
        "i65",
        "i256",
        "half",
        "float",
        "double",
        "x86_fp80",
        "fp128",
        "ptr",
        "ptr addrspace(3)",
        "ptr addrspace(7)",
    ];
    let scalar = random.choice(scalars).unwrap();
    let fields = |random: &mut fastrand::Rng| {
        (0..random.u32(..4))
            .map(|_| random_type(random, depth - 1))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match random.u32(..if depth == 0 { 2 } else { 6 }) {
        0 => scalar.to_owned(),
        1 => format!("<{} x {scalar}>", random.u32(1..9)),
        2 => format!("[{} x {}]", random.u32(..4), random_type(random, depth - 1)),
        3 => format!("<{{ {} }}>", fields(random)),
        _ => format!("{{ {} }}", fields(random)),
    }
}

/// LLVM fills in alignments as it reads, and folds a `getelementptr` to its offset.
#[test]
fn sizes_offsets_and_alignments_are_those_of_llvm() -> Result<()> {
    // Under the last layout, LLVM 12 takes no `alloca` in address space 0.
    for (version, layouts) in [(12, &LAYOUTS[..4]), (13, &LAYOUTS), (22, &LAYOUTS)] {
        let llvm = need!(Llvm::find(version));
        for (seed, text) in (0..).zip(layouts) {
            let mut random = fastrand::Rng::with_seed(seed);
            let tables = Module::new(Dialect::of_llvm(version)).tables;
            let layout = DataLayout::parse(text).unwrap();
            let mut source = format!("target datalayout = \"{text}\"\n");
            let (mut alignments, mut offsets) = (Vec::new(), Vec::new());
            for n in 0..150 {
                let name = random_type(&mut random, 2)
                    .replace("ptr addrspace(3)", "i8 addrspace(3)*")
                    .replace("ptr addrspace(7)", "i8 addrspace(7)*")
                    .replace("ptr", "i8*");
                let pair = format!("{{ i8, {name}, i8 }}");
                let (ty, pair_type) = (
                    parse_type(&tables, name.as_bytes()).unwrap(),
                    parse_type(&tables, pair.as_bytes()).unwrap(),
                );
                let address = |indices| {
                    format!(
                        "i64 ptrtoint (i8* getelementptr ({pair}, {pair}* null, {indices}) to i64)"
                    )
                };
                source += &format!(
                    "@o{n} = global {}\n@s{n} = global {}\n",
                    address("i32 0, i32 2"),
                    address("i32 1, i32 0")
                );
                source += &format!(
                    "define void @f{n}({name}* %p) optnone noinline {{\n%a = alloca {name}\n%l = load {name}, {name}* %p\nret void\n}}\n"
                );
                alignments.extend(
                    [
                        layout.preferred_align(&tables, ty),
                        layout.abi_align(&tables, ty),
                    ]
                    .map(|align| align.unwrap().bytes()),
                );
                offsets.extend(
                    [
                        layout.field_offset(&tables, pair_type, 2),
                        layout.alloc_size(&tables, pair_type),
                    ]
                    .map(|size| size.unwrap().min),
                );
            }
            let output = llvm.opt(&source, &["-passes=globalopt"]).unwrap();
            let numbers = |after: &str| {
                output
                    .lines()
                    .filter_map(|line| {
                        line.split_once(after)?
                            .1
                            .split([',', ' '])
                            .next()?
                            .parse()
                            .ok()
                    })
                    .collect::<Vec<u64>>()
            };
            assert_eq!(numbers(", align "), alignments, "LLVM {version}, {text}");
            assert_eq!(numbers("global i64 "), offsets, "LLVM {version}, {text}");
        }
    }
    Ok(())
}

#[test]
fn facts_about_the_target() {
    let layout = DataLayout::parse(LAYOUTS[4]).unwrap();
    assert_eq!(
        [0, 3, 7, 9].map(|space| layout.pointer_bits(space)),
        [64, 32, 160, 64]
    );
    assert_eq!([3, 7].map(|space| layout.index_bits(space)), [32, 32]);
    assert!(layout.is_non_integral(7) && !layout.is_non_integral(3) && !layout.is_big_endian());
    assert_eq!(
        (
            layout.alloca_address_space(),
            layout.global_address_space(),
            layout.program_address_space()
        ),
        (5, 1, 0)
    );
    assert_eq!(layout.native_int_widths(), [32, 64]);

    let newest = DataLayout::parse("pe200(cap):128:128:128:64").unwrap();
    assert!(newest.is_non_integral(200));
    assert_eq!(newest.named_address_space(b"cap"), Some(200));
    for wrong in [
        "e-",
        "q",
        "i32",
        "i32:24",
        "i32:64:32",
        "p:0:8",
        "ni:0",
        "G16777216",
        "m:?",
        "é",
    ] {
        assert!(DataLayout::parse(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_target_without_a_layout_has_no_sizes() {
    let assumed = DataLayout::parse("p:16:16").unwrap();
    let bits = |source, assumed| {
        DataLayout::of_module(&parse(source).tables, assumed).map(|layout| layout.pointer_bits(0))
    };
    assert_eq!(bits("", None), Some(64));
    assert_eq!(bits("target triple = \"i386\"", None), None);
    assert_eq!(bits("target triple = \"i386\"", Some(&assumed)), Some(16));
    assert_eq!(
        bits("target datalayout = \"p:32:32\"", Some(&assumed)),
        Some(32)
    );
}

#[test]
fn types_without_a_fixed_size() {
    let (layout, mut tables) = (
        DataLayout::default(),
        Module::new(Dialect::default()).tables,
    );
    let size =
        |text: &str| layout.alloc_size(&tables, parse_type(&tables, text.as_bytes()).unwrap());
    assert_eq!(
        size("[2 x <vscale x 4 x i32>]"),
        Some(Size {
            min: 32,
            scalable: true
        })
    );
    assert_eq!(size("{ i8, <vscale x 4 x i32> }"), None);
    assert_eq!(size("[4294967296 x [4294967296 x i8]]"), None);

    let named = tables.create_struct(b"S");
    let mut size_with = |field| {
        tables.set_struct_body(
            named,
            Some(StructBody {
                fields: [field].into(),
                packed: false,
            }),
        );
        (
            is_sized(&tables, named),
            layout.alloc_size(&tables, named).and_then(Size::fixed),
        )
    };
    assert_eq!(
        [Type::I8, named, Type::I32].map(&mut size_with),
        [(true, Some(1)), (false, None), (true, Some(4))]
    );
}

#[test]
fn deep_and_shared_types_need_neither_stack_nor_time() {
    let tables = Module::new(Dialect::default()).tables;
    let empty = (0..20_000).fold(tables.struct_type(&[], false), |inner, _| {
        tables.struct_type(&[inner, inner], false)
    });
    assert_eq!(
        DataLayout::default()
            .alloc_size(&tables, empty)
            .and_then(Size::fixed),
        Some(0)
    );
}

#[test]
fn vectors_can_be_aligned_as_their_elements() -> Result<()> {
    let source =
        "target datalayout = \"ve\"\ndefine void @f(ptr %p) {\nload <4 x i16>, ptr %p\nret void\n}";
    let ours = passmill_ir::text::to_bytes(&crate::parse(source));
    for text in [
        String::from_utf8(ours)?,
        need!(Llvm::find(23)).opt(source, &[])?,
    ] {
        assert!(text.contains("align 2"), "{text}");
    }
    Ok(())
}
