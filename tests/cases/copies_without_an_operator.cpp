// Each of these moves numbers with no operator written. They are counted, or else listed.
// case: flags=-std=c++20
#include <algorithm>
#include <complex>
#include <tuple>
#include <vector>

double a[4], rows[4][2], sum;
std::complex<float> narrow[4];
std::pair<double, int> pairs[2];
int flags[2] = {0, 7};

std::pair<double, double> neighbours(int i) {
  return {a[i], a[i + 1]};  // expect: fp64.load=2
}

struct Thrower {
  ~Thrower() noexcept(false) { throw 1; }
};

int main() {
  sum += neighbours(1).first;
  sum += std::pair<double*, int>(rows[1], 2).second;  // expect: bytes_loaded=0
  std::swap(pairs[0], pairs[1]);  // expect: uncounted=1
  sum += pairs[0] < pairs[1];     // expect: uncounted=1
  sum = std::ranges::max(sum, 1.0);  // expect: uncounted=1
  const int first = flags[0] ?: flags[1];  // expect: int32.load=2
  for (auto [x, y] : rows) sum += x + y;                   // expect: record.load=4
  for (std::complex<double> z : narrow) sum += z.real();  // expect: fp32.load=8 fp64.convert=8
  const std::vector<std::vector<double>> matrix(2, std::vector<double>(9));
  for (auto row : matrix) sum += row[0];  // expect: uncounted=1
  const std::vector<double>& last = matrix.back();
  sum += [last] { return last[0]; }();  // expect: uncounted=1
  try {
    {
      const Thrower thrower;
      sum += 1;
    }
    sum *= 2;  // expect: hits=0
  } catch (int) {
  }
  return first != 7;
}
