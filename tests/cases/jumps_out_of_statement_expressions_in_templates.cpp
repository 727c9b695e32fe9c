// A jump out of a statement expression abandons what each instantiation and each overloaded operator would count.
// case: flags=-std=c++17,-Wall,-Wextra,-Werror options=--no-sweeps
#include <complex>
#include <cstdio>
#include <vector>

// Of 0 to 9, it passes 0, 3, 6 and 9.
#define IF_THIRD(n, value) ({ if ((n) % 3) continue; value; })

struct Pair { double x, y; };
double total;

template <class T>
void scale(T* data, T factor) {
  for (int i = 0; i < 10; ++i)
    data[i] = factor * IF_THIRD(i, factor);  // expect: fp32.mult=4 fp32.store=4 fp64.mult=8 fp64.store=8 bytes_stored=80
}

template <class Holder>
void hide_a_name(Holder holder) {
  for (int i = 0; i < 10; ++i)
    holder.value *= ({ const int holder = i; if (holder % 3) continue; 2; });  // expect: int32.mult=4 int64.mult=4
  total += holder.value;
}
struct Narrow { int value = 1; };
struct Wide { long value = 1; };

template <bool skips>
void jump_in_one_instantiation(double* data) {
  for (int i = 0; i < 10; ++i)
    data[i] = ({ if constexpr (skips) { if (i % 3) continue; } 1.0; });  // expect: fp64.store=14
}

void overloaded_operators() {
  std::vector<double> values(10);
  std::vector<Pair> pairs(10);
  std::complex<double> waves[10];
  // opcount: kernel element
  for (int i = 0; i < 10; ++i)
    values[i] += IF_THIRD(i, 1.0);  // expect: fp64.add=4 fp64.load=4 fp64.store=4
  for (int i = 0; i < 10; ++i)
    pairs[i + 0] = IF_THIRD(i, (Pair{1, 2}));  // expect: int32.add=4 record.store=4
  // opcount: kernel complex
  for (int i = 0; i < 10; ++i)
    waves[i] += IF_THIRD(i, std::complex<double>(1, 2));  // expect: ptr.add=4 fp64.add=8 fp64.store=8
  total += values[3] + pairs[3].y + waves[3].imag();
}
// expect-kernel element: by_rep.touched=32
// expect-kernel complex: by_rep.touched=64

void declarations_and_headers() {
  const double two[] = {1, 2};
  for (int i = 0; i < 10; ++i) {
    const Pair pair{total * 2, IF_THIRD(i, total) / 2};  // expect: fp64.mult=10 fp64.div=4
    total = pair.y;
  }
  for (int i = 0; i < 10; ++i)
    if (int kept = IF_THIRD(i, i); kept > 3) total += 1;  // expect: int32.copy=4 int32.gt=4 fp64.add=2
  for (int i = 0; i < 10; ++i)
    for (double each : *IF_THIRD(i, &two))  // expect: ptr.ne=12 ptr.preinc=8 fp64.copy=8
      total += each;
  for (int i = 0; i < 10; ++i) {
    double weight = 2;
    total += weight * weight - IF_THIRD(i, weight);  // expect: fp64.mult=10 fp64.sub=4 fp64.add=4
  }
  const auto halved = [](auto number) { return number / ({ if (number < 0) return number; 2; }); };  // expect: int32.div=1 fp64.div=0
  total += halved(4) + halved(-4) + halved(-1.0);
}

int main() {
  float narrow[10] = {};
  double wide[10] = {};
  scale(narrow, 2.0F);
  scale(wide, 2.0);
  scale(wide, 3.0);
  hide_a_name(Narrow());
  hide_a_name(Wide());
  jump_in_one_instantiation<true>(wide);
  jump_in_one_instantiation<false>(wide);
  overloaded_operators();
  declarations_and_headers();
  std::printf("%a %a %a\n", total, narrow[3], wide[3]);
}
