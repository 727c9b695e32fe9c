// What a unit's code counts, as plain data. A function is a tree of nodes, each a piece of code that runs
// as a whole. A template's instantiations share one tree, and each adds a visit to the nodes that it has.
#pragma once
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "plan/advice.h"
#include "plan/gpu_probes.h"
#include "plan/modelled_call.h"
#include "plan/shortcuts.h"
#include "plan/source.h"
#include "table/table.h"

namespace opcount {

/// An `#if` branch: a file, and the directive that opens it.
using Branch = std::pair<unsigned, unsigned>;

/// Work that cannot be counted; see Table::Gap.
struct Gap {
  std::string reason, unless_symbol = {}, header = {}, note = {};
  std::optional<Branch> if_taken = {}, unless_taken = {};
  auto operator<=>(const Gap&) const = default;
};

struct Item {
  Where where;
  Quantity quantity{};
  const Gap* gap = nullptr;  ///< Instead of a quantity; one of Plan::gaps.

  bool operator==(const Item&) const = default;
  bool operator<(const Item& other) const {
    if (gap != other.gap && where == other.where) return gap && other.gap ? *gap < *other.gap : !gap;
    return std::tie(where, quantity) < std::tie(other.where, other.quantity);
  }
};

using Tally = std::map<Item, std::uint64_t>;

/// An access whose address a footprint needs. The form says what the tokens that it is keyed by are.
struct Access {
  enum class Form {
    Object,      ///< The accessed lvalue.
    ObjectAsIs,  ///< The same, of a type whose attributes a template would lose.
    Part,        ///< An lvalue that holds the bytes, such as a bit-field's struct.
    Pointer,     ///< A pointer to what holds them.
    Arrow,       ///< An object whose `operator->` gives that pointer.
    Member,      ///< A member of the implicit `this`.
    Element,     ///< The declaration of a range-for's variable.
    Made,        ///< A placement new.
  };

  /// Of a member of a union, which must go on aliasing the others.
  enum class Aliasing { None, Scalar, Record };

  Form form{};
  AccessMode mode{};
  Where where;
  std::uint64_t offset = 0, size = 0;  ///< Not for a whole object.
  std::uint64_t alignment = 0;         ///< Only as it is.
  Aliasing aliasing = Aliasing::None;
  bool keeps_text = false;  ///< It must stay outside any statement expression.

  bool is_of_pointee() const { return form == Form::Pointer || form == Form::Arrow || form == Form::Member; }
  auto operator<=>(const Access&) const = default;
};

/// Something that the user's compiler can name at a node, and that may tell its instantiations apart.
struct Feature {
  enum class Kind { Parameter, WrittenType, Expression };

  Kind kind{};
  std::string parameter;  ///< A template parameter, written as a type.
  TokenRange range = {};
  bool is_pack = false;
  bool is_name = false;  ///< Compilers may spell a name differently, so it is the last resort.
  auto operator<=>(const Feature&) const = default;
};

/// A type as template_probes.h sees it, roughly and in detail; none where that could differ or fail.
struct TypeKey {
  unsigned rough = none, detail = none;
};

struct Visit {
  using Callees = std::map<TokenRange, unsigned>;

  Tally tally;
  std::map<AccessKey, Access> accesses;
  std::map<Feature, std::vector<TypeKey>> features;  ///< A pack has a key for each element.
  /// By the block of a statement expression inside: what counts here, but runs only after that block.
  std::map<TokenRange, Tally> pending;
  Callees callees;                ///< How often it enters each body.
  bool may_be_cut_short = false;  ///< By an exception, an exit or a longjmp.
};

/// The block of GNU's `({ ... })`, if a jump may leave it.
struct JumpingBlock {
  unsigned opening = none;  ///< Its first probes go after this token.
  TokenRange result;        ///< The statement that gives its value, or else its closing brace.
};

/// A call to memcpy, memmove or memset.
struct BlockCopy {
  TokenRange callee;  ///< With the opening parenthesis.
  std::string name;
  Where where;
  bool is_launch = false;  ///< It stands for a standard algorithm's loop.
  auto operator<=>(const BlockCopy&) const = default;
};

struct ScalableLanes {
  unsigned bytes = 0;  ///< Of one.
  bool reduces = false, skips_vectors = false;
  bool operator==(const ScalableLanes&) const = default;
};

/// A call of an SVE intrinsic, whose active lanes only the run can tell.
struct ScalableCall {
  Where where;
  ScalableLanes lanes;
  std::vector<std::pair<Quantity, std::uint64_t>> amounts;  ///< For each lane.
  std::optional<AccessMode> mode;                           ///< If the lanes follow one another in memory,
  unsigned bytes = 0;                                       ///< where each takes this many.
  TokenRange opening = {}, predicate = {};                  ///< The opening is the name and the parenthesis.
  std::vector<TokenRange> arguments = {};
  bool differs = false;  ///< Between instantiations.
  bool operator==(const ScalableCall&) const = default;
};

struct Array {
  std::string name;  ///< As code after its declaration, or at the unit's end, can write it.
  Where where;
  bool is_static = false;
  bool jumped_over = false;
  unsigned declared_at = none;  ///< Its offset, at namespace scope.
  auto operator<=>(const Array&) const = default;
};

struct Loop {
  enum class Form { For, RangeFor, While, Do };
  struct Variable {
    std::string name;
    bool is_outer = false;  ///< It was declared before the loop,
    bool is_set = false;    ///< and the header ignores its earlier value.
  };

