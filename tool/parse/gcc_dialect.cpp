#include "parse/gcc_dialect.h"

#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace opcount {
namespace {

using namespace clang;

// A stand-in needs only the type of the built-in, and must evaluate each of its arguments once.
constexpr llvm::StringLiteral stand_ins = R"(#pragma clang system_header
typedef float _Float32;
typedef double _Float64, _Float32x;
#if __LDBL_MANT_DIG__ > 53
typedef long double _Float64x;
#endif
#if __LDBL_MANT_DIG__ == 113
typedef long double _Float128;
#elif defined(__SIZEOF_FLOAT128__)
typedef __float128 _Float128;
#endif
#if __LDBL_MANT_DIG__ == 64
typedef long double __float80;
#endif
__attribute__((__const__, __nothrow__)) void __opcount_evaluate(int, ...);
#define __builtin_shuffle(a, ...) (__opcount_evaluate(0, a, __VA_ARGS__), (__typeof__(+(a))){0})
#define __builtin_assoc_barrier(...) (+(__VA_ARGS__))
#define __builtin_va_arg_pack() 0
#define _Shr shared
)";

// glibc defines these for GCC alone.
constexpr llvm::StringLiteral complex_header = R"(#include_next <complex.h>
#if !defined(__cplusplus) && defined(__USE_ISOC11) && !defined(CMPLX)
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
#endif
)";

// A result may choose a type or a size. The wider significand lets it round to the one that GCC finds.
constexpr llvm::StringLiteral folding_math = R"(
namespace __opcount_folded {
typedef long double R;
constexpr R pi = 3.14159265358979323846264338327950288L, ln2 = 0.69314718055994530941723212145817657L;
constexpr R trunc(R x) { return x > 9e18L || x < -9e18L ? x : (long long)x; }
constexpr R floor(R x) { return trunc(x) - (trunc(x) > x); }
constexpr R ceil(R x) { return -floor(-x); }
constexpr R round(R x) { return trunc(x + (x < 0 ? -0.5L : 0.5L)); }
constexpr R power(R x, long long n) { return n < 0 ? 1 / power(x, -n) : n ? power(x * x, n / 2) * (n % 2 ? x : 1) : 1; }
constexpr R exp_series(R x, int k) { return k > 30 ? 1 : 1 + x / k * exp_series(x, k + 1); }
constexpr R exp2(R x) { return power(2, floor(x)) * exp_series((x - floor(x)) * ln2, 1); }
constexpr R exp(R x) { return exp2(x / ln2); }
constexpr R odd_series(R square, int k) { return k > 99 ? 0 : 1.0L / k + square * odd_series(square, k + 2); }
constexpr R atanh(R x) { return x * odd_series(x * x, 1); }
constexpr R log2(R x) {
  return x >= 65536 ? 16 + log2(x / 65536) : x >= 2 ? 1 + log2(x / 2) : x < 1 ? log2(x * 65536) - 16
                                                                      : 2 * atanh((x - 1) / (x + 1)) / ln2;
}
constexpr R log(R x) { return log2(x) * ln2; }
constexpr R log10(R x) { return log2(x) / log2(10); }
constexpr R pow(R x, R y) { return y == trunc(y) ? power(x, y) : x ? exp2(y * log2(x)) : 0; }
constexpr R sqrt(R x) { return pow(x, 0.5L); }
constexpr R cbrt(R x) { return x < 0 ? -cbrt(-x) : pow(x, 1 / 3.0L); }
constexpr R cos_series(R square, int k) { return k > 40 ? 1 : 1 - square / (k * (k + 1)) * cos_series(square, k + 2); }
constexpr R cos(R x) { return cos_series(power(x - 2 * pi * round(x / 2 / pi), 2), 1); }
constexpr R sin(R x) { return x * x > 10 ? sin(x - 2 * pi * round(x / 2 / pi)) : x * cos_series(x * x, 2); }
constexpr R tan(R x) { return sin(x) / cos(x); }
constexpr R atan(R x) { return x * x > 0.1L ? 2 * atan(x / (1 + sqrt(1 + x * x))) : x * odd_series(-x * x, 1); }
constexpr R acos(R x) { return x == -1 ? pi : 2 * atan(sqrt((1 - x) / (1 + x))); }
constexpr R asin(R x) { return pi / 2 - acos(x); }
constexpr R hypot(R x, R y) { return sqrt(x * x + y * y); }
constexpr R fmod(R x, R y) { return x - y * trunc(x / y); }
}
constexpr int abs(int x) noexcept __attribute__((enable_if(true, ""))) { return x < 0 ? -x : x; }
constexpr long lround(double x) noexcept __attribute__((enable_if(true, ""))) { return __opcount_folded::round(x); }
)";

