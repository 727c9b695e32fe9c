// What the rest of the runtime tells the trace. These need the process lock unless they say otherwise, and do
// nothing in a program without a unit at --level=trace.
#pragma once
#include <atomic>
#include <cstdint>

#include "opcount/abi.h"
#include "table/quantity.h"

namespace opcount::runtime {
class Launch;
class Thread;
}  // namespace opcount::runtime

namespace opcount::trace {

bool is_on();

/// After a frame is pushed, and before one is popped.
void entered_frame(const runtime::Thread& thread);
void leaving_frame(const runtime::Thread& thread);
void became_steps(const runtime::Launch& launch);

/// Around code whose operations count nothing.
void pause(const runtime::Thread& thread);
void resume(const runtime::Thread& thread);

/// Without the lock: what a wrapper type did, by its position in the wrappers' unit. There are three
/// operands.
void wrapper_access(unsigned position, std::uint64_t at, std::uint64_t size);
void wrapper_operation(unsigned position, Quantity quantity, unsigned kinds, const __opcount_u64* operands);

void forget(const runtime::Thread& thread);
/// In a forked child, which writes a trace of its own.
void start_from_zero();
/// Writes all that is recorded, and adds its warnings to the process's. Before the open frames are ended.
void save(bool complete);

/// Changes whenever an address may have got another owner: with the blocks, but also with each rep, thread
/// and GPU launch. Needs no lock.
inline constinit std::atomic<std::uint64_t> layout_version = 1;
inline void layout_changed() { layout_version.fetch_add(1, std::memory_order_relaxed); }

}  // namespace opcount::trace
