//! Decides OpenCL's `to_global`, `to_local` and `to_private` at compile time.
//!
//! A generic pointer points to global, local or private memory, and these calls ask which. The
//! answer is known when the pointer can be traced to its origin, or when no kernel that reaches
//! the call ever makes a generic pointer from the other spaces.
#![forbid(unsafe_code)]

mod builtins;
mod question;
mod rewrite;
mod scan;
mod sources;
mod target;
mod trace;

use passmill_api::prelude::*;
use serde::Deserialize;

use crate::question::Question;
use crate::rewrite::Answer;
use crate::sources::{Cause, Reason, Sources};
use crate::target::{Space, Target};
use crate::trace::Tracer;

export_plugin!(module GenericCastToPtr);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct GenericCastToPtr {
    no_local_to_generic: bool,
    private_in_global: bool,
}

impl Pass for GenericCastToPtr {
    const NAME: &str = "generic-cast-to-ptr";
    const SUMMARY: &str = "Decides OpenCL's to_global, to_local and to_private at compile time";
    const DESCRIPTION: &str = "\
        These calls test at run time which memory a generic pointer points to. Where the answer\n\
        is known, the call becomes a cast or null. It is known when the pointer can be traced to\n\
        one address space, or when no kernel that reaches the call makes a generic pointer from\n\
        the spaces that matter. Each call that stays gets a remark with the reason.\n\
        \n\
        It knows the spir, amdgcn and nvptx targets.";
    const OPTIONS: &[OptionHelp] = &[
        OptionHelp::new(
            "no-local-to-generic",
            "false",
            "No generic pointer points to local memory. With private-in-global, every to_global becomes a cast.",
        ),
        OptionHelp::new(
            "private-in-global",
            "false",
            "Private memory is part of global memory, so no to_global or to_private becomes null.",
        ),
    ];
}

impl ModulePass for GenericCastToPtr {
    fn run(&self, module: Module) -> Result {
        let triple = module.triple().unwrap_or_default();
        let Some(target) = Target::of(&triple) else {
            report::missed(
                module,
                format_args!("the address spaces of `{triple}` are unknown"),
            );
            return Ok(());
        };
        let questions = question::find_all(module, target);
        if questions.is_empty() {
            return Ok(());
        }

        // All are decided before any is rewritten, since a reason may name a cast that goes.
        let sources = Sources::compute(module, target);
        let mut tracer = Tracer::new(target);
        let mut answers = Vec::new();
        for question in questions {
            match self.decide(question, target, &sources, &mut tracer) {
                Ok(answer) => answers.push((question, answer)),
                Err(obstacle) => {
                    report::missed(question.call, format_args!("{question} stays: {obstacle}"));
                    report::count("kept", 1);
                }
            }
        }
        for (question, answer) in answers {
            if transform::may_rewrite(question.call) {
                rewrite::apply(question, answer);
            }
        }
        Ok(())
    }
}

/// Why a call stays.
enum Obstacle {
    Source(Cause),
    Other(&'static str),
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Obstacle::Source(cause) => cause.fmt(f),
            Obstacle::Other(reason) => f.write_str(reason),
        }
    }
}

impl GenericCastToPtr {
    fn decide(
        &self,
        question: Question,
        target: Target,
        sources: &Sources,
        tracer: &mut Tracer,
    ) -> Result<Answer, Obstacle> {
        let function = question.call.function();
        if !function.is_selected() {
            return Err(Obstacle::Other(
                "its function is `optnone`, or the pipeline leaves it out",
            ));
        }
        if question.call.opcode() != Opcode::CALL {
            return Err(Obstacle::Other("it is no plain call"));
        }
        if !question.is_well_typed(target) {
            return Err(Obstacle::Other("its types are not those of the built-in"));
        }
        let asked = question.space;
        if asked == Space::Global && self.no_local_to_generic && self.private_in_global {
            return Ok(Answer::Cast);
        }

        let traced = tracer.space_of(question.pointer());
        if traced == Some(asked) {
            return Ok(Answer::Cast);
        }
        let source = |space| sources.cause(function, space);
        match (traced, asked) {
            (Some(_), _) => {}
            (None, Space::Global) => {
                // Name `whole-program` only where nothing else stands in the way.
                let causes = [Space::Local, Space::Private]
                    .into_iter()
                    .filter_map(source);
                let cause = causes.min_by_key(|cause| matches!(cause.reason, Reason::Visible));
                return cause.map_or(Ok(Answer::Cast), |cause| Err(Obstacle::Source(cause)));
            }
            (None, _) => source(asked).map_or(Ok(()), |cause| Err(Obstacle::Source(cause)))?,
        }

        if self.private_in_global && asked != Space::Local {
            return Err(Obstacle::Other(
                "with `private-in-global`, the two spaces may be one",
            ));
        }
        rewrite::null_for(question, target)
            .map(Answer::Null)
            .ok_or(Obstacle::Other(
                "the answer is null, but no comparison shows how this module spells that",
            ))
    }
}
