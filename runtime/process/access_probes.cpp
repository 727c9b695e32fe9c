// What the probes for accesses call when they cannot set flags themselves.
#include "process/process.h"
#include "shadow/runs.h"

using namespace opcount::runtime;

namespace {

/// A signal handler may find its thread inside the runtime.
template <class Change>
void change_shadow(Change change) {
  if (runtime_depth > 0 || !__opcount_shadow) return;
  const Busy busy(own_tree->busy);
  change(own_tree->shadow);
}

[[gnu::noinline]] void mark_row_slowly(const __opcount_unit& code, unsigned probe, Range row,
                                       unsigned place) {
  change_shadow([&](Shadow& shadow) { shadow.add_row(place, plane_of(code, probe), row); });
}

[[gnu::noinline]] void mark_rows_slowly(const __opcount_unit& code, unsigned probe, Address at, Address size,
                                        Address stride, std::uint64_t count) {
  change_shadow(
      [&](Shadow& shadow) { shadow.add(plane_of(code, probe), StridedInterval{at, size, stride, count}); });
}

}  // namespace

Address __opcount_miss(__opcount_unit* code, unsigned probe, Address at, Address size, Address) {
  __opcount_flag* flags = unused_flags();
  change_shadow([&](Shadow& shadow) { flags = shadow.miss(plane_of(*code, probe), {at, at + size}); });
  return reinterpret_cast<Address>(flags);
}

[[gnu::no_sanitize_thread]] void __opcount_mark_range(__opcount_unit* code, unsigned probe, Address at,
                                                      Address size) {
  if (!Shadow::try_to_add(__opcount_shadow, code->__keys[probe], probe % 4, at, size))
    mark_rows_slowly(*code, probe, at, size, 0, 1);
}

void __opcount_mark_row(__opcount_unit* code, unsigned probe, Address at, Address size, unsigned place) {
  if (own_tree->shadow.rows_at(place).is_resting()) return __opcount_mark_range(code, probe, at, size);
  mark_row_slowly(*code, probe, {at, at + size}, place);
}

[[gnu::no_sanitize_thread]] void __opcount_mark_rows(__opcount_unit* code, unsigned probe, Address at,
                                                     Address size, Address stride, __opcount_u64 count) {
  if (!Shadow::try_to_add(__opcount_shadow, code->__keys[probe], probe % 4, {at, size, stride, count}))
    mark_rows_slowly(*code, probe, at, size, stride, count);
}

void __opcount_mark_run(__opcount_unit* code, const __opcount_run* run, unsigned place) {
  change_shadow([&](Shadow& shadow) { add_run(shadow, *code, *run, place); });
}

void __opcount_mark_runs(__opcount_unit* code, unsigned first, unsigned end) {
  if (runtime_depth == 0 && __opcount_shadow) {
    Unit& unit = unit_of(code);
    Thread& thread = met_thread();
    const Busy busy(thread.busy);
    return thread.add_runs(unit, first, end);
  }
  void* counters = nullptr;
  __opcount_run* runs = nullptr;
  code->__locate(&counters, &runs);
  std::fill(runs + first, runs + end, __opcount_run{});
}
