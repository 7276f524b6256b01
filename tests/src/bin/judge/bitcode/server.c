/* Has an LLVM assemble or print many modules without loading it anew for each. It takes one letter
   for each, `a` or `p`, turns the file `in` into `out` and `err`, and answers with `y` or `n`. Each
   module gets a process of its own, because LLVM aborts on some. LLVM's headers may be missing,
   so the few functions of the C API that it calls are declared here. */

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void *Ref;
enum { RETURN_STATUS = 2 };

Ref LLVMContextCreate(void);
int LLVMCreateMemoryBufferWithSTDIN(Ref *buffer, char **message);
int LLVMParseIRInContext(Ref context, Ref buffer, Ref *module, char **message);
int LLVMVerifyModule(Ref module, int action, char **message);
int LLVMPrintModuleToFile(Ref module, const char *path, char **message);
int LLVMWriteBitcodeToFile(Ref module, const char *path);

static int fails(Ref context, char request) {
  char *message = "a file cannot be opened";
  Ref buffer, module;
  /* Standard input gives all modules the same name. */
  if (!freopen("err", "w", stderr) || !freopen("in", "r", stdin) ||
      LLVMCreateMemoryBufferWithSTDIN(&buffer, &message) ||
      LLVMParseIRInContext(context, buffer, &module, &message) ||
      LLVMVerifyModule(module, RETURN_STATUS, &message) ||
      (request == 'a' ? LLVMWriteBitcodeToFile(module, "out")
                      : LLVMPrintModuleToFile(module, "out", &message))) {
    fprintf(stderr, "error: %s\n", message);
    fflush(stderr);
    return 1;
  }
  return 0;
}

int main(void) {
  Ref context = LLVMContextCreate();
  char request;
  while (read(STDIN_FILENO, &request, 1) == 1) {
    int status;
    pid_t child = fork();
    if (child == 0) _exit(fails(context, request));
    if (child < 0 || waitpid(child, &status, 0) < 0) return 1;
    if (write(STDOUT_FILENO, status == 0 ? "y" : "n", 1) != 1) return 1;
  }
  return 0;
}