constexpr llvm::StringLiteral folded_functions =
    "trunc floor ceil round exp2 exp log2 log log10 pow sqrt cbrt cos sin tan atan acos asin hypot fmod";

/// `enable_if` has each preferred to the library's function of its name.
std::string folding_overloads() {
  std::string text = folding_math.str();
  for (const StringRef function : llvm::split(folded_functions, ' ')) {
    const bool is_binary = llvm::is_contained({"pow", "hypot", "fmod"}, function);
    for (const auto& [type, suffix] : {std::pair("double", ""), std::pair("float", "f")})
      text += llvm::formatv(
          "constexpr {0} {1}{2}({0} x{3}) noexcept __attribute__((enable_if(true, \"\"))) "
          "{{ return __opcount_folded::{1}(x{4}); }\n#define __builtin_{1}{2} ::{1}{2}\n",
          type, function, suffix, is_binary ? std::string(", ") + type + " y" : "", is_binary ? ", y" : "");
  }
  return text;
}

/// GCC's own names for the arithmetic of SSE and AVX, of which Clang has only some.
std::string x86_built_ins() {
  std::string text;
  for (const StringRef stem : {"add", "sub", "mul", "div", "sqrt"})
    for (const StringRef suffix : {"ss", "sd", "ps", "pd", "ps256", "pd256"})
      text += llvm::formatv(
          "#if defined(__SSE2__) && !__has_builtin(__builtin_ia32_{0}{1})\n"
          "typedef {2} __opcount_{1} __attribute__((__vector_size__({3})));\n"
          "__attribute__((__const__, __nothrow__)) __opcount_{1} "
          "__builtin_ia32_{0}{1}(__opcount_{1}{4});\n#endif\n",
          stem, suffix, suffix[1] == 'd' ? "double" : "float", suffix.size() > 2 ? 32 : 16,
          stem == "sqrt" ? "" : ", __opcount_" + suffix.str());
  return text;
}

// Clang reports these and goes on to build the AST that GCC would.
constexpr unsigned harmless_errors[] = {
    diag::err_constexpr_var_requires_const_init,
    diag::err_require_constant_init_failed,
    diag::err_init_element_not_constant,
    diag::err_static_assert_expression_is_not_constant,
    diag::err_capture_binding_openmp,
    diag::err_omp_unknown_directive,
    diag::err_asm_invalid_global_var_reg,
};

