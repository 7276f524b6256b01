//! Passes on the SDK that misbehave, or that put one part of the host to work.
#![allow(unsafe_code, reason = "it has an allocator, and crashes on purpose")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

use passmill_api::prelude::*;
use passmill_api::tracing;
use serde::Deserialize;

/// Hands out addresses that no other allocator could free, and cannot free theirs.
struct Offset;

const OFFSET: usize = 128;

#[global_allocator]
static ALLOCATOR: Offset = Offset;

// SAFETY: it is `System` with a prefix on each block, which keeps any alignment up to its length.
unsafe impl GlobalAlloc for Offset {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the block is longer than `OFFSET`.
        unsafe {
            let block = System.alloc(Layout::from_size_align_unchecked(
                layout.size() + OFFSET,
                OFFSET,
            ));
            block.write(0xA5);
            block.add(OFFSET)
        }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: this undoes `alloc`.
        unsafe {
            let block = address.sub(OFFSET);
            if block.read() != 0xA5 {
                std::process::abort();
            }
            System.dealloc(
                block,
                Layout::from_size_align_unchecked(layout.size() + OFFSET, OFFSET),
            );
        }
    }
}

macro_rules! pass {
    ($type:ident = $name:literal) => {
        impl Pass for $type {
            const NAME: &str = $name;
            const SUMMARY: &str = "For tests";
        }
    };
}

/// Goes wrong in the function `@victim`.
#[derive(Deserialize)]
struct Fault {
    how: How,
    #[serde(default, rename = "limits")]
    _limits: Vec<Limit>,
}
pass!(Fault = "fault");

