// Visits one function or initialiser, in one instantiation, and adds what it counts to the plan.
#pragma once
#include <optional>

#include "analyze/affine/addresses.h"
#include "analyze/count/wrapping.h"
#include "analyze/effects/library.h"
#include "analyze/escape/young_objects.h"
#include "analyze/types.h"
#include "llvm/Support/SaveAndRestore.h"

namespace opcount {

struct Analysis {
  const Unit& unit;
  const Patterns& patterns;
  EffectAnalysis& effects;
  EscapeAnalysis& escapes;
  Callers& callers;
  YoungObjects& young;
  Plan& plan;
};

class Walker {
 public:
  /// `owner` is the function whose code is visited, or null.
  Walker(const Analysis& analysis, const clang::FunctionDecl* owner, bool is_instantiation);

  void function();
  void omitted_function(const Omission& omission);
  /// Of a member, a parameter or a variable outside every function.
  void initialiser(const clang::Expr& value, bool is_constant);

 private:
  using Entry = Node::Entry;

  /// The ways, other than reaching its end, in which control may leave or enter a piece of code.
  struct Jumps {
    bool leaves = false, breaks = false, continues = false, has_label = false, has_case = false;
    Jumps& operator|=(const Jumps& other);
  };

  /// A visit to a node, while it is open.
  class Scope {
   public:
    Scope(Walker& walker, Node& node);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    Scope* outer() const { return outer_; }

    Node& node;
    Visit visit;
    Jumps jumps;
    std::map<TokenRange, unsigned> pack_accesses;
    /// An operator is counted before its operands are visited, but runs after them. These have yet to run.
    std::vector<std::pair<Item, std::uint64_t>> waiting;
    TokenRange result;  ///< Of a statement expression: see JumpingBlock.

   private:
    Walker& walker_;
    Scope* const outer_;
    const bool was_muted_;
  };

  // walker.cpp: recording
  Root& root(TokenRange range, Entry entry);
  void find_jumps_and_reps(const clang::Stmt& body);
  void member_initialisers(const clang::CXXConstructorDecl& constructor, Tally& unanchored);
  void note_callers(Root& root);
  /// `arm` is the child that runs when `test` has this outcome.
  void note_arm(TokenRange arm, Entry entry, const clang::Expr& test, bool outcome);
  void single_return(const clang::CompoundStmt& body);
  Where where(clang::SourceLocation location) const;
  void count(clang::SourceLocation location, Quantity quantity, std::uint64_t amount = 1);
  void count(clang::SourceLocation location, clang::QualType type, Op op);
  void gap(clang::SourceLocation location, Gap gap);
  void note_effects(const Effects& effects);
  void note_feature(const clang::Expr& expression);
  TokenRange anchor_in(const clang::Expr* expression, bool allow_constants) const;
  void note_body(Node& node, const clang::Stmt& body);
  void set_anchor(const clang::Expr* expression);
  /// Code that runs only sometimes: `walk` visits it.
  void operand(const clang::Expr& expression, llvm::function_ref<void()> walk, bool is_of_fold = false);

  // walk_statements.cpp
  Jumps statement(const clang::Stmt* statement, Entry entry);
  void contents(const clang::Stmt& statement);
  void block(const clang::CompoundStmt& block);
  void declarations(const clang::DeclStmt& statement);
  void variable(const clang::VarDecl& variable);
  void local_array(const clang::VarDecl& variable, Node& node, bool is_in_header);
  /// After its first token.
  bool may_begin_rep_in(TokenRange range) const;
  void note_combiners(const clang::OMPExecutableDirective& directive);
  void private_arrays(const clang::OMPExecutableDirective& directive);
  void variable_sizes(clang::QualType type);
  void mark_kernel(const std::string& name, Where line, const clang::Stmt& code);
  bool is_jumped_into(TokenRange range) const;

  // walk_loops.cpp
  void loop(const clang::Stmt& loop, const clang::OMPLoopBasedDirective* directive = nullptr,
            unsigned depth = 1);
  void describe(Loop& info, const clang::Stmt& loop);
  void header(const clang::Stmt& loop);
  void header_part(const clang::Stmt* part, Entry entry);
  void hidden_header(const clang::CXXForRangeStmt& loop);
  /// `variables` are its own and those of the loops that it is collapsed with.
  void canonical_header(Loop& info, const clang::Stmt& loop, llvm::ArrayRef<const clang::VarDecl*> variables);
  unsigned clause_offset_of(const clang::OMPLoopBasedDirective& directive, TokenRange header) const;
  void note_shortcuts(Loop& info, const clang::Stmt& loop);

