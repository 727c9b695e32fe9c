#include "analyze/outline/block_names.h"

#include "analyze/effects/loop_parts.h"
#include "analyze/outline/tree_nodes.h"

namespace opcount {

using namespace clang;

namespace {

/// `rows[]` for `rows[i + 1]`, and `.x` for a member of `this`. Empty for what has no name.
std::string name_of(const Expr* written) {
  const Expr* object = written->IgnoreImplicit()->IgnoreParenCasts();
  const auto element_of = [](const Expr* array) {
    const std::string name = name_of(array);
    return name.empty() ? name : name + "[]";
  };
  if (const auto* name = dyn_cast<DeclRefExpr>(object)) return plain_name(*name->getDecl()).str();
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(object)) return element_of(subscript->getBase());
  if (const auto* unary = dyn_cast<UnaryOperator>(object)) return name_of(unary->getSubExpr());
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(object))
    return call->getOperator() == OO_Subscript ? element_of(call->getArg(0)) : name_of(call->getArg(0));
  const auto* member = dyn_cast<MemberExpr>(object);
  if (!member) return "";
  const std::string own = plain_name(*member->getMemberDecl()).str();
  if (isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())) return "." + own;
  const std::string whole = name_of(member->getBase());
  return whole.empty() ? own : whole + (member->isArrow() ? "->" : ".") + own;
}

bool can_hold_block(QualType type) { return type->isPointerType() || type->isRecordType(); }

}  // namespace

void BlockNamer::read(const FunctionDecl& function) {
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer* each : constructor->inits())
      if (each->isWritten() && each->getAnyMember() && allocates(each->getInit()) == Allocates::Itself)
        keep(unit_.token_at(each->getSourceLocation()), {{"." + plain_name(*each->getAnyMember()).str()}});
  statement(function.getBody());
}

void BlockNamer::statement(const Stmt* code) {
  if (!code) return;
  BlockNames found;
  if (const auto* declarations = dyn_cast<DeclStmt>(code)) {
    for (const Decl* each : declarations->decls())
      if (const auto* variable = dyn_cast<VarDecl>(each)) add_declared(*variable, found);
  } else if (isa<Expr>(code)) {
    add_targets(code, found);
  } else if (const auto* choice = dyn_cast<IfStmt>(code)) {
    add_targets(choice->getCond(), found);
    if (found.renames) found = {};
    statement(choice->getThen()), statement(choice->getElse());
  } else if (const auto* directive = dyn_cast<OMPExecutableDirective>(code)) {
    if (!isa<OMPAtomicDirective>(directive)) statement(statement_under(*directive));
  } else if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(code)) {
    statement(body_of(*code));
  } else if (const auto* selection = dyn_cast<SwitchStmt>(code)) {
    statement(selection->getBody());
  } else if (const auto* label = dyn_cast<SwitchCase>(code)) {
    statement(label->getSubStmt());
  } else if (isa<CompoundStmt, CXXTryStmt, CXXCatchStmt, LabelStmt>(code)) {
    for (const Stmt* child : code->children()) statement(child);
  }
  if (!found.names.empty()) keep(unit_.statement_range(*code).first, std::move(found));
}

void BlockNamer::add_declared(const VarDecl& variable, BlockNames& found) {
  if (!variable.getInit()) return;
  if (can_hold_block(variable.getType()) && variable.getIdentifier())
    add(variable.getName().str(), variable.getType(), *variable.getInit(), found);
  else
    add_targets(variable.getInit(), found);
}

void BlockNamer::add_targets(const Stmt* code, BlockNames& found) {
  if (!code || isa<LambdaExpr, StmtExpr>(code)) return;
  const auto* assignment = dyn_cast<BinaryOperator>(code);
  if (assignment && assignment->getOpcode() == BO_Assign && can_hold_block(assignment->getType()))
    return add(name_of(assignment->getLHS()), assignment->getType(), *assignment->getRHS(), found);
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(code);
  if (overloaded && overloaded->getOperator() == OO_Equal)
    return add(name_of(overloaded->getArg(0)), overloaded->getArg(0)->getType(), *overloaded, found);
  if (const auto* method = dyn_cast<CXXMemberCallExpr>(code)) {
    const Expr* object = method->getImplicitObjectArgument();
    return add(name_of(object), object->getType(), *method, found);
  }
  if (const auto* call = dyn_cast<CallExpr>(code)) {
    // As in `posix_memalign(&p, ...)`.
    for (const Expr* argument : call->arguments()) {
      const auto* address = dyn_cast<UnaryOperator>(argument->IgnoreParenCasts());
      if (address && address->getOpcode() == UO_AddrOf && address->getSubExpr()->getType()->isPointerType())
        add(name_of(address), address->getSubExpr()->getType(), *call, found);
    }
  }
  for (const Stmt* child : code->children()) add_targets(child, found);
}

void BlockNamer::add(const std::string& name, QualType type, const Expr& value, BlockNames& found) {
  const Allocates how = name.empty() ? Allocates::Never : allocates(&value);
  if (how == Allocates::Never) return;
  const bool has_members = how == Allocates::InCallee &&
                           isa<CXXConstructExpr, CXXNewExpr, CXXMemberCallExpr>(value.IgnoreImplicit());
  found.names.push_back(name + (!has_members ? "" : type->isPointerType() ? "->" : "."));
  found.renames |= how == Allocates::InCallee || found.names.size() > 1;
}

/// An instantiation in which the statement allocates nothing has no say.
void BlockNamer::keep(unsigned token, BlockNames found) {
  const auto [entry, is_new] = found_.try_emplace(token, found);
  if (!is_new && entry->second != found) entry->second = {};
}

BlockNamer::Allocates BlockNamer::allocates(const Stmt* code) {
  Allocates how = Allocates::Never;
  for_each_node(code, false, [&](const Stmt& node) {
    const Effects effects = effects_.own(node);
    const FunctionDecl* callee = callee_of(node);
    if (effects.allocates) how = std::max(how, Allocates::Itself);
    if (!effects.unknown && !(effects.counts && callee && callee->hasBody())) return;
    if (!effects.unknown && may_allocate_.try_emplace(callee, true).second) {
      bool does = allocates(callee->getBody()) != Allocates::Never;
      if (const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(callee->getDefinition()))
        for (const CXXCtorInitializer* each : constructor->inits())
          does |= allocates(each->getInit()) != Allocates::Never;
      may_allocate_[callee] = does;
    }
    // A container that constructs the program's objects still allocates its block itself.
    if ((effects.unknown || may_allocate_[callee]) && !(effects.allocates && callee))
      how = Allocates::InCallee;
  });
  return how;
}

std::map<unsigned, BlockNames> BlockNamer::all() const {
  std::map<unsigned, BlockNames> named = found_;
  std::erase_if(named, [](const auto& entry) { return entry.second.names.empty(); });
  return named;
}

}  // namespace opcount
