#include "shared.h"

static int calls = announce("the program");

const char *greeting() { return "strong"; }

struct Square : Shape {
  Square() : Shape(4) {}
  std::string name() const override { return "square, a " + Shape::name(); }
};

static int weigh(int sum) {
  if (++calls % 2) throw sum;
  return sum * depth;
}

int main() {
  Square square;
  const Shape &shape = square;
  Record record{'r', {1, 2, 3, 4}, 5}, copy = scaled(record, 1.5);
  std::printf("%s %g %g %d\n", shape.name().c_str(), record.values[3], copy.values[3], int(copy.wide >> 68));
  std::vector<int> all;
  for (int at = 0; at < 4; at++) {
    all.push_back(table[at]);
    try {
      std::printf("%d\n", checked_total(all, weigh));
    } catch (int sum) {
      std::printf("threw %d of %d\n", sum, total(all));
    } catch (const std::exception &error) {
      std::printf("threw %s\n", error.what());
    }
  }
  std::printf("%d %d %d\n", next_ticket(), once, sum_of(3, 1, 2, 3));
}
