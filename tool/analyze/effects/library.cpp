#include "analyze/effects/library.h"

#include "analyze/effects/cuda_library.h"
#include "analyze/effects/operator_objects.h"
#include "analyze/types.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/Path.h"

namespace opcount {

using namespace clang;

namespace {

using ModelKind = Model::Kind;

struct Rule {
  llvm::StringLiteral name;
  Model model;
};

// Beside these, each math operation of vocabulary.h stands for the function of its name.
constexpr Rule c_rules[] = {
    {"fabs", {ModelKind::Math, Op::Abs}},
    {"labs", {ModelKind::Math, Op::Abs}},
    {"llabs", {ModelKind::Math, Op::Abs}},
    {"imaxabs", {ModelKind::Math, Op::Abs}},
    {"fmin", {ModelKind::Math, Op::Min}},
    {"fmax", {ModelKind::Math, Op::Max}},
    {"powi", {ModelKind::Math, Op::Pow}},
    {"lgamma_r", {ModelKind::Math, Op::Lgamma}},
    {"conj", {ModelKind::Complex}},
    {"creal", {ModelKind::Free}},
    {"cimag", {ModelKind::Free}},
    {"memcpy", {ModelKind::BlockCopy}},
    {"memmove", {ModelKind::BlockCopy}},
    {"memset", {ModelKind::BlockCopy}},
    {"pthread_barrier_wait", {ModelKind::Barrier}},
    {"expect", {ModelKind::Free}},
    {"expect_with_probability", {ModelKind::Free}},
    {"assume_aligned", {ModelKind::Free}},
    {"prefetch", {ModelKind::Free}},
    {"isnan", {ModelKind::Free}},
    {"isinf", {ModelKind::Free}},
    {"isfinite", {ModelKind::Free}},
    {"signbit", {ModelKind::Free}},
    {"constant_p", {ModelKind::Unevaluated}},
    {"classify_type", {ModelKind::Unevaluated}},
    {"assume", {ModelKind::Unevaluated}},
    {"object_size", {ModelKind::Unevaluated}},
    {"dynamic_object_size", {ModelKind::Unevaluated}},
    {"va_start", {ModelKind::Unevaluated}},
    {"c23_va_start", {ModelKind::Unevaluated}},
    {"va_end", {ModelKind::Unevaluated}},
};

constexpr Rule standard_rules[] = {
    {"min", {ModelKind::Extremum, Op::Min}},
    {"max", {ModelKind::Extremum, Op::Max}},
    {"clamp", {ModelKind::Extremum, Op::Min}},
    {"move", {ModelKind::PassThrough}},
    {"forward", {ModelKind::PassThrough}},
    {"as_const", {ModelKind::PassThrough}},
    {"move_if_noexcept", {ModelKind::PassThrough}},
    {"swap", {ModelKind::Swap}},
    {"bit_cast", {ModelKind::BitCast}},
    {"norm", {ModelKind::Complex}},
    {"real", {ModelKind::ComplexPart}},
    {"imag", {ModelKind::ComplexPart}},
    {"arrive_and_wait", {ModelKind::Barrier}},
};

constexpr llvm::StringLiteral precision_suffixes[] = {"", "f", "l", "f16", "f32", "f64", "f128", "q"};

// Of the headers that declare them, in glibc, libstdc++, libc++ and MPI.
constexpr llvm::StringLiteral exempt_headers[] = {
    "stdio",     "stream",       "string.",
    "string_",   "basic_string", "char_traits",
    "charconv",  "format",       "print",
    "iomanip",   "locale",       "unistd",
    "fcntl",     "mman",         "socket",
    "stat.h",    "wait.h",       "resource.h",
    "signal",    "setjmp",       "getopt",
    "time.h",    "chrono",       "ratio",
    "thread",    "mutex",        "condition_variable",
    "future",    "semaphore",    "sched.h",
    "omp.h",     "mpi",          "malloc",
    "alloc",     "unique_ptr",   "shared_ptr",
    "fs_",       "filesystem",   "exception",
    "except",    "limits",       "pthread",
    "sigthread",
};

constexpr llvm::StringLiteral modelled_headers[] = {"complex", "cmath", "std_abs.h", "atomic",
                                                    "atomic_base.h"};

// These members of a container work through its elements, as an algorithm does.
constexpr llvm::StringLiteral sweeping_members[] = {"assign", "fill", "sort", "merge", "reverse", "unique"};

Model find_rule(ArrayRef<Rule> rules, StringRef name) {
  const Rule* found = llvm::find_if(rules, [&](const Rule& rule) { return rule.name == name; });
  return found == rules.end() ? Model{} : found->model;
}

Model c_model(StringRef name) {
  for (const StringRef suffix : precision_suffixes) {
    if (!name.ends_with(suffix)) continue;
    const StringRef base = name.drop_back(suffix.size());
    if (const Model model = find_rule(c_rules, base)) return model;
    for (auto op = static_cast<unsigned>(Op::Abs); op < op_names.size(); ++op)
      if (base == StringRef(op_names[op])) return {ModelKind::Math, Op{op}};
  }
  return {};
}

bool takes_only_numbers(const FunctionDecl& function) {
  return function.getNumParams() > 0 &&
         llvm::all_of(function.parameters(), [&](const ParmVarDecl* parameter) {
           return shape_of(parameter->getType().getNonReferenceType(), function.getASTContext()).has_value();
         });
}

bool swaps_bytes(const FunctionDecl& swap, const Unit& unit) {
  if (swap.getNumParams() != 2 || !swap.getParamDecl(0)->getType()->isLValueReferenceType()) return false;
  const QualType type = swap.getParamDecl(0)->getType().getNonReferenceType();
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  // The overloads for the library's own classes call members, which would count a second time.
  return record && type.isTriviallyCopyableType(unit.context) &&
         !(is_standard(*record) && unit.is_instrumented(swap));
}

bool takes_complex(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (method)
    return !complex_part(function.getASTContext().getCanonicalTagType(method->getParent())).isNull();
  return takes_only_numbers(function) &&
         llvm::any_of(function.parameters(), [](const ParmVarDecl* parameter) {
           return !complex_part(parameter->getType().getNonReferenceType()).isNull();
         });
}

Model standard_model(const FunctionDecl& function, const Unit& unit) {
  const StringRef name = plain_name(function);
  const Model model = find_rule(standard_rules, name);
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const StringRef owner = method ? plain_name(*method->getParent()) : name;
  if (owner.ltrim('_').starts_with("atomic"))
    return {isa<CXXConstructorDecl>(function) ? ModelKind::Free : ModelKind::Atomic};
  if (takes_complex(function) && (function.isOverloadedOperator() || model.kind == ModelKind::Complex))
    return {ModelKind::Complex};
  if (model.kind == ModelKind::ComplexPart) return takes_complex(function) ? model : Model{};
  if (model.kind == ModelKind::Barrier || method) return model.kind == ModelKind::Barrier ? model : Model{};
  if (model.kind == ModelKind::PassThrough || model.kind == ModelKind::BitCast)
    return function.getNumParams() == 1 ? model : Model{};
  if (model.kind == ModelKind::Extremum) {
    // A last parameter more is a comparator.
    const unsigned operands = name == "clamp" ? 3 : function.getReturnType()->isReferenceType() ? 2 : 1;
    const bool is_scalar = shape_of(function.getReturnType().getNonReferenceType(), unit.context).has_value();
    return is_scalar && function.getNumParams() == operands ? model : Model{};
  }
  if (model.kind == ModelKind::Swap && swaps_bytes(function, unit)) return model;
  if (!takes_only_numbers(function)) return {};
  return model.kind == ModelKind::Swap ? model : c_model(name);
}

}  // namespace

StringRef library_name(const FunctionDecl& function) {
  StringRef name = plain_name(function);
  name.consume_front("__builtin_") || name.consume_front("__tg_");
  return name;
}

bool is_intrinsic_name(StringRef name, const Unit& unit) {
  const llvm::Triple& target = unit.context.getTargetInfo().getTriple();
  if (!target.isAArch64() && !target.isARM()) return name.starts_with("_mm");
  return name.starts_with("sv") || (name.starts_with("v") && !name.starts_with("va_"));
}

Model model_of(const FunctionDecl& function, const Unit& unit) {
  if (operator_object(function, unit)) return {ModelKind::OperatorObject};
  if (is_standard(function)) return unit.is_system(function) ? standard_model(function, unit) : Model{};
  if (cuda_rule(function, unit)) return {ModelKind::Cuda};
  if (outermost_namespace(function) == "cuda" && unit.is_system(function))
    return standard_model(function, unit);
  const bool is_global = function.getDeclContext()->getRedeclContext()->isTranslationUnit();
  const bool is_replaced =
      function.getDefinition() && !unit.sources.isInSystemHeader(function.getDefinition()->getLocation());
  if (!is_global || is_replaced || (!unit.is_system(function) && function.getBuiltinID() == 0)) return {};
  const StringRef name = library_name(function);
  const unsigned file = unit.tokens.file_of(function.getLocation());
  if (name.starts_with("_mm") || name.starts_with("ia32_") || name.starts_with("neon_") ||
      (file != none && unit.source.files[file].is_compilers && is_intrinsic_name(name, unit)))
    return {ModelKind::Intrinsic};
  if (name.starts_with("__sync_")) return {ModelKind::Atomic};
  const Model model = c_model(name);
  return model || !takes_complex(function) || !name.starts_with("c") ? model : c_model(name.drop_front());
}

bool is_behind_a_model(const FunctionDecl& function, const Unit& unit) {
  return model_of(function, unit) ||
         (is_standard(function) &&
          llvm::is_contained(modelled_headers, llvm::sys::path::filename(unit.header_of(function))));
}

bool copies_as_loop(const FunctionDecl& function, const Unit& unit) {
  return unit.is_library(function) && !plain_name(function).contains("relocate");
}

bool is_allocator(const FunctionDecl& function) {
  constexpr llvm::StringLiteral names[] = {"malloc",        "calloc",    "realloc",        "reallocarray",
                                           "aligned_alloc", "memalign",  "posix_memalign", "valloc",
                                           "operator_new",  "_mm_malloc"};
  const OverloadedOperatorKind op = function.getOverloadedOperator();
  return llvm::is_contained(names, library_name(function)) ||
         ((op == OO_New || op == OO_Array_New) && !function.isReservedGlobalPlacementOperator());
}

bool is_exempt(const FunctionDecl& function, const Unit& unit) {
  const StringRef name = library_name(function);
  // `apply_matrix_free(y, x, n)` and `make_divergence_free(u)` free nothing.
  const auto points_to_numbers = [](const ParmVarDecl* each) {
    return each->getType()->isPointerType() && each->getType()->getPointeeType()->isArithmeticType();
  };
  const bool frees =
      (name == "free" || name.ends_with("_free")) &&
      llvm::none_of(function.parameters(), points_to_numbers) &&
      (function.getNumParams() <= 1 || function.getParamDecl(0)->getType()->isVoidPointerType());
  const bool is_for_text =
      (name.starts_with("strto") || name.contains("printf") || name.contains("scanf")) &&
      (unit.is_system(function) || function.getBuiltinID() != 0 || function.isVariadic());
  if (is_allocator(function) || isa<CXXDestructorDecl>(function) || frees || is_for_text ||
      name.starts_with("MPI_") || function.getOverloadedOperator() == OO_Delete ||
      function.getOverloadedOperator() == OO_Array_Delete)
    return true;
  if (!unit.is_system(function)) return false;
  // The runtime's own interface: its wrappers count themselves.
  if (outermost_namespace(function) == "opcount") return true;
  const StringRef header = llvm::sys::path::filename(unit.header_of(function));
  // Another library's header may hold one of the words by chance, as gsl_integration.h holds "ratio".
  const auto names_header = [&](StringRef word) {
    return is_standard(function) ? header.contains(word) : function.isExternC() && header.starts_with(word);
  };
  if (!name.starts_with("mem") && llvm::any_of(exempt_headers, names_header)) return true;
  if (is_standard(function) && name == "get") return true;
  if (function.getOverloadedOperator() == OO_LessLess && function.getReturnType()->isReferenceType())
    return true;
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (!method || !is_standard(function)) return false;
  const bool is_container = method->getParent()->hasMemberName(&unit.context.Idents.get("iterator")) ||
                            method->getParent()->hasMemberName(&unit.context.Idents.get("container_type"));
  return isa<CXXConstructorDecl>(method) ||
         (is_container && !method->isCopyAssignmentOperator() && !llvm::is_contained(sweeping_members, name));
}

bool copies_bytes(const FunctionDecl& function, const Unit& unit) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const auto* constructor = dyn_cast<CXXConstructorDecl>(&function);
  const bool copies =
      constructor ? constructor->isCopyOrMoveConstructor()
                  : method && (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator());
  if (!copies) return false;
  // The assignments of std::pair and std::tuple are not trivial, though they do no more.
  const CXXRecordDecl& owner = *method->getParent();
  return method->isTrivial() ||
         (!unit.is_instrumented(function) && owner.hasTrivialDestructor() &&
          owner.hasTrivialCopyConstructor() && (is_standard(function) || function.isDefaulted()) &&
          !plain_name(owner).starts_with("_Bit"));
}

