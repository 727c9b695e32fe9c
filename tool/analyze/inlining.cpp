#include "analyze/inlining.h"

namespace opcount {

using namespace clang;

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
      written->isVariadic() || (is_lambda && unit.source.text_of(token) != ")") ||
      unit.source.text_of(token) == "[")
    return std::nullopt;
  unsigned last = token;
  while (is_lambda && llvm::is_contained({"mutable", "constexpr", "noexcept"}, unit.source.text_of(last + 1)))
    ++last;
  if (is_lambda && !llvm::is_contained({"{", "->"}, unit.source.text_of(last + 1))) return std::nullopt;
  return Inlining{token, last, is_lambda, is_lambda || written->isInlined()};
}

}  // namespace opcount
