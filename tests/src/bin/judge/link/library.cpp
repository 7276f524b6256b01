#include <cstdarg>

#include "shared.h"

static int calls = announce("the library");
int table[] = {2, 3, 5, 7};
thread_local int depth = 3;

Shape::Shape(int sides) : sides(sides) { ++calls; }
Shape::~Shape() { std::printf("dropped %d after %d\n", sides, calls); }
std::string Shape::name() const { return "shape " + std::to_string(sides); }

__attribute__((weak)) const char *greeting() { return "weak"; }

Record scaled(Record record, double factor) {
  for (double &value : record.values) value *= factor;
  record.wide <<= 70;
  return record;
}

int checked_total(const std::vector<int> &all, int (*weigh)(int)) {
  Shape guard(next_ticket());
  if (all.size() > 3) throw std::length_error(greeting());
  return weigh(total(all));
}

int sum_of(int count, ...) {
  va_list all;
  va_start(all, count);
  int sum = 0;
  while (count--) sum += va_arg(all, int);
  va_end(all);
  return sum;
}

int never_called() { return calls; }
