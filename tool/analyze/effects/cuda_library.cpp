#include "analyze/effects/cuda_library.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace opcount {

using namespace clang;

namespace {

using RuleKind = CudaRule::Kind;

struct Row {
  Row(const char* names, RuleKind kind, std::optional<Op> op = {})
      : names(std::string("^(") + names + ")$"), rule{kind, op} {}
  llvm::Regex names;
  CudaRule rule;
};

// The first row that matches holds. Names have lost any suffix for scope, rounding or saturation.
const Row rows[] = {
    {"atomicAdd|atomicInc", RuleKind::Atomic, Op::Add},
    {"atomicSub|atomicDec", RuleKind::Atomic, Op::Sub},
    {"atomicMin", RuleKind::Atomic, Op::Min},
    {"atomicMax", RuleKind::Atomic, Op::Max},
    {"atomicAnd", RuleKind::Atomic, Op::BitAnd},
    {"atomicOr", RuleKind::Atomic, Op::BitOr},
    {"atomicXor", RuleKind::Atomic, Op::BitXor},
    {"atomicExch|atomicCAS", RuleKind::Atomic},
    {"__syncthreads(_count|_and|_or)?", RuleKind::Barrier},
    {"__ld(g|ca|cg|cs|lu|cv)", RuleKind::Load},
    {"__st(wb|cg|cs|wt)", RuleKind::Store},
    {"__[fdh]add2?", RuleKind::Math, Op::Add},
    {"__[fdh]sub2?", RuleKind::Math, Op::Sub},
    {"__[fdh]mul2?|__u?mul(hi|64hi|24)", RuleKind::Math, Op::Mult},
    {"__([fdh]|h2)div|(__)?fdividef", RuleKind::Math, Op::Div},
    {"__(fmaf?(_ieee)?|hfma2?(_relu)?)", RuleKind::Math, Op::Fma},
    {"__hneg2?", RuleKind::Math, Op::Neg},
    {"__habs2?", RuleKind::Math, Op::Abs},
    {"__hmin2?(_nan)?|(u|ll|ull)min", RuleKind::Math, Op::Min},
    {"__hmax2?(_nan)?|(u|ll|ull)max", RuleKind::Math, Op::Max},
    {"__hb?equ?2?", RuleKind::Math, Op::Eq},
    {"__hb?neu?2?", RuleKind::Math, Op::Ne},
    {"__hb?ltu?2?", RuleKind::Math, Op::Lt},
    {"__hb?leu?2?", RuleKind::Math, Op::Le},
    {"__hb?gtu?2?", RuleKind::Math, Op::Gt},
    {"__hb?geu?2?", RuleKind::Math, Op::Ge},
    {"sinpif?", RuleKind::Math, Op::Sin},
    {"cospif?", RuleKind::Math, Op::Cos},
    {"rcbrtf?", RuleKind::Math, Op::Cbrt},
    {"normcdff?", RuleKind::Math, Op::Erfc},
    {"sincospif?", RuleKind::Math, Op::SinCos},
    {"erfc?invf?|erfcxf?|normcdfinvf?|r?norm([34]d)?f?|rhypotf?|cyl_bessel_i[01]f?|__dp[24]a.*|__hcmadd|__u?"
     "sad|__v[a-z0-9_]+",
     RuleKind::Unmodelled},
    {"cuCaddf?", RuleKind::Complex, Op::Add},
    {"cuCsubf?", RuleKind::Complex, Op::Sub},
    {"cuCmulf?", RuleKind::Complex, Op::Mult},
    {"cuCdivf?", RuleKind::Complex, Op::Div},
    {"cuCfmaf?", RuleKind::Complex, Op::Fma},
    {"cuConjf?", RuleKind::Complex, Op::Neg},
    {"cuCabsf?", RuleKind::Complex, Op::Abs},
    {"(tex|surf)([123]D|Cubemap)(Layered)?(fetch|gather|Lod|Grad|read|write)?", RuleKind::Texture},
    {"__pipeline_memcpy_async", RuleKind::Copy},
    {".*_as_.*|__double2(hi|lo)int|__hiloint2double|__lowhigh2highlow", RuleKind::Free},
    {"__[a-z0-9]+2(float|double|half|bfloat16|u?short|u?int|u?ll)2?", RuleKind::Conversion},
    {"__opcount_cuda_launch|__cudaPushCallConfiguration|cudaConfigureCall|cudaLaunch(Cooperative)?Kernel.*|"
     "cudaGraphLaunch",
     RuleKind::Launch},
    {"cudaMalloc(Managed|Host|Pitch|Async|FromPoolAsync|3D)?|cudaHostAlloc", RuleKind::Allocation},
    {"cuda[A-Z].*|__(shfl.*|ballot|any|all|uni|match_.*|reduce_.*)_sync|__syncwarp|__activemask|"
     "__threadfence.*|__nanosleep|__pipeline_.*",
     RuleKind::Api},
    {"__opcount_ptx", RuleKind::Assembly},
    {"__opcount_(ptx_in|ptx_out|on_device|cuda_here)|make_[a-z0-9]+[1-4]|__(popc|ffs|clz|brev)(ll)?|"
     "__funnelshift_[lr]|__byte_perm|__saturatef|__his(nan|inf)|clock64|__cvta_.*|__is(Shared|Global|Local|"
     "Constant)|cuC(real|imag)f?|make_cu.*",
     RuleKind::Free},
};

/// `__expf`, `__fsqrt`, `hsin` and `h2log` stand for the standard function of that name.
CudaRule disguised_math(StringRef name) {
  for (const StringRef prefix : {"__opcount_fast_", "__", "__f", "__d", "h", "h2"}) {
    if (!name.starts_with(prefix)) continue;
    const StringRef rest = name.drop_front(prefix.size());
    for (auto op = static_cast<unsigned>(Op::Sqrt); op < op_names.size(); ++op)
      if (rest == StringRef(op_names[op]) || rest == std::string(op_names[op]) + "f")
        return {RuleKind::Math, Op{op}};
  }
  return {};
}

CudaRule rule_named(StringRef name) {
  thread_local llvm::StringMap<CudaRule> known;
  const auto [entry, is_new] = known.try_emplace(name);
  if (!is_new) return entry->second;
  for (const StringRef suffix : {"_block", "_system", "_sat", "_rn", "_rz", "_ru", "_rd"})
    name.consume_back(suffix);
  const Row* row = llvm::find_if(rows, [&](const Row& each) { return each.names.match(name); });
  return entry->second = row != std::end(rows) ? row->rule : disguised_math(name);
}

bool has_annotation(const Decl& declaration, StringRef text) {
  return llvm::any_of(declaration.specific_attrs<AnnotateAttr>(),
                      [&](const AnnotateAttr* each) { return each->getAnnotation() == text; });
}

CudaRule group_rule(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const QualType group = method                        ? QualType()
                         : function.getNumParams() > 0 ? function.getParamDecl(0)->getType()
                                                       : QualType();
  const CXXRecordDecl* owner = method           ? method->getParent()
                               : group.isNull() ? nullptr
                                                : group.getNonReferenceType()->getAsCXXRecordDecl();
  const StringRef name = plain_name(function);
  if (name == "sync" && owner && plain_name(*owner) == "thread_block") return {RuleKind::Barrier};
  if (name == "memcpy_async") return {RuleKind::Copy};
  if (llvm::is_contained({"reduce", "inclusive_scan", "exclusive_scan"}, name)) return {RuleKind::Reduction};
  if (name.contains("reduce") || name.contains("scan")) return {RuleKind::Unmodelled};
  return {name.starts_with("this_") ? RuleKind::Free : RuleKind::Api};
}

CudaRule tensor_rule(StringRef name) {
  return {llvm::StringSwitch<RuleKind>(name)
              .Cases({"mma_sync", "bmma_sync"}, RuleKind::Product)
              .Cases({"load_matrix_sync", "store_matrix_sync"}, RuleKind::Tile)
              .Default(RuleKind::Api)};
}

/// Of libcu++. What it has in common with the standard library is modelled as that is.
CudaRule library_rule(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const StringRef name = plain_name(function),
                  owner = method ? plain_name(*method->getParent()).ltrim('_') : name;
  if (name == "memcpy_async") return {RuleKind::Copy};
  if (method && owner.starts_with("atomic"))
    return {isa<CXXConstructorDecl, CXXDestructorDecl>(method) ? RuleKind::Free : RuleKind::AtomicMember};
  if (name == "arrive_and_wait") return {RuleKind::Barrier};
  return owner.contains("pipeline") || owner.starts_with("barrier") ? CudaRule{RuleKind::Api} : CudaRule{};
}

}  // namespace

