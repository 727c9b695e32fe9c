#include "analyze/effects/cuda_passes.h"

#include "analyze/effects/cuda_library.h"

namespace opcount {

using namespace clang;

namespace {

const FunctionDecl* enclosing_function(const FunctionDecl& function) {
  return dyn_cast_or_null<FunctionDecl>(function.getParentFunctionOrMethod());
}

/// The parse gives every function both sides, so only what is written tells. A definition need not repeat it.
template <class Attribute>
bool is_written_with(const Decl& declaration) {
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  const FunctionDecl* pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
  return llvm::any_of((pattern ? pattern : &declaration)->redecls(), [](const Decl* each) {
    return llvm::any_of(each->specific_attrs<Attribute>(),
                        [](const Attr* one) { return !one->isImplicit(); });
  });
}

/// What is declared inside device code is device code.
bool is_device_only(const FunctionDecl& function) {
  const FunctionDecl* outer = enclosing_function(function);
  return function.hasAttr<CUDAGlobalAttr>() ||
         (is_written_with<CUDADeviceAttr>(function) && !is_written_with<CUDAHostAttr>(function)) ||
         (outer && is_device_only(*outer));
}

bool is_hosts_variable(const VarDecl& variable) {
  return variable.isFileVarDecl() && !is_shared_memory(variable) &&
         !is_written_with<CUDADeviceAttr>(variable) && !is_written_with<CUDAConstantAttr>(variable);
}

/// A GPU has none of the host's tables. So nvcc accepts a function that indexes one only if it can evaluate
/// every call itself, which a probe would prevent.
bool needs_hosts_table(const FunctionDecl& function, llvm::DenseSet<const FunctionDecl*>& seen) {
  if (!function.isConstexpr() || !seen.insert(function.getCanonicalDecl()).second) return false;
  bool needs = false;
  for_each_node(function.getBody(), false, [&](const Stmt& node) {
    const auto* element = dyn_cast<ArraySubscriptExpr>(&node);
    const auto* call = dyn_cast<CallExpr>(&node);
    const VarDecl* table = element ? variable_of(element->getBase()) : nullptr;
    const bool is_suspect =
        table ? table->getType()->isArrayType() && is_hosts_variable(*table)
              : call && call->getDirectCallee() && needs_hosts_table(*call->getDirectCallee(), seen);
    needs |= is_suspect && !(call ? call : element->getIdx())->isEvaluatable(function.getASTContext());
  });
  return needs;
}

}  // namespace

bool is_outside_global_memory(const VarDecl& variable) {
  return is_shared_memory(variable) ||
         (variable.getASTContext().getLangOpts().CUDAIsDevice && is_hosts_variable(variable));
}

bool may_run_on_gpu(const FunctionDecl& function) {
  if (function.hasAttr<CUDAGlobalAttr>() || is_written_with<CUDADeviceAttr>(function)) return true;
  const FunctionDecl* outer = enclosing_function(function);
  if (outer) return may_run_on_gpu(*outer);
  return function.isConstexpr() || function.isDefaulted() || isLambdaCallOperator(&function);
}

bool belongs_to_pass(const FunctionDecl& function, const Options& options) {
  if (options.pass == Options::Pass::Plain) return true;
  // A `__shared__` or `__device__` variable must have an empty constructor and destructor.
  const auto* constructor = dyn_cast<CXXConstructorDecl>(&function);
  const bool initialises =
      constructor &&
      llvm::any_of(constructor->inits(), [](const CXXCtorInitializer* each) { return each->isWritten(); });
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function) && function.hasTrivialBody() && !initialises)
    return false;
  if (options.pass == Options::Pass::HostSide) return !is_device_only(function);
  llvm::DenseSet<const FunctionDecl*> seen;
  return options.pass == Options::Pass::Emulation ||
         (may_run_on_gpu(function) && !needs_hosts_table(function, seen));
}

}  // namespace opcount
