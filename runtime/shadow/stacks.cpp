#include "shadow/stacks.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <span>

#include "base/old_glibc.h"

namespace opcount::runtime {

namespace {

constexpr unsigned most_in_a_function = 64;

}  // namespace

void Stack::add(const LocalArray& array) {
  if (array.block.range.empty()) return;
  const unsigned count = size();
  LocalArray* arrays = arrays_.load(std::memory_order_relaxed);
  // An array without a scope of its own comes here again on each trip of a loop, and stays when another has
  // taken its place.
  LocalArray* displaced = nullptr;
  for (LocalArray& other : std::span(arrays, count).last(std::min(count, most_in_a_function))) {
    if (other.block == array.block) return void(other.declared = array.declared);
    if (other.block.range.overlaps(array.block.range)) other.block.range = {};
    if (other.block.range.empty() && other.block.owner == array.block.owner) displaced = &other;
  }
  if (displaced) return void(*displaced = array);
  if (count == capacity_) {
    capacity_ = 2 * capacity_ + 16;
    std::copy_n(arrays, count, buffers_.emplace_back(std::make_unique<LocalArray[]>(capacity_)).get());
    arrays_ = arrays = buffers_.back().get();
  }
  arrays[count] = array;
  size_.store(count + 1, std::memory_order_release);
}

void Stack::drop_abandoned() {
  const auto here = reinterpret_cast<Address>(__builtin_frame_address(0));
  const LocalArray* const arrays = arrays_.load(std::memory_order_relaxed);
  while (size() != 0 && here < range.end && Range{range.begin, here}.contains(arrays[size() - 1].block.range))
    shrink_to(size() - 1);
}

void Stack::limit_depth(unsigned depth) {
  LocalArray* const arrays = arrays_.load(std::memory_order_relaxed);
  for (LocalArray& array : std::span(arrays, size()).last(std::min(size(), most_in_a_function)))
    if (array.declared.depth > depth) array.declared.depth = depth;
}

// An entry that changes under a reader is of an array whose life begins or ends, which it cannot be using.
[[gnu::no_sanitize_thread]] void Stack::find_arrays(Range limits, Nesting rep, LocalArrays& found) const {
  const unsigned count = size_.load(std::memory_order_acquire);
  const volatile LocalArray* const arrays = arrays_.load(std::memory_order_acquire);
  for (unsigned at = 0; at < count; ++at) {
    const volatile Block& block = arrays[at].block;
    const Range range{block.range.begin, block.range.end};
    if (!range.overlaps(limits)) continue;
    const volatile Nesting& declared = arrays[at].declared;
    const LocalArray array{{range, {Owner::Kind::Local, block.owner.unit, block.owner.index}},
                           {declared.outermost, declared.depth}};
    if (array.precedes(rep)) found.push_back(array);
  }
}

void Stacks::add(std::shared_ptr<const Stack> stack) {
  const auto next = std::ranges::upper_bound(all_, stack->range.begin, {},
                                             [](const auto& each) { return each->range.begin; });
  all_.insert(next, std::move(stack));
  ++version;
}

void Stacks::remove(const Stack& stack) {
  std::erase_if(all_, [&](const auto& each) { return each.get() == &stack; });
  ++version;
}

Range stack_of(pthread_t thread) {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  std::size_t size = 0;
  if (pthread_getattr_np(thread, &attributes) != 0) return {};
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  Range stack{reinterpret_cast<Address>(lowest), reinterpret_cast<Address>(lowest) + size};
  // With no limit on its size, the main stack is reported to reach down to the heap, which grows into it.
  constexpr Address largest = Address{1} << 36;
  if (size > largest) stack.begin = stack.end - largest;
  // Above the main stack lie the arguments and the environment, in its last page or not as chance has it.
  constexpr Address largest_arguments = 16 << 20;
  const Address highest = getauxval(AT_EXECFN);
  if (pthread_equal(thread, pthread_self()) && gettid() == getpid() &&
      highest - stack.end < largest_arguments)
    stack.end = highest;
  return stack;
}

}  // namespace opcount::runtime
