// What both sides see, so that each has its own copy of the inline parts.
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

struct Shape {
  explicit Shape(int sides);
  virtual ~Shape();
  virtual std::string name() const;
  int sides;
};

struct Record {
  char tag;
  double values[4];
  __int128 wide;
};

inline int announce(const char *what) { return std::printf("made %s\n", what); }
inline int once = announce("once");
inline int next_ticket() {
  static int last = announce("tickets");
  return ++last;
}
template <class T> T total(const std::vector<T> &all) {
  T sum{};
  for (T one : all) sum += one;
  return sum;
}

extern int table[];
extern thread_local int depth;
const char *greeting();
Record scaled(Record record, double factor);
int checked_total(const std::vector<int> &all, int (*weigh)(int));
int sum_of(int count, ...);
