#include "analyze/omissions.h"

#include "analyze/effects/cuda_library.h"
#include "llvm/ADT/StringSet.h"

namespace opcount {

using namespace clang;

namespace {

Omission omission_of(const NamedDecl& declaration, TokenRange range, unsigned token, std::string reason,
                     const Unit& unit) {
  return {range, unit.source.tokens[range.contains(token) ? token : range.first].where, std::move(reason),
          dyn_cast<FunctionDecl>(&declaration)};
}

/// Confines each of Clang's errors to the functions and variables that it can have touched.
class Misreadings : public DynamicRecursiveASTVisitor {
 public:
  explicit Misreadings(const Unit& unit) : unit_(unit) {}

  std::vector<Omission> find() && {
    TraverseAST(unit_.context);
    for (const ParseError& error : unit_.source.errors) confine(error);
    // Clang drops what names an invalid declaration, and says nothing more.
    for (std::size_t known = 0; std::exchange(known, invalid_names_.size()) != invalid_names_.size();)
      for (unsigned token = 0; token < unit_.source.tokens.size(); ++token)
        if (const auto name = invalid_names_.find(unit_.source.text_of(token)); name != invalid_names_.end())
          give_up(place_of(token), "it names " + name->getKey().str());
    return std::move(omissions_);
  }

 private:
  struct Span {
    const NamedDecl* declaration;
    unsigned file, begin, end;
    bool is_given_up = false;
  };

  bool TraverseDecl(Decl* declaration) override {
    if (!isa_and_nonnull<FunctionDecl, VarDecl>(declaration) || isa<ParmVarDecl>(declaration))
      return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    const CharSourceRange range = unit_.sources.getExpansionRange(declaration->getSourceRange());
    if (range.isValid())
      spans_.push_back({cast<NamedDecl>(declaration), unit_.tokens.file_of(range.getBegin()),
                        unit_.sources.getFileOffset(range.getBegin()),
                        unit_.sources.getFileOffset(range.getEnd())});
    return true;
  }

  ParseError::Place place_of(unsigned token) const {
    return {unit_.source.tokens[token].where.file, unit_.source.tokens[token].begin};
  }

  void confine(const ParseError& error) {
    give_up(error.places.front(), error.message);
    // An instantiation that failed may have left its caller without a statement, or a class without a member.
    for (const ParseError::Place place : llvm::drop_begin(error.places)) give_up(place, error.message);
  }

  /// One use of a macro may write several declarations.
  void give_up(ParseError::Place place, const std::string& why) {
    bool is_confined = false;
    for (Span& span : spans_) {
      if (span.file != place.file || place.offset < span.begin || place.offset > span.end) continue;
      is_confined = true;
      if (!std::exchange(span.is_given_up, true)) give_up(*span.declaration, place, why);
    }
    if (!is_confined) throw Unreadable();
  }

  void give_up(const NamedDecl& declaration, ParseError::Place place, const std::string& why) {
    const auto* function = dyn_cast<FunctionDecl>(&declaration);
    const auto* variable = dyn_cast<VarDecl>(&declaration);
    const bool shapes_users =
        function ? function->isConstexpr() || function->getDeclaredReturnType()->getContainedDeducedType()
                 : variable->getType()->getContainedDeducedType() ||
                       variable->getType()->isIncompleteArrayType() ||
                       (variable->getType().isConstQualified() &&
                        variable->getType()->isIntegralOrEnumerationType());
    if ((declaration.isInvalidDecl() || shapes_users) && declaration.getIdentifier())
      invalid_names_.insert(declaration.getName());
    const TokenRange range = unit_.tokens.range_of(declaration.getSourceRange());
    if (!range || (function ? !function->doesThisDeclarationHaveABody() : !unit_.source.is_cxx)) return;
    unsigned token = range.first;
    while (token < range.last && unit_.source.tokens[token].begin < place.offset) ++token;
    omissions_.push_back(omission_of(
        declaration, range, token, qualified_name(declaration) + ", which Clang cannot read: " + why, unit_));
    omissions_.back().can_be_entered = function && !function->isConstexpr() && !is_gpu_kernel(*function) &&
                                       isa_and_nonnull<CompoundStmt>(function->getBody());
  }

  const Unit& unit_;
  std::vector<Span> spans_;
  llvm::StringSet<> invalid_names_;
  std::vector<Omission> omissions_;
};

/// GCC compiles for a device all that a region calls, and there it allows no thread's variable. Nor does it
/// inline a probe into a function that is built for another processor.
class ForeignCode : public DynamicRecursiveASTVisitor {
 public:
  explicit ForeignCode(const Unit& unit) : unit_(unit) { ShouldVisitTemplateInstantiations = true; }

