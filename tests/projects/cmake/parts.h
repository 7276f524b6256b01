struct Shortage {
  int missing;
};

struct Part {
  virtual ~Part();
  virtual int take(int count) = 0;
};

Part *make_bolts(int count);

// Each file that uses this has a copy in a comdat, and the linker keeps one.
template <typename T> T next_serial() {
  static T serial = 100;
  return ++serial;
}
