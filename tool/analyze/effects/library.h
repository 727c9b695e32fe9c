// The library functions whose calls are counted without looking inside, and those that need no mention.
#pragma once
#include "analyze/unit.h"
#include "table/quantity.h"

namespace opcount {

struct Model {
  enum class Kind {
    None,
    Math,         ///< One `op`.
    Extremum,     ///< std::min and kin: they read their arguments, and their result is no access.
    Complex,      ///< An operator or a function of complex numbers.
    ComplexPart,  ///< `z.real()` and `z.imag()`.
    PassThrough,  ///< std::move and kin.
    Swap,
    BitCast,  ///< Reads its argument, and counts nothing else.
    BlockCopy,
    Atomic,  ///< A member of std::atomic, or a function on a pointer to one.
    Intrinsic,
    Barrier,
    OperatorObject,  ///< See operator_objects.h.
    Cuda,            ///< See cuda_library.h.
    Free,            ///< Evaluates its arguments, and counts nothing itself.
    Unevaluated,
  };

  Kind kind = Kind::None;
  Op op{};

  explicit operator bool() const { return kind != Kind::None; }
};

Model model_of(const clang::FunctionDecl& function, const Unit& unit);

/// Of a function or a macro in one of the compiler's own headers.
bool is_intrinsic_name(llvm::StringRef name, const Unit& unit);

/// The name without `__builtin_`.
llvm::StringRef library_name(const clang::FunctionDecl& function);

/// Whether its calls are counted by a model, or it only serves such functions, so that its body must not
/// count.
bool is_behind_a_model(const clang::FunctionDecl& function, const Unit& unit);

/// I/O, strings, allocation, threads, and the everyday members of the standard containers.
bool is_exempt(const clang::FunctionDecl& function, const Unit& unit);

/// Whether a block copy in it stands for a standard algorithm's loop, as that of a growing vector does not.
bool copies_as_loop(const clang::FunctionDecl& function, const Unit& unit);

bool is_allocator(const clang::FunctionDecl& function);

/// A copy or a move, by construction or assignment, that only copies bytes and is not instrumented.
bool copies_bytes(const clang::FunctionDecl& function, const Unit& unit);

/// What an atomic function, such as `fetch_add` or `__atomic_load_n`, does by its name.
struct AtomicAction {
  Op access = Op::Atomic;  ///< Or Load, or Store.
  std::optional<Op> arithmetic;
};
std::optional<AtomicAction> atomic_action(llvm::StringRef name);

}  // namespace opcount
