//! Passes that are as naive as a vendor's first one, and rely on the host to keep them right.

#[macro_use]
mod passes;

use passmill_api::prelude::*;
use passmill_api::scev::{Expander, ScalarEvolution};

passes! {
    function FunctionPass(Function) HookBlocks = "hook-blocks" hook_blocks;
    function FunctionPass(Function) TrackSlots = "track-slots" track_slots;
    function FunctionPass(Function) HookEnds = "hook-ends" hook_ends;
    function FunctionPass(Function) HookDefaults = "hook-defaults" hook_defaults;
    function FunctionPass(Function) GuardEnds = "guard-ends" guard_ends;
    function FunctionPass(Function) HookCompares = "hook-compares" hook_compares;
    function FunctionPass(Function) ReplaceFrees = "replace-frees" replace_frees;
    function FunctionPass(Function) MoveCalls = "move-calls" move_calls;
    function FunctionPass(Function) ExpandAtEnd = "expand-at-end" expand_at_end;
    function FunctionPass(Function) DropPoison = "drop-poison" drop_poison;
    function FunctionPass(Function) PrintGuarantees = "print-guarantees" print_guarantees;
    module ModulePass(Module) Import = "import" import;
    module ModulePass(Module) AddFunctions = "add-functions" add_functions;
    function FunctionPass(Function) PrintAccesses = "print-accesses" print_accesses;
    function FunctionPass(Function) CallHooks = "call-hooks" call_hooks;
    module ModulePass(Module) CallHooksOfModule = "call-hooks-of-module" call_hooks_of_module;
    => and Steps
}

fn hook(builder: Builder) {
    let hook = Module::current().declare_function("hook", Type::function(Type::void(), &[]));
    builder.call(hook.expect("`hook` is a function"), &[]);
}

fn terminators(function: Function) -> impl Iterator<Item = Instruction> {
    let terminators = function.blocks().into_iter().filter_map(Block::terminator);
    terminators.filter(|terminator| !terminator.is_pad())
}

fn hook_blocks(function: Function) {
    let places = function
        .blocks()
        .into_iter()
        .filter_map(Block::first_insertion_point);
    places.map(Builder::before).for_each(hook);
}

/// Stores to each stack slot a value that is computed at the start of the function.
fn track_slots(function: Function) {
    let mut slots = function.instructions();
    slots.retain(|instruction| instruction.opcode() == Opcode::ALLOCA);
    let entry = function.entry().expect("it is defined");
    let cookie = Builder::at_start(entry).freeze(Constant::i32(7));
    for slot in slots {
        Builder::after(slot).store(cookie, slot);
    }
}

fn hook_ends(function: Function) {
    terminators(function).map(Builder::before).for_each(hook);
}

/// Puts a hook on the default edge of each `switch`, unless that leads to a phi.
fn hook_defaults(function: Function) {
    for switch in terminators(function).filter(|it| it.opcode() == Opcode::SWITCH) {
        let target = switch.successors()[0];
        if target.phis().is_empty() {
            let middle = function.append_block("edge");
            hook(Builder::at_end(middle));
            Builder::at_end(middle).br(target);
            switch.set_successor(0, middle);
        }
    }
}

fn guard_ends(function: Function) {
    for terminator in terminators(function).collect::<Vec<_>>() {
        let then = util::if_then(Constant::bool(true), terminator);
        hook(Builder::before_terminator(then.expect("it is no pad")));
    }
}

fn hook_compares(function: Function) {
    let mut compares = function.instructions();
    compares.retain(|instruction| instruction.opcode() == Opcode::ICMP);
    if !compares.is_empty() {
        util::allow_side_effects([function]);
    }
    compares.into_iter().map(Builder::before).for_each(hook);
}

fn replace_frees(function: Function) {
    let calls = function
        .instructions()
        .into_iter()
        .filter_map(|it| it.as_call());
    for call in calls.filter(|call| call.callee().name() == "free") {
        hook(Builder::before(call));
        call.erase();
    }
}

/// Moves each instruction `%to.NAME` to the end of the block `%NAME`.
fn move_calls(function: Function) {
    for terminator in terminators(function) {
        let name = format!("to.{}", terminator.block().name());
        let mut instructions = function.instructions().into_iter();
        if let Some(call) = instructions.find(|it| it.name() == name.as_str()) {
            call.move_before(terminator);
        }
    }
}

/// Computes the square of the first argument for each terminator.
fn expand_at_end(function: Function) {
    let mut evolution = ScalarEvolution::new();
    let argument = evolution.of(function.arguments()[0]).expect("an integer");
    let square = evolution.mul(argument, argument);
    for terminator in terminators(function) {
        Expander::new(&mut evolution).expand(square, terminator);
    }
}

fn drop_poison(function: Function) {
    for instruction in function.instructions() {
        instruction.drop_assumptions(Assumptions::POISON);
    }
}

fn print_guarantees(function: Function) {
    for instruction in function.instructions() {
        report::print(format_args!(
            "{instruction}: {:?}.\n",
            instruction.guarantees()
        ));
    }
}

fn import(module: Module) {
    module.function("asked_for");
    transform::import_text(module, "define internal void @added() { ret void }");
    transform::import_text(
        module,
        "declare void @added()
        declare void @asked_for()
        declare void @unknown()
        declare void @other_type(i64)
        @variable = external global i32
        define void @runtime() {
            call void @added()
            call void @asked_for()
            call void @unknown()
            call void @other_type(i64 1)
            store i32 1, ptr @variable
            ret void
        }",
    );
}

