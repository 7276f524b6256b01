//! A passmill plugin. `cargo doc --open -p passmill-api` shows all that a pass can use.

use passmill_api::prelude::*;

/// The pass. Its fields are its options, which `plugins.toml` or `--set` gives.
#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct MulToShift {
    dry_run: bool,
}

impl Pass for MulToShift {
    const NAME: &str = "{{name}}";
    const SUMMARY: &str = "Turns multiplications by a power of two into shifts";
    const OPTIONS: &[OptionHelp] = &[OptionHelp::new("dry-run", "false", "Only make remarks")];
}

impl FunctionPass for MulToShift {
    fn run(&self, function: Function) -> Result {
        for instruction in function.instructions() {
            let Some(bits) = shift_for(instruction) else {
                continue;
            };
            report::note(instruction, format_args!("this is a shift by {bits}"));
            if !self.dry_run {
                let bits = Constant::int(instruction.ty(), bits);
                let shift = Builder::before(instruction).shl(instruction.operand(0), bits);
                instruction.replace_with(shift);
            }
        }
        Ok(())
    }
}

/// The exponent, if the instruction multiplies by a power of two.
fn shift_for(instruction: Instruction) -> Option<u32> {
    let factor = instruction.as_operator_with(Opcode::MUL)?.operand(1);
    let factor = factor.as_u64()?;
    factor.is_power_of_two().then(|| factor.ilog2())
}

export_plugin!(function MulToShift);
