/* Calls each function of libpassmill, well and badly. Its argument loads the plugin `probe`. */
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include <libpassmill.h>

/* A program may have both headers. */
#include "../../../pass-api/abi/include/passmill.h"

#define LIST(...) ((const char *[]){__VA_ARGS__, NULL})
#define TEXT(text) ((PassmillInput){text, sizeof text - 1, "in.ll"})
#define FROZEN "define i32 @f(ptr %p) {\n %v = load i32, ptr %p\n %w = freeze i32 %v\n ret i32 %w\n}"

static int equal(const char *a, const char *b) { return a && !strcmp(a, b); }

static void expect_error(PassmillResult *result, int status, const char *cause) {
  size_t size = 1;
  assert(passmill_result_status(result) == status);
  assert(equal(passmill_result_output(result, &size), "") && size == 0);
  assert(equal(passmill_result_diagnostic(result, 0)->severity, "error"));
  assert(strstr(passmill_result_diagnostic(result, 0)->text, cause));
  passmill_result_free(result);
}

static void expect_output(PassmillResult *result, const char *part) {
  assert(passmill_result_status(result) == PASSMILL_RESULT_OK);
  assert(strstr(passmill_result_output(result, NULL), part));
  passmill_result_free(result);
}

static void values(const PassmillMill *mill) {
  PassmillResult *result = passmill_mill_run(mill, &TEXT(FROZEN), LIST("remarks=true"));
  const PassmillRemark *remark = passmill_result_remark(result, 0);
  assert(equal(remark->kind, "applied") && equal(remark->pass, "thaw"));
  assert(equal(remark->message, "removed %w") && equal(remark->function, "f"));
  assert(!remark->file && !remark->line && !remark->column && remark->input_line == 3);
  const PassmillCounter *counter = passmill_result_counter(result, 0);
  assert(equal(counter->pass, "thaw") && equal(counter->name, "removed") && counter->value == 1);
  assert(!passmill_result_remark(result, 1) && !passmill_result_counter(result, 1));
  assert(!passmill_result_diagnostic(result, 0));
  expect_output(result, "ret i32 %v");

  result = passmill_mill_verify(mill, &TEXT("\n  nonsense"), NULL);
  const PassmillDiagnostic *error = passmill_result_diagnostic(result, 0);
  assert(equal(error->file, "in.ll") && error->line == 2 && error->column == 3);
  assert(strstr(error->text, error->message));
  expect_error(result, PASSMILL_RESULT_FAILURE, "in.ll:2:3: error: ");

  result = passmill_mill_run(mill, &TEXT(FROZEN), LIST("passes=spoil", "set=spoil.how=report-and-fail"));
  assert(equal(passmill_result_printed(result, NULL), "printed first\n"));
  assert(equal(passmill_result_diagnostic(result, 0)->severity, "warning"));
  assert(passmill_result_status(result) == PASSMILL_RESULT_FAILURE);
  passmill_result_free(result);
}

static void calls(const PassmillMill *mill) {
  expect_output(passmill_mill_run(mill, &TEXT(FROZEN), LIST("passes=", "format=bitcode")), "BC");
  expect_output(passmill_mill_run(mill, &TEXT(FROZEN), LIST("functions=!f")), "freeze");
  expect_output(passmill_mill_run(mill, &TEXT(FROZEN), LIST("translate-to=14")), "i32* %p");
  expect_output(passmill_mill_translate(mill, &TEXT(FROZEN), 14, NULL), "freeze");
  expect_output(passmill_mill_verify(mill, &(PassmillInput){NULL, 0, NULL}, NULL), "");
  PassmillInput both[] = {TEXT("@g = global ptr @f\ndeclare i32 @f(ptr)"), TEXT(FROZEN)};
  expect_output(passmill_mill_link(mill, both, 2, LIST("only-needed=true")), "freeze");
  /* Its panic comes when the mill is freed. */
  expect_output(passmill_mill_run(mill, &TEXT(""), LIST("passes=tally", "set=tally.panics=true")), "");
}

static void misuse(const PassmillMill *mill) {
  const int usage = PASSMILL_RESULT_USAGE;
  PassmillMill *none = (PassmillMill *)&none;
  expect_error(passmill_mill_new(LIST("plugin=missing.so"), &none), usage, "missing.so");
  assert(!none);
  expect_error(passmill_mill_new(LIST("threads=many"), &none), usage, "takes a number");
  expect_error(passmill_mill_new(NULL, NULL), usage, "`mill` is NULL");
  expect_error(passmill_mill_run(NULL, &TEXT(""), NULL), usage, "`mill` is NULL");
  expect_error(passmill_mill_run(mill, NULL, NULL), usage, "`input` is NULL");
  expect_error(passmill_mill_run(mill, &(PassmillInput){NULL, 1, NULL}, NULL), usage, "`data`");
  expect_error(passmill_mill_run(mill, &TEXT(""), LIST("remarks")), usage, "KEY=VALUE");
  expect_error(passmill_mill_run(mill, &TEXT(""), LIST("colour=no")), usage, "is no option");
  expect_error(passmill_mill_run(mill, &TEXT(""), LIST("passes=\xff")), usage, "UTF-8");
  expect_error(passmill_mill_translate(mill, &TEXT(""), 2, NULL), usage, "LLVM 2");
  expect_error(passmill_mill_link(mill, NULL, 0, NULL), usage, "no input");
  passmill_mill_free(NULL);
  passmill_result_free(NULL);
}

static void *everything(void *plugin) {
  PassmillMill *mill;
  const char *config = "config-text=pipeline.default.passes = ['thaw']";
  expect_output(passmill_mill_new(LIST(plugin, config), &mill), "");
  values(mill);
  calls(mill);
  misuse(mill);
  passmill_mill_free(mill);
  return NULL;
}

int main(int argc, char **argv) {
  assert(argc == 2 && strchr(passmill_version(), '.'));
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 32 << 10);
  assert(!pthread_create(&thread, &small, everything, argv[1]) && !pthread_join(thread, NULL));

  for (int signal = 1; signal < 32; signal++) {
    struct sigaction action;
    assert(!sigaction(signal, NULL, &action));
    assert(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
  }
  puts("ended");
  return 0;
}
