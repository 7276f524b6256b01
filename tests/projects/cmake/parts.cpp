#include "parts.h"
#include <stdio.h>

Part::~Part() { puts("a part is gone"); }

namespace {
struct Bolts : Part {
  int left;
  explicit Bolts(int count) : left(count) {}
  int take(int count) override {
    if (count > left)
      throw Shortage{count - left};
    left -= count;
    return next_serial<int>();
  }
};
} // namespace

Part *make_bolts(int count) { return new Bolts(count); }
