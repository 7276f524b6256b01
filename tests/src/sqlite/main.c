/* Runs the SQL on standard input against a new database file and prints each row. */
#include <stdio.h>

typedef struct sqlite3 sqlite3;
int sqlite3_open(const char *file, sqlite3 **db);
int sqlite3_exec(sqlite3 *db, const char *sql, int (*row)(void *, int, char **, char **),
                 void *context, char **error);
int sqlite3_close(sqlite3 *db);

static int print_row(void *context, int count, char **values, char **names) {
  for (int i = 0; i < count; i++)
    printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
  return 0;
}

int main(void) {
  static char sql[1 << 16];
  sqlite3 *db;
  char *error;
  if (!fread(sql, 1, sizeof sql - 1, stdin) || sqlite3_open("workload.db", &db))
    return 1;
  if (sqlite3_exec(db, sql, print_row, NULL, &error)) {
    fprintf(stderr, "%s\n", error);
    return 1;
  }
  return sqlite3_close(db);
}
