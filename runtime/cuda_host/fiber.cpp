#include "cuda_host/fiber.h"

#include <algorithm>

// A context holds the registers that a callee must keep, and then the address at which to go on. The
// processor predicts that `ret` goes back to the caller, so on x86-64 it is used only where both fibers
// called from one place.
asm(R"(
  .pushsection .text
  .p2align 4
  .globl opcount_switch_fiber
  .hidden opcount_switch_fiber
  .type opcount_switch_fiber, %function
opcount_switch_fiber:)"
#if defined(__x86_64__)
    R"(
  mov (%rsp), %rcx
  .irp register, rbp, rbx, r12, r13, r14, r15
  push %\register
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  pop %\register
  .endr
  mov %rdx, %rax
  cmp (%rsp), %rcx
  jne 1f
  ret
1:
  pop %rcx
  jmp *%rcx)"
#elif defined(__aarch64__)
    R"(
  stp x30, x30, [sp, -16]!
  .irp pair, "x19, x20", "x21, x22", "x23, x24", "x25, x26", "x27, x28", "x29, x30"
  stp \pair, [sp, -16]!
  .endr
  .irp pair, "d8, d9", "d10, d11", "d12, d13", "d14, d15"
  stp \pair, [sp, -16]!
  .endr
  mov x3, sp
  str x3, [x0]
  mov sp, x1
  .irp pair, "d14, d15", "d12, d13", "d10, d11", "d8, d9"
  ldp \pair, [sp], 16
  .endr
  .irp pair, "x29, x30", "x27, x28", "x25, x26", "x23, x24", "x21, x22", "x19, x20", "x3, x4"
  ldp \pair, [sp], 16
  .endr
  mov x0, x2
  ret x3)"
#else
#error "fibers are written for x86-64 and aarch64"
#endif
    R"(
  .size opcount_switch_fiber, . - opcount_switch_fiber
  .popsection)");

namespace opcount::runtime {

FiberContext make_fiber(void* top, void (*entry)()) {
#if defined(__x86_64__)
  constexpr int registers = 6;
#else
  constexpr int registers = 20;
#endif
  // The entry finds 0 for its return address, where an unwinder stops.
  auto* const end = reinterpret_cast<std::uintptr_t*>(reinterpret_cast<std::uintptr_t>(top) / 16 * 16);
  std::uintptr_t* const context = end - 2 - registers;
  std::fill(context, end, 0);
  context[registers] = reinterpret_cast<std::uintptr_t>(entry);
  return context;
}

}  // namespace opcount::runtime
