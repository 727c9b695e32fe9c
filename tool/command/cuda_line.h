// nvcc's command line, and what its flags mean to Clang and to the host's compiler.
#pragma once
#include <span>
#include <string>
#include <vector>

#include "command/compiler_line.h"

namespace opcount {

bool is_nvcc(const std::string& compiler);

class NvccLine {
 public:
  /// The words after the compiler's name. Reads options files. Throws InputError.
  explicit NvccLine(std::span<const std::string> words);

  std::vector<Argument> arguments() const;

  /// Options go by their short names, such as "-dc".
  bool has(std::initializer_list<std::string_view> names) const;
  /// The last value given, or "".
  std::string value_of(std::string_view name) const;

  /// The search paths, macros and the rest that a C++ compiler takes in its own spelling.
  std::vector<std::string> compiling_flags() const;
  /// The same command for the host's C++ compiler, with CUDA's libraries left out.
  std::vector<std::string> host_command() const;
  /// The lowest architecture that it compiles for, such as "sm_80", or "".
  std::string architecture() const;
  bool is_relocatable() const { return has({"-dc"}) || value_of("-rdc") == "true"; }

 private:
  struct Option {
    std::string name;  ///< Empty for an input.
    std::string value;
    std::vector<std::string> words;
  };

  void read(std::span<const std::string> words, unsigned depth);
  static std::vector<std::string> for_host(const Option& option);

  std::vector<Option> options_;
};

}  // namespace opcount
