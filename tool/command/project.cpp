#include "command/project.h"

#include <unistd.h>

#include <cstdlib>
#include <map>

#include "command/installation.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// A Fortran compiler is among them since it may link counted objects.
constexpr llvm::StringLiteral compiler_names[] = {"cc",      "c++",  "CC",       "gcc",    "g++",    "clang",
                                                  "clang++", "nvcc", "mpicc",    "mpicxx", "mpic++", "mpiCC",
                                                  "icx",     "icpx", "gfortran", "mpif90", "mpifort"};

constexpr const char* level_names[] = {"time", "ops", "traffic", "bytes", "memory", "trace"};

/// A version may follow the name, as in `g++-13`.
bool is_compiler(llvm::StringRef name) {
  const auto [stem, version] = name.split('-');
  return llvm::is_contained(compiler_names, stem) && version.find_first_not_of("0123456789.") == version.npos;
}

std::map<std::string, fs::path> compilers_on(llvm::StringRef path) {
  std::map<std::string, fs::path> found;
  std::error_code unreadable;
  for (const llvm::StringRef folder : llvm::split(path, ':'))
    for (const fs::path& file : fs::directory_iterator(folder.str(), unreadable))
      if (is_compiler(file.filename().native()) && access(file.c_str(), X_OK) == 0)
        found.try_emplace(file.filename(), fs::absolute(file));
  return found;
}

/// Another `profile` may be running it.
void write_script(const fs::path& file, const std::string& commands) {
  const fs::path draft = fs::path(file).concat("." + std::to_string(getpid()));
  write_file(draft, "#!/bin/sh\n" + commands + "\n");
  fs::permissions(draft, fs::perms::owner_exec, fs::perm_options::add);
  fs::rename(draft, file);
}

/// CMake and its kin remember a compiler's path, so the stand-ins stay. Without a launcher they are the
/// compilers themselves.
fs::path stand_ins_for(const std::string& path) {
  llvm::SmallString<128> cache;
  llvm::sys::path::cache_directory(cache);
  const fs::path folder =
      fs::absolute(fs::path(cache.c_str()) / "count-instrument" / "compilers" / source_digest(path));
  for (const auto& [name, compiler] : compilers_on(path))
    write_script(folder / name, "PATH=" + shell_line({path}) +
                                    R"( exec ${OPCOUNT_LAUNCHER:+"$OPCOUNT_LAUNCHER"} )" +
                                    shell_line({compiler}) + R"( "$@")");
  return folder;
}

}  // namespace

std::vector<std::string> flags_of(const Options& options) {
  Words flags;
  for (const auto& [name, values] : {std::pair("--kernel=", &options.kernels),
                                     {"--steps=", &options.steps},
                                     {"--include=", &options.includes},
                                     {"--exclude=", &options.excludes}})
    for (const std::string& value : *values) flags.push_back(name + value);
  if (options.wrap == Options::Wrap::All) flags.emplace_back("--wrap=all");
  if (options.cuda == Options::Cuda::Host) flags.emplace_back("--cuda=host");
  if (options.libraries) flags.emplace_back("--libraries");
  if (!options.sweeps) flags.emplace_back("--no-sweeps");
  return flags;
}

void build_project(const std::string& command, const Options& options, const fs::path& scratch) {
  const fs::path launcher = scratch / "launcher", witness = scratch / "launched", log = scratch / "build.log";
  Words words = {own_path(), "cc",
                 std::string("--level=") + level_names[static_cast<std::size_t>(options.level)]};
  llvm::append_range(words, flags_of(options));
  write_script(launcher, ": >" + shell_line({witness}) + "\nexec " + shell_line(words) + R"( -- "$@")");
  const char* const given = std::getenv("PATH");
  const std::string path = given ? given : "/usr/bin:/bin";
  // A compiler cache would give back the objects of the pass before.
  const int status =
      run_program({"env", "PATH=" + stand_ins_for(path).string() + ":" + path, "CCACHE_DISABLE=1",
                   "OPCOUNT_LAUNCHER=" + launcher.string(), "sh", "-c", command},
                  log);
  if (status != 0)
    throw InputError("the build ended with status " + std::to_string(status) + end_of_log(log));
  if (!fs::exists(witness))
    throw InputError(
        "the build ran no compiler from PATH. It must rebuild from scratch, and name its compilers without a "
        "folder, as in 'make clean && make CXX=g++'" +
        end_of_log(log));
}

std::string end_of_log(const fs::path& log) {
  constexpr std::size_t most_lines = 30;
  const std::string text = read_file(log);
  if (llvm::StringRef(text).trim().empty()) return "";
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(text).rtrim().split(lines, '\n');
  return ". Its output ends:\n" + llvm::join(llvm::ArrayRef(lines).take_back(most_lines), "\n");
}

}  // namespace opcount
