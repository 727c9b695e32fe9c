#include "analyze/count/inlining.h"

#include "analyze/effects/library.h"

namespace opcount {

using namespace clang;

namespace {

/// Inlined into a loop, `alloca` would never give its memory back. GCC refuses to inline a computed goto.
bool needs_own_frame(const FunctionDecl& function) {
  bool found = false;
  for_each_node(function.getBody(), false, [&](const Stmt& node) {
    const FunctionDecl* callee = isa<CallExpr>(node) ? cast<CallExpr>(node).getDirectCallee() : nullptr;
    const StringRef name = callee ? library_name(*callee) : "";
    found |= name.starts_with("alloca") && callee->getBuiltinID() != 0;
    found |=
        name == "frame_address" || name == "return_address" || isa<IndirectGotoStmt, AddrLabelExpr>(node);
  });
  return found;
}

}  // namespace

std::optional<Inlining> inlining_of(const FunctionDecl& function, const Unit& unit) {
  const FunctionDecl* written = function.getTemplateInstantiationPattern();
  if (!written) written = &function;
  const bool is_lambda = isLambdaCallOperator(written);
  const FunctionTypeLoc type = written->getFunctionTypeLoc();
  const unsigned token = unit.token_at(!is_lambda ? written->getInnerLocStart()
                                       : type     ? type.getRParenLoc()
                                                  : SourceLocation());
  const bool has_own_wishes = written->hasAttr<NoInlineAttr>() || written->hasAttr<TargetAttr>() ||
                              written->hasAttr<OptimizeNoneAttr>() || written->hasAttr<TargetClonesAttr>() ||
                              written->hasAttr<WeakAttr>() || written->hasAttr<NoSanitizeAttr>() ||
                              written->hasAttr<OMPDeclareSimdDeclAttr>();
  if (token == none || has_own_wishes || (!written->isInlined() && function.isExternallyVisible()) ||
      written->isVariadic() || needs_own_frame(function) ||
      (is_lambda && unit.source.text_of(token) != ")") || unit.source.text_of(token) == "[")
    return std::nullopt;
  unsigned last = token;
  while (is_lambda && llvm::is_contained({"mutable", "constexpr", "noexcept"}, unit.source.text_of(last + 1)))
    ++last;
  if (is_lambda && !llvm::is_contained({"{", "->"}, unit.source.text_of(last + 1))) return std::nullopt;
  return Inlining{token, last, is_lambda, is_lambda || written->isInlined()};
}

bool is_defined_once(const FunctionDecl& function, const Unit& unit) {
  const LangOptions& language = unit.context.getLangOpts();
  if (function.isWeak() || function.isMultiVersion() || function.isVariadic() ||
      function.hasAttr<OMPDeclareSimdDeclAttr>())
    return false;
  return !function.isExternallyVisible() ||
         (!function.isInlined() && !function.isTemplateInstantiation() &&
          !(can_be_preempted(function) && language.PICLevel != 0 && !language.PIE));
}

bool can_be_preempted(const FunctionDecl& function) {
  return function.isExternallyVisible() && function.getVisibility() == DefaultVisibility;
}

}  // namespace opcount
