//! Threads, unwinding, wide integers, floats and inline assembly.

use std::collections::HashMap;
use std::sync::Mutex;

fn main() {
    let totals = Mutex::new(HashMap::<String, (i128, f32)>::new());
    std::thread::scope(|scope| {
        for word in std::env::args() {
            scope.spawn(|| {
                let number = std::panic::catch_unwind(|| word.parse::<i128>().unwrap());
                let number = number.unwrap_or(i128::MIN / 3);
                totals.lock().unwrap().insert(word, (number, number as f32 * 0.7));
            });
        }
    });
    // SAFETY: The template is empty.
    unsafe { std::arch::asm!("", options(nomem, nostack)) };
    println!("{totals:?}");
}
