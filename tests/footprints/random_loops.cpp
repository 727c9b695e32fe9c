#include "tests/footprints/random_loops.h"

#include "tests/footprints/hazards.h"

namespace opcount::test {
namespace {

// Indices start from the middle of an array, and never leave it. Any 32-bit index lies in `wide`.
constexpr const char* prelude = R"(#include <sys/mman.h>
#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>
constexpr int size = 200000;
struct Point {
  double x, y;
  Point& operator+=(const Point& other) { x += other.x; y += other.y; return *this; }
  void shift(double by) { if (x > 3) return; y += by; }
};
inline Point halved(const Point& p) { return {p.x / 2, p.y / 2}; }
inline double product(const double& x, const double& y) { return x * y; }
struct View {
  double* data;
  long row;
  unsigned narrow;
  double& operator()(long i, long j) const { return data[i * row + j]; }
  double& at(unsigned i) const { return data[i + narrow]; }
  long extent() const { return row; }
};
struct Adder {
  double* to;
  int calls;
  void operator()(long i) const { to[i] += 1; }
  void count(long i) { to[i + ++calls % 3] += 1; }
};
__attribute__((unused)) static void bump(double* p, long i, long far) { const long at = i + 1; p[at] += p[i]; i = far; p[i] += 1; }
inline void scale(double* p, long i) { const double old = p[i]; p[i + 1] = product(old, p[i]) > 1; }
void block(double* p, long at, int rows) {
  const long next = at + 7;
  for (int i = 0; i < rows; ++i)
    for (int j = 2; j > 0; --j) p[next + 5 * i + j] = p[at - j] > 1;
  for (unsigned i = 0; i < 3; i += 2) p[at + 40 + i] = 1;
  for (int i = 0; i < 3; ++i) { if (at % 4 == i) return; p[at + 30 + i] = 1; }
  p[at + 50] = 1;
}
inline double smoothed(const double* p, long at) { double sum = p[at - 1]; sum += p[at + 1]; return sum * p[at] > 1; }
template <class V> inline int row_sum(const V& v, long at, int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += v(i, at);
  for (int i = 0; i < 2; ++i) sum += v(0, at + 9 * i);
  return sum > 1;
}
template <class F> inline void forward(const F& f, long i) { f(i); }
std::vector<double> a(size), sink(size), few(5);
std::vector<float> f(size);
std::vector<int> ints(size), noise(size);
std::vector<Point> points(size);
static short shorts[size];
const unsigned char* wide;
int bound = 3;
double total;
)";

class Writer : Dice {
 public:
  Writer(unsigned seed, Aliasing aliasing) : Dice(seed, "i"), hazards_(~seed, aliasing) {}

  Text kernel(const Text& name) {
    const bool is_hazard = one_in(2);
    is_parallel_ = !is_hazard && one_in(5);
    indices_ = {"n"};
    has_long_loop_ = false;
    const Text forall = "forall_of_" + name;
    const Text nest = is_hazard      ? hazards()
                      : is_parallel_ ? team_loop()
                      : one_in(4)    ? lambdas_under(forall)
                                     : loop(between(1, 3));
    return hazards_.take_functions() + "template <class F> void " + forall +
           "(long end, F f) { for (long i = 0; i < end; ++i) f(" + any({"i", "i", "end - i"}) +
           "); }\n// opcount: kernel " + name + "\n[[gnu::noinline]] void " + name +
           "(double* p, const int* q, int n, const View& v) {\n" +
           R"(  [[maybe_unused]] int outer = 0, moved = 0;
  [[maybe_unused]] double sum = 0;
  [[maybe_unused]] Adder adder{p, 0};
  [[maybe_unused]] const auto by_value = [=](long i) { p[i] += q[i + n]; if (q[i] > 5) p[i - 9] = 1; };
  [[maybe_unused]] const auto by_name = [&](auto i) { v(1, i) += p[i + moved] / 4; };
  [[maybe_unused]] auto drifting = [=](long i) mutable { p[i + moved] += 1; moved = (moved + 1) % 7; };
  [[maybe_unused]] const auto peek = [&](long i) { return p[i + outer]; };
  (void)q, (void)n, (void)v;
)" + nest +
           "  total += " + (is_parallel_ ? "0" : "sum") + ";\n}\n";
  }
  bool is_parallel() const { return is_parallel_; }

