// The text of an `asm` statement -> instructions. The tool reads it too, to refuse early what cannot run.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opcount::ptx {

enum class Opcode {
  Move,
  Convert,
  Load,
  Store,
  Add,
  Subtract,
  Multiply,
  MultiplyAdd,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  ExtractBits,
  Compare,
  Shuffle,
  Fence,
  Sleep,
  Trap
};

enum class Special { Lane, Warp, LanesEqual, LanesBelow, LanesUpTo, LanesAbove, LanesFrom, Zero, Clock };

struct Operand {
  enum class Kind { Register, Constant, Special };
  Kind kind;
  std::uint64_t value;  ///< A register's number (`%0` is 0), the constant, or a Special.
};

struct ValueType {
  char letter = 'b';  ///< 'b', 'u', 's' or 'f'.
  unsigned bits = 32;
};

struct Instruction {
  Opcode opcode{};
  ValueType type, source_type;  ///< They differ only in a conversion.
  std::string mode;             ///< Of a comparison or a shuffle: "ne", "up".
  int guard = -1;               ///< A predicate's register.
  bool guard_is_negated = false;
  /// Each is one operand, a vector `{a, b}`, a pair `d|p`, or an address and its offset.
  std::vector<std::vector<Operand>> arguments;
};

struct Program {
  static constexpr unsigned most_operands = 16, most_registers = 32;

  std::vector<Instruction> instructions;
  std::string unsupported;  ///< The first statement that could not be read, if any.
};

Program read(std::string_view text);

}  // namespace opcount::ptx
