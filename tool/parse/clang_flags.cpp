#include "parse/clang_flags.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"

namespace opcount {
namespace {

namespace options = clang::options;

constexpr options::ID dropped[] = {
    options::OPT_UNKNOWN,
    options::OPT_INPUT,
    options::OPT_o,
    options::OPT_Action_Group,
    options::OPT_M_Group,
    options::OPT_W_Group,
    options::OPT_g_Group,
    options::OPT_Link_Group,
    options::OPT_pedantic_Group,
    options::OPT_save_temps_EQ,
    options::OPT_v,
    options::OPT_Wa_COMMA,
    options::OPT_include_pch,
    options::OPT_mfpmath_EQ,
    options::OPT_mtune_EQ,
    // Optimised, glibc's headers turn functions into macros, and counts would depend on the level.
    options::OPT_O_Group,
};

// Of the -f flags only those that change the language or its predefined macros are kept, since Clang
// refuses many of GCC's by their values.
constexpr llvm::StringLiteral language_features[] = {
    "openmp",
    "openmp-simd",
    "exceptions",
    "rtti",
    "signed-char",
    "unsigned-char",
    "short-enums",
    "short-wchar",
    "pack-struct",
    "wrapv",
    "strict-overflow",
    "char8_t",
    "coroutines",
    "ms-extensions",
    "gnu89-inline",
    "builtin",
    "freestanding",
    "fast-math",
    "finite-math-only",
    "pic",
    "PIC",
    "pie",
    "PIE",
    "template-depth",
    "constexpr-depth",
    "constexpr-steps",
    "bracket-depth",
    "sized-deallocation",
    "aligned-new",
    "aligned-allocation",
    "operator-names",
    "access-control",
    "gnu-keywords",
    "dollars-in-identifiers",
    "lax-vector-conversions",
    "permissive",
    "elide-constructors",
    "enable-matrix",
};

bool is_kept(const llvm::opt::Arg& flag) {
  const llvm::opt::Option& option = flag.getOption();
  if (option.hasFlag(options::Unsupported)) return false;
  if (llvm::any_of(dropped, [&](options::ID id) { return option.matches(id); })) return false;
  llvm::StringRef name = flag.getSpelling();
  if (!name.consume_front("-f")) return true;
  name.consume_front("no-");
  return llvm::is_contained(language_features, name.rtrim("=-"));
}

}  // namespace

std::vector<std::string> clang_command(const CompileCommand& command) {
  std::vector<const char*> flags;
  flags.reserve(command.flags.size());
  for (const std::string& flag : command.flags) flags.push_back(flag.c_str());
  unsigned missing_index = 0, missing_count = 0;
  const llvm::opt::InputArgList list = clang::getDriverOptTable().ParseArgs(
      flags, missing_index, missing_count, llvm::opt::Visibility(options::ClangOption));

  // Clang makes errors of some things that GCC accepts, and stops at depths that GCC goes past.
  std::vector<std::string> words = {OPCOUNT_CLANG_DRIVER,   "-fsyntax-only",
                                    "-Wno-everything",      "-fno-spell-checking",
                                    "-fbracket-depth=2048", "-fconstexpr-steps=33554432"};
  const bool is_c = list.getLastArgValue(options::OPT_x, command.file.ends_with(".c") ? "c" : "") == "c";
  for (const llvm::opt::Arg* flag : list) {
    if (flag->getOption().matches(options::OPT_Ofast)) words.emplace_back("-ffast-math");
    if (!is_kept(*flag)) continue;
    // One set of flags may serve C and C++ files alike, as GCC allows.
    if (flag->getOption().matches(options::OPT_std_EQ) && is_c &&
        llvm::StringRef(flag->getValue()).contains("++"))
      continue;
    llvm::opt::ArgStringList rendered;
    flag->render(list, rendered);
    words.insert(words.end(), rendered.begin(), rendered.end());
  }
  words.insert(words.end(), {"--", command.file});
  return words;
}

}  // namespace opcount
