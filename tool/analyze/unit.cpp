#include "analyze/unit.h"

namespace opcount {

using namespace clang;

namespace {

/// The statement with which this one ends, where it has no closing token of its own.
const Stmt* last_part(const Stmt& statement) {
  if (const auto* branch = dyn_cast<IfStmt>(&statement))
    return branch->getElse() ? branch->getElse() : branch->getThen();
  if (const auto* directive = dyn_cast<OMPExecutableDirective>(&statement))
    return statement_under(*directive);
  if (isa<OpenACCConstructStmt>(statement))
    return statement.children().empty() ? nullptr : *statement.child_begin();
  if (const auto* loop = dyn_cast<ForStmt>(&statement)) return loop->getBody();
  if (const auto* loop = dyn_cast<CXXForRangeStmt>(&statement)) return loop->getBody();
  if (const auto* loop = dyn_cast<WhileStmt>(&statement)) return loop->getBody();
  if (const auto* choice = dyn_cast<SwitchStmt>(&statement)) return choice->getBody();
  if (const auto* label = dyn_cast<SwitchCase>(&statement)) return label->getSubStmt();
  if (const auto* label = dyn_cast<LabelStmt>(&statement)) return label->getSubStmt();
  if (const auto* attributed = dyn_cast<AttributedStmt>(&statement)) return attributed->getSubStmt();
  return nullptr;
}

/// The end of the statement that starts at `token`, by its tokens alone. An instantiation needs this, since
/// it lacks the branch that `if constexpr` discarded.
unsigned end_by_tokens(const Source& source, unsigned token) {
  const auto text = [&](unsigned at) { return source.text_of(at); };
  const auto closing = [&](unsigned at) {
    for (int depth = 0; at < source.tokens.size(); ++at) {
      depth += (text(at) == "(" || text(at) == "{" || text(at) == "[") -
               (text(at) == ")" || text(at) == "}" || text(at) == "]");
      if (depth == 0) break;
    }
    return at;
  };
  const std::string_view first = text(token);
  if (token >= source.tokens.size()) return none;
  if (first.empty()) return end_by_tokens(source, token + 1);
  if (first == "{") return closing(token);
  if (first == "[" && text(token + 1) == "[") return end_by_tokens(source, closing(token) + 1);
  if (first == "if" || first == "for" || first == "while" || first == "switch") {
    unsigned header = token + 1;
    while (text(header) == "constexpr" || text(header) == "consteval" || text(header) == "!") ++header;
    const unsigned end = end_by_tokens(source, text(header) == "(" ? closing(header) + 1 : header);
    return first == "if" && text(end + 1) == "else" ? end_by_tokens(source, end + 2) : end;
  }
  if (first == "try" || first == "catch") {
    const unsigned end = closing(first == "try" ? token + 1 : closing(token + 1) + 1);
    return text(end + 1) == "catch" ? end_by_tokens(source, end + 1) : end;
  }
  if (first == "do") token = end_by_tokens(source, token + 1) + 1;
  while (token < source.tokens.size() && text(token) != ";") token = closing(token) + 1;
  return token < source.tokens.size() ? token : none;
}

/// std::min and its kin count at their calls, and valarray's subscript as any container's does.
bool counts_in_library(LibraryHeader header, const FunctionDecl& function) {
  const StringRef name = plain_name(function);
  const bool is_extremum = !isa<CXXMethodDecl>(function) && llvm::is_contained({"min", "max", "clamp"}, name);
  const bool is_element =
      function.getOverloadedOperator() == OO_Subscript && function.getReturnType()->isReferenceType();
  return counts_in(header, name) && !is_extremum && !is_element;
}

}  // namespace

Unit::Unit(const ParsedUnit& parsed, const Options& options)
    : source(parsed.source),
      tokens(parsed.tokens),
      context(parsed.context),
      sources(parsed.context.getSourceManager()),
      options(options) {
  for (const SourceFile& file : source.files)
    library_headers_.push_back(file.is_system && file.instrumented ? options.library_header({file.path})
                                                                   : LibraryHeader::None);
}

void Unit::add_fold(const CXXFoldExpr& fold) {
  const TokenRange whole = tokens.range_of(fold.getSourceRange());
  if (!whole) return;
  statements_.clear();
  folds_[tokens.range_of(fold.getEllipsisLoc())] = whole;
  for (const Expr* operand : {fold.getLHS(), fold.getRHS()})
    if (operand) folds_[tokens.range_of(operand->getSourceRange())] = whole;
}

TokenRange Unit::tokens_of(const Stmt& node) const {
  if (!isa<IfStmt, SwitchCase, BinaryOperator, ConditionalOperator>(node))
    return tokens.range_of(node.getSourceRange());
  if (const auto known = chains_.find(&node); known != chains_.end()) return known->second;
  const auto parts = llvm::to_vector(node.children());
  const TokenRange range{isa<Expr>(node) ? tokens_of(*parts.front()).first : token_at(node.getBeginLoc()),
                         tokens_of(isa<Expr>(node) ? *parts.back() : *last_part(node)).last};
  return chains_[&node] = range;
}

TokenRange Unit::range_of(const Stmt& node) const {
  TokenRange range = tokens_of(node);
  const auto* expression = dyn_cast<Expr>(&node);
  if (folds_.empty() || range.first == none || range.last == none ||
      (!expression && !isa<ReturnStmt, DeclStmt>(node)))
    return range;
  const unsigned middle = expression ? token_at(expression->getExprLoc()) : none;
  if (const auto fold = folds_.find({middle, middle});
      fold != folds_.end() && source.text_of(middle) == "...")
    return fold->second;
  for (const auto& [part, whole] : folds_)
    if (whole.contains(range.first) != whole.contains(range.last))
      range = {std::min(range.first, whole.first), std::max(range.last, whole.last)};
  return range;
}

TokenRange Unit::whole_range_of(const Stmt& node) const {
  TokenRange range = range_of(node);
  for (auto fold = folds_.find(range); fold != folds_.end(); fold = folds_.find(range)) range = fold->second;
  return range;
}

TokenRange Unit::statement_range(const Stmt& statement) const {
  if (!isa<IfStmt, SwitchCase>(statement)) return find_statement_range(statement);
  if (const auto known = statements_.find(&statement); known != statements_.end()) return known->second;
  const TokenRange range = find_statement_range(statement);
  return statements_[&statement] = range;
}

TokenRange Unit::find_statement_range(const Stmt& statement) const {
  const auto* attributed = dyn_cast<AttributedStmt>(&statement);
  // The attribute may be a pragma, which has no token.
  TokenRange range = attributed ? statement_range(*attributed->getSubStmt()) : whole_range_of(statement);
  if (range.first == none) return {};
  const auto* branch = dyn_cast<IfStmt>(&statement);
  const Stmt* last = last_part(statement);
  if (branch && branch->isConstexpr())
    range.last = end_by_tokens(source, range.first);
  else if (last)
    range.last = statement_range(*last).last;
  else if (isa<OMPExecutableDirective, OpenACCConstructStmt>(statement))
    range.last = range.first;
  else if (!isa<CompoundStmt, CXXTryStmt, NullStmt>(statement) &&
           (range.last == none || source.text_of(range.last) != ";"))
    range.last = range.last != none && source.text_of(range.last + 1) == ";"
                     ? range.last + 1
                     : end_by_tokens(source, range.first);

  // A directive that is written as `[[omp::directive(...)]]` begins inside its brackets.
  if (isa<OMPExecutableDirective>(statement) && range.first > 0 && source.text_of(range.first - 1) == "(")
    while (range.first > 0 && !(source.text_of(range.first) == "[" && source.text_of(range.first + 1) == "["))
      --range.first;
  while (range.first > 0) {
    unsigned before = range.first - 1;
    const bool after_attribute =
        before > 0 && source.text_of(before) == "]" && source.text_of(before - 1) == "]";
    if (!after_attribute && source.text_of(before) != "__extension__") break;
    while (after_attribute && before > 0 &&
           !(source.text_of(before) == "[" && source.text_of(before + 1) == "["))
      --before;
    range.first = before;
  }
  return range;
}

bool Unit::is_instrumented(const FunctionDecl& function) const {
  const FunctionDecl* written = function.getTemplateInstantiationPattern();
  const Stmt* body = (written ? written : &function)->getBody(written);
  if (const LibraryHeader header = library_header_of(function);
      header != LibraryHeader::None && !counts_in_library(header, *written))
    return false;
  return body && !written->isDefaulted() && !written->isImplicit() && token_at(body->getBeginLoc()) != none &&
         !omission_of(function);
}

LibraryHeader Unit::library_header_of(const FunctionDecl& function) const {
  if (!options.libraries) return LibraryHeader::None;
  const FunctionDecl* written = function.getTemplateInstantiationPattern();
  const Stmt* body = (written ? written : &function)->getBody();
  const unsigned token = body ? token_at(body->getBeginLoc()) : none;
  return token == none ? LibraryHeader::None : library_headers_[source.tokens[token].where.file];
}

bool Unit::is_library(const FunctionDecl& function) const {
  return library_header_of(function) != LibraryHeader::None && is_instrumented(function);
}

const Omission* Unit::omission_at(unsigned token) const {
  const auto found =
      llvm::find_if(omissions, [&](const Omission& each) { return each.range.contains(token); });
  return found == omissions.end() ? nullptr : &*found;
}

const Omission* Unit::omission_of(const FunctionDecl& function) const {
  if (omissions.empty()) return nullptr;
  const FunctionDecl* written = function.getTemplateInstantiationPattern();
  const Stmt* body = (written ? written : &function)->getBody();
  return body ? omission_at(token_at(body->getBeginLoc())) : nullptr;
}

bool Unit::is_system(const Decl& declaration) const {
  return llvm::any_of(declaration.redecls(), [&](const Decl* each) {
    return each->getLocation().isValid() &&
           sources.isInSystemHeader(sources.getExpansionLoc(each->getLocation()));
  });
}

StringRef Unit::header_of(const Decl& declaration) const {
  const Decl* first = &declaration;
  for (const Decl* each : declaration.redecls())
    if (!each->isImplicit() && (first->isImplicit() || each->getLocation() < first->getLocation()))
      first = each;
  const unsigned file = first->getLocation().isValid() ? tokens.file_of(first->getLocation()) : none;
  return file == none ? StringRef() : StringRef(source.files[file].path);
}

MacroUse Unit::compilers_macro_use_at(SourceLocation location) const {
  MacroUse use;
  while (location.isMacroID()) {
    if (sources.isMacroArgExpansion(location)) {
      location = sources.getImmediateSpellingLoc(location);
      continue;
    }
    const unsigned home = tokens.file_of(sources.getSpellingLoc(location));
    if (home == none || !source.files[home].is_compilers) break;
    use.name = Lexer::getImmediateMacroName(location, sources, context.getLangOpts());
    use.location = location = sources.getImmediateExpansionRange(location).getBegin();
  }
  return use;
}

std::string Unit::symbol_of(const FunctionDecl& function) const {
  return ASTNameGenerator(context).getName(&function);
}

StringRef plain_name(const NamedDecl& declaration) {
  return declaration.getIdentifier() ? declaration.getName() : "";
}

std::string qualified_name(const NamedDecl& declaration) {
  std::string name = declaration.getNameAsString();
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration); function && isLambdaCallOperator(function))
    name = "lambda";
  for (const DeclContext* scope = declaration.getDeclContext(); scope; scope = scope->getParent()) {
    const auto* named = dyn_cast<NamedDecl>(scope);
    if (named && isa<FunctionDecl>(named)) return qualified_name(*named) + "::" + name;
    if (named && named->getIdentifier() && !scope->isInlineNamespace())
      name = named->getName().str() + "::" + name;
  }
  return name;
}

