#include "analyze/count/counted_callees.h"
#include "analyze/count/hidden_copies.h"
#include "analyze/count/walker.h"
#include "analyze/effects/cuda_library.h"
#include "analyze/effects/routines.h"
#include "llvm/Support/Path.h"

namespace opcount {

using namespace clang;

namespace {

/// The right side of an assignment runs first.
llvm::SmallVector<const Expr*> in_running_order(const CallExpr& call) {
  llvm::SmallVector<const Expr*> operands = operands_of(call);
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(&call);
  if (overloaded && overloaded->isAssignmentOp()) std::ranges::reverse(operands);
  return operands;
}

bool is_setjmp(const FunctionDecl& function) {
  const StringRef name = plain_name(function).ltrim('_');
  return function.isExternC() && (name == "setjmp" || name == "sigsetjmp");
}

bool is_comparison(const FunctionDecl& function) {
  return function.isOverloadedOperator() && function.getOverloadedOperator() != OO_Equal;
}

/// A built-in or a function of the compiler's own headers that makes numbers of numbers.
bool is_computing_builtin(const FunctionDecl& function, ArrayRef<const Expr*> arguments, const Unit& unit) {
  const StringRef name = library_name(function);
  const unsigned file = unit.tokens.file_of(function.getLocation());
  const bool is_compilers =
      file != none && unit.source.files[file].is_compilers && !unit.context.getLangOpts().CUDA;
  if (!is_compilers && !plain_name(function).starts_with("__builtin_")) return false;
  if (llvm::is_contained({"elementwise", "reduce", "nontemporal", "masked", "matrix"}, name.split('_').first))
    return true;
  const auto is_number = [](QualType type) {
    return type->isArithmeticType() || type->isVectorType() || type->isSizelessVectorType();
  };
  return !is_exempt(function, unit) && !name.starts_with("__opcount_") &&
         !llvm::is_contained({"fpclassify", "isinf_sign", "isnormal", "complex"}, name) &&
         !function.getReturnType()->isPointerType() && llvm::any_of(arguments, [&](const Expr* each) {
           return is_number(each->getType()) && !each->isEvaluatable(unit.context);
         });
}

/// A std::pair or std::tuple whose members are all numbers.
bool is_tuple_of_numbers(QualType type, const ASTContext& context) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!record || !record->isInStdNamespace() || !llvm::is_contained({"pair", "tuple"}, record->getName()))
    return false;
  const TemplateArgumentList& all = record->getTemplateArgs();
  return llvm::all_of(all[0].getKind() == TemplateArgument::Pack ? all[0].getPackAsArray() : all.asArray(),
                      [&](const TemplateArgument& each) {
                        return !each.getAsType()->isReferenceType() && shape_of(each.getAsType(), context);
                      });
}

/// `std::ranges::max` and its kin, which have no model.
bool is_ranges_extremum(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return method && is_standard(function) &&
         llvm::is_contained({"__min_fn", "__max_fn", "__clamp_fn"}, plain_name(*method->getParent()));
}

bool only_takes_address(const FunctionDecl& function) {
  return is_standard(function) &&
         llvm::is_contained({"addressof", "ref", "cref"}, plain_name(function).ltrim('_'));
}

/// Whether its body is the user's code, in a header that the compiler's own `-include` will read as it is.
bool is_in_forced_header(const FunctionDecl& function, const Unit& unit) {
  const Stmt* body = function.isDefaulted() || function.isImplicit() ? nullptr : function.getBody();
  const unsigned index = body ? unit.tokens.file_of(body->getBeginLoc()) : none;
  if (index == none) return false;
  const SourceFile& file = unit.source.files[index];
  return !file.can_be_copied && !file.is_system && unit.options.instruments({file.path}, /*is_system=*/false);
}

}  // namespace

llvm::SmallVector<const Expr*> operands_of(const CallExpr& call) {
  llvm::SmallVector<const Expr*> operands(call.arguments());
  if (const auto* member = dyn_cast<CXXMemberCallExpr>(&call))
    operands.insert(operands.begin(), member->getImplicitObjectArgument());
  return operands;
}

