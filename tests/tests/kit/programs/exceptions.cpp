// Values that live across calls that throw, clean-ups, rethrowing and inline functions.

#include <cstdio>

static volatile int seven = 7;

struct Problem {
  virtual ~Problem() {}
  virtual int code() const { return 1; }
};

struct Worse : Problem {
  explicit Worse(int n) : n(n) {}
  int code() const override { return n; }
  int n;
};

struct Guard {
  explicit Guard(int n) : n(n) {}
  ~Guard() { std::printf("~%d ", n); }
  int n;
};

static Guard outlives_main(99);

template <int Period> __attribute__((noinline)) int risky(int n) {
  if (n % Period == 1)
    throw Worse(n);
  if (n % Period == 2)
    throw n;
  return n * n;
}

__attribute__((noinline)) static int relay(int n) {
  Guard guard(n);
  int value = n;
  try {
    value = n > 3 ? risky<3>(n) : risky<5>(n);
    value += risky<4>(value);
  } catch (int thrown) {
    if (thrown > 4)
      throw;
    value -= thrown;
  }
  return value;
}

int main() {
  int total = 0;
  for (int i = 0; i < 2 * seven; i++) {
    try {
      total += relay(i);
    } catch (const Problem &problem) {
      total ^= problem.code();
    } catch (...) {
      total++;
    }
    std::printf("%d\n", total);
  }
}
