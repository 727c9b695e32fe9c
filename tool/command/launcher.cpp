#include "command/launcher.h"

#include <csignal>
#include <iostream>

#include "command/compiler_line.h"
#include "command/cuda_line.h"
#include "command/cuda_toolkit.h"
#include "command/depfile.h"
#include "command/installation.h"
#include "command/instrument.h"
#include "command/uncounted_inputs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "support/console.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"

namespace opcount {
namespace {

namespace fs = std::filesystem;
using enum Argument::Kind;
using Words = std::vector<std::string>;

constexpr int interrupted = 128 + SIGINT;

// Where CMake, Meson and Autoconf try the compiler out. They must see it as it is.
constexpr llvm::StringLiteral probe_paths[] = {"/CMakeFiles/CMakeScratch/", "/CMakeFiles/CMakeTmp/",
                                               "/CompilerIdC", "/meson-private/", "/conftest."};

bool is_probe(const CompilerLine& line) {
  return llvm::any_of(line.arguments, [](const Argument& argument) {
    if (argument.kind != SourceInput && argument.kind != OtherInput && argument.kind != Output) return false;
    const std::string path = fs::current_path() / argument.value;
    return llvm::any_of(probe_paths,
                        [&](llvm::StringRef part) { return llvm::StringRef(path).contains(part); });
  });
}

class Launcher {
 public:
  Launcher(const CompilerLine& line, const Options& options, bool strict)
      : line_(line),
        options_(options),
        strict_(strict),
        messages_(scratch_.path() / "messages"),
        output_(scratch_.path() / "output") {}

  int run() {
    for (const Argument& argument : line_.arguments)
      if (argument.kind == SourceInput) add_unit(argument);
    const bool is_declined = llvm::any_of(units_, [](const Unit& unit) { return !unit.refusal.empty(); });
    const int first_status = is_declined ? 1 : compile_quietly(with_units());
    if (first_status == interrupted) return first_status;
    if (first_status != 0) {
      // A C++ compiler can make nothing of CUDA as it is.
      for (const Unit& unit : units_)
        if (options_.cuda == Options::Cuda::Host && is_cuda_source(unit.command.file, unit.command.flags) &&
            is_declined == !unit.refusal.empty())
          fail(is_declined ? unit.refusal : read_file(messages_));
      // A fault in the user's code is for the user's compiler to report.
      if (const int status = compile(with_runtime(line_.without({}))); status != 0) return status;
      build_what_compiles();
    } else {
      std::cerr << read_file(messages_);
      std::cout << read_file(output_);
      flush_output();
    }
    for (const Unit& unit : units_) {
      warn_of_each(unit.copy.warnings);
      name_originals(line_.depfile_of(unit.source->value), unit.copy);
    }
    if (line_.links) warn_of_uninstrumented_objects(line_);
    return 0;
  }

 private:
  struct Unit {
    const Argument* source;
    CompileCommand command;
    InstrumentedUnit copy;
    std::string refusal;  ///< Why it cannot be counted.
  };

  void add_unit(const Argument& source) {
    Words flags = line_.without({SourceInput, OtherInput, Language, ForcedInclude, Precompiled});
    if (!source.language.empty()) flags.insert(flags.end(), {"-x", source.language});
    Unit& unit = units_.emplace_back(
        Unit{&source, {source.value, fs::current_path(), flags, line_.compiler, forced_includes()}, {}, ""});
    // The name stays, since the compiler derives those of its outputs from it.
    unit.copy.path = scratch_.path() / std::to_string(units_.size()) / fs::path(source.value).filename();
    try {
      if (unit.command.hides_neighbours() && line_.values_of(SourceInput).size() > 1)
        throw InputError("with -I-, a command can compile only one source");
      unit.copy = instrument(unit.command, options_, unit.copy.path);
      unit.copy.write();
    } catch (const InputError& error) {
      unit.refusal = error.what();
    }
  }

  /// A precompiled header holds no probes, so the unit includes the header's text instead.
  Words forced_includes() const {
    Words headers = line_.values_of(ForcedInclude);
    for (const std::string& precompiled : line_.values_of(Precompiled))
      if (const std::string header = fs::path(precompiled).replace_extension();
          !llvm::is_contained(headers, header) && fs::exists(header))
        headers.insert(headers.begin(), header);
    return headers;
  }

  /// The original command has succeeded, and has shown its warnings.
  void build_what_compiles() {
    for (Unit& unit : units_) {
      if (unit.refusal.empty() && !compiles(unit))
        unit.refusal = line_.compiler + " rejects the instrumented " + unit.source->value + ":\n" +
                       llvm::StringRef(read_file(messages_)).rtrim().str();
      if (unit.refusal.empty()) continue;
      if (strict_) fail(unit.refusal);
      warn(unit.source->value + " is compiled as it is, and not counted");
      std::cerr << unit.refusal << '\n';
      unit.copy = uncounted_unit(unit.command, options_, unit.copy.path);
      unit.copy.write();
    }
    Words words = with_units();
    words.emplace_back("-w");
    if (compile(words) != 0) fail(line_.compiler + " could not build the instrumented code");
  }

