/* A passmill plugin. sdk/passmill.h and sdk/passmill_abi.h describe all that a pass can use. */

#include "passmill.h"

/* The exponent if the instruction multiplies by a power of two, else -1. */
static int shift_for(PassmillContext *cx, PassmillHandle instruction) {
  if (passmill_number(cx, instruction, PASSMILL_PROPERTY_OPCODE) != PASSMILL_OPCODE_MUL)
    return -1;
  PassmillHandle factor = passmill_item(cx, instruction, PASSMILL_PROPERTY_OPERANDS, 1);
  uint64_t kind = passmill_number(cx, factor, PASSMILL_PROPERTY_CONSTANT_KIND);
  PassmillHandle type = passmill_handle(cx, factor, PASSMILL_PROPERTY_TYPE);
  if (kind != PASSMILL_CONSTANT_KIND_INTEGER ||
      passmill_number(cx, type, PASSMILL_PROPERTY_BIT_WIDTH) > 64)
    return -1;
  uint64_t number = passmill_number(cx, factor, PASSMILL_PROPERTY_INTEGER);
  return __builtin_popcountll(number) == 1 ? __builtin_ctzll(number) : -1;
}

/* Several threads may be in here at once, each with a function of its own. */
static PassmillStatus run(PassmillContext *cx, const void *instance, PassmillHandle function) {
  (void)instance;
  PassmillHandleList code = passmill_list(cx, function, PASSMILL_PROPERTY_INSTRUCTIONS);
  for (uint64_t i = 0; i < code.length; i++) {
    PassmillHandle instruction = code.pointer[i];
    int bits = shift_for(cx, instruction);
    if (bits < 0)
      continue;
    passmill_remark(cx, PASSMILL_REMARK_KIND_NOTE, instruction, "this is a shift by %d", bits);
    PassmillHandle type = passmill_handle(cx, instruction, PASSMILL_PROPERTY_TYPE);
    PassmillHandle operands[] = {passmill_item(cx, instruction, PASSMILL_PROPERTY_OPERANDS, 0),
                                 passmill_int(cx, type, (uint64_t)bits)};
    PassmillHandle shift = passmill_insert(cx, instruction, PASSMILL_OPCODE_SHL, operands, 2);
    passmill_replace(cx, instruction, shift);
  }
  return PASSMILL_STATUS_OK;
}

static const PassmillPassInfo passes[] = {{
    .name = PASSMILL_TEXT("{{name}}"),
    .summary = PASSMILL_TEXT("Turns multiplications by a power of two into shifts"),
    .kind = PASSMILL_PASS_KIND_FUNCTION,
    .run = run,
}};

PASSMILL_EXPORT({{identifier}}, "{{name}}", "0.1.0", passes);
