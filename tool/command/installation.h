// Where the runtime is, and the flags that find it. The build tree and an installation have one layout.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace opcount {

/// Of this program.
std::filesystem::path own_path();

std::vector<std::string> runtime_cflags();

/// They go after the objects. Their spelling suits GCC, Clang and nvcc alike. `target` is a triple, or empty
/// for this machine. Throws InputError if no runtime was built for it.
std::vector<std::string> runtime_libs_for(const std::string& target);

/// The same, once `compiler`, a name and its flags, has been asked for its target.
std::vector<std::string> runtime_libs(const std::vector<std::string>& compiler = {});

/// The words as one line for a shell, quoted where they need it.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace opcount
