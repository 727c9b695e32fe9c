#include "analyze/escape/callers.h"

#include "analyze/effects/cuda_library.h"
#include "analyze/escape/variables.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

using namespace clang;

namespace {

llvm::StringSet<> words_in_skipped_code(const Source& source) {
  // Other bytes than ASCII can be parts of a name too.
  const auto is_in_word = [](char c) {
    return isAsciiIdentifierContinue(c, /*AllowDollar=*/true) || !isASCII(c);
  };
  llvm::StringSet<> words;
  for (const SourceFile& file : source.files) {
    if (!file.instrumented) continue;
    for (const SkippedCode& code : file.skipped) {
      StringRef rest = StringRef(file.text).slice(code.begin, code.end);
      while (!(rest = rest.drop_until(is_in_word)).empty()) {
        words.insert(rest.take_while(is_in_word));
        rest = rest.drop_while(is_in_word);
      }
    }
  }
  return words;
}

}  // namespace

/// Also in the library's templates, which can find a function by its arguments' types.
class Callers::Finder : public DynamicRecursiveASTVisitor {
 public:
  explicit Finder(Callers& callers) : callers_(callers), unit_(callers.unit_) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

 private:
  bool TraverseDecl(Decl* declaration) override {
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (function && function->isDependentContext()) return true;
    of(function);
    if (function && unit_.token_at(function->getLocation()) != none &&
        (function->hasDefiningAttr() || function->hasAttr<WeakRefAttr>() ||
         function->hasAttr<AsmLabelAttr>()))
      callers_.has_alias_ = true;
    const llvm::SaveAndRestore owner(owner_, function ? function : owner_);
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  Mentions* of(const Decl* named) {
    const auto* function = dyn_cast_or_null<FunctionDecl>(named);
    return function && function->getBody() && unit_.is_instrumented(*function)
               ? &(*callers_.index_)[function->getCanonicalDecl()]
               : nullptr;
  }

  bool add(const Decl* named, const void* mention) {
    if (Mentions* found = of(named)) found->all.emplace_back(owner_, mention);
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr* name) override { return add(name->getDecl(), name); }
  bool VisitMemberExpr(MemberExpr* member) override { return add(member->getMemberDecl(), member); }
  bool VisitVarDecl(VarDecl* variable) override {
    const auto* cleanup = variable->getAttr<CleanupAttr>();
    return !cleanup || add(cleanup->getFunctionDecl(), variable);
  }
  bool VisitCallExpr(CallExpr* call) override {
    if (Mentions* found = of(call->getDirectCallee())) found->calls.push_back({call, owner_});
    return true;
  }

  Callers& callers_;
  const Unit& unit_;
  const FunctionDecl* owner_ = nullptr;
};

Callers::Callers(const Unit& unit)
    : unit_(unit),
      skipped_words_(words_in_skipped_code(unit.source)),
      has_alias_(unit.source.has_renaming_pragma) {}

const Callers::Index& Callers::index() {
  if (!index_) index_.emplace(), Finder(*this).TraverseAST(unit_.context);
  return *index_;
}

bool Callers::has_alias() {
  index();
  return has_alias_;
}

const std::vector<Callers::Call>* Callers::of(const FunctionDecl& definition) {
  // An operator or a lambda has no name to look for in skipped code.
  const bool is_named = definition.getIdentifier() != nullptr;
  if (definition.isExternallyVisible() || !is_named || definition.hasAttr<UsedAttr>() ||
      is_gpu_kernel(definition) || is_named_in_skipped_code(definition.getName()) || has_alias())
    return nullptr;
  for (const Omission& omission : unit_.omissions)
    for (unsigned token = omission.range.first; token <= omission.range.last; ++token)
      if (StringRef(unit_.source.text_of(token)) == definition.getName()) return nullptr;
  const auto* const found = index().find(definition.getCanonicalDecl());
  if (found == index().end()) return nullptr;
  const auto& [all, calls] = found->second;
  const auto is_direct = [&](const Call& each) { return definition_called_by(*each.call) == &definition; };
  return !calls.empty() && all.size() == calls.size() && llvm::all_of(calls, is_direct) ? &calls : nullptr;
}

}  // namespace opcount
