// Operands that the language, a built-in or a pragma needs to be constant. They are evaluated at compile
// time.
#include "analyze/count/walker.h"
#include "clang/Basic/CharInfo.h"

namespace opcount {

using namespace clang;

namespace {

/// Between braces, only a constant may be converted so.
bool narrows(const Expr* element, const ASTContext& context) {
  if (const auto* temporary = dyn_cast_or_null<MaterializeTemporaryExpr>(element))
    element = temporary->getSubExpr();
  const auto* conversion = dyn_cast_or_null<ImplicitCastExpr>(element);
  if (!conversion) return false;
  const QualType from = conversion->getSubExpr()->getType(), to = conversion->getType();
  if (conversion->getCastKind() == CK_FloatingCast) return context.getFloatingTypeOrder(from, to) > 0;
  if (conversion->getCastKind() != CK_IntegralCast) return conversion->getCastKind() == CK_IntegralToFloating;
  const bool is_signed = from->isSignedIntegerOrEnumerationType(), stays_signed = to->isSignedIntegerType();
  return (is_signed && !stays_signed) ||
         context.getIntWidth(from) + (stays_signed && !is_signed) > context.getIntWidth(to);
}

llvm::SmallVector<const Expr*> constants_in_pragmas(const Stmt& statement) {
  llvm::SmallVector<const Expr*> operands;
  if (const auto* attributed = dyn_cast<AttributedStmt>(&statement))
    for (const Attr* attribute : attributed->getAttrs())
      if (const auto* hint = dyn_cast<LoopHintAttr>(attribute)) operands.push_back(hint->getValue());
  const auto* directive = dyn_cast<OMPExecutableDirective>(&statement);
  for (OMPClause* clause : directive ? directive->clauses() : ArrayRef<OMPClause*>()) {
    if (auto* aligned = dyn_cast<OMPAlignedClause>(clause)) operands.push_back(aligned->getAlignment());
    if (isa<OMPSimdlenClause, OMPSafelenClause, OMPCollapseClause, OMPOrderedClause>(clause))
      operands.push_back(cast_or_null<Expr>(*clause->children().begin()));
  }
  llvm::erase(operands, nullptr);
  return operands;
}

/// The `N * width()` of `__attribute__((vector_size(N * width())))` at `name`, if it may call a function.
TokenRange computed_vector_size(const Source& source, unsigned name) {
  const auto text = [&](unsigned token) { return StringRef(source.text_of(token)); };
  if (!llvm::is_contained({"vector_size", "ext_vector_type"}, text(name).trim('_')) || text(name + 1) != "(")
    return {};
  const auto nesting = [&](unsigned token) { return (text(token) == "(") - (text(token) == ")"); };
  unsigned list = name;
  for (int depth = 0; list > 0 && depth < 1 && text(list) != ";";) depth += nesting(--list);
  if (!text(list - 2).starts_with("__attribute") && text(name - 2) != "gnu") return {};
  TokenRange size{name + 2, name + 1};
  bool has_call = false;
  for (int depth = 1; (depth += nesting(size.last + 1)) > 0; ++size.last)
    has_call |= nesting(size.last + 1) > 0 && text(size.last) != "sizeof" &&
                (isAsciiIdentifierStart(text(size.last).front()) || text(size.last) == ">");
  return has_call ? size : TokenRange{};
}

}  // namespace

void keep_vector_sizes_constant(const Unit& unit, Plan& plan) {
  if (!unit.source.is_cxx || unit.options.pass != Options::Pass::Plain) return;
  for (unsigned token = 0; token < unit.source.tokens.size(); ++token)
    if (const TokenRange size = computed_vector_size(unit.source, token)) plan.constants.insert(size);
}

/// GCC runs a callee's probes there. No macro is expanded in `#pragma GCC unroll`, so none is written.
void Walker::keep_pragmas_constant(const Stmt& statement) {
  if (!unit_.source.is_cxx || unit_.source.is_for_clang || unit_.options.pass != Options::Pass::Plain) return;
  for (const Expr* operand : constants_in_pragmas(statement)) {
    const CharSourceRange text =
        Lexer::makeFileCharRange(CharSourceRange::getTokenRange(operand->getSourceRange()), unit_.sources,
                                 unit_.context.getLangOpts());
    const unsigned file = text.isValid() ? unit_.tokens.file_of(text.getBegin()) : none;
    if (file == none || !effects_.of(operand).counts) continue;
    plan_.insertions.insert({file, unit_.sources.getFileOffset(text.getBegin()), " __opcount_folded<("});
    plan_.insertions.insert({file, unit_.sources.getFileOffset(text.getEnd()), ")>::__value"});
  }
}

llvm::SmallVector<const Stmt*> Walker::immediates_of(const Stmt& node) const {
  llvm::SmallVector<const Stmt*> immediates;
  if (isa<ShuffleVectorExpr>(node)) llvm::append_range(immediates, llvm::drop_begin(node.children(), 2));
  if (const auto* assembly = dyn_cast<GCCAsmStmt>(&node))
    for (unsigned index = 0; index < assembly->getNumInputs(); ++index)
      if (StringRef(assembly->getInputConstraint(index)).find_first_not_of("inIJKLMNO") == StringRef::npos)
        immediates.push_back(assembly->getInputExpr(index));
  const auto* call = dyn_cast<CallExpr>(&node);
  const unsigned builtin = call ? call->getBuiltinCallee() : 0;
  if (builtin == 0) return immediates;
  unsigned mask = 0;
  ASTContext::GetBuiltinTypeError ignored{};
  unit_.context.GetBuiltinType(builtin, ignored, &mask);
  if (builtin == Builtin::BI__builtin_prefetch || builtin == Builtin::BI__builtin_assume_aligned)
    mask = 0b110;
  for (unsigned index = 0; index < std::min(call->getNumArgs(), 32U); ++index)
    if (mask >> index & 1) immediates.push_back(call->getArg(index));
  return immediates;
}

void Walker::keep_operands_constant(const Stmt& node) {
  if (!unit_.source.is_cxx) return;
  for (const Stmt* immediate : immediates_of(node)) keep_constant(*cast<Expr>(immediate), true);
  const auto* construction = dyn_cast<CXXConstructExpr>(&node);
  if (!isa<InitListExpr>(node) && !(construction && construction->isListInitialization())) return;
  for (const Stmt* element : node.children())
    if (narrows(cast_or_null<Expr>(element), unit_.context)) keep_constant(*cast<Expr>(element), false);
}

void Walker::keep_constant(const Expr& operand, bool in_every_instantiation) {
  const Expr* written = operand.IgnoreImplicit();
  if (!unit_.source.is_cxx || is_constant(written) || !operand.isCXX11ConstantExpr(unit_.context)) return;
  kept_constants_.insert(operand.IgnoreParens());
  // The text of a call to a conversion operator is the object, which is no integer.
  const auto* call = dyn_cast<CXXMemberCallExpr>(written);
  if (call && isa_and_nonnull<CXXConversionDecl>(call->getMethodDecl())) return;
  // A callee's probes would run, unless the call stands where only a constant can.
  const TokenRange range = unit_.whole_range_of(*written);
  if (range && written->getType()->isIntegerType() && effects_.of(written).counts &&
      (in_every_instantiation || !is_instantiation_))
    plan_.constants.insert(range);
}

}  // namespace opcount
