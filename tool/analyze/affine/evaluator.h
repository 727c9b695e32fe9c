// Runs a function once, with symbols for what is unknown, into the small functions that it calls.
// Whatever it does not understand becomes a new symbol, about which nothing is known.
#pragma once
#include <deque>

#include "analyze/affine/addresses.h"
#include "analyze/affine/induction.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

class Evaluator {
 public:
  Evaluator(const Unit& unit, const Patterns& patterns, EffectAnalysis& effects, EscapeAnalysis& escapes)
      : unit_(unit), patterns_(patterns), effects_(effects), escapes_(escapes) {}

  Addresses run(const clang::FunctionDecl& function) &&;

 private:
  /// Kinds of load, by the stores that can change them.
  enum Memory : unsigned { Integers = 1, Pointers = 2, Anything = 4, AllMemory = 7 };

  /// Of a variable that only its function's text changes, the value. Of any other, the address.
  struct Binding {
    Polynomial value;
    bool is_address = false;
  };

  struct Sighting {
    AccessKey key;
    Polynomial address;
    std::int64_t size;
    bool is_on_every_trip;
    std::size_t call;  ///< Among its loop's, if it is in a callee.
  };
  static constexpr std::size_t no_call = ~std::size_t{0};

  struct OpenLoop {
    std::vector<Sighting> sightings;
    std::map<AccessKey, Polynomial> rows;  ///< Where the accesses of the loops inside begin.
    std::vector<LoopCall> calls;
    bool knows_calls = true, is_in_test = false;
  };

  struct Activation {
    const clang::FunctionDecl* function;
    const Uses* uses;
    Polynomial self;
    std::size_t call = no_call;
    bool is_inlined = false;
    unsigned returns = 0;
    Polynomial result = {};
  };

  struct Switch {
    unsigned stretch;
    std::size_t first_assigned;
  };

  /// Where the code being evaluated stands.
  struct Context {
    unsigned stretch = 0;
    OpenLoop* loop = nullptr;  ///< Of the function itself.
    bool is_on_every_trip = false;
    bool is_in_loop_scope = true;  ///< It runs on that loop's thread, and in no scope inside the loop's.
    bool is_certain = true;        ///< False inside what is not understood.
  };

  // evaluate_statements.cpp
  void statement(const clang::Stmt* code);
  void contents(const clang::Stmt& code);
  void block(const clang::CompoundStmt& block);
  void declare(const clang::VarDecl& variable);
  void fix_lengths(clang::QualType type);
  void breakable(const clang::Stmt& code);
  void directive(const clang::OMPExecutableDirective& directive);
  /// Returns its value or, for a glvalue, its address.
  Polynomial full_expression(const clang::Expr* expression);
  bool depends_on_order(const clang::Expr* expression);
  unsigned new_stretch(unsigned dominator);
  /// Code that may not run.
  void sometimes(llvm::function_ref<void()> evaluate);
  /// Code of which just one arm runs.
  void choose(const clang::Stmt& first, const clang::Stmt& second,
              llvm::function_ref<void(const clang::Stmt&)> evaluate);
  /// Code in a stretch of its own, after which the outer one goes on if it can.
  void nested(unsigned dominator, llvm::function_ref<void()> evaluate);
  /// Control may leave here, or arrive here from anywhere.
  void jump();
  void label();
  void forget_all();

  // evaluate_loops.cpp
  void loop(const clang::Stmt& loop, const clang::OMPLoopBasedDirective* directive);
  void before_trips(const clang::Stmt& loop);
  void trip(const clang::Stmt& loop);
  void element_of_range(const clang::CXXForRangeStmt& loop);
  std::map<const clang::VarDecl*, Symbol> open_variables(const clang::Stmt& loop);
  unsigned memory_changed_in(const clang::Stmt& loop);
  Induction::Variable induction_of(const clang::VarDecl& variable, Symbol at_start, const clang::Stmt& loop);
  void close_loop(const clang::Stmt& loop, const clang::OMPLoopBasedDirective* directive, OpenLoop& open,
                  const Induction& induction);

