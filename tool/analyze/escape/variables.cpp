#include "analyze/escape/variables.h"

#include "analyze/effects/iterators.h"
#include "analyze/effects/library.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

using namespace clang;

/// A name escapes unless what is around it is known only to read it, or to assign it and let it go.
class EscapeAnalysis::Finder {
 public:
  Finder(EscapeAnalysis& analysis, Uses& uses) : analysis_(analysis), unit_(analysis.unit_), uses_(uses) {}

  void visit(const Stmt* code, bool escapes) {
    if (!code || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(code)) return visit_sizes(code);
    if (const auto* name = dyn_cast<DeclRefExpr>(code)) {
      if (const VarDecl* variable = variable_of(name); variable && escapes) uses_.escaped.insert(variable);
      return;
    }
    if (const auto* lambda = dyn_cast<LambdaExpr>(code)) {
      for (const Expr* capture : lambda->capture_inits()) visit(capture, true);
      return;
    }
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(code)) return visit_region(*directive);
    if (const auto* declarations = dyn_cast<DeclStmt>(code))
      for (const Decl* each : declarations->decls())
        if (const auto* variable = dyn_cast<VarDecl>(each)) own_.insert(variable);

    for (const Expr* part : unlisted_parts_of(*code)) visit(part, true);
    const Expr* const changed = changed_by(*code, unit_);
    const VarDecl* const variable = variable_of(changed);
    if (variable) uses_.assigned.insert(variable);
    if (variable && is_in_team_ && !own_.contains(variable)) uses_.escaped.insert(variable);
    for (const Stmt* child : code->children())
      visit(child, child == changed && changed ? !variable || (escapes && cast<Expr>(code)->isGLValue())
                                               : lets_escape(*code, child, escapes));
  }

 private:
  /// The operand is evaluated only for a variable-length array.
  void visit_sizes(const Stmt* code) {
    const auto* size = dyn_cast_or_null<UnaryExprOrTypeTraitExpr>(code);
    if (size && size->getTypeOfArgument()->isVariablyModifiedType())
      for (const Stmt* child : size->children()) visit(child, true);
  }

  void visit_region(const OMPExecutableDirective& directive) {
    const OpenMPDirectiveKind kind = directive.getDirectiveKind();
    const bool begins_team = isOpenMPParallelDirective(kind) || isOpenMPTaskingDirective(kind) ||
                             isOpenMPTargetExecutionDirective(kind) || isOpenMPTeamsDirective(kind);
    const llvm::SaveAndRestore team(is_in_team_, is_in_team_ || begins_team);
    const llvm::SaveAndRestore own(own_, begins_team ? Variables() : own_);
    for (const VarDecl* variable : privatised_by(directive)) {
      own_.insert(variable);
      uses_.assigned.insert(variable);
    }
    visit(statement_under(directive), false);
  }

  bool lets_escape(const Stmt& parent, const Stmt* child, bool parent_escapes) {
    if (!isa<Expr>(parent)) return isa<DeclStmt, ReturnStmt, CoreturnStmt, AsmStmt>(parent);
    if (isa<ParenExpr, FullExpr>(parent)) return parent_escapes;
    if (const auto* conversion = dyn_cast<CastExpr>(&parent))
      return conversion->getCastKind() == CK_NoOp
                 ? parent_escapes
                 : conversion->getCastKind() != CK_LValueToRValue && conversion->getCastKind() != CK_ToVoid;
    if (const auto* binary = dyn_cast<BinaryOperator>(&parent); binary && binary->isCommaOp())
      return child == binary->getRHS() && parent_escapes;
    if (isa<ConditionalOperator>(parent)) return parent_escapes;
    if (as_iterator_operation(&parent, unit_) || source_of_iterator(&parent, unit_)) return false;
    const auto* call = dyn_cast<CallExpr>(&parent);
    if (!call || !call->getDirectCallee()) return true;
    const Model model = model_of(*call->getDirectCallee(), unit_);
    if (model.kind == Model::Kind::PassThrough || model.kind == Model::Kind::Extremum) return parent_escapes;
    const auto* argument = dyn_cast_or_null<Expr>(child);
    if (!argument || !argument->isGLValue() || !argument->getType()->isScalarType() ||
        !definition_called_by(*call))
      return true;
    const ArrayRef<const Expr*> arguments = arguments_of(*call);
    const auto* const found = llvm::find(arguments, child);
    return found == arguments.end() || !analysis_.only_reads_argument(*call, found - arguments.begin());
  }

  EscapeAnalysis& analysis_;
  const Unit& unit_;
  Uses& uses_;
  bool is_in_team_ = false;
  Variables own_;  ///< Of each thread of the innermost team.
};

