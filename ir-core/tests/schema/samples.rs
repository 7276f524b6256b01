//! A small module for each row of the schema, with the LLVMs that the row says read it.

use passmill_ir::schema::{
    AttrShape, Carriers, Feature, NamedConvention, Places, TypeForm, Versions, layout_parts,
};
use passmill_ir::{AttrKind, Flags, FloatKind, Opcode, RmwOp};

pub(crate) type Sample = (String, Versions);

fn function(body: &str) -> String {
    let params = "i32 %i, float %x, double %d, i32* %p, <2 x i32> %v, i1 %c";
    format!("define void @f({params}) {{\nentry:\n{body}\nret void\n}}")
}

fn arguments(kind: AttrKind) -> &'static str {
    match kind.shape() {
        AttrShape::Flag | AttrShape::OptionalBytes | AttrShape::UnwindTable => "",
        AttrShape::Alignment => " 8",
        AttrShape::StackAlignment | AttrShape::Bytes => "(8)",
        AttrShape::Type => "(i32)",
        AttrShape::AllocSize => "(0,1)",
        AttrShape::VScaleRange => "(1,16)",
        AttrShape::AllocKind => "(\"alloc,zeroed\")",
        AttrShape::MemoryAccess => "(read, argmem: readwrite)",
        AttrShape::FloatClasses => "(nan pinf)",
        AttrShape::Captures => "(address, ret: address, provenance)",
        AttrShape::Range => "(i32 -1, 7)",
        AttrShape::Ranges => "((0, 2), (3, 4))",
        AttrShape::Denormals => "(dynamic, float: preservesign|ieee)",
    }
}

pub(crate) fn attributes() -> Vec<Sample> {
    let mut samples = Vec::new();
    for &kind in AttrKind::ALL {
        let attr = format!("{}{}", kind.keyword(), arguments(kind));
        let ty = match kind.carriers() {
            carriers if carriers.contains(Carriers::POINTER) => "i32*",
            carriers if carriers.contains(Carriers::INTS) => "i32",
            _ => "float",
        };
        for place in kind.places().iter() {
            let text = match (kind, place) {
                (AttrKind::Align | AttrKind::Preallocated, Places::FUNCTION) => continue,
                (AttrKind::Builtin, _) => {
                    format!("declare void @g()\n{}", function("call void @g() builtin"))
                }
                (AttrKind::OptNone, _) => "declare void @f() noinline optnone".to_owned(),
                (AttrKind::JumpTable, _) => "declare void @f() unnamed_addr jumptable".to_owned(),
                (AttrKind::ImmArg, _) => "declare void @llvm.x(i32 immarg)".to_owned(),
                (AttrKind::ElementType, _) => {
                    let callee = "i32* @llvm.preserve.array.access.index.p0i32.p0i32";
                    let call = format!("call {callee}(i32* {attr} %p, i32 0, i32 0)");
                    format!("declare {callee}(i32*, i32, i32)\n{}", function(&call))
                }
                (AttrKind::SwiftError, _) => "declare void @f(i8** swifterror)".to_owned(),
                (AttrKind::AllocAlign, _) => "declare void @f(i32 allocalign)".to_owned(),
                (AttrKind::Returned, _) => "declare i32 @f(i32 returned)".to_owned(),
                (_, Places::FUNCTION) => format!("declare i8* @f(i32, i32) {attr}"),
                (_, Places::RESULT) => format!("declare {attr} {ty} @f()"),
                _ => format!("declare void @f({ty} {attr})"),
            };
            samples.push((text, kind.versions_at(place) & kind.type_versions().0));
        }
        let (_, untyped) = kind.type_versions();
        if untyped != Versions::NONE {
            samples.push((format!("declare void @f(i32* {})", kind.keyword()), untyped));
        }
    }
    for (attr, first) in [
        ("uwtable(sync)", 15),
        ("memory(errnomem: write)", 21),
        ("memory(target_mem1: read)", 22),
        ("memory(read, target_mem: none)", 23),
    ] {
        samples.push((format!("declare void @f() {attr}"), Versions::since(first)));
    }
    samples.push((
        "declare void @f(i8* dead_on_return(4))".to_owned(),
        Versions::since(23),
    ));
    samples
}

pub(crate) fn conventions() -> Vec<Sample> {
    let sample = |named: &NamedConvention| {
        (
            format!(
                "declare {} void @f({})",
                named.keyword(),
                if *named == NamedConvention::X86Intr {
                    ""
                } else {
                    "i1"
                }
            ),
            named.versions(),
        )
    };
    NamedConvention::ALL.iter().map(sample).collect()
}

