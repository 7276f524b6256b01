fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=UNIT={}", shapes::area(1, 1));
}
