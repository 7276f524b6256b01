//! A memory checker: the program stops at the first access that leaves its object.
//!
//! Where the address is an offset from a stack slot or a variable, the check compares with the size
//! of that. Any other address goes to `runtime.c`, which knows the bytes of the heap that are in
//! use. So an overflow of a slot or variable through a pointer that was passed or loaded is missed.

mod object;

use object::Object;
use passmill_api::prelude::*;
use passmill_api::util::Hook;

/// The module flag of checked code. It holds the version of the runtime's interface.
const FLAG: &str = "memcheck";

#[derive(serde::Deserialize)]
struct Memcheck {}

impl Pass for Memcheck {
    const NAME: &str = "memcheck";
    const SUMMARY: &str = "Makes the program stop at an access that leaves its object";
    const DESCRIPTION: &str = "Link the program with runtime.c. It reports the access on standard \
        error and exits with status 66.";
    // Instrumentation must not skip functions compiled with -O0.
    const REQUIRED: bool = true;
}

impl FunctionPass for Memcheck {
    const BEFORE: Option<ModuleStep<Self>> = Some(Self::admit);
    const AFTER: Option<ModuleStep<Self>> = Some(Self::finish);

    fn run(&self, function: Function) -> Result {
        if !function.may_instrument() {
            return Ok(());
        }
        let mut has_checks = false;
        // A check splits its block and moves the rest, which from the end on is always short.
        for instruction in function.instructions().into_iter().rev() {
            for access in instruction.accesses() {
                has_checks |= instruction.may_instrument() && check(instruction, access)?;
            }
        }
        if has_checks {
            report::adds_behaviour();
            util::allow_side_effects([function]);
        }
        Ok(())
    }
}

impl Memcheck {
    fn admit(&self, module: Module) -> Result {
        if module.flag(FLAG).is_some() {
            return Err(Error::new("the module has its checks already"));
        }
        if !module.knows_sizes() {
            return Err(Error::new("the module needs a data layout"));
        }
        Ok(())
    }

    /// Marks the module, and has the runtime start before any thread does.
    fn finish(&self, module: Module) -> Result {
        module.set_flag(
            FLAG,
            Metadata::Value(Constant::i32(1).into()),
            FlagBehavior::Error,
        );

        let procedure = Type::function(Type::void(), &[]);
        let start = module.declare_function("memcheck_start", procedure)?;
        let constructor = module.add_function("memcheck.constructor", procedure);
        let builder = Builder::at_end(constructor.append_block("entry"));
        builder.call(start, &[]);
        builder.ret_void();
        if module.has_comdats() {
            // The linker keeps the constructor of one module, and only its entry in the list.
            constructor.set_linkage(Linkage::LINKONCE_ODR);
            constructor.set_visibility(Visibility::HIDDEN);
            constructor.set_comdat(Some(module.declare_comdat(constructor.name())));
            util::add_constructor_with_key(constructor, 1, constructor);
        } else {
            constructor.set_linkage(Linkage::INTERNAL);
            util::add_constructor(constructor, 1);
        }
        Ok(())
    }
}

/// Checks an access, unless that is needless or impossible, and says whether it has.
fn check(instruction: Instruction, access: Access) -> Result<bool> {
    let object = Object::around(access.address);
    if object.as_ref().is_some_and(|it| it.surely_holds(access)) {
        return Ok(false);
    }
    if access.address.ty().scalar().address_space() != Some(0) {
        report::missed(instruction, "the runtime knows only address space 0");
        return Ok(false);
    }
    if !transform::may_rewrite(instruction) {
        return Ok(false);
    }
    let Some(ranges) = access.ranges(&Builder::before(instruction), size_type()) else {
        report::missed(instruction, "the size of the access is unknown");
        return Ok(false);
    };

    let (is_unused, fail) = hooks()?;
    let place = util::global_string(Module::current(), place_of(instruction));
    let place = place.pointer_cast(Type::pointer(0)).into();
    for (address, size) in ranges {
        let builder = Builder::before(instruction);
        let is_bad = match &object {
            Some(object) => object.lacks(&builder, address, size),
            None => builder.call(is_unused, &[address, size]).into(),
        };
        let failure = Builder::before_terminator(util::if_rarely(is_bad, instruction)?);
        failure.call(
            fail,
            &[address, size, Constant::bool(access.writes).into(), place],
        );
    }
    report::count("checked accesses", 1);
    Ok(true)
}

fn hooks() -> Result<(Function, Function)> {
    let (address, size, truth) = (Type::pointer(0), size_type(), Type::int(1));
    let is_unused = Hook::new(
        "memcheck_is_unused",
        Type::function(truth, &[address, size]),
    )
    .with(Attribute::keyword("nounwind"))
    .with_on_result(Attribute::keyword("zeroext"));
    let parameters = [address, size, truth, address];
    let fail = Hook::new("memcheck_fail", Type::function(Type::void(), &parameters))
        .with(Attribute::keyword("cold"))
        .with(Attribute::keyword("noreturn"))
        .with(Attribute::keyword("nounwind"))
        .with_on_parameter(2, Attribute::keyword("zeroext"));
    Ok((is_unused.declare()?, fail.declare()?))
}

/// C's `size_t`.
fn size_type() -> Type {
    Type::int(Type::pointer(0).index_width().expect("sizes are known"))
}

/// Many accesses have the same place, and the host keeps one string for them all.
fn place_of(instruction: Instruction) -> Text {
    let function = instruction.function().name();
    match instruction.source_place() {
        Some(place) => function.with_suffix(format!(" ({}:{})", place.file, place.line)),
        None => function,
    }
}

export_plugin!(function Memcheck);
