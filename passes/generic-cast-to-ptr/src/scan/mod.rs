//! Reads the module once: what each function and constant does with generic pointers, and what
//! it calls or contains.

mod bits;

use passmill_api::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builtins;
use crate::sources::{Cause, Reason};
use crate::target::{Space, Target};

/// Something that a function does, and so every group that it is in.
#[derive(Clone, Copy)]
pub(crate) enum Fact {
    MakesLocal,
    MakesPrivate,
    /// It loads a generic pointer, or the bits of one, from memory that other code may write,
    /// or it chooses among such bits.
    LoadsBits,
    /// Unknown code writes memory, or gives a result that may be stored.
    UnknownCodeWrites,
}

/// A defined function, a variable, or a constant that contains others.
#[derive(Default)]
pub(crate) struct Member {
    /// The first cause of each [`Fact`].
    pub(crate) facts: [Option<Cause>; 4],
    /// Whether an argument has a generic pointer in it, or bits that become one.
    pub(crate) takes_bits: bool,
    /// The functions that it calls, and the variables and constants that it uses.
    pub(crate) reaches: Vec<usize>,
}

/// The members, by their index.
pub(crate) struct Graph {
    pub(crate) members: Vec<Member>,
    pub(crate) indices: FxHashMap<Value, usize>,
}

impl Graph {
    pub(crate) fn scan(module: Module, target: Target) -> Graph {
        let mut scanner = Scanner {
            target,
            graph: Graph {
                members: Vec::new(),
                indices: FxHashMap::default(),
            },
            pending: Vec::new(),
            holds_generic: FxHashMap::default(),
            is_known: FxHashMap::default(),
            followed: FxHashSet::default(),
            followed_results: FxHashSet::default(),
            is_closed_slot: FxHashMap::default(),
        };
        for function in module
            .functions()
            .into_iter()
            .filter(|function| !function.is_declaration())
        {
            scanner.function(function);
        }
        while let Some((index, constant, finder)) = scanner.pending.pop() {
            scanner.constant(
                Site {
                    index,
                    value: finder,
                },
                constant,
            );
        }
        scanner.graph
    }
}

/// The member that is being read, and the instruction or argument to name in a remark.
#[derive(Clone, Copy)]
struct Site {
    index: usize,
    value: Value,
}

struct Scanner {
    target: Target,
    graph: Graph,
    /// Constants to read, each with the first instruction that led to it.
    pending: Vec<(usize, Constant, Value)>,
    holds_generic: FxHashMap<Type, bool>,
    is_known: FxHashMap<Function, bool>,
    /// The values, and the functions' results, whose bits have been followed.
    followed: FxHashSet<Value>,
    followed_results: FxHashSet<Function>,
    /// Whether an alloca is only loaded from and stored to.
    is_closed_slot: FxHashMap<Instruction, bool>,
}

impl Scanner {
    fn index(&mut self, value: Value) -> usize {
        *self.graph.indices.entry(value).or_insert_with(|| {
            self.graph.members.push(Member::default());
            self.graph.members.len() - 1
        })
    }

    fn note(&mut self, site: Site, fact: Fact, reason: Reason) {
        self.graph.members[site.index].facts[fact as usize].get_or_insert(Cause {
            at: site.value,
            reason,
        });
    }

    /// Notes a generic pointer that is made from `space`, or from who knows where.
    fn source(&mut self, site: Site, space: Option<Space>, reason: Reason) {
        if matches!(space, None | Some(Space::Local)) {
            self.note(site, Fact::MakesLocal, reason);
        }
        if matches!(space, None | Some(Space::Private)) {
            self.note(site, Fact::MakesPrivate, reason);
        }
    }

    fn cast_to_generic(&mut self, site: Site, from: Type) {
        let space = self.target.space_of(from);
        self.source(site, space, space.map_or(Reason::ForeignCast, Reason::Cast));
    }

    /// Notes an address that may become a generic pointer by way of an integer.
    fn cast_to_integer(&mut self, site: Site, from: Type) {
        let space = self.target.space_of(from);
        if let Some(space @ (Space::Local | Space::Private)) = space {
            self.source(site, Some(space), Reason::Cast(space));
        }
    }

    fn function(&mut self, function: Function) {
        let index = self.index(function.into());
        for argument in function.arguments() {
            if is_generic_stack_slot(argument.into(), self.target) {
                self.source(
                    Site {
                        index,
                        value: argument.into(),
                    },
                    Some(Space::Private),
                    Reason::StackSlot,
                );
            } else if self.holds_generic(argument.ty()) {
                self.graph.members[index].takes_bits = true;
            }
        }
        for instruction in function.instructions() {
            self.instruction(
                Site {
                    index,
                    value: instruction.into(),
                },
                instruction,
            );
        }
    }

    fn instruction(&mut self, site: Site, instruction: Instruction) {
        for operand in instruction.operands() {
            self.uses(site, operand);
        }
        let ty = instruction.ty();
        if let Some(call) = instruction.as_call() {
            self.call(site, call);
        } else if self.holds_generic(ty) {
            match instruction.opcode() {
                Opcode::ADDR_SPACE_CAST => self.cast_to_generic(site, instruction.operand(0).ty()),
                Opcode::ALLOCA => self.source(site, Some(Space::Private), Reason::StackSlot),
                // A value of a byte type becomes a pointer by `bitcast`.
                Opcode::INT_TO_PTR | Opcode::BITCAST => self.follow_bits(instruction.into()),
                // An offset from null is an integer turned into a pointer.
                Opcode::GEP
                    if (instruction.operand(0).as_constant()).is_some_and(Constant::is_zero) =>
                {
                    self.follow_bits(instruction.into());
                }
                _ if instruction.may_read() => self.follow_bits(instruction.into()),
                _ => {}
            }
        }
    }

