//! Times a mill, or shares it between threads. `cargo judge library` runs it, and says how.
//!
//! `measure PLUGIN PASSES FILE THREADS RUNS`

use std::error::Error;
use std::time::Instant;
use std::{env, fs, thread};

use passmill::{Mill, Options};

/// Runs are timed in batches of this many.
const BATCH: usize = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, plugin, passes, file, threads, runs] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: measure PLUGIN PASSES FILE THREADS RUNS".into());
    };
    let (threads, runs): (usize, usize) = (threads.parse()?, runs.parse()?);
    let mill = Mill::builder().plugin(plugin).build()?;
    let options = Options::new().passes(passes.split_terminator(','));
    let ir = fs::read(file)?;
    let expected = mill.run(&ir, &options)?.output;

    let time_batch = |_| {
        let start = Instant::now();
        for _ in 0..BATCH {
            assert_eq!(
                mill.run(&ir, &options).expect("it ran before").output,
                expected
            );
        }
        start.elapsed().as_secs_f64() * 1e6 / BATCH as f64
    };
    let work = || {
        (0..runs.div_ceil(threads * BATCH))
            .map(time_batch)
            .fold(f64::MAX, f64::min)
    };
    for _round in 0..2 {
        let least = thread::scope(|scope| {
            let all: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
            let times = all
                .into_iter()
                .map(|it| it.join().expect("the bytes are the same"));
            times.fold(f64::MAX, f64::min)
        });
        let memory = fs::read_to_string("/proc/self/statm")?;
        println!(
            "{least} {}",
            memory.split(' ').nth(1).ok_or("no resident size")?
        );
    }
    Ok(())
}
