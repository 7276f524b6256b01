//! Large pages for the heap, where Linux gives them only on request.

/// Less than this for a thread is not worth a last page that is half used.
const LEAST: usize = 4 << 20;
/// About what one heap of a thread can hold.
const MOST: usize = 56 << 20;

/// Prepares the pool's threads for allocating about `bytes` in all. No memory is used until they do.
pub(crate) fn expect_allocations(bytes: usize) {
    if !super::is_ours() {
        return;
    }
    let share = bytes / rayon::current_num_threads();
    if share >= LEAST {
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| drop(rayon::broadcast(|_| prepare_thread(share.min(MOST)))));
    }
}

/// Grows the thread's heap, marks the new part, and leaves it free.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn prepare_thread(bytes: usize) {
    /// glibc maps a larger block by itself, whatever it is told.
    const LARGEST_BLOCK: usize = 30 << 20;
    const LARGE_PAGE: usize = 2 << 20;
    let size = bytes / bytes.div_ceil(LARGEST_BLOCK);
    // SAFETY: these only set when the allocator takes memory from the system and gives it back.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, (LARGEST_BLOCK + LARGE_PAGE) as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * MOST as i32);
    }
    let blocks = (0..bytes / size).map(|_| {
        // SAFETY: it takes any size.
        unsafe { libc::malloc(size) }
    });
    for block in blocks.collect::<Vec<_>>() {
        // SAFETY: the advice covers only the block, and changes no contents. The block is freed
        // once, and was never used.
        unsafe {
            if !block.is_null() {
                let skipped = block.addr().wrapping_neg() % LARGE_PAGE;
                libc::madvise(block.byte_add(skipped), size - skipped, libc::MADV_HUGEPAGE);
            }
            libc::free(block);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn prepare_thread(_: usize) {}
