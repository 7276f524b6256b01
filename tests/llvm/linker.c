/* Stands in for lld of an LLVM that is only installed as a library. It has libLTO compile the
   bitcode among its arguments, and gives the objects and the other arguments to the system's ld.
   It reads no archive. LLVM's headers may be missing, so what it calls is declared here. */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void *Ref;
enum { PIC = 1, MAX_BITCODE = 1 << 28 };

Ref lto_module_create_in_local_context(const void *data, size_t size, const char *path);
const char *lto_get_error_message(void);
unsigned lto_module_get_num_symbols(Ref module);
const char *lto_module_get_symbol_name(Ref module, unsigned index);
Ref thinlto_create_codegen(void);
bool thinlto_codegen_set_pic_model(Ref generator, int model);
void thinlto_codegen_add_module(Ref generator, const char *name, const char *data, int size);
void thinlto_codegen_add_must_preserve_symbol(Ref generator, const char *name, int size);
void thinlto_set_generated_objects_dir(Ref generator, const char *folder);
void thinlto_codegen_process(Ref generator);
const char *thinlto_module_get_object_file(Ref generator, unsigned index);

static bool add_if_bitcode(Ref generator, const char *path) {
  char magic[4];
  FILE *file = fopen(path, "rb");
  bool is_bitcode = file && fread(magic, 1, 4, file) == 4 && !memcmp(magic, "BC\xC0\xDE", 4);
  if (is_bitcode) {
    char *data = malloc(MAX_BITCODE);
    rewind(file);
    size_t size = fread(data, 1, MAX_BITCODE, file);
    Ref module = lto_module_create_in_local_context(data, size, path);
    if (!module) {
      fprintf(stderr, "%s: %s\n", path, lto_get_error_message());
      exit(1);
    }
    for (unsigned i = 0; i < lto_module_get_num_symbols(module); i++) {
      const char *name = lto_module_get_symbol_name(module, i);
      thinlto_codegen_add_must_preserve_symbol(generator, name, strlen(name));
    }
    thinlto_codegen_add_module(generator, path, data, size);
  }
  if (file)
    fclose(file);
  return is_bitcode;
}

int main(int count, char **arguments) {
  const char **words = calloc(count + 1, sizeof *words);
  int *places = calloc(count, sizeof *places), length = 0, modules = 0, status = 1;
  Ref generator = thinlto_create_codegen();
  words[length++] = "ld";
  for (int i = 1; i < count; i++) {
    if (!strncmp(arguments[i], "-plugin", 7)) {
      i += !strcmp(arguments[i], "-plugin");
      continue;
    }
    if (strcmp(arguments[i - 1], "-o") && add_if_bitcode(generator, arguments[i]))
      places[modules++] = length;
    words[length++] = arguments[i];
  }

  char folder[] = "/tmp/linker-XXXXXX";
  if (!mkdtemp(folder))
    return perror(folder), 1;
  thinlto_codegen_set_pic_model(generator, PIC);
  thinlto_set_generated_objects_dir(generator, folder);
  if (modules)
    thinlto_codegen_process(generator);
  for (int i = 0; i < modules; i++)
    words[places[i]] = thinlto_module_get_object_file(generator, i);
  if (!fork())
    return execvp("ld", (char **)words), perror("ld"), 1;
  wait(&status);
  for (int i = 0; i < modules; i++)
    unlink(words[places[i]]);
  rmdir(folder);
  return status != 0;
}
