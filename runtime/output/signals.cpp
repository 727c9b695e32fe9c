#include "output/signals.h"

#include <link.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "counters/process.h"
#include "hooks/hooks.h"
#include "output/lifecycle.h"

namespace opcount::runtime {
namespace {

constexpr int watched[] = {SIGHUP, SIGINT, SIGTERM, SIGXCPU};

/// What the program believes that each signal does.
struct sigaction programs_action[NSIG];
constinit thread_local int handler_depth = 0;
Range allocator_code;

bool is_watched(int number) { return std::ranges::count(watched, number) != 0; }

int find_allocator(dl_phdr_info* library, std::size_t, void*) {
  const auto allocator = reinterpret_cast<Address>(&std::malloc);
  for (int index = 0; index < library->dlpi_phnum; ++index) {
    const Address begin = library->dlpi_addr + library->dlpi_phdr[index].p_vaddr;
    const Address end = begin + library->dlpi_phdr[index].p_memsz;
    if (library->dlpi_phdr[index].p_type == PT_LOAD && allocator >= begin && allocator < end &&
        library->dlpi_name[0])
      allocator_code = {begin, end};
  }
  return 0;
}

/// Writing the counts allocates, which is unsafe where the signal may have interrupted malloc.
/// A thread that waits in a system call is taken to be elsewhere in the C library.
bool may_be_allocating([[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
  const auto at = static_cast<Address>(context.uc_mcontext.gregs[REG_RIP]);
  if (at < allocator_code.begin + 2 || at + 2 > allocator_code.end) return false;
  const auto is_system_call = [](Address code) {
    return std::memcmp(reinterpret_cast<const void*>(code), "\x0f\x05", 2) == 0;
  };
  return !is_system_call(at) && !is_system_call(at - 2);
#else
  return false;
#endif
}

/// Sends the signal again in a moment. False once that has been tried for about a second.
bool retry_soon(int number) {
  static std::atomic<int> tries = 0;
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = number;
  const itimerspec soon{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_nsec = 1'000'000}};
  timer_t timer;
  return ++tries < 1000 && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 &&
         timer_settime(timer, 0, &soon, nullptr) == 0;
}

void on_signal(int number, siginfo_t* information, void* context);

int install(int number) {
  struct sigaction action = programs_action[number];
  if (action.sa_handler == SIG_DFL) {
    action.sa_flags = SA_RESTART;
    for (const int other : watched) sigaddset(&action.sa_mask, other);
  }
  if (action.sa_handler != SIG_IGN) {
    action.sa_sigaction = on_signal;
    action.sa_flags = static_cast<int>((action.sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
  }
  return sigaction(number, &action, nullptr);
}

void on_signal(int number, siginfo_t* information, void* context) {
  if (runtime_depth > 0) {
    postponed_signal = number;
    return;
  }
  const struct sigaction action = programs_action[number];
  if (action.sa_handler == SIG_DFL) {
    if (may_be_allocating(*static_cast<ucontext_t*>(context)) && retry_soon(number)) return;
    write_final_counts(false);
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  if (action.sa_flags & SA_RESETHAND) {
    programs_action[number] = {};
    install(number);
  }
  ++handler_depth;
  if (action.sa_flags & SA_SIGINFO)
    action.sa_sigaction(number, information, context);
  else
    action.sa_handler(number);
  --handler_depth;
}

}  // namespace

void watch_signals() {
  dl_iterate_phdr(find_allocator, nullptr);
  for (const int number : watched)
    if (sigaction(number, nullptr, &programs_action[number]) == 0) install(number);
}

bool is_handling_signal() { return handler_depth > 0; }

}  // namespace opcount::runtime

using namespace opcount::runtime;

int __opcount_sigaction(int number, const struct sigaction* action, struct sigaction* previous) {
  if (!is_watched(number)) return sigaction(number, action, previous);
  struct sigaction current{};
  sigaction(number, nullptr, &current);
  // A library that is not instrumented may have replaced the runtime's handler.
  if (current.sa_sigaction == on_signal) current = programs_action[number];
  if (action) programs_action[number] = *action;
  if (previous) *previous = current;
  return action ? install(number) : 0;
}
