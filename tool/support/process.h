// Running other programs.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace opcount {

/// Finds the program on PATH, and waits for it. Returns its status as a shell would: 128 + n for signal n.
/// Throws InputError if it cannot be started. With `messages`, its errors go to that file, and so does
/// its output unless there is an `output`.
int run_program(const std::vector<std::string>& command, const std::filesystem::path& messages = {},
                const std::filesystem::path& output = {});

/// A new folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace opcount
