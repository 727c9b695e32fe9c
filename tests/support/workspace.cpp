#include "tests/support/workspace.h"

#include <sys/wait.h>

#include <cstdlib>
#include <stdexcept>

#include "support/files.h"

namespace opcount::test {

Workspace::Workspace() {
  std::string pattern = std::filesystem::temp_directory_path() / "opcount-test-XXXXXX";
  if (!mkdtemp(pattern.data())) throw std::runtime_error("cannot create " + pattern);
  root_ = std::filesystem::canonical(pattern) / "work";
  std::filesystem::create_directory(root_);
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(root_.parent_path(), ignored);
}

void Workspace::write(const std::string& name, std::string_view text) const { write_file(path(name), text); }

std::string Workspace::read(const std::string& name) const { return read_file(path(name)); }

Outcome Workspace::run(const std::string& command) const {
  write("../command", "PATH=" + shell_word(OPCOUNT_BIN_DIR) + ":$PATH\n" + command + "\nexit $?\n");
  const std::string line = "cd " + shell_word(root_) + " && bash ../command </dev/null >../out 2>../err";
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): tests are scripts.
  return {WEXITSTATUS(status), read("../out"), read("../err")};
}

std::string Workspace::must(const std::string& command) const {
  Outcome outcome = run(command);
  if (outcome.status != 0) {
    throw std::runtime_error(command + "\nexited with " + std::to_string(outcome.status) + "\n" +
                             outcome.out + outcome.err);
  }
  return std::move(outcome.out);
}

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char each : text) word += each == '\'' ? R"('\'')" : std::string(1, each);
  return word + "'";
}

}  // namespace opcount::test
