// An interpreter: one long switch, whose every arm is short.
#include "../kernels/driver.h"

namespace {

enum Code : unsigned char { Load, Store, Constant, Add, Subtract, Multiply, Duplicate, Swap, SkipIfPositive };

struct Instruction {
  Code code;
  unsigned char operand;
};

// opcount: kernel stack_machine
[[gnu::noinline]] void execute(const Instruction* next, const Instruction* end, double* cells, double* top) {
  while (next < end) {
    const Instruction now = *next++;
    switch (now.code) {
      case Load: *++top = cells[now.operand]; break;
      case Store: cells[now.operand] = *top--; break;
      case Constant: *++top = now.operand / 512.0; break;
      case Add: top[-1] += top[0], --top; break;
      case Subtract: top[-1] -= top[0], --top; break;
      case Multiply: top[-1] *= top[0], --top; break;
      case Duplicate: top[1] = top[0], ++top; break;
      case Swap: {
        const double upper = top[0];
        top[0] = top[-1];
        top[-1] = upper;
        break;
      }
      case SkipIfPositive:
        if (*top-- > 0) next += now.operand;
        break;
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Size size = size_from(argc, argv, {100000, 2000});
  std::vector<Instruction> program;
  for (unsigned char cell = 0; static_cast<long>(program.size()) < size.elements; cell += 7) {
    const auto other = static_cast<unsigned char>(cell + 100);
    program.insert(program.end(), {{Load, cell},
                                   {Constant, other},
                                   {Multiply, 0},
                                   {Constant, cell},
                                   {Swap, 0},
                                   {Subtract, 0},
                                   {Duplicate, 0},
                                   {SkipIfPositive, 2},
                                   {Constant, 9},
                                   {Add, 0},
                                   {Store, other}});
  }
  std::vector<double> cells(256), stack(8);
  for (long rep = 0; rep < size.reps; ++rep)
    execute(program.data(), program.data() + program.size(), cells.data(), stack.data());
  print_result(size, cells);
}