  // walk_openmp.cpp
  void directive(const clang::OMPExecutableDirective& directive);
  void accelerator_construct(const clang::OpenACCConstructStmt& construct);
  bool tie(const clang::OMPUntiedClause& clause);
  void note_reduced_arrays(const clang::OMPExecutableDirective& directive);
  void atomic(const clang::OMPAtomicDirective& directive);
  bool is_atomic_target(const clang::Expr& expression) const;

  // walk_expressions.cpp
  void value(const clang::Expr* expression);
  void evaluate(const clang::Expr& expression);
  void ranges_of_elements(const clang::InitListExpr& list);
  void conversion(const clang::CastExpr& cast);
  void convert(clang::SourceLocation location, clang::QualType from, clang::QualType to);
  void unary(const clang::UnaryOperator& unary);
  void binary(const clang::BinaryOperator& binary);
  void arithmetic(clang::SourceLocation location, Op op, clang::QualType left, clang::QualType right,
                  clang::QualType result);
  void pointer_step(clang::SourceLocation location, Op op, clang::QualType pointer);
  void conditional(const clang::AbstractConditionalOperator& choice,
                   llvm::function_ref<void(const clang::Expr*)> arm);
  void keep_from_folding(const clang::AbstractConditionalOperator& choice);
  bool is_constant(const clang::Expr* expression) const;

  // walk_statement_expressions.cpp
  void statement_expression(const clang::CompoundStmt& body);
  /// The scopes whose operations wait for the statement expression that begins now.
  std::vector<Scope*> scopes_waiting_for(TokenRange block) const;
  /// The loop's test is derived from what precedes it, so it is pending in that part of the header too.
  void precede_test_of(const Node& loop);

  // walk_accesses.cpp
  /// An lvalue that is read or written, as `type` if that is not its own.
  void object(const clang::Expr* expression, AccessMode mode, clang::QualType type = {});
  void pointee(const clang::Expr* pointer, AccessMode mode, clang::QualType type);
  clang::SourceLocation location_of(const clang::Expr& expression) const;
  void unrecorded(clang::SourceLocation location, const std::string& what);
  bool is_access(const clang::Expr* expression) const;
  void count_access(clang::SourceLocation location, AccessMode mode, clang::QualType type);
  void probe(const clang::Expr& expression, AccessMode mode, std::uint64_t offset,
             std::optional<std::uint64_t> size);
  void probe_conversion(const clang::ImplicitCastExpr& conversion, const Access& access);
  void probe_bytes(const clang::Expr& holder, bool is_pointer, Access access, clang::SourceLocation location);
  void add_access(TokenRange range, const Access& access);
  void note_aliasing(const clang::Expr& object, Access& access) const;

  // walk_calls.cpp
  void call(const clang::CallExpr& call);
  void construction(const clang::CXXConstructExpr& construction);
  void read(const clang::Expr* argument);
  void unseen_construction(const clang::CXXConstructExpr& construction);
  void unseen_callee(const clang::Expr& call, const clang::FunctionDecl& callee,
                     llvm::ArrayRef<const clang::Expr*> arguments);

  // walk_models.cpp
  void modelled_call(const clang::CallExpr& call, const clang::FunctionDecl& callee, Model model);
  void math_call(const clang::CallExpr& call, const clang::FunctionDecl& callee, Op op);
  void complex_call(const clang::CallExpr& call, const clang::FunctionDecl& callee);
  void atomic_call(const clang::CallExpr& call, const clang::FunctionDecl& callee);
  void atomic_operation(clang::SourceLocation location, AtomicAction action, const clang::Expr* target,
                        clang::QualType type);
  void operator_object_call(clang::SourceLocation location, const clang::FunctionDecl& callee,
                            llvm::ArrayRef<const clang::Expr*> operands);

  // walk_intrinsics.cpp
  /// False unless it is all that such a macro expanded to.
  bool intrinsic_macro(const clang::Expr& expression);
  void intrinsic_call(const clang::CallExpr& call, const clang::FunctionDecl& callee);
  /// `call` is null for a macro.
  void intrinsic(llvm::StringRef name, clang::SourceLocation location,
                 llvm::ArrayRef<const clang::Expr*> arguments, const clang::CallExpr* call);
  void scalable_call(const clang::CallExpr& call, ScalableCall found);

