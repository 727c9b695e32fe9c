#include "tests/benchmark/side_by_side.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

class Runner {
 public:
  Runner(const std::string& command, const std::filesystem::path& folder, int core)
      // A thread that spins would take the time of the one that it waits for.
      : script_("cd " + shell_word(folder) + " && OMP_WAIT_POLICY=passive exec " + command + " >/dev/null"),
        core_(core) {
    start();
  }
  ~Runner() {
    if (child > 0 && kill(child, SIGKILL) == 0) waitpid(child, nullptr, 0);
  }
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  void ended(int status, const rusage& usage) {
    child = 0;
    constexpr int cannot_start = 126;
    if (!WIFEXITED(status) || WEXITSTATUS(status) >= cannot_start)
      throw std::runtime_error("this failed: " + script_);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) seconds += time.tv_sec + time.tv_usec * 1e-6;
    ++runs;
    start();
  }

  pid_t child = 0;
  int runs = 0;
  double seconds = 0;

 private:
  void start() {
    child = fork();
    if (child < 0) throw std::runtime_error("cannot start: " + script_);
    if (child > 0) return;
    cpu_set_t cores{};
    CPU_SET(core_, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
    execlp("sh", "sh", "-c", script_.c_str(), nullptr);
    _exit(127);
  }

  std::string script_;
  int core_;
};

}  // namespace

PairOfTimes side_by_side(const std::string& first, const std::string& second, int runs,
                         const std::filesystem::path& folder) {
  const int core = sched_getcpu();
  Runner one(first, folder, core), other(second, folder, core);
  while (one.runs < runs || other.runs < runs) {
    int status = 0;
    rusage usage{};
    (wait4(-1, &status, 0, &usage) == one.child ? one : other).ended(status, usage);
  }
  return {one.seconds / one.runs, other.seconds / other.runs};
}

}  // namespace opcount::test
