// A member of a may_alias struct sees, and changes, objects of every type.
#include <cstdio>

struct __attribute__((may_alias)) Words { long first, rest[1]; };
struct Plain { long first; };
#ifdef __clang__
typedef Plain __attribute__((may_alias)) Named;
#else
typedef Words Named;  // GCC ignores the attribute on a struct that is already defined.
#endif
typedef long __attribute__((may_alias)) Row[2];

template <class Read>
__attribute__((noinline)) long changed_bits(double* real, Read read) {
  *real = 1;
  const long before = read();
  *real = 2;
  return before ^ read();
}

double out[64];

// opcount: kernel moved
__attribute__((noinline)) void moved(const long long* offset, Words* same) {
  for (int i = 0; i < 4; ++i) {
    out[*offset + i] = 1;
    same->first += i;
  }
}
// expect-kernel moved: by_rep.written=40

int main() {
  static double reals[2];
  static Words* volatile hidden = reinterpret_cast<Words*>(reals);
  Words* const words = hidden;
  Named* const named = reinterpret_cast<Named*>(hidden);
  printf("%lx\n", changed_bits(reals, [=] { return words->first; }));
  printf("%lx\n", changed_bits(reals + 1, [=] { return (*words).rest[0]; }));
  printf("%lx\n", changed_bits(reals, [=] { return named->first; }));
  printf("%lx\n", changed_bits(reals + 1, [=] { return (*reinterpret_cast<Row*>(words))[1]; }));
  static long long offset;
  moved(&offset, reinterpret_cast<Words*>(&offset));
}
