//! Gives the shared library the name that it is installed under.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Plugins keep pointers into the library, so `dlclose` must leave it in place. On macOS its
    // thread-local variables see to that.
    let flags = match std::env::var("CARGO_CFG_TARGET_VENDOR").as_deref() {
        Ok("apple") => "-install_name,@rpath/libpassmill.1.dylib",
        _ => "-soname,libpassmill.so.1,-z,nodelete",
    };
    println!("cargo::rustc-cdylib-link-arg=-Wl,{flags}");
}
