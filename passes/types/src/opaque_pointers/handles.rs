//! OpenCL and SPIR-V handles: pointers whose pointee is all that says what they are.

use passmill_api::opencl::OpenClType;
use passmill_api::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::merge_opencl_types::{is_bodiless, without_numbers};

/// What only a pointer can have, as an attribute or on a load.
const POINTER_FACTS: [&str; 13] = [
    "align",
    "captures",
    "dereferenceable",
    "dereferenceable_or_null",
    "invariant.group",
    "noalias",
    "nocapture",
    "nofree",
    "nonnull",
    "readnone",
    "readonly",
    "writable",
    "writeonly",
];

/// The module's handle types, each with the name of its pointee.
pub(super) fn find(module: Module) -> Vec<(Type, Text)> {
    let named = |ty: Type| Some((ty, handle_name(ty)?));
    module.types().into_iter().filter_map(named).collect()
}

/// The handles that are to become target extension types, each with that type. Every other one
/// gets a remark.
pub(super) fn plan(
    module: Module,
    handles: &[(Type, Text)],
    wants_target_types: bool,
) -> Vec<(Type, Type)> {
    let leave = |handle: Type, reason: &str| {
        report::missed(
            module,
            format_args!("`{handle}` becomes a bare pointer: {reason}"),
        );
    };
    let mut plan = Vec::new();
    for (handle, name) in handles {
        match wants_target_types.then(|| target_type(without_numbers(name))) {
            None => leave(*handle, "the option `target-types` is off"),
            Some(None) => leave(*handle, "no target extension type is known for it"),
            Some(Some(target)) => plan.push((*handle, target)),
        }
    }
    if plan.is_empty() {
        return plan;
    }
    let needed = PointerUses::find(module, &plan);
    plan.retain(|&(handle, target)| {
        match needed.contains(&target) {
            true => leave(handle, "the module uses it as a pointer"),
            false => report::applied(module, format_args!("`{handle}` is now `{target}`")),
        }
        !needed.contains(&target)
    });
    plan
}

fn handle_name(pointer: Type) -> Option<Text> {
    let name = pointer
        .pointee()
        .filter(|&pointee| is_bodiless(pointee))?
        .name()?;
    (name.starts_with("opencl.") || name.starts_with("spirv.")).then_some(name)
}

/// The target type for `opencl.event_t`, `spirv.Sampler` or `spirv.Image._void_1_0_0_0_0_0_0`.
fn target_type(name: &[u8]) -> Option<Type> {
    if name.starts_with(b"opencl.") {
        return OpenClType::from_name(name).map(OpenClType::target_type);
    }
    let name = std::str::from_utf8(name).ok()?;
    let (base, arguments) = name.split_once("._").unwrap_or((name, ""));
    let mut arguments = arguments.split_terminator('_').peekable();
    let component = arguments.peek().and_then(|first| component_type(first));
    let parse = |number: &str| number.parse::<u32>().ok().map(u64::from);
    let numbers: Vec<u64> = arguments
        .skip(component.iter().len())
        .map(parse)
        .collect::<Option<_>>()?;
    let lacks_arguments =
        numbers.is_empty() && matches!(base, "spirv.Image" | "spirv.SampledImage" | "spirv.Pipe");
    (!lacks_arguments).then(|| Type::target(base, component.as_slice(), &numbers))
}

fn component_type(name: &str) -> Option<Type> {
    Some(match name {
        "void" => Type::void(),
        "half" => Type::simple(TypeKind::HALF),
        "float" => Type::float(),
        "double" => Type::double(),
        "char" | "uchar" => Type::int(8),
        "short" | "ushort" => Type::int(16),
        "int" | "uint" => Type::int(32),
        "long" | "ulong" => Type::int(64),
        _ => return None,
    })
}

/// Finds the target types that cannot be had, because a handle is cast, compared or followed.
struct PointerUses {
    targets: FxHashMap<Type, Type>,
    needed: FxHashSet<Type>,
    seen: FxHashSet<Value>,
}

