#include "analyze/count/retyping.h"

#include "analyze/effects/loop_parts.h"
#include "analyze/types.h"

namespace opcount {

using namespace clang;

namespace {

constexpr llvm::StringLiteral names_of_wrappers[] = {"opcount", "Scalar", "Ptr",   "Pointee", "Result",
                                                     "Element", "raw",    "value", "swap"};

bool are_names_free(const Unit& unit) {
  const auto is_macro = [&](StringRef name) { return unit.context.Idents.get(name).hadMacroDefinition(); };
  return llvm::none_of(names_of_wrappers, is_macro) &&
         llvm::all_of(unit.context.getTranslationUnitDecl()->lookup(&unit.context.Idents.get("opcount")),
                      llvm::IsaPred<NamespaceDecl>);
}

/// The wrappers call the runtime, which neither constant evaluation nor an accelerator can.
bool suits_wrappers(const FunctionDecl& function, const Unit& unit) {
  const TokenRange range = unit.range_of(*function.getBody());
  bool offloads = function.hasAttr<OMPDeclareTargetDeclAttr>() || function.hasAttr<CUDADeviceAttr>() ||
                  function.hasAttr<CUDAGlobalAttr>();
  for_each_node(function.getBody(), false, [&](const Stmt& node) {
    if (const auto* directive = dyn_cast<OMPExecutableDirective>(&node))
      offloads |= isOpenMPTargetExecutionDirective(directive->getDirectiveKind()) ||
                  isOpenMPTeamsDirective(directive->getDirectiveKind());
  });
  return unit.source.is_cxx && !function.isConstexpr() && isa<CompoundStmt>(function.getBody()) &&
         !offloads && range && !unit.source.has_conditional(range) && are_names_free(unit);
}

bool has_wrappable_type(const VarDecl& variable, const ASTContext& context) {
  const QualType type = variable.getType();
  if (type.isVolatileQualified() || type->getContainedAutoType() || has_fragile_attributes(type))
    return false;
  if (!type->isPointerType()) return is_wrappable_number(type);
  const QualType pointee = type->getPointeeType();
  const CXXRecordDecl* record = pointee->getAsCXXRecordDecl();
  return pointee->isObjectType() && !pointee->isArrayType() && !pointee.isVolatileQualified() &&
         size_of(pointee, context) && !has_fragile_attributes(pointee) && !(record && record->isAbstract());
}

/// A conversion operator and the wrapper's constructor would be one conversion too many.
bool has_wrappable_value(const VarDecl& variable, const ASTContext& context) {
  const Expr* init = variable.getInit();
  if (!init) return true;
  if (variable.getType().isConstQualified() && init->isEvaluatable(context)) return false;
  if (const auto* list = dyn_cast<InitListExpr>(init->IgnoreImplicit()))
    return list->getNumInits() == 0 ||
           list->getInit(0)->IgnoreUnlessSpelledInSource()->getType()->isScalarType();
  const QualType written = init->IgnoreUnlessSpelledInSource()->getType();
  return (written->isScalarType() || written->isArrayType()) && !written->isEnumeralType();
}

class Retyper {
 public:
  Retyper(const FunctionDecl& function, const Unit& unit, std::vector<Edit>& edits)
      : body_(*function.getBody()), unit_(unit), edits_(edits) {}

  Retyped run() && {
    find_obstacles();
    for_each_node(&body_, false, [&](const Stmt& node) {
      const auto* loop = dyn_cast<ForStmt>(&node);
      if (loop && !canonical_loops_.contains(loop)) retype(loop->getInit(), unit_.statement_range(node).last);
      if (isa<CompoundStmt>(node))
        for (const Stmt* child : node.children()) retype(child, unit_.range_of(node).last);
    });
    return std::move(retyped_);
  }

 private:
  void find_obstacles() {
    for_each_node(&body_, true, [&](const Stmt& node) {
      if (const auto* name = dyn_cast<DeclRefExpr>(&node)) {
        known_names_.insert(unit_.token_at(name->getLocation()));
        if (!unit_.compilers_macro_at(name->getLocation()).empty()) pinned_.insert(name->getDecl());
      }
      if (const auto* member = dyn_cast<MemberExpr>(&node))
        known_names_.insert(unit_.token_at(member->getMemberLoc()));
      if (const auto* declarations = dyn_cast<DeclStmt>(&node))
        for (const Decl* each : declarations->decls())
          known_names_.insert(unit_.token_at(each->getLocation()));
      if (isa<LambdaExpr>(node))
        for_each_node(&node, true, [&](const Stmt& inner) {
          if (const auto* name = dyn_cast<DeclRefExpr>(&inner)) pinned_.insert(name->getDecl());
        });
      // A wrapper's default argument names the unit's descriptor, which a default clause would govern.
      if (const auto* directive = dyn_cast<OMPExecutableDirective>(&node);
          directive && directive->hasClausesOfKind<OMPDefaultClause>())
        for_each_node(&node, false, [&](const Stmt& inner) {
          if (const auto* declarations = dyn_cast<DeclStmt>(&inner))
            pinned_.insert_range(declarations->decls());
        });
      if (const auto* directive = dyn_cast<OMPLoopBasedDirective>(&node)) {
        const Stmt* loop = only_loop_in(statement_under(*directive), unit_.context);
        for (unsigned depth = 0; loop && depth < loops_under(*directive); ++depth) {
          canonical_loops_.insert(loop);
          loop = only_loop_in(body_of(*loop), unit_.context);
        }
      }
    });
  }

