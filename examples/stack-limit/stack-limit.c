/* A plugin in C: warns about functions whose stack slots need more bytes than a limit. */

#include <inttypes.h>
#include <stdlib.h>

#include "passmill.h"

typedef struct {
  uint64_t limit;
} Settings;

static PassmillStatus create(const PassmillOptionValue *options, void **instance) {
  const PassmillOptionValue *bytes = passmill_option(options, "bytes");
  if (bytes && (bytes->kind != PASSMILL_OPTION_KIND_INTEGER || bytes->integer < 0))
    return passmill_reject_option(bytes, "expected a number of bytes");

  Settings *settings = malloc(sizeof *settings);
  if (!settings)
    return PASSMILL_STATUS_FAILED;
  settings->limit = bytes ? (uint64_t)bytes->integer : 4096;
  *instance = settings;
  return PASSMILL_STATUS_OK;
}

/* The bytes of an alloca, or 0 if they are known only at run time. Too many become UINT64_MAX. */
static uint64_t slot_size(PassmillContext *cx, PassmillHandle slot) {
  PassmillHandle count = passmill_item(cx, slot, PASSMILL_PROPERTY_OPERANDS, 0);
  if (passmill_number(cx, count, PASSMILL_PROPERTY_CONSTANT_KIND) != PASSMILL_CONSTANT_KIND_INTEGER)
    return 0;
  PassmillHandle type = passmill_handle(cx, slot, PASSMILL_PROPERTY_STORED_TYPE);
  uint64_t size = passmill_number(cx, type, PASSMILL_PROPERTY_ALLOC_SIZE);
  uint64_t items = passmill_number(cx, count, PASSMILL_PROPERTY_INTEGER);
  if (size == PASSMILL_NO_NUMBER || size == 0)
    return 0;
  return items > UINT64_MAX / size ? UINT64_MAX : size * items;
}

/* Several threads may be in here at once, each with a function of its own. */
static PassmillStatus run(PassmillContext *cx, const void *instance, PassmillHandle function) {
  const Settings *settings = instance;
  if (!passmill_number(cx, cx->module, PASSMILL_PROPERTY_KNOWS_SIZES)) {
    passmill_remark(cx, PASSMILL_REMARK_KIND_MISSED, function, "there is no data layout");
    return PASSMILL_STATUS_OK;
  }

  uint64_t total = 0;
  PassmillHandleList code = passmill_list(cx, function, PASSMILL_PROPERTY_INSTRUCTIONS);
  for (uint64_t i = 0; i < code.length; i++) {
    if (passmill_number(cx, code.pointer[i], PASSMILL_PROPERTY_OPCODE) == PASSMILL_OPCODE_ALLOCA) {
      uint64_t size = slot_size(cx, code.pointer[i]);
      total = size > UINT64_MAX - total ? UINT64_MAX : total + size;
    }
  }
  if (total > settings->limit)
    passmill_remark(cx, PASSMILL_REMARK_KIND_WARNING, function,
                    "the stack slots need %" PRIu64 " bytes", total);
  return PASSMILL_STATUS_OK;
}

static const PassmillOptionInfo options[] = {{
    .name = PASSMILL_TEXT("bytes"),
    .default_value = PASSMILL_TEXT("4096"),
    .help = PASSMILL_TEXT("The most that a function may need without a warning"),
}};

static const PassmillPassInfo passes[] = {{
    .name = PASSMILL_TEXT("stack-limit"),
    .summary = PASSMILL_TEXT("Warns about functions with large stack slots"),
    .kind = PASSMILL_PASS_KIND_FUNCTION,
    .flags = PASSMILL_PASS_FLAGS_REQUIRED,
    .options = PASSMILL_LIST(options),
    .create = create,
    .run = run,
    .destroy = free,
}};

PASSMILL_EXPORT(stack_limit, "stack-limit", "0.1.0", passes);
