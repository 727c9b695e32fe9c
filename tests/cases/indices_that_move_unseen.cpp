// Each loop's index moves in a way that the text of the loop hardly shows.
// case: flags=-std=c++17
// expect-kernel discarded_arm: by_rep.read=400
// expect-kernel filler: by_rep.read=400
// expect-kernel copied_row: by_rep.read=400
// expect-kernel extended_temporary: by_rep.read=16
// expect-kernel right_side_first: by_rep.written=1200
// expect-kernel reference_argument: by_rep.read=800
// expect-kernel captured_this: by_rep.read=8
// expect-kernel remade_closure: by_rep.read=400
// expect-kernel first_use: by_rep.read=408
#include <new>

double a[4096], b[4096], sum;
volatile int trips = 50;
int at;

struct Stepper {
  Stepper() { at += 2; }
};
struct Guard {
  ~Guard() { at += 5; }
};
struct Point {
  double x, y;
} to[256], from[256];
struct Body {
  double mass[4];
  auto reader() {
    return [this] { return mass[1]; };
  }
} body;

static double& pick(const int& i, int) { return a[i]; }
inline double load(const double* data, int i) { return data[i]; }
static auto reader_of(int i) {
  return [i] { return a[i]; };
}
thread_local double scale = load(b, 1000) + 1;

static void with_remade_closure(int n) {
  auto read = reader_of(0);
  using Reader = decltype(read);
  // opcount: kernel remade_closure
  for (int i = 0; i < n; ++i) {
    new (&read) Reader(reader_of(i));
    sum += read();
  }
}

int main() {
  const int n = trips;
  // opcount: kernel discarded_arm
  for (int i = 0; i < n; ++i) {
    int k;
    if constexpr (sizeof(int) == 4) k = 4 * i; else k = 0;
    sum += a[k];
  }
  // opcount: kernel filler
  for (int i = 0; i < n; ++i) {
    [[maybe_unused]] Stepper pair[2] = {};
    sum += a[at];
  }
  // opcount: kernel copied_row
  {
    int rows[64][2] = {}, k = 0;
    for (int i = 0; i < n; ++i) {
      auto [first, second] = rows[k++];
      sum += a[k] + first + second;
    }
  }
  // opcount: kernel extended_temporary
  {
    {
      [[maybe_unused]] const Guard& guard = Guard();
      sum += a[at];
    }
    sum += a[at];
  }
  // opcount: kernel right_side_first
  for (int i = 0; i < n; ++i) {
    int k = 2 * i;
    to[k] = from[k++];
    to[k - 1].x = 1;
  }
  // opcount: kernel reference_argument
  for (int i = 0; i < n; ++i) {
    int k = 2 * i;
    sum += a[k];
    sum += pick(k, k++);
  }
  const auto one = body.reader();
  // opcount: kernel captured_this
  {
    const decltype(one) readers[] = {one, one, one, one, one};
    for (int i = 0; i < n / 10; ++i) sum += readers[i]();
  }
  with_remade_closure(n);
  // opcount: kernel first_use
  for (int i = 0; i < n; ++i) {
    sum += scale;
    sum += load(a, i);
  }
}
