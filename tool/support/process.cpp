#include "support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "support/error.h"

namespace opcount {

// LLVM's ExecuteAndWait does not tell which signal ended a program.
int run_program(const std::vector<std::string>& command, const std::filesystem::path& capture) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!capture.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, capture.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw InputError("cannot run " + command.front() + ": " + std::strerror(failure));

  // Ctrl-C reaches the child too. Outliving it lets this program show its counts and clean up.
  const auto previous = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  waitpid(child, &status, 0);
  std::signal(SIGINT, previous);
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