const Uses& EscapeAnalysis::of(const FunctionDecl& definition) {
  if (const auto found = known_.find(&definition); found != known_.end() && found->second)
    return *found->second;
  known_[&definition];
  auto uses = std::make_unique<Uses>();
  Finder finder(*this, *uses);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&definition))
    for (const CXXCtorInitializer* each : constructor->inits()) finder.visit(each->getInit(), true);
  finder.visit(definition.getBody(), false);
  return *(known_[&definition] = std::move(uses));
}

bool EscapeAnalysis::only_reads_argument(const CallExpr& call, unsigned index) {
  const FunctionDecl* const definition = definition_called_by(call);
  const auto found = known_.find(definition);
  const bool is_recursive = found != known_.end() && !found->second;
  return definition && !is_recursive && !isa<CoroutineBodyStmt>(definition->getBody()) &&
         of(*definition).only_reads(definition->getParamDecl(index));
}

const Expr* changed_by(const Stmt& node, const Unit& unit) {
  const CXXOperatorCallExpr* operation = as_iterator_operation(&node, unit);
  return operation && changes_its_object(*operation) ? operation->getArg(0) : target_of(node);
}

Variables privatised_by(const OMPExecutableDirective& directive) {
  Variables variables;
  for (const OMPClause* clause : directive.clauses()) {
    if (!isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause, OMPReductionClause,
             OMPInReductionClause, OMPLinearClause, OMPCopyprivateClause>(clause))
      continue;
    for (const Stmt* item : clause->children())
      if (const VarDecl* variable = variable_of(cast<Expr>(item))) variables.insert(variable);
  }
  if (const auto* loops = dyn_cast<OMPLoopDirective>(&directive))
    for (const Expr* counter : loops->counters())
      if (const VarDecl* variable = variable_of(counter)) variables.insert(variable);
  return variables;
}

bool is_local_of(const VarDecl& variable, const FunctionDecl& function) {
  const DeclContext* owner = variable.getDeclContext();
  while (isa<CapturedDecl>(owner)) owner = owner->getParent();
  return variable.hasLocalStorage() && !variable.isInitCapture() && owner == &function;
}

bool captures_by_copy(const CXXRecordDecl& closure, const VarDecl& variable) {
  return closure.isLambda() && llvm::any_of(closure.captures(), [&](const LambdaCapture& capture) {
           return capture.capturesVariable() && capture.getCapturedVar() == &variable &&
                  capture.getCaptureKind() == LCK_ByCopy;
         });
}

const FunctionDecl* definition_called_by(const CallExpr& call) {
  const FunctionDecl *const callee = call.getDirectCallee(), *definition = nullptr;
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
  const bool is_certain = callee && callee->getBody(definition) && !(method && method->isVirtual()) &&
                          !callee->isVariadic() && !definition->isWeak() && !definition->isMultiVersion() &&
                          !callee->getMostRecentDecl()->hasAttr<OMPDeclareVariantAttr>() &&
                          call.getNumArgs() >= definition->getNumParams() &&
                          call.getNumArgs() <= definition->getNumParams() + isa<CXXOperatorCallExpr>(call);
  return is_certain ? definition : nullptr;
}

ArrayRef<const Expr*> arguments_of(const CallExpr& call) {
  return ArrayRef<const Expr*>(call.getArgs(), call.getNumArgs())
      .take_back(call.getDirectCallee()->getDefinition()->getNumParams());
}

}  // namespace opcount
