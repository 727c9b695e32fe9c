#include "command/installation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace opcount {
namespace {

std::filesystem::path prefix() { return own_path().parent_path().parent_path(); }

}  // namespace

std::filesystem::path own_path() { return llvm::sys::fs::getMainExecutable(nullptr, nullptr); }

std::vector<std::string> runtime_cflags() {
  const std::filesystem::path include = prefix() / "include";
  // Naming the standard folder again would change the order of the search, and break `#include_next`.
  if (include == "/usr/include") return {};
  return {"-isystem", include};
}

std::vector<std::string> runtime_libs() {
  const std::string lib = prefix() / "lib";
  std::vector<std::string> words = {"-L" + lib, "-lopcount_hooks", "-lopcount", "-Xlinker", "-rpath=" + lib};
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
