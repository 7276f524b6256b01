/* Runs LLVM IR passes in your own process, on text or bitcode in memory.
 *
 * This is the header of the library. To write a plugin in C, use passmill.h.
 *
 * The library does not print, exit or unwind, and installs no handler. It works on stacks of its
 * own, and keeps no pointer that it is given. A plugin is native code in your process: one that
 * crashes, exits or hangs does that to you.
 *
 * A program that is built with this header works with every later libpassmill. Later versions may
 * add keys, words, and fields at the end of the structs that the library hands out.
 */
#ifndef LIBPASSMILL_H
#define LIBPASSMILL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, such as "0.1.0". */
const char *passmill_version(void);

/* ---- Results ---- */

/* What a call gives back: never NULL, and yours to free. It does not depend on its mill. All
 * pointers that are taken from it last until it is freed. */
typedef struct PassmillResult PassmillResult;

enum {
  PASSMILL_RESULT_OK = 0,
  PASSMILL_RESULT_FAILURE = 1, /* The input is bad, or a pass has failed. */
  PASSMILL_RESULT_USAGE = 2    /* An argument, the configuration or a plugin cannot be used. */
};

/* Strings are UTF-8. A place that is unknown is NULL or 0; lines and columns count from 1. */
typedef struct PassmillDiagnostic {
  const char *severity; /* "error", "warning" or "note" */
  const char *message;  /* The cause alone. */
  const char *text;     /* As the command prints it, without the last newline. */
  const char *file;
  uint32_t line, column;
} PassmillDiagnostic;

typedef struct PassmillRemark {
  const char *kind; /* "applied", "missed", "note" or "warning" */
  const char *pass;
  const char *message;
  const char *function; /* Without the `@`, or NULL. */
  const char *file;     /* With `line` and `column`: the source, by the debug information. */
  uint32_t line, column;
  uint32_t input_line; /* The line of the input, if that is text. */
} PassmillRemark;

typedef struct PassmillCounter {
  const char *pass;
  const char *name;
  uint64_t value;
} PassmillCounter;

/* One of PASSMILL_RESULT_*. Any status but 0 is a failure, with an error among the diagnostics. */
int passmill_result_status(const PassmillResult *result);

/* The module, which is empty after a failure and after verifying. A zero byte follows it, which
 * `*size` does not count. `size` may be NULL. */
const char *passmill_result_output(const PassmillResult *result, size_t *size);

/* What passes have printed through the host, in the same way. */
const char *passmill_result_printed(const PassmillResult *result, size_t *size);

/* Each gives the item at `index`, or NULL past the last. */
const PassmillDiagnostic *passmill_result_diagnostic(const PassmillResult *result, size_t index);
const PassmillRemark *passmill_result_remark(const PassmillResult *result, size_t index);
const PassmillCounter *passmill_result_counter(const PassmillResult *result, size_t index);

/* Does nothing with NULL. */
void passmill_result_free(PassmillResult *result);

/* ---- Mills ---- */

/* A configuration and its plugins. Any number of threads may use one at once. */
typedef struct PassmillMill PassmillMill;

/* Makes a mill, or sets `*mill` to NULL and says why. `settings` is NULL, or a list of "KEY=VALUE"
 * that ends in NULL. Nothing else is loaded, whatever the environment or the current folder has.
 *
 *   config=FILE       a plugins.toml
 *   config-text=TOML  the text of one
 *   plugin=LIBRARY    may be repeated
 *   threads=N         threads of the mill's own, for large modules; by default it has none
 */
PassmillResult *passmill_mill_new(const char *const *settings, PassmillMill **mill);

/* No call may be using the mill. Its plugins stay loaded. Does nothing with NULL. */
void passmill_mill_free(PassmillMill *mill);

/* Text or bitcode. It needs no zero byte at its end. */
typedef struct PassmillInput {
  const void *data;
  size_t size;
  const char *name; /* What messages call it, or NULL. */
} PassmillInput;

/* Reads and verifies a module, runs passes on it, translates it if asked, and writes it. `options`
 * is a list as above. Each means what the command's flag of its name does.
 *
 *   pipeline=NAME       by default, `default`
 *   passes=A,B          in place of a pipeline; "passes=" runs none
 *   set=PASS.KEY=VALUE  may be repeated
 *   functions=PATTERNS  may be repeated
 *   llvm=N, translate-to=N, data-layout=LAYOUT, whole-program=BOOL
 *   format=text, format=bitcode  by default, the input's
 *   remarks=BOOL        whether to gather remarks; BOOL is `true` or `false`
 */
PassmillResult *passmill_mill_run(const PassmillMill *mill, const PassmillInput *input,
                                  const char *const *options);

/* The next three go by no configuration and run no pass. */

/* Checks each module of the input, which may be an archive. The option `llvm` counts. */
PassmillResult *passmill_mill_verify(const PassmillMill *mill, const PassmillInput *input,
                                     const char *const *options);

/* Translates a module for the major version `to` of LLVM. `llvm`, `format` and `remarks` count. */
PassmillResult *passmill_mill_translate(const PassmillMill *mill, const PassmillInput *input,
                                        uint32_t to, const char *const *options);

/* Links the other inputs into the first. `llvm`, `format` and `only-needed=BOOL` count. */
PassmillResult *passmill_mill_link(const PassmillMill *mill, const PassmillInput *inputs,
                                   size_t count, const char *const *options);

#ifdef __cplusplus
}
#endif

#endif
