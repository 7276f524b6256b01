//! A declaration and a call for any row.

use passmill_ir::map::intrinsic_name;
use passmill_ir::schema::intrinsics::{Intrinsic, Overload, Shape};
use passmill_ir::text::Printer;
use passmill_ir::{Dialect, Module, Tables, Type};

pub(crate) fn tables_of(version: u32) -> Tables {
    *Module::new(Dialect::of_llvm(version)).tables
}

/// One instance of a row.
pub(crate) struct Sample {
    pub(crate) row: &'static Intrinsic,
    pub(crate) name: String,
    pub(crate) function_type: Type,
}

impl Sample {
    pub(crate) fn new(tables: &Tables, row: &'static Intrinsic) -> Self {
        let parts = |shape| match shape {
            Shape::Part(parts) => Some(u32::from(parts)),
            Shape::Struct(fields @ [first, ..]) if matches!(first.shape, Shape::Part(_)) => {
                Some(fields.len() as u32)
            }
            _ => None,
        };
        let mut shapes = row.params.iter().map(|slot| slot.shape).chain([row.result]);
        let lanes = 4 * shapes.find_map(parts).unwrap_or(1);
        let vector = |element| tables.vector_type(element, lanes, false);
        let pointer = |pointee| tables.pointer_to(pointee, 0);
        let choose = |kind| match kind {
            Overload::Type | Overload::Pointer => pointer(Type::I8),
            Overload::Int | Overload::ScalarInt => Type::I32,
            Overload::Float | Overload::ScalarFloat => Type::FLOAT,
            Overload::Vector | Overload::IntVector => vector(Type::I32),
            Overload::FloatVector => vector(Type::FLOAT),
            Overload::PointerVector | Overload::PointersToLanes => vector(pointer(Type::I32)),
            Overload::PointerToFirst => pointer(vector(Type::I32)),
            Overload::PointerToLane => pointer(Type::I32),
        };
        let overloads: Vec<_> = row.overload_kinds().map(choose).collect();
        let name = intrinsic_name(tables, format!("llvm.{}", row.name).as_bytes(), &overloads);
        Self {
            row,
            name: String::from_utf8(name).unwrap(),
            function_type: row.function_type(tables, &overloads).expect(row.name),
        }
    }

    pub(crate) fn declaration(&self, tables: &Tables) -> String {
        let ty = Printer::new(tables).ty(self.function_type);
        let (result, params) = ty.split_once(" (").unwrap();
        format!("declare {result} @{}({params}\n", self.name)
    }

    /// A function that calls it with constants.
    pub(crate) fn caller(&self, tables: &Tables) -> String {
        let printer = Printer::new(tables);
        let argument = |&ty: &Type| match ty {
            Type::METADATA => "metadata !{}".to_owned(),
            Type::TOKEN => "token none".to_owned(),
            _ if tables.int_width(ty).is_some() => format!("{} 1", printer.ty(ty)),
            _ => format!("{} zeroinitializer", printer.ty(ty)),
        };
        let params = &tables.signature(self.function_type).unwrap().params;
        let arguments: Vec<_> = params.iter().map(argument).collect();
        let (name, ty) = (&self.name, printer.ty(self.function_type));
        let call = format!("call {ty} @{name}({})", arguments.join(", "));
        format!("define void @call.{name}() {{\n  {call}\n  ret void\n}}\n")
    }
}