/// Adds a constructor and a callback, and puts a wrapper in the place of `@wrapped`.
fn add_functions(module: Module) {
    let add = |name: &str, parameters: &[Type]| {
        let function = module.add_function(name, Type::function(Type::void(), parameters));
        Builder::at_end(function.append_block("")).ret_void();
        function
    };
    util::add_constructor(add("constructor", &[]), 101);
    module.add_variable("callbacks", add("callback", &[Type::int(32)]));
    if let Some(wrapped) = module.function("wrapped") {
        wrapped.set_name("wrapped.inner");
        add("wrapped", &wrapped.function_type().members());
    }
}

fn print_accesses(function: Function) {
    let instructions = function.instructions().into_iter();
    for instruction in instructions.filter(|it| it.may_instrument()) {
        let line: String = instruction.accesses().into_iter().map(describe).collect();
        if !line.is_empty() {
            report::print(format_args!("{line}\n"));
        }
    }
}

fn describe(access: Access) -> String {
    let words = [
        (access.reads, "read "),
        (access.writes, "write "),
        (access.is_volatile, "volatile "),
        (access.is_atomic, "atomic "),
    ];
    let words: String = words.iter().filter(|it| it.0).map(|it| it.1).collect();
    let extent = match access.extent {
        Extent::Value(ty) => ty.to_string(),
        Extent::Bytes(count) => format!("{} bytes", count.operand_text()),
        Extent::Lanes(lanes) => {
            let conditions = [lanes.mask].into_iter().chain(lanes.limit);
            let conditions: Vec<_> = conditions.map(|it| it.operand_text().to_string()).collect();
            let layout = match lanes.layout {
                LaneLayout::Strided(bytes) => format!("Every {}", bytes.operand_text()),
                layout => format!("{layout:?}"),
            };
            format!("{layout} {} by {}", lanes.vector, conditions.join(" "))
        }
        _ => "unknown".to_owned(),
    };
    let alignment = access.alignment.map(|bytes| format!(" align {bytes}"));
    format!(
        "{}: {words}{extent}{}; ",
        access.operand.index,
        alignment.unwrap_or_default()
    )
}

fn call_hooks(function: Function) {
    // So that the run has a header of its own function to merge.
    if function.linkage().is_local() {
        function.attributes().add(Attribute::keyword("noinline"));
    }
    let builder = Builder::before_terminator(function.entry().expect("it is defined"));
    for name in ["absent", "declared", "defined", "static"] {
        let hook = util::Hook::new(name, Type::function(Type::void(), &[Type::int(8)]))
            .with(Attribute::keyword("nounwind"))
            .with_on_parameter(0, Attribute::keyword("zeroext"));
        let zero = Constant::zero(Type::int(8));
        builder.call(hook.declare().expect("it fits"), &[zero.into()]);
    }
    let counter = Module::current().declare_variable("counter", Type::int(32));
    builder.store(Constant::i32(0), counter.expect("it fits"));
}

fn call_hooks_of_module(module: Module) {
    module.selected_functions().into_iter().for_each(call_hooks);
}

#[derive(serde::Deserialize)]
struct Steps {}

impl Pass for Steps {
    const NAME: &str = "steps";
    const SUMMARY: &str = "Works on the module before and after its runs";
}

fn helper_type() -> Type {
    Type::function(Type::void(), &[Type::pointer(0); 3])
}

fn set_stage(module: Module, stage: i32) {
    report::count("calls", 1);
    let stage = Metadata::Value(Constant::i32(stage).into());
    module.set_flag("stage", stage, FlagBehavior::Max);
}

impl FunctionPass for Steps {
    const BEFORE: Option<ModuleStep<Self>> = Some(|_, module| {
        let selected = module.selected_functions().len();
        report::print(format_args!("before: {selected} selected\n"));
        for name in ["helper", "from_before"] {
            let function = module.add_function(name, helper_type());
            function.set_linkage(Linkage::INTERNAL);
            Builder::at_end(function.append_block("")).ret_void();
        }
        set_stage(module, 1);
        Ok(())
    });

    const AFTER: Option<ModuleStep<Self>> = Some(|_, module| {
        let calls = module
            .declare_function("helper", helper_type())?
            .use_count();
        report::print(format_args!("after: {calls} calls\n"));
        module
            .function("from_before")
            .expect("it was added")
            .erase();
        set_stage(module, 2);
        Ok(())
    });

    fn run(&self, function: Function) -> Result {
        let module = Module::current();
        assert_eq!(module.flag("stage").and_then(|it| it.as_u64()), Some(1));
        report::print(format_args!("run: {}\n", function.name()));
        report::count("calls", 1);
        let [first, second] = ["same"; 2].map(|text| util::global_string(module, text));
        let own = module.add_variable("own", Constant::from_bytes("same\0"));
        own.set_linkage(Linkage::PRIVATE);
        own.set_read_only(true);
        let helper = module.declare_function("helper", helper_type())?;
        let builder = Builder::at_start(function.entry().expect("it is defined"));
        builder.call(helper, &[first.into(), second.into(), own.into()]);
        Ok(())
    }
}
