#include "analyze/escape/callers.h"

#include "analyze/effects/cuda_library.h"
#include "analyze/escape/variables.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

using namespace clang;

bool defines_alias(const Source& source) {
  for (unsigned token = 0; token + 2 < source.tokens.size(); ++token)
    if (llvm::is_contained({"alias", "weakref"}, StringRef(source.text_of(token)).trim('_')) &&
        source.text_of(token + 1) == "(" && source.text_of(token + 2).starts_with('"'))
      return true;
  return false;
}

bool is_named_in_skipped_code(StringRef name, const Source& source) {
  return llvm::any_of(source.files, [&](const SourceFile& file) {
    return llvm::any_of(file.skipped, [&](const SkippedCode& code) {
      return StringRef(file.text).slice(code.begin, code.end).contains(name);
    });
  });
}

/// Also in the library's templates, which can find a function by its arguments' types.
class Callers::Finder : public DynamicRecursiveASTVisitor {
 public:
  explicit Finder(std::map<const FunctionDecl*, Mentions>& found) : all_(found) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

 private:
  bool TraverseDecl(Decl* declaration) override {
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (function && function->isDependentContext()) return true;
    const llvm::SaveAndRestore owner(owner_, function ? function : owner_);
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  Mentions* of(const Decl* callee) {
    const auto* function = dyn_cast_or_null<FunctionDecl>(callee);
    return function && !function->isExternallyVisible() ? &all_[function->getCanonicalDecl()] : nullptr;
  }

  bool VisitDeclRefExpr(DeclRefExpr* name) override {
    if (Mentions* found = of(name->getDecl())) ++found->count;
    return true;
  }
  bool VisitMemberExpr(MemberExpr* member) override {
    if (Mentions* found = of(member->getMemberDecl())) ++found->count;
    return true;
  }
  bool VisitVarDecl(VarDecl* variable) override {
    const auto* cleanup = variable->getAttr<CleanupAttr>();
    if (Mentions* found = cleanup ? of(cleanup->getFunctionDecl()) : nullptr) ++found->count;
    return true;
  }
  bool VisitCallExpr(CallExpr* call) override {
    if (Mentions* found = of(call->getDirectCallee())) found->calls.push_back({call, owner_});
    return true;
  }

  std::map<const FunctionDecl*, Mentions>& all_;
  const FunctionDecl* owner_ = nullptr;
};

const std::vector<Callers::Call>* Callers::of(const FunctionDecl& definition) {
  // An operator or a lambda has no name to look for in skipped code.
  const bool is_named = definition.getIdentifier() != nullptr;
  if (has_alias_ || definition.isExternallyVisible() || !is_named || definition.hasAttr<UsedAttr>() ||
      is_gpu_kernel(definition) || is_named_in_skipped_code(definition.getName(), unit_.source))
    return nullptr;
  for (const Omission& omission : unit_.omissions)
    for (unsigned token = omission.range.first; token <= omission.range.last; ++token)
      if (StringRef(unit_.source.text_of(token)) == definition.getName()) return nullptr;
  if (!mentions_) Finder(mentions_.emplace()).TraverseAST(unit_.context);
  const auto& [count, calls] = (*mentions_)[definition.getCanonicalDecl()];
  const auto is_direct = [&](const Call& each) { return definition_called_by(*each.call) == &definition; };
  return !calls.empty() && count == calls.size() && llvm::all_of(calls, is_direct) ? &calls : nullptr;
}

}  // namespace opcount
