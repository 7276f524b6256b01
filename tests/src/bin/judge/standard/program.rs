//! Enums with niches, iterators, trait objects, wide integers, and drops during unwinding.

use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
enum Shape {
    Empty,
    Flag(bool, u8),
    Point { x: f32, y: f32 },
    Named(String, Option<Box<Shape>>),
    Wide(u128),
}

struct Noisy<'a>(&'a RefCell<Vec<u32>>, u32);

impl Drop for Noisy<'_> {
    fn drop(&mut self) {
        self.0.borrow_mut().push(self.1);
    }
}

fn shape(n: u32) -> Shape {
    match n % 5 {
        0 => Shape::Empty,
        1 => Shape::Flag(n & 2 == 0, n as u8),
        2 => Shape::Point { x: n as f32 / 3.0, y: -0.5 },
        3 => Shape::Named(format!("n{n}"), (n > 5).then(|| Box::new(shape(n / 2)))),
        _ => Shape::Wide(u128::from(n) << 90 | 7),
    }
}

fn main() {
    let mut shapes: Vec<Shape> = (0..20).map(shape).collect();
    shapes.swap(1, 18);
    shapes.retain(|it| !matches!(it, Shape::Empty));
    println!("{:?}", shapes.clone());

    let steps: [Box<dyn Fn(i64) -> Option<i64>>; 2] =
        [Box::new(|n| n.checked_mul(1 << 60)), Box::new(|n| 100_i64.checked_div(n))];
    let mut counts = BTreeMap::<Option<i64>, (u8, u16)>::new();
    for (n, step) in (-9..9).zip(steps.iter().cycle()) {
        let count = counts.entry(step(n / 2 * 3)).or_default();
        *count = (count.0 + 1, count.1.wrapping_sub(n as u16));
    }
    println!("{counts:?} {:?}", u32::from_be_bytes(1.5_f32.to_le_bytes()));

    std::panic::set_hook(Box::new(|_| ()));
    let log = RefCell::new(Vec::new());
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let all: Vec<_> = (0..4).map(|n| Noisy(&log, n)).collect();
        let _last = Noisy(&log, all[shapes.len() % 3].1 + 10);
        all[shapes.len()].1
    }));
    println!("{} {:?}", result.is_err(), log.borrow());
}
