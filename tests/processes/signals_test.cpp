// A signal leaves the counts so far, and does to the program what it would have done.
#include "tests/processes/process_test.h"

namespace opcount::test {
namespace {

using Signals = ProcessTest;
INSTANTIATE_TEST_SUITE_P(, Signals, testing::ValuesIn(toolchains), testing::PrintToStringParamName());

TEST_P(Signals, EndTheRunWithTheCountsSoFar) {
  build("main.c", R"(
double x[100];
int main(int argc, char** argv) {
  // opcount: kernel open
  { sweep(x, 100); kill(getpid(), atoi(argv[1])); sleep(1); work(1); }
})");
  for (const int number : {SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGPIPE}) {
    ASSERT_THAT(start("./main " + std::to_string(number)), ExitsWith(128 + number));
    EXPECT_FALSE(is_complete());
    EXPECT_THAT(counts().kernel("open"),
                testing::IsSupersetOf(Figures{{"flops", 100}, {"by_rep.read", 800}}));
    must("rm counts.json");
  }
  ASSERT_THAT(start("env --ignore-signal=TERM ./main 15"), ExitsWith(0));
  EXPECT_TRUE(is_complete());
}

TEST_P(Signals, ReachTheProgramsOwnHandler) {
  build("main.c", R"(
#include <setjmp.h>
char way;
sigjmp_buf back;
void handle(int number, siginfo_t* information, void* context) {
  work(information->si_pid == getpid() ? 10 : 0);
  if (way == 'e') _exit(9);
  if (way == 'j') siglongjmp(back, 1);
  if (way == 'd') signal(number, SIG_DFL), raise(number);
}
int main(int argc, char** argv) {
  way = argv[1][0];
  struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | (way == 'o' ? SA_RESETHAND : 0)};
  struct sigaction before, now;
  sigaction(SIGTERM, &action, &before);
  sigaction(SIGTERM, 0, &now);
  if (before.sa_handler != SIG_DFL || now.sa_sigaction != handle) return 1;
  if (!sigsetjmp(back, 1)) raise(SIGTERM), raise(SIGTERM);
  return work(1), 5;
})");
  struct Way {
    const char* name;
    int status;
    unsigned flops;
    bool complete;
  };
  for (const Way& way : {Way{"return", 5, 21, true}, Way{"jump", 5, 11, true}, Way{"exit", 9, 10, false},
                         Way{"default", 143, 10, false}, Way{"once", 143, 10, false}}) {
    SCOPED_TRACE(way.name);
    ASSERT_THAT(start(std::string("./main ") + way.name), ExitsWith(way.status));
    EXPECT_EQ(flops(), way.flops);
    EXPECT_EQ(is_complete(), way.complete);
    must("rm counts.json");
  }
}

// Its threads spend their time in malloc, in fork and inside the runtime, which is where the signal lands.
TEST_P(Signals, MayArriveAtAnyMoment) {
  build("main.c", R"(
void* churn(void* unused) {
  for (int size = 1;; size = size % 5000 + 97) {
    double* x = calloc(size, sizeof *x);
    sweep(x, 1);
    free(x);
  }
  return unused;
}
int main(int argc, char** argv) {
  work(1);
  pthread_t thread;
  if (argv[1][0] == 't') pthread_create(&thread, 0, churn, 0);
  ualarm(atoi(argv[2]), 0);
  while (argv[1][0] == 'f')
    if (fork() == 0) raise(SIGKILL); else wait(0);
  churn(0);
})");
  for (const std::string way : {"alone", "threads", "forking"}) {
    for (int microseconds = 1000; microseconds < 9000; microseconds += 1000) {
      ASSERT_THAT(start("./main " + way + " " + std::to_string(microseconds)), ExitsWith(128 + SIGALRM))
          << way;
      EXPECT_GE(flops(), 1);
      must("rm counts.json");
    }
  }
}

}  // namespace
}  // namespace opcount::test
