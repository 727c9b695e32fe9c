// None of these kernels is closed, though no call is written in it. They run too often for each rep to be announced.
// case: flags=-std=c++17 options=--level=ops
// expect-kernel filler: reps=2000 flops=6000
// expect-kernel binding: reps=2000 flops=4000
// expect-kernel deletion: reps=2000 flops=2000
// expect-kernel no_memory: reps=1 flops=0
#include <utility>

double value;

struct Doubled {
  double own;
  Doubled() { own = value * 2; }
};

struct Pair {
  template <int index>
  double get() const { return value * 3; }
} pair;
template <>
struct std::tuple_size<Pair> : std::integral_constant<int, 2> {};
template <std::size_t index>
struct std::tuple_element<index, Pair> {
  using type = double;
};

struct Pooled {
  explicit Pooled(double = 0) {}
  static void* operator new(std::size_t) noexcept { return nullptr; }
  static void operator delete(void*) { value *= 0.5; }
} pooled;
Pooled* volatile pointer = &pooled;

static inline double half(double x) { return x * 0.5; }

int main() {
  for (int rep = 0; rep < 2000; ++rep) {
    // opcount: kernel filler
    { [[maybe_unused]] Doubled three[3] = {}; }
    // opcount: kernel binding
    { [[maybe_unused]] auto [first, second] = pair; }
    // opcount: kernel deletion
    delete pointer;
  }
  // opcount: kernel no_memory
  pointer = new Pooled(half(value));
}
