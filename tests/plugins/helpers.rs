//! One pass for each of the SDK's helpers, which uses it wherever it can. None changes what a
//! program prints, except that `add-globals` adds a first and a last line.

#[macro_use]
mod passes;

use passmill_api::prelude::*;
use passmill_api::util::{Random, SsaUpdater};

passes! {
    function FunctionPass(Function) SplitCritical = "split-critical" util::split_critical_edges;
    function FunctionPass(Function) SplitAll = "split-all" split_all;
    function FunctionPass(Function) Branch = "branch" branch;
    function FunctionPass(Function) Demote = "demote" demote;
    function FunctionPass(Function) DemoteEach = "demote-each" demote_each;
    function FunctionPass(Function) Promote = "promote" promote;
    function FunctionPass(Function) Expand = "expand" expand;
    function FunctionPass(Function) DeadCode = "dead-code" util::erase_dead_code;
    function FunctionPass(Function) EraseNamed = "erase-named" erase_named;
    function FunctionPass(Function) Unreachable = "unreachable" util::erase_unreachable_blocks;
    function FunctionPass(Function) Negate = "negate" negate;
    module ModulePass(Module) ExpandUsers = "expand-users" expand_users;
    module ModulePass(Module) AddGlobals = "add-globals" add_globals;
    module ModulePass(Module) Annotations = "annotations" print_annotations;
    module ModulePass(Module) AllowEffects = "allow-effects" allow_effects;
    module ModulePass(Module) Swap = "swap" swap;
}

fn split_all(function: Function) {
    for from in function.blocks() {
        for to in from.successors() {
            util::split_edge(from, to);
        }
    }
}

/// Branches before every instruction of a small function, and before some of a large one.
fn branch(function: Function) {
    let mut instructions = function.instructions();
    let mut random = Random::new(1).derive(function.name());
    random.shuffle(&mut instructions);
    for before in instructions.into_iter().take(40) {
        let condition = Constant::bool(random.chance(0.5));
        let arm = match random.chance(0.5) {
            true => util::if_then(condition, before),
            false => util::if_then_else(condition, before).map(|(then, _)| then),
        };
        match arm {
            // A program ends if it takes an arm that it should not.
            Ok(then) if condition.is_zero() => {
                let signature = Type::function(Type::void(), &[]);
                let trap = Module::current().declare_intrinsic("llvm.trap", &[], signature);
                Builder::before_terminator(then).call(trap, &[]);
            }
            Ok(_) => {}
            Err(error) => report::missed(before, error),
        }
    }
}

fn demote(function: Function) {
    if !util::demote_function(function) {
        return report::missed(function, "not demoted");
    }
    for instruction in function.instructions() {
        let is_local = |user: &Instruction| match instruction.is_terminator() {
            true => user.block().predecessors() == [instruction.block()],
            false => user.block() == instruction.block(),
        };
        let is_slot = instruction.opcode() == Opcode::ALLOCA;
        assert!(instruction.as_phi().is_none(), "{instruction}");
        assert!(
            is_slot || instruction.instruction_users().iter().all(is_local),
            "{instruction}"
        );
    }
}

fn demote_each(function: Function) {
    for instruction in function.instructions() {
        if instruction.is_live() && instruction.is_used() {
            util::demote_to_stack(instruction);
        }
    }
}

/// Turns the entry block's slots that are only loaded and stored into SSA values.
fn promote(function: Function) {
    let code = function.entry().into_iter().flat_map(Block::instructions);
    let slots: Vec<_> = code
        .filter(|slot| slot.opcode() == Opcode::ALLOCA)
        .collect();
    for slot in slots {
        let ty = slot.stored_type().expect("an alloca has a type");
        let is_plain = |access: &Instruction| match access.opcode() {
            _ if access.flags().contains(Flags::VOLATILE) => false,
            Opcode::LOAD => access.ty() == ty,
            Opcode::STORE => access.operand(0).ty() == ty && access.operand(0) != slot.into(),
            _ => false,
        };
        let accesses = slot.instruction_users();
        if !slot.flags().contains(Flags::SWIFT_ERROR) && accesses.iter().all(is_plain) {
            promote_slot(slot, ty, accesses);
        }
    }
}

