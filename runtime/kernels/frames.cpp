#include "kernels/frames.h"

#include <algorithm>

#include "counters/process.h"
#include "trace/hooks.h"

namespace opcount::runtime {
namespace {

void pass_on(const Launch::Share& share, const Launch::Result& result) {
  if (share.host) return share.host->share_of(*share.rep)->hosted.push_back(result);
  Kernel& kernel = share.rep->kernel;
  ++kernel.launches;
  kernel.iterations += result.iterations;
  kernel.by_launch += result.size;
  share.rep->log.add_launch(*result.unit, result.place, result.iterations, result.size);
  if (result.loop) ++result.loop->launches;
}

/// Calls `visit` for the ranges around a stack, and in it, that can be part of the rep's footprint.
template <class Visit>
void for_each_counted(const Range& stack, std::span<const Block> local_arrays, Visit visit) {
  visit(Range{0, stack.begin});
  visit(Range{stack.end, ~Address{0}});
  for (const Block& array : local_arrays)
    if (array.range.begin < stack.end && stack.begin < array.range.end) visit(array.range);
}

void add_piece(const Piece& piece, std::span<const Block> local_arrays, Touches& target) {
  const Range span = piece.span();
  const Range* stack = process().stack_in(span);
  if (!stack) return target.add(piece);
  // Two distant rows may lie on either side of a stack, or in different ones.
  if (piece.count > 1 && (span.begin < stack->begin || span.end > stack->end)) {
    for (std::uint64_t row = 0; row < piece.count; ++row)
      add_piece({piece.row(row).begin, piece.length, 0, 1, piece.line, piece.mode}, local_arrays, target);
    return;
  }
  for_each_counted(*stack, local_arrays, [&](Range limits) {
    if (limits.begin <= span.begin && span.end <= limits.end) return target.add(piece);
    for (std::uint64_t row = 0; row < piece.count && span.begin < limits.end && limits.begin < span.end;
         ++row) {
      const Address begin = std::max(piece.row(row).begin, limits.begin),
                    end = std::min(piece.row(row).end, limits.end);
      if (begin < end) target.add({begin, end - begin, 0, 1, piece.line, piece.mode});
    }
  });
}

}  // namespace

void add_counted(const Touches& touches, std::span<const Block> local_arrays, Touches& target, bool by_line) {
  for (Piece piece : touches.pieces()) {
    if (!by_line) piece.line = 0;
    add_piece(piece, local_arrays, target);
  }
  for (const auto& [line, bitmaps] : touches.bitmaps()) {
    Footprint& bits = target.scattered(by_line ? line : 0);
    for (const Page& page : bitmaps.pages()) {
      if (const Range* stack = process().stack_in(page.range()))
        for_each_counted(*stack, local_arrays, [&](Range limits) { bits.add_within(page, limits); });
      else
        bits.add(page);
    }
  }
}

void add_touches(const Touches& touches, const std::vector<Frame>& frames) {
  for (const Frame& frame : frames) {
    if (frame.rep) {
      add_counted(touches, frame.rep->local_arrays, frame.rep->touches, /*by_line=*/true);
    } else if (frame.launch->role != LoopRole::Steps) {
      for (Launch::Share& share : frame.launch->shares)
        add_counted(touches, share.rep->local_arrays, share.touches, /*by_line=*/false);
    }
  }
}

Rep::Rep(Kernel& kernel) : kernel(kernel) {
  ++kernel.reps;
  ++process().open_reps;
}

Rep::~Rep() {
  log.stop_clock();
  --process().open_reps;
  if (outlived)
    kernel.notes.insert("a thread started inside a rep outlived it; all its work counts for that rep");
  const Parts& parts = kernel.measurer.break_down(touches, local_arrays, process().blocks, kernel);
  parts.add_to_sums(1);
  kernel.by_rep += parts.whole;
  log.complete(parts.whole);
  if (process().open_reps == 0) process().blocks.remove_released();
}

Launch::Launch(Unit& unit, unsigned loop, std::vector<Share> shares)
    : unit(unit), shares(std::move(shares)), role(unit.table().loops[loop].role), loop_(loop) {}

Launch::~Launch() {
  for (Share& share : shares) {
    if (role == LoopRole::Steps) {
      for (const Result& result : share.hosted) pass_on(share, result);
      continue;
    }
    // A loop counts its launch once, however many kernels it serves.
    pass_on(share, {&share == &shares.front() ? &record() : nullptr, iterations,
                    record().measurer.size_of(share.touches), &unit, loop().place});
  }
}

Launch::Share* Launch::share_of(const Rep& rep) {
  for (Share& share : shares)
    if (share.rep.get() == &rep) return &share;
  return nullptr;
}

void Launch::become_steps() {
  role = LoopRole::Steps;
  record().ran_as_steps = true;
  trace::became_steps(*this);
  for (Share& share : shares) {
    share.touches.clear();
    if (!absorbed) continue;
    const Line line = unit.line_at(loop().place);
    share.rep->kernel.notes.insert("launches are missing: the loop at " + line.file + ":" +
                                   std::to_string(line.number) +
                                   " proved a step loop late in its run; mark it `// opcount: steps`");
  }
}

}  // namespace opcount::runtime
