// A Gauss-Seidel pass over a sparse matrix whose every row is a heap block of its own.
#include "../kernels/driver.h"

namespace {

struct Row {
  std::vector<double> weights;
  std::vector<int> columns;
};

// opcount: kernel heap_rows
[[gnu::noinline]] void relax(const std::vector<Row>& rows, double* x) {
  for (const Row& row : rows) {
    double sum = 1;
    for (std::size_t at = 0; at < row.columns.size(); ++at) sum -= row.weights[at] * x[row.columns[at]];
    x[&row - rows.data()] = sum;
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {20000, 1000});
  std::vector<Row> rows;
  for (long row = 0; row < size.elements; ++row) {
    std::vector<int> columns(20 + row % 11);
    for (long at = 0; at < static_cast<long>(columns.size()); ++at)
      columns[at] = static_cast<int>((row + at % 3 + at / 3 * 40) % size.elements);
    rows.push_back({std::vector<double>(columns.size(), 0.01), columns});
  }
  std::vector<double> x(size.elements);
  for (long rep = 0; rep < size.reps; ++rep) relax(rows, x.data());
  print_result(size, x);
}
