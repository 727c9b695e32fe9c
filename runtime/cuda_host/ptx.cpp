// Runs inline PTX for the thread that reaches it.
#include <bit>
#include <cmath>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "cuda_host/block.h"
#include "table/ptx_program.h"

namespace opcount::ptx {
namespace {

using runtime::Place;
using Word = std::uint64_t;

Word truncated(Word value, unsigned bits) { return bits >= 64 ? value : value & ((Word{1} << bits) - 1); }

Word extended(Word value, ValueType type) {
  const unsigned spare = 64 - type.bits;
  return type.letter == 's' ? static_cast<std::int64_t>(value << spare) >> spare
                            : truncated(value, type.bits);
}

template <class Number>
bool holds(const std::string& relation, Number a, Number b) {
  if (relation == "eq") return a == b;
  if (relation == "ne") return a < b || a > b;
  return (relation[0] == 'l' ? a < b : a > b) || (relation[1] == 'e' && a == b);
}

template <class Real, class Bits>
Word real_result(const Instruction& instruction, Word x, Word y, Word z) {
  const auto real = [](Word bits) { return std::bit_cast<Real>(static_cast<Bits>(bits)); };
  const Real a = real(x), b = real(y);
  switch (instruction.opcode) {
    case Opcode::Add: return std::bit_cast<Bits>(a + b);
    case Opcode::Subtract: return std::bit_cast<Bits>(a - b);
    case Opcode::Multiply: return std::bit_cast<Bits>(a * b);
    case Opcode::MultiplyAdd: return std::bit_cast<Bits>(std::fma(a, b, real(z)));
    default: return holds(instruction.mode, a, b);
  }
}

Word result_of(const Instruction& instruction, Word x, Word y, Word z) {
  const ValueType type = instruction.type;
  if (type.letter == 'f')
    return type.bits == 32 ? real_result<float, std::uint32_t>(instruction, x, y, z)
                           : real_result<double, Word>(instruction, x, y, z);
  const Word a = extended(x, type), b = extended(y, type), shift = truncated(y, 32);
  const auto shifted_right = [&](Word by) {
    return type.letter == 's' ? static_cast<Word>(static_cast<std::int64_t>(a) >> std::min<Word>(by, 63))
                              : (by > 63 ? 0 : a >> by);
  };
  switch (instruction.opcode) {
    case Opcode::Add: return a + b;
    case Opcode::Subtract: return a - b;
    case Opcode::Multiply: return a * b;
    case Opcode::MultiplyAdd: return a * b + z;
    case Opcode::And: return a & b;
    case Opcode::Or: return a | b;
    case Opcode::Xor: return a ^ b;
    case Opcode::ShiftLeft: return shift > 63 ? 0 : a << shift;
    case Opcode::ShiftRight: return shifted_right(shift);
    case Opcode::ExtractBits: {
      const auto length = std::min(static_cast<unsigned>(z & 255), 64U);
      return length == 0 ? 0 : extended(shifted_right(y & 255), {type.letter, length});
    }
    default:
      return type.letter == 's' ? holds<std::int64_t>(instruction.mode, a, b) : holds(instruction.mode, a, b);
  }
}

class Machine {
 public:
  Machine(Place place, unsigned thread) : place_(place), thread_(thread), lane_(thread % 32) {}

  void run(const Instruction& instruction) {
    if (instruction.guard >= 0 && (registers[instruction.guard] != 0) == instruction.guard_is_negated) return;
    const auto& arguments = instruction.arguments;
    const auto source = [&](std::size_t at) {
      return at < arguments.size() ? get(arguments[at].front()) : 0;
    };
    switch (instruction.opcode) {
      case Opcode::Move: return move(instruction);
      case Opcode::Convert:
        return set(arguments[0][0], extended(source(1), instruction.source_type), instruction);
      case Opcode::Load:
      case Opcode::Store: return access(instruction);
      case Opcode::Shuffle: return shuffle(instruction, source(1), source(2), source(3), source(4));
      case Opcode::Fence: return;
      case Opcode::Sleep: return __opcount_cuda_yield(0, place_);
      case Opcode::Trap: runtime::fail_at(place_, "the kernel ran the instruction trap");
      default:
        return set(arguments[0][0], result_of(instruction, source(1), source(2), source(3)), instruction);
    }
  }

  std::array<Word, Program::most_registers> registers{};