  // walk_constants.cpp
  llvm::SmallVector<const clang::Stmt*> immediates_of(const clang::Stmt& node) const;
  void keep_pragmas_constant(const clang::Stmt& statement);
  void keep_operands_constant(const clang::Stmt& node);
  void keep_constant(const clang::Expr& operand, bool in_every_instantiation);

  // walk_libraries.cpp
  /// False unless a formula counts the call.
  bool routine_call(const clang::CallExpr& call);
  bool is_library_store(const clang::CXXNewExpr& creation) const;
  void library_store(const clang::CXXNewExpr& creation);

  // walk_cuda.cpp
  void cuda_call(const clang::CallExpr& call, const clang::FunctionDecl& callee,
                 llvm::ArrayRef<const clang::Expr*> operands);
  void cuda_construction(const clang::CXXConstructExpr& construction);
  void cuda_conversion(clang::SourceLocation location, const clang::Expr& operand, clang::QualType to,
                       unsigned operands = 1);
  void cuda_atomic_member(const clang::CallExpr& call, const clang::FunctionDecl& callee,
                          llvm::ArrayRef<const clang::Expr*> operands);
  void cuda_tile(const clang::CallExpr& call, const clang::FunctionDecl& callee);
  void cuda_copy(const clang::CallExpr& call, const clang::FunctionDecl& callee);

  // walk_ptx.cpp
  struct AssemblyOperand {
    const clang::Expr* expression;
    AccessMode mode;
  };
  void assembly(const clang::AsmStmt& statement);
  void emulated_ptx(const clang::CallExpr& call);
  void ptx(clang::SourceLocation location, llvm::StringRef text, llvm::ArrayRef<AssemblyOperand> operands);
  /// Empty unless evaluating it once more changes neither the program's state nor a count.
  TokenRange range_to_copy(const clang::Expr& operand);
  void add_gpu_probe(GpuProbe probe);

  const Unit& unit_;
  const Patterns& patterns_;
  EffectAnalysis& effects_;
  EscapeAnalysis& escapes_;
  Callers& callers_;
  YoungObjects& young_;
  Plan& plan_;
  const clang::FunctionDecl* const owner_;
  const bool is_instantiation_;
  std::optional<Function> function_;
  std::map<Feature, std::vector<TypeKey>> parameters_;
  Wrapping wrapping_;
  Addresses addresses_;
  std::map<AccessKey, Access> accesses_;  ///< Of the whole function.

  Scope* scope_ = nullptr;
  bool muted_ = false;                      ///< Nothing counts, but every node still gets its visit.
  std::vector<unsigned> may_begin_rep_at_;  ///< The tokens of such calls.
  bool has_computed_goto_ = false;
  std::vector<std::pair<unsigned, unsigned>> jumps_;  ///< From and to, as tokens.
  unsigned block_end_ = none;
  const clang::Expr* running_extremum_ = nullptr;
  llvm::SmallVector<const clang::VarDecl*> openmp_variables_;  ///< Of the OpenMP loops around what is walked.
  const clang::Expr* atomic_target_ = nullptr;  ///< Of the `omp atomic` being visited; it is counted already.
  const clang::Expr* deduces_type_from_ = nullptr;  ///< What a `decltype(auto)` is looking at.
  std::uint64_t part_offset_ = 0;  ///< For the next object: where in it the accessed part lies.
  llvm::DenseSet<const clang::Expr*> kept_constants_;
  mutable llvm::DenseMap<const clang::VarDecl*, bool> constants_;
};

/// Clang's tree keeps no expression for a `vector_size` attribute, so this reads the unit's tokens.
void keep_vector_sizes_constant(const Unit& unit, Plan& plan);

/// The object of a member call comes first, as it does for an operator.
llvm::SmallVector<const clang::Expr*> operands_of(const clang::CallExpr& call);
clang::SourceLocation location_of_call(const clang::CallExpr& call);

/// The operation of a built-in operator, or of the compound assignment that uses it.
std::optional<Op> op_of(clang::BinaryOperatorKind kind);
/// The same for a call of an overloaded operator.
std::optional<Op> op_of_operator(const clang::CXXOperatorCallExpr& call);

}  // namespace opcount
