//! Large pages for the heap, where Linux gives them only on request.

/// Less than this for a thread is not worth a last page that is half used.
const LEAST: usize = 4 << 20;
/// About what one heap of a thread can hold.
const MOST: usize = 56 << 20;

/// Prepares the pool's threads for allocating about `bytes` in all. Little memory is used until they do.
pub(crate) fn expect_allocations(bytes: usize) {
    if !super::is_ours() {
        return;
    }
    let share = bytes / rayon::current_num_threads();
    if share >= LEAST {
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| {
            let starts = rayon::broadcast(|_| prepare_thread(share.min(MOST)));
            let own = rayon::current_thread_index().and_then(|index| starts[index]);
            // This thread reads the start of a module alone, and half of that is getting its pages.
            if let Some(start) = own.filter(|_| starts.len() > 1) {
                rayon::spawn(move || populate(start, share.min(MOST) / 4));
            }
        });
    }
}

/// Asks for large pages for a block that has just been allocated, if it is large. Passes reach into
/// the tables of a huge function at random, and with small pages each access waits for its page.
#[cfg(feature = "cli")]
#[inline]
pub(super) fn note_allocation(block: *mut u8, size: usize) {
    if size >= 2 * LEAST {
        advise(block, size);
    }
}

/// Marks whole pages, since a mapping that is split in two can only grow by being copied.
#[cfg(all(feature = "cli", target_os = "linux"))]
#[cold]
fn advise(block: *mut u8, size: usize) {
    // SAFETY: it only reads a setting.
    let before = block.addr() % unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let start = block.wrapping_sub(before).cast();
    // SAFETY: the advice changes no contents, of the block or of what shares a page with it.
    unsafe { libc::madvise(start, before + size, libc::MADV_HUGEPAGE) };
}

#[cfg(all(feature = "cli", not(target_os = "linux")))]
fn advise(_: *mut u8, _: usize) {}

/// Grows the thread's heap, marks the new part, and leaves it free. Gives that part's address.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn prepare_thread(bytes: usize) -> Option<usize> {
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
    let blocks: Vec<_> = blocks.collect();
    for &block in &blocks {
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
    Some(blocks.first()?.addr().next_multiple_of(LARGE_PAGE))
}

/// Has the system provide pages that are about to be used.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn populate(start: usize, bytes: usize) {
    let start = std::ptr::without_provenance_mut(start);
    // SAFETY: it changes no contents, and fails where nothing is mapped.
    unsafe { libc::madvise(start, bytes, libc::MADV_POPULATE_WRITE) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn prepare_thread(_: usize) -> Option<usize> {
    None
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn populate(_: usize, _: usize) {}