 private:
  Word get(Operand operand) const {
    if (operand.kind == Operand::Kind::Register) return registers[operand.value];
    if (operand.kind == Operand::Kind::Constant) return operand.value;
    const Word own = Word{1} << lane_;
    switch (static_cast<Special>(operand.value)) {
      case Special::Lane: return lane_;
      case Special::Warp: return thread_ / 32;
      case Special::LanesEqual: return own;
      case Special::LanesBelow: return own - 1;
      case Special::LanesUpTo: return 2 * own - 1;
      case Special::LanesAbove: return ~(2 * own - 1);
      case Special::LanesFrom: return ~(own - 1);
      case Special::Clock: return __opcount_cuda_nanoseconds();
      default: return 0;
    }
  }

  void set(Operand target, Word value, const Instruction& instruction) {
    if (target.kind == Operand::Kind::Register) registers[target.value] = extended(value, instruction.type);
  }

  /// It also packs a vector into a word, and unpacks one.
  void move(const Instruction& instruction) {
    const auto &targets = instruction.arguments[0], &sources = instruction.arguments[1];
    const unsigned source_bits = instruction.type.bits / sources.size();
    const unsigned target_bits = instruction.type.bits / targets.size();
    Word whole = 0;
    for (unsigned at = 0; at < sources.size(); ++at)
      whole |= truncated(get(sources[at]), source_bits) << at * source_bits;
    for (unsigned at = 0; at < targets.size(); ++at)
      set(targets[at], truncated(whole >> at * target_bits, target_bits), instruction);
  }

  void access(const Instruction& instruction) {
    const bool loads = instruction.opcode == Opcode::Load;
    Word address = 0;
    for (const Operand part : instruction.arguments[loads ? 1 : 0]) address += get(part);
    const unsigned size = instruction.type.bits / 8;
    for (const Operand element : instruction.arguments[loads ? 0 : 1]) {
      Word value = loads ? 0 : get(element);
      void* const memory = reinterpret_cast<void*>(std::exchange(address, address + size));
      std::memcpy(loads ? &value : memory, loads ? memory : &value, size);
      if (loads) set(element, value, instruction);
    }
    if (loads) __opcount_cuda_yield(0, place_);
  }

  /// `bounds` holds the mask of a segment's lanes from bit 8 on, and below that the last lane to read.
  void shuffle(const Instruction& instruction, Word value, Word operand, Word bounds, Word mask) {
    const int by = operand & 31, segment = bounds >> 8 & 31, lane = lane_;
    const int first = lane & segment, limit = first | (bounds & 31 & ~segment);
    const std::string& mode = instruction.mode;
    const int source = mode == "up"     ? lane - by
                       : mode == "down" ? lane + by
                       : mode == "bfly" ? lane ^ by
                                        : first | (by & ~segment);
    const bool is_valid = mode == "up" ? source >= limit : source <= limit;
    const auto& targets = instruction.arguments[0];
    set(targets[0],
        __opcount_cuda_warp(__opcount_cuda_shuffle, mask, value, is_valid ? source : lane, place_),
        instruction);
    if (targets.size() > 1) set(targets[1], is_valid, instruction);
  }

  const Place place_;
  const unsigned thread_, lane_;
};

/// Only the running launch comes here, and each text is a string literal.
const Program& program_of(const char* text, Place place) {
  static auto& programs = *new std::unordered_map<const char*, Program>;
  const auto [entry, is_new] = programs.try_emplace(text);
  if (is_new) entry->second = read(text);
  if (!entry->second.unsupported.empty())
    runtime::fail_at(place, "--cuda=host does not support the PTX `" + entry->second.unsupported + "`");
  return entry->second;
}

}  // namespace
}  // namespace opcount::ptx

void __opcount_cuda_ptx(const char* text, __opcount_cuda_place place, const __opcount_ptx_operand* operands,
                        unsigned count) {
  using namespace opcount::ptx;
  const unsigned thread = opcount::runtime::running_thread(place);
  const Program& program = program_of(text, place);
  Machine machine(place, thread);
  count = std::min(count, Program::most_operands);
  for (unsigned at = 0; at < count; ++at) machine.registers[at] = operands[at].__bits;
  for (const Instruction& instruction : program.instructions) machine.run(instruction);
  for (unsigned at = 0; at < count; ++at)
    if (operands[at].__output)
      std::memcpy(operands[at].__output, &machine.registers[at],
                  std::min<std::size_t>(operands[at].__size, sizeof(Word)));
}