impl PointerUses {
    fn find(module: Module, plan: &[(Type, Type)]) -> FxHashSet<Type> {
        let mut uses = PointerUses {
            targets: plan.iter().copied().collect(),
            needed: FxHashSet::default(),
            seen: FxHashSet::default(),
        };
        for vector in module.types().into_iter().filter(|ty| ty.is_vector()) {
            uses.need(vector.scalar());
        }
        let variables = module.variables().into_iter().map(Symbol::from);
        for symbol in variables.chain(module.aliases()) {
            let is_address =
                |handle: &&(Type, Type)| handle.0.pointee() == Some(symbol.stored_type());
            uses.needed
                .extend(plan.iter().filter(is_address).map(|&(_, target)| target));
            (symbol.initializer().into_iter())
                .for_each(|initializer| uses.visit_constant(initializer.into()));
        }
        for instruction in module
            .functions()
            .into_iter()
            .flat_map(Function::instructions)
        {
            uses.visit_operator(instruction.into());
            if instruction.ordering().is_some() {
                uses.need(instruction.ty());
                instruction
                    .operands()
                    .into_iter()
                    .for_each(|operand| uses.need(operand.ty()));
            }
        }
        uses.needed
    }

    fn need(&mut self, pointer: Type) {
        self.needed.extend(self.targets.get(&pointer));
    }

    fn visit_operator(&mut self, operator: Operator) {
        let operands = operator.operands();
        let target = |ty: Type| self.targets.get(&ty);
        let passes_values_on = match operator.opcode() {
            Opcode::BITCAST | Opcode::ADDR_SPACE_CAST => {
                target(operator.ty()) == target(operands[0].ty())
            }
            // LLVM's own intrinsics, and assembly, take a pointer to be one.
            _ if operator.as_call().is_some() => {
                let callee = operands[operands.len() - 1];
                let is_assembly = callee
                    .as_constant()
                    .and_then(Constant::assembly_code)
                    .is_some();
                !is_assembly && !callee.as_function().is_some_and(Function::is_intrinsic)
            }
            // A handle's pointee has no size, so none is the address of a load or a store.
            opcode => matches!(
                opcode,
                Opcode::LOAD
                    | Opcode::STORE
                    | Opcode::PHI
                    | Opcode::SELECT
                    | Opcode::RET
                    | Opcode::FREEZE
                    | Opcode::EXTRACT_VALUE
                    | Opcode::INSERT_VALUE
            ),
        };
        if !passes_values_on {
            self.need(operator.ty());
            operands.iter().for_each(|operand| self.need(operand.ty()));
        }
        operands
            .into_iter()
            .for_each(|operand| self.visit_constant(operand));
    }

    fn visit_constant(&mut self, value: Value) {
        let Some(constant) = value
            .as_constant()
            .filter(|_| value.kind() == Kind::CONSTANT && self.seen.insert(value))
        else {
            return;
        };
        if let Some(expression) = constant.as_operator() {
            self.visit_operator(expression);
        } else if constant.is_zero() {
            self.visit_zero(constant.ty());
        } else {
            constant
                .operands()
                .into_iter()
                .for_each(|operand| self.visit_constant(operand));
        }
    }

    /// An image is the one SPIR-V type that has no `zeroinitializer`.
    fn visit_zero(&mut self, ty: Type) {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if self
                .targets
                .get(&ty)
                .and_then(|target| target.name())
                .is_some_and(|name| name == "spirv.Image")
            {
                self.need(ty);
            } else if seen.insert(ty) {
                pending.extend(ty.element().into_iter().chain(ty.members()));
            }
        }
    }
}

/// Drops what was said of handles while they were pointers, and cannot be said of them now.
pub(super) fn drop_pointer_facts(module: Module) {
    let is_handle = |ty: Type| ty.kind() == TypeKind::TARGET;
    let clear = |ty: Type, attributes: Attributes| {
        if is_handle(ty) {
            POINTER_FACTS
                .into_iter()
                .for_each(|fact| attributes.remove(fact));
        }
    };
    for function in module.functions() {
        clear(function.result_type(), function.result_attributes());
        (function.arguments().into_iter())
            .for_each(|argument| clear(argument.ty(), argument.attributes()));
        for instruction in function.instructions() {
            if let Some(call) = instruction.as_call() {
                clear(call.ty(), call.result_attributes());
                for (index, argument) in call.arguments().into_iter().enumerate() {
                    clear(argument.ty(), call.argument_attributes(index));
                }
            } else if is_handle(instruction.ty()) {
                POINTER_FACTS
                    .into_iter()
                    .for_each(|fact| instruction.set_attachment(fact, None));
            }
        }
    }
}