  Form form{};
  LoopRole role = LoopRole::Launch;
  Where where;
  TokenRange header;                ///< From `for` or `while` to `)`.
  std::vector<Variable> variables;  ///< Those that its step changes.
  std::string index;                ///< The variable, if it is an integer that the body can name.
  bool guarded = true;              ///< False where a scope cannot be put around it.
  bool body_escapes = false;        ///< A trip may end other than by reaching the end or `continue`.
  bool holds_loop = false;
  bool resweeps = false;             ///< See Table::Loop.
  bool nests_perfectly = false;      ///< Its body is just another loop.
  bool claims_independence = false;  ///< A pragma lets the compiler ignore dependences.
  bool counts_in_locals = true;      ///< It is innermost and must end, so its counts can wait until then.
  bool knows_calls = true;           ///< In every instantiation;
  std::vector<std::vector<LoopCall>> calls;  ///< and those of each.

  // OpenMP allows no probe in a header, so a copy of it runs before the loop where that is needed.
  bool is_canonical = false;
  bool collapses_next = false;
  unsigned clause_offset = none;  ///< Where its pragma can take a `private` clause, in the pragma's file.
  bool can_be_replayed = false;
  std::set<TokenRange> counting_operands;  ///< Of the header: they call code that counts.
};

/// A call that a closed kernel makes, or one of its callees. Functions are named by their bodies.
struct KernelCall {
  TokenRange caller;  ///< Empty for the kernel itself.
  TokenRange range, callee;
  bool runs_loop = false;
  auto operator<=>(const KernelCall&) const = default;
};

struct Node {
  /// How control gets here from the parent.
  enum class Entry {
    InLine,               ///< A statement that runs after the one before it.
    Body,                 ///< A statement that runs any number of times.
    Operand,              ///< An expression that runs any number of times.
    StatementExpression,  ///< The block of GNU's `({ ... })`.
    Replayed,             ///< An lvalue in `omp atomic`, probed in a copy before the pragma.
    Condition,            ///< Of a loop.
    Step,                 ///< Of a loop.
    Element,              ///< A range-for's variable, initialised on each trip.
  };
  enum class Kind { Plain, Block, SwitchBlock, Label, Continue, Once /* `do { } while (0)` */ };

  /// Of an arm of `if` or `?:`.
  struct Choice {
    TokenRange test;  ///< Empty if no probe can go around it.
    bool outcome;
  };

  Entry entry{};
  Kind kind = Kind::Plain;
  TokenRange range;
  TokenRange anchor;              ///< Of an expression: a part that runs once with it and can follow a comma.
  std::optional<Where> hit_line;  ///< Of a statement.
  unsigned hit_token = none;
  unsigned probes_after = none;  ///< In a block, if not its first token.

  bool leaves = false;   ///< It may end other than by reaching its end.
  bool entered = false;  ///< A jump may land inside.
  bool starts_thread = false;
  std::optional<bool>
      is_short_body;           ///< Of a loop or a function: it has no loop, and calls only what returns.
  bool once_per_team = false;  ///< A whole team passes it, and it counts as if one thread had.
  bool spawns_tasks = false, has_default_clause = false;
  bool may_allocate = false;
  /// Of an arm of `?:` that must not seem a constant: a parameter to name in it, or "" where a call will do.
  std::optional<std::string> unfolder;
  std::string kernel;  ///< The name of the kernel that it is.
  Where kernel_line;
  bool kernel_is_shared = false, kernel_is_global = false;
  bool reads_volatile = false, writes_volatile = false;  ///< Only where kernels run on the CPU.
  std::optional<bool> kernel_is_closed;                  ///< Its reps step only its own counters,
  std::set<KernelCall> kernel_calls;                     ///< and those of these callees.
  bool is_declaration = false;