 private:
  /// The latest index may be large.
  Text index() {
    Text text = any({"100000", "100000", "100000L", "100000u"});
    for (const Text& name : indices_) {
      if (one_in(4)) continue;
      const bool is_large = has_long_loop_ && name == long_index_;
      text += any({" + ", " + ", " - "}) +
              (one_in(2) ? "" : (is_large || one_in(2) ? number(2, 3) : number(4, 200)) + " * ") + name;
    }
    if (one_in(8))
      text += " + " + any({"moved", "bound", "ints[7] % 3", "noise[" + indices_.back() + "]",
                           indices_.back() + " % 3", indices_.front() + " * " + indices_.back()});
    return text;
  }

  Text element() {
    const Text at = index();
    return any({"p[" + at + "]", "p[" + at + "]", "f[" + at + "]", "shorts[" + at + "]",
                "points[" + at + "].y", "v(" + any({"0", "n"}) + ", " + at + ")", "v.at(" + at + ")",
                "*(p + (" + at + "))"});
  }

  Text value() {
    const Text wrapping = any({"4294967290u + ", "3u - ", "2147483645u + "}) + "unsigned(" + any(indices_) +
                          ") * " + any({"1u", "1u", "3u", "1073741824u"}) + " + unsigned(" + any(indices_) +
                          ")";
    return any({element(), element(), "q[" + index() + "]", "wide[" + wrapping + "]",
                "(wide + 2147483648L)[int(" + wrapping + ")]", "peek(" + index() + ")",
                "smoothed(p, " + index() + ")", "row_sum(v, " + index() + ", " + any({"n", "3"}) + ")",
                "(" + condition() + " ? " + element() + " + 1.0 : " + element() + " + 2.0)"});
  }

  Text condition() {
    const Text last = "long(" + indices_.back() + ")";
    const Text test = any({"q[" + index() + "] > " + number(0, 9), last + " > " + number(0, 3),
                           last + " % 3 == 0", last + " == 2050", "n > 2"});
    return one_in(6) ? test + " && q[" + index() + "] > 1" : test;
  }

  Text call() {
    const Text at = index();
    if (one_in(5))
      return "block(p, " + at + ", " + any({"n", "2", "n", "int(" + indices_.back() + " % 3)"}) + ");";
    if (is_parallel_ || is_in_lambda_) return any({"by_value(" + at + ");", "adder(" + at + ");"});
    return any({"by_value(" + at + ");", "by_name(" + at + ");", "drifting(" + at + ");",
                "adder(" + at + ");", "adder.count(" + at + ");", "bump(p, " + at + ", q[" + index() + "]);",
                "forward(by_value, " + at + ");", "scale(p, " + at + ");",
                "points[" + at + "].shift(" + element() + ");",
                "points[" + at + "] += halved(points[" + index() + "]);"});
  }

  Text statement(long depth, bool is_in_team_loop) {
    if (!is_in_hazard_ && one_in(24)) return hazard_among_statements();
    if (one_in(16))
      return element() + any({" = ", " += "}) + "UNLESS(" + condition() + ", " +
             (is_in_lambda_ ? "return" : "continue") + ", " + value() + " > 1);\n";
    if (one_in(8)) return choice_around(element(), 2, is_in_team_loop);
    const long kind = between(0, 15);
    if (kind < 3 && depth > 0) return loop(depth);
    if (kind < 6) return element() + " = " + value() + " > 1;\n";
    if (kind < 8) return "sum += " + value() + ";\n";
    if (kind < 10) return call() + "\n";
    if (kind < 13)
      return "if (" + condition() + ") " + block(0, is_in_team_loop, 2) +
             (one_in(2) ? "else " + block(0, is_in_team_loop, 2) : "");
    if (kind == 13)
      return "if (" + condition() + ") " +
             (is_in_lambda_                   ? "return"
              : is_in_team_loop || !one_in(4) ? "continue"
                                              : "break") +
             ";\n";
    if (kind == 14 && !is_parallel_ && !is_in_lambda_)
      return any({"moved = (moved + 1) % 5;", "bound = 2 + q[9] % 2;", "++ints[7];"}) + "\n";
    return element() + " = 1;\n";
  }