class WithoutGccAtomics : public llvm::vfs::ProxyFileSystem {
 public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    if (is_hidden(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (is_hidden(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  bool is_hidden(llvm::StringRef path) {
    return llvm::sys::path::filename(path) == "stdatomic.h" &&
           exists(llvm::sys::path::parent_path(path) + "/stdint-gcc.h");
  }
};

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> without_gcc_atomics(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<WithoutGccAtomics>(std::move(files));
}

void include_stand_ins(const std::string& resource_folder, bool folds_math, PreprocessorOptions& options) {
  const auto add_header = [&](const char* name, StringRef text) {
    const std::string path = resource_folder + "/include/" + name;
    options.addRemappedFile(path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
    return path;
  };
  add_header("complex.h", complex_header);
  options.Includes.insert(options.Includes.begin(),
                          add_header("__opcount_gcc.h", stand_ins.str() + x86_built_ins() +
                                                            (folds_math ? folding_overloads() : "")));
}

void ErrorSorter::BeginSourceFile(const LangOptions& language, const Preprocessor* preprocessor) {
  TextDiagnosticPrinter::BeginSourceFile(language, preprocessor);
  has_double_literals_ = !language.SinglePrecisionConstants;
}

void ErrorSorter::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) {
  TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  if (level == DiagnosticsEngine::Note) {
    // Such as "in instantiation of function template specialization ... requested here".
    if (takes_notes_ && message.starts_with("in ") && message.ends_with(" here"))
      errors.back().places.push_back(diagnostic.getLocation());
    wants_folding |= diagnostic.getID() == diag::note_constexpr_invalid_function;
    if (diagnostic.getID() == diag::note_omp_default_dsa_none) has_revised |= share_by_default(diagnostic);
    return;
  }
  has_stopped |= level == DiagnosticsEngine::Fatal;
  takes_notes_ =
      level >= DiagnosticsEngine::Error && !llvm::is_contained(harmless_errors, diagnostic.getID());
  if (takes_notes_) errors.push_back({{diagnostic.getLocation()}, message.str().str()});
  if (diagnostic.getID() == diag::err_variable_object_no_init)
    has_revised |= drop_literal_initialiser(diagnostic);
  if (diagnostic.getID() == diag::err_invalid_suffix_constant) has_revised |= respell_literal(diagnostic);
}

/// Of a variable-length array. Literals count nothing, so nothing is lost with them.
bool ErrorSorter::drop_literal_initialiser(const Diagnostic& diagnostic) {
  const SourceManager& sources = diagnostic.getSourceManager();
  const auto [file, offset] = sources.getDecomposedExpansionLoc(diagnostic.getLocation());
  const StringRef text = sources.getBufferData(file);
  static const llvm::Regex initialiser(
      R"(^[^;={]*]([ \t]*=?[ \t]*([{]([-0-9.,fF {}]|true|false|nullptr|NULL)*[}]|"")))");
  llvm::SmallVector<StringRef> parts;
  if (!initialiser.match(text.substr(offset).split('\n').first, &parts)) return false;
  return revise(sources, file, parts[1], std::string(parts[1].size(), ' '));
}

/// Under `default(none)`, GCC needs no clause for a constant. `_Shr` is a stand-in, as long as `none`.
bool ErrorSorter::share_by_default(const Diagnostic& diagnostic) {
  const SourceManager& sources = diagnostic.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(diagnostic.getLocation());
  const StringRef kind = sources.getBufferData(file).substr(offset, 4);
  return kind == "none" && revise(sources, file, kind, "_Shr");
}

/// Such as 1.5f32. Leading zeros keep its length.
bool ErrorSorter::respell_literal(const Diagnostic& diagnostic) {
  const SourceManager& sources = diagnostic.getSourceManager();
  // The error points at the suffix, or inside a macro at the whole literal.
  auto [file, offset] = sources.getDecomposedSpellingLoc(diagnostic.getLocation());
  const StringRef text = sources.getBufferData(file);
  const std::size_t end =
      text.find_if_not([](char c) { return llvm::isAlnum(c) || StringRef(".+-").contains(c); }, offset);
  const std::size_t suffix_at = text.substr(0, end).find(diagnostic.getArgStdStr(0), offset);
  if (suffix_at == StringRef::npos) return false;
  const StringRef suffix = text.substr(suffix_at, diagnostic.getArgStdStr(0).size());
  const char* const known = llvm::StringSwitch<const char*>(suffix.lower())
                                .Case("f32", "f")
                                .Cases({"f64", "f32x"}, has_double_literals_ ? "" : nullptr)
                                .Cases({"f64x", "w"}, "L")
                                .Case("f128", "Q")
                                .Default(nullptr);
  static const llvm::Regex digits(R"(([0-9.]+([eE][-+]?[0-9]+)?|[0-9a-fA-F.]+[pP][-+]?[0-9]+)$)");
  llvm::SmallVector<StringRef> parts;
  if (!known || !digits.match(text.take_front(suffix_at).take_back(128), &parts)) return false;
  const std::string zeros(suffix.size() - std::strlen(known), '0');
  return revise(sources, file, {parts[0].data(), parts[0].size() + suffix.size()},
                zeros + parts[0].str() + known);
}

/// Replaces `part` of the file's buffer with text of the same length.
bool ErrorSorter::revise(const SourceManager& sources, FileID file, StringRef part, const std::string& text) {
  const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry) return false;
  const StringRef whole = sources.getBufferData(file);
  Revision& revision = revisions_.try_emplace(entry->getName().str(), whole.str(), whole.str()).first->second;
  revision.text.replace(part.begin() - whole.begin(), part.size(), text);
  return true;
}

}  // namespace opcount
