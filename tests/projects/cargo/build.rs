fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=UNIT={}", itoa::Buffer::new().format(1));
}