/// The operands of an instruction, if it can stand alone.
fn operands(opcode: Opcode) -> Option<&'static str> {
    use Opcode::*;
    Some(match opcode {
        _ if opcode.is_int_binary() => "i32 %i, %i",
        _ if opcode.is_float_binary() => "float %x, %x",
        FNeg | Freeze => "float %x",
        Trunc => "i32 %i to i8",
        ZExt | SExt => "i32 %i to i64",
        FpToUi | FpToSi | BitCast => "float %x to i32",
        UiToFp | SiToFp => "i32 %i to float",
        FpTrunc => "double %d to float",
        FpExt => "float %x to double",
        PtrToInt | PtrToAddr => "i32* %p to i64",
        IntToPtr => "i32 %i to i8*",
        AddrSpaceCast => "i32* %p to i32 addrspace(1)*",
        ICmp => "ult i32 %i, %i",
        FCmp => "olt float %x, %x",
        Select => "i1 %c, float %x, float %x",
        GetElementPtr => "i32, i32* %p, i32 %i",
        ExtractElement => "<2 x i32> %v, i32 %i",
        InsertElement => "<2 x i32> %v, i32 %i, i32 %i",
        ShuffleVector => "<2 x i32> %v, <2 x i32> %v, <2 x i32> zeroinitializer",
        _ => return None,
    })
}

/// The same as the operands of a constant expression that nothing folds.
fn constant_operands(operands: &str) -> String {
    let int = "ptrtoint (i32* @g to i32)";
    let constants = [
        ("%i", int.to_owned()),
        ("%x", format!("bitcast (i32 {int} to float)")),
        (
            "%d",
            "bitcast (i64 ptrtoint (i32* @g to i64) to double)".to_owned(),
        ),
        ("%p", "@g".to_owned()),
        (
            "%v",
            "bitcast (i64 ptrtoint (i32* @g to i64) to <2 x i32>)".to_owned(),
        ),
        ("%c", "ptrtoint (i32* @g to i1)".to_owned()),
    ];
    let typed = operands
        .replace(", %i", ", i32 %i")
        .replace(", %x", ", float %x");
    constants
        .iter()
        .fold(typed, |text, (name, value)| text.replace(name, value))
}

pub(crate) fn operations() -> Vec<Sample> {
    let mut samples = Vec::new();
    for (&opcode, operands) in Opcode::ALL
        .iter()
        .filter_map(|it| Some((it, operands(*it)?)))
    {
        let name = opcode.keyword();
        samples.push((function(&format!("{name} {operands}")), opcode.versions()));
        for flag in (opcode.allowed_flags() - (Flags::FAST - Flags::NSZ)).iter() {
            let text = function(&format!("{name} {} {operands}", flag.keyword().unwrap()));
            samples.push((text, opcode.versions() & flag.versions(opcode)));
        }
        let (predicate, operands) = match opcode {
            Opcode::ICmp | Opcode::FCmp => operands.split_at(4),
            _ => ("", operands),
        };
        let ty = match opcode {
            Opcode::Freeze => continue,
            Opcode::ICmp | Opcode::FCmp => "i1",
            Opcode::Select => "float",
            Opcode::GetElementPtr => "i32*",
            Opcode::ExtractElement => "i32",
            _ if opcode.is_cast() => operands.split_once(" to ").unwrap().1,
            _ => operands.split_once(" %").unwrap().0,
        };
        let constant = format!("{ty} {name} {predicate}({})", constant_operands(operands));
        samples.push((
            format!("@g = global i32 0\n@h = global {constant}"),
            opcode.constant_versions(),
        ));
    }
    for &op in RmwOp::ALL {
        let operands = if op.is_float() {
            "float* null, float %x"
        } else {
            "i32* %p, i32 %i"
        };
        samples.push((
            function(&format!("atomicrmw {} {operands} monotonic", op.keyword())),
            op.versions(),
        ));
    }
    let mut add = |body, versions| samples.push((function(body), versions));
    add(
        "br label %b\nb:\nphi nsz float [ %x, %entry ]",
        Flags::NSZ.versions(Opcode::Phi),
    );
    add(
        "callbr void asm \"\", \"\"() to label %b []\nb:",
        Opcode::CallBr.versions(),
    );
    add(
        "atomicrmw elementwise add <2 x i32>* null, <2 x i32> %v monotonic",
        Flags::ELEMENTWISE.versions(Opcode::AtomicRmw),
    );
    samples
}

