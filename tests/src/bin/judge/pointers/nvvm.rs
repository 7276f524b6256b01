//! NVIDIA's compiler, which reads LLVM 7, on the kernels of clang 22.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use passmill_tests::artifacts::target_dir;
use passmill_tests::{Llvm, Missing, Run, repository, tool};

const PACKAGE: &str = "nvidia-cuda-nvcc-cu12==12.9.86";

const FLAGS: [&str; 6] = [
    "-xcuda",
    "--cuda-device-only",
    "--cuda-gpu-arch=sm_75",
    "--cuda-feature=+ptx70",
    "-nocudainc",
    "-nocudalib",
];

/// Each source, with what its PTX must have beside an entry for each kernel.
const SOURCES: [(&str, &[&str]); 2] = [
    (
        "examples/nvvm/kernels.cu",
        &[".maxntid 256", ".minnctapersm 2", ".shared", "bar.sync"],
    ),
    (
        "tests/src/bin/judge/pointers/kernels.cu",
        &[
            "bar.red.popc",
            "bar.red.or",
            "bar.red.and",
            "shfl.sync.down",
            ".cas.",
            "vprintf",
        ],
    ),
];

pub(super) fn execute() -> Result<()> {
    let (toolkit, folder) = (toolkit()?, tempfile::tempdir()?);
    let (compiler, bitcode) = (folder.path().join("ptx"), folder.path().join("kernels.bc"));
    build_example(&toolkit.join("nvvm"), &compiler)?;
    for (file, expected) in SOURCES {
        let source = fs::read_to_string(repository().join(file))?;
        let kernels = source.matches("extern \"C\" __global__").count();
        for level in super::LEVELS {
            let case = format!("{file} at {}", level.join(" "));
            let ir = Llvm::find(22)?.compile_text(&source, &[&FLAGS, level].concat())?;
            fs::write(&bitcode, super::translate(ir, 7, "bc")?)?;
            let mut command = Command::new(&compiler);
            command
                .arg(&bitcode)
                .arg(toolkit.join("nvvm/libdevice/libdevice.10.bc"));
            let ptx = command.text().context(case.clone())?;
            let entries = ptx.matches(".entry ").count();
            ensure!(entries == kernels, "{case}: {entries} of {kernels} kernels");
            for text in expected {
                ensure!(ptx.contains(text), "{case}: the PTX has no `{text}`");
            }
            // This also refuses a call of a function that nothing defines.
            let mut assembler = Command::new(toolkit.join("bin/ptxas"));
            assembler
                .args(["-arch=sm_75", "-o"])
                .arg(folder.path().join("kernels.cubin"));
            assembler
                .arg("-")
                .succeed_with(&ptx)
                .context(case.clone())?;
            println!("{case}: {kernels} kernels as PTX, which ptxas assembles");
        }
    }
    Ok(())
}

/// NVIDIA's package, which is fetched once.
fn toolkit() -> Result<PathBuf> {
    let folder = target_dir().join("tools/nvcc");
    let toolkit = folder.join("nvidia/cuda_nvcc");
    // The name that the library gives itself, which the package lacks.
    let library = toolkit.join("nvvm/lib64/libnvvm.so.4");
    if !library.exists() {
        let mut pip = Command::new(tool("python3")?);
        pip.args([
            "-m",
            "pip",
            "install",
            "--no-deps",
            "--upgrade",
            PACKAGE,
            "--target",
        ]);
        (pip.arg(&folder).succeed()).context(Missing(format!("the package {PACKAGE}")))?;
        fs::set_permissions(toolkit.join("bin/ptxas"), Permissions::from_mode(0o755))?;
        symlink("libnvvm.so", library)?;
    }
    Ok(toolkit)
}

fn build_example(nvvm: &Path, program: &Path) -> Result<()> {
    let mut cc = Command::new(tool("cc")?);
    cc.args(["-Wall", "-Werror", "-o"]).arg(program);
    cc.arg(repository().join("examples/nvvm/ptx.c"));
    cc.arg("-I").arg(nvvm.join("include"));
    cc.arg(nvvm.join("lib64/libnvvm.so"));
    cc.args(["-Xlinker", "-rpath", "-Xlinker"])
        .arg(nvvm.join("lib64"));
    cc.succeed().map(drop)
}
