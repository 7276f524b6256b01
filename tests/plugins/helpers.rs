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
    function FunctionPass(Function) AddLatches = "add-latches" add_latches;
    function FunctionPass(Function) Negate = "negate" negate;
    module ModulePass(Module) ExpandUsers = "expand-users" expand_users;
    module ModulePass(Module) AddGlobals = "add-globals" add_globals;
    module ModulePass(Module) Annotations = "annotations" print_annotations;
    module ModulePass(Module) AllowEffects = "allow-effects" allow_effects;
    module ModulePass(Module) Swap = "swap" swap;
    module ModulePass(Module) ReplaceEach = "replace-each" replace_each;
    module ModulePass(Module) StirTable = "stir-table" stir_table;
    module ModulePass(Module) SetAttributes = "set-attributes" set_attributes;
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

/// Replaces the variables whose names start with `old` by new ones, one by one.
fn replace_each(module: Module) {
    for old in module.variables() {
        if let Some(contents) = old.initializer().filter(|_| old.name().starts_with("old")) {
            old.replace_uses(module.add_variable(old.name().with_suffix(".new"), contents));
            old.erase();
        }
    }
}

/// Replaces the members of a large table at random, and compares what the host says with a list.
fn stir_table(module: Module) {
    let fresh = || module.add_variable("old", Constant::i32(0));
    let whole = |members: &[Variable]| {
        let members: Vec<Constant> = members.iter().map(|&member| member.into()).collect();
        Constant::aggregate(Type::pointer(0).array_of(members.len() as u64), &members)
    };
    let mut members: Vec<Variable> = (0..300).map(|_| fresh()).collect();
    let (table, mut live) = (
        module.add_variable("stirred", whole(&members)),
        members.clone(),
    );
    let mut random = Random::new(1);
    for _ in 0..1000 {
        random.shuffle(&mut live);
        let (old, is_used) = (live[0], members.contains(&live[0]));
        if random.chance(0.05) {
            assert_eq!(old.is_used(), is_used);
        } else if random.chance(0.02) {
            assert_eq!(
                old.use_count(),
                members.iter().filter(|&&it| it == old).count()
            );
        } else if random.chance(0.02) {
            assert_eq!(table.initializer(), Some(whole(&members)));
        } else if !is_used && random.chance(0.8) {
            live.swap_remove(0).erase();
        } else {
            let new = if random.chance(0.3) { live[1] } else { fresh() };
            live.extend((new != live[1]).then_some(new));
            old.replace_uses(new);
            members
                .iter_mut()
                .filter(|it| **it == old)
                .for_each(|it| *it = new);
        }
    }
}

/// Reverses the attributes of each function, and gives each key a value, twice over.
fn set_attributes(module: Module) {
    for function in module.functions() {
        let mut all = function.attributes().all();
        all.reverse();
        let keys = all.iter().filter(|it| it.is_string()).map(|it| it.name());
        let keys: Vec<_> = keys.collect();
        let first = keys
            .iter()
            .take(2)
            .map(|key| Attribute::string(key, "first"));
        all.retain(|it| !it.is_string());
        all.extend(first.chain(keys.iter().map(|key| Attribute::string(key, "new"))));
        function.attributes().set(all);
    }
}

/// Makes two latches of each loop's one, which compilers have mostly merged. A coin picks between
/// them in each iteration, and the second has its own copy of each counter's increment.
fn add_latches(function: Function) {
    let module = Module::current();
    let backedges: Vec<(Block, Block)> = (function.loops().into_iter())
        .filter_map(|lp| Some((*lp.latches().first()?, lp.header())))
        .collect();
    for (latch, header) in backedges {
        let Some(first) = util::split_edge(latch, header) else {
            continue;
        };
        let branch = first.terminator().expect("a split edge has a branch");
        let second = first.insert_after("second");
        let back = Builder::at_end(second).br(header);
        back.set_debug_location(branch.debug_location());
        back.set_attachment("llvm.loop", branch.attachment("llvm.loop"));
        for phi in header.phis() {
            let next = phi
                .value_from(first)
                .expect("it has an entry for each edge");
            let step = next.as_operator().filter(|step| {
                matches!(step.opcode(), Opcode::ADD | Opcode::GEP) && step.operand(0) == phi.into()
            });
            let copy = step.map(|step| Builder::before(back).insert(step.operation()).into());
            phi.add_incoming(copy.unwrap_or(next), second);
        }
        let coin = module.add_variable("coin", Constant::bool(false));
        coin.set_linkage(Linkage::INTERNAL);
        let builder = Builder::before(branch);
        let side = builder.load(Type::int(1), coin);
        builder.store(
            builder.binary(Opcode::XOR, side, Constant::bool(true)),
            coin,
        );
        branch.set_operands(&[side.into(), header.into(), second.into()]);
    }
}
