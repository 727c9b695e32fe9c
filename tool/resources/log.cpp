#include <nlohmann/json.hpp>

#include "command/cuda_line.h"
#include "command/cuda_toolkit.h"
#include "llvm/ADT/StringExtras.h"
#include "resources/resources.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

/// Sets `target` if the line has a number before `unit`. Old versions print sums, such as `16+16 bytes smem`.
void read_figure(StringRef line, StringRef unit, std::uint64_t& target) {
  const std::size_t end = line.find(unit);
  if (end == StringRef::npos) return;
  const StringRef sum = line.take_front(end).rsplit(' ').second;
  target = 0;
  for (const StringRef term : llvm::split(sum.empty() ? line.take_front(end) : sum, '+'))
    if (std::uint64_t value = 0; !term.getAsInteger(10, value)) target += value;
}

StringRef between(StringRef line, StringRef opening, char closing) {
  return line.split(opening).second.split(closing).first;
}

class LogReader {
 public:
  void add(StringRef line) {
    if (line.contains("Compiling entry function '")) {
      current_ = kernels_.size();
      kernels_.push_back(
          {{}, {}, between(line, "function '", '\'').str(), between(line, "' for '", '\'').str()});
      describes_kernel_ = true;
    } else if (line.contains("Function properties for '")) {
      begin_linked(between(line, "for '", '\'').str(), between(line, "(target: ", ')').str());
    } else if (line.contains("Function properties for ")) {
      describes_kernel_ =
          current_ && line.split("properties for ").second.trim() == kernels_[*current_].symbol;
    } else if (current_ && describes_kernel_ && line.contains(" bytes stack frame")) {
      read_figure(line, " bytes stack frame", kernels_[*current_].stack);
      read_figure(line, " bytes spill stores", kernels_[*current_].spill_stores);
      read_figure(line, " bytes spill loads", kernels_[*current_].spill_loads);
    } else if (current_ && line.contains_insensitive("used ") && line.contains(" registers")) {
      KernelResources& kernel = kernels_[*std::exchange(current_, std::nullopt)];
      read_figure(line, " registers", kernel.registers);
      read_figure(line, " bytes smem", kernel.shared);
      read_figure(line, " stack,", kernel.stack);
    }
  }

  Resources result() && {
    // A log that was cut off, or a compilation that failed, leaves a kernel without its figures.
    std::erase_if(kernels_, [](const KernelResources& kernel) { return kernel.registers == 0; });
    for (KernelResources& kernel : kernels_) demangle(kernel);
    std::ranges::sort(kernels_);
    kernels_.erase(std::ranges::unique(kernels_).begin(), kernels_.end());
    return std::move(kernels_);
  }

 private:
  /// With relocatable device code, only nvlink's figures are final. It does not repeat the spills.
  void begin_linked(const std::string& symbol, const std::string& arch) {
    const auto is_same = [&](const KernelResources& each) {
      return each.symbol == symbol && (arch.empty() || each.arch == arch);
    };
    const auto latest = std::find_if(kernels_.rbegin(), kernels_.rend(), is_same);
    const KernelResources compiled =
        latest == kernels_.rend() ? KernelResources{{}, {}, symbol, arch} : *latest;
    std::erase_if(kernels_,
                  [&](const KernelResources& each) { return is_same(each) && each.arch == compiled.arch; });
    current_ = kernels_.size();
    kernels_.push_back(compiled);
  }

  Resources kernels_;
  std::optional<std::size_t> current_;
  bool describes_kernel_ = false;
};

Resources read_json(const std::string& text, const fs::path& path) {
  Resources kernels;
  try {
    const nlohmann::json all = nlohmann::json::parse(text);
    for (const nlohmann::json& entry : all.at("kernels")) {
      kernels.push_back({{},
                         {},
                         entry.at("symbol"),
                         entry.at("arch"),
                         entry.at("registers"),
                         entry.at("stack"),
                         entry.at("spill_stores"),
                         entry.at("spill_loads"),
                         entry.at("shared")});
      demangle(kernels.back());
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(path.string() + " is not what `resources --json` writes: " + error.what());
  }
  return kernels;
}

}  // namespace

Resources read_resource_log(std::string_view text) {
  LogReader reader;
  for (const StringRef line : llvm::split(text, '\n')) reader.add(line.trim());
  return std::move(reader).result();
}

Resources read_resources(const fs::path& path, const std::vector<std::string>& flags) {
  if (path.extension() == ".cu") return compile_for_resources({path}, flags, "");
  const std::string text = read_text(path);
  if (StringRef(text).ltrim().starts_with("{")) return read_json(text, path);
  Resources kernels = read_resource_log(text);
  if (kernels.empty())
    throw InputError(path.string() +
                     " names no kernel; build with `nvcc -Xptxas -v` and save its error output");
  return kernels;
}

Resources compile_for_resources(const std::vector<std::string>& files, const std::vector<std::string>& flags,
                                const std::string& compiler) {
  const fs::path nvcc = find_nvcc(compiler);
  if (nvcc.empty()) throw InputError("cannot find nvcc; without it, give the log of a build with --log");
  const ScratchFolder scratch;
  const fs::path messages = scratch.path() / "messages";
  std::vector<std::string> common = {nvcc, "-Xptxas", "-v"}, objects;
  for (const Argument& argument : NvccLine(flags).arguments())
    if (argument.kind != Argument::Kind::Output && argument.kind != Argument::Kind::Stage)
      llvm::append_range(common, argument.words);

  std::string log;
  const auto run = [&](std::vector<std::string> command, const std::vector<std::string>& more) {
    llvm::append_range(command, more);
    const int status = run_program(command, messages);
    if (status != 0) throw InputError("nvcc failed:\n" + StringRef(read_file(messages)).rtrim().str());
    log += read_file(messages);
  };
  for (const std::string& file : files) {
    read_file(file);
    objects.push_back(scratch.path() / (std::to_string(objects.size()) + ".o"));
    run(common, {"-c", file, "-o", objects.back()});
  }
  if (NvccLine(flags).is_relocatable()) {
    std::erase_if(common, [](const std::string& word) { return word == "-dc" || word == "--device-c"; });
    llvm::append_range(common, objects);
    run(common, {"-Xnvlink", "-v", "-dlink", "-o", scratch.path() / "linked.o"});
  }
  Resources kernels = read_resource_log(log);
  if (kernels.empty())
    throw InputError("nvcc compiled no kernel for a real GPU; instantiate templates, and use -arch=sm_NN");
  return kernels;
}

}  // namespace opcount
