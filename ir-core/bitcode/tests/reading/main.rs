//! Tests of the reader, most of them seeded properties. `cargo judge bitcode` has the corpus.

mod limits;
mod rows;
mod survives;
mod tree;

use std::fmt::Write;

use fastrand::Rng;
use passmill_bitcode::{ReadOptions, modules, read};
use passmill_ir::text::to_bytes;
use passmill_tests::ir_text::{ensure_same_lines, without_comments};
use passmill_tests::{Llvm, Result, Run, need};

macro_rules! sample {
    ($llvm:literal, $name:literal) => {
        (
            $llvm,
            include_str!(concat!("../../../tests/", $name, ".ll")),
        )
    };
}

/// Between them they have every kind of instruction, constant and symbol.
const SAMPLES: [(u32, &str); 9] = [
    sample!(14, "text/files/llvm14_typed"),
    sample!(22, "text/files/llvm22_constants"),
    sample!(22, "text/files/llvm22_debug"),
    sample!(22, "text/files/llvm22_exceptions"),
    sample!(22, "text/files/llvm22_globals"),
    sample!(22, "text/files/llvm22_instructions"),
    sample!(22, "text/files/llvm22_orders"),
    sample!(22, "properties/sample"),
    (23, include_str!("llvm23.ll")),
];

fn assemble(llvm: u32, text: impl AsRef<[u8]>) -> Result<Vec<u8>> {
    Ok(Llvm::find(llvm)?
        .tool("llvm-as")?
        .succeed_with(text)?
        .stdout)
}

fn samples() -> Result<Vec<Vec<u8>>> {
    SAMPLES
        .iter()
        .map(|&(llvm, text)| assemble(llvm, text))
        .collect()
}

fn text_of(bitcode: &[u8]) -> Result<Vec<u8>> {
    Ok(to_bytes(&read(bitcode, &ReadOptions::default())?.module))
}

/// Fails unless LLVM takes our text of its bitcode of `text` for the same module.
fn ensure_same_module(llvm: u32, text: &str) -> Result<()> {
    let print = |bitcode: &[u8]| -> Result<_> {
        Ok(without_comments(
            Llvm::find(llvm)?.tool("llvm-dis")?.pipe(bitcode)?,
        ))
    };
    // Text has no summary that came from bitcode.
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with('^')).collect();
    let bitcode = assemble(llvm, lines.join("\n"))?;
    ensure_same_lines(
        &print(&bitcode)?,
        &print(&assemble(llvm, text_of(&bitcode)?)?)?,
    )
}

#[test]
fn the_text_of_bitcode_is_the_same_module() -> Result<()> {
    for (llvm, text) in SAMPLES {
        need!(Llvm::find(llvm));
        ensure_same_module(llvm, text)?;
    }
    Ok(())
}

#[test]
fn a_compilers_module_is_printed_as_llvm_dis_prints_it() -> Result<()> {
    const SOURCE: &str = "
        struct Inner { long a[4]; }; struct Outer { Inner *p, i; virtual ~Outer(); } global;
        struct Late { Inner i; char c; }; void use(Late);
        int f(Outer *o) { try { use({o->i, 1}); } catch (int e) { return e; } return 0; }";
    for version in [8, 14, 22] {
        let llvm = need!(Llvm::find(version));
        let flags = ["-xc++", "-O1", "-g", "-c", "-emit-llvm", "-", "-o", "-"];
        let bitcode = llvm.tool("clang")?.args(flags).succeed_with(SOURCE)?.stdout;
        // LLVM's readers replace the attributes that clang gives to intrinsics.
        let bitcode = llvm.tool("opt")?.succeed_with(bitcode)?.stdout;
        let expected = llvm.tool("llvm-dis")?.pipe(&bitcode)?;
        ensure_same_lines(
            without_comments(expected),
            without_comments(text_of(&bitcode)?),
        )?;
    }
    Ok(())
}

#[test]
fn llvm_13s_two_kinds_of_pointer_are_read_side_by_side() -> Result<()> {
    need!(Llvm::find(13));
    ensure_same_module(
        13,
        "@g = global i8 0
        define void @f(ptr %p) {
          %a = alloca i8
          store i8 0, i8* %a
          store i8 0, i8* @g
          %next = getelementptr i8*, ptr %p, i64 1
          %v = load i8*, ptr %next
          call void @f(ptr %p)
          ret void
        }",
    )
}

