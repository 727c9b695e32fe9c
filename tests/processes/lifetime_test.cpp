// No count is lost, however a library, a thread or a process comes and goes.
#include "tests/processes/process_test.h"

namespace opcount::test {
namespace {

using testing::AllOf, testing::ElementsAre, testing::Ge, testing::IsSupersetOf, testing::MatchesRegex,
    testing::Pair;

using Libraries = ProcessTest;
using Threads = ProcessTest;
using Children = ProcessTest;
INSTANTIATE_TEST_SUITE_P(, Libraries, testing::ValuesIn(toolchains), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, Threads, testing::ValuesIn(toolchains), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, Children, testing::ValuesIn(toolchains), testing::PrintToStringParamName());

constexpr char as_plugin[] = "-shared -fPIC -o libplugin.so";
constexpr char plugin[] = R"(
static double data[100];
void compute(void) { sweep(data, 100); }
__attribute__((destructor)) static void last(void) { work(1); })";

TEST_P(Libraries, ShareOneRuntimeAndOneRepWithTheProgram) {
  build("plugin.c", "void twice(double* x) { for (int i = 0; i < 10; ++i) x[i] *= 2; }", as_plugin);
  build("main.c", R"(
void twice(double* x);
double x[20];
int main(void) {
  // opcount: kernel both
  { sweep(x + 5, 10); twice(x); }
})",
        "-lplugin");
  ASSERT_THAT(start(), ExitsWith(0));
  EXPECT_THAT(flops_by_file(), ElementsAre(Pair("counts.json", 20)));
  EXPECT_THAT(counts().kernel("both"), IsSupersetOf(Figures{{"launches", 2}, {"by_rep.touched", 120}}));
}

class Linking : public testing::Test, public ProcessFixture {
 protected:
  static constexpr char team[] = R"(
static double x[1000];
// opcount: kernel team
void compute(void) {
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 1000; ++i) x[i] += 1;
})";

  void expect_the_whole_team() const {
    ASSERT_THAT(start(), ExitsWith(0));
    EXPECT_THAT(counts().kernel("team"), IsSupersetOf(Figures{{"flops", 1000}, {"by_rep.touched", 8000}}));
  }
};

TEST_F(Linking, ALibraryHasItsTeamInAProgramThatIsNotCounted) {
  build("plugin.c", team, std::string(as_plugin) + " -fopenmp");
  build_plain(
      "main.c",
      R"(int main(void) { ((void (*)(void))dlsym(dlopen("./libplugin.so", RTLD_NOW), "compute"))(); })");
  expect_the_whole_team();
}

TEST_F(Linking, NeitherHiddenHooksNorAStaticOpenMpLoseATeam) {
  for (const char* flags : {"-Wl,--exclude-libs,ALL", "-Wl,-Bstatic -lgomp -Wl,-Bdynamic"}) {
    SCOPED_TRACE(flags);
    build("main.c", std::string(team) + "int main(void) { compute(); }", std::string("-fopenmp ") + flags);
    expect_the_whole_team();
  }
}

TEST_F(Linking, AThreadWhoseStartWentUnseenIsReported) {
  build("plugin.c", R"(
static void* help(void* unused) { return work(1), unused; }
// opcount: kernel starts
void compute(void) { pthread_t helper; pthread_create(&helper, 0, help, 0); pthread_join(helper, 0); })",
        as_plugin);
  build_plain(
      "main.c",
      R"(int main(void) { ((void (*)(void))dlsym(dlopen("./libplugin.so", RTLD_NOW), "compute"))(); })");
  EXPECT_THAT(start().err, testing::HasSubstr("a thread began unseen"));
}

TEST_F(Linking, AProgramKeepsItsOwnSignalDaemonAndMalloc) {
  write("own.c", "double signal[2] = {1, 2}; int daemon = 4;");
  write("heap.c", R"(char pool[1 << 20], *next = pool;
void* malloc(unsigned long size) { return (next += (size + 15) / 16 * 16) - (size + 15) / 16 * 16; }
void* calloc(unsigned long count, unsigned long size) { return malloc(count * size); }
void* realloc(void* old, unsigned long size) { return old ? __builtin_memmove(malloc(size), old, size) : malloc(size); }
void free(void* block) {})");
  write("main.c", R"(extern double signal[2];
extern int daemon;
void* malloc(unsigned long);
int main(void) { return signal[0] + signal[1] + daemon + 8 * ((char*)malloc(16) + 16 == (char*)malloc(16)); })");
  must(
      "gcc -w -c heap.c && ar rc libheap.a heap.o && count-instrument cc -- gcc -w main.c own.c -L. -lheap "
      "-o main");
  EXPECT_THAT(start(), ExitsWith(15));
}