#[derive(Deserialize)]
#[allow(dead_code, reason = "it is there to be refused")]
struct Limit {
    bytes: u32,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
enum How {
    Error,
    Panic,
    Segfault,
    SegfaultOnThread,
    Overflow,
    Abort,
    Exit,
    Stale,
    Trespass,
    Invalid,
    Hang,
}

#[allow(unconditional_recursion, reason = "that is its job")]
fn overflow(depth: u64) -> u64 {
    overflow(black_box([depth; 64])[7] + 1) + black_box(1)
}

fn segfault() {
    // SAFETY: there is none; the host is to report the crash.
    unsafe { black_box(std::ptr::dangling_mut::<u64>()).write_volatile(1) }
}

impl FunctionPass for Fault {
    fn run(&self, function: Function) -> Result {
        let first = function.instructions()[0];
        if function.name() != "victim" {
            first.set_name("touched");
            return Ok(());
        }
        match self.how {
            How::Error => return Err(Error::at(first, "out of luck")),
            How::Panic => panic!("out of {}", "luck"),
            How::Segfault => segfault(),
            How::SegfaultOnThread => _ = std::thread::spawn(segfault).join(),
            How::Overflow => _ = overflow(0),
            How::Abort => std::process::abort(),
            How::Exit => std::process::exit(0),
            How::Stale => {
                first.replace_with(Constant::poison(first.ty()));
                first.opcode();
            }
            How::Trespass => _ = Module::current().functions()[0].blocks(),
            How::Invalid => first.set_operand(0, Constant::f32(1.0)),
            How::Hang => loop {
                std::thread::park();
            },
        }
        Ok(())
    }
}

/// Adds one of everything that a function pass can add.
#[derive(Deserialize)]
struct Stamp {}
pass!(Stamp = "stamp");

impl FunctionPass for Stamp {
    fn run(&self, function: Function) -> Result {
        let (module, name) = (Module::current(), function.name());
        assert!(module.function("trace").is_none() && Type::find_structure("site").is_none());
        let site = Type::named_structure("site", Some(&[Type::pointer(0), Type::int(32)]));
        let trace =
            module.declare_function("trace", Type::function(Type::void(), &[Type::pointer(0)]))?;
        trace.attributes().add(Attribute::keyword("nounwind"));
        let text = util::global_string(module, &name);
        let record = module.add_variable(
            "site",
            Constant::aggregate(site, &[text, Constant::i32(name.len() as i32)]),
        );
        record.set_linkage(Linkage::INTERNAL);
        module.add_variable("unwanted", Constant::i32(0)).erase();

        let entry = function
            .entry()
            .and_then(Block::first_insertion_point)
            .expect("a body");
        let call =
            Builder::before(entry).call(trace, &[record.pointer_cast(Type::pointer(0)).into()]);
        let own = Node::distinct_tuple([Metadata::string(&name), trace.into()]);
        call.set_attachment(
            "stamp",
            Some(Node::tuple([
                own.into(),
                Node::tuple([Metadata::string("shared")]).into(),
            ])),
        );
        function
            .attributes()
            .add(Attribute::string("stamped", &name));
        function.set_attachment("stamp", Some(own));
        report::applied(call, "stamped");
        report::count("stamps", 1);
        report::print(format_args!("{name}\n"));
        Ok(())
    }
}

/// Replaces each variable called `old...` by a new one, asking about uses between the edits.
#[derive(Deserialize)]
struct Renew {}
pass!(Renew = "renew");

impl ModulePass for Renew {
    fn run(&self, module: Module) -> Result {
        for old in module
            .variables()
            .into_iter()
            .filter(|old| old.name().starts_with(b"old"))
        {
            let new = module.add_variable(
                [b"new", &old.name()[3..]].concat(),
                old.initializer().expect("a definition"),
            );
            new.set_linkage(old.linkage());
            let uses = old.use_count();
            assert!(!new.is_used());
            old.replace_uses(new);
            assert_eq!((old.use_count(), new.use_count()), (0, uses));
            old.erase();
            assert!(!old.is_live());
            report::count("uses", uses as u64);
        }
        Ok(())
    }
}

/// Knows no flag but `nuw` and `nsw`, as a plugin from long ago would, and so asks the host.
#[derive(Deserialize)]
struct Veteran {}
pass!(Veteran = "veteran");

impl FunctionPass for Veteran {
    fn run(&self, function: Function) -> Result {
        for instruction in function.instructions() {
            let seems_harmless = !instruction.flags().intersects(Flags::NUW | Flags::NSW);
            let is_harmless = || {
                instruction
                    .guarantees()
                    .contains(Guarantees::NO_POISON_ASSUMPTIONS)
            };
            report::count("surprises", (seems_harmless && !is_harmless()).into());
            instruction.drop_assumptions(Assumptions::POISON);
            assert!(is_harmless());
        }
        Ok(())
    }
}

/// Changes nothing, though it logs, makes things, and sets what is already so.
#[derive(Deserialize)]
struct Idle {}
pass!(Idle = "idle");

impl ModulePass for Idle {
    fn run(&self, module: Module) -> Result {
        tracing::info!(answer = 42, "a word from the guest");
        tracing::trace!("a whisper from the guest");
        Node::tuple([Constant::i64(12_345).into()]);
        for function in module.selected_functions() {
            function.set_linkage(function.linkage());
            function.set_name(function.name());
            function.attributes().set(function.attributes().all());
            for instruction in function.all_instructions() {
                instruction.set_operands(&instruction.operands());
                instruction.set_flags(instruction.flags());
                instruction.set_name(instruction.name());
                instruction.set_attachments(&instruction.attachments());
                instruction.set_debug_location(instruction.debug_location());
            }
        }
        Ok(())
    }
}

/// Prints each block's dominator, and then splits the entry block.
#[derive(Deserialize)]
struct Dominators {}
pass!(Dominators = "dominators");

impl FunctionPass for Dominators {
    fn run(&self, function: Function) -> Result {
        for block in function.blocks() {
            let dominator = block
                .dominator()
                .map(|dominator| dominator.name().to_string());
            report::print(format_args!(
                "{}<{} ",
                block.name(),
                dominator.unwrap_or_default()
            ));
        }
        report::print("\n");
        util::split_block(
            function
                .entry()
                .and_then(Block::terminator)
                .expect("a body"),
            "tail",
        );
        Ok(())
    }
}

/// Prints the call graph.
#[derive(Deserialize)]
struct Calls {}
pass!(Calls = "calls");

impl ModulePass for Calls {
    fn run(&self, module: Module) -> Result {
        let names = |all: Vec<Function>| all.iter().map(|f| f.name().to_string()).collect();
        for function in module.functions() {
            let [callees, callers]: [Vec<_>; 2] =
                [function.callees(), function.callers()].map(names);
            report::print(format_args!(
                "{}: calls [{}]{}, called by [{}]{}\n",
                function.name(),
                callees.join(" "),
                if function.calls_indirectly() {
                    " and more"
                } else {
                    ""
                },
                callers.join(" "),
                if function.is_address_taken() {
                    " and more"
                } else {
                    ""
                },
            ));
        }
        Ok(())
    }
}

export_plugin!(module Calls, function Fault, function Stamp, module Renew, function Veteran, module Idle, function Dominators);
