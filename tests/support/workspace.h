// A scratch folder in which a test writes files and runs commands, as a user would.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace opcount::test {

struct Outcome {
  int status = 0;  ///< As a shell reports it: 128 + n for signal n.
  std::string out;
  std::string err;
};

class Workspace {
 public:
  Workspace();
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  std::filesystem::path path(const std::string& name = "") const { return root_ / name; }
  void write(const std::string& name, std::string_view text) const;
  std::string read(const std::string& name) const;
  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

  /// Runs a bash command here, with the built count-instrument on PATH.
  Outcome run(const std::string& command) const;

  /// As `run`, returning the standard output. Throws, quoting the command's messages, if it fails.
  std::string must(const std::string& command) const;

 private:
  std::filesystem::path root_;
};

/// `text` as one word of a shell command.
std::string shell_word(const std::string& text);

}  // namespace opcount::test