std::optional<Shape> half_shape(QualType type) {
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return llvm::StringSwitch<std::optional<Shape>>(record ? plain_name(*record) : "")
      .Case("__half", Shape{Type::Fp16})
      .Case("__half2", Shape{Type::Fp16, 2})
      .Case("__nv_bfloat16", Shape{Type::Bf16})
      .Case("__nv_bfloat162", Shape{Type::Bf16, 2})
      .Default(std::nullopt);
}

CudaRule cuda_rule(const FunctionDecl& function, const Unit& unit) {
  if ((!unit.is_system(function) && function.getBuiltinID() == 0) || unit.is_instrumented(function))
    return {};
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function);
      method && half_shape(unit.context.getCanonicalTagType(method->getParent())))
    return {isa<CXXConversionDecl, CXXConstructorDecl>(method) ? RuleKind::Conversion : RuleKind::Operator};
  const DeclContext* scope = function.getDeclContext()->getRedeclContext();
  if (scope->isTranslationUnit() && function.isOverloadedOperator())
    return function.getNumParams() > 0 &&
                   half_shape(function.getParamDecl(0)->getType().getNonReferenceType())
               ? CudaRule{RuleKind::Operator}
               : CudaRule{};
  if (unit.options.pass == Options::Pass::Plain && !plain_name(function).starts_with("cuda")) return {};
  if (scope->isTranslationUnit()) return rule_named(plain_name(function));
  const StringRef space = outermost_namespace(function);
  return space == "cooperative_groups" ? group_rule(function)
         : space == "nvcuda"           ? tensor_rule(plain_name(function))
         : space == "cuda"             ? library_rule(function)
                                       : CudaRule{};
}