  /// Nearly every arm touches the element, and mostly in the same way.
  Text choice_around(const Text& element, long depth, bool is_in_team_loop) {
    const auto arm = [&] {
      const Text access = depth > 0 && one_in(3) ? choice_around(element, depth - 1, is_in_team_loop)
                          : one_in(6)            ? any({"sum += " + element, element + " += 0"}) + ";\n"
                                                 : element + " = 1;\n";
      const Text other = one_in(4) ? statement(0, is_in_team_loop) : "";
      return "{\n" + (one_in(2) ? access + other : other + access) + "}\n";
    };
    const Text first = "if (" + condition() + ") " + arm();
    return first + "else " + arm();
  }

  Text block(long depth, bool is_in_team_loop, long most_statements) {
    const std::size_t visible = indices_.size();
    Text text = "{\n";
    if (depth > 0 && !one_in(3)) text += loop(depth);
    for (long left = between(text.size() == 2, most_statements); left > 0; --left) {
      if (indices_.size() < 6 && one_in(6)) {
        const Text name = new_name();
        text += "[[maybe_unused]] " + any({"const ", ""}) + any({"int ", "long ", "unsigned "}) + name +
                " = " + indices_[std::min<std::size_t>(1, indices_.size() - 1)] + " % 9 + " + number(0, 3) +
                ";\n";
        indices_.push_back(name);
      }
      text += one_in(8) ? "{\n" + alias() + "}\n" : statement(depth, is_in_team_loop);
    }
    if (one_in(4)) text += alias();
    indices_.resize(visible);
    return text + "}\n";
  }

  /// An access through a local index, pointer or reference.
  Text alias() {
    const Text name = new_name(), at = index();
    return any(
        {"const int " + name + " = " + at + ";\np[" + name + " + 1] = p[" + name + "];\n",
         "const double " + name + " = p[" + at + "];\nsum += product(" + name + ", p[" + index() +
             "]) > 0;\n",
         "const Point " + name + " = points[" + at + "];\npoints[" + index() + "] += halved(" + name + ");\n",
         "double " + name + "[2] = {p[" + at + "]};\nsum += " + name + "[n % 2];\n",
         "double* " + name + " = p + (" + at + ");\n" + name + "[2] = 1;\n",
         "const long " + name + " = " + at + ";\n{\nconst long n = " + name +
             ";\np[n] = 1;\n}\np[n + 300] = 1;\n",
         "Point& " + name + " = points[" + at + "];\nif (" + condition() + ") " + name + ".x = " + name +
             ".y;\n"});
  }

  Text header(const Text& name, const Text& type, bool may_be_long, bool is_canonical) {
    Text end = any({number(0, 9), "n", "n + 2", "std::min(n, 4)", is_canonical ? "7" : "bound",
                    is_canonical ? "n" : "v.extent()"});
    if (!is_canonical && one_in(6)) end = indices_.back() + " % 5";
    if (may_be_long && one_in(2)) {
      end = any({"70", "2048", "2100", "4200"});
      has_long_loop_ = true;
      long_index_ = name;
    }
    end = "(" + (type.empty() ? "int" : type) + ")(" + end + ")";
    const Text start = "for (" + type + " " + name + " = ";
    return any({start + number(0, 2) + "; " + name + " < " + end + "; ++" + name + ") ",
                start + "0; " + name + " < " + end + "; " + name + "++) ",
                start + "1; " + name + " <= " + end + "; " + name + " += " + number(1, 3) + ") ",
                start + end + "; " + name + " > 0; --" + name + ") "});
  }

