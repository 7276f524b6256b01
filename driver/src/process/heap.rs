//! Large pages for the heap, where Linux gives them only on request.
//!
//! A large page mostly comes in a tenth of the time of as many small ones. But it takes five times
//! as long as those if the kernel must compact memory for it, or a hypervisor has taken free memory
//! back. So each is asked for just before it is needed, and the first slow one is the last.

use std::cell::Cell;
use std::time::{Duration, Instant};

const LARGE_PAGE: usize = 2 << 20;
/// Less than this for a thread is not worth a last page that is half used.
const LEAST: usize = 4 << 20;
/// About what one heap of a thread can hold.
const MOST: usize = 56 << 20;
/// How far ahead of the allocator pages are asked for.
const LEAD: usize = 256 << 10;
/// About what small pages take for as much memory.
const SLOW: Duration = Duration::from_millis(1);

/// Large pages of a thread's heap that it has not reached.
#[derive(Clone, Copy)]
struct Reserve {
    start: usize,
    len: usize,
}

thread_local! {
    static RESERVE: Cell<Reserve> = const { Cell::new(Reserve { start: 0, len: 0 }) };
}

/// Prepares the pool's threads for allocating about `bytes` in all. Little memory is used until they do.
pub(crate) fn expect_allocations(bytes: usize) {
    let share = || bytes / rayon::current_num_threads();
    if !super::is_ours() || share() < LEAST {
        return;
    }
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let share = share().min(MOST);
        rayon::broadcast(|_| system::grow_heap(share).map(|reserve| RESERVE.set(reserve)));
        // This thread reads the start of a module alone, so another can get its pages meanwhile.
        if rayon::current_num_threads() > 1 {
            let pages = take_reserve(RESERVE.get().len / 4);
            rayon::spawn(move || pages.for_each(provide));
        }
    });
}

/// To be called with each block that has just been allocated.
#[cfg(feature = "cli")]
#[inline]
pub(super) fn note_allocation(block: *mut u8, size: usize) {
    #[cold]
    fn reach(offset: usize) {
        // A large block may never be filled, so the pages inside it come when they are used.
        (take_reserve(offset + 1).next_back().into_iter()).for_each(provide);
    }
    let Reserve { start, len } = RESERVE.get();
    let offset = (block.addr() + size + LEAD).wrapping_sub(start);
    if offset < len {
        reach(offset);
    }
    // Passes reach into the tables of a huge function at random, and with small pages each access
    // waits for its page.
    if size >= 2 * LEAST {
        system::mark(block, size);
    }
}

/// Takes the pages that cover the first `bytes` of this thread's reserve out of it.
fn take_reserve(bytes: usize) -> impl DoubleEndedIterator<Item = usize> {
    let Reserve { start, len } = RESERVE.get();
    let taken = bytes.next_multiple_of(LARGE_PAGE).min(len);
    RESERVE.set(Reserve {
        start: start + taken,
        len: len - taken,
    });
    (start..start + taken).step_by(LARGE_PAGE)
}

fn provide(page: usize) {
    let asked = Instant::now();
    system::populate(page);
    if asked.elapsed() > SLOW {
        system::use_small_pages();
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod system {
    use super::{LARGE_PAGE, MOST, Reserve};

    /// Grows the thread's heap, marks the new part, and leaves it free.
    pub(super) fn grow_heap(bytes: usize) -> Option<Reserve> {
        /// glibc maps a larger block by itself, whatever it is told.
        const LARGEST_BLOCK: usize = 30 << 20;
        let size = bytes / bytes.div_ceil(LARGEST_BLOCK);
        // SAFETY: these only set when the allocator takes memory from the system and gives it back.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, (LARGEST_BLOCK + LARGE_PAGE) as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * MOST as i32);
        }
        let mut blocks: Vec<*mut libc::c_void> = Vec::with_capacity(bytes / size);
        // SAFETY: it takes any size.
        blocks.resize_with(bytes / size, || unsafe { libc::malloc(size) });
        let start = blocks[0].addr().next_multiple_of(LARGE_PAGE);
        let len = (bytes - LARGE_PAGE) / LARGE_PAGE * LARGE_PAGE;
        let mut distances = (blocks.windows(2)).map(|it| it[1].addr().wrapping_sub(it[0].addr()));
        let is_one_range = !blocks[0].is_null() && distances.all(|it| it < size + LARGE_PAGE);
        if is_one_range {
            mark(std::ptr::without_provenance_mut(start), len);
        }
        for block in blocks {
            // SAFETY: it is freed once, and was never used.
            unsafe { libc::free(block) };
        }
        is_one_range.then_some(Reserve { start, len })
    }

    /// Asks for large pages. It marks whole small ones, since a mapping that is split in two can
    /// only grow by being copied.
    #[cold]
    pub(super) fn mark(block: *mut u8, size: usize) {
        // SAFETY: it only reads a setting.
        let before = block.addr() % unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let start = block.wrapping_sub(before).cast();
        // SAFETY: the advice changes no contents, of the block or of what shares a page with it.
        unsafe { libc::madvise(start, before + size, libc::MADV_HUGEPAGE) };
    }

    /// Has the system provide a large page, or as many small ones.
    pub(super) fn populate(page: usize) {
        let start = std::ptr::without_provenance_mut(page);
        // SAFETY: it changes no contents, and fails where nothing is mapped.
        unsafe { libc::madvise(start, LARGE_PAGE, libc::MADV_POPULATE_WRITE) };
    }

    /// The programs that we start inherit this.
    pub(super) fn use_small_pages() {
        let [on, unused]: [libc::c_ulong; 2] = [1, 0];
        // SAFETY: it only sets how later page faults are served.
        unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, on, unused, unused, unused) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod system {
    pub(super) fn grow_heap(_: usize) -> Option<super::Reserve> {
        None
    }

    #[cfg(feature = "cli")]
    pub(super) fn mark(_: *mut u8, _: usize) {}

    pub(super) fn populate(_: usize) {}

    pub(super) fn use_small_pages() {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_page_of_the_reserve_is_taken_once() {
        // No block lies up there, so allocating takes none of it.
        let start = usize::MAX / LARGE_PAGE * LARGE_PAGE - 4 * LARGE_PAGE;
        let len = 4 * LARGE_PAGE;
        RESERVE.set(Reserve { start, len });
        let take = |bytes| Vec::from_iter(take_reserve(bytes).map(|it| (it - start) / LARGE_PAGE));
        assert_eq!(take(1), [0]);
        assert_eq!(take(LARGE_PAGE + 1), [1, 2]);
        assert_eq!(take(len), [3]);
        assert!(take(1).is_empty());
    }
}
