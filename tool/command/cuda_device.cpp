#include "command/cuda_device.h"

#include "command/cuda_line.h"
#include "command/cuda_toolkit.h"
#include "llvm/ADT/STLExtras.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> cuda_flags(const NvccLine& line, const fs::path& toolkit) {
  const std::string architecture = line.architecture().empty() ? "sm_75" : line.architecture();
  std::vector<std::string> flags = {"-x",
                                    "cuda",
                                    "--cuda-path=" + toolkit.string(),
                                    "-nocudalib",
                                    "--no-cuda-version-check",
                                    "--offload-arch=" + architecture};
  // For a toolkit newer than it knows, Clang would expect the launch calls of CUDA 9.
  flags.insert(flags.end(), {"-Xclang", "-target-sdk-version=12.0"});
  if (!line.has({"-std"})) flags.emplace_back("-std=c++17");
  if (line.is_relocatable()) flags.insert(flags.end(), {"-Xclang", "-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (line.has({"-extended-lambda", "-expt-extended-lambda"}))
    flags.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  if (line.has({"-expt-relaxed-constexpr"})) flags.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
  if (line.has({"-G"})) flags.emplace_back("-D__CUDACC_DEBUG__");
  return flags;
}

/// Both passes must give a lambda the same captures, so neither may retype its variables or name them early.
Options options_for(Options::Pass pass, Options options) {
  options.pass = pass;
  options.wrap = Options::Wrap::Needed;
  options.sweeps = false;
  if (pass == Options::Pass::DeviceSide && options.traces()) options.level = Options::Level::Memory;
  return options;
}

}  // namespace

InstrumentedUnit instrument_for_nvcc(const CompileCommand& original, const Options& options,
                                     const fs::path& path) {
  const NvccLine line(original.flags);
  const std::string nvcc = is_nvcc(original.compiler) ? original.compiler : "";
  const fs::path toolkit = toolkit_of(nvcc);
  CompileCommand command = original;
  command.compiler = "";
  command.flags = line.compiling_flags();
  command.flags.insert(command.flags.end(),
                       {"-isystem", cub_folder(toolkit), "-isystem", toolkit / "include"});
  if (!command.file.ends_with(".cu") && line.value_of("-x") != "cu")
    return instrument_pass(command, options, path);

  llvm::append_range(command.flags, cuda_flags(line, toolkit));
  InstrumentedUnit whole;
  whole.path = path;
  std::vector<EmittedFile> sides[2];
  for (const bool is_device : {false, true}) {
    CompileCommand side = command;
    side.flags.emplace_back(is_device ? "--cuda-device-only" : "--cuda-host-only");
    InstrumentedUnit unit = instrument_pass(
        side, options_for(is_device ? Options::Pass::DeviceSide : Options::Pass::HostSide, options), path);
    sides[is_device] = std::move(unit.files);
    llvm::append_range(whole.inputs, unit.inputs);
    for (const std::string& warning : unit.warnings)
      if (!llvm::is_contained(whole.warnings, warning)) whole.warnings.push_back(warning);
    whole.matched_patterns.merge(unit.matched_patterns);
  }
  if (options.traces()) whole.warnings.emplace_back("a trace holds no access made on a GPU; use --cuda=host");
  whole.files = join_cuda_sides(std::move(sides[0]), std::move(sides[1]));
  return whole;
}

}  // namespace opcount