  Text loop(long depth) {
    if (!is_parallel_ && one_in(8)) {
      const Text name = new_name();
      return one_in(2) ? "for (double& " + name + " : few) {\n" + name + " += 1;\n" +
                             block(depth - 1, false, 1) + "}\n"
                       : "for (double " + name + " : few) {\nsum += " + name + ";\n" +
                             statement(depth - 1, false) + "}\n";
    }
    if (!is_parallel_ && one_in(8)) {
      const Text at = new_name(), with = new_name();
      return any({"for (auto " + at + " = few.begin(), " + with + " = a.begin() + 9; " + at +
                      " != few.end(); ++" + at + ", " + with + " += 3) {\n",
                  "for (double *" + at + " = p + n, *" + with + " = p + 99; " + at + " < p + 9; " + at +
                      "++, --" + with + ") {\n"}) +
             "*" + at + " += " + with + "[1] > 0;\n" + (one_in(4) ? "++" + with + ";\n" : "") +
             statement(depth - 1, false) + "}\n";
    }
    if (!is_parallel_ && one_in(6)) return bumping_loop(depth);
    const bool is_outer = !is_parallel_ && !uses_outer_ && one_in(5), had_long_loop = has_long_loop_;
    const Text name = is_outer ? "outer" : new_name();
    const Text text = header(name, is_outer ? "" : any({"int", "int", "long", "unsigned", "std::size_t"}),
                             depth == 1 && !has_long_loop_, false);
    uses_outer_ |= is_outer;
    indices_.push_back(name);
    const Text body = block(depth - 1, false, 3);
    indices_.pop_back();
    uses_outer_ &= !is_outer;
    has_long_loop_ = had_long_loop;
    return text + body;
  }

  Text bumping_loop(long depth) {
    const Text to = new_name(), from = new_name(), left = new_name();
    const Text head =
        any({"while (" + left + "--)", "while (" + left + "-- > 1)", "for (; " + to + " < p + 9;)",
             "while (" + to + " != p + 9)", "for (" + from + " = 1; " + left + " > 0; --" + left + ")"});
    const Text uses = any({"*" + to + "++ = q[" + from + "++];",
                           "const int got = q[" + from + "++];\n*" + to + " += got;\n++" + to + ";",
                           to + "[3] = q[" + from + "];\n" + from + " += n;\n" + to + "++;",
                           "*++" + to + " = 1;\nif (q[" + from + "] > 4) ++" + from + ";",
                           "*" + to + "++ = 1;\n" + from + " += 2;\nsum += q[" + from + "] + *" + to + ";"});
    return "{\ndouble* " + to + " = p + n;\n[[maybe_unused]] " + any({"int ", "unsigned "}) + from +
           " = 2, " + left + " = n;\n" + head + " {\n" + uses + "\n" +
           (one_in(2) ? statement(depth - 1, false) : "") + "}\nsum += " + from + " + *" + to + ";\n}\n";
  }

  /// They share one template, as the kernels of a portability layer do.
  Text lambdas_under(const Text& forall) {
    Text text;
    has_long_loop_ = is_in_lambda_ = true;
    for (long left = between(1, 3); left > 0; --left) {
      indices_.push_back(long_index_ = new_name());
      text += forall + "(" + any({"n", "70", "2048", "4200"}) + ", " + any({"[&]", "[=, &sum]"}) + "(long " +
              long_index_ + ") {\n";
      text += "sum += p[" + long_index_ + "] > 1;\nif (" + condition() + ") " + element() + " = 1;\n";
      text +=
          (one_in(5) ? "for (int i = 0; i < n; ++i) if (q[i] > 4) p[i + 300] = 1;\n" : block(0, false, 2)) +
          "});\n";
      indices_.pop_back();
    }
    is_in_lambda_ = false;
    return text;
  }

