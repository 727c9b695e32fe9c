#include "command/run.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/rank.h"
#include "command/cuda_line.h"
#include "command/cuda_toolkit.h"
#include "command/installation.h"
#include "command/instrument.h"
#include "command/uncounted_inputs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "support/console.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"
#include "trace/format.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

bool is_c(const fs::path& file) { return file.extension() == ".c"; }
bool is_cuda(const fs::path& file) { return file.extension() == ".cu"; }

struct Toolchain {
  std::string compiler;
  Words flags;
};

Toolchain toolchain_from(const std::string& compiler, const Words& flags) {
  Words words = compiler_words(compiler);
  if (words.empty()) return {"", flags};
  llvm::append_range(words, flags);
  return {words.front(), {words.begin() + 1, words.end()}};
}

Toolchain for_gpu(Toolchain given) {
  if (!given.compiler.empty() && !is_nvcc(given.compiler))
    throw InputError("--cuda=device needs nvcc for a compiler; " + given.compiler +
                     " can build CUDA with --cuda=host");
  const std::string toolkit = toolkit_of(given.compiler);
  // The static runtime's own allocations would count as the program's.
  if (!NvccLine(given.flags).has({"-cudart", "--cudart"}))
    given.flags.insert(given.flags.end(),
                       {"-cudart", "shared", "-Xlinker", "-rpath=" + toolkit + "/lib64:" + toolkit + "/lib"});
  return {find_nvcc(given.compiler), given.flags};
}

Toolchain toolchain_for(const RunRequest& request, const Options& options) {
  Toolchain given = toolchain_from(request.compiler, request.flags);
  if (options.cuda == Options::Cuda::Device && llvm::any_of(request.files, is_cuda)) return for_gpu(given);
  if (options.cuda == Options::Cuda::Host && is_nvcc(given.compiler)) {
    const NvccLine line(given.flags);
    return {line.host_command().front(), line.compiling_flags()};
  }
  if (!given.compiler.empty()) return given;
  const bool is_all_c = llvm::all_of(request.files, is_c);
  const char* variable = std::getenv(is_all_c ? "CC" : "CXX");
  Toolchain usual = toolchain_from(variable ? variable : "", request.flags);
  if (usual.compiler.empty()) usual.compiler = is_all_c ? "cc" : "c++";
  return usual;
}

CompilerLine line_of_flags(const Toolchain& tools) {
  // A line with no input would not link either, so one stands in for the units.
  Words words = {tools.compiler, "units.o"};
  llvm::append_range(words, tools.flags);
  CompilerLine line(words);
  line.arguments.erase(line.arguments.begin());
  return line;
}

void check_flags(const Toolchain& tools) {
  const CompilerLine line = line_of_flags(tools);
  if (!line.links) throw InputError("with these flags the compiler would link no program to run");
  line.refuse_static();
  for (const std::string& source : line.values_of(Argument::Kind::SourceInput))
    warn(source + " is among the compiler's flags, so it is not counted; name it before `--`");
  warn_of_uninstrumented_objects(line);
}

bool has_inputs(const Toolchain& tools) {
  const CompilerLine line = line_of_flags(tools);
  return !line.values_of(Argument::Kind::SourceInput).empty() ||
         !line.values_of(Argument::Kind::OtherInput).empty();
}

/// A unit includes its own copy of what `-include` names. Other sources among the flags need the flag itself.
Words take_forced_includes(Toolchain& tools) {
  const CompilerLine line = line_of_flags(tools);
  Words headers = line.values_of(Argument::Kind::ForcedInclude);
  if (headers.empty() || !line.values_of(Argument::Kind::SourceInput).empty()) return {};
  tools.flags = line.without({Argument::Kind::ForcedInclude});
  return headers;
}

