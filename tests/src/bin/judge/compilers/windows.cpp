// What a Windows target adds: funclets, SEH, DLL storage and its own conventions. It needs no header.
struct Guard {
  Guard();
  Guard(const Guard &);
  ~Guard();
  int state;
};
struct __declspec(dllexport) Base {
  virtual ~Base() {}
  virtual int size(Guard, ...) { return 1; }
};
struct Other {
  virtual void touch();
};
struct Derived : Other, virtual Base {
  int size(Guard, ...) override { return 2; }
};
__declspec(dllimport) int __stdcall risky(int);
__declspec(dllimport) extern int imported;
__declspec(selectany) int chosen = 3;
thread_local Guard per_thread;
int (Base::*method)(Guard, ...) = &Base::size;

int __fastcall catching(Guard by_value) {
  static Derived once;
  try {
    Guard guard;
    if (risky(imported))
      throw by_value;
    return dynamic_cast<Derived &>(static_cast<Base &>(once)).size(guard, 0.3);
  } catch (Guard &guard) {
    Guard inner;
    return risky(guard.state);
  } catch (...) {
    throw;
  }
}

int structured(int *place) {
  __try {
    __try {
      return risky(*place);
    } __finally {
      ++*place;
    }
  } __except (*place > 1) {
    return -1;
  }
}
