#include "scopes/frames.h"

#include "scopes/observer.h"
#include "scopes/tree.h"

namespace opcount::runtime {
namespace {

void pass_on(const Launch::Share& share, const Launch::Result& result) {
  if (share.host) {
    const Lock lock;
    return share.host->share_of(*share.rep)->hosted.push_back(result);
  }
  KernelSums& sums = own_tree->ledger.of(share.rep->kernel);
  ++sums.launches;
  sums.iterations += result.iterations;
  share.rep->iterations += result.iterations;
  sums.by_launch += result.size;
  share.rep->log.add_launch(*result.unit, result.loop, result.iterations, result.size);
  if (result.counts_for_loop) ++own_tree->ledger.launches_of(*result.unit, result.loop);
}

}  // namespace

void Gathering::add(const Touched& touched, const LocalArrays& arrays, Measurer& measurer) {
  const std::scoped_lock lock(mutex_);
  if (!sum()) sum_ = new Sum;
  Sum& all = *sum();
  measurer.add(touched.bytes, arrays, all.bytes);
  measurer.add(touched.lines, arrays, all.lines);
  all.arrays.insert(all.arrays.end(), arrays.begin(), arrays.end());
  put_in_order(all.arrays);
}

Rep::Rep(Kernel& kernel, Nesting nesting, int private_level)
    : kernel(kernel), nesting(nesting), private_level(private_level), log(own_tree->ledger.of(kernel)) {}

Rep::~Rep() {
  Ledger::Account& account = own_tree->ledger.of(kernel);
  log.stop_clock(account, nesting.depth == 1);
  account.add_size({iterations, flops_, bytes_loaded_, bytes_stored_}, 1);
  ++account.sized_reps;
  if (const Gathering::Sum* sum = gathering.sum()) measure(*sum, sum->arrays);
  log.complete(size_);
  if (!outlived) return;
  const Lock lock;
  kernel.notes.insert("a thread started inside a rep outlived it; all its work counts for that rep");
}

void Rep::add_work(const Work& work) {
  if (work.flops != 0) flops_ += work.flops;
  if (work.bytes_loaded != 0) bytes_loaded_ += work.bytes_loaded;
  if (work.bytes_stored != 0) bytes_stored_ += work.bytes_stored;
}

void Rep::measure(const Touched& touched, const LocalArrays& arrays) {
  KernelSums& sums = own_tree->ledger.of(kernel);
  size_ = own_tree->measurer.add_by_owner(touched.bytes, arrays, sums.arrays);
  sums.by_rep += size_;
  own_tree->measurer.add_by_line(touched.lines, arrays, sums.lines);
}

Launch::Launch(Unit& unit, unsigned index, std::vector<Share> shares, int patience)
    : unit(unit),
      index(index),
      loop(unit.table().loops[index]),
      shares(std::move(shares)),
      role(loop.role),
      patience(patience) {}

Launch::~Launch() {
  if (const Gathering::Sum* sum = gathering.sum()) measure(*sum, sum->arrays);
  for (const Share& share : shares) {
    if (role != LoopRole::Steps)
      pass_on(share, {&unit, index, &share == &shares.front(), iterations, share.size});
    else
      for (const Result& result : share.hosted) pass_on(share, result);
  }
}

void Launch::measure(const Touched& touched, const LocalArrays& arrays) {
  if (role == LoopRole::Steps) return;
  // The reps differ only in which local arrays count.
  for (Share& share : shares)
    share.size = &share != &shares.front() && arrays.empty()
                     ? shares.front().size
                     : own_tree->measurer.size_of(touched.bytes, arrays, share.rep->nesting);
}

Launch::Share* Launch::share_of(const Rep& rep) {
  for (Share& share : shares)
    if (share.rep.get() == &rep) return &share;
  return nullptr;
}

void Launch::become_steps() {
  if (role.exchange(LoopRole::Steps) == LoopRole::Steps) return;
  unit.loops[index].ran_as_steps.store(true, std::memory_order_relaxed);
  tell_observer(&Observer::became_steps, *this);
  if (!absorbed) return;
  const Lock lock;
  const Line line = unit.line_at(loop.place);
  for (const Share& share : shares)
    share.rep->kernel.notes.insert("launches are missing: the loop at " + line.file + ":" +
                                   std::to_string(line.number) +
                                   " proved a step loop late in its run; mark it `// opcount: steps`");
}

}  // namespace opcount::runtime