  std::optional<Choice> choice;
  std::optional<Loop> loop;
  std::set<BlockCopy> block_copies;
  std::map<TokenRange, ModelledCall> modelled_calls;  ///< By their callees.
  std::map<TokenRange, ScalableCall> scalable_calls;
  std::set<GpuProbe> gpu_probes;
  std::map<TokenRange, JumpingBlock> jumping_blocks;  ///< Those that may cut its own operations short.
  std::set<Array> arrays, header_arrays;              ///< Named after it, and in its bodies.
  std::vector<Visit> visits;
  std::map<std::pair<TokenRange, Entry>, std::unique_ptr<Node>> children;

  Node& child(TokenRange at, Entry how);
  Node* child_by(Entry how) const;
  /// Whether it has operations of its own in some visit.
  bool counts() const;
  /// Whether every visit makes this access, and in the same way.
  bool is_uniform(AccessKey key, const Access& access) const;
};

struct Function {
  std::string name;
  Where where;
  auto operator<=>(const Function&) const = default;
};

/// How a function can be told to be inlined.
struct Inlining {
  unsigned token;           ///< An attribute can go before it or, in a lambda, after it.
  unsigned last_specifier;  ///< Of a lambda: GCC wants the attribute after `mutable` and its kin.
  bool is_lambda, is_inline;
};

/// A function's body, or an initialiser outside one.
struct Root {
  std::optional<Function> function;
  Node node;
  Shortcuts shortcuts;
  bool knows_callers = true;  ///< Of a function that runs a loop, in every instantiation:
  std::set<std::pair<TokenRange, TokenRange>> calls;  ///< the caller's body and the call.
  std::optional<Inlining> inlining;
  bool is_counted_by_callers = false;  ///< See counted_callees.h.
  bool can_be_preempted = false;  ///< It is taken for the only copy, which in a shared library it may not be.
};

/// Text around some tokens, or in their place.
struct Edit {
  TokenRange range;
  std::string before, after;
  bool is_statement = false;  ///< `before` goes ahead of any pragma that belongs to the first token.
  bool replaces = false;
};

/// Text to put at an offset, where there is no token of the parser's to hang it on.
struct Insertion {
  unsigned file, offset;
  std::string text;
  auto operator<=>(const Insertion&) const = default;
};

/// What a statement calls the heap blocks that it allocates; see runtime/shadow/block_names.h.
struct BlockNames {
  std::vector<std::string> names;
  bool renames = false;  ///< They are given after it has run, since a callee allocates or they are several.

  bool operator==(const BlockNames&) const = default;
};

struct Plan {
  std::map<TokenRange, Root> roots;
  std::set<Gap> gaps;
  std::vector<std::pair<Where, std::string>>
      omissions;           ///< Listed whether or not they ran, with these reasons.
  std::set<Array> arrays;  ///< At namespace scope.
  std::set<std::string> symbols, matched_patterns;
  std::set<TokenRange> setjmp_calls;
  std::set<TokenRange> untyped_kernels;  ///< Cast to `void*`. To call them, host mode must learn their types.
  std::set<TokenRange> constants;  ///< Integers that must be constant, though they call code that has probes.
  std::set<TokenRange> purity_attributes;  ///< `pure` and `const`, which a function that counts cannot keep.
  std::vector<Edit> wrapper_edits;         ///< For --wrap=all, outermost first.
  std::set<Insertion> insertions;
  std::vector<std::string> warnings;
  std::vector<Advice> advice;
  std::vector<StridedAccess> strides;
  /// By a token of the call: what the accessor loads and stores each time.
  std::map<unsigned, std::uint64_t> accessor_bytes;
  std::set<unsigned> tree_nodes;  ///< The opening braces of functions, and the keywords of loops.
  std::map<unsigned, BlockNames>
      block_names;  ///< By the first token of a statement or a member's initialiser.
};

}  // namespace opcount
