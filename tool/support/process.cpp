#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <mutex>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "support/error.h"

namespace opcount {
namespace {

/// Ctrl-C reaches a child too. Outliving it lets this program show its counts and clean up.
class InterruptsIgnored {
 public:
  InterruptsIgnored() {
    const std::scoped_lock lock(mutex_);
    if (waiting_threads_++ == 0) previous_ = std::signal(SIGINT, SIG_IGN);
  }
  ~InterruptsIgnored() {
    const std::scoped_lock lock(mutex_);
    if (--waiting_threads_ == 0) std::signal(SIGINT, previous_);
  }

 private:
  static inline std::mutex mutex_;
  static inline unsigned waiting_threads_ = 0;
  static inline sighandler_t previous_ = SIG_DFL;
};

}  // namespace

// LLVM's ExecuteAndWait does not tell which signal ended a program.
int run_program(const std::vector<std::string>& command, const std::filesystem::path& messages,
                const std::filesystem::path& output) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int stream, const std::filesystem::path& file) {
    posix_spawn_file_actions_addopen(&actions, stream, file.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  };
  if (!messages.empty()) redirect(STDERR_FILENO, messages);
  if (!output.empty())
    redirect(STDOUT_FILENO, output);
  else if (!messages.empty())
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw InputError("cannot run " + command.front() + ": " + std::strerror(failure));

  const InterruptsIgnored outliving;
  int status = 0;
  if (llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0) < 0)
    throw InputError("cannot learn how " + command.front() + " ended: " + std::strerror(errno));
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

ScratchFolder::ScratchFolder() {
  llvm::SmallString<128> created;
  if (const std::error_code failure = llvm::sys::fs::createUniqueDirectory("count-instrument", created))
    throw InputError("cannot create a temporary folder: " + failure.message());
  path_ = std::filesystem::absolute(created.c_str());
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace opcount