void build(const Toolchain& tools, const std::vector<InstrumentedUnit>& units, const fs::path& program) {
  Words words = {tools.compiler};
  llvm::append_range(words, runtime_cflags());
  llvm::append_range(words, units.front().flags);
  for (const InstrumentedUnit& each : units) {
    const fs::path& unit = each.path;
    // A C++ driver would take a C file for C++, and a CUDA file for an object.
    if (!is_nvcc(tools.compiler))
      words.insert(words.end(), {"-x", is_c(unit) ? "c" : is_cuda(unit) ? "c++" : "none"});
    words.push_back(unit);
  }
  // Clang warns of this where no input follows, but the user's flags may name some.
  if (!is_nvcc(tools.compiler) && has_inputs(tools)) words.insert(words.end(), {"-x", "none"});
  llvm::append_range(words, tools.flags);
  llvm::append_range(words, runtime_libs());
  words.insert(words.end(), {"-lm", "-o", program});
  if (run_program(words) != 0) throw InputError(tools.compiler + " could not build the instrumented program");
}

/// When each file whose name begins as that of `counts` was written.
std::map<fs::path, fs::file_time_type> times_beside(const fs::path& counts) {
  std::map<fs::path, fs::file_time_type> times;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(fs::absolute(counts).parent_path(), gone))
    if (const std::string name = entry.path().filename(); name.starts_with(counts.stem().string()))
      times[fs::path(counts).replace_filename(name)] = entry.last_write_time(gone);
  return times;
}

/// counts.4711.json, beside counts.json.
bool is_of_child(const fs::path& file, const fs::path& counts) {
  llvm::StringRef mark = file.native();
  return mark.consume_front(fs::path(counts).replace_extension().string() + ".") &&
         mark.consume_back(counts.extension().string()) && !mark.empty() &&
         mark.find_first_not_of("0123456789.") == llvm::StringRef::npos;
}

RunResult execute(const Words& command, const fs::path& output) {
  setenv("OPCOUNT_OUTPUT", output_pattern_for(output).c_str(),
         /*overwrite=*/1);
  const fs::path counts = fs::path(output).replace_filename(
      output.stem().string() + runtime::rank_from_environment().mark() + output.extension().string());
  auto before = times_beside(counts);
  RunResult result;
  result.status = run_program(command);
  for (const auto& [file, time] : times_beside(counts)) {
    if (time == before[file]) continue;
    if (file == counts) result.counts = file;
    if (file == trace::trace_beside(counts)) result.trace = file;
    if (is_of_child(file, counts)) result.counts_of_children.push_back(file);
  }
  return result;
}

}  // namespace

void prepare_output(const RunRequest& request) {
  for (const std::string& file : request.files)
    if (is_same_file(file, request.output)) throw InputError("--output would overwrite the source " + file);
  std::error_code failure;
  if (!request.output.has_filename() ||
      (fs::exists(request.output, failure) && !fs::is_regular_file(request.output, failure)))
    throw InputError("--output must name a file, since the report is read from it");
  const fs::path folder = fs::absolute(request.output).parent_path();
  fs::create_directories(folder, failure);
  if (!failure && access(folder.c_str(), W_OK) != 0) failure = {errno, std::generic_category()};
  if (failure) throw InputError("cannot write " + request.output.string() + ": " + failure.message());
}

std::string output_pattern_for(const fs::path& file) {
  return llvm::join(llvm::split(fs::absolute(file).native(), '%'), "%%");
}

Words build_program(const RunRequest& request, const Options& options, const fs::path& folder) {
  Toolchain tools = toolchain_for(request, options);
  check_flags(tools);
  const Words forced_includes = take_forced_includes(tools);
  std::vector<CompileCommand> commands = commands_for(request.files, tools.flags, "");
  for (CompileCommand& command : commands) {
    command.compiler = tools.compiler;
    command.forced_includes = forced_includes;
    if (is_c(command.file)) command.flags.insert(command.flags.end(), {"-x", "c"});
  }
  const fs::path program = folder / fs::path(request.files.front()).stem().concat(".counted");
  build(tools, instrument_all(commands, options, folder / "units", request.jobs), program);
  Words command = {program};
  llvm::append_range(command, request.arguments);
  return command;
}

RunResult build_and_run(const RunRequest& request, const Options& options) {
  prepare_output(request);
  const ScratchFolder scratch;
  return execute(build_program(request, options, scratch.path()), request.output);
}

}  // namespace opcount
