#include "command/instrument.h"

#include <atomic>
#include <iostream>
#include <mutex>
#include <thread>

#include "analyze/analyze.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "command/compiler_defaults.h"
#include "command/cuda_device.h"
#include "command/cuda_host.h"
#include "command/cuda_line.h"
#include "command/installation.h"
#include "instrument/instrument.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/thread.h"
#include "support/console.h"
#include "support/error.h"
#include "support/files.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;

// The parser and the analysis recurse as deeply as the code nests, and generated code nests deeply.
constexpr unsigned stack_bytes = 256U << 20;

fs::path path_of(const CompileCommand& command) {
  return (fs::path(command.directory) / command.file).lexically_normal();
}

fs::path common_folder(const std::vector<CompileCommand>& commands) {
  fs::path common = path_of(commands.front()).parent_path();
  for (const CompileCommand& command : commands)
    while (*path_of(command).lexically_relative(common).begin() == "..") common = common.parent_path();
  return common;
}

void refuse_to_overwrite(const std::vector<InstrumentedUnit>& units) {
  std::set<fs::path> inputs;
  for (const InstrumentedUnit& unit : units) inputs.insert(unit.inputs.begin(), unit.inputs.end());
  for (const InstrumentedUnit& unit : units) {
    for (const EmittedFile& file : unit.files) {
      std::error_code ignored;
      const fs::path target = fs::weakly_canonical(unit.path.parent_path() / file.name, ignored);
      if (inputs.contains(target))
        throw InputError("the output folder would overwrite the source " + target.string());
    }
    // A file of that name that this run did not read may be somebody's source all the same.
    if (fs::is_regular_file(unit.path) && !is_emitted_unit(read_file(unit.path)))
      throw InputError("the output folder would overwrite " + unit.path.string() +
                       ", which is no instrumented unit");
  }
}

void print_warnings(const std::vector<InstrumentedUnit>& units, const Options& options) {
  std::set<std::string> warnings, matched;
  for (const InstrumentedUnit& unit : units) {
    warnings.insert(unit.warnings.begin(), unit.warnings.end());
    matched.insert(unit.matched_patterns.begin(), unit.matched_patterns.end());
  }
  for (const std::string& pattern : options.kernels)
    if (!matched.contains(pattern)) warnings.insert("--kernel=" + pattern + " matched no function");
  for (const std::string& warning : warnings) warn(warning);
}

}  // namespace

void InstrumentedUnit::write() const {
  for (const EmittedFile& file : files) write_file(path.parent_path() / file.name, file.text);
}

InstrumentedUnit instrument(const CompileCommand& command, const Options& options, const fs::path& path) {
  // Says more plainly than Clang would why a file cannot be read.
  read_file(fs::path(command.directory) / command.file);
  if (options.cuda == Options::Cuda::Host) return instrument_for_host_mode(command, options, path);
  if (is_nvcc(command.compiler) || command.file.ends_with(".cu"))
    return instrument_for_nvcc(command, options, path);
  return instrument_pass(command, options, path);
}

InstrumentedUnit instrument_pass(const CompileCommand& command, const Options& options,
                                 const fs::path& path) {
  const bool is_translated = options.pass != Options::Pass::Plain ||
                             (options.cuda == Options::Cuda::Host && !command.file.ends_with(".c"));
  InstrumentedUnit unit;
  unit.path = path;
  std::exception_ptr failure;
  llvm::thread(std::optional(stack_bytes), [&] {
    try {
      CompileCommand parsing = command;
      llvm::append_range(parsing.flags, runtime_cflags());
      parsing = with_compilers_defaults(std::move(parsing));
      for (llvm::StringRef flag : parsing.flags)
        if (flag.consume_front("--target=")) unit.target = flag;
      if (options.pass == Options::Pass::Plain && options.counts()) unit.flags = inlining_flags_for(parsing);
      (is_translated ? parse_translated : parse)(parsing, options, [&](const ParsedUnit& parsed) {
        Plan plan = analyze(parsed, options);
        unit.files = instrument(parsed.source, plan, options, path.filename(), fs::absolute(path));
        for (const SourceFile& file : parsed.source.files) unit.inputs.push_back(file.path);
        unit.warnings = parsed.source.warnings;
        unit.warnings.insert(unit.warnings.end(), plan.warnings.begin(), plan.warnings.end());
        unit.matched_patterns = std::move(plan.matched_patterns);
      });
    } catch (...) {
      failure = std::current_exception();
    }
  }).join();
  if (failure) std::rethrow_exception(failure);
  return unit;
}

