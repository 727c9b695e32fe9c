#include "command/cuda_toolkit.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"

namespace opcount {

namespace fs = std::filesystem;

fs::path find_nvcc(const std::string& compiler) {
  const auto variable = [](const char* name) { return llvm::sys::Process::GetEnv(name).value_or(""); };
  const std::string chosen = compiler.empty() ? variable("CUDACXX") : compiler;
  const std::string home = variable("CUDA_PATH").empty() ? "/usr/local/cuda" : variable("CUDA_PATH");
  for (const std::string& name :
       chosen.empty() ? std::vector<std::string>{"nvcc", home + "/bin/nvcc"} : std::vector{chosen})
    if (const auto found = llvm::sys::findProgramByName(name); found && fs::exists(*found)) return *found;
  return {};
}

fs::path toolkit_of(const std::string& compiler) {
  const fs::path nvcc = find_nvcc(compiler);
  if (nvcc.empty())
    throw InputError("cannot find " + (compiler.empty() ? "nvcc" : compiler) +
                     "; install the CUDA toolkit, or count without it with --cuda=host");
  // Only nvcc knows: the program on PATH may be a script that starts it, and conda keeps the toolkit apart.
  const ScratchFolder scratch;
  run_program({nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"}, scratch.path() / "settings");
  const std::string settings = read_file(scratch.path() / "settings");
  const llvm::StringRef top = llvm::StringRef(settings).split("#$ TOP=").second.split('\n').first;
  return top.empty() ? fs::canonical(nvcc).parent_path().parent_path() : fs::weakly_canonical(top.str());
}

fs::path cub_folder(const fs::path& toolkit) {
  const fs::path include = toolkit / "include";
  for (const fs::path& folder : {include / "cccl", include})
    if (fs::exists(folder / "cub")) return folder;
  return {};
}

}  // namespace opcount
