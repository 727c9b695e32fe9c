// What the library or the compiler does to numbers is counted by a model, or listed.
// case: flags=-std=c++20
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

struct Point {
  double x, y, z;
  bool operator==(const Point&) const = default;
};
struct Field {
  std::vector<double> values;
};
struct Probe {
  std::string name;
  double readings[4];
};

Point points[2] = {{1, 2, 3}, {4, 5, 6}};
double a[4] = {1, 2, 3, 4};
std::array<double, 2> rows[2];
int exponents[1];
Probe probes[2];

int main() {
  std::swap(points[0], points[1]);  // expect: record.load=2 record.store=2 bytes_stored=48 uncounted=0
  std::swap(rows[0], rows[1]);      // expect: record.load=2 bytes_stored=32
  sincos(a[0], &a[1], a + 2);       // expect: fp64.sincos=1 fp64.load=1 fp64.store=2
  double x = std::frexp(a[3], exponents);  // expect: int32.store=1
  std::modf(a[3], &x);                     // expect: fp64.store=0

  x += points[0] == points[1];             // expect: uncounted=1
  x += std::exchange(a[0], 2.0);           // expect: uncounted=1
  std::tie(a[0], a[1]) = std::pair(x, x);  // expect: uncounted=1
  std::iter_swap(a, a + 1);                // expect: uncounted=1
  std::ref(a[0]).get() += 1;               // expect: uncounted=0
  probes[0] = probes[1];                   // expect: uncounted=1

  Field now{std::vector<double>(4, 1.0)};         // expect: uncounted=0
  Field old = now;                                // expect: uncounted=1
  Field moved = std::move(old);                   // expect: uncounted=0
  std::vector<double> part(a, a + 2);             // expect: uncounted=1
  part.insert(part.end(), a, a + 2);              // expect: uncounted=1
  part.push_back(a[0]);                           // expect: uncounted=0
  std::swap(part, moved.values);                  // expect: uncounted=0
  std::printf("%g %g %g\n", x, part[0], points[0].x);
}
