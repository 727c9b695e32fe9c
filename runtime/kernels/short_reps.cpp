#include "kernels/short_reps.h"

#include <algorithm>
#include <utility>

#include "kernels/closed_kernels.h"
#include "kernels/scopes.h"
#include "memory/accesses.h"

namespace opcount::runtime {
namespace {

constexpr std::size_t most_shapes = 64;

/// Changes with all that decides whose a byte is.
std::uint64_t current_layout() {
  return process().blocks.version() + process().stacks_version.load(std::memory_order_relaxed);
}

bool contains(Range outer, Range inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

}  // namespace

void ShortReps::Pattern::settle() {
  if (repeats == 0) return;
  kernel->by_launch += by_launch * repeats;
  kernel->by_rep += by_rep.whole * repeats;
  by_rep.add_to_sums(std::exchange(repeats, 0));
}

void ShortReps::settle() {
  for (auto& [mark, pattern] : patterns_) pattern.settle();
}

/// `how` says whether it was done; if not, it is called again with the lock.
template <class Change>
void ShortReps::change(Thread& thread, Change how) {
  if (const Busy busy(thread); !Process::frozen.load(std::memory_order_acquire) && how(/*has_lock=*/false))
    return;
  const Entry entry;
  how(/*has_lock=*/true);
}

unsigned ShortReps::begin(Thread& thread, Unit& unit, unsigned kernel) {
  if (!latest_ || latest_->first != std::pair(&unit, kernel)) {
    const auto found = patterns_.find({&unit, kernel});
    latest_ = found == patterns_.end() ? nullptr : &*found;
  }
  if (!latest_ || layout_ != current_layout()) {
    Entry entry;
    entry.thread();
    latest_ = &*patterns_.try_emplace({&unit, kernel}).first;
    latest_->second.kernel = &kernel_of(unit, kernel);
    local_arrays_ = live_local_arrays(thread);
    layout_ = current_layout();
  }
  open_ = &latest_->second;
  __opcount_wanted = __opcount_all_loops;
  return rep_scope;
}

unsigned ShortReps::begin_launch(Thread& thread, LoopRecord& loop) {
  if (thread.has_open_sites()) end_stretch(thread);
  loop_ = &loop;
  __opcount_wanted = __opcount_team_loops;
  return launch_scope;
}

void ShortReps::end_stretch(Thread& thread) {
  change(thread, [&](bool has_lock) {
    if (stretch_count_ == stretches_.size()) {
      if (!has_lock) return false;
      fold_stretches();
    }
    Stretch& stretch = stretches_[stretch_count_++];
    stretch.loop = loop_;
    stretch.touches.clear();
    stretch.touches.swap(thread.close_sites());
    return true;
  });
}

void ShortReps::end(Thread& thread, unsigned scope) {
  if (thread.has_open_sites()) end_stretch(thread);
  loop_ = nullptr;
  __opcount_wanted = __opcount_all_loops;
  if (scope == launch_scope) return;
  if (stretch_count_ != 0) {
    change(thread, [&](bool has_lock) {
      if (has_lock) return measure(), true;
      return repeats() && ++open_->repeats != 0;
    });
  }
  stretch_count_ = 0;
  open_ = nullptr;
  __opcount_wanted = __opcount_no_loops;
}

bool ShortReps::repeats() const {
  if (has_folded_ || open_->layout != layout_ || layout_ != current_layout()) return false;
  const std::vector<Shape>& shapes = open_->shapes;
  std::array<Address, most_shapes> distances;
  std::size_t next = 0;
  for (std::size_t stretch = 0; stretch < stretch_count_; ++stretch) {
    if (!stretches_[stretch].touches.bitmaps().empty()) return false;
    for (Piece piece : stretches_[stretch].touches.pieces()) {
      if (next == shapes.size()) return false;
      const Shape& shape = shapes[next];
      const Range span = piece.span();
      const Address distance = distances[next++] =
          std::exchange(piece.first, shape.piece.first) - shape.piece.first;
      if (piece != shape.piece || stretch != shape.stretch ||
          (stretches_[stretch].loop != nullptr) != shape.is_in_launch ||
          distance != distances[shape.leader] || !contains(shape.home, span))
        return false;
    }
  }
  return next != 0 && next == shapes.size();
}

void ShortReps::fold_stretches() {
  for (Stretch& stretch : std::span(stretches_).first(std::exchange(stretch_count_, 0))) {
    add_counted(stretch.touches, local_arrays_, of_rep_, /*by_line=*/true);
    if (stretch.loop) {
      add_counted(stretch.touches, local_arrays_, of_launch_, /*by_line=*/false);
      by_launch_ += stretch.loop->measurer.size_of(of_launch_);
      of_launch_.clear();
    }
    stretch.touches.clear();
  }
  has_folded_ = true;
}

void ShortReps::measure() {
  Pattern& pattern = *open_;
  pattern.settle();
  learn_shapes();
  fold_stretches();
  has_folded_ = false;
  pattern.by_launch = std::exchange(by_launch_, {});
  pattern.by_rep =
      pattern.kernel->measurer.break_down(of_rep_, local_arrays_, process().blocks, *pattern.kernel);
  of_rep_.clear();
  pattern.repeats = 1;
  pattern.settle();
}

void ShortReps::learn_shapes() {
  std::vector<Shape>& shapes = open_->shapes;
  shapes.clear();
  open_->layout = layout_;
  if (has_folded_ || layout_ != current_layout()) return;
  bool may_move = true;
  for (std::size_t stretch = 0; stretch < stretch_count_; ++stretch) {
    const auto& [loop, touches] = stretches_[stretch];
    if (!touches.bitmaps().empty() || shapes.size() + touches.pieces().size() > most_shapes)
      return shapes.clear();
    for (const Piece& piece : touches.pieces()) {
      const Range span = piece.span();
      const auto array = std::ranges::find_if(local_arrays_, [&](const Block& block) {
        return block.range.begin < span.end && span.begin < block.range.end;
      });
      Range home = array != local_arrays_.end() ? array->range : process().blocks.around(span.begin).range;
      may_move &= contains(home, span);
      if (array == local_arrays_.end() && process().stack_in(home)) home = span;
      const std::size_t leader = std::ranges::find(shapes, home, &Shape::home) - shapes.begin();
      shapes.push_back({piece, stretch, loop != nullptr, home, leader});
    }
  }
  if (may_move) return;
  for (Shape& shape : shapes) shape.home = shape.piece.span();
}

}  // namespace opcount::runtime

using namespace opcount::runtime;

unsigned __opcount_begin_short_rep(__opcount_unit* code, unsigned index) {
  if (runtime_depth > 0 || !this_thread) return 0;
  return this_thread->short_reps.begin(*this_thread, unit_of(code), index);
}
