// A thread's chunks -> its events.
#pragma once
#include <functional>

#include "trace/archive.h"
#include "trace/event.h"

namespace opcount::trace {

/// A rep's beginning is always the first event of a batch, and its end the last. Reps and launches that the
/// trace leaves open are ended. With an `alignment`, each block is moved to begin at a multiple of it.
void decode(Archive& archive, unsigned thread, std::uint64_t alignment,
            const std::function<void(std::span<Event>)>& take);

inline constexpr std::uint64_t largest_alignment = 4096;

}  // namespace opcount::trace
