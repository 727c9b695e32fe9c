#include "analyze/analyze.h"

#include "analyze/advice/advice.h"
#include "analyze/count/counted_callees.h"
#include "analyze/count/walker.h"
#include "analyze/effects/cuda_library.h"
#include "analyze/effects/cuda_passes.h"
#include "analyze/omissions.h"
#include "analyze/outline/outline.h"
#include "analyze/outline/placed_kernels.h"

namespace opcount {

using namespace clang;

namespace {

bool is_instantiated(const Decl& declaration) {
  for (const Decl* at = &declaration; !isa<TranslationUnitDecl>(at);
       at = Decl::castFromDeclContext(at->getLexicalDeclContext())) {
    const auto* function = dyn_cast<FunctionDecl>(at);
    const auto* record = dyn_cast<CXXRecordDecl>(at);
    const auto* variable = dyn_cast<VarDecl>(at);
    if ((function && function->getTemplateInstantiationPattern()) ||
        (record && record->getTemplateInstantiationPattern()) ||
        (variable && variable->getTemplateInstantiationPattern()))
      return true;
  }
  return false;
}

/// Finds each function and initialiser that may run, in each of its instantiations.
class CodeFinder : public DynamicRecursiveASTVisitor {
 public:
  explicit CodeFinder(const Analysis& analysis)
      : adviser(analysis.unit, analysis.patterns, analysis.effects),
        outliner(analysis.unit, analysis.patterns, analysis.effects),
        analysis_(analysis),
        unit_(analysis.unit) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  Adviser adviser;
  Outliner outliner;

