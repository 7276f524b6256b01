//! Running a whole program.

use std::cell::RefCell;

use passmill_ir::data_layout::DataLayout;
use passmill_ir::{Module, Symbol, Tables};

use crate::machine::{Event, Identity, Machine, Scalars};
use crate::program::{Conduct, Home, Program, Side, Standing};
use crate::stop::{Result, Stop};
use crate::value::Scalar;
use crate::world::{Inputs, World};

/// What a program did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Execution {
    /// What it wrote to standard output.
    pub output: Vec<u8>,
    /// What `main` returned or `exit` was given, or why it stopped before.
    pub status: Result<u8, Stop>,
}

/// Runs the constructors and then `main`, with no arguments, for at most `steps` instructions.
///
/// Of what the module only declares, it can call the intrinsics and the modelled part of the C
/// library.
pub fn execute(module: &Module, steps: u64) -> Execution {
    let tables = &*module.tables;
    let standing = |symbol| match tables.is_declaration(symbol) {
        true => Standing {
            home: match tables.symbol(symbol).function() {
                Some(_) => Home::Own,
                None => Home::Unmodelled("a variable that is only declared"),
            },
            conduct: Conduct::Unknown,
        },
        false => Standing {
            home: Home::Own,
            conduct: Conduct::Runs,
        },
    };
    let layout = DataLayout::of_module(tables, None).unwrap_or_default();
    let inputs = Inputs::default();
    let world = RefCell::new(World::new(&inputs, &[], layout.is_big_endian()));
    let program = Program::new(module, Side::After, layout, None, standing);
    let mut machine = Machine::new(&program, &world, None, steps);
    let mut output = Vec::new();
    let status = run(&mut machine, &mut output);
    Execution { output, status }
}

fn run(machine: &mut Machine<'_>, output: &mut Vec<u8>) -> Result<u8> {
    let tables = machine.program.tables;
    let main = tables.find_symbol("main");
    let main = main.ok_or(Stop::Unmodelled("a program without `main`"))?;
    let status = |values: &[Scalar]| {
        let value = values.first().copied().unwrap_or_default();
        Ok(value.definite("ends with a status of poison")? as u8)
    };
    let mut returned = Scalars::new();
    for function in constructors(tables).into_iter().chain([main]) {
        let params = machine.program.callee(function)?.signature.params.iter();
        let zeros = params
            .flat_map(|it| &it.shape.leaves)
            .map(|_| Scalar::known(0));
        machine.start(function, zeros.collect(), None)?;
        returned = loop {
            match machine.run()? {
                Event::Return(values) => break values,
                Event::Output(None, text) => output.extend(text),
                Event::Call(call) if call.identity == Identity::Named(b"exit") => {
                    return status(&call.arguments);
                }
                Event::Call(_) | Event::Output(..) => {
                    return Err(Stop::Unmodelled("a function that is only declared"));
                }
                Event::Unwind(_) | Event::Trap => return Err(Stop::Unmodelled("a trap")),
            }
        };
    }
    status(&returned)
}

/// The functions of `llvm.global_ctors`, in the order in which they run.
fn constructors(tables: &Tables) -> Vec<Symbol> {
    let list = tables.find_symbol("llvm.global_ctors");
    let list = list.and_then(|list| tables.symbol(list).variable()?.initializer);
    let entry = |index| {
        let entry = tables.const_member(list?, index)?;
        let priority = tables.const_as_u64(tables.const_member(entry, 0)?)?;
        Some((
            priority,
            tables.const_as_symbol(tables.const_member(entry, 1)?)?,
        ))
    };
    let mut entries: Vec<_> = (0..).map_while(entry).collect();
    entries.sort_by_key(|&(priority, _)| priority);
    entries.into_iter().map(|(_, function)| function).collect()
}
