#include "memory/accesses.h"

__thread __opcount_phases __opcount_phase;
__thread __opcount_offers __opcount_offered;
__thread __opcount_bits __opcount_offer_note, __opcount_bits_of_callee;

namespace opcount::runtime {
namespace {

[[gnu::noinline]] const __opcount_window* turn_of_closed_site(__opcount_unit* code, unsigned index,
                                                              __opcount_spot end, Address at, Address size) {
  static constinit thread_local __opcount_window ignoring __attribute__((tls_model("initial-exec"))) = {};
  const __opcount_window* window = &ignoring;
  if (runtime_depth > 0)
    ignoring.__next = end;
  else
    with_site(unit_of(code), index & ~__opcount_irregular_bit, [&](Site& site) {
      if (index & __opcount_irregular_bit) site.allow_packing();
      window = site.turn(end, {at, at + size});
    });
  return window;
}

}  // namespace

void record_access(Unit& unit, unsigned index, Range bytes) {
  if (is_recording()) with_site(unit, index, [&](Site& site) { site.add(bytes); });
}

}  // namespace opcount::runtime

using namespace opcount::runtime;

const __opcount_window* __opcount_turn(__opcount_unit* code, unsigned index, const __opcount_window* last,
                                       __opcount_spot end, Address at, Address size) {
  if (last && last->__site && runtime_depth == 0) [[likely]] {
    const Busy busy(*this_thread);
    if (!Process::frozen.load(std::memory_order_acquire))
      return static_cast<Site*>(last->__site)->turn(end, {at, at + size});
  }
  return turn_of_closed_site(code, index, end, at, size);
}

void __opcount_strided(__opcount_unit* code, unsigned index, Address first, Address stride,
                       __opcount_u64 count, Address size) {
  if (!is_recording()) return;
  with_site(unit_of(code), index,
            [&](Site& site) { site.add_strided(first, static_cast<std::ptrdiff_t>(stride), count, size); });
}