 private:
  bool TraverseDecl(Decl* declaration) override {
    if (isa_and_nonnull<FunctionDecl, VarDecl>(declaration) &&
        (declaration->isInvalidDecl() || unit_.omission_at(unit_.token_at(declaration->getLocation()))))
      return true;
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (function && (!unit_.is_instrumented(*function) || function->isDependentContext()) &&
        !is_declared_here(*function))
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool is_declared_here(const Decl& declaration) const {
    return unit_.token_at(declaration.getLocation()) != none;
  }

  /// The compiler would merge or drop the calls, and their counts with them.
  void note_purity(const FunctionDecl& function) {
    for (const Attr* attribute : function.attrs()) {
      if (!isa<PureAttr, ConstAttr>(attribute) || attribute->isImplicit()) continue;
      if (const TokenRange range = unit_.tokens.range_of(attribute->getRange()))
        analysis_.plan.purity_attributes.insert(range);
    }
  }

  bool VisitFunctionDecl(FunctionDecl* function) override {
    if (!unit_.is_system(*function) || unit_.is_instrumented(*function)) note_purity(*function);
    if (!function->doesThisDeclarationHaveABody() || !function->getBody() || function->isDependentContext() ||
        function->isConsteval() || function->hasAttr<NakedAttr>() || !unit_.is_instrumented(*function) ||
        !seen_.insert(function).second)
      return true;
    const bool is_emitted = unit_.context.DeclMustBeEmitted(function);
    if (is_emitted && function->isExternallyVisible())
      analysis_.plan.symbols.insert(unit_.symbol_of(*function));
    if (!belongs_to_pass(*function, unit_.options)) return true;
    // An inline function that nothing here uses is not compiled into this unit.
    const bool is_in_main_file = unit_.tokens.file_of(function->getLocation()) == 0;
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    if (is_emitted || is_in_main_file || function->isReferenced() || function->isUsed() ||
        (method && (method->isVirtual() || method->getParent()->isLambda()))) {
      Walker(analysis_, function, is_instantiated(*function)).function();
      if (unit_.is_library(*function)) return true;
      adviser.read(*function);
      outliner.read(*function, analysis_.plan);
    } else if (const std::string* pattern = analysis_.effects.kernel_pattern(*function)) {
      analysis_.plan.matched_patterns.insert(*pattern);
    }
    return true;
  }

  void walk(const Decl& declaration, const Expr* value, bool is_constant) {
    if (value && !value->isInstantiationDependent() && !declaration.isTemplated() && unit_.source.is_cxx &&
        !unit_.omission_at(unit_.range_of(*value).first) && seen_.insert(value).second)
      Walker(analysis_, nullptr, is_instantiated(declaration)).initialiser(*value, is_constant);
  }

  bool VisitFieldDecl(FieldDecl* field) override {
    if (field->hasNonNullInClassInitializer()) walk(*field, field->getInClassInitializer(), false);
    return true;
  }

  bool VisitVarDecl(VarDecl* variable) override {
    if (!is_declared_here(*variable) || variable->isTemplated()) return true;
    if (const auto* parameter = dyn_cast<ParmVarDecl>(variable)) {
      if (parameter->hasDefaultArg() && !parameter->hasUnparsedDefaultArg() &&
          !parameter->hasUninstantiatedDefaultArg())
        walk(*parameter, parameter->getDefaultArg(), false);
    } else if (variable->isFileVarDecl()) {
      walk(*variable, variable->getInit(),
           variable->isConstexpr() ||
               (unit_.source.is_cxx && variable->hasInit() && variable->hasConstantInitialization()));
      name_array(*variable);
    }
    return true;
  }

  void name_array(const VarDecl& variable) {
    const bool is_named = unit_.options.footprints() && is_array(variable.getType()) &&
                          !variable.getType()->isIncompleteType() &&
                          variable.isThisDeclarationADefinition() != VarDecl::DeclarationOnly &&
                          variable.getIdentifier() && !variable.isStaticDataMember() &&
                          !isa<VarTemplateSpecializationDecl>(variable) &&
                          variable.getTLSKind() == VarDecl::TLS_None &&
                          (variable.isReferenced() || variable.isExternallyVisible()) &&
                          !variable.getType()->getBaseElementTypeUnsafe()->isAtomicType();
    if (!is_named || is_in_gpu_memory(variable) || unit_.options.pass == Options::Pass::DeviceSide) return;
    // The end of the unit must be able to name it, whichever `#if` branches the user's compiler takes.
    const Token& name = unit_.source.tokens[unit_.token_at(variable.getLocation())];
    const SourceFile& file = unit_.source.files[name.where.file];
    const bool is_ambiguous =
        variable.isInAnonymousNamespace() &&
        !variable.getDeclContext()->getParent()->lookup(variable.getDeclName()).isSingleResult();
    if (is_ambiguous || file.is_system) return;
    Array array{(unit_.source.is_cxx ? "::" : "") + qualified_name(variable), name.where, true};
    array.declared_at = name.begin;
    analysis_.plan.arrays.insert(std::move(array));
  }

  const Analysis& analysis_;
  const Unit& unit_;
  llvm::DenseSet<const void*> seen_;
};

void list(const Omission& omission, const Analysis& analysis) {
  const Source& source = analysis.unit.source;
  analysis.plan.warnings.push_back(source.name_of(omission.where) + ": nothing is counted in " +
                                   omission.reason);
  if (omission.can_be_entered)
    Walker(analysis, omission.function, false).omitted_function(omission);
  else
    analysis.plan.omissions.emplace_back(omission.where, omission.reason);
}

void drop_shortcuts_of_mixed_accesses(const Node& node, Shortcuts& shortcuts) {
  for (const Visit& visit : node.visits)
    for (const auto& [key, access] : visit.accesses)
      if (shortcuts.of(key) && (&visit == &node.visits.front() ? !node.is_uniform(key, access)
                                                               : !node.visits.front().accesses.contains(key)))
        shortcuts.drop(key);
  for (const auto& [key, child] : node.children) drop_shortcuts_of_mixed_accesses(*child, shortcuts);
}

}  // namespace

Plan analyze(const ParsedUnit& parsed, const Options& options) {
  Unit unit(parsed, options);
  unit.omissions = find_omissions(unit);
  Patterns patterns = find_patterns(unit);
  Plan plan;
  const std::list<Mark> placed_kernels = mark_placed_kernels(unit, patterns, plan);
  EffectAnalysis effects(unit, patterns);
  plan.warnings = patterns.warnings;
  EscapeAnalysis escapes(unit);
  Callers callers(unit);
  YoungObjects young(unit, patterns, effects, escapes, callers);
  const Analysis analysis{unit, patterns, effects, escapes, callers, young, plan};
  CodeFinder finder(analysis);
  finder.TraverseAST(unit.context);
  for (const Omission& omission : unit.omissions) list(omission, analysis);
  for (auto& [body, root] : plan.roots) drop_shortcuts_of_mixed_accesses(root.node, root.shortcuts);
  keep_vector_sizes_constant(unit, plan);
  plan.advice = finder.adviser.advice();
  finder.outliner.write(plan);
  find_entries_counted_by_callers(unit, callers, plan);
  return plan;
}

}  // namespace opcount
