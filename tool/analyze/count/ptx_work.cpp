#include "analyze/count/ptx_work.h"

#include <set>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "table/ptx_text.h"

namespace opcount {
namespace {

using ptx::is_among;
using ptx::Statement;

struct ValueType {
  std::string_view names;
  Type type;
  unsigned bytes, lanes = 1;
};

// There are no types narrower than int8 and fp16, so those stand for the narrower ones.
constexpr ValueType value_types[] = {
    {"b8 u8 s8 u4 s4 b1", Type::Int8, 1},
    {"b16 u16 s16", Type::Int16, 2},
    {"b32 u32 s32", Type::Int32, 4},
    {"b64 u64 s64", Type::Int64, 8},
    {"b128", Type::Int128, 16},
    {"f16 e4m3 e5m2 e3m2 e2m3 e2m1", Type::Fp16, 2},
    {"f16x2", Type::Fp16, 4, 2},
    {"bf16", Type::Bf16, 2},
    {"bf16x2", Type::Bf16, 4, 2},
    {"f32 tf32", Type::Fp32, 4},
    {"f64", Type::Fp64, 8},
};

constexpr std::pair<std::string_view, Op> operations[] = {
    {"add addc inc", Op::Add}, {"sub subc dec", Op::Sub},
    {"mul mul24", Op::Mult},   {"fma mad madc mad24", Op::Fma},
    {"div", Op::Div},          {"rem", Op::Rem},
    {"neg", Op::Neg},          {"abs", Op::Abs},
    {"min", Op::Min},          {"max", Op::Max},
    {"and", Op::BitAnd},       {"or", Op::BitOr},
    {"xor", Op::BitXor},       {"not", Op::BitNot},
    {"shl", Op::BitLsh},       {"shr", Op::BitRsh},
    {"sqrt", Op::Sqrt},        {"rsqrt", Op::Rsqrt},
    {"rcp", Op::Rcp},          {"sin", Op::Sin},
    {"cos", Op::Cos},          {"tanh", Op::Tanh},
    {"ex2", Op::Exp2},         {"lg2", Op::Log2},
};

struct Relation {
  std::string_view names, in_c;
  Op op;
};
constexpr Relation relations[] = {{"eq equ", "==", Op::Eq},   {"ne neu", "!=", Op::Ne},
                                  {"lt ltu lo", "<", Op::Lt}, {"le leu ls", "<=", Op::Le},
                                  {"gt gtu hi", ">", Op::Gt}, {"ge geu hs", ">=", Op::Ge}};

constexpr std::string_view free_opcodes =
    "reg pragma mov selp shfl vote match redux activemask elect prmt popc clz bfind brev bfe bfi cvta "
    "isspacep "
    "mapa movmatrix membar fence mbarrier nanosleep trap brkpt prefetch prefetchu createpolicy "
    "griddepcontrol "
    "setmaxnreg bra";
constexpr std::string_view free_modifiers =
    "pred commit_group wait_group wait_all mbarrier fence warp arrive prefetch";

std::vector<const ValueType*> types_of(const Statement& statement) {
  std::vector<const ValueType*> types;
  for (const std::string_view word : statement.opcode)
    for (const ValueType& each : value_types)
      if (is_among(word, each.names)) types.push_back(&each);
  return types;
}

std::optional<Op> op_named(std::string_view word) {
  for (const auto& [names, op] : operations)
    if (is_among(word, names)) return op;
  return std::nullopt;
}

const Relation* relation_of(const Statement& statement) {
  for (const Relation& each : relations)
    if (statement.opcode.size() > 1 && is_among(statement.opcode[1], each.names)) return &each;
  return nullptr;
}

/// The 4 of `.v4` or `.x4`, or 1.
unsigned repeats_of(const Statement& statement, char letter) {
  for (const unsigned count : {2, 4, 8})
    if (statement.has(letter + std::to_string(count))) return count;
  return 1;
}

/// The state spaces that it names, without their `::cta`.
ptx::Words spaces_of(const Statement& statement) {
  ptx::Words spaces;
  for (const std::string_view word : statement.opcode)
    if (const std::string_view space = word.substr(0, word.find(':'));
        is_among(space, "global shared local param const"))
      spaces.push_back(space);
  return spaces;
}

class Reader {
 public:
  explicit Reader(const std::vector<PtxOperand>& operands) : operands_(operands) {}

  PtxWork read(const Statement& statement) {
    work_ = {llvm::join(statement.opcode, ".")};
    const bool is_free =
        is_among(statement.opcode[0], free_opcodes) ||
        llvm::any_of(statement.opcode, [](std::string_view word) { return is_among(word, free_modifiers); });
    if (!is_free) work_.is_known = add(statement) && add_guard(statement);
    note_results(statement);
    return work_;
  }

