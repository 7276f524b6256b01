/* What a passmill plugin in C or C++ includes: the ABI, and shorthands for the usual calls.
 *
 * A plugin lists its passes in an array of PassmillPassInfo, and names that in PASSMILL_EXPORT.
 * Whatever has no shorthand is in a table: `passmill.edit->set_text(cx, ...)`.
 *
 * The host checks every handle. A wrong call returns zeros and sets `cx->failed`, and the pass
 * then fails with a message that names the call. Lists and texts from the host are copies, which
 * last until the pass returns. No exception or longjmp may leave a pass.
 */

#ifndef PASSMILL_H
#define PASSMILL_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "passmill_abi.h"

#ifdef __cplusplus
#define PASSMILL_EXTERN extern "C"
extern "C" {
#else
#define PASSMILL_EXTERN extern
#endif

/* The host, and the tables that every host has. */
typedef struct PassmillTables {
  const PassmillHost *host;
  const PassmillSetupTable *setup;
  const PassmillReadTable *read;
  const PassmillEditTable *edit;
  const PassmillBuildTable *build;
  const PassmillAttributesTable *attributes;
  const PassmillMetadataTable *metadata;
  const PassmillMeaningTable *meaning;
  const PassmillTransformTable *transform;
  const PassmillReportTable *report;
} PassmillTables;

/* PASSMILL_EXPORT defines this, and fills it in before any pass is created. */
extern __attribute__((visibility("hidden"))) PassmillTables passmill;

/* Initialises a PassmillBytes with a string literal. */
#define PASSMILL_TEXT(literal) {(const uint8_t *)("" literal), sizeof(literal) - 1}

/* Initialises any list with an array. */
#define PASSMILL_LIST(array) {(array), sizeof(array) / sizeof((array)[0])}

/* A view of a C string, without its terminator. */
static inline PassmillBytes passmill_bytes(const char *string) {
  PassmillBytes bytes = {(const uint8_t *)string, strlen(string)};
  return bytes;
}

/* Whether a text equals a C string. */
static inline int passmill_equals(PassmillBytes text, const char *string) {
  return text.length == strlen(string) &&
         (text.length == 0 || memcmp(text.pointer, string, strlen(string)) == 0);
}

/* Reads a number or a truth, or the length of a list. */
static inline uint64_t passmill_number(PassmillContext *cx, PassmillHandle subject,
                                       PassmillProperty property) {
  return passmill.read->number(cx, subject, property);
}

/* Reads a text, which has no terminator. */
static inline PassmillBytes passmill_text(PassmillContext *cx, PassmillHandle subject,
                                          PassmillProperty property) {
  return passmill.read->text(cx, subject, property);
}

/* Reads a handle, which is 0 if there is none. */
static inline PassmillHandle passmill_handle(PassmillContext *cx, PassmillHandle subject,
                                             PassmillProperty property) {
  return passmill.read->handle(cx, subject, property);
}

/* Reads a list. */
static inline PassmillHandleList passmill_list(PassmillContext *cx, PassmillHandle subject,
                                               PassmillProperty property) {
  return passmill.read->list(cx, subject, property);
}

/* Reads one item of a list, or 0 past its end. */
static inline PassmillHandle passmill_item(PassmillContext *cx, PassmillHandle subject,
                                           PassmillProperty property, uint64_t index) {
  return passmill.read->item(cx, subject, property, index);
}

/* The integer type of `width` bits. */
static inline PassmillHandle passmill_int_type(PassmillContext *cx, uint32_t width) {
  PassmillTypeDescription type;
  memset(&type, 0, sizeof type);
  type.kind = PASSMILL_TYPE_KIND_INTEGER;
  type.number = width;
  return passmill.build->make_type(cx, &type);
}

/* `number`, zero-extended or truncated to an integer type. */
static inline PassmillHandle passmill_int(PassmillContext *cx, PassmillHandle type,
                                          uint64_t number) {
  PassmillConstantDescription constant;
  memset(&constant, 0, sizeof constant);
  constant.kind = PASSMILL_CONSTANT_KIND_INTEGER;
  constant.value_type = type;
  constant.words.pointer = &number;
  constant.words.length = 1;
  return passmill.build->constant(cx, &constant);
}

/* Adds an instruction that its operands describe fully, such as a `shl`, a `store` or a direct
 * `call`, right before `anchor`. */
static inline PassmillHandle passmill_insert(PassmillContext *cx, PassmillHandle anchor,
                                             PassmillOpcode opcode, const PassmillHandle *operands,
                                             uint64_t count) {
  PassmillPlace place = {anchor, PASSMILL_SIDE_BEFORE};
  PassmillBytes no_name = {NULL, 0};
  PassmillOperation operation;
  memset(&operation, 0, sizeof operation);
  operation.opcode = opcode;
  operation.operands.pointer = operands;
  operation.operands.length = count;
  return passmill.build->instruction(cx, &operation, no_name, place);
}

/* Replaces the uses of an instruction by a value of its type, and erases it. */
static inline void passmill_replace(PassmillContext *cx, PassmillHandle instruction,
                                    PassmillHandle value) {
  PassmillHandleList one = {&instruction, 1};
  passmill.edit->replace_uses(cx, instruction, value);
  passmill.edit->erase(cx, one);
}

/* Makes a remark about `subject`, which may be 0, with a message formatted as by printf. */
__attribute__((format(printf, 4, 5))) static inline void
passmill_remark(PassmillContext *cx, PassmillRemarkKind kind, PassmillHandle subject,
                const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *message = length < 0 ? NULL : (char *)malloc((size_t)length + 1);
  if (message) {
    va_start(arguments, format);
    vsnprintf(message, (size_t)length + 1, format, arguments);
    va_end(arguments);
  }
  passmill.report->remark(cx, kind, subject, passmill_bytes(message ? message : format));
  free(message);
}

/* Makes the pass fail with a message about `subject`, which may be 0. Return its result. */
static inline PassmillStatus passmill_fail(PassmillContext *cx, PassmillHandle subject,
                                           const char *message) {
  passmill.report->fail(cx, subject, passmill_bytes(message));
  return PASSMILL_STATUS_FAILED;
}

/* The value under `key` in a table of options, or NULL. */
static inline const PassmillOptionValue *passmill_option(const PassmillOptionValue *table,
                                                         const char *key) {
  for (uint64_t i = 0; i < table->children.length; i++)
    if (passmill_equals(table->children.pointer[i].key, key))
      return &table->children.pointer[i];
  return NULL;
}

/* In a pass's `create`, refuses an option. Return its result. */
static inline PassmillStatus passmill_reject_option(const PassmillOptionValue *option,
                                                    const char *message) {
  PassmillBytes no_word = {NULL, 0};
  PassmillBytesList no_choices = {NULL, 0};
  passmill.setup->reject_option(passmill.host, option, passmill_bytes(message), no_word,
                                no_choices);
  return PASSMILL_STATUS_FAILED;
}

/* The host's table of this name, or NULL. */
static inline const void *passmill_table(const char *name, PassmillNeed need) {
  return passmill.host->query(passmill.host, passmill_bytes(name), need, NULL);
}

/* Fills in `passmill`. A host that lacks one of the tables refuses the plugin by itself. */
static inline PassmillStatus passmill_connect(const PassmillHost *host) {
  passmill.host = host;
#define PASSMILL_REQUIRE(field, Type, name)                                                        \
  passmill.field = (const Type *)passmill_table(name, PASSMILL_NEED_REQUIRED)
  PASSMILL_REQUIRE(setup, PassmillSetupTable, PASSMILL_SETUP_TABLE);
  PASSMILL_REQUIRE(read, PassmillReadTable, PASSMILL_READ_TABLE);
  PASSMILL_REQUIRE(edit, PassmillEditTable, PASSMILL_EDIT_TABLE);
  PASSMILL_REQUIRE(build, PassmillBuildTable, PASSMILL_BUILD_TABLE);
  PASSMILL_REQUIRE(attributes, PassmillAttributesTable, PASSMILL_ATTRIBUTES_TABLE);
  PASSMILL_REQUIRE(metadata, PassmillMetadataTable, PASSMILL_METADATA_TABLE);
  PASSMILL_REQUIRE(meaning, PassmillMeaningTable, PASSMILL_MEANING_TABLE);
  PASSMILL_REQUIRE(transform, PassmillTransformTable, PASSMILL_TRANSFORM_TABLE);
  PASSMILL_REQUIRE(report, PassmillReportTable, PASSMILL_REPORT_TABLE);
#undef PASSMILL_REQUIRE
  return PASSMILL_STATUS_OK;
}

#ifdef __cplusplus
}
#endif

