//! The two spellings of each handle: a pointer to a named struct, and a target type.

use passmill_ir::{Tables, Type, TypeKind};

/// The `X` of `opencl.X_t`, with its target type and the parameters of that.
const SIMPLE: [(&str, &str, &[u32]); 7] = [
    ("clk_event", "spirv.DeviceEvent", &[]),
    ("event", "spirv.Event", &[]),
    ("pipe_ro", "spirv.Pipe", &[0]),
    ("pipe_wo", "spirv.Pipe", &[1]),
    ("queue", "spirv.Queue", &[]),
    ("reserve_id", "spirv.ReserveId", &[]),
    ("sampler", "spirv.Sampler", &[]),
];

/// The `X` of `opencl.imageX_ro_t`, with its `Dim`, `Depth`, `Arrayed` and `MS` in SPIR-V.
const IMAGES: [(&str, [u32; 4]); 12] = [
    ("1d", [0, 0, 0, 0]),
    ("1d_array", [0, 0, 1, 0]),
    ("1d_buffer", [5, 0, 0, 0]),
    ("2d", [1, 0, 0, 0]),
    ("2d_array", [1, 0, 1, 0]),
    ("2d_depth", [1, 1, 0, 0]),
    ("2d_array_depth", [1, 1, 1, 0]),
    ("2d_msaa", [1, 0, 0, 1]),
    ("2d_array_msaa", [1, 0, 1, 1]),
    ("2d_msaa_depth", [1, 1, 0, 1]),
    ("2d_array_msaa_depth", [1, 1, 1, 1]),
    ("3d", [2, 0, 0, 0]),
];

/// In the order of SPIR-V's numbers.
const ACCESSES: [&str; 3] = ["ro", "wo", "rw"];

/// How the name of a `spirv.` struct spells a type parameter.
const COMPONENTS: [(&str, Type); 12] = [
    ("void", Type::VOID),
    ("half", Type::HALF),
    ("float", Type::FLOAT),
    ("double", Type::DOUBLE),
    ("char", Type::I8),
    ("short", Type::I16),
    ("int", Type::I32),
    ("long", Type::I64),
    ("uchar", Type::I8),
    ("ushort", Type::I16),
    ("uint", Type::I32),
    ("ulong", Type::I64),
];

/// Each of OpenCL's structs, with its target type.
fn opencl_types() -> impl Iterator<Item = (String, &'static str, &'static [Type], Vec<u32>)> {
    let simple = SIMPLE
        .into_iter()
        .map(|(stem, target, ints)| (format!("opencl.{stem}_t"), target, &[][..], ints.to_vec()));
    let images = IMAGES.into_iter().flat_map(|(stem, shape)| {
        (0..).zip(ACCESSES).map(move |(number, access)| {
            // Whether it is sampled, and its format, are known only at run time.
            let ints = [&shape[..], &[0, 0, number]].concat();
            let name = format!("opencl.image{stem}_{access}_t");
            (name, "spirv.Image", &[Type::VOID][..], ints)
        })
    });
    simple.chain(images)
}

/// The name of the struct that a pointer points to, if that makes it a handle.
pub(super) fn handle_name(tables: &Tables, pointer: Type) -> Option<&str> {
    let pointee = (tables.pointee(pointer)).filter(|&it| tables.struct_body(it).is_none())?;
    let name = str::from_utf8(tables.bytes(tables.struct_name(pointee)?)).ok()?;
    (name.starts_with("opencl.") || name.starts_with("spirv.")).then_some(name)
}

/// The target type for `opencl.event_t.3`, `spirv.Sampler` or `spirv.Image._void_1_0_0_0_0_0_0`.
pub(super) fn target_type(tables: &Tables, mut name: &str) -> Option<Type> {
    while let Some((stem, _)) = (name.rsplit_once('.')).filter(|it| it.1.parse::<u64>().is_ok()) {
        name = stem;
    }
    let target = |name: &str, types: &[Type], ints: Vec<u32>| {
        tables.intern_type(TypeKind::Target {
            name: tables.intern(name),
            types: types.into(),
            ints: ints.into(),
        })
    };
    if name.starts_with("opencl.") {
        let (_, name, types, ints) = opencl_types().find(|row| row.0 == name)?;
        return Some(target(name, types, ints));
    }
    let (base, arguments) = name.split_once("._").unwrap_or((name, ""));
    let mut arguments = arguments.split_terminator('_').peekable();
    let component = |word: &&str| Some(COMPONENTS.iter().find(|row| row.0 == *word)?.1);
    let component = arguments.peek().and_then(component);
    let ints = arguments
        .skip(component.iter().len())
        .map(|it| it.parse().ok());
    let ints: Vec<u32> = ints.collect::<Option<_>>()?;
    let lacks_arguments =
        ints.is_empty() && matches!(base, "spirv.Image" | "spirv.SampledImage" | "spirv.Pipe");
    (!lacks_arguments).then(|| target(base, component.as_slice(), ints))
}

/// The struct that stands for a target type of SPIR-V, and the address space of pointers to it.
pub(super) fn struct_name(tables: &Tables, ty: Type) -> Option<(String, u32)> {
    let TypeKind::Target { name, types, ints } = tables.type_kind(ty) else {
        return None;
    };
    let name = str::from_utf8(tables.bytes(*name)).ok()?;
    let space = match name.strip_prefix("spirv.")? {
        // These describe types, and are no handles.
        "Type" | "Literal" | "IntegralConstant" | "Padding" | "Layout" => return None,
        "Event" | "DeviceEvent" | "Queue" | "ReserveId" => 0,
        kind if kind.starts_with("Avc") => 0,
        "Sampler" => 2,
        _ => 1,
    };
    let mut opencl = opencl_types();
    if let Some(row) = opencl.find(|row| (row.1, row.2, &row.3[..]) == (name, types, ints)) {
        return Some((row.0, space));
    }
    let component = |ty: &Type| Some(COMPONENTS.iter().find(|row| row.1 == *ty)?.0.to_string());
    let mut arguments: Vec<String> = types.iter().map(component).collect::<Option<_>>()?;
    arguments.extend(ints.iter().map(u32::to_string));
    Some(match arguments.is_empty() {
        true => (name.to_string(), space),
        false => (format!("{name}._{}", arguments.join("_")), space),
    })
}

/// The struct that a mangled name calls `ocl_clkevent` or `__spirv_Image__void_1_0_0_0_0_0_0`.
pub(in crate::pointers) fn mangled_struct_name(word: &str) -> Option<String> {
    if let Some(rest) = word.strip_prefix("__spirv_") {
        return Some(format!("spirv.{}", rest.replacen("__", "._", 1)));
    }
    let stem = match word.strip_prefix("ocl_")? {
        "clkevent" => "clk_event",
        "reserveid" => "reserve_id",
        // Its access is not mangled.
        "pipe" => return None,
        stem => stem,
    };
    Some(format!("opencl.{}_t", stem.trim_end_matches("_t")))
}
