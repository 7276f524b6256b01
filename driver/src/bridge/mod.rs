//! `passmill bridge`: builds the plugin that lets clang, opt and lld run a passmill pipeline.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::files::Output;
use crate::llvm::find_tool;
use crate::programs::{output_of, own_path};

const SHIM: &str = include_str!("shim.cpp");

/// The oldest LLVM whose linker loads a plugin and has a place for it in full LTO.
pub(crate) const LINKS_FROM: u32 = 15;

const CACHE_VARIABLE: &str = "PASSMILL_BRIDGE_DIR";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The major version of the clang, opt or lld that will load it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(13..=99))]
    llvm: u32,

    /// The C++ compiler that builds it [default: that LLVM's clang++, else c++]
    #[arg(long, value_name = "PROGRAM")]
    compiler: Option<PathBuf>,

    /// Where it is kept [default: passmill in XDG_CACHE_HOME or ~/.cache]
    #[arg(long, value_name = "FOLDER", env = CACHE_VARIABLE)]
    cache_dir: Option<PathBuf>,
}

/// The path that `passmill bridge --llvm N` prints.
pub(crate) fn library(llvm: u32) -> Result<PathBuf> {
    let cache_dir = env::var_os(CACHE_VARIABLE)
        .filter(|it| !it.is_empty())
        .map(PathBuf::from);
    Args {
        llvm,
        compiler: None,
        cache_dir,
    }
    .find_or_build()
}

impl Args {
    pub(crate) fn execute(self) -> Result<()> {
        let line = [self.find_or_build()?.as_os_str().as_encoded_bytes(), b"\n"].concat();
        Output::Stdout.write(|stdout| stdout.write_all(&line))
    }

    fn find_or_build(self) -> Result<PathBuf> {
        let recipe = Recipe::new(self.llvm)?;
        let folder = self.cache_folder()?;
        let library = folder.join(recipe.file_name());
        if !library.exists() {
            let compiler = self.compiler.or_else(|| find_tool("clang++", self.llvm));
            recipe.build(&compiler.unwrap_or_else(|| "c++".into()), &folder, &library)?;
        }
        Ok(library)
    }

    fn cache_folder(&self) -> Result<PathBuf> {
        let user_cache = || {
            let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
            let named = named.filter(|path| path.is_absolute());
            named.or_else(|| Some(env::home_dir()?.join(".cache")))
        };
        let folder = self.cache_dir.clone();
        let folder = folder.or_else(|| Some(user_cache()?.join("passmill")));
        let folder = folder.ok_or_else(|| Error::usage("no home folder; give --cache-dir"))?;
        fs::create_dir_all(&folder)
            .and_then(|()| std::path::absolute(&folder))
            .map_err(|cause| Error::io("create", &folder, cause))
    }
}

/// All that decides what the built bridge is.
struct Recipe {
    version: u32,
    /// LLVM's exact version: patch releases have changed its C++ ABI.
    release: String,
    flags: Vec<String>,
    source: String,
}

impl Recipe {
    fn new(version: u32) -> Result<Self> {
        let lacking = |what: &str| {
            Error::failure(format_args!("cannot find {what} of LLVM {version}")).help(format_args!(
                "install llvm-{version}-dev, or put that LLVM's `bin` folder on PATH"
            ))
        };
        let config = find_tool("llvm-config", version).ok_or_else(|| lacking("`llvm-config`"))?;
        let ask = |question| output_of(Command::new(&config).arg(question));
        let headers = ask("--includedir")?;
        if !Path::new(&headers).join("llvm/IR/Module.h").exists() {
            return Err(lacking("the C++ headers"));
        }
        // `llvm-config` does not quote a folder that has spaces.
        let include = format!("-I{headers}");
        let others = ask("--cxxflags")?.replace(&include, "");
        let others = others.split_whitespace().map(str::to_owned);
        Ok(Self {
            version,
            release: ask("--version")?,
            flags: others.chain([include]).collect(),
            source: driver_path_definition()? + SHIM,
        })
    }

    fn file_name(&self) -> String {
        let hash =
            Sha256::digest([&*self.release, &self.flags.join("\0"), &self.source].join("\0"));
        let hash: String = hash[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("bridge-{}-{hash}{}", self.version, env::consts::DLL_SUFFIX)
    }

    /// The library appears in one step, so the jobs of a parallel build may all ask for it.
    fn build(&self, compiler: &Path, folder: &Path, library: &Path) -> Result<()> {
        let cannot_write = |cause| Error::io("write in", folder, cause);
        let scratch = tempfile::tempdir_in(folder).map_err(cannot_write)?;
        let (source, built) = (
            scratch.path().join("shim.cpp"),
            scratch.path().join("built"),
        );
        fs::write(&source, &self.source).map_err(cannot_write)?;
        tracing::info!("building {} with {}", library.display(), compiler.display());
        let mut command = Command::new(compiler);
        // It links no LLVM library: the symbols come from the program that loads it.
        command
            .args(&self.flags)
            .args(["-shared", "-fPIC", "-fvisibility-inlines-hidden", "-w"]);
        if cfg!(target_os = "macos") {
            command.arg("-Wl,-undefined,dynamic_lookup");
        }
        output_of(command.arg(source).arg("-o").arg(&built))
            .map_err(|error| error.help("--compiler names another C++ compiler"))?;
        fs::rename(built, library).map_err(cannot_write)
    }
}

/// Tells the shim where this program is. Octal escapes keep any path mere text.
fn driver_path_definition() -> Result<String> {
    let path = own_path()?;
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let escaped: String = bytes.map(|byte| format!("\\{byte:03o}")).collect();
    Ok(format!(
        "static const char *const DriverPath = \"{escaped}\";\n"
    ))
}
