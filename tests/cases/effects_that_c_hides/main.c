// A size in a pointer's type and a weak function that another unit replaces both move an index. A computed goto
// cannot be inlined.
// expect-kernel declared: by_rep.read=400
// expect-kernel cast: by_rep.read=400
// expect-kernel replaced: by_rep.read=400
// expect-function choose: calls=50
double a[4096], sum;
int at;
volatile int trips = 50;

__attribute__((weak)) void advance(void) {}

static inline double choose(int is_odd, double x) {
  void* to = is_odd ? &&add : &&halve;
  goto* to;
add:
  return x + 1;
halve:
  return x / 2;
}

int main(void) {
  const int n = trips;
  int k = 0;
  // opcount: kernel declared
  for (int i = 0; i < n; ++i) {
    __attribute__((unused)) double(*rows)[++k] = 0;
    sum += a[k];
  }
  // opcount: kernel cast
  for (int i = 0; i < n; ++i) {
    __attribute__((unused)) void* rows = (double(*)[++k])a;
    sum += a[k];
  }
  // opcount: kernel replaced
  for (int i = 0; i < n; ++i) {
    sum += a[at];
    advance();
  }
  for (int i = 0; i < n; ++i) sum = choose(i & 1, sum);
}
