//! `print-scev`: what scalar evolution knows, in LLVM's notation.

use std::fmt::Write;

use passmill_api::prelude::*;
use passmill_api::scev::{Expr, Form, MAX_LOOP_DEPTH, ScalarEvolution};

#[derive(serde::Deserialize)]
pub(crate) struct PrintScev {}

impl Pass for PrintScev {
    const NAME: &str = "print-scev";
    const SUMMARY: &str = "Prints the scalar evolution of values and the trip counts of loops";
    const DESCRIPTION: &str = "\
Writes to standard error the expression of each integer and pointer instruction, with its value
after its loop where that is known, and the backedge-taken count of each loop. It changes nothing.";
    const REQUIRED: bool = true;
}

impl FunctionPass for PrintScev {
    fn run(&self, function: Function) -> Result {
        let mut evolution = ScalarEvolution::new();
        let mut text = String::new();
        let name = function.operand_text();
        writeln!(text, "Classifying expressions for: {name}")?;
        for instruction in function.instructions() {
            if !matches!(instruction.opcode(), Opcode::ICMP | Opcode::FCMP)
                && let Some(expr) = evolution.of(instruction)
            {
                write!(text, "  {instruction}\n  -->  {}", evolution.display(expr))?;
                let lp = instruction.block().innermost_loop();
                if let Some(last) = lp.and_then(|lp| evolution.exit_value(expr, lp)) {
                    write!(text, "\t\tExits: {}", evolution.display(last))?;
                }
                writeln!(text)?;
            }
        }
        writeln!(text, "Determining loop execution counts for: {name}")?;
        for lp in function.loops().into_iter().rev() {
            write_counts(&mut text, lp, &mut evolution)?;
        }
        report::print(text);
        Ok(())
    }
}

fn write_counts(text: &mut String, lp: Loop, evolution: &mut ScalarEvolution) -> Result {
    let edges = (lp.depth() <= MAX_LOOP_DEPTH).then(|| lp.exit_edges());
    let mut exiting: Vec<Block> = edges.into_iter().flatten().map(|edge| edge.0).collect();
    exiting.dedup();
    write!(text, "Loop {}: ", lp.header().operand_text())?;
    if exiting.len() > 1 {
        write!(text, "<multiple exits> ")?;
    }
    match evolution.backedge_count(lp) {
        Some(count) => {
            report::count("counts known", 1);
            writeln!(
                text,
                "backedge-taken count is {}",
                show_count(count, evolution)
            )?;
        }
        None => writeln!(text, "Unpredictable backedge-taken count.")?,
    }
    report::count("loops", 1);
    for &block in exiting.iter().filter(|_| exiting.len() > 1) {
        let count = evolution.exit_count(lp, block);
        let count = count.map_or("***COULDNOTCOMPUTE***".into(), |count| {
            show_count(count, evolution)
        });
        writeln!(text, "  exit count for {}: {count}", block.operand_text())?;
    }
    Ok(())
}

/// A constant count has its type before it, since its width says what a negative one means.
fn show_count(count: Expr, evolution: &ScalarEvolution) -> String {
    match evolution.form(count) {
        Form::Constant => format!("i{} {}", evolution.width(count), evolution.display(count)),
        _ => evolution.display(count).to_string(),
    }
}