fn promote_slot(slot: Instruction, ty: Type, accesses: Vec<Instruction>) {
    // Each access first becomes a `select` that copies its value, so none is erased too early.
    let copy =
        |value: Value, before| Builder::before(before).select(Constant::bool(true), value, value);
    let is_store = |access: &Instruction| access.opcode() == Opcode::STORE;
    let (stores, loads): (Vec<_>, Vec<_>) = accesses.into_iter().partition(is_store);
    let definitions: Vec<_> = stores.iter().map(|&s| copy(s.operand(0), s)).collect();
    let last_before = |end: Instruction| {
        let earlier = |d: &Instruction| d.block() == end.block() && d.precedes(end);
        let earlier = definitions.iter().copied().filter(earlier);
        earlier.reduce(|a, b| if a.precedes(b) { b } else { a })
    };

    let mut variable = SsaUpdater::new(ty, slot.name());
    for block in definitions.iter().map(|definition| definition.block()) {
        let last = block.terminator().and_then(last_before);
        variable.define(block, last.expect("the block has a definition"));
    }
    let mut copies = definitions.clone();
    for load in loads {
        let local = last_before(load).map(Value::from);
        let reader = copy(local.unwrap_or(Constant::poison(ty).into()), load);
        if local.is_none() {
            variable.rewrite(Use::new(reader, 1));
        }
        load.replace_with(reader);
        copies.push(reader);
    }
    Value::erase_all(stores.into_iter().chain([slot]));
    for copy in copies {
        let value = Some(copy.operand(1)).filter(|&value| value != copy.into());
        copy.replace_with(value.unwrap_or(Constant::poison(ty).into()));
    }
}

fn expand(function: Function) {
    let instructions = function.instructions().into_iter();
    instructions.for_each(util::expand_constant_expressions);
}

fn expand_users(module: Module) {
    let mut variables = module.variables();
    variables.retain(|variable| !variable.is_read_only());
    variables.into_iter().for_each(util::expand_constant_users);
}

fn erase_named(function: Function) {
    let instructions = function.instructions().into_iter();
    util::erase_if_dead(instructions.filter(|found| found.name().starts_with("seed")));
}

fn add_globals(module: Module) {
    let text = Type::pointer(module.global_space());
    let Ok(puts) = module.declare_function("puts", Type::function(Type::int(32), &[text])) else {
        return report::missed(module, "`puts` is something else");
    };
    let [first, last] = ["first", "last"].map(|word| {
        let function = module.add_function(word, Type::function(Type::void(), &[]));
        function.set_linkage(Linkage::INTERNAL);
        let builder = Builder::at_end(function.append_block(""));
        let string = util::global_string(module, word);
        assert_eq!(util::read_string(string), Some(word.into()));
        builder.call(puts, &[string.into()]);
        builder.ret_void();
        function
    });
    util::add_constructor(first, 101);
    util::add_destructor(last, 101);
    util::mark_used([first, last, first]);
    util::mark_used([last]);
    util::mark_compiler_used([last]);
}

/// Negates each float argument, and uses no result.
fn negate(function: Function) {
    let builder = Builder::at_start(function.blocks()[0]);
    for argument in function.arguments() {
        if argument.ty().scalar().is_float() {
            builder.fneg(argument);
        }
    }
}

fn print_annotations(module: Module) {
    let local = module.selected_functions().into_iter();
    let local = local.flat_map(util::local_annotations);
    for found in util::annotations(module).into_iter().chain(local) {
        let (subject, text) = (found.subject.operand_text(), found.text);
        report::print(format_args!(
            "{subject} {text} {}:{}\n",
            found.file, found.line
        ));
    }
}

fn allow_effects(module: Module) {
    util::allow_side_effects(module.function("counted"));
}

/// Exchanges the uses of `@left` and `@right`, which replacing one after the other could not.
fn swap(module: Module) {
    let declare = |name| module.declare_variable(name, Type::int(32));
    match (declare("left"), declare("right")) {
        (Ok(left), Ok(right)) => transform::map_constants([(left, right), (right, left)]),
        (Err(error), _) | (_, Err(error)) => report::missed(module, error),
    }
}
