typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef struct { u32 x; u16 y, z[3]; u32 w[3]; } record;
typedef struct { u16 x[5]; } row;
#define OPAQUE __attribute__((noinline))
#define PLAIN __attribute__((noinline, optnone))
int printf(const char *, ...);
