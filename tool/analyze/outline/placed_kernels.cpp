#include "analyze/outline/placed_kernels.h"

#include "analyze/effects/effects.h"

namespace opcount {

using namespace clang;

namespace {

struct Wanted {
  const std::string* pattern;
  StringRef file;
  unsigned line;
};

class Marker : public DynamicRecursiveASTVisitor {
 public:
  Marker(const Unit& unit, Patterns& patterns, Plan& plan, std::vector<Wanted> wanted)
      : unit_(unit), patterns_(patterns), plan_(plan), wanted_(std::move(wanted)) {}

  std::list<Mark> marks;

 private:
  bool TraverseDecl(Decl* declaration) override {
    const auto* function = dyn_cast_or_null<FunctionDecl>(declaration);
    const bool is_elsewhere = function && unit_.token_at(function->getEndLoc()) == none;
    return is_elsewhere || DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(FunctionDecl* function) override {
    if (function->doesThisDeclarationHaveABody()) read(*function);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr* lambda) override {
    read(*lambda->getCallOperator());
    return true;
  }

  void read(const FunctionDecl& function) {
    const Stmt* body = function.getBody();
    if (!body) return;
    marked_lines_.clear();
    find_loops(body, function);
    // Where a loop begins on the function's own line, that line means the loop.
    for (const SourceLocation location : {function.getLocation(), function.getBeginLoc()})
      if (marked_lines_.contains(unit_.sources.getExpansionLineNumber(location)) ||
          mark(location, unit_.range_of(*body), function))
        return;
  }

  void find_loops(const Stmt* code, const FunctionDecl& function) {
    if (!code || isa<LambdaExpr>(code)) return;
    const auto* directive = dyn_cast<OMPExecutableDirective>(code);
    const Stmt* loop = isa<OMPLoopBasedDirective>(code) ? statement_under(*directive) : code;
    while (const auto* attributed = dyn_cast_or_null<AttributedStmt>(loop)) loop = attributed->getSubStmt();
    if (loop && is_real_loop(*loop, unit_.context) &&
        mark(loop->getBeginLoc(), unit_.statement_range(*code), function))
      return;
    if (directive) return find_loops(statement_under(*directive), function);
    for (const Stmt* child : code->children()) find_loops(child, function);
  }

  bool mark(SourceLocation location, TokenRange code, const FunctionDecl& function) {
    const unsigned token = unit_.token_at(location);
    if (token == none || !code) return false;
    const Where where = unit_.source.tokens[token].where;
    const SourceFile& file = unit_.source.files[where.file];
    const auto found = llvm::find_if(wanted_, [&](const Wanted& each) {
      return each.line == file.origin_of(where.line).line &&
             (file.path == each.file || file.path.ends_with("/" + each.file.str()));
    });
    if (found == wanted_.end()) return false;
    marked_lines_.insert(unit_.sources.getExpansionLineNumber(location));
    plan_.matched_patterns.insert(*found->pattern);
    // A lambda on the line of the function or the loop that holds it is only a part of that.
    const auto holds_it = [&](const auto& outer) {
      return outer.first == where && outer.second.contains(code);
    };
    if (llvm::any_of(marked_, holds_it)) return true;
    marked_.emplace_back(where, code);
    if (patterns_.mark_at(code.first, Mark::Kind::Kernel)) return true;
    const std::string name = qualified_name(function) + ":" + std::to_string(found->line);
    patterns_.marks.emplace(code.first,
                            &marks.emplace_back(Mark{Mark::Kind::Kernel, name, where, code.first}));
    return true;
  }

  const Unit& unit_;
  Patterns& patterns_;
  Plan& plan_;
  const std::vector<Wanted> wanted_;
  std::vector<std::pair<Where, TokenRange>> marked_;
  std::set<unsigned> marked_lines_;  ///< Of the function being read.
};

}  // namespace

std::list<Mark> mark_placed_kernels(const Unit& unit, Patterns& patterns, Plan& plan) {
  std::vector<Wanted> wanted;
  for (const std::string& pattern : unit.options.kernels) {
    auto [file, digits] = StringRef(pattern).rsplit(':');
    file.consume_front("./");
    if (unsigned line = 0; !digits.getAsInteger(10, line)) wanted.push_back({&pattern, file, line});
  }
  if (wanted.empty()) return {};
  Marker marker(unit, patterns, plan, std::move(wanted));
  marker.TraverseAST(unit.context);
  return std::move(marker.marks);
}

}  // namespace opcount
