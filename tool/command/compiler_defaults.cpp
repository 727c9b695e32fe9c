#include "command/compiler_defaults.h"

#include "command/compiler_line.h"
#include "command/installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "parse/clang_files.h"
#include "support/files.h"
#include "support/process.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using enum Argument::Kind;

int run_compiler(const CompileCommand& command, const std::vector<std::string>& arguments,
                 const std::vector<std::string>& environment, const fs::path& messages,
                 const fs::path& output) {
  std::vector<std::string> words = {"env", "-C", command.directory};
  llvm::append_range(words, environment);
  words.push_back(command.compiler);
  llvm::append_range(words, arguments);
  return run_program(words, messages, output);
}

/// The macros, then the search list, that the compiler prints for a file like the source.
std::pair<std::string, std::string> ask(const CompileCommand& command, const CompilerLine& line) {
  const ScratchFolder scratch;
  const std::string suffix = fs::path(command.file).extension();
  const fs::path source = scratch.path() / ("questions" + (suffix == ".cu" ? ".cpp" : suffix)),
                 macros = scratch.path() / "macros", folders = scratch.path() / "folders";
  std::string questions;
  for (const std::string_view name : optional_operators)
    questions += llvm::formatv("#ifdef {0}\n#define {1}{0}\n#endif\n", name, operator_marker);
  write_file(source, questions);
  std::vector<std::string> words = line.without(
      {SourceInput, OtherInput, Output, Stage, ForcedInclude, Precompiled, Dependencies, Preprocessor});
  // These may change a predefined macro.
  for (const Argument& argument : line.arguments)
    if (argument.words.front().starts_with("-D") || argument.words.front().starts_with("-U"))
      llvm::append_range(words, argument.words);
  words.insert(words.end(), {"-w", "-E", "-dM", "-v", source});
  // The search list is found by its English heading. The folders of CPATH are the user's, and Clang reads it.
  if (run_compiler(command, words, {"-u", "CPATH", "LC_ALL=C"}, folders, macros) != 0) return {};
  return {read_file(macros), read_file(folders)};
}

bool is_accepted(const CompileCommand& command, const CompilerLine& line) {
  std::vector<std::string> words = runtime_cflags();
  llvm::append_range(words,
                     line.without({SourceInput, OtherInput, Output, Stage, Precompiled, Dependencies}));
  for (const std::string& header : command.forced_includes) words.insert(words.end(), {"-include", header});
  words.insert(words.end(), {"-w", "-fsyntax-only", command.file});
  return run_compiler(command, words, {}, "/dev/null", {}) == 0;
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

CompileCommand with_compilers_defaults(CompileCommand command) {
  if (command.compiler.empty()) return command;
  std::vector<std::string> words = command.flags;
  words.insert(words.begin(), command.compiler);
  const CompilerLine line(words);
  const auto [macros, messages] = ask(command, line);
  const StringRef folders = StringRef(messages)
                                .split("#include <...> search starts here:\n")
                                .second.split("End of search list")
                                .first;
  if (folders.empty()) return command;
  command.is_valid = [command, line] { return is_accepted(command, line); };
  command.macros = macros;

  const StringRef cxx_date = value_of(macros, "__cplusplus"), openmp = value_of(macros, "_OPENMP");
  const bool is_cxx = !cxx_date.empty();
  std::vector<std::string> flags = {"-x", is_cxx ? "c++" : "c", "-nostdinc"};
  if (llvm::none_of(words,
                    [](StringRef word) { return word.ltrim('-').starts_with("std=") || word == "-ansi"; }))
    flags.push_back(standard_of(is_cxx ? cxx_date : value_of(macros, "__STDC_VERSION__"), is_cxx));
  if (!openmp.empty()) flags.insert(flags.end(), {"-fopenmp", "-U_OPENMP", "-D_OPENMP=" + openmp.str()});
  if (!value_of(macros, "_OPENACC").empty()) flags.emplace_back("-fopenacc");
  if (const StringRef target = StringRef(messages).split("\nTarget: ").second.split('\n').first;
      !target.empty())
    flags.insert(flags.begin(), "--target=" + target.str());
  for (const StringRef entry : llvm::split(folders.trim(), '\n')) {
    const std::string folder = entry.trim().str();
    // A compiler's own headers are made of its built-ins, so Clang's take their place.
    if (fs::exists(fs::path(folder) / "iso646.h") && fs::exists(fs::path(folder) / "stdarg.h"))
      flags.insert(flags.end(), {"-isystem", clangs_headers(), "-idirafter", folder});
    else
      flags.insert(flags.end(), {"-isystem", folder});
  }
  llvm::append_range(command.flags, flags);
  return command;
}

std::vector<std::string> inlining_flags_for(const CompileCommand& command) {
  const auto has = [&](const char* macro) { return !value_of(command.macros, macro).empty(); };
  if (!has("__GNUC__") || has("__clang__") || has("__EDG__") || has("__INTEL_COMPILER")) return {};
  StringRef level;
  for (const StringRef flag : command.flags)
    if (flag.starts_with("-O")) level = flag;
  // Twice the size that GCC allows at each level, for half the gain that it asks.
  if (level == "-O2") return {"--param=max-inline-insns-auto=30", "--param=inline-min-speedup=15"};
  if (level == "-O3" || level == "-Ofast")
    return {"--param=max-inline-insns-auto=60", "--param=inline-min-speedup=7"};
  return {};
}

}  // namespace opcount