 private:
  using Value = std::optional<CopiedExpression>;

  std::optional<unsigned> unchanged_operand(std::string_view word) const {
    const std::optional<unsigned> number = ptx::operand_number(word);
    return number && *number < operands_.size() && !written_.contains(word) ? number : std::nullopt;
  }

  std::optional<std::int64_t> constant(std::string_view word) const {
    const std::optional<unsigned> number = unchanged_operand(word);
    return number ? operands_[*number].constant : std::optional<std::int64_t>(ptx::constant_of(word));
  }

  /// A constant operand is copied too, as it may differ between instantiations.
  Value value(const Statement& statement, std::size_t argument) const {
    if (argument >= statement.arguments.size()) return std::nullopt;
    const std::string_view word = statement.arguments[argument].words.front();
    if (const auto number = unchanged_operand(word))
      return operands_[*number].range ? Value({"($)", {operands_[*number].range}}) : std::nullopt;
    return constant(word) ? Value(CopiedExpression{std::to_string(*constant(word))}) : std::nullopt;
  }

  bool add_guard(const Statement& statement) {
    if (statement.guard.empty()) return true;
    const auto found = predicates_.find(statement.guard);
    if (found == predicates_.end()) return false;
    work_.guard = CopiedExpression{statement.guard_is_negated ? "!" : ""} + found->second;
    return true;
  }

  /// Of a comparison of integers, or of a shuffle, which says whether its source lane is in range.
  Value predicate_of(const Statement& statement) const {
    const std::vector<const ValueType*> types = types_of(statement);
    if (!statement.guard.empty() || types.empty() || is_floating(types[0]->type)) return std::nullopt;
    const bool shuffles = statement.opcode[0] == "shfl" && statement.opcode.size() == 4;
    const Value first = value(statement, 1 + shuffles), second = value(statement, 2 + shuffles);
    if (!first || !second) return std::nullopt;
    if (shuffles)
      return CopiedExpression{"__opcount_has_source('" + std::string(statement.opcode[2].substr(0, 1)) +
                              "', "} +
             *first + CopiedExpression{", "} + *second + CopiedExpression{")"};
    const Relation* const relation = relation_of(statement);
    if (statement.opcode[0] != "setp" || !relation || statement.arguments.size() != 3 ||
        statement.arguments[0].words.size() != 1)
      return std::nullopt;
    const std::string cast = std::string(statement.opcode.back().starts_with('s') ? "(" : "(unsigned ") +
                             (types[0]->bytes == 8   ? "long long)"
                              : types[0]->bytes == 4 ? "int)"
                                                     : "short)");
    return CopiedExpression{"(" + cast} + *first +
           CopiedExpression{" " + std::string(relation->in_c) + " " + cast} + *second + CopiedExpression{")"};
  }

  void note_results(const Statement& statement) {
    if (statement.arguments.empty() || statement.arguments[0].is_address) return;
    const Value predicate = predicate_of(statement);
    for (const std::string_view word : statement.arguments[0].words) {
      written_.insert(word);
      predicates_.erase(word);
    }
    if (predicate) predicates_[statement.arguments[0].words.back()] = *predicate;
  }

  void count_access(Type type, AccessMode mode, unsigned elements, unsigned bytes) {
    const bool reads = mode == AccessMode::Read;
    work_.counts[operation(type, mode == AccessMode::Atomic ? Op::Atomic
                                 : reads                    ? Op::Load
                                                            : Op::Store)] += elements;
    if (mode != AccessMode::Atomic && bytes != 0)
      work_.counts[reads ? Quantity::BytesLoaded : Quantity::BytesStored] += bytes;
  }

  void add_bytes(const ptx::Argument& address, AccessMode mode, CopiedExpression size, std::uint64_t unit) {
    PtxWork::Bytes bytes{unchanged_operand(address.words[0]), 0, mode, std::move(size), unit};
    for (const std::string_view word : llvm::drop_begin(address.words)) {
      // An offset in an operand may differ between instantiations, which share one probe.
      if (const auto offset = ptx::constant_of(word))
        bytes.offset += static_cast<std::int64_t>(*offset);
      else
        bytes.operand.reset();
    }
    work_.bytes.push_back(std::move(bytes));
  }

  bool add_access(const Statement& statement, const ValueType& type, AccessMode mode) {
    const auto address = llvm::find_if(statement.arguments, [](const auto& each) { return each.is_address; });
    if (address == statement.arguments.end()) return false;
    const unsigned repeats = repeats_of(statement, 'v'), size = repeats * type.bytes;
    count_access(type.type, mode, repeats * type.lanes, size);
    for (const std::string_view word : statement.opcode)
      if (const auto op = op_named(word)) work_.counts[operation(type.type, *op)] += repeats * type.lanes;
    if (const ptx::Words spaces = spaces_of(statement); spaces.empty() || spaces[0] == "global")
      add_bytes(*address, mode, {std::to_string(size)}, size);
    return true;
  }