  Text hazard_among_statements() {
    is_in_hazard_ = true;
    const Text text = hazards_.block({index(), is_parallel_, [&] { return statement(0, is_parallel_); }});
    is_in_hazard_ = false;
    return text;
  }

  Text schedule() {
    return any({"", "", " schedule(static)", " schedule(static, 1)", " schedule(static, 3)",
                " schedule(dynamic)", " schedule(dynamic, 2)", " schedule(guided)", " schedule(auto)",
                " schedule(runtime)"});
  }

  /// Alone, or in a team whose threads keep to rows of their own, so that the results can be compared.
  Text hazards() {
    if (one_in(2)) return hazard_among_statements() + hazards_.block({index()});
    if (one_in(4))
      return any({"#pragma omp parallel num_threads(1)\n", "#pragma omp parallel\n#pragma omp single\n"}) +
             hazards_.block({index(), true});
    return any({"#pragma omp parallel for", "#pragma omp parallel for num_threads(3)",
                "#pragma omp parallel\n#pragma omp for"}) +
           schedule() + " reduction(+ : sum)\n" +
           any({"for (int t = 0; t < 17; ++t)", "for (long t = 3 * n; t > 0; --t)",
                "for (int t = 1; t <= n; t += 2)"}) +
           " {\n" +
           any({"f[t] += 1;\n", "if (q[t] > 4) shorts[3 * t] = 1;\n", "if (t % 4 == 2) continue;\n"}) +
           hazards_.block({std::to_string(Hazards::reach) + " * t", true}) + "}\n";
  }

  Text team_loop() {
    const bool collapses = one_in(3), shares = one_in(2);
    const Text clauses = Text(collapses ? " collapse(2)" : "") + schedule() +
                         any({"", "", " firstprivate(moved)"}) + " reduction(+ : sum)\n";
    Text text =
        shares ? "#pragma omp parallel\n{\n#pragma omp for" + clauses : "#pragma omp parallel for" + clauses;
    for (int level = 0; level <= collapses; ++level) {
      const Text name = new_name();
      // GCC 12 runs no trip of a dynamic loop that counts an unsigned variable down.
      text += header(name, any({"int", "long"}), false, true);
      indices_.push_back(name);
    }
    return text + block(between(0, 1), true, 3) + (shares ? "}\n" : "");
  }

  Hazards hazards_;
  std::vector<Text> indices_;  ///< In scope; none is negative.
  Text long_index_;
  bool is_in_hazard_ = false;
  bool is_parallel_ = false, is_in_lambda_ = false, has_long_loop_ = false, uses_outer_ = false;
};

}  // namespace

Text random_loops(unsigned seed, unsigned kernels, Aliasing aliasing) {
  Writer writer(seed, aliasing);
  Text text = Text(prelude) + movables_prelude + hazards_prelude, serial, parallel;
  for (unsigned kernel = 0; kernel < kernels; ++kernel) {
    const Text name = "kernel" + std::to_string(kernel);
    text += writer.kernel(name);
    (writer.is_parallel() ? parallel : serial) +=
        "    " + name + "(a.data(), noise.data(), n, {a.data(), 6, 2});\n" +
        (writer.is_parallel() ? "" : "    std::printf(\"" + name + " %a\\n\", std::exchange(total, 0));\n");
  }
  // The threads race for their values, so they run after the checksum.
  return text + R"(int main() {
  wide = (const unsigned char*)mmap(nullptr, 1UL << 32, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  for (unsigned i = 0, state = 1; i < size; ++i) noise[i] = (state = state * 1664525 + 1013904223) / 65536 % 10;
  for (int n : {0, 1, 5}) {
)" + serial +
         R"(  }
  for (int i = 0; i < size; ++i) total += (a[i] + f[i] + shorts[i] + points[i].x + points[i].y) * (1 + i % 61);
  std::printf("%a\n", total);
  for (int n : {0, 1, 5}) {
    (void)n;
)" + parallel +
         "  }\n}\n";
}

}  // namespace opcount::test
