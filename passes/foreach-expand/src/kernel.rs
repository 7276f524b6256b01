//! A kernel whose signature has been matched with its parameters: how to call it, and how to add
//! a function that does.

use passmill_api::TypeFlags;
use passmill_api::prelude::*;

use crate::cell::Cell;
use crate::convention::Convention;
use crate::exports::{Definition, Export, kernel_error};
use crate::options::CellHint;
use crate::pointers::PointerInput;
use crate::signature::{Signature, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// Takes the addresses of an input and an output cell.
    Old,
    /// Takes inputs by value, and gives an output.
    ByValue,
    /// Takes the accumulator's address, then inputs by value.
    Accumulator,
}

pub(crate) struct Kernel {
    /// The function, or the alias of it that is named as the kernel.
    pub(crate) symbol: Symbol,
    pub(crate) function: Function,
    pub(crate) style: Style,
    pub(crate) inputs: Vec<Cell>,
    pub(crate) output: Option<Cell>,
    /// The last parameters, in order: some of `usr`, `context`, `x`, `y` and `z`.
    pub(crate) specials: Vec<Word>,
    /// The pointer inputs that are taken for structs, although nothing says that they are.
    pub(crate) guesses: Vec<Argument>,
}

/// Why a signature does not fit.
type Misfit = String;

impl Kernel {
    /// The kernel of an export, unless that is a graphics root.
    pub(crate) fn of_export(export: &Export<'_>, convention: Convention) -> Result<Option<Kernel>> {
        let style = if export.signature.has(Word::Kernel) {
            Style::ByValue
        } else {
            Style::Old
        };
        if style == Style::Old && !export.definition.function.result_type().is_void() {
            report::missed(
                export.definition.function,
                "it returns a value and lacks the `kernel` bit, so it is a graphics root",
            );
            return Ok(None);
        }
        Kernel::new(export, style, convention).map(Some)
    }

    pub(crate) fn new(export: &Export<'_>, style: Style, convention: Convention) -> Result<Kernel> {
        Kernel::match_parameters(export, style, convention).map_err(|misfit| {
            let problem = format!(
                "the signature {} does not fit: {misfit}",
                export.signature.0
            );
            kernel_error(export.definition.symbol.name(), problem)
        })
    }

    fn match_parameters(
        export: &Export<'_>,
        style: Style,
        convention: Convention,
    ) -> Result<Kernel, Misfit> {
        let (Definition { symbol, function }, signature) = (export.definition, export.signature);
        if function
            .function_type()
            .flags()
            .contains(TypeFlags::VARIADIC)
        {
            return Err("the function is variadic".into());
        }
        let mut parameters = function.arguments();
        let specials = take_specials(&mut parameters, signature, style)?;
        let mut rest = &parameters[..];
        let mut take_pointer = |what: &str| match rest.split_off_first() {
            Some(&pointer) if pointer.ty().is_pointer() => Ok(pointer),
            _ => Err(format!("there is no pointer parameter for {what}")),
        };

        let (mut inputs, mut guesses) = (Vec::new(), Vec::new());
        match style {
            Style::Old if signature.has(Word::In) => {
                let hint = export.inputs.and_then(|hints| hints.first().copied());
                inputs.push(Cell::by_address(
                    take_pointer("`in`")?,
                    hint.unwrap_or_default(),
                ));
            }
            Style::Accumulator if signature.has(Word::Out) => {
                return Err("an accumulator has no `out`".into());
            }
            Style::Accumulator => drop(take_pointer("the accumulator")?),
            Style::Old | Style::ByValue => {}
        }
        let hint = export.output.unwrap_or_default();
        let output = match (signature.has(Word::Out), function.result_type().is_void()) {
            (false, _) => None,
            (true, true) => Some(Cell::output(take_pointer("`out`")?, hint)),
            (true, false) => Some(
                Cell::result(function, hint, convention).ok_or("its result has no fixed size")?,
            ),
        };

        if style != Style::Old && signature.has(Word::In) {
            inputs = match_inputs(rest, export.inputs, convention, &mut guesses)?;
        } else if !rest.is_empty() {
            return Err(format!(
                "it says nothing of parameter {}",
                rest[0].position() + 1
            ));
        }
        if export
            .inputs
            .is_some_and(|hints| hints.len() != inputs.len())
            || (export.output.is_some() && output.is_none())
        {
            return Err("`inputs` or `output` describes a cell that it does not have".into());
        }
        Ok(Kernel {
            symbol,
            function,
            style,
            inputs,
            output,
            specials,
            guesses,
        })
    }

    /// Whether the kernel reads or writes a buffer itself, through a cell's address.
    pub(crate) fn sees_buffers(&self) -> bool {
        self.inputs
            .iter()
            .chain(&self.output)
            .any(Cell::may_be_seen)
    }

    pub(crate) fn warn_of_guesses(&self) {
        for pointer in &self.guesses {
            let (name, position) = (self.symbol.name(), pointer.position() + 1);
            report::warning(
                self.function,
                format_args!(
                    "parameter {position} of kernel `{name}` is taken for a struct that is passed \
                     by reference, but may be a cell that holds a pointer; set `by-reference` for \
                     that input in `kernels`"
                ),
            );
        }
    }

    /// Makes it internal, so that it can go once it is inlined.
    pub(crate) fn hide(&self) {
        self.symbol.set_linkage(Linkage::INTERNAL);
        self.symbol.set_dso_local(false);
        if self.symbol.comdat().is_some() {
            self.symbol.set_comdat(None);
        }
    }