SourceLocation location_of_call(const CallExpr& call) {
  return isa<CXXOperatorCallExpr>(call) ? cast<CXXOperatorCallExpr>(call).getOperatorLoc()
                                        : call.getExprLoc();
}

/// An argument whose value the callee reads, whether it takes it by value or by reference.
void Walker::read(const Expr* argument) {
  if (argument->isGLValue())
    object(argument, AccessMode::Read);
  else
    value(argument);
}

void Walker::call(const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  const llvm::SmallVector<const Expr*> operands = operands_of(call);
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(&call);
  if (callee && callee->isConsteval()) return;
  // glibc declares these for GCC alone, so Clang takes them for functions that return an int.
  if (callee && callee->isImplicit() && callee->getBuiltinID() == 0 && plain_name(*callee).contains("f128"))
    gap(call.getBeginLoc(),
        {"the types around " + plain_name(*callee).str() + ", which Clang does not know"});
  if (const TokenRange range = callee && is_setjmp(*callee) ? unit_.range_of(call) : TokenRange{})
    plan_.setjmp_calls.insert(range);
  if (unit_.options.counts_callees_by_callers())
    if (const TokenRange body = body_entered_by(call, unit_)) ++scope_->visit.callees[body];
  if (const auto* launch = dyn_cast<CUDAKernelCallExpr>(&call)) value(launch->getConfig());
  if (const Model model = callee ? model_of(*callee, unit_) : Model{})
    return modelled_call(call, *callee, model);

  if (callee && operands.size() == 2 && copies_bytes(*callee, unit_)) {
    const QualType type = unit_.context.getCanonicalTagType(cast<CXXMethodDecl>(callee)->getParent());
    object(operands[1], AccessMode::Read, type);
    return operands[0]->getType()->isPointerType() ? pointee(operands[0], AccessMode::Write, type)
                                                   : object(operands[0], AccessMode::Write, type);
  }
  if (const auto* member = dyn_cast<CXXMemberCallExpr>(&call);
      member && !isa<MemberExpr>(call.getCallee()->IgnoreParens())) {
    value(call.getCallee());
    for (const Expr* argument : call.arguments()) value(argument);
    return;
  }
  if (!callee || isa<MemberExpr>(call.getCallee()->IgnoreParenImpCasts()) != isa<CXXMemberCallExpr>(call))
    value(call.getCallee());
  // A template's other instantiations may use the built-in operator, whose right side has a counter of its
  // own.
  const bool is_logical =
      overloaded && (overloaded->getOperator() == OO_AmpAmp || overloaded->getOperator() == OO_PipePipe) &&
      unit_.source.text_of(unit_.token_at(overloaded->getOperatorLoc())) != "...";
  for (const Expr* each : in_running_order(call)) {
    if (is_logical && each == operands.back())
      operand(*each, [&] { value(each); });
    else
      value(each);
  }
  if (callee && !routine_call(call)) unseen_callee(call, *callee, operands);
}

void Walker::construction(const CXXConstructExpr& construction) {
  const CXXConstructorDecl& constructor = *construction.getConstructor();
  if (copies_bytes(constructor, unit_)) {
    // An elided copy has no source of its own.
    return construction.isElidable()
               ? value(construction.getArg(0))
               : object(construction.getArg(0), AccessMode::Read, construction.getType());
  }
  if (half_shape(construction.getType())) return cuda_construction(construction);
  if (!complex_part(construction.getType()).isNull()) {
    for (const Expr* argument : construction.arguments()) {
      read(argument);
      if (!complex_part(argument->getType()).isNull())
        convert(argument->getExprLoc(), argument->getType(), construction.getType());
    }
    return;
  }
  const bool reads =
      is_tuple_of_numbers(construction.getType(), unit_.context) && !unit_.is_instrumented(constructor);
  for (const Expr* argument : construction.arguments())
    reads && !argument->getType()->canDecayToPointerType() ? read(argument) : value(argument);
  unseen_construction(construction);
}