  // evaluate_expressions.cpp
  /// The value of a prvalue, or the address of a glvalue.
  Polynomial evaluate(const clang::Expr* expression);
  Polynomial evaluate_node(const clang::Expr& expression);
  /// The value, whether or not it is a glvalue.
  Polynomial read(const clang::Expr* expression);
  /// Gives the lvalue a new value, and returns what the operator that does so gives.
  Polynomial update(const clang::Expr& whole, const clang::Expr* target, bool is_postfix,
                    llvm::function_ref<Polynomial(const Polynomial&)> next);
  Polynomial conversion(const clang::CastExpr& cast);
  Polynomial converted(const Polynomial& value, clang::QualType from, clang::QualType to);
  Polynomial unary(const clang::UnaryOperator& unary);
  Polynomial binary(const clang::BinaryOperator& binary);
  Polynomial arithmetic(clang::BinaryOperatorKind kind, const Polynomial& left, clang::QualType left_type,
                        const Polynomial& right, clang::QualType right_type);
  Polynomial member(const clang::MemberExpr& member);
  Polynomial element(const Polynomial& pointer, clang::QualType pointee, const Polynomial& index,
                     clang::QualType index_type);
  Polynomial not_understood(const clang::Expr& expression);
  void sight(const clang::Expr& expression, AccessKey key, const Polynomial& address);

  // evaluate_calls.cpp
  Polynomial call(const clang::CallExpr& call);
  Polynomial construction(const clang::CXXConstructExpr& construction);
  Polynomial iterator_operation(const clang::CXXOperatorCallExpr& call);
  bool can_enter(const clang::FunctionDecl* definition) const;
  Polynomial enter(const clang::FunctionDecl& definition, const Polynomial& self,
                   std::vector<Binding> arguments);
  Binding argument(const clang::Expr& argument, const clang::ParmVarDecl& parameter, bool is_only_read);
  /// For code that runs but is not evaluated here.
  void pass_over(const Effects& effects);

  // evaluate_variables.cpp
  Polynomial unknown() { return Polynomial::of_symbol(symbols_.fresh(symbols_.now())); }
  Polynomial opaque(std::uintptr_t what, const Polynomial& first, const Polynomial& second = {}) {
    return Polynomial::of_symbol(symbols_.result_of(what, first, second));
  }
  Polynomial opaque(const void* what, const Polynomial& first, const Polynomial& second = {}) {
    return opaque(reinterpret_cast<std::uintptr_t>(what), first, second);
  }
  bool is_tracked(const clang::VarDecl& variable) const;
  Binding binding_of(const clang::VarDecl& variable);
  /// The variable, if the lvalue names one whose binding is its value.
  const clang::VarDecl* tracked_in(const clang::Expr* lvalue);
  void bind(const clang::VarDecl& variable, Binding binding);
  void assign(const clang::VarDecl& variable, Polynomial value);
  void forget_assigned_since(std::size_t first);
  Polynomial load(const clang::Expr& lvalue, const Polynomial& address);
  Polynomial load(clang::QualType type, Memory kind, const Polynomial& address);
  unsigned changed_by_stores(TypeSet stores) const;
  unsigned changed_by_store_to(const clang::Expr& lvalue) const;
  void clobber(unsigned memory);

  const Unit& unit_;
  const Patterns& patterns_;
  EffectAnalysis& effects_;
  EscapeAnalysis& escapes_;

  Addresses found_;
  std::map<AccessKey, unsigned> times_seen_;
  std::map<Polynomial, unsigned> bases_;

  Symbols symbols_;
  llvm::DenseMap<const clang::VarDecl*, Binding> bindings_;
  std::vector<const clang::VarDecl*> assigned_;
  std::map<const clang::Expr*, Polynomial> lengths_;  ///< Of variable-length arrays.
  Symbols::Time forgotten_at_ = 0;    ///< The birth of the variables that have no binding yet.
  std::array<Polynomial, 3> memory_;  ///< For each kind, a symbol that changes with it.
  unsigned unsequenced_ = 0;          ///< The kinds that a call in this full expression changes at some time.

  std::deque<Activation> activations_;
  Context context_;
  unsigned jumps_ = 0, labels_ = 0;  ///< How many have been passed.
  unsigned skips_ = 0;               ///< Of the jumps that pass over code and leave the loop running.
  bool break_skips_ = false;         ///< A `break` here is one.
  const Switch* switch_ = nullptr;   ///< Null unless its labels can be reached only from its head.
  unsigned collapsed_loops_ = 0;     ///< How many of the next inner loops belong to a directive around them.
  std::size_t nodes_of_callees_ = 0;
};

/// What a reference is bound to, under any conversion to const and any std::forward.
const clang::Expr* referent_of(const clang::Expr* object, const Unit& unit);

}  // namespace opcount