pub(crate) fn types() -> Vec<Sample> {
    let floats = FloatKind::ALL
        .iter()
        .map(|kind| (kind.keyword(), kind.versions()));
    let others = [
        ("x86_mmx", TypeForm::X86Mmx.versions()),
        ("x86_amx", TypeForm::X86Amx.versions()),
        ("token", TypeForm::Token.versions()),
        ("b8", TypeForm::Byte.versions()),
        ("target(\"t\")", TypeForm::Target.versions()),
        ("<vscale x 2 x i8>", Feature::ScalableVectors.versions()),
        ("i8388609", Feature::HugeIntegers.versions()),
    ];
    let sample = |(ty, versions)| (format!("declare void @llvm.x({ty})"), versions);
    floats.chain(others).map(sample).collect()
}

/// `None` for a feature that every LLVM reads, though not with the same result.
fn feature(feature: Feature) -> Option<String> {
    use Feature::*;
    let update =
        |ty: &str, op: &str| function(&format!("atomicrmw {op} {ty}* null, {ty} undef monotonic"));
    let address = |constant: &str| format!("declare void @f()\n@g = global void ()* {constant}");
    let element = |range: [&str; 2]| {
        let [offsets, index] = range;
        format!(
            "@a = global [2 x i8] undef\n@g = global i8* getelementptr {offsets}([2 x i8], [2 x i8]* @a, i32 0, {index}i32 1)"
        )
    };
    Some(match feature {
        Poison => "@g = global i8 poison".into(),
        DsoLocalEquivalent => format!(
            "declare void @g()\n{}",
            function("call void dso_local_equivalent @g()")
        ),
        NoCfi => address("no_cfi @f"),
        Splat => "@g = global <2 x i8> splat (i8 1)".into(),
        PtrAuth => address("ptrauth (void ()* @f, i32 0)"),
        PtrAuthDeactivation => {
            address("ptrauth (void ()* @f, i32 0, i64 0, i8* null, void ()* @f)")
        }
        InRangeIndex => element(["", "inrange "]),
        InRangeOffsets => element(["inrange(0, 1) ", ""]),
        UnwindingAssembly => function("call void asm unwind \"\", \"\"()"),
        FunctionAddressSpace => "declare void @f() addrspace(1)".into(),
        Partition => "@g = global i8 0, partition \"p\"".into(),
        SanitizerKeywords => "@g = global i8 0, no_sanitize_address".into(),
        CodeModel => "@g = global i8 0, code_model \"large\"".into(),
        PreferredAlignment => "define void @f() prefalign(16) { ret void }".into(),
        AssemblyBlocks => "module asm(target_cpu: \"x\") \"a\" \"b\"".into(),
        ShortConstructors => {
            "@llvm.global_ctors = appending global [0 x { i32, void ()* }] zeroinitializer".into()
        }
        UndeclaredIntrinsics => function("call void @llvm.trap()"),
        HugeAlignment => "@g = global i8 0, align 1073741824".into(),
        AtomicAlignment => function("atomicrmw add i32* %p, i32 1 monotonic, align 2"),
        StrongerFailure => function("cmpxchg i32* %p, i32 0, i32 1 monotonic acquire"),
        FloatExchange => update("float", "xchg"),
        PointerExchange => update("i8*", "xchg"),
        FloatVectorUpdate => update("<2 x float>", "fadd"),
        IntVectorUpdate => update("<2 x i32>", "add"),
        AtomicVectorAccess => {
            function("store atomic <2 x i32> %v, <2 x i32>* null monotonic, align 8")
        }
        AllocaAnywhere => function("alloca i8, addrspace(1)"),
        AmdgpuGenericAlloca => format!(
            "target datalayout = \"e\"\ntarget triple = \"amdgcn\"\n{}",
            function("alloca i8")
        ),
        EmptyPhi => function("ret void\nb:\n%e = phi i8"),
        AlignOnAnyType => "declare align 8 void @f()".into(),
        DefinedVoid => "declare noundef void @f()".into(),
        NumberedLabels => function("br label %0\n0:"),
        NumberedParameters => "define void @f(i8 %0) { ret void }".into(),
        NoDuplicates => "$c = comdat noduplicates".into(),
        NoDeduplicate => "$c = comdat nodeduplicate".into(),
        FloatLiterals => {
            "@g = global [3 x float] [float 0.1, float +inf, float f0x3F333333]".into()
        }
        _ => return None,
    })
}

pub(crate) fn features() -> Vec<Sample> {
    let samples = Feature::ALL
        .iter()
        .filter_map(|&it| Some((feature(it)?, it.versions())));
    let layouts =
        layout_parts(b"Fi8-m:a-G1-m:l-pe1:64:64-p1(name):64:64-ve").map(|(part, versions)| {
            (
                format!("target datalayout = \"e-{}\"", part.escape_ascii()),
                versions,
            )
        });
    let in_node = (
        "!a = !{!0}\n!0 = !{i8 poison}".to_owned(),
        Feature::Poison.versions(),
    );
    samples.chain(layouts).chain([in_node]).collect()
}
