#include "table/ptx_program.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

namespace opcount::ptx {
namespace {

struct Rule {
  std::string_view name;
  Opcode opcode;
  unsigned arguments;
  std::string_view modes = {};    ///< One of these must be given.
  std::string_view ignored = {};  ///< Modifiers that change nothing where one thread runs at a time.
};

constexpr std::string_view memory_hints =
    "weak volatile relaxed acquire release acq_rel sc cta gl gpu sys global nc ca cg cs cv lu wb wt v2 v4";

constexpr Rule rules[] = {
    {"mov", Opcode::Move, 2},
    {"cvt", Opcode::Convert, 2},
    {"ld", Opcode::Load, 2, "", memory_hints},
    {"st", Opcode::Store, 2, "", memory_hints},
    {"add", Opcode::Add, 3, "", "rn"},
    {"sub", Opcode::Subtract, 3, "", "rn"},
    {"mul", Opcode::Multiply, 3, "", "rn lo"},
    {"mad", Opcode::MultiplyAdd, 4, "", "rn lo"},
    {"fma", Opcode::MultiplyAdd, 4, "", "rn"},
    {"and", Opcode::And, 3},
    {"or", Opcode::Or, 3},
    {"xor", Opcode::Xor, 3},
    {"shl", Opcode::ShiftLeft, 3},
    {"shr", Opcode::ShiftRight, 3},
    {"bfe", Opcode::ExtractBits, 4},
    {"setp", Opcode::Compare, 3, "eq ne lt le gt ge"},
    {"shfl", Opcode::Shuffle, 5, "up down bfly idx", "sync"},
    {"membar", Opcode::Fence, 0, "", memory_hints},
    {"fence", Opcode::Fence, 0, "", memory_hints},
    {"nanosleep", Opcode::Sleep, 1},
    {"trap", Opcode::Trap, 0},
};

constexpr std::pair<std::string_view, Special> specials[] = {
    {"laneid", Special::Lane},
    {"warpid", Special::Warp},
    {"lanemask_eq", Special::LanesEqual},
    {"lanemask_lt", Special::LanesBelow},
    {"lanemask_le", Special::LanesUpTo},
    {"lanemask_gt", Special::LanesAbove},
    {"lanemask_ge", Special::LanesFrom},
    {"smid", Special::Zero},
    {"clock", Special::Clock},
    {"clock64", Special::Clock},
    {"globaltimer", Special::Clock},
};

constexpr std::string_view blanks = " \t\r\n";

std::vector<std::string_view> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;) {
    words.push_back(text.substr(at, text.find_first_of(separators, at) - at));
    at += words.back().size();
  }
  return words;
}

bool is_among(std::string_view word, std::string_view list) {
  return std::ranges::count(words_of(list, " "), word) != 0;
}

std::optional<ValueType> type_named(std::string_view name) {
  if (name == "pred") return ValueType{'b', 8};
  if (!is_among(name, "b8 b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64")) return std::nullopt;
  return ValueType{name.front(), static_cast<unsigned>(std::stoul(std::string(name.substr(1))))};
}

class Reader {
 public:
  /// False if the statement is outside the subset.
  bool add(std::string_view statement, Program& program) {
    const auto take_word = [&] {
      statement.remove_prefix(std::min(statement.find_first_not_of(blanks), statement.size()));
      const std::string_view word = statement.substr(0, statement.find_first_of(blanks));
      statement.remove_prefix(word.size());
      return word;
    };
    std::string_view head = take_word();
    if (head == ".reg") {
      take_word();
      for (const std::string_view name : words_of(statement, ", \t\r\n"))
        registers_.try_emplace(name, Program::most_operands + registers_.size());
      return Program::most_operands + registers_.size() <= Program::most_registers;
    }
    Instruction instruction;
    if (head.starts_with('@')) {
      instruction.guard_is_negated = head.starts_with("@!");
      const auto guard = registers_.find(head.substr(instruction.guard_is_negated ? 2 : 1));
      if (guard == registers_.end()) return false;
      instruction.guard = guard->second;
      head = take_word();
    }
    if (!read_arguments(statement, instruction) || !read_opcode(head, instruction)) return false;
    program.instructions.push_back(std::move(instruction));
    return true;
  }

 private:
  static bool read_opcode(std::string_view head, Instruction& instruction) {
    const std::vector<std::string_view> parts = words_of(head, ".");
    const Rule* rule = std::ranges::find(rules, parts.empty() ? "" : parts.front(), &Rule::name);
    if (rule == std::end(rules) || rule->arguments != instruction.arguments.size()) return false;
    instruction.opcode = rule->opcode;
    bool has_type = false;
    for (std::size_t at = 1; at < parts.size(); ++at) {
      if (const std::optional<ValueType> type = type_named(parts[at])) {
        instruction.source_type = *type;
        if (!std::exchange(has_type, true)) instruction.type = *type;
      } else if (is_among(parts[at], rule->modes)) {
        instruction.mode = parts[at];
      } else if (!is_among(parts[at], rule->ignored)) {
        return false;
      }
    }
    const bool is_floating = instruction.type.letter == 'f' || instruction.source_type.letter == 'f';
    return instruction.mode.empty() == rule->modes.empty() &&
           !(rule->opcode == Opcode::Convert && is_floating);
  }

  bool read_arguments(std::string_view text, Instruction& instruction) const {
    std::size_t begin = 0;
    int depth = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
      if (at < text.size()) depth += (text[at] == '{') - (text[at] == '}');
      if (at < text.size() && (text[at] != ',' || depth > 0)) continue;
      const auto words = words_of(text.substr(begin, at - begin), "{}[],|+ \t\r\n");
      begin = at + 1;
      if (!words.empty()) instruction.arguments.emplace_back();
      for (const std::string_view word : words) {
        const std::optional<Operand> operand = operand_named(word);
        if (!operand) return false;
        instruction.arguments.back().push_back(*operand);
      }
    }
    return true;
  }

  std::optional<Operand> operand_named(std::string_view word) const {
    if (const auto found = registers_.find(word); found != registers_.end())
      return Operand{Operand::Kind::Register, found->second};
    const bool has_sign = word.starts_with('%');
    word.remove_prefix(std::min(word.find_first_not_of('%'), word.size()));
    for (const auto& [name, special] : specials)
      if (has_sign && word == name) return Operand{Operand::Kind::Special, static_cast<unsigned>(special)};
    // `0f` and `0d` introduce the bits of a floating constant.
    const bool is_bits = word.size() > 2 && word[0] == '0' && is_among(word.substr(1, 1), "f F d D");
    const std::string digits(word.substr(is_bits ? 2 : 0));
    char* end = nullptr;
    const std::uint64_t value = std::strtoull(digits.c_str(), &end, is_bits ? 16 : 0);
    if (digits.empty() || (*end != '\0' && *end != 'U') || (has_sign && value >= Program::most_operands))
      return std::nullopt;
    return Operand{has_sign ? Operand::Kind::Register : Operand::Kind::Constant, value};
  }

  std::map<std::string_view, unsigned> registers_;
};

}  // namespace

Program read(std::string_view text) {
  Program program;
  Reader reader;
  for (std::string_view statement : words_of(text, ";")) {
    // Braces before a statement open and close scopes.
    statement.remove_prefix(std::min(statement.find_first_not_of("{} \t\r\n"), statement.size()));
    if (statement.empty() || reader.add(statement, program)) continue;
    program.unsupported = statement;
    break;
  }
  return program;
}

}  // namespace opcount::ptx
