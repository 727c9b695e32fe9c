#include "kernels/frames.h"

#include "counters/process.h"
#include "trace/hooks.h"

namespace opcount::runtime {

Rep::Rep(Kernel& kernel) : kernel(kernel) {
  ++kernel.reps;
  ++process().open_reps;
}

Rep::~Rep() {
  log.stop_clock();
  --process().open_reps;
  if (outlived)
    kernel.notes.insert("a thread started inside a rep outlived it; all its work counts for that rep");
  Footprint whole;
  for (auto& [line, footprint] : lines) {
    kernel.lines[line] += footprint.size();
    for (const Footprint::Page& page : footprint.pages()) whole.add(page);
    footprint.clear();
  }
  log.complete(whole);
  Blocks locals;
  for (const Block& array : local_arrays) locals.add(array);
  for (const Footprint::Page& page : whole.pages()) {
    FootprintSize size = page.size();
    kernel.by_rep += size;
    size -= locals.attribute(page, kernel.arrays);
    if (size.touched != 0) size -= process().blocks.attribute(page, kernel.arrays);
    if (size.touched != 0) kernel.arrays[Owner{}] += size;
  }
}

Launch::Launch(Unit& unit, unsigned loop, std::vector<Share> shares)
    : unit(unit), shares(std::move(shares)), role(unit.table().loops[loop].role), loop_(loop) {}

Launch::~Launch() {
  for (Share& share : shares) {
    if (role != LoopRole::Steps) {
      // A loop counts its launch once, however many kernels it serves.
      share.hosted = {{&share == &shares.front() ? &record() : nullptr, iterations, share.footprint.size(),
                       &unit, loop().place}};
    }
    for (const Result& result : share.hosted) {
      if (share.host) {
        share.host->share_of(*share.rep)->hosted.push_back(result);
        continue;
      }
      Kernel& kernel = share.rep->kernel;
      ++kernel.launches;
      kernel.iterations += result.iterations;
      kernel.by_launch += result.size;
      share.rep->log.add_launch(*result.unit, result.place, result.iterations, result.size);
      if (result.loop) ++result.loop->launches;
    }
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
    share.footprint.clear();
    if (!absorbed) continue;
    const Line line = unit.line_at(loop().place);
    share.rep->kernel.notes.insert("launches are missing: the loop at " + line.file + ":" +
                                   std::to_string(line.number) +
                                   " proved a step loop late in its run; mark it `// opcount: steps`");
  }
}

}  // namespace opcount::runtime
