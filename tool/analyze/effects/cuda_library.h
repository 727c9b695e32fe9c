// CUDA's functions and types. They are known by name, so that the toolkit's and those of --cuda=host count
// alike.
#pragma once
#include "analyze/effects/effects.h"
#include "analyze/types.h"

namespace opcount {

struct CudaRule {
  enum class Kind {
    None,
    Free,  ///< It only evaluates its arguments.
    Api,   ///< A call to the runtime, which may write anywhere.
    Allocation,
    Launch,      ///< The configuration between `<<<` and `>>>`, or a function that launches.
    Math,        ///< One `op`, in the type of its first argument.
    Operator,    ///< Of a half type.
    Conversion,  ///< To the type of its result.
    Atomic,      ///< With the arithmetic `op`, if any.
    Load,
    Store,
    Barrier,
    Assembly,
    AtomicMember,  ///< Of `cuda::atomic` or `cuda::atomic_ref`.
    Complex,       ///< `op`, on the types of cuComplex.h.
    Product,       ///< Of the tensor cores.
    Tile,          ///< Loads or stores a fragment.
    Copy,          ///< An asynchronous one.
    Texture,       ///< Reads a texture, or reads or writes a surface.
    Reduction,     ///< Or a scan, of a cooperative group.
    Unmodelled,    ///< Arithmetic that is no operation of ours.
  };

  Kind kind = Kind::None;
  std::optional<Op> op = {};

  explicit operator bool() const { return kind != Kind::None; }
};

CudaRule cuda_rule(const clang::FunctionDecl& function, const Unit& unit);
Effects effects_of(CudaRule rule);

/// Of `__half`, `__nv_bfloat16` and their pairs.
std::optional<Shape> half_shape(clang::QualType type);

bool is_gpu_kernel(const clang::FunctionDecl& function);
bool is_gpu_launch(const clang::Stmt& node);
bool is_shared_memory(const clang::VarDecl& variable);
/// Whether host code cannot take its address, or has no use for it.
bool is_in_gpu_memory(const clang::VarDecl& variable);

}  // namespace opcount
