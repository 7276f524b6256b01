/* The runtime of memcheck: a heap that knows which of its bytes are in use.
 *
 * It takes the place of the C library's malloc. Blocks have gaps between them and are never handed
 * out twice, so a use after free is found too, and a program can allocate 4 GB in all. */

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HEAP_SIZE ((size_t)1 << 32)
/* The unused bytes on either side of a block. Those right before it hold its size. */
#define GAP ((size_t)32)

static char *heap;
/* A byte for each byte of the heap: whether it is in a block. */
static char *in_use;
static atomic_size_t taken;

/* A constructor calls this. So does malloc, which the C library may call even earlier. */
void memcheck_start(void) {
  if (heap)
    return;
  char *pages = mmap(NULL, 2 * HEAP_SIZE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) {
    fputs("memcheck: cannot reserve the heap\n", stderr);
    _exit(66);
  }
  heap = pages;
  in_use = pages + HEAP_SIZE;
}

/* Whether a range starts in the heap, and has a byte that is in no block. */
bool memcheck_is_unused(const void *address, size_t size) {
  size_t offset = (uintptr_t)address - (uintptr_t)heap;
  if (!heap || offset >= HEAP_SIZE)
    return false;
  return size > HEAP_SIZE - offset || memchr(in_use + offset, false, size);
}

_Noreturn void memcheck_fail(const void *address, size_t size, bool writes, const char *place) {
  fflush(NULL);
  fprintf(stderr, "memcheck: bad %s of size %zu in %s, at %p\n", writes ? "write" : "read", size,
          place, address);
  _exit(66);
}

void *aligned_alloc(size_t alignment, size_t size) {
  memcheck_start();
  if (alignment < GAP)
    alignment = GAP;
  size_t span = GAP + alignment + size + GAP, start = atomic_load(&taken);
  do {
    if (size > HEAP_SIZE || alignment > HEAP_SIZE || span > HEAP_SIZE - start) {
      errno = ENOMEM;
      return NULL;
    }
  } while (!atomic_compare_exchange_weak(&taken, &start, start + span));
  char *block = heap + start + GAP;
  block += -(uintptr_t)block & (alignment - 1);
  memcpy(block - sizeof size, &size, sizeof size);
  memset(in_use + (block - heap), true, size);
  return block;
}

size_t malloc_usable_size(void *block) { return block ? ((size_t *)block)[-1] : 0; }

void free(void *block) {
  if (block)
    memset(in_use + ((char *)block - heap), false, malloc_usable_size(block));
}

void *malloc(size_t size) { return aligned_alloc(GAP, size); }

/* New pages hold zeros. */
void *calloc(size_t count, size_t size) {
  return aligned_alloc(GAP, size && count > SIZE_MAX / size ? SIZE_MAX : count * size);
}

void *realloc(void *old, size_t size) {
  size_t old_size = malloc_usable_size(old);
  void *block = aligned_alloc(GAP, size);
  if (block && old) {
    memcpy(block, old, old_size < size ? old_size : size);
    free(old);
  }
  return block;
}

void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

void *valloc(size_t size) { return aligned_alloc((size_t)sysconf(_SC_PAGESIZE), size); }

int posix_memalign(void **block, size_t alignment, size_t size) {
  *block = aligned_alloc(alignment, size);
  return *block ? 0 : ENOMEM;
}
