/* Runs a plugin's pass on a file, in this process: embed PLUGIN PASS FILE
 *
 *   cc embed.c $(pkg-config --cflags --libs passmill) -o embed
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <libpassmill.h>

/* Shows all that was said, frees the result, and gives its status. */
static int conclude(PassmillResult *result) {
  const PassmillDiagnostic *diagnostic;
  const PassmillRemark *remark;
  const PassmillCounter *counter;
  for (size_t i = 0; (diagnostic = passmill_result_diagnostic(result, i)); i++)
    fprintf(stderr, "%s\n", diagnostic->text);
  for (size_t i = 0; (remark = passmill_result_remark(result, i)); i++)
    fprintf(stderr, "%s: %s\n", remark->kind, remark->message);
  for (size_t i = 0; (counter = passmill_result_counter(result, i)); i++)
    fprintf(stderr, "%s: %s = %" PRIu64 "\n", counter->pass, counter->name, counter->value);

  size_t size;
  const char *output = passmill_result_output(result, &size);
  fwrite(output, 1, size, stdout);
  int status = passmill_result_status(result);
  passmill_result_free(result);
  return status;
}

/* Gives NULL if the file cannot be read. */
static void *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return NULL;
  long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  void *data = length < 0 ? NULL : malloc((size_t)length + 1);
  rewind(file);
  if (data)
    *size = fread(data, 1, (size_t)length, file);
  fclose(file);
  return data;
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fputs("usage: embed PLUGIN PASS FILE\n", stderr);
    return 2;
  }
  size_t size = 0;
  void *ir = read_file(argv[3], &size);
  if (!ir) {
    perror(argv[3]);
    return 1;
  }
  char plugin[4096], passes[256];
  snprintf(plugin, sizeof plugin, "plugin=%s", argv[1]);
  snprintf(passes, sizeof passes, "passes=%s", argv[2]);

  /* A real program keeps its mill, and shares it between threads. */
  PassmillMill *mill;
  const char *settings[] = {plugin, NULL};
  int status = conclude(passmill_mill_new(settings, &mill));
  if (status == PASSMILL_RESULT_OK) {
    PassmillInput input = {ir, size, argv[3]};
    const char *options[] = {passes, "remarks=true", NULL};
    status = conclude(passmill_mill_run(mill, &input, options));
  }
  passmill_mill_free(mill);
  free(ir);
  return status;
}
