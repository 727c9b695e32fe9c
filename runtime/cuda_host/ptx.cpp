// Runs inline PTX for the thread that reaches it.
#include <bit>
#include <cmath>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "cuda_host/crew.h"
#include "cuda_host/tensor_cores.h"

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

double function_value(const std::string& name, double x) {
  // For double, these two would need glibc 2.29.
  if (name == "ex2" || name == "lg2") return static_cast<double>(name == "ex2" ? exp2l(x) : log2l(x));
  if (name == "sin" || name == "cos") return name == "sin" ? std::sin(x) : std::cos(x);
  if (name == "tanh") return std::tanh(x);
  return name == "sqrt" ? std::sqrt(x) : 1 / (name == "rcp" ? x : std::sqrt(x));
}

template <class Real, class Bits>
Word real_result(Opcode opcode, const Instruction& instruction, Word x, Word y, Word z) {
  const auto real = [](Word bits) { return std::bit_cast<Real>(static_cast<Bits>(bits)); };
  const Real a = real(x), b = real(y);
  switch (opcode) {
    case Opcode::Add: return std::bit_cast<Bits>(a + b);
    case Opcode::Subtract: return std::bit_cast<Bits>(a - b);
    case Opcode::Multiply: return std::bit_cast<Bits>(a * b);
    case Opcode::MultiplyAdd: return std::bit_cast<Bits>(std::fma(a, b, real(z)));
    case Opcode::Minimum: return std::bit_cast<Bits>(std::fmin(a, b));
    case Opcode::Maximum: return std::bit_cast<Bits>(std::fmax(a, b));
    case Opcode::Function: return std::bit_cast<Bits>(static_cast<Real>(function_value(instruction.mode, a)));
    default: return holds(instruction.mode, a, b);
  }
}