  /// A name in `decltype`, or in an OpenMP clause, is no expression that the rewriting would reach.
  bool has_only_known_uses(const VarDecl& variable, unsigned scope_end) const {
    if (pinned_.contains(&variable) || scope_end == none) return false;
    for (unsigned token = unit_.token_at(variable.getLocation()); token <= scope_end; ++token) {
      const StringRef text = unit_.source.text_of(token);
      if (text.empty() || (text == variable.getName() && !known_names_.contains(token))) return false;
    }
    return true;
  }

  /// The `*` and the qualifiers that belong to the variable alone, with its name.
  TokenRange declarator_of(const VarDecl& variable) const {
    const unsigned name = unit_.token_at(variable.getLocation());
    const auto pointer =
        variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAs<PointerTypeLoc>();
    return {pointer ? unit_.token_at(pointer.getStarLoc()) : name, name};
  }

  bool can_retype(const VarDecl* variable, unsigned scope_end) const {
    return variable && variable->getIdentifier() && variable->hasLocalStorage() &&
           variable->getStorageClass() == SC_None && !variable->isConstexpr() && !variable->hasAttrs() &&
           declarator_of(*variable) && unit_.compilers_macro_at(variable->getLocation()).empty() &&
           has_wrappable_type(*variable, unit_.context) && has_wrappable_value(*variable, unit_.context) &&
           has_only_known_uses(*variable, scope_end);
  }

  /// The variables of one declaration share its type, so all of them are retyped or none.
  void retype(const Stmt* statement, unsigned scope_end) {
    const auto* declarations = dyn_cast_or_null<DeclStmt>(statement);
    if (!declarations || !unit_.range_of(*declarations)) return;
    const auto* first = dyn_cast<VarDecl>(*declarations->decl_begin());
    const auto is_like_first = [&](const Decl* each) {
      const auto* variable = dyn_cast<VarDecl>(each);
      return can_retype(variable, scope_end) &&
             unit_.context.hasSameType(variable->getType(), first->getType()) &&
             (variable == first || unit_.source.text_of(declarator_of(*variable).first - 1) == ",");
    };
    if (!llvm::all_of(declarations->decls(), is_like_first)) return;

    const TokenRange declarator = declarator_of(*first),
                     specifiers{unit_.range_of(*declarations).first, declarator.first - 1};
    const bool is_pointer = first->getType()->isPointerType(), is_const = first->getType().isConstQualified();
    const bool is_alias = is_pointer && declarator.first == declarator.last;
    std::vector<TokenRange> dropped;
    for (unsigned token = specifiers.first; token <= specifiers.last; ++token) {
      const StringRef text = unit_.source.text_of(token);
      if (text == "(" || text == "[" || text == "__extension__") return;
      if (text == "const" && !is_pointer) dropped.push_back({token, token});
    }
    if (!is_pointer && is_const && dropped.empty()) return;

    for (const Decl* each : declarations->decls()) {
      const TokenRange own = declarator_of(*cast<VarDecl>(each));
      if (own.first != own.last) dropped.push_back({own.first, own.last - 1});
      retyped_.insert(cast<VarDecl>(each));
    }
    const std::string wrapper = is_alias ? "Ptr<opcount::Pointee<" : is_pointer ? "Ptr<" : "Scalar<";
    edits_.push_back(
        {specifiers, (is_const ? "const opcount::" : "opcount::") + wrapper, is_alias ? ">> " : "> "});
    for (const TokenRange range : dropped) edits_.push_back({range, "", "", false, /*replaces=*/true});
  }

  const Stmt& body_;
  const Unit& unit_;
  std::vector<Edit>& edits_;
  Retyped retyped_;
  llvm::DenseSet<const Decl*> pinned_;
  llvm::DenseSet<const Stmt*> canonical_loops_;
  std::set<unsigned> known_names_;  ///< Tokens.
};

}  // namespace

bool is_wrappable_number(QualType type) {
  const auto* builtin = type->getAs<BuiltinType>();
  return builtin && builtin->isInteger()
             ? (type->isCharType() || !type->isAnyCharacterType()) &&
                   builtin->getKind() != BuiltinType::Int128 && builtin->getKind() != BuiltinType::UInt128
             : builtin &&
                   llvm::is_contained({BuiltinType::Float, BuiltinType::Double, BuiltinType::LongDouble},
                                      builtin->getKind());
}

Retyped retype_locals(const FunctionDecl& function, const Unit& unit, std::vector<Edit>& edits) {
  return suits_wrappers(function, unit) ? Retyper(function, unit, edits).run() : Retyped();
}

}  // namespace opcount
