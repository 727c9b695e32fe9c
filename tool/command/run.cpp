#include "command/run.h"

#include <algorithm>
#include <cstdlib>
#include <regex>

#include "command/cuda_line.h"
#include "command/cuda_toolkit.h"
#include "command/installation.h"
#include "command/instrument.h"
#include "support/error.h"
#include "support/process.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;

bool is_c(const fs::path& file) { return file.extension() == ".c"; }

std::string default_compiler(bool for_c) {
  const char* chosen = std::getenv(for_c ? "CC" : "CXX");
  return chosen && *chosen ? chosen : for_c ? "cc" : "c++";
}

std::optional<fs::file_time_type> time_of(const fs::path& path) {
  std::error_code missing;
  const fs::file_time_type time = fs::last_write_time(path, missing);
  return missing ? std::nullopt : std::optional(time);
}

}  // namespace

RunResult build_and_run(const RunRequest& request, const Options& options) {
  for (const std::string& file : request.files) {
    std::error_code missing;
    if (fs::equivalent(file, request.output, missing))
      throw InputError("--output would overwrite the source " + file);
  }
  const ScratchFolder scratch;
  std::string compiler = request.compiler;
  std::vector<std::string> flags = request.flags;
  const bool has_cuda =
      std::ranges::any_of(request.files, [](const auto& file) { return file.ends_with(".cu"); });
  if (has_cuda && options.cuda == Options::Cuda::Device) {
    if (!compiler.empty() && !is_nvcc(compiler))
      throw InputError("--cuda=device needs nvcc for a compiler; " + compiler +
                       " can build CUDA with --cuda=host");
    // The static runtime's own allocations would count as the program's.
    const std::string toolkit = toolkit_of(compiler);
    if (!NvccLine(flags).has({"-cudart", "--cudart"}))
      flags.insert(flags.end(),
                   {"-cudart", "shared", "-Xlinker", "-rpath=" + toolkit + "/lib64:" + toolkit + "/lib"});
    compiler = find_nvcc(compiler);
  } else if (is_nvcc(compiler) && options.cuda == Options::Cuda::Host) {
    compiler = NvccLine(flags).host_command().front();
    flags = NvccLine(flags).compiling_flags();
  }
  if (compiler.empty()) compiler = default_compiler(std::ranges::all_of(request.files, is_c));
  std::vector<CompileCommand> commands = commands_for(request.files, flags, "");
  for (CompileCommand& command : commands) {
    command.compiler = compiler;
    if (is_c(command.file)) command.flags.insert(command.flags.end(), {"-x", "c"});
  }
  const auto units = instrument_all(commands, options, scratch.path() / "units", request.jobs);
  const fs::path program = scratch.path() / fs::path(request.files.front()).stem().concat(".counted");

  std::vector<std::string> build = {compiler};
  const auto add = [&](const std::vector<std::string>& words) {
    build.insert(build.end(), words.begin(), words.end());
  };
  add(runtime_cflags());
  // A C++ driver would take a C file for C++.
  const bool is_cxx_driver = compiler.find("++") != std::string::npos || !std::ranges::all_of(units, is_c);
  for (const fs::path& unit : units)
    add(((is_c(unit) && is_cxx_driver) || unit.extension() == ".cu") && !is_nvcc(compiler)
            ? std::vector<std::string>{"-x", is_c(unit) ? "c" : "c++", unit, "-x", "none"}
            : std::vector<std::string>{unit});
  add(flags);
  add(runtime_libs());
  add({"-lm", "-o", program});
  if (run_program(build) != 0) throw InputError(build.front() + " could not build the instrumented program");

  std::vector<std::string> command = {program};
  command.insert(command.end(), request.arguments.begin(), request.arguments.end());
  const fs::path output = fs::absolute(request.output);
  setenv("OPCOUNT_OUTPUT", std::regex_replace(output.string(), std::regex("%"), "%%").c_str(),
         /*overwrite=*/1);
  const auto before = time_of(output);
  const int status = run_program(command);
  return {status, time_of(output) != before ? output : fs::path()};
}

}  // namespace opcount