Word result_of(Opcode opcode, const Instruction& instruction, Word x, Word y, Word z) {
  const ValueType type = instruction.type();
  if (type.letter == 'f')
    return type.bits == 32 ? real_result<float, std::uint32_t>(opcode, instruction, x, y, z)
                           : real_result<double, Word>(opcode, instruction, x, y, z);
  const Word a = extended(x, type), b = extended(y, type), shift = truncated(y, 32);
  const auto shifted_right = [&](Word by) {
    return type.letter == 's' ? static_cast<Word>(static_cast<std::int64_t>(a) >> std::min<Word>(by, 63))
                              : (by > 63 ? 0 : a >> by);
  };
  const bool is_less =
      type.letter == 's' ? static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b) : a < b;
  switch (opcode) {
    case Opcode::Add: return a + b;
    case Opcode::Subtract: return a - b;
    case Opcode::Multiply: return a * b;
    case Opcode::MultiplyAdd: return a * b + z;
    case Opcode::Minimum: return is_less ? a : b;
    case Opcode::Maximum: return is_less ? b : a;
    case Opcode::Increment: return a >= b ? 0 : a + 1;
    case Opcode::Decrement: return a == 0 || a > b ? b : a - 1;
    case Opcode::Exchange: return b;
    case Opcode::SwapIfEqual: return a == b ? z : a;
    case Opcode::Not: return type.bits == 8 ? a == 0 : ~a;
    case Opcode::FindBit: return static_cast<Word>(std::bit_width(a)) - 1;
    case Opcode::SumOfDifferences:
      for (unsigned at = 0; at < 32; at += 8)
        z += std::abs(static_cast<int>(a >> at & 255) - static_cast<int>(b >> at & 255));
      return z;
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

/// The 64 bits of an `mbarrier`. Its phase serves as the state that an arrival returns.
struct Barrier {
  std::uint16_t expected, pending;
  std::uint32_t phase;
};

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
      case Opcode::Select: return set(arguments[0][0], source(source(3) != 0 ? 1 : 2), instruction);
      case Opcode::Convert:
        return set(arguments[0][0], extended(source(1), instruction.types.back()), instruction);
      case Opcode::ConvertAddress:
        return set(arguments[0][0], __opcount_cuda_to_shared(reinterpret_cast<void*>(source(1))),
                   instruction);
      case Opcode::Atomic: return update(instruction, source(2), source(3));
      case Opcode::Copy: return copy(instruction, source(2), source(arguments.size() - 1));
      case Opcode::Barrier: return barrier(instruction, arguments.size() > 2 ? source(2) : 1);
      case Opcode::Product: return multiply_matrices(instruction, registers.data(), place_);
      case Opcode::LoadMatrices:
        return load_matrices(instruction, registers.data(), address(arguments[1], instruction.is_shared),
                             place_);
      case Opcode::Load:
      case Opcode::Store: return access(instruction);
      case Opcode::Shuffle: return shuffle(instruction, source(1), source(2), source(3), source(4));
      case Opcode::Ballot:
        return set(arguments[0][0],
                   __opcount_cuda_warp(__opcount_cuda_ballot, source(2), source(1), 0, place_), instruction);
      case Opcode::Nothing: return;
      case Opcode::Fence: return __opcount_cuda_take_turn();
      case Opcode::Sleep: return __opcount_cuda_yield(0, place_);
      case Opcode::Trap: runtime::fail_at(place_, "the kernel ran the instruction trap");
      default:
        return set(arguments[0][0],
                   result_of(instruction.opcode, instruction, source(1), source(2), source(3)), instruction);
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
    if (target.kind == Operand::Kind::Register) registers[target.value] = extended(value, instruction.type());
  }

  /// It also packs a vector into a word, and unpacks one.
  void move(const Instruction& instruction) {
    const auto &targets = instruction.arguments[0], &sources = instruction.arguments[1];
    const unsigned source_bits = instruction.type().bits / sources.size();
    const unsigned target_bits = instruction.type().bits / targets.size();
    Word whole = 0;
    for (unsigned at = 0; at < sources.size(); ++at)
      whole |= truncated(get(sources[at]), source_bits) << at * source_bits;
    for (unsigned at = 0; at < targets.size(); ++at)
      set(targets[at], truncated(whole >> at * target_bits, target_bits), instruction);
  }

  char* address(const std::vector<Operand>& parts, bool is_shared) const {
    Word sum = 0;
    for (const Operand part : parts) sum += get(part);
    return static_cast<char*>(is_shared ? __opcount_cuda_from_shared(sum) : reinterpret_cast<void*>(sum));
  }

  void access(const Instruction& instruction) {
    if (instruction.is_strong) __opcount_cuda_take_turn();
    const bool loads = instruction.opcode == Opcode::Load;
    char* memory = address(instruction.arguments[loads ? 1 : 0], instruction.is_shared);
    const unsigned size = instruction.type().bits / 8;
    for (const Operand element : instruction.arguments[loads ? 0 : 1]) {
      Word value = loads ? 0 : get(element);
      loads ? std::memcpy(&value, memory, size) : std::memcpy(memory, &value, size);
      if (loads) set(element, value, instruction);
      memory += size;
    }
    if (loads && instruction.is_strong) __opcount_cuda_yield(0, place_);
  }

  /// One that changes nothing may be part of a wait for another thread.
  void update(const Instruction& instruction, Word first, Word second) {
    __opcount_cuda_take_turn();
    char* const memory = address(instruction.arguments[1], instruction.is_shared);
    const unsigned size = instruction.type().bits / 8;
    Word old = 0;
    std::memcpy(&old, memory, size);
    const Word value = result_of(instruction.update, instruction, old, first, second);
    std::memcpy(memory, &value, size);
    set(instruction.arguments[0][0], old, instruction);
    if (std::memcmp(&old, &value, size) == 0) __opcount_cuda_yield(0, place_);
  }

  void copy(const Instruction& instruction, unsigned size, unsigned read) {
    char* const target = address(instruction.arguments[0], /*is_shared=*/true);
    std::memset(target, 0, size);
    if (read != 0)
      std::memcpy(target, address(instruction.arguments[1], /*is_shared=*/false), std::min(read, size));
  }

  void barrier(const Instruction& instruction, unsigned operand) {
    auto& state = *reinterpret_cast<Barrier*>(address(instruction.arguments[1], instruction.is_shared));
    const Operand result = instruction.arguments[0][0];
    if (instruction.mode == "init") {
      state = {static_cast<std::uint16_t>(operand), static_cast<std::uint16_t>(operand), 0};
    } else if (instruction.mode == "test_wait" || instruction.mode == "parity") {
      const auto has_passed = [&] { return ((state.phase ^ operand) & 1) != 0; };
      if (!has_passed()) runtime::running_block(place_).at(place_).yield(false);
      set(result, has_passed(), instruction);
    } else {
      set(result, state.phase, instruction);
      if (instruction.mode == "arrive_drop") state.expected -= operand;
      if ((state.pending -= operand) == 0) state = {state.expected, state.expected, state.phase + 1};
      runtime::running_block(place_).note_progress();
    }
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

/// Each text is a string literal.
const Program& program_of(const char* text, Place place) {
  thread_local std::unordered_map<const char*, Program> programs;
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
  const unsigned thread = opcount::runtime::running_block(place).running();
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