StringRef outermost_namespace(const Decl& declaration) {
  StringRef outermost;
  for (const DeclContext* scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto* space = dyn_cast<NamespaceDecl>(scope)) outermost = space->getName();
  return outermost;
}

bool is_standard(const Decl& declaration) {
  const StringRef outermost = outermost_namespace(declaration);
  return outermost == "std" || outermost == "__gnu_cxx";
}

const Stmt* statement_under(const OMPExecutableDirective& directive) {
  if (directive.isStandaloneDirective()) return nullptr;
  const Stmt* statement = directive.getRawStmt();
  if (const auto* canonical = dyn_cast<OMPCanonicalLoop>(statement)) return canonical->getLoopStmt();
  return statement;
}

unsigned loops_under(const OMPLoopBasedDirective& directive) {
  const auto* ordered = directive.getSingleClause<OMPOrderedClause>();
  const unsigned ordered_loops =
      ordered && ordered->getNumForLoops() ? ordered->getLoopNumIterations().size() : 0;
  return std::max(directive.getLoopsNumber(), ordered_loops);
}

llvm::SmallVector<const Expr*> variable_sizes_of(QualType type) {
  llvm::SmallVector<const Expr*> sizes;
  // A typedef's sizes were evaluated where it was declared.
  while (type->isVariablyModifiedType()) {
    const clang::Type* written = type.IgnoreParens().getTypePtr();
    if (const auto* array = dyn_cast<VariableArrayType>(written)) sizes.push_back(array->getSizeExpr());
    if (!isa<ArrayType, PointerType>(written)) break;
    type = isa<PointerType>(written) ? written->getPointeeType() : cast<ArrayType>(written)->getElementType();
  }
  return sizes;
}