std::optional<AtomicAction> atomic_action(StringRef name) {
  struct Word {
    llvm::StringLiteral text;
    AtomicAction action;
  };
  static constexpr Word words[] = {
      {"load", {Op::Load, {}}},
      {"store", {Op::Store, {}}},
      {"release", {Op::Store, {}}},
      {"clear", {Op::Store, {}}},
      {"add", {Op::Atomic, Op::Add}},
      {"sub", {Op::Atomic, Op::Sub}},
      {"and", {Op::Atomic, Op::BitAnd}},
      {"nand", {Op::Atomic, Op::BitAnd}},
      {"or", {Op::Atomic, Op::BitOr}},
      {"xor", {Op::Atomic, Op::BitXor}},
      {"min", {Op::Atomic, Op::Min}},
      {"max", {Op::Atomic, Op::Max}},
      {"exchange", {}},
      {"swap", {}},
      {"set", {}},
  };
  llvm::SmallVector<StringRef> parts;
  name.split(parts, '_');
  // In `__sync_fetch_and_add` and `__sync_add_and_fetch`, one "and" only joins the words.
  if (name.starts_with("__sync_") || name.contains("test_and_set"))
    if (const auto joint = llvm::find(parts, "and"); joint != parts.end()) parts.erase(joint);
  for (const Word& word : words)
    if (llvm::is_contained(parts, word.text)) return word.action;
  return std::nullopt;
}

}  // namespace opcount
