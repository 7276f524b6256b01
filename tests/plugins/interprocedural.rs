//! Passes that outline code and change signatures wherever they can. None changes what a program
//! prints.

#[macro_use]
mod passes;

use passmill_api::prelude::*;
use passmill_api::transform::ValueMap;
use passmill_api::util::Random;

passes! {
    module ModulePass(Module) Outline = "outline" outline;
    module ModulePass(Module) Wrap = "wrap" wrap;
    module ModulePass(Module) ByReference = "by-reference" by_reference;
    module ModulePass(Module) ResultInMemory = "result-in-memory" result_in_memory;
    module ModulePass(Module) Groups = "groups" print_groups;
}

/// Outlines the blocks that a block dominates: of each named `region`, or else of a few.
fn outline(module: Module) {
    for function in module.selected_functions() {
        let mut roots = function.blocks();
        match roots.iter().any(|it| it.name().starts_with("region")) {
            true => roots.retain(|it| it.name().starts_with("region")),
            false => Random::new(1).derive(function.name()).shuffle(&mut roots),
        }
        for root in roots.into_iter().take(6) {
            let mut region = Vec::from_iter(root.is_live().then_some(root));
            let mut done = 0;
            while let Some(&block) = region.get(done) {
                let inner = block.dominated().into_iter();
                region.extend(inner.filter(|it| !it.name().starts_with("outside")));
                done += 1;
            }
            match transform::outline(&region, [&function.name(), &b".part"[..]].concat()) {
                Ok(_) => report::count("outlined", 1),
                Err(reason) => report::missed(function, reason),
            }
        }
    }
}

/// Moves each body to a new function, which the old one calls.
fn wrap(module: Module) {
    for outer in module.selected_functions() {
        let (ty, attributes) = (outer.function_type(), outer.attributes());
        let is_plain = |it: &Instruction| !it.flags().contains(Flags::MUST_TAIL);
        if ty.flags().contains(TypeFlags::VARIADIC)
            || attributes.has("presplitcoroutine")
            || !outer.instructions().iter().all(is_plain)
        {
            continue;
        }
        let inner = module.add_function([&outer.name(), &b".body"[..]].concat(), ty);
        inner.set_linkage(Linkage::INTERNAL);
        inner.set_personality(outer.personality());
        inner.attributes().set(attributes.all());
        let mut map = ValueMap::new();
        for (old, new) in outer.arguments().into_iter().zip(inner.arguments()) {
            map.insert(old, new);
        }
        transform::move_blocks(&outer.blocks(), &mut map, inner);
        let location = outer
            .attachment("dbg")
            .map(|it| Node::location(0, 0, it, None));
        let builder = Builder::at_end(outer.append_block("")).with_location(location);
        let arguments: Vec<Value> = outer.arguments().into_iter().map(Into::into).collect();
        let call = builder.call(inner, &arguments);
        match call.ty().is_void() {
            true => builder.ret_void(),
            false => builder.ret(call),
        };
    }
}

fn local_functions(module: Module) -> impl Iterator<Item = Function> {
    let functions = module.selected_functions().into_iter();
    functions.filter(|it| it.linkage().is_local())
}

/// A slot in the frame of the function that `call` is in.
fn slot_for(call: Call, ty: Type) -> Instruction {
    call.set_flags(call.flags().without(Flags::TAIL));
    util::stack_slot(call.function(), ty)
}

/// Passes each integer parameter in memory.
fn by_reference(module: Module) {
    for function in local_functions(module) {
        for position in 0..function.arguments().len() {
            let ty = function.argument(position).ty();
            if !ty.is_integer() {
                continue;
            }
            let pointer = ty.pointer_to(module.alloca_space());
            let added =
                transform::add_parameter(function, position + 1, pointer, |builder, call| {
                    let slot = slot_for(call, ty);
                    builder.store(call.operand(position), slot);
                    slot.into()
                });
            let changed = added.and_then(|added| {
                let old = function.argument(position);
                old.replace_uses(Builder::at_start(function.blocks()[0]).load(ty, added));
                util::allow_side_effects([function]);
                transform::remove_parameter(old)
            });
            match changed {
                Ok(()) => report::count("changed", 1),
                Err(reason) => report::missed(function, reason),
            }
        }
    }
}

/// Returns each result through a new first parameter.
fn result_in_memory(module: Module) {
    for function in local_functions(module).filter(|it| !it.result_type().is_void()) {
        let ty = function.result_type();
        let pointer = ty.pointer_to(module.alloca_space());
        let added = transform::add_parameter(function, 0, pointer, |_, it| slot_for(it, ty).into());
        let changed = added.and_then(|added| {
            util::allow_side_effects([function]);
            let store = |builder: &Builder, result: Option<Value>| {
                builder.store(result?, added);
                None
            };
            let load =
                |builder: &Builder, call: Call| Some(builder.load(ty, call.operand(0)).into());
            transform::change_result(function, Type::void(), store, load)
        });
        match changed {
            Ok(()) => report::count("changed", 1),
            Err(reason) => report::missed(function, reason),
        }
    }
}

fn print_groups(module: Module) {
    for group in util::bottom_up(module) {
        let note = if group.is_recursive { " recursive" } else { "" };
        report::print(format_args!("{:?}{note}\n", group.functions));
    }
}
