/* Inlines each call whose first two arguments point into different objects. */

#include "passmill.h"

static const PassmillAliasTable *alias;
static const PassmillInterproceduralTable *interprocedural;

static PassmillStatus create(const PassmillOptionValue *options, void **instance) {
  (void)instance;
  alias = passmill_table(PASSMILL_ALIAS_TABLE, PASSMILL_NEED_OPTIONAL);
  interprocedural = passmill_table(PASSMILL_INTERPROCEDURAL_TABLE, PASSMILL_NEED_OPTIONAL);
  return alias && interprocedural ? PASSMILL_STATUS_OK
                                  : passmill_reject_option(options, "it needs a later passmill");
}

static PassmillRegion around_argument(PassmillContext *cx, PassmillHandle call, uint64_t index) {
  PassmillHandle pointer = passmill_item(cx, call, PASSMILL_PROPERTY_ARGUMENTS, index);
  return (PassmillRegion){.pointer = pointer, .size = PASSMILL_NO_NUMBER};
}

static PassmillStatus run(PassmillContext *cx, const void *instance, PassmillHandle module) {
  (void)instance, (void)module;
  PassmillHandle caller = passmill.read->find(cx, PASSMILL_KIND_FUNCTION, passmill_bytes("main"));
  PassmillHandleList code = passmill_list(cx, caller, PASSMILL_PROPERTY_INSTRUCTIONS);
  for (uint64_t i = code.length; i-- > 0;) {
    PassmillHandle call = code.pointer[i];
    if (passmill_number(cx, call, PASSMILL_PROPERTY_OPCODE) != PASSMILL_OPCODE_CALL ||
        interprocedural->inline_obstacle(cx, call).pointer)
      continue;
    PassmillRegion first = around_argument(cx, call, 0), second = around_argument(cx, call, 1);
    if (alias->overlap(cx, first, second) == PASSMILL_OVERLAP_DISJOINT)
      interprocedural->inline_call(cx, call);
  }
  return PASSMILL_STATUS_OK;
}

static const PassmillPassInfo passes[] = {{
    .name = PASSMILL_TEXT("inline-apart"),
    .summary = PASSMILL_TEXT("Inlines the calls whose arguments cannot alias"),
    .kind = PASSMILL_PASS_KIND_MODULE,
    .create = create,
    .run = run,
}};

PASSMILL_EXPORT(apart, "apart", "0.1.0", passes);