  /// Leaves no uncounted output for the next build to take as up to date.
  [[noreturn]] void fail(const std::string& why) const {
    for (const std::string& output : line_.values_of(Output))
      if (fs::is_regular_file(output)) fs::remove(output);
    throw InputError(why);
  }

  /// Under `-I-`, a unit finds its own files only on the search path.
  Words folders_of_units() const {
    std::set<std::string> folders;
    for (const Unit& unit : units_)
      for (const EmittedFile& file : unit.copy.files)
        if (unit.command.hides_neighbours())
          folders.insert("-I" + (unit.copy.path.parent_path() / file.name).parent_path().string());
    return {folders.begin(), folders.end()};
  }

  bool compiles(const Unit& unit) const {
    Words words = folders_of_units();
    llvm::append_range(words, runtime_cflags());
    llvm::append_range(words, line_.without({SourceInput, OtherInput, Language, Output, Stage, ForcedInclude,
                                             Precompiled, Dependencies}));
    if (!unit.source->language.empty()) words.insert(words.end(), {"-x", unit.source->language});
    words.insert(words.end(), {"-w", "-c", unit.copy.path, "-o", scratch_.path() / "trial.o"});
    return compile_quietly(words) == 0;
  }

  Words with_units() const {
    Words words = folders_of_units();
    if (!units_.empty()) llvm::append_range(words, units_.front().copy.flags);
    auto unit = units_.begin();
    for (const Argument& argument : line_.arguments) {
      if (argument.kind == SourceInput) {
        // A copy that is not rewritten still names its neighbours as the original does.
        if (!unit->refusal.empty() && !unit->command.hides_neighbours())
          words.insert(words.end(), {is_nvcc(line_.compiler) ? "-I" : "-iquote",
                                     fs::absolute(argument.value).parent_path()});
        words.push_back((unit++)->copy.path);
      } else if (units_.empty() || (argument.kind != ForcedInclude && argument.kind != Precompiled)) {
        llvm::append_range(words, argument.words);
      }
    }
    return with_runtime(std::move(words));
  }

  Words with_runtime(Words words) const {
    if (!units_.empty()) llvm::append_range(words, runtime_cflags());
    if (!line_.links) return words;
    // Clang's sanitizers have weak definitions of these too, which come before the hooks'.
    if (llvm::any_of(words, [](const std::string& word) { return word.starts_with("-fsanitize="); }))
      words.push_back("-Wl,--wrap=signal,--wrap=daemon");
    llvm::append_range(words, libraries());
    return words;
  }

  Words libraries() const {
    // Instrumenting has asked the compiler for its target already.
    if (!units_.empty() && !units_.front().copy.target.empty())
      return runtime_libs_for(units_.front().copy.target);
    Words words = {line_.compiler};
    for (const Argument& argument : line_.arguments)
      if (llvm::StringRef(argument.words.front()).ltrim('-').starts_with("target"))
        llvm::append_range(words, argument.words);
    return runtime_libs(words);
  }

  int compile(Words words) const { return run_program(command_of(std::move(words))); }
  int compile_quietly(Words words) const {
    return run_program(command_of(std::move(words)), messages_, output_);
  }

  Words command_of(Words words) const {
    // Written out, the arguments of a response file may be too long for a command.
    if (line_.has_response_file) {
      const fs::path file = scratch_.path() / "arguments";
      write_file(file, shell_line(words));
      words = {"@" + file.string()};
    }
    words.insert(words.begin(), line_.compiler);
    return words;
  }

  const CompilerLine& line_;
  const Options& options_;
  const bool strict_;
  const ScratchFolder scratch_;
  const fs::path messages_, output_;
  std::vector<Unit> units_;
};

}  // namespace

int launch_compiler(const std::vector<std::string>& given, const Options& options, bool strict) {
  const Words command = without_nvcc_wrapper(without_cache(given));
  const CompilerLine line(command);
  if (!line.makes_code || is_probe(line)) return run_program(command);
  if (options.cuda == Options::Cuda::Host && is_nvcc(line.compiler))
    return launch_compiler(NvccLine(std::span(command).subspan(1)).host_command(), options, strict);
  for (const std::string& source : sources_passed_over(line)) {
    if (strict) throw InputError(source + " cannot be instrumented");
    warn(source + " is compiled as it is, and not counted");
  }
  for (const std::string& source : sources_in_other_languages(line))
    warn(source + " is not C or C++, so its work is not counted");
  if (line.values_of(SourceInput).empty() && !line.links) return run_program(command);
  line.refuse_static();
  return Launcher(line, options, strict).run();
}

}  // namespace opcount
