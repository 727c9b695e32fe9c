// Source files -> instrumented units on disk.
#pragma once
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "parse/parse.h"
#include "rewrite/emit.h"

namespace opcount {

struct InstrumentedUnit {
  std::filesystem::path path;  ///< Where the unit goes; its other files are relative to that folder.
  std::vector<EmittedFile> files;
  std::vector<std::string> inputs;  ///< Every file that was read, the source first.
  std::vector<std::string> warnings;
  std::set<std::string> matched_patterns;
  std::string target = {};              ///< The compiler's triple, if it told one.
  std::vector<std::string> flags = {};  ///< That it is best compiled with, ahead of the user's.

  void write() const;
};

/// Writes nothing. Throws InputError if the source does not compile.
InstrumentedUnit instrument(const CompileCommand& command, const Options& options,
                            const std::filesystem::path& path);

/// As `instrument`, for one reading of the source, with flags that Clang understands.
InstrumentedUnit instrument_pass(const CompileCommand& command, const Options& options,
                                 const std::filesystem::path& path);

/// The source as it is, in a unit that lists itself as uncounted. It finds its neighbours only by `-iquote`.
InstrumentedUnit uncounted_unit(const CompileCommand& command, const Options& options,
                                const std::filesystem::path& path);

/// Instruments the files in parallel, and writes them under `folder` only if all of them succeed and no input
/// would be overwritten. Prints warnings, and progress on a terminal.
std::vector<InstrumentedUnit> instrument_all(const std::vector<CompileCommand>& commands,
                                             const Options& options, const std::filesystem::path& folder,
                                             unsigned jobs);

/// `compiler` is a program, or one with flags as in a Makefile. Throws InputError if there is no such
/// program.
void set_compiler(CompileCommand& command, const std::string& compiler);

/// A command for each file: its entry in `database` (a folder, or its compile_commands.json) if that is
/// given, followed by `flags`.
std::vector<CompileCommand> commands_for(const std::vector<std::string>& files,
                                         const std::vector<std::string>& flags, const std::string& database);

}  // namespace opcount
