/* What driver/examples/measure.rs does, through libpassmill or, with -DWITH_LLVM, through LLVM's C
 * API. There PLUGIN is unused, and PASSES is `fresh` for a new context in each run. */
#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BATCH = 50, MOST_THREADS = 64 };

static char ir[1 << 16], expected[1 << 16];
static size_t ir_size, expected_size, batches;

/* The first output is the one to expect. */
static void check(const char *output, size_t size) {
  assert(size > 0 && size <= sizeof expected);
  if (!expected_size)
    memcpy(expected, output, expected_size = size);
  assert(size == expected_size && !memcmp(output, expected, size));
}

#ifdef WITH_LLVM
#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>

static LLVMContextRef kept;

static void prepare(const char *plugin, const char *passes) {
  (void)plugin;
  kept = strcmp(passes, "fresh") ? LLVMContextCreate() : NULL;
}

static void run(void) {
  LLVMContextRef context = kept ? kept : LLVMContextCreate();
  LLVMMemoryBufferRef input = LLVMCreateMemoryBufferWithMemoryRange(ir, ir_size, "kernel", 1);
  LLVMModuleRef module;
  int failed = LLVMParseIRInContext(context, input, &module, NULL) ||
               LLVMVerifyModule(module, LLVMReturnStatusAction, NULL);
  assert(!failed);
  if (!memcmp(ir, "BC", 2)) {
    LLVMMemoryBufferRef output = LLVMWriteBitcodeToMemoryBuffer(module);
    check(LLVMGetBufferStart(output), LLVMGetBufferSize(output));
    LLVMDisposeMemoryBuffer(output);
  } else {
    char *output = LLVMPrintModuleToString(module);
    check(output, strlen(output));
    LLVMDisposeMessage(output);
  }
  LLVMDisposeModule(module);
  if (!kept)
    LLVMContextDispose(context);
}
#else
#include <libpassmill.h>

static PassmillMill *mill;
static char option[256];

static void prepare(const char *plugin, const char *passes) {
  char setting[4096];
  snprintf(setting, sizeof setting, "plugin=%s", plugin);
  snprintf(option, sizeof option, "passes=%s", passes);
  passmill_result_free(passmill_mill_new((const char *[]){setting, NULL}, &mill));
  assert(mill);
}

static void run(void) {
  PassmillInput input = {ir, ir_size, NULL};
  PassmillResult *result = passmill_mill_run(mill, &input, (const char *[]){option, NULL});
  size_t size;
  const char *output = passmill_result_output(result, &size);
  check(output, size);
  passmill_result_free(result);
}
#endif

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static void *work(void *place) {
  double *least = place;
  for (size_t batch = 0; batch < batches; batch++) {
    double start = microseconds();
    for (int i = 0; i < BATCH; i++)
      run();
    *least = fmin(*least, (microseconds() - start) / BATCH);
  }
  return NULL;
}

int main(int argc, char **argv) {
  assert(argc == 6);
  size_t count = atol(argv[4]), runs = atol(argv[5]), pages;
  assert(count > 0 && count <= MOST_THREADS);
  batches = (runs + count * BATCH - 1) / (count * BATCH);
  FILE *file = fopen(argv[3], "rb");
  assert(file);
  ir_size = fread(ir, 1, sizeof ir - 1, file);
  prepare(argv[1], argv[2]);
  run();
  for (int round = 0; round < 2; round++) {
    pthread_t threads[MOST_THREADS];
    double times[MOST_THREADS], least = INFINITY;
    for (size_t i = 0; i < count; i++) {
      times[i] = INFINITY;
      int failed = pthread_create(&threads[i], NULL, work, &times[i]);
      assert(!failed);
    }
    for (size_t i = 0; i < count; i++) {
      pthread_join(threads[i], NULL);
      least = fmin(least, times[i]);
    }
    file = freopen("/proc/self/statm", "r", file);
    if (!file || fscanf(file, "%*s %zu", &pages) != 1)
      return 1;
    printf("%f %zu\n", least, pages);
  }
  return 0;
}
