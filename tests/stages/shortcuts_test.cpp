// Each shortcut fires where it should, and nowhere else. They change no count, so only the text can tell.
#include <regex>

#include "tests/stages/stages_test.h"

namespace opcount::test {
namespace {

using testing::HasSubstr, testing::Not;

/// The accesses that set flags each time, and those that are noted for a run.
struct Marks {
  int probes = 0, runs = 0;

  bool operator==(const Marks&) const = default;
};
void PrintTo(const Marks& marks, std::ostream* out) {
  *out << marks.probes << " probes, " << marks.runs << " runs";
}

Input at(Options::Level level, Input input) {
  input.options.level = level;
  return input;
}

Marks shortcuts_of(const Input& input, Options::Level level = Options::Level::Bytes) {
  const std::string text = text_of(at(level, input));
  const auto count = [&](const char* pattern) {
    const std::regex probe(pattern);
    return static_cast<int>(std::distance(std::sregex_iterator(text.begin(), text.end(), probe), {}));
  };
  const int runs = count(R"(__opcount_cover\w*\((?!__opcount_no_run))");
  return {count(R"(__opcount_(touch|part|through|cover)\w*\()") - runs, runs};
}

TEST(Runs, TakeTheAffineAccessesOfEveryKindOfLoop) {
  for (const char* loop : {
           "for (int i = 0; i < n; ++i) a[i] = 1;",
           "for (int i = n; i > 0; i -= 2) a[3 * i + m] = 1;",
           "for (unsigned i = 0; i != n; ++i) a[i + m] = 1;",
           "for (int i = 0; i < n; ++i) for (int j = 0; j < i; ++j) a[j * m + i] = 1;",
           "for (int i = 0, k = m; i < n; ++i) { const int at = k++; a[at] = 1; }",
           "while (n--) *a++ = 1;",
           "int i = 0; do a[i] = 1; while (++i < n);",
           "for (int i = 0; i < n; ++i) { a[i] = 1; if (i == m) break; }",
           "\n#pragma omp parallel for\nfor (int i = 0; i < n; ++i) a[i] = 1;",
           "\n#pragma omp for nowait\nfor (int i = 0; i < n; ++i) a[i] = 1;",
       }) {
    const std::string code = std::string("void f(double* a, int n, int m) { ") + loop + " }";
    EXPECT_EQ(shortcuts_of(Input(code).with_flags({"-fopenmp"})), (Marks{0, 1})) << loop;
  }
}

TEST(Runs, LeaveWhatMayNotBeAffine) {
  for (const char* loop : {
           "for (int i = 0; i < n; ++i) a[i * i] = 1;",
           "for (int i = 0; i < n; ++i) if (i % 3) a[i] = 1;",
           "for (int i = 0; i < n; ++i) { if (i == m) continue; a[i] = 1; }",
           "for (int i = 0; i < n; ++i) { a[i + m] = 1; m *= 2; }",
           "for (int i = 0; i < n; ++i) { a[i + m] = 1; change(m); }",
           "\n#pragma omp parallel for schedule(dynamic)\nfor (int i = 0; i < n; ++i) a[i] = 1;",
       }) {
    const std::string code =
        std::string("void change(int&); void f(double* a, int n, int m) { ") + loop + " }";
    EXPECT_EQ(shortcuts_of(Input(code).with_flags({"-fopenmp"})), (Marks{1, 0})) << loop;
  }
}

TEST(Runs, TakeTheIndexOfAGatherButNotItsData) {
  EXPECT_EQ(shortcuts_of("void f(double* a, int* at, int n) { for (int i = 0; i < n; ++i) a[at[i]] = 1; }"),
            (Marks{1, 1}));
}

TEST(Runs, AreSharedByArmsThatAllMakeTheSameAccess) {
  const auto loop = [](const std::string& body) {
    return shortcuts_of("void f(double* a, int n, int m) { for (int i = 0; i < n; ++i) { " + body + " } }");
  };
  EXPECT_EQ(loop("if (i < m) a[i] = 1; else if (i > m) a[i] = 2; else a[i] = 3;"), (Marks{0, 3}));
  EXPECT_EQ(loop("n -= i < m ? a[i] * 2 : a[i] + 1;"), (Marks{0, 2}));
  for (const char* body : {"if (i < m) a[i] = 1; else a[i + 1] = 2;", "if (i < m) a[i] = 1; else n -= a[i];",
                           "if (i < m) a[i] = 1; else if (i > m) a[i] = 2;",
                           "if (i == 3) continue; if (i < m) a[i] = 1; else a[i] = 2;"})
    EXPECT_EQ(loop(body), (Marks{2, 0})) << body;
}

TEST(Runs, AreNotWorthACallAfterAFewStridedTrips) {
  EXPECT_EQ(shortcuts_of("void f(double* a, int m) { for (int i = 0; i < 8; ++i) a[i * m] = 1; }"),
            (Marks{1}));
}

TEST(Runs, OfAFewTripsMakeRowsUnlessTheyAreGathered) {
  const auto nest = [](const std::string& row) {
    return text_of(at(Options::Level::Bytes,
                      "void f(double (*a)[4], int* at, int n) { for (int i = 0; i < n; ++i) "
                      "for (int j = 0; j < 3; ++j) a[" +
                          row + "][j] = 1; }"));
  };
  EXPECT_THAT(nest("i"), HasSubstr(", 1, 3, 8, 8, 1);"));
  EXPECT_THAT(nest("at[i]"), HasSubstr(", 1, 3, 8, 8, 0);"));
}

TEST(Runs, ReachIntoAccessorsAndLambdas) {
  EXPECT_EQ(
      shortcuts_of(
          R"(struct View { double* data; int row; double& operator()(int i, int j) const { return data[i * row + j]; } };
void f(const View& view, int n) { for (int j = 0; j < n; ++j) view(2, j) = 1; })")
          .probes,
      0);
  EXPECT_EQ(
      shortcuts_of(
          R"(template <class Body> void forall(int n, Body body) { for (int i = 0; i < n; ++i) body(i); }
void f(double* a, int n) { forall(n, [=](int i) { a[i] = 1; }); })"),
      (Marks{0, 1}));
}

TEST(Runs, ReachIntoTheCalleesOfALoopThatIsAKernel) {
  EXPECT_THAT(text_of(at(Options::Level::Bytes, R"(static void clear(double* a, int i) { a[i] = 0; }
void f(double* a, int n) {
  // opcount: kernel k
  for (int i = 0; i < n; ++i) clear(a, i);
})")),
              HasSubstr("__opcount_offer_in_trip"));
}

TEST(Covers, GiveNeighboursOneProbe) {
  EXPECT_EQ(shortcuts_of("struct P { double x, y, z; }; double f(P* p) { return p->x + p->y + p->z; }"),
            (Marks{1}));
  EXPECT_EQ(shortcuts_of("double f(double* a, long j) { return a[j] + a[j + 1]; }"), (Marks{1}));
  EXPECT_EQ(shortcuts_of("double f(double* a, long j) { return a[j] + a[j + 2]; }"), (Marks{2}));
}

TEST(Covers, GiveAnUpdateOneProbeAndARepeatNone) {
  EXPECT_EQ(shortcuts_of("void f(double* a) { *a = *a * 2; }"), (Marks{1}));
  EXPECT_EQ(shortcuts_of("double f(double* a) { if (*a > 0) return *a; return 0; }"), (Marks{1}));
}

TEST(Covers, KeepLinesApartOnlyWhereLinesAreWanted) {
  const char* const code = "double f(double* a) { return a[0] +\na[1]; }";
  EXPECT_EQ(shortcuts_of(code, Options::Level::Bytes), (Marks{1}));
  EXPECT_EQ(shortcuts_of(code, Options::Level::Memory), (Marks{2}));
}

TEST(YoungObjects, NeedNoProbeEvenBehindAParameter) {
  const std::string code =
      "double at(const double* x, int i) { return x[i]; } double f(int i) { double x[4] = {}; return at(x, "
      "i); }";
  EXPECT_EQ(shortcuts_of("static " + code), Marks{});
  EXPECT_EQ(shortcuts_of(code), (Marks{1}));
}

TEST(Shortcuts, AreAllOffWithNoSweeps) {
  Input input("void f(double* a, int n) { for (int i = 0; i < n; ++i) if (a[i] > 0) n -= a[i]; }");
  input.options.sweeps = false;
  EXPECT_EQ(shortcuts_of(input), (Marks{2}));
  EXPECT_THAT(text_of(input), Not(HasSubstr("__opcount_test")));
}

TEST(ShortBodies, CountAChoiceAtItsTestButNotTheArmsOfASwitch) {
  const auto loop = [](const std::string& body) {
    return text_of(
        at(Options::Level::Ops, "void f(int* a, int n) { for (int i = 0; i < n; ++i) { " + body + " } }"));
  };
  EXPECT_THAT(loop("a[i] = a[i] > 0 ? a[i] * 2 : -a[i];"), HasSubstr("__opcount_test"));
  EXPECT_THAT(loop("if (a[i] > 0) {\na[i] *= 2;\n}"), Not(HasSubstr("__opcount_taken")));
  EXPECT_THAT(loop("switch (a[i]) { case 0: n += 1; break; case 1: n *= 2; }"),
              Not(HasSubstr("__opcount_loop_branch")));
}

TEST(ShortBodies, OfATeamAreSummedInPrivateVariablesUnlessAnotherPragmaMayBeTaken) {
  const auto loop = [](const std::string& pragma) {
    return text_of(Input("void f(int* a, int n) {\n" + pragma +
                         "\nfor (int i = 0; i < n; ++i) if (a[i] < 0) a[i] = 0; }")
                       .with_flags({"-fopenmp"}));
  };
  EXPECT_THAT(loop("#ifdef _OPENMP\n#pragma omp parallel for // all\n#endif"),
              HasSubstr("for private(__opcount_sum_"));
  EXPECT_THAT(
      loop("#ifdef __clang__\n#pragma omp parallel for\n#else\n#pragma omp parallel for simd\n#endif"),
      Not(HasSubstr("__opcount_sum_")));
}

TEST(SmallCallees, HaveNoProbeIfAllTheirCallsAreKnown) {
  const auto has_probe = [](const std::string& declaration, const std::string& rest = "") {
    const std::string text = text_of(at(Options::Level::Ops, declaration +
                                                                 " g(int a) { return -a; }\n"
                                                                 "int f(int a) { return g(a); }\n" +
                                                                 rest));
    return text.find("__opcount_enter") < text.find("return -a");
  };
  EXPECT_FALSE(has_probe("inline int"));
  EXPECT_TRUE(has_probe("int"));
  EXPECT_TRUE(has_probe("__attribute__((noinline)) inline int"));
  EXPECT_TRUE(has_probe("inline int", "auto pointer = g;"));
  EXPECT_TRUE(has_probe("inline int", "int may_throw(); int h() { return g(may_throw()); }"));
  EXPECT_TRUE(has_probe("inline int", "#ifdef OTHER\nint h(int a) { return g(a); }\n#endif"));
}

TEST(ClosedKernels, AreThoseThatCallOnlyTheirOwnUnit) {
  const auto kernel = [](const std::string& callee) {
    return text_of(at(Options::Level::Ops, callee + "\n// opcount: kernel k\nint k(int a) { return g(a); }"));
  };
  EXPECT_THAT(kernel("static int g(int a) { return -a; }"), HasSubstr("__opcount_closed_kernel"));
  EXPECT_THAT(kernel("int g(int a);"), Not(HasSubstr("__opcount_closed_kernel")));
}

TEST(Launches, AreNotAnnouncedInsideAnother) {
  const std::string code =
      "void row(int* a) { for (int j = 0; j < 99; ++j) a[j] = 0; }\n"
      "void f(int* a, int n) { for (int i = 0; i < n; ++i) row(a + 99 * i); }";
  EXPECT_THAT(text_of(code), HasSubstr("__opcount_loop(1)"));
  EXPECT_THAT(text_of("static " + code), Not(HasSubstr("__opcount_loop(0)")));
}

}  // namespace
}  // namespace opcount::test
