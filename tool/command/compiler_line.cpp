#include "command/compiler_line.h"

#include "clang/Options/Options.h"
#include "command/cuda_line.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"
#include "parse/clang_flags.h"
#include "support/error.h"

namespace opcount {
namespace {

namespace options = clang::options;
using Kind = Argument::Kind;

struct Rule {
  options::ID option;
  Kind kind;
};

// The first row that matches holds.
constexpr Rule rules[] = {
    {options::OPT_INPUT, Kind::OtherInput},
    {options::OPT_x, Kind::Language},
    {options::OPT_o, Kind::Output},
    {options::OPT_c, Kind::Stage},
    {options::OPT_S, Kind::Stage},
    {options::OPT_include, Kind::ForcedInclude},
    {options::OPT_include_pch, Kind::Precompiled},
    {options::OPT_M_Group, Kind::Dependencies},
    {options::OPT_I, Kind::Preprocessor},
    {options::OPT_isystem, Kind::Preprocessor},
    {options::OPT_iquote, Kind::Preprocessor},
    {options::OPT_idirafter, Kind::Preprocessor},
    {options::OPT_imacros, Kind::Preprocessor},
    {options::OPT_D, Kind::Preprocessor},
    {options::OPT_U, Kind::Preprocessor},
};

constexpr llvm::StringLiteral source_suffixes[] = {".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"};

bool is_source(const std::filesystem::path& file, const std::string& language) {
  if (file == "-" || file == "/dev/null") return false;
  return language.empty() ? llvm::is_contained(source_suffixes, file.extension().string())
                          : language == "c" || language == "c++";
}

/// CMake hands Clang its precompiled header as `-Xclang -include-pch -Xclang F -Xclang -include -Xclang H`.
void join_front_end_pairs(std::vector<Argument>& arguments) {
  for (auto at = arguments.begin(); at != arguments.end() && at + 1 != arguments.end(); ++at) {
    if (at->words.front() != "-Xclang" || (at->value != "-include" && at->value != "-include-pch")) continue;
    at->kind = at->value == "-include" ? Kind::ForcedInclude : Kind::Precompiled;
    at->value = at[1].value;
    llvm::append_range(at->words, at[1].words);
    arguments.erase(at + 1);
  }
}

}  // namespace

bool Argument::is_header() const {
  return language.empty()
             ? llvm::is_contained({".h", ".hh", ".H", ".hp", ".hxx", ".hpp", ".HPP", ".h++", ".tcc"},
                                  std::filesystem::path(value).extension())
             : language.ends_with("-header");
}

std::vector<std::string> shell_words(std::string_view text) {
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

std::vector<std::string> without_cache(std::vector<std::string> command) {
  if (command.size() > 1 && !command[1].starts_with('-') &&
      llvm::is_contained({"ccache", "sccache"}, std::filesystem::path(command[0]).filename()))
    command.erase(command.begin());
  return command;
}

std::vector<std::string> compiler_words(const std::string& compiler) {
  return std::filesystem::exists(compiler) ? std::vector{compiler} : without_cache(shell_words(compiler));
}

CompilerLine::CompilerLine(const std::vector<std::string>& command) {
  if (command.empty()) throw InputError("name the compiler and its arguments after `--`");
  compiler = command.front();
  if (is_nvcc(compiler)) {
    read_nvcc(NvccLine(std::span(command).subspan(1)));
    return;
  }
  llvm::SmallVector<const char*> words;
  for (const std::string& word : llvm::drop_begin(command)) {
    words.push_back(word.c_str());
    has_response_file |= word.starts_with('@');
  }
  llvm::BumpPtrAllocator storage;
  if (llvm::Error failure =
          llvm::cl::ExpansionContext(storage, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(words))
    throw InputError(llvm::toString(std::move(failure)));

  unsigned missing_index = 0, missing_count = 0;
  const llvm::opt::InputArgList list = clang::getDriverOptTable().ParseArgs(
      words, missing_index, missing_count, llvm::opt::Visibility(options::ClangOption));
  std::string language;
  for (auto at = list.begin(); at != list.end(); ++at) {
    const llvm::opt::Arg& flag = **at;
    const unsigned end = std::next(at) == list.end() ? words.size() : (*std::next(at))->getIndex();
    const Rule* rule =
        llvm::find_if(rules, [&](const Rule& each) { return flag.getOption().matches(each.option); });
    Argument& argument =
        arguments.emplace_back(Argument{rule == std::end(rules) ? Kind::Other : rule->kind,
                                        {words.begin() + flag.getIndex(), words.begin() + end},
                                        flag.getNumValues() > 0 ? flag.getValue() : "",
                                        language});
    if (names_processor(argument.words.front())) argument.kind = Kind::Other;
    if (argument.kind == Kind::Language) language = argument.value == "none" ? "" : argument.value;
    if (argument.kind == Kind::OtherInput && is_source(argument.value, language))
      argument.kind = Kind::SourceInput;
    if (flag.getOption().matches(options::OPT_Wp_COMMA) ||
        flag.getOption().matches(options::OPT_Xpreprocessor))
      read_preprocessors(flag.getValues());
  }
  join_front_end_pairs(arguments);

  const bool has_input =
      list.hasArg(options::OPT_l) || llvm::any_of(arguments, [](const Argument& each) {
        return each.kind == Kind::SourceInput || (each.kind == Kind::OtherInput && !each.is_header());
      });
  makes_code = has_input && missing_count == 0 &&
               !list.hasArg(options::OPT_E, options::OPT_M, options::OPT_MM, options::OPT_fsyntax_only,
                            options::OPT__HASH_HASH_HASH, options::OPT__version);
  links = makes_code && !list.hasArg(options::OPT_c, options::OPT_S, options::OPT_r);
  is_static_ = list.hasArg(options::OPT_static, options::OPT_static_pie);
  writes_dependencies_ |= list.hasArg(options::OPT_MD, options::OPT_MMD);
  if (list.hasArg(options::OPT_MF)) depfile_ = list.getLastArgValue(options::OPT_MF);
}

/// The preprocessor's own `-MD` takes the file's name.
void CompilerLine::read_preprocessors(std::span<const char* const> words) {
  Argument& argument = arguments.back();
  argument.kind = Kind::Preprocessor;
  for (const llvm::StringRef word : words) {
    const bool names_file = word == "-MD" || word == "-MMD" || word == "-MF";
    if (awaits_depfile_) depfile_ = word;
    if (awaits_depfile_ || word.starts_with("-M")) argument.kind = Kind::Dependencies;
    awaits_depfile_ = names_file;
    writes_dependencies_ |= names_file;
  }
}

void CompilerLine::read_nvcc(const NvccLine& line) {
  arguments = line.arguments();
  const bool has_input = !values_of(Kind::SourceInput).empty() || !values_of(Kind::OtherInput).empty();
  makes_code = has_input && !line.has({"-E", "-M", "-MM", "-V", "-dryrun", "-ptx", "-cubin", "-fatbin",
                                       "-cuda", "-optix-ir", "-ltoir"});
  links = makes_code && !line.has({"-c", "-dc", "-dw", "-dlink", "-lib"});
  writes_dependencies_ = line.has({"-MD", "-MMD"});
  depfile_ = line.value_of("-MF");
}

std::vector<std::string> CompilerLine::without(std::initializer_list<Kind> kinds) const {
  std::vector<std::string> words;
  for (const Argument& argument : arguments)
    if (!llvm::is_contained(kinds, argument.kind)) llvm::append_range(words, argument.words);
  return words;
}

std::vector<std::string> CompilerLine::values_of(Kind kind) const {
  std::vector<std::string> values;
  for (const Argument& argument : arguments)
    if (argument.kind == kind) values.push_back(argument.value);
  return values;
}

void CompilerLine::refuse_static() const {
  if (links && is_static_)
    throw InputError("a counted program cannot be linked with -static, as the runtime is a shared library");
}

std::filesystem::path CompilerLine::depfile_of(const std::filesystem::path& source) const {
  if (!writes_dependencies_) return {};
  if (!depfile_.empty()) return depfile_;
  const std::vector<std::string> outputs = values_of(Kind::Output);
  return (outputs.empty() ? source.filename() : std::filesystem::path(outputs.back()))
      .replace_extension(".d");
}

}  // namespace opcount