    fn call(&mut self, site: Site, call: Call) {
        let is_known = match call.callee().as_function() {
            Some(callee) if callee.is_declaration() => self.is_known(callee),
            Some(callee) => {
                let index = self.index(callee.into());
                self.graph.members[site.index].reaches.push(index);
                // Under typed pointers, this call would go through a cast.
                if callee.function_type() != call.function_type() {
                    return self.source(site, None, Reason::IndirectCall);
                }
                if !callee.is_interposable() {
                    return;
                }
                self.is_known(callee)
            }
            None if is_assembly(call.callee()) => false,
            None => return self.source(site, None, Reason::IndirectCall),
        };
        let returns_generic = self.holds_generic(call.ty());
        if is_known {
            if returns_generic {
                self.built_in_result(site, call);
            }
        } else if returns_generic {
            self.source(site, None, Reason::UnknownResult);
        } else if call.may_write() {
            self.note(site, Fact::UnknownCodeWrites, Reason::UnknownWrite);
        } else if call.is_used() {
            self.note(site, Fact::UnknownCodeWrites, Reason::UnknownResult);
        }
    }

    /// A built-in that returns a generic pointer may cast one, load one, make one of an integer or expose the stack.
    fn built_in_result(&mut self, site: Site, call: Call) {
        const STACK_INTRINSICS: [&str; 4] = [
            "llvm.stacksave",
            "llvm.frameaddress",
            "llvm.addressofreturnaddress",
            "llvm.sponentry",
        ];
        let name = call.callee().name();
        if STACK_INTRINSICS
            .iter()
            .any(|prefix| name.starts_with(prefix))
        {
            self.source(site, Some(Space::Private), Reason::StackSlot);
        }
        for ty in call.arguments().into_iter().map(Value::ty) {
            if ty.scalar().is_pointer() && !self.target.is_generic(ty) {
                self.cast_to_generic(site, ty);
            }
        }
        // Clang declares `__to_private` with no attributes, and on nvptx its result is generic.
        if name != "__to_private" {
            self.follow_bits(call.into());
        }
    }

    /// Follows an operand that may lead to a cast. A function's address leads to none.
    fn uses(&mut self, site: Site, operand: Value) {
        let Some(constant) = operand.as_constant() else {
            return;
        };
        let is_leaf = matches!(
            constant.constant_kind(),
            ConstantKind::INTEGER | ConstantKind::FLOAT | ConstantKind::ZERO | ConstantKind::BYTES
        );
        if is_leaf || operand.kind() == Kind::FUNCTION {
            return;
        }
        let known_members = self.graph.members.len();
        let index = self.index(operand);
        if index == known_members {
            self.pending.push((index, constant, site.value));
        }
        self.graph.members[site.index].reaches.push(index);
    }

    fn constant(&mut self, site: Site, constant: Constant) {
        let parts = match constant.as_symbol() {
            Some(symbol) => symbol.initializer().into_iter().map(Value::from).collect(),
            None => constant.operands(),
        };
        if constant.as_operator_with(Opcode::ADDR_SPACE_CAST).is_some()
            && self.target.is_generic(constant.ty())
        {
            self.cast_to_generic(site, parts[0].ty());
        }
        if constant.as_operator().is_some_and(exposes_address) && parts[0].kind() != Kind::FUNCTION
        {
            self.cast_to_integer(site, parts[0].ty());
        }
        for part in parts {
            self.uses(site, part);
        }
    }

    fn is_known(&mut self, function: Function) -> bool {
        let returns_generic = self.holds_generic(function.result_type());
        let judge = || {
            function
                .name()
                .to_str()
                .is_some_and(|name| builtins::is_known(name, returns_generic))
        };
        *self.is_known.entry(function).or_insert_with(judge)
    }

    /// Whether a value of this type has a generic pointer in it.
    fn holds_generic(&mut self, root: Type) -> bool {
        // Named structs can be nested to any depth, so this keeps its own stack.
        let mut stack = Vec::new();
        let mut ty = root;
        loop {
            if !self.holds_generic.contains_key(&ty) {
                let parts = match ty.kind() {
                    TypeKind::STRUCT => ty.members(),
                    _ => ty.element().into_iter().collect(),
                };
                self.holds_generic.insert(ty, self.target.is_generic(ty));
                stack.push((ty, parts));
            }
            let holds = self.holds_generic[&ty];
            let Some((outer, parts)) = stack.last_mut() else {
                return holds;
            };
            if holds {
                self.holds_generic.insert(*outer, true);
            }
            ty = parts.pop().unwrap_or(*outer);
            if ty == *outer {
                stack.pop();
            }
        }
    }
}

/// Whether it is a cast from a pointer to an integer or to a byte type.
fn exposes_address(cast: Operator) -> bool {
    let is_address = |ty: Type| ty.scalar().is_pointer();
    [Opcode::PTR_TO_INT, Opcode::PTR_TO_ADDR, Opcode::BITCAST].contains(&cast.opcode())
        && is_address(cast.operand(0).ty())
        && !is_address(cast.ty())
}

fn is_assembly(callee: Value) -> bool {
    callee
        .as_constant()
        .is_some_and(|callee| callee.constant_kind() == ConstantKind::ASSEMBLY)
}

/// Whether a value is an alloca, or an argument that is copied to the stack, and generic.
pub(crate) fn is_generic_stack_slot(value: Value, target: Target) -> bool {
    target.is_generic(value.ty())
        && match value.as_argument() {
            Some(argument) => argument.attributes().has("byval"),
            None => value.as_operator_with(Opcode::ALLOCA).is_some(),
        }
}