    /// Calls it, with the attributes that decide how arguments and the result are passed.
    pub(crate) fn call(&self, builder: &Builder, arguments: &[Value]) -> Call {
        const PASSING: [&str; 9] = [
            "sret",
            "byval",
            "byref",
            "signext",
            "zeroext",
            "noext",
            "inreg",
            "alignstack",
            "nest",
        ];
        let copy = |from: Attributes, to: Attributes| {
            let alignment = from
                .get("align")
                .filter(|_| from.has("byval") || from.has("byref"));
            to.set(
                PASSING
                    .iter()
                    .filter_map(|name| from.get(name))
                    .chain(alignment),
            );
        };
        let parameters = self.function.arguments();
        let fit = |(&argument, parameter): (&Value, &Argument)| {
            builder.pointer_cast(argument, parameter.ty())
        };
        let call = builder.call(
            self.function,
            &arguments
                .iter()
                .zip(&parameters)
                .map(fit)
                .collect::<Vec<_>>(),
        );
        copy(self.function.result_attributes(), call.result_attributes());
        for parameter in parameters {
            copy(
                parameter.attributes(),
                call.argument_attributes(parameter.position()),
            );
        }
        call.attributes()
            .set(self.function.attributes().get("strictfp"));
        call
    }

    /// Whether the function that is named after it with `suffix` is yet to be defined.
    pub(crate) fn lacks(&self, suffix: &str) -> Result<bool> {
        let name = self.symbol.name();
        match Module::current().symbol(name.with_suffix(suffix)) {
            None => Ok(true),
            Some(symbol) if symbol.kind() == Kind::FUNCTION => Ok(symbol.is_declaration()),
            Some(_) => Err(kernel_error(
                &name,
                format_args!("`{name}{suffix}` exists, and is no function"),
            )),
        }
    }

    /// Adds the function that it [`lacks`](Self::lacks), as one that it can be inlined into.
    pub(crate) fn add_caller(&self, suffix: &str, parameters: &[(&str, Type)]) -> Function {
        let (module, name) = (Module::current(), self.symbol.name().with_suffix(suffix));
        let declaration = module.function(&name);
        let types: Vec<Type> = parameters.iter().map(|&(_, ty)| ty).collect();
        let caller = module.add_function(&name, Type::function(Type::void(), &types));
        if let Some(declaration) = declaration {
            declaration.replace_uses(caller.pointer_cast(declaration.ty()));
            declaration.erase();
            caller.set_name(&name);
        }
        caller.attributes().set(
            self.function
                .attributes()
                .all()
                .into_iter()
                .filter(|&attribute| is_inherited(attribute)),
        );
        caller.append_block("Begin");
        for (argument, (name, _)) in caller.arguments().into_iter().zip(parameters) {
            argument.set_name(name);
        }
        caller
    }
}

/// Removes the last parameters, which the signature names one by one.
fn take_specials(
    parameters: &mut Vec<Argument>,
    signature: Signature,
    style: Style,
) -> Result<Vec<Word>, Misfit> {
    if signature.has(Word::Usr) && style != Style::Old {
        return Err("only an old-style kernel takes `usr`".into());
    }
    let mut specials = vec![Word::Usr, Word::Context, Word::X, Word::Y, Word::Z];
    specials.retain(|&word| signature.has(word));
    for word in specials.iter().rev() {
        let ty = parameters.pop().map(|parameter| parameter.ty());
        let (fits, wanted) = match word {
            Word::Usr | Word::Context => (ty.is_some_and(Type::is_pointer), "pointer"),
            _ => (ty == Some(Type::int(32)), "`i32`"),
        };
        if !fits {
            return Err(format!(
                "there is no {wanted} parameter for `{}`",
                format!("{word:?}").to_lowercase()
            ));
        }
    }
    Ok(specials)
}

fn match_inputs(
    mut parameters: &[Argument],
    hints: Option<&[CellHint]>,
    convention: Convention,
    guesses: &mut Vec<Argument>,
) -> Result<Vec<Cell>, Misfit> {
    if parameters.is_empty() {
        return Err("there is no parameter for `in`".into());
    }
    for name in ["sret", "inalloca", "preallocated"] {
        if parameters
            .iter()
            .any(|parameter| parameter.attributes().has(name))
        {
            return Err(format!("a parameter that is `{name}` cannot be an input"));
        }
    }
    let one_each = vec![CellHint::default(); parameters.len()];
    let hints = hints.unwrap_or(&one_each);
    let described = hints.iter().fold(0_usize, |sum, hint| {
        sum.saturating_add(hint.parameter_count())
    });
    if described != parameters.len() {
        return Err(format!(
            "`inputs` describes {described} parameters, and there are {}",
            parameters.len()
        ));
    }
    let cell = |&hint: &CellHint| {
        let own = parameters
            .split_off(..hint.parameter_count())
            .unwrap_or_default();
        if let [pointer] = *own
            && pointer.ty().is_pointer()
            && PointerInput::of(pointer, hint) == PointerInput::Unclear
        {
            guesses.push(pointer);
        }
        Cell::input(own, hint, convention).ok_or_else(|| "an input has no fixed size".into())
    };
    hints.iter().map(cell).collect()
}

/// Whether an attribute describes the target or the environment, so that a caller needs it too.
fn is_inherited(attribute: Attribute) -> bool {
    const PREFIXES: &str = "target- tune-cpu min-legal-vector-width prefer-vector-width vscale_range \
        denormal use-soft-float noimplicitfloat strictfp no-builtin no-trapping-math frame-pointer \
        nounwind uwtable convergent null_pointer_is_valid sanitize_ safestack shadowcallstack \
        sign-return-address branch- guarded-control-stack probe-stack stack-probe-size \
        use-sample-profile";
    let name = attribute.name();
    name.ends_with("-fp-math")
        || PREFIXES
            .split_ascii_whitespace()
            .any(|prefix| name.starts_with(prefix))
}