  /// `cp.async [to], [from], size`, and perhaps how much of that is read; the rest is filled with zeros.
  bool add_copy(const Statement& statement) {
    const ptx::Words spaces = spaces_of(statement);
    const bool is_bulk = statement.has("bulk"), has_hint = statement.has("L2::cache_hint");
    const std::size_t read_at = !is_bulk && statement.arguments.size() > 3U + has_hint ? 3 : 2;
    if (statement.has("tensor") || statement.has("reduce") || spaces.size() != 2 || !value(statement, 2) ||
        !value(statement, read_at))
      return false;
    const auto size_at = [&](std::size_t at) { return constant(statement.arguments[at].words[0]); };
    for (const AccessMode mode : {AccessMode::Write, AccessMode::Read}) {
      const bool reads = mode == AccessMode::Read;
      const std::size_t at = reads ? read_at : 2;
      count_access(Type::Record, mode, 1, size_at(at).value_or(0));
      if (!size_at(at))
        work_.varying[reads ? Quantity::BytesLoaded : Quantity::BytesStored] = *value(statement, at);
      // The address is aligned to the size of a plain copy, which is 16 at most.
      const auto unit = is_bulk ? std::nullopt : ptx::constant_of(statement.arguments[2].words[0]);
      if (spaces[reads] == "global")
        add_bytes(statement.arguments[reads], mode, *value(statement, at), unit.value_or(0));
    }
    return true;
  }

  /// Each thread counts its share of the warp's or the warp group's product.
  bool add_product(const Statement& statement, const std::vector<const ValueType*>& types) {
    const auto [m, n, k] = ptx::tile_of(statement);
    if (k == 0 || types.size() < 2) return false;
    // A `wmma.mma` of halves names only its accumulators' types.
    const Type input = statement.opcode[0] == "wmma" && types.size() == 2 ? Type::Fp16 : types[1]->type;
    // With this shape and type, each quarter of the warp computes a product of its own.
    const unsigned threads = statement.opcode[0] == "wgmma"            ? 128
                             : m == 8 && k == 4 && input == Type::Fp16 ? 8
                                                                       : 32;
    work_.counts[operation(input, Op::Fma)] = m * n * k / threads;
    return true;
  }

  bool add(const Statement& statement) {
    const std::string_view name = statement.opcode[0];
    const std::vector<const ValueType*> types = types_of(statement);
    if (name == "cp") return add_copy(statement);
    if (name == "bar" || name == "barrier") {
      work_.counts[Quantity::Barriers] = 1;
      return true;
    }
    if (types.empty()) return false;
    const ValueType& type = *types[0];
    if (name == "wgmma" || name == "mma" || (name == "wmma" && statement.has("mma")))
      return add_product(statement, types);
    if (is_among(name, "ld ldu")) return add_access(statement, type, AccessMode::Read);
    if (name == "st") return add_access(statement, type, AccessMode::Write);
    if (is_among(name, "atom red")) return add_access(statement, type, AccessMode::Atomic);
    if (is_among(name, "ldmatrix stmatrix") && statement.has("m8n8")) {
      const unsigned registers = repeats_of(statement, 'x');
      count_access(Type::Int16, name == "ldmatrix" ? AccessMode::Read : AccessMode::Write, 2 * registers,
                   4 * registers);
      return true;
    }
    if (name == "cvt" && types.size() == 2) {
      if (type.type != types[1]->type && (is_floating(type.type) || is_floating(types[1]->type)))
        work_.counts[operation(type.type, Op::Convert)] = type.lanes;
      return true;
    }
    const Relation* const relation = name == "setp" ? relation_of(statement) : nullptr;
    const std::optional<Op> op = relation ? relation->op : op_named(name);
    if (op) work_.counts[operation(type.type, *op)] = type.lanes;
    return op.has_value();
  }

  const std::vector<PtxOperand>& operands_;
  std::set<std::string_view> written_;
  std::map<std::string_view, CopiedExpression> predicates_;
  PtxWork work_;
};

}  // namespace

std::vector<PtxWork> work_of_ptx(std::string_view text, const std::vector<PtxOperand>& operands) {
  const std::vector<Statement> statements = ptx::statements_of(text);
  const bool branches = llvm::any_of(statements, [](const Statement& each) { return each.has("bra"); });
  std::vector<PtxWork> all;
  Reader reader(operands);
  for (const Statement& statement : statements) {
    PtxWork work = reader.read(statement);
    if (work.is_known && work.counts.empty()) continue;
    work.is_known &= !branches;
    all.push_back(std::move(work));
  }
  return all;
}

}  // namespace opcount