TEST_P(Libraries, KeepTheirCountsWhenClosedAndOpenedAgain) {
  build("plugin.c", plugin, as_plugin);
  // The thread is older than the library, and is still alive when that is closed.
  const std::string host = R"(
pthread_barrier_t turn;
void (*compute)(void);
void* help(void* unused) {
  for (int i = 0; i < 3; ++i) pthread_barrier_wait(&turn), compute(), pthread_barrier_wait(&turn);
  pthread_barrier_wait(&turn);
  return unused;
}
int main(void) {
  pthread_t helper;
  pthread_barrier_init(&turn, 0, 2);
  pthread_create(&helper, 0, help, 0);
  for (int i = 0; i < 3; ++i) {
    void* library = dlopen("./libplugin.so", RTLD_NOW);
    (compute = dlsym(library, "compute"))();
    pthread_barrier_wait(&turn), pthread_barrier_wait(&turn);
    dlclose(library);
    if (dlopen("./libplugin.so", RTLD_NOW | RTLD_NOLOAD)) return 1;
  }
  pthread_barrier_wait(&turn);
  return pthread_join(helper, 0);
})";
  build("main.c", host);
  build_plain("main.c", host, "-o plain");
  for (const char* program : {"./main", "./plain"}) {
    ASSERT_THAT(start(program), ExitsWith(0));
    EXPECT_EQ(flops(), 603) << program;
    EXPECT_THAT(counts().kernel("sweep"), IsSupersetOf(Figures{{"reps", 6}, {"by_rep.touched", 4800}}));
    must("rm counts.json");
  }
}

TEST_P(Libraries, MayBeClosedDuringAnotherThreadsRepOrAtExit) {
  build("plugin.c", plugin, as_plugin);
  build("main.c", R"(
void* library;
double x[4096];
int order[4096], stop;
void* gather(void* unused) {
  // opcount: kernel gather
  do {
    for (int i = 0; i < 4096; ++i) x[order[i]] = 0;
  } while (!__atomic_load_n(&stop, __ATOMIC_ACQUIRE));
  return unused;
}
void close_library(void) { dlclose(library); }
void use_library(void) { ((void (*)(void))dlsym(library = dlopen("./libplugin.so", RTLD_NOW), "compute"))(); }
int main(void) {
  atexit(close_library);
  for (int i = 0; i < 4096; ++i) order[i] = i ^ 64;
  pthread_t thread;
  pthread_create(&thread, 0, gather, 0);
  for (int i = 0; i < 20; ++i) use_library(), close_library();
  __atomic_store_n(&stop, 1, __ATOMIC_RELEASE);
  pthread_join(thread, 0);
  use_library();
})");
  ASSERT_THAT(start(), ExitsWith(0));
  EXPECT_EQ(flops(), 21 * 101);
  EXPECT_EQ(counts().kernel("gather")["by_rep.written"], 4096 * 8);
}

// The linker resolves the library's calls to the program's copy, which is not initialised yet, or no longer.
TEST_P(Libraries, MayCallTheProgramFromTheirConstructorsAndDestructors) {
  const std::string shared = R"(
// opcount: kernel shared
__attribute__((noinline)) inline void shared(double* x) { for (int i = 0; i < 10; ++i) x[i] += 1; }
)";
  build("plugin.cpp", shared + "double x[10]; struct S { S() { shared(x); } ~S() { shared(x); } } s;",
        as_plugin);
  build("main.cpp", shared + "extern double x[]; int main() { shared(x); }", "-lplugin");
  ASSERT_THAT(start(), ExitsWith(0));
  EXPECT_THAT(counts().kernel("shared"), IsSupersetOf(Figures{{"flops", 30}, {"by_rep.touched", 240}}));
}

TEST_P(Threads, CountInDestructorsOfEveryKind) {
  build("main.cpp", R"(
#include <threads.h>
struct Last { int n; ~Last() { work(n); } } global{1};
thread_local Last own{10};
pthread_key_t key;
int body(void*) { return pthread_setspecific(key, &own), work(100) == 100 ? 7 : 0; }
int main() {
  atexit([] { work(1000); });
  pthread_key_create(&key, [](void*) { work(10000); });
  thrd_t thread;
  void* result;
  thrd_create(&thread, body, nullptr);
  pthread_join(thread, &result);
  return (int)(long)result;
})");
  ASSERT_THAT(start(), ExitsWith(7));
  EXPECT_EQ(flops(), 11111);
}

TEST_P(Threads, ThatStillRunAtExitGiveTheirCountsSoFar) {
  build("main.c", R"(
pthread_barrier_t ready;
double x[100], y[100];
void* sleeper(void* unused) {
  // opcount: kernel unfinished
  { for (int i = 0; i < 100; ++i) x[i] *= 2; pthread_barrier_wait(&ready); pause(); }
  return unused;
}
void* busy(void* unused) {
  sweep(y, 100);
  pthread_barrier_wait(&ready);
  for (;;) sweep(y, 100);
  return unused;
}
int main(void) {
  pthread_t thread;
  pthread_barrier_init(&ready, 0, 3);
  pthread_create(&thread, 0, sleeper, 0);
  pthread_create(&thread, 0, busy, 0);
  pthread_barrier_wait(&ready);
  return 3;
})");
  ASSERT_THAT(start(), ExitsWith(3));
  EXPECT_THAT(counts().kernel("unfinished"), IsSupersetOf(Figures{{"flops", 100}, {"by_rep.touched", 800}}));
  EXPECT_THAT(counts().kernel("sweep")["flops"], Ge(100));
}

