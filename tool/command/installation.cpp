#include "command/installation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"

namespace opcount {
namespace {

std::filesystem::path prefix() { return own_path().parent_path().parent_path(); }

/// That of a cross compiler's target is named for its processor.
std::filesystem::path runtime_folder(const llvm::Triple& target) {
  std::filesystem::path native = prefix() / "lib";
  if (target.getArch() == llvm::Triple::UnknownArch ||
      target.getArch() == llvm::Triple(LLVM_HOST_TRIPLE).getArch())
    return native;
  const std::filesystem::path folder = native / ("opcount-" + target.getArchName().str());
  if (!std::filesystem::exists(folder))
    throw InputError("no runtime for " + target.getArchName().str() + " is in " + folder.string() +
                     "; `./dev cross` builds one");
  return folder;
}

}  // namespace

std::filesystem::path own_path() { return llvm::sys::fs::getMainExecutable(nullptr, nullptr); }

std::vector<std::string> runtime_cflags() {
  const std::filesystem::path include = prefix() / "include";
  // Naming the standard folder again would change the order of the search, and break `#include_next`.
  if (include == "/usr/include") return {};
  return {"-isystem", include};
}

std::vector<std::string> runtime_libs(const std::vector<std::string>& compiler) {
  if (compiler.empty()) return runtime_libs_for("");
  const ScratchFolder scratch;
  std::vector<std::string> question = compiler;
  question.emplace_back("-dumpmachine");
  const bool answers = run_program(question, "/dev/null", scratch.path() / "target") == 0;
  return runtime_libs_for(answers ? read_file(scratch.path() / "target") : "");
}

std::vector<std::string> runtime_libs_for(const std::string& target) {
  const std::string lib = runtime_folder(llvm::Triple(target));
  std::vector<std::string> words = {"-L" + lib, "-lopcount_hooks", "-lopcount",
                                    "-ldl",     "-Xlinker",        "-rpath=" + lib};
  // Once wrapped, its name no longer takes the user's own allocator from an archive.
  words.insert(words.end(), {"-Xlinker", "--undefined=malloc"});
  for (const llvm::StringRef symbol : llvm::split(OPCOUNT_WRAPPED_SYMBOLS, ' '))
    words.insert(words.end(), {"-Xlinker", "--wrap=" + symbol.str()});
  return words;
}

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  llvm::raw_string_ostream out(line);
  for (const std::string& word : words) {
    if (!line.empty()) out << ' ';
    llvm::sys::printArg(out, word, /*Quote=*/false);
  }
  return line;
}

}  // namespace opcount
