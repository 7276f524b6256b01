#[inline(never)]
fn total(plots: u64) -> u64 {
    (1..=plots).map(|side| shapes::area(side, answer::six!())).sum()
}

fn main() {
    let refusal = std::panic::catch_unwind(|| shapes::area(std::hint::black_box(0), 1));
    let mut digits = itoa::Buffer::new();
    let total = digits.format(total(std::hint::black_box(3)));
    println!("{total} of {}, {}", env!("UNIT"), refusal.is_err());
}

#[test]
fn two_plots() {
    assert_eq!(total(2), 18);
}