InstrumentedUnit uncounted_unit(const CompileCommand& command, const Options& options, const fs::path& path) {
  const std::string text = read_file(path_of(command));
  SourceFile file;
  file.path = fs::weakly_canonical(path_of(command));
  file.spelling = file.gcc_spelling = command.file;
  file.text = text;
  std::vector<std::string> headers = command.forced_includes;
  // `-include` looks in the working folder first.
  for (std::string& header : headers)
    if (const fs::path near = fs::path(command.directory) / header; fs::exists(near)) header = near;
  return {
      path, emit_uncounted(file, headers, options, path.filename(), fs::absolute(path)), {file.path}, {}, {}};
}

std::vector<InstrumentedUnit> instrument_all(const std::vector<CompileCommand>& commands,
                                             const Options& options, const fs::path& folder, unsigned jobs) {
  const fs::path common = common_folder(commands);
  const bool shows_progress = commands.size() > 1 && llvm::sys::Process::StandardErrIsDisplayed();
  std::vector<InstrumentedUnit> units(commands.size());
  std::vector<std::string> errors(commands.size());
  std::atomic<std::size_t> next = 0;
  std::size_t done = 0;
  std::mutex terminal;
  const auto work = [&] {
    for (std::size_t index; (index = next++) < commands.size();) {
      try {
        units[index] = instrument(commands[index], options,
                                  folder / path_of(commands[index]).lexically_relative(common));
      } catch (const std::exception& error) {
        errors[index] = error.what();
      }
      const std::scoped_lock lock(terminal);
      if (shows_progress)
        std::cerr << "\r[" << ++done << "/" << commands.size() << "] " << commands[index].file << "\033[K";
    }
  };
  {
    std::vector<std::jthread> workers;
    while (workers.size() < std::min<std::size_t>(jobs, commands.size())) workers.emplace_back(work);
  }
  if (shows_progress) std::cerr << "\r\033[K";

  std::erase(errors, "");
  if (!errors.empty()) throw InputError(llvm::join(errors, "\ncount-instrument: "));
  refuse_to_overwrite(units);
  print_warnings(units, options);
  for (const InstrumentedUnit& unit : units) unit.write();
  return units;
}

void set_compiler(CompileCommand& command, const std::string& compiler) {
  const std::vector<std::string> words = compiler_words(compiler);
  const auto program = llvm::sys::findProgramByName(words.empty() ? compiler : words.front());
  if (!program || !fs::exists(*program)) throw InputError("cannot find the compiler " + compiler);
  command.compiler = fs::absolute(*program);
  command.flags.insert(command.flags.begin(), words.begin() + 1, words.end());
  if (command.file.ends_with(".c")) command.flags.insert(command.flags.end(), {"-x", "c"});
}

std::vector<CompileCommand> commands_for(const std::vector<std::string>& files,
                                         const std::vector<std::string>& flags, const std::string& database) {
  namespace tooling = clang::tooling;
  std::unique_ptr<tooling::CompilationDatabase> entries;
  if (!database.empty()) {
    const fs::path path =
        fs::is_directory(database) ? fs::path(database) / "compile_commands.json" : fs::path(database);
    std::string why;
    entries = tooling::JSONCompilationDatabase::loadFromBuffer(read_file(path), why,
                                                               tooling::JSONCommandLineSyntax::Gnu);
    if (!entries) throw InputError("cannot read " + path.string() + ": " + why);
    entries = tooling::expandResponseFiles(std::move(entries), llvm::vfs::createPhysicalFileSystem());
  }
  std::vector<CompileCommand> commands;
  std::set<fs::path> seen;
  for (const std::string& file : files) {
    CompileCommand command{file, fs::current_path(), {}};
    if (!seen.insert(path_of(command)).second) continue;
    if (llvm::is_contained({".o", ".a", ".so"}, fs::path(file).extension()))
      throw InputError(file + " is no source; objects and libraries go after `--`");
    if (entries) {
      const std::vector<tooling::CompileCommand> found =
          entries->getCompileCommands(path_of(command).string());
      if (found.empty()) throw InputError(file + " has no entry in the compile commands of " + database);
      const tooling::CompileCommand& entry = found.front();
      const std::vector<std::string> words = without_cache(entry.CommandLine);
      if (words.empty())
        throw InputError(file + " has an empty command in the compile commands of " + database);
      command = {entry.Filename, entry.Directory, {words.begin() + 1, words.end()}, words.front()};
    }
    command.flags.insert(command.flags.end(), flags.begin(), flags.end());
    commands.push_back(std::move(command));
  }
  return commands;
}

}  // namespace opcount
