#include "command/compiler_defaults.h"

#include "clang/Options/OptionUtils.h"
#include "command/compiler_line.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include "support/files.h"
#include "support/process.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// The macros, then the search list, that the compiler prints for an empty file like the source.
std::pair<std::string, std::string> ask(const CompileCommand& command, const CompilerLine& line) {
  using enum Argument::Kind;
  const auto program = llvm::sys::findProgramByName(command.compiler);
  if (!program) return {};
  const ScratchFolder scratch;
  const std::string suffix = fs::path(command.file).extension();
  const std::string empty = scratch.path() / ("empty" + (suffix == ".cu" ? ".cpp" : suffix)),
                    macros = scratch.path() / "macros", folders = scratch.path() / "folders";
  write_file(empty, "");
  const std::vector<std::string> flags = line.without(
      {SourceInput, OtherInput, Output, Stage, ForcedInclude, Precompiled, Dependencies, Preprocessor});
  // The search list is found by its English heading.
  std::vector<StringRef> words = {"env", "LC_ALL=C", *program};
  words.insert(words.end(), flags.begin(), flags.end());
  words.insert(words.end(), {"-w", "-E", "-dM", "-v", empty});
  if (llvm::sys::ExecuteAndWait("/usr/bin/env", words, std::nullopt, {StringRef(), macros, folders}) != 0)
    return {};
  return {read_file(macros), read_file(folders)};
}

StringRef value_of(StringRef macros, const std::string& name) {
  return macros.split("#define " + name + " ").second.split('\n').first.rtrim('L');
}

/// A draft's date, such as 201709, lies after the standard before it.
std::string standard_of(StringRef date, bool is_cxx) {
  using Row = std::pair<StringRef, const char*>;
  static constexpr Row cxx[] = {{"199711", "++98"}, {"201103", "++11"}, {"201402", "++14"},
                                {"201703", "++17"}, {"202002", "++20"}, {"202302", "++23"},
                                {"999999", "++26"}};
  static constexpr Row c[] = {
      {"199409", "89"}, {"199901", "99"}, {"201112", "11"}, {"201710", "17"}, {"999999", "23"}};
  const llvm::ArrayRef<Row> rows = is_cxx ? llvm::ArrayRef(cxx) : llvm::ArrayRef(c);
  return std::string("-std=gnu") +
         llvm::find_if(rows, [&](const Row& row) { return date <= row.first; })->second;
}

}  // namespace

std::vector<std::string> compilers_defaults(const CompileCommand& command) {
  if (command.compiler.empty()) return {};
  std::vector<std::string> words = command.flags;
  words.insert(words.begin(), command.compiler);
  const auto [macros, messages] = ask(command, CompilerLine(words));
  const StringRef folders = StringRef(messages)
                                .split("#include <...> search starts here:\n")
                                .second.split("End of search list")
                                .first;
  if (folders.empty()) return {};

  const StringRef cxx_date = value_of(macros, "__cplusplus"), openmp = value_of(macros, "_OPENMP");
  const bool is_cxx = !cxx_date.empty();
  std::vector<std::string> flags = {"-x", is_cxx ? "c++" : "c", "-nostdinc"};
  if (llvm::none_of(words,
                    [](StringRef word) { return word.ltrim('-').starts_with("std=") || word == "-ansi"; }))
    flags.push_back(standard_of(is_cxx ? cxx_date : value_of(macros, "__STDC_VERSION__"), is_cxx));
  if (!openmp.empty()) flags.insert(flags.end(), {"-fopenmp", "-U_OPENMP", "-D_OPENMP=" + openmp.str()});
  for (const StringRef line : llvm::split(folders.trim(), '\n')) {
    const std::string folder = line.trim().str();
    // A compiler's own headers are made of its built-ins, so Clang's take their place.
    if (fs::exists(fs::path(folder) / "iso646.h") && fs::exists(fs::path(folder) / "stdarg.h"))
      flags.insert(flags.end(), {"-isystem", clang::GetResourcesPath(OPCOUNT_CLANG_DRIVER) + "/include",
                                 "-idirafter", folder});
    else
      flags.insert(flags.end(), {"-isystem", folder});
  }
  return flags;
}

}  // namespace opcount