#[test]
fn what_llvm_upgrades_only_in_bitcode_is_upgraded() -> Result<()> {
    const OLD_FORMS: &str = r#"
        target datalayout = "e-m:x-p:32:32-i64:64-f80:32-n8:16:32-a:0:32-S32"
        target triple = "i686-pc-windows-msvc"
        declare void @clang.arc.use(...)
        declare void @strict() strictfp
        declare void @a() "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf"
        declare void @b() "no-frame-pointer-elim"="false" "null-pointer-is-valid"="true"
        declare void @c() "no-frame-pointer-elim-non-leaf" "null-pointer-is-valid"="false"
        declare void @d() "denormal-fp-math"="preserve-sign,ieee" "nooutline"
        declare void @e() "denormal-fp-math"="dynamic" "denormal-fp-math-f32"="ieee"
        declare void @f() "uniform-work-group-size"="true" "implicit-section-name"="s"
        define void @g() "uniform-work-group-size"="false" "amdgpu-unsafe-fp-atomics"="true" {
          call void @a() strictfp
          call void @strict()
          call void (...) @clang.arc.use()
          ret void
        }"#;
    for version in Llvm::ALL {
        let llvm = need!(Llvm::find(version));
        let bitcode = assemble(version, OLD_FORMS)?;
        let expected = llvm.tool("llvm-dis")?.pipe(&bitcode)?;
        let actual = llvm.tool("opt")?.arg("-S").pipe(text_of(&bitcode)?)?;
        let result = ensure_same_lines(without_comments(expected), without_comments(actual));
        result.map_err(|error| error.context(format!("LLVM {version}")))?;
    }
    Ok(())
}

#[test]
fn abbreviations_do_not_change_what_is_read() -> Result<()> {
    for bitcode in need!(samples()) {
        let plain = tree::encode(&tree::decode(&bitcode).expect("a sound stream"));
        assert_eq!(text_of(&plain)?, text_of(&bitcode)?);
    }
    Ok(())
}

#[test]
fn changed_records_are_survived() -> Result<()> {
    let (mut valid, mut refused) = (0, 0);
    for bitcode in need!(samples()) {
        let whole = tree::decode(&bitcode).expect("a sound stream");
        for seed in 0..150 {
            let (mut items, mut random) = (whole.clone(), Rng::with_seed(seed));
            (0..random.u32(1..4)).for_each(|_| tree::tamper(&mut items, &mut random));
            *if survives::check(&tree::encode(&items)) {
                &mut valid
            } else {
                &mut refused
            } += 1;
        }
    }
    assert!(
        valid > 50 && refused > 50,
        "{valid} valid, {refused} refused"
    );
    Ok(())
}

#[test]
fn flipped_bits_are_survived() -> Result<()> {
    for (bitcode, seed) in need!(samples()).iter().zip(0..) {
        let mut random = Rng::with_seed(seed);
        for _ in 0..150 {
            let mut changed = bitcode.clone();
            changed[random.usize(..bitcode.len())] ^= 1 << random.u32(..8);
            survives::check(&changed);
        }
    }
    Ok(())
}

#[test]
fn no_start_of_a_file_is_taken_for_the_whole() -> Result<()> {
    let bitcode = need!(assemble(22, SAMPLES[7].1));
    assert!(survives::check(&bitcode));
    assert_eq!(
        (0..bitcode.len()).find(|&len| survives::check(&bitcode[..len])),
        None
    );
    Ok(())
}

/// Enough functions for several threads, each with constants and metadata of its own.
fn many_functions() -> Result<Vec<u8>> {
    let mut text = String::new();
    for n in 0..3000 {
        let load = format!("%v = load i32, ptr %p, !n !{{i32 {n}}}");
        writeln!(
            text,
            "define i32 @f{n}(ptr %p) {{ {load}\n%s = add i32 %v, {n}\nret i32 %s }}"
        )?;
    }
    assemble(22, text)
}

#[test]
fn threads_change_neither_the_module_nor_the_error() -> Result<()> {
    let bitcode = need!(many_functions());
    let mut damaged = bitcode.clone();
    for tenth in [3, 4, 6] {
        damaged[bitcode.len() * tenth / 10..][..8].fill(0xFF);
    }
    let results = [1, 2, 7].map(|threads| -> Result<_> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?;
        let error = pool.install(|| read(&damaged, &ReadOptions::default()).err());
        Ok((pool.install(|| text_of(&bitcode))?, error))
    });
    let results = results.into_iter().collect::<Result<Vec<_>>>()?;
    assert!(results[0].1.is_some() && results.iter().all(|result| *result == results[0]));
    Ok(())
}

#[test]
fn bodies_stay_unread_until_they_are_asked_for() -> Result<()> {
    let bitcode = need!(many_functions());
    let mut reader = modules(&bitcode)?[0].open(&ReadOptions::default())?;
    let mut functions: Vec<_> = reader.module().tables.symbols().collect();
    Rng::with_seed(1).shuffle(&mut functions);
    for (wave, done) in functions[..300].chunks(100).zip(1..) {
        assert!(wave.iter().all(|&function| reader.is_unread(function)));
        reader.read_bodies(wave.iter().chain(wave).copied())?;
        let module = reader.module();
        assert_eq!(module.bodies.in_order(&module.tables).len(), 100 * done);
    }
    assert_eq!(to_bytes(&reader.finish()?.module), text_of(&bitcode)?);
    Ok(())
}
