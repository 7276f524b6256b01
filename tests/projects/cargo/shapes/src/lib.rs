/// ```
/// assert_eq!(shapes::area(2, 3), 6);
/// ```
#[inline(never)]
#[export_name = "shapes_area"]
pub extern "C-unwind" fn area(width: u64, height: u64) -> u64 {
    assert!(width > 0);
    width * height
}