  std::vector<Omission> find() && {
    TraverseAST(unit_.context);
    return std::move(omissions_);
  }

 private:
  bool TraverseDecl(Decl* declaration) override {
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    return (function && function->isDependentContext()) ||
           DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(FunctionDecl* function) override {
    if (OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(function) ||
        function->hasAttr<OpenACCRoutineDeclAttr>() || function->hasAttr<OpenACCRoutineAnnotAttr>())
      offload(function);
    const auto* target = function->getAttr<TargetAttr>();
    const StringRef features = target ? target->getFeaturesStr() : "";
    if (features.contains("arch=") || features.contains("tune=") || features.contains("no-"))
      omit(*function, ", which is built for another processor");
    return true;
  }

  bool VisitStmt(Stmt* statement) override {
    const auto* directive = dyn_cast<OMPExecutableDirective>(statement);
    if (directive ? isOpenMPTargetExecutionDirective(directive->getDirectiveKind())
                  : isa<OpenACCComputeConstruct, OpenACCCombinedConstruct>(statement))
      offload(statement);
    return true;
  }

  void offload(const Stmt* code) {
    for_each_node(code, true, [&](const Stmt& node) {
      if (const auto* name = dyn_cast<DeclRefExpr>(&node)) offload(name->getDecl());
      if (const auto* member = dyn_cast<MemberExpr>(&node)) offload(member->getMemberDecl());
      if (const auto* lambda = dyn_cast<LambdaExpr>(&node)) offload(lambda->getCallOperator());
      if (const auto* member = dyn_cast<CXXDefaultInitExpr>(&node))
        omit_default(*member->getField(), *member->getExpr());
      if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(&node))
        omit_default(*argument->getParam(), *argument->getExpr());
      if (const auto* construction = dyn_cast<CXXConstructExpr>(&node)) {
        offload(construction->getConstructor());
        offload(construction->getConstructor()->getParent()->getDestructor());
      }
    });
  }

  void offload(const Decl* declaration) {
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (!function || !function->getBody(function) || !seen_.insert(function).second) return;
    omit(*function, for_device);
    offload(function->getBody());
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer* initialiser : constructor->inits()) offload(initialiser->getInit());
  }

  void omit(const FunctionDecl& function, const std::string& why) {
    if (!function.doesThisDeclarationHaveABody() || !unit_.is_instrumented(function)) return;
    add(function, unit_.range_of(*function.getBody()), qualified_name(function) + why);
  }

  /// A default argument, or a member's default initialiser. A mere constant has no probe.
  void omit_default(const NamedDecl& declaration, const Expr& value) {
    bool is_constant = value.isEvaluatable(unit_.context);
    for_each_node(&value, false,
                  [&](const Stmt& node) { is_constant &= !isa<CallExpr, ArraySubscriptExpr>(node); });
    if (!is_constant)
      add(declaration, unit_.range_of(value), "the default of " + qualified_name(declaration) + for_device);
  }

  void add(const NamedDecl& declaration, TokenRange range, std::string reason) {
    if (range && llvm::none_of(omissions_, [&](const Omission& each) { return each.range == range; }))
      omissions_.push_back(omission_of(declaration, range, none, std::move(reason), unit_));
  }

  static constexpr char for_device[] = ", which is also built for an offload device";

  const Unit& unit_;
  llvm::DenseSet<const FunctionDecl*> seen_;
  std::vector<Omission> omissions_;
};

}  // namespace

std::vector<Omission> find_omissions(const Unit& unit) {
  std::vector<Omission> omissions;
  const bool may_be_foreign =
      unit.source.offloads || llvm::any_of(unit.source.tokens, [](const opcount::Token& token) {
        return token.text == "target" || token.text == "__target__";
      });
  if (may_be_foreign && !unit.source.is_for_clang && unit.options.pass == Options::Pass::Plain)
    omissions = ForeignCode(unit).find();
  if (unit.source.errors.empty()) return omissions;
  for (Omission& misread : Misreadings(unit).find()) {
    misread.can_be_entered &=
        llvm::none_of(omissions, [&](const Omission& each) { return each.range.last == misread.range.last; });
    omissions.push_back(std::move(misread));
  }
  return omissions;
}

}  // namespace opcount
