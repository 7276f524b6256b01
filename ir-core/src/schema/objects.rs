//! The object files of targets, as far as a triple tells.

/// Whether the target's object files are Mach-O.
pub fn is_mach_o(triple: &[u8]) -> bool {
    const SYSTEMS: [&str; 9] = [
        "darwin",
        "macos",
        "ios",
        "tvos",
        "watchos",
        "bridgeos",
        "driverkit",
        "xros",
        "visionos",
    ];
    triple.ends_with(b"macho") || SYSTEMS.iter().any(|name| has_system(triple, name))
}

/// Whether the target's object files have comdats. Mach-O, XCOFF and DXContainer have none.
pub fn has_comdats(triple: &[u8]) -> bool {
    let is_xcoff = triple.ends_with(b"xcoff") || has_system(triple, "aix");
    triple.ends_with(b"-elf") || !(is_mach_o(triple) || is_xcoff || triple.starts_with(b"dxil"))
}

fn has_system(triple: &[u8], name: &str) -> bool {
    let system = triple.split(|&byte| byte == b'-').nth(2);
    system.is_some_and(|system| system.starts_with(name.as_bytes()))
}