void Walker::unseen_construction(const CXXConstructExpr& construction) {
  if (!construction.getConstructor()->isTrivial())
    unseen_callee(construction, *construction.getConstructor(),
                  ArrayRef(construction.getArgs(), construction.getNumArgs()));
}

void Walker::unseen_callee(const Expr& call, const FunctionDecl& callee, ArrayRef<const Expr*> arguments) {
  const auto* method = dyn_cast<CXXMethodDecl>(&callee);
  if (unit_.options.pass == Options::Pass::DeviceSide &&
      StringRef(qualified_name(callee)).starts_with("opcount::"))
    return gap(call.getExprLoc(), {"a counting wrapper on a GPU"});
  if (muted_ || unit_.is_instrumented(callee)) return;
  const SourceLocation location =
      isa<CallExpr>(call) ? location_of_call(cast<CallExpr>(call)) : call.getExprLoc();
  Gap unseen{"call to " + qualified_name(callee)};
  if (const Omission* omission = unit_.omission_of(callee))
    return omission->can_be_entered ? void() : gap(location, std::move(unseen));
  if (is_in_forced_header(callee, unit_))
    return gap(location, {unseen.reason + ", which -include brings in"});
  // Each of the parallel algorithms enters TBB by this function.
  if (owner_ && unit_.is_library(*owner_) && outermost_namespace(callee) == "tbb" &&
      plain_name(callee) == "isolate")
    return gap(location, {"which kernel the threads of TBB work for"});
  const auto is_accessed = [&](const Expr* argument) { return is_access(argument); };
  if (copies_elements(callee, unit_) || is_ranges_extremum(callee) ||
      is_computing_builtin(callee, arguments, unit_) ||
      (handles_members(callee) && (is_comparison(callee) || llvm::any_of(arguments, is_accessed))))
    return gap(location, std::move(unseen));
  if (callee.isDefaulted() || callee.isImplicit() || callee.isPureVirtual() || is_exempt(callee, unit_) ||
      only_takes_address(callee))
    return;

  const bool hands_access = llvm::any_of(arguments, [&](const Expr* argument) {
    const QualType type = argument->IgnoreParenImpCasts()->getType();
    return (type->isArithmeticType() || type->isStdByteType() || is_tuple_of_numbers(type, unit_.context)) &&
           !type->isAnyCharacterType() && is_access(argument);
  });
  const bool hands_data = hands_access || llvm::any_of(arguments, [&](const Expr* argument) {
                            return carries_numbers(argument->IgnoreParenImpCasts()->getType(), unit_.context);
                          });
  if (!callee.hasBody()) {
    // FFTW's plans hide their arrays.
    const std::optional<models::Routine> routine = routine_of(callee, unit_);
    if (!(hands_data || (routine && routine->row->action == models::Row::Action::Executes)) ||
        (method && method->isVirtual()))
      return;
    if (!unit_.is_system(callee) || !callee.isExternC()) unseen.unless_symbol = unit_.symbol_of(callee);
    return gap(location, std::move(unseen));
  }
  const Effects effects = effects_.of(callee);
  // An adaptor, such as a back inserter, only passes its argument on to the library's counted code.
  const bool passes_on = unit_.options.counts_libraries() && is_standard(callee) && effects.counts;
  const bool works = (hands_access && !passes_on) ||
                     (is_standard(callee) && plain_name(callee) == "iter_swap") || effects.has_flops ||
                     effects.hands_data_on || !effects.loop_header.empty();
  if (!(hands_data && works) && !(effects.has_flops && unit_.is_system(callee))) unseen.reason.clear();
  if (!effects.loop_header.empty()) {
    const StringRef folder = llvm::sys::path::filename(llvm::sys::path::parent_path(effects.loop_header));
    // The loop that was found is only one of the library's, so all of its folder is proposed.
    const StringRef files = folder == "include" ? llvm::sys::path::filename(effects.loop_header) : "*";
    unseen.header = ("*/" + folder + "/" + files).str();
  }
  if (!unseen.reason.empty() || !unseen.header.empty()) gap(location, std::move(unseen));
}

}  // namespace opcount
