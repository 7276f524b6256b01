/* A plugin that is both C and C++, whose pass always fails. */

#include "passmill.h"

static PassmillStatus run(PassmillContext *cx, const void *instance, PassmillHandle function) {
  PassmillBytes name = passmill_text(cx, function, PASSMILL_PROPERTY_NAME);
  PassmillHandle ones = passmill_int(cx, passmill_int_type(cx, 7), 255);
  PassmillBytes text = passmill_text(cx, ones, PASSMILL_PROPERTY_TEXT);
  char message[64];
  (void)instance;
  snprintf(message, sizeof message, "not this one: %.*s meets %.*s", (int)name.length,
           (const char *)name.pointer, (int)text.length, (const char *)text.pointer);
  return passmill_fail(cx, function, message);
}

static const PassmillPassInfo passes[] = {{PASSMILL_TEXT("refuse"), PASSMILL_TEXT("Fails"),
                                           PASSMILL_TEXT(""), PASSMILL_PASS_KIND_FUNCTION, 0,
                                           {NULL, 0}, NULL, run, NULL}};

PASSMILL_EXPORT(refuse, "refuse", "1", passes);
