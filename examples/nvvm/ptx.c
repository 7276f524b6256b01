// Prints the PTX that NVIDIA's compiler makes of modules in LLVM 7's bitcode. It needs no GPU.
//
//   ptx MODULE.bc...

#include <nvvm.h>
#include <stdio.h>
#include <stdlib.h>

static nvvmProgram program;

static void check(nvvmResult result) {
  if (result == NVVM_SUCCESS)
    return;
  size_t size = 1;
  nvvmGetProgramLogSize(program, &size);
  char *log = calloc(size, 1);
  nvvmGetProgramLog(program, log);
  fprintf(stderr, "%s: %s\n", nvvmGetErrorString(result), log);
  exit(1);
}

static void add_module(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) {
    perror(path);
    exit(1);
  }
  size_t size = ftell(file);
  char *bitcode = malloc(size);
  rewind(file);
  check(nvvmAddModuleToProgram(program, bitcode, fread(bitcode, 1, size, file), path));
  free(bitcode);
  fclose(file);
}

int main(int count, char **arguments) {
  const char *options[] = {"-arch=compute_75"};
  check(nvvmCreateProgram(&program));
  for (int index = 1; index < count; index++)
    add_module(arguments[index]);
  check(nvvmCompileProgram(program, 1, options));

  size_t size;
  check(nvvmGetCompiledResultSize(program, &size));
  char *ptx = malloc(size);
  check(nvvmGetCompiledResult(program, ptx));
  fputs(ptx, stdout);
}
