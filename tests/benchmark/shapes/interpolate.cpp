// A binary search in a table of records, and an interpolation between the two that it finds.
#include "../kernels/driver.h"

namespace {

struct Record {
  double key, pressure, density, speed;
};

const Record* record_below(const std::vector<Record>& table, double key) {
  std::size_t low = 0, high = table.size() - 1;
  while (high - low > 1) {
    const std::size_t middle = (low + high) / 2;
    if (table[middle].key > key)
      high = middle;
    else
      low = middle;
  }
  return &table[low];
}

// opcount: kernel interpolate
[[gnu::noinline]] void interpolate(const std::vector<Record>& table, const double* keys, double* out,
                                   long n) {
  for (long i = 0; i < n; ++i) {
    const Record* const low = record_below(table, keys[i]);
    const double weight = (keys[i] - low[0].key) / (low[1].key - low[0].key);
    out[i] += (1 - weight) * (low[0].pressure + low[0].density * low[0].speed) +
              weight * (low[1].pressure + low[1].density * low[1].speed);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {200000, 20});
  const std::vector<double> keys = noise<double>(size.elements);
  std::vector<Record> table;
  table.reserve(keys.size());
  for (const double value : keys)
    table.push_back({static_cast<double>(table.size()) / static_cast<double>(size.elements), value, 1, 2});
  std::vector<double> out(size.elements);
  for (long rep = 0; rep < size.reps; ++rep) interpolate(table, keys.data(), out.data(), size.elements);
  print_result(size, out);
}
