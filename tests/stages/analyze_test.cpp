// analyze/: each test states one counting rule.
#include "analyze/analyze.h"

#include "tests/stages/stages_test.h"
#include "tests/support/counts.h"

namespace opcount::test {
namespace {

using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

struct Findings {
  Figures operations;  ///< As if every piece of code ran once, in each instantiation.
  std::vector<std::string> gaps, notes, kernels, warnings;
  std::vector<LoopRole> roles;

  void add(const Node& node) {
    if (node.loop) roles.push_back(node.loop->role);
    if (!node.kernel.empty()) kernels.push_back(node.kernel);
    for (const Visit& visit : node.visits)
      for (const auto& [item, amount] : visit.tally) add(item, amount);
    for (const auto& [key, child] : node.children) add(*child);
  }

  void add(const Item& item, std::uint64_t amount) {
    if (item.gap && !item.gap->reason.empty()) gaps.push_back(item.gap->reason);
    if (item.gap && !item.gap->note.empty()) notes.push_back(item.gap->note);
    if (item.gap || !is_operation(item.quantity)) return;
    operations[std::string(name_of(type_of(item.quantity))) + "." +
               std::string(name_of(op_of(item.quantity)))] += amount;
  }
};

Findings findings_of(const Input& input) {
  Findings findings;
  with_parsed(input, [&](const ParsedUnit& unit) {
    const Plan plan = analyze(unit, input.options);
    for (const auto& [range, root] : plan.roots) findings.add(root.node);
    findings.warnings = plan.warnings;
  });
  return findings;
}

/// Such as "fp64.add=1 fp64.load=2", in alphabetical order.
std::string tally_of(const Input& input) {
  std::string text;
  for (const auto& [name, count] : findings_of(input).operations)
    text += (text.empty() ? "" : " ") + name + "=" + std::to_string(count);
  return text;
}

TEST(Types, AreThoseInWhichTheLanguageOperates) {
  EXPECT_EQ(tally_of("int f(char a, char b) { return a + b; }"), "int32.add=1");
  EXPECT_EQ(tally_of("void f(short a) { a++; --a; }"), "int16.postinc=1 int16.predec=1");
  EXPECT_EQ(tally_of("bool f(int a, unsigned long b) { return a < b; }"), "int64.lt=1");
  EXPECT_EQ(tally_of("void f(float a, double b) { a += b; }"), "fp32.convert=1 fp64.add=1 fp64.convert=1");
}

TEST(Operations, ConvertOnlyToOrFromFloatingTypes) {
  EXPECT_EQ(tally_of("long f(int a) { return a; }"), "");
  EXPECT_EQ(tally_of("long f(double a) { return a; }"), "int64.convert=1");
}

TEST(Operations, InitialisingIsACopyAndAnArgumentIsNone) {
  EXPECT_EQ(tally_of("void g(int); void f(int a) { int b = a; b = a; g(b); }"),
            "int32.assign=1 int32.copy=1");
}

TEST(Operations, LogicIsNone) { EXPECT_EQ(tally_of("int f(int a, int b) { return !a && b ? a : b; }"), ""); }

TEST(Operations, ConstantsAndUnevaluatedOperandsCountNothing) {
  EXPECT_EQ(tally_of("const double c = 2; double f(double x) { return x * (-1.0 / 3 + c); }"), "fp64.mult=1");
  EXPECT_EQ(tally_of("auto f(double x) -> decltype(sizeof(x + x)) { return sizeof(x * x); }"), "");
}

TEST(Operations, MathCallsCountByBaseName) {
  EXPECT_EQ(tally_of("#include <math.h>\nfloat f(float x) { return fminf(fabsf(x), sqrtf(x)); }"),
            "fp32.abs=1 fp32.min=1 fp32.sqrt=1");
}

TEST(Operations, ComplexArithmeticCountsItsRealParts) {
  EXPECT_EQ(tally_of("using C = _Complex double; C f(C a, C b) { return a / b; }"),
            "fp64.add=2 fp64.div=2 fp64.mult=6 fp64.sub=1");
}

TEST(Operations, VectorsCountEachLane) {
  EXPECT_EQ(tally_of("typedef float V __attribute__((vector_size(16))); V f(V a) { return a * a; }"),
            "fp32.mult=4");
}

TEST(Operations, EachInstantiationHasItsOwnType) {
  EXPECT_EQ(tally_of("template <class T> T f(T a) { return -a; } void g() { f(1); f(1.0); }"),
            "fp64.neg=1 int32.neg=1");
}

TEST(Pointers, AreScaledByTheSizeOfTheirElement) {
  EXPECT_EQ(tally_of("char* f(char* p) { return p + 1; }"), "ptr.add=1");
  EXPECT_EQ(tally_of("int* f(int* p, long i) { return p - i; }"), "ptr.bit_lsh=1 ptr.sub=1");
  EXPECT_EQ(tally_of("struct S { int a[3]; }; S* f(S* p) { return &p[2]; }"), "ptr.add=1 ptr.mult=1");
  EXPECT_EQ(tally_of("void f(int* p) { ++p; }"), "ptr.preinc=1");
}

TEST(Accesses, CompoundAssignmentLoadsAndStoresOnce) {
  EXPECT_EQ(tally_of("void f(double* a, long i) { a[i] += 2; }"),
            "fp64.add=1 fp64.load=1 fp64.store=1 ptr.add=1 ptr.bit_lsh=1");
}

TEST(Accesses, GoThroughPointersReferencesAndThis) {
  EXPECT_EQ(tally_of("int f(int& a) { return a; }"), "int32.load=1");
  EXPECT_EQ(tally_of("struct S { int a; int f() { return a; } };"), "int32.load=1");
  EXPECT_EQ(tally_of("struct S { int a; }; int f(S s) { return s.a; }"), "");
  EXPECT_EQ(tally_of("int f(int a) { return [&] { return a; }(); }"), "");
}

TEST(Accesses, IncludeTheArgumentOfABitCast) {
  EXPECT_EQ(tally_of("#include <bit>\nlong f(double* p) { return std::bit_cast<long>(*p); }"), "fp64.load=1");
}

TEST(Accesses, OfAWholeStructAreOneRecord) {
  EXPECT_EQ(tally_of("struct S { int a, b; }; void f(S* p, S* q) { *p = *q; }"),
            "record.load=1 record.store=1");
}

TEST(Accesses, AtomicOnesAreNoLoadOrStore) {
  EXPECT_EQ(tally_of("void f(int* p) { __atomic_fetch_add(p, 1, 0); }"), "int32.add=1 int32.atomic=1");
}

TEST(Marks, SkipLeavesOutOneStatement) {
  EXPECT_EQ(tally_of("void f(int a) {\n// opcount: skip\n++a; --a; }"), "int32.predec=1");
}

Findings findings_with_openmp(const std::string& body) {
  return findings_of(Input("void f(double* a, double x) {\n" + body + "\n}").with_flags({"-fopenmp"}));
}

TEST(OpenMp, AReducedArrayIsNotedAndAReducedNumberIsNot) {
  const std::string loop = "\nfor (int i = 0; i < 9; ++i) x += a[i % 2] += 1;";
  EXPECT_THAT(findings_with_openmp("#pragma omp parallel for reduction(+ : a[:2])" + loop).notes,
              ElementsAre(HasSubstr("the footprint lacks what the OpenMP reduction at")));
  EXPECT_THAT(findings_with_openmp("#pragma omp parallel for reduction(+ : x)" + loop).notes, IsEmpty());
}

TEST(OpenMp, AMetadirectiveIsListed) {
  EXPECT_THAT(findings_with_openmp("#pragma omp metadirective when(user = {condition(1)} : parallel for)\n"
                                   "for (int i = 0; i < 9; ++i) a[i] = x;")
                  .gaps,
              ElementsAre("a statement whose text could not be found"));
}

TEST(Marks, InsideACollapsedNestAreReported) {
  EXPECT_THAT(findings_with_openmp("#pragma omp for collapse(2)\nfor (int i = 0; i < 9; ++i)\n"
                                   "// opcount: kernel k\nfor (int j = 0; j < 9; ++j) a[j] = x;")
                  .warnings,
              ElementsAre(HasSubstr("a.cpp:5: this mark is ignored")));
}

TEST(Marks, BeforeNoStatementAreReported) {
  EXPECT_THAT(findings_of("void f() {\n// opcount: kernel k\n}").warnings,
              ElementsAre(HasSubstr("a.cpp:2: ")));
}

TEST(Kernels, MatchQualifiedNamesWithoutTemplateArguments) {
  Options options;
  options.kernels = {"a*::f"};
  EXPECT_THAT(
      findings_of(
          Input("namespace a::b { template <class T> void f(T) {} } void f() { a::b::f(1); }").with(options))
          .kernels,
      ElementsAre("a::b::f"));
}

TEST(Loops, RepeatLaunchesIfTheirBodyIgnoresTheVariable) {
  const auto role_around = [](const std::string& mark, const std::string& value) {
    return findings_of("void f(int* a) {\n" + mark + "\nfor (int t = 0; t < 9; ++t)" +
                       " for (int i = 0; i < 9; ++i) a[i] = " + value + "; }")
        .roles.front();
  };
  EXPECT_EQ(role_around("", "0"), LoopRole::Steps);
  EXPECT_EQ(role_around("", "t"), LoopRole::Launch);
  EXPECT_EQ(role_around("// opcount: launch", "0"), LoopRole::Launch);
  EXPECT_EQ(role_around("// opcount: steps", "t"), LoopRole::Steps);
  EXPECT_THAT(findings_of("void f() { do {} while (0); }").roles, IsEmpty());
}

TEST(Gaps, AreAssemblyAndCallsThatHandOverData) {
  EXPECT_THAT(findings_of("void f() { asm(\"nop\"); }").gaps, ElementsAre(HasSubstr("assembly")));
  EXPECT_THAT(findings_of("void scale(double*); void f(double* a) { scale(a); }").gaps,
              ElementsAre("call to scale"));
  EXPECT_THAT(findings_of("#include <stdio.h>\nvoid f(double* a) { fread(a, 8, 1, stdin); }").gaps,
              IsEmpty());
}

TEST(Gaps, LeaveOutTakingAnAddress) {
  EXPECT_THAT(
      findings_of(
          "#include <bits/move.h>\nstruct F { double k[2]; double operator()() { return k[0] * 2; } };\n"
          "auto f(F& callable) { return std::addressof(callable); }")
          .gaps,
      IsEmpty());
}

TEST(Gaps, IncludeALibraryWhoseHeaderOnlySoundsLikeAnExemptOne) {
  for (const std::string header : {"gsl_integration.h", "decomp.h", "fftw3-mpi.h"})
    EXPECT_THAT(findings_of(Input("#include <" + header + ">\nvoid f(double* a) { solve(a); }")
                                .with_file("system/" + header, "extern \"C\" void solve(double*);")
                                .with_flags({"-isystem", "system"}))
                    .gaps,
                ElementsAre("call to solve"))
        << header;
}

}  // namespace
}  // namespace opcount::test