/* Exports the plugin. Use it once in a library, outside any function or namespace.
 *
 * `identifier` ends the entry's symbol, `name` and `version` are string literals, and `passes` is
 * an array of PassmillPassInfo. */
#define PASSMILL_EXPORT(identifier, name, version, passes)                                         \
  PassmillTables passmill;                                                                         \
  static PassmillPluginInfo passmill_describe(void) {                                              \
    PassmillPluginInfo passmill_info = {PASSMILL_TEXT(name), PASSMILL_TEXT(version),               \
                                        PASSMILL_LIST(passes)};                                    \
    return passmill_info;                                                                          \
  }                                                                                                \
  static PassmillOfferedTable passmill_offer(PassmillBytes passmill_wanted) {                      \
    static const PassmillPassesTable passmill_passes = {passmill_describe};                        \
    PassmillOfferedTable passmill_offered = {NULL, NULL};                                          \
    if (passmill_equals(passmill_wanted, PASSMILL_PASSES_TABLE))                                   \
      passmill_offered.table = &passmill_passes;                                                   \
    return passmill_offered;                                                                       \
  }                                                                                                \
  PASSMILL_EXTERN __attribute__((visibility("default")))                                           \
  const PassmillPluginEntry passmill_c_plugin_##identifier;                                        \
  const PassmillPluginEntry passmill_c_plugin_##identifier = {passmill_connect, passmill_offer}

#endif