TEST_P(Threads, ShareOneRepExactly) {
  build("main.c", R"(
double* x;
void* part(void* from) {
  free(malloc(8));
  sweep(x + (long)from, 1000);
  return 0;
}
int main(void) {
  x = calloc(8000, sizeof *x);
  for (int rep = 0; rep < 5; ++rep) {
    // opcount: kernel team
    {
      pthread_t threads[8];
      for (long i = 0; i < 8; ++i) pthread_create(&threads[i], 0, part, (void*)(1000 * i));
      for (int i = 0; i < 8; ++i) pthread_join(threads[i], 0);
    }
  }
})");
  ASSERT_THAT(start(), ExitsWith(0));
  EXPECT_THAT(counts().kernel("team"),
              IsSupersetOf(Figures{{"reps", 5}, {"flops", 40000}, {"by_rep.written", 320000}}));
}

TEST_P(Threads, OfOpenMpJoinEachRepAndLaunch) {
  if (std::string_view(GetParam().name) == "tsan" &&
      run("test -f $(clang-22 -print-file-name=libarcher.so)").status != 0)
    GTEST_SKIP() << "this Clang does not find Archer, which tells ThreadSanitizer about OpenMP";
  build("main.c", R"(
double x[4000];
int main(void) {
  for (int rep = 0; rep < 5; ++rep) {
    // opcount: kernel team
    {
#pragma omp parallel for num_threads(4)
      for (int i = 0; i < 4000; ++i) x[i] += 1;
#pragma omp parallel num_threads(3)
      {
#pragma omp for schedule(dynamic, 7)
        for (int i = 0; i < 2000; ++i) x[i] *= 2;
      }
    }
  }
})",
        "-fopenmp");
  ASSERT_THAT(start(), ExitsWith(0));
  EXPECT_THAT(counts().kernel("team"),
              IsSupersetOf(Figures{{"launches", 10}, {"flops", 30000}, {"by_launch.written", 240000}}));
}

TEST_P(Children, StartFromZeroInFilesOfTheirOwn) {
  build("main.c", R"(
double x[100];
int main(int argc, char** argv) {
  if (argc > 1) return work(5), 0;
  sweep(x, 100);
  if (fork() == 0) sweep(x, 20), _exit(4);
  int status;
  wait(&status);
  if (system("./main again") != 0) return 1;
  work(1);
  _Exit(WEXITSTATUS(status));
})");
  ASSERT_THAT(start(), ExitsWith(4));
  const auto with_pid = MatchesRegex(R"(counts\.[0-9]+\.json)");
  ASSERT_THAT(flops_by_file(),
              testing::UnorderedElementsAre(Pair("counts.json", 101), Pair(with_pid, 20), Pair(with_pid, 5)));
  must("count-instrument merge counts.*.json -o children");
  EXPECT_THAT(counts("children").kernel("sweep"), IsSupersetOf(Figures{{"reps", 1}, {"by_rep.read", 160}}));
}

TEST_P(Children, MayBeForkedWhileOtherThreadsCount) {
  build("main.c", R"(
double x[100], y[100];
void* busy(void* unused) {
  for (;;) sweep(y, 100), free(malloc(8));
  return unused;
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, busy, 0);
  for (int i = 0, status; i < 10; ++i) {
    if (fork() == 0) sweep(x, 7), _exit(0);
    if (wait(&status) < 0 || status != 0) return 1;
  }
})");
  ASSERT_THAT(start(), ExitsWith(0));
  Figures files = flops_by_file();
  files.erase("counts.json");
  EXPECT_THAT(files, AllOf(testing::SizeIs(10), testing::Each(Pair(testing::_, 7))));
}

TEST_P(Children, ADaemonAndItsParentEachSave) {
  build("main.c", "int main(void) { work(9); if (daemon(0, 1) == 0) work(3); }");
  // The pipe stays open until the daemon ends.
  ASSERT_THAT(start("./main | cat"), ExitsWith(0));
  EXPECT_THAT(flops_by_file(), ElementsAre(Pair(testing::_, 3), Pair("counts.json", 9)));
}

TEST_P(Children, ExecSavesTheCountsFirst) {
  build("main.c", R"(
int main(void) {
  work(1);
  execl("./absent", "absent", (char*)0);
  work(10);
  execlp("sh", "sh", "-c", "exit $0", "6", (char*)0);
})");
  ASSERT_THAT(start(), ExitsWith(6));
  EXPECT_THAT(flops_by_file(), ElementsAre(Pair("counts.json", 11)));
}

}  // namespace
}  // namespace opcount::test