llvm::SmallVector<const Expr*> unlisted_parts_of(const Stmt& node) {
  llvm::SmallVector<const Expr*> parts;
  if (const auto* list = dyn_cast<InitListExpr>(&node)) parts = {list->getArrayFiller()};
  if (const auto* list = dyn_cast<CXXParenListInitExpr>(&node)) parts = {list->getArrayFiller()};
  if (const auto* copy = dyn_cast<ArrayInitLoopExpr>(&node)) parts = {copy->getCommonExpr()->getSourceExpr()};
  if (const auto* written = dyn_cast<ExplicitCastExpr>(&node))
    parts = variable_sizes_of(written->getTypeAsWritten());
  if (const auto* declarations = dyn_cast<DeclStmt>(&node)) {
    for (const Decl* each : declarations->decls()) {
      if (const auto* name = dyn_cast<TypedefNameDecl>(each))
        parts.append(variable_sizes_of(name->getUnderlyingType()));
      if (const auto* variable = dyn_cast<VarDecl>(each))
        parts.append(variable_sizes_of(variable->getType()));
      if (const auto* whole = dyn_cast<DecompositionDecl>(each))
        for (const BindingDecl* part : whole->flat_bindings())
          if (const VarDecl* holder = part->getHoldingVar()) parts.push_back(holder->getInit());
    }
    llvm::erase_if(parts, [&](const Expr* part) { return llvm::is_contained(node.children(), part); });
  }
  llvm::erase(parts, nullptr);
  return parts;
}

void for_each_node(const Stmt* root, bool into_lambdas, llvm::function_ref<void(const Stmt&)> visit) {
  if (!root) return;
  visit(*root);
  if (const auto* directive = dyn_cast<OMPExecutableDirective>(root))
    return for_each_node(statement_under(*directive), into_lambdas, visit);
  if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(root))
    return for_each_node(argument->getExpr(), into_lambdas, visit);
  if (const auto* member = dyn_cast<CXXDefaultInitExpr>(root))
    return for_each_node(member->getExpr(), into_lambdas, visit);
  for (const Expr* part : unlisted_parts_of(*root)) for_each_node(part, into_lambdas, visit);
  const auto* lambda = dyn_cast<LambdaExpr>(root);
  for (const Stmt* child : root->children())
    if (into_lambdas || !lambda || child != lambda->getBody()) for_each_node(child, into_lambdas, visit);
}

const VarDecl* variable_of(const Expr* expression) {
  const auto* name = dyn_cast_or_null<DeclRefExpr>(expression ? expression->IgnoreParenImpCasts() : nullptr);
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

}  // namespace opcount
