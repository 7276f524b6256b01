//! Passes that hand the value mapper whatever a test asks for.

use passmill_api::opencl::OpenClType;
use passmill_api::prelude::*;
use passmill_api::transform::{self, ValueMap};
use serde::Deserialize;

macro_rules! pass {
    ($pass:ident, $name:literal, $summary:literal) => {
        impl Pass for $pass {
            const NAME: &str = $name;
            const SUMMARY: &str = $summary;
            const REQUIRED: bool = true;
        }
    };
}

#[derive(Deserialize)]
struct CloneFunctions {
    /// What replaces the first parameter.
    first: Option<i64>,
}
pass!(
    CloneFunctions,
    "clone-functions",
    "Adds NAME.copy for every function"
);

impl ModulePass for CloneFunctions {
    fn run(&self, module: Module) -> Result {
        for function in module.selected_functions() {
            let mut map = ValueMap::new();
            if let Some(number) = self.first {
                map.insert(function.argument(0), Constant::i32(number as i32));
            }
            transform::clone_function(function, function.name().with_suffix(".copy"), &mut map);
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct CloneBodies {}
pass!(
    CloneBodies,
    "clone-bodies",
    "Copies every function block by block into a new one"
);

impl ModulePass for CloneBodies {
    fn run(&self, module: Module) -> Result {
        for function in module.selected_functions() {
            let copy = module.add_function(
                function.name().with_suffix(".copy"),
                function.function_type(),
            );
            copy.set_personality(function.personality());
            let mut map = ValueMap::new();
            for (old, new) in function.arguments().into_iter().zip(copy.arguments()) {
                map.insert(old, new);
            }
            transform::clone_blocks(&function.blocks(), &mut map, copy);
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Repeat {}
pass!(
    Repeat,
    "repeat",
    "Does every addition twice more, each time on the last result"
);

impl FunctionPass for Repeat {
    fn run(&self, function: Function) -> Result {
        for add in function
            .instructions()
            .into_iter()
            .filter(|it| it.opcode() == Opcode::ADD)
        {
            let (builder, mut map, mut last) = (Builder::after(add), ValueMap::new(), add);
            for _ in 0..2 {
                map.insert(add.operand(0), last);
                last = transform::clone_instructions(&[add], &mut map, &builder)[0];
            }
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct MapStruct {
    from: String,
    to: String,
}
pass!(
    MapStruct,
    "map-struct",
    "Replaces one named struct by another"
);

impl ModulePass for MapStruct {
    fn run(&self, module: Module) -> Result {
        let [from, to] = [&self.from, &self.to].map(|name| Type::named_structure(name, None));
        transform::map_types(module, [(from, to)]);
        Ok(())
    }
}

#[derive(Deserialize)]
struct Import {
    file: String,
}
pass!(Import, "import", "Imports a file");

impl ModulePass for Import {
    fn run(&self, module: Module) -> Result {
        for symbol in transform::import_text(module, std::fs::read(&self.file)?) {
            report::print(format_args!("defined {}\n", symbol.operand_text()));
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct AskTwice {}
pass!(
    AskTwice,
    "ask-twice",
    "Gives every function two slots for each OpenCL type"
);

impl FunctionPass for AskTwice {
    fn run(&self, function: Function) -> Result {
        let builder = Builder::before(function.instructions()[0]);
        for ty in OpenClType::all() {
            assert_eq!(ty.structure(), ty.structure());
            builder.alloca(ty.pointer(1));
            builder.alloca(ty.pointer(1));
        }
        Ok(())
    }
}

export_plugin!(module CloneFunctions, module CloneBodies, function Repeat, module MapStruct, module Import, function AskTwice);