Effects effects_of(CudaRule rule) {
  Effects effects;
  if (!llvm::is_contained({RuleKind::Free, RuleKind::Math, RuleKind::Conversion, RuleKind::Load}, rule.kind))
    effects.stores = TypeSet::all();
  effects.has_flops = llvm::is_contained({RuleKind::Math, RuleKind::Operator, RuleKind::Complex,
                                          RuleKind::Product, RuleKind::Reduction, RuleKind::Unmodelled},
                                         rule.kind);
  effects.allocates = rule.kind == RuleKind::Allocation;
  effects.runs_loop = effects.runs_team_loop = rule.kind == RuleKind::Launch;
  effects.hands_data_on = llvm::is_contained({RuleKind::Launch, RuleKind::Tile, RuleKind::Copy}, rule.kind);
  return effects;
}

bool is_gpu_kernel(const FunctionDecl& function) {
  return function.hasAttr<CUDAGlobalAttr>() || has_annotation(function, "opcount global");
}

bool is_gpu_launch(const Stmt& node) {
  const auto* call = dyn_cast<CallExpr>(&node);
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  return isa<CUDAKernelCallExpr>(node) || (callee && plain_name(*callee).contains("cuda") &&
                                           rule_named(plain_name(*callee)).kind == RuleKind::Launch);
}

bool is_shared_memory(const VarDecl& variable) {
  return variable.hasAttr<CUDASharedAttr>() || has_annotation(variable, "opcount shared");
}

bool is_in_gpu_memory(const VarDecl& variable) {
  return is_shared_memory(variable) || variable.hasAttr<CUDADeviceAttr>() ||
         variable.hasAttr<CUDAConstantAttr>();
}

}  // namespace opcount
