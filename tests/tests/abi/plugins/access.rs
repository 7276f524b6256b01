//! A pass that prints what each call may do to memory.

use passmill_api::prelude::*;

#[derive(serde::Deserialize)]
struct Access {}

impl Pass for Access {
    const NAME: &str = "access";
    const SUMMARY: &str = "Prints what each call may do";
}

fn letters<const N: usize>(answers: [(bool, char); N]) -> String {
    answers
        .map(|(may, letter)| if may { letter } else { '-' })
        .iter()
        .collect()
}

impl FunctionPass for Access {
    fn run(&self, function: Function) -> Result {
        for call in function
            .instructions()
            .into_iter()
            .filter_map(|it| it.as_call())
        {
            let (memory, first) = (call.memory_access(), call.argument_access(0));
            let kinds = [
                MemoryKind::Arguments,
                MemoryKind::Inaccessible,
                MemoryKind::Other,
            ];
            let memory = kinds
                .map(|kind| letters([(memory.may_read(kind), 'r'), (memory.may_write(kind), 'w')]));
            let first = letters([
                (first.may_read(), 'r'),
                (first.may_write(), 'w'),
                (first.may_capture(), 'c'),
            ]);
            report::print(format!("{} {first}\n", memory.join(" ")));
        }
        Ok(())
    }
}

export_plugin!(function Access);
