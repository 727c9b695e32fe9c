#include "analyze/thread_variables.h"

namespace opcount {

using namespace clang;

namespace {

/// False if it makes private what has no name. A scalar that only the loop copies has one value in all
/// threads.
bool add_private(const OMPExecutableDirective& directive, Variables& variables) {
  const bool is_loop = isa<OMPLoopBasedDirective>(directive);
  for (const OMPClause* clause : directive.clauses()) {
    const auto* fallback = dyn_cast<OMPDefaultClause>(clause);
    if (fallback && fallback->getDefaultKind() != llvm::omp::OMP_DEFAULT_none &&
        fallback->getDefaultKind() != llvm::omp::OMP_DEFAULT_shared)
      return false;
    if (!isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause, OMPReductionClause,
             OMPInReductionClause, OMPLinearClause>(clause))
      continue;
    for (const Stmt* item : clause->children()) {
      const VarDecl* variable = variable_of(cast<Expr>(item));
      if (!variable || isa<OMPCapturedExprDecl>(variable) || variable->getType()->isReferenceType())
        return false;
      if (!is_loop || !isa<OMPFirstprivateClause>(clause) || !variable->getType()->isScalarType())
        variables.insert(variable);
    }
  }
  return true;
}

}  // namespace

std::optional<Variables> per_thread_variables(const OMPLoopBasedDirective& loop,
                                              const OMPParallelDirective* region) {
  Variables variables;
  if (!add_private(loop, variables)) return std::nullopt;
  if (!isa<OMPForDirective, OMPForSimdDirective, OMPGenericLoopDirective>(loop)) return variables;
  // Past `nowait`, a thread may change what the leader has yet to read.
  if (!region || isa<OMPGenericLoopDirective>(loop) || loop.hasClausesOfKind<OMPNowaitClause>() ||
      !add_private(*region, variables))
    return std::nullopt;
  for (const VarDecl* declared : declared_in(statement_under(*region))) variables.insert(declared);
  return variables;
}

}  // namespace opcount
