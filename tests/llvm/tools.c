/* Stands in for opt, llvm-as, llvm-dis and llc of an LLVM that is only installed as a library.
   It is the tool that its name starts with, and takes only the flags that the tests use. LLVM's
   headers may be missing too, so the few functions of the C API that it calls are declared here. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void *Ref;
enum { RETURN_STATUS = 2, PIC = 2, OBJECT_FILE = 1 };

Ref LLVMContextCreate(void);
int LLVMCreateMemoryBufferWithSTDIN(Ref *buffer, char **message);
int LLVMCreateMemoryBufferWithContentsOfFile(const char *path, Ref *buffer, char **message);
int LLVMParseIRInContext(Ref context, Ref buffer, Ref *module, char **message);
int LLVMVerifyModule(Ref module, int action, char **message);
int LLVMPrintModuleToFile(Ref module, const char *path, char **message);
int LLVMWriteBitcodeToFile(Ref module, const char *path);
void LLVMParseCommandLineOptions(int count, const char *const *arguments, const char *overview);
Ref LLVMCreatePassBuilderOptions(void);
Ref LLVMRunPasses(Ref module, const char *passes, Ref machine, Ref options);
char *LLVMGetErrorMessage(Ref error);
void LLVMInitializeX86TargetInfo(void), LLVMInitializeX86Target(void);
void LLVMInitializeX86TargetMC(void), LLVMInitializeX86AsmPrinter(void);
void LLVMInitializeX86AsmParser(void);
const char *LLVMGetTarget(Ref module);
char *LLVMGetDefaultTargetTriple(void);
int LLVMGetTargetFromTriple(const char *triple, Ref *target, char **message);
Ref LLVMCreateTargetMachine(Ref target, const char *triple, const char *cpu, const char *features,
                            int level, int relocation, int code_model);
int LLVMTargetMachineEmitToFile(Ref machine, Ref module, const char *path, int kind, char **message);

static char *message = "the output cannot be written";

static void check(int has_failed) {
  if (has_failed) {
    fprintf(stderr, "error: %s\n", message);
    exit(1);
  }
}

static int starts(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void compile(Ref module, const char *output, int is_object) {
  LLVMInitializeX86TargetInfo(), LLVMInitializeX86Target(), LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter(), LLVMInitializeX86AsmParser();
  const char *triple = *LLVMGetTarget(module) ? LLVMGetTarget(module) : LLVMGetDefaultTargetTriple();
  Ref target;
  check(LLVMGetTargetFromTriple(triple, &target, &message));
  Ref machine = LLVMCreateTargetMachine(target, triple, "", "", 0, PIC, 0);
  check(LLVMTargetMachineEmitToFile(machine, module, output, is_object ? OBJECT_FILE : 0, &message));
}

int main(int count, char **arguments) {
  const char *tool = strrchr(arguments[0], '/') ? strrchr(arguments[0], '/') + 1 : arguments[0];
  const char *input = "-", *output = "-", *passes = NULL;
  int is_text = starts(tool, "llvm-dis"), is_verified = !is_text, is_object = 0;
  for (int at = 1; at < count; at++) {
    const char *argument = arguments[at];
    if (!strcmp(argument, "-o") && at + 1 < count) output = arguments[++at];
    else if (!strcmp(argument, "-S")) is_text = 1;
    else if (!strcmp(argument, "-disable-verify")) is_verified = 0;
    else if (!strcmp(argument, "-disable-output")) output = NULL;
    else if (!strcmp(argument, "-filetype=obj")) is_object = 1;
    else if (!strcmp(argument, "-O2")) passes = "default<O2>";
    else if (starts(argument, "-passes=")) passes = argument + strlen("-passes=");
    else if (!strcmp(argument, "-module-hash")) continue;
    else if (!strcmp(argument, "-O0") || !strcmp(argument, "-relocation-model=pic")) continue;
    else if (argument[0] != '-' || !argument[1]) input = argument;
    else LLVMParseCommandLineOptions(2, (const char *[]){tool, argument}, "");
  }

  Ref buffer, module, error;
  check(strcmp(input, "-") ? LLVMCreateMemoryBufferWithContentsOfFile(input, &buffer, &message)
                           : LLVMCreateMemoryBufferWithSTDIN(&buffer, &message));
  check(LLVMParseIRInContext(LLVMContextCreate(), buffer, &module, &message));
  if (is_verified) check(LLVMVerifyModule(module, RETURN_STATUS, &message));
  if (passes && (error = LLVMRunPasses(module, passes, NULL, LLVMCreatePassBuilderOptions()))) {
    message = LLVMGetErrorMessage(error);
    check(1);
  }

  if (!output) return 0;
  if (starts(tool, "llc")) compile(module, output, is_object);
  else if (is_text) check(LLVMPrintModuleToFile(module, output, &message));
  else check(LLVMWriteBitcodeToFile(module, output));
  return 0;
}
