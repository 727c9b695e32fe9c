#include "command/cuda_device.h"

#include "command/cuda_line.h"
#include "command/cuda_toolkit.h"
#include "llvm/ADT/STLExtras.h"
#include "parse/clang_files.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;

/// Clang's flags for one of nvcc's passes. Its own GPU and its macro for it play no part.
std::vector<std::string> clang_flags_for(const std::vector<std::string>& pass, bool is_device) {
  std::vector<std::string> flags = {"-x", "cuda", "-nocudainc", "-nocudalib", "--offload-arch=sm_90a",
                                    is_device ? "--cuda-device-only" : "--cuda-host-only", "-U__CUDA_ARCH__",
                                    "-U__CUDA_ARCH_FEAT_SM90_ALL", "-std=c++17",
                                    // Without a toolkit, Clang would expect the launch calls of CUDA 9.
                                    "-Xclang", "-target-sdk-version=12.0",
                                    // This leaves out Clang's wrappers of the C++ library's headers.
                                    "-nobuiltininc", "-idirafter", clangs_headers(), "-include",
                                    "opcount/cuda/as_nvcc.h"};
  if (llvm::is_contained(pass, "-D__CUDACC_RDC__")) flags.insert(flags.end(), {"-Xclang", "-fgpu-rdc"});
  llvm::append_range(flags, pass);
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
  const std::string nvcc = is_nvcc(original.compiler) ? original.compiler : "";
  const NvccPasses passes = passes_of_nvcc(nvcc, original.flags, original.file);
  CompileCommand command = original;
  command.compiler = "";
  command.is_valid = [&] { return nvcc_accepts(nvcc, original.flags, original.file); };
  command.flags = passes.host;
  if (passes.device.empty()) return instrument_pass(command, options, path);

  InstrumentedUnit whole;
  whole.path = path;
  std::vector<EmittedFile> sides[2];
  for (const bool is_device : {false, true}) {
    command.flags = clang_flags_for(is_device ? passes.device : passes.host, is_device);
    InstrumentedUnit unit = instrument_pass(
        command, options_for(is_device ? Options::Pass::DeviceSide : Options::Pass::HostSide, options), path);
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
