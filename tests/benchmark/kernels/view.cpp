// A five-point stencil through a view class.
#include <cmath>

#include "driver.h"

template <class T>
class View {
 public:
  View(T* data, long columns) : data_(data), columns_(columns) {}
  T& operator()(long row, long column) const { return data_[row * columns_ + column]; }
  long extent() const { return columns_; }

 private:
  T* data_;
  long columns_;
};

// opcount: kernel view
void smooth(const View<double>& out, const View<const double>& in) {
  for (long i = 1; i < in.extent() - 1; ++i)
    for (long j = 1; j < in.extent() - 1; ++j)
      out(i, j) = 0.25 * (in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1));
}

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {1000000, 500});
  const long n = std::lround(std::sqrt(size.elements));
  std::vector<double> in = noise<double>(n * n), out = in;
  for (long rep = 0; rep < size.reps; ++rep) {
    smooth({out.data(), n}, {in.data(), n});
    in.swap(out);
  }
  print_result(size, in);
}
