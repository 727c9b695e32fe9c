#include "trace/recording.h"

#include <algorithm>
#include <utility>

#include "base/destination.h"
#include "scopes/observer.h"
#include "trace/hooks.h"

namespace opcount::trace {

using namespace runtime;
using Kind = Definition::Kind;
namespace fs = std::filesystem;

constinit thread_local Timeline* own_timeline = nullptr;

namespace {

/// What a forked child keeps.
struct Program {
  std::map<const Unit*, const __opcount_traced*> units;
  unsigned points = 0;
  bool forked = false;
};

Program* program = nullptr;
Recording* current = nullptr;

/// Beside the counts, unless those go to a device or a pipe.
fs::path trace_path(bool forked) {
  const ProcessName name = own_name(forked);
  fs::path counts = starting_folder() / output_path(output_pattern(), name);
  std::error_code missing;
  if (fs::is_other(counts, missing) || counts.string().starts_with("/dev/std"))
    counts = starting_folder() / output_path(default_output, name);
  return trace_beside(counts);
}

Definition placed(Kind kind, std::string name, Unit& unit, unsigned place, std::uint64_t detail) {
  const Line line = unit.line_at(place);
  return {kind, std::move(name), line.file, line.number, detail};
}

class Tracer : public Observer {
  void entered_frame(const ScopeTree& thread) override { recording().enter(thread, thread.depth()); }
  void leaving_frame(const ScopeTree& thread) override {
    if (current) current->leave(thread);
  }
  void became_steps(const Launch& launch) override {
    if (current) current->became_steps(launch);
  }
  void paused(const ScopeTree& thread) override { recording().pause(thread, 1); }
  void resumed(const ScopeTree& thread) override { recording().pause(thread, -1); }
  void thread_ended(const ScopeTree& thread) override {
    if (current) current->forget(thread);
  }
  // The parent's other threads may have been copied in the middle of a change. Leak all that they used.
  void forked(const ScopeTree* survivor) override {
    current = nullptr;
    own_timeline = nullptr;
    program->forked = true;
    for (std::size_t depth = 1; survivor && depth <= survivor->depth(); ++depth)
      recording().enter(*survivor, depth);
  }
  void wrapper_accessed(unsigned position, std::uint64_t at, std::uint64_t size) override {
    wrapper_access(position, at, size);
  }
  void wrapper_operated(unsigned position, Quantity quantity, unsigned kinds,
                        const __opcount_u64* operands) override {
    wrapper_operation(position, quantity, kinds, operands);
  }
};

}  // namespace

Recording& recording() {
  if (!current) current = new Recording(program->forked);
  return *current;
}

Recording::Recording(bool forked)
    : selection_(selection_from_environment(process().warnings)),
      file_(trace_path(forked), selection_.file_bytes) {
  for (const std::string& setting : selection_.settings)
    file_.define({Kind::Note, "only the reps that " + setting + " selects were recorded"});
}

Timeline& Recording::timeline_of(const ScopeTree& thread) {
  return timelines_.try_emplace(&thread, file_, thread.number).first->second;
}

Recording::Known Recording::meet(const Frame& frame) {
  if (frame.launch) {
    return {frame.launch, define_loop(frame.launch->unit, frame.launch->index), ++launches_};
  }
  const auto [entry, is_new] = kernels_.try_emplace(&frame.rep->kernel);
  KnownKernel& known = entry->second;
  if (is_new) {
    const Kernel& kernel = frame.rep->kernel;
    if (selection_.selects(kernel.name))
      known.definition = file_.define({Kind::Kernel, kernel.name, kernel.line.file, kernel.line.number});
  }
  const bool selected = selection_.reps.contains(++known.reps) && known.definition != none;
  has_reps_ |= selected;
  return {frame.rep, known.definition, selected ? known.reps : 0};
}

void Recording::enter(const ScopeTree& thread, std::size_t depth) {
  const Frame& frame = thread.scopes()[depth - 1];
  Timeline& timeline = timeline_of(thread);
  if (!file_.takes_events() || (frame.launch && timeline.open_frames.empty())) return;
  if (timeline.abandoned) return note("a thread that ran on after the trace was saved is missing from it");
  // Each rep has its own idea of which local arrays count.
  if (frame.rep) layout_changed();

  // An entry's weak pointer keeps its key from being another frame's address.
  if (frames_.size() > frames_before_sweep_) {
    std::erase_if(frames_, [](const auto& entry) { return entry.second.frame.expired(); });
    frames_before_sweep_ = 2 * frames_.size() + 16;
  }
  const auto [entry, is_first] = frames_.try_emplace(frame.identity());
  Known& known = entry->second;
  if (is_first) known = meet(frame);
  if (known.number == 0) return;

  timeline.reserve();
  const std::uint64_t previous = std::exchange(frame.rep ? timeline.rep : timeline.launch, known.number);
  timeline.put(frame.rep ? Code::BeginRep : Code::BeginLaunch, known.definition,
               zigzag(known.number - previous), is_first, time_passed(timeline));
  timeline.open_frames.push_back(depth);
  publish(timeline);
}

void Recording::leave(const ScopeTree& thread) {
  Timeline& timeline = timeline_of(thread);
  if (timeline.abandoned || timeline.open_frames.empty()) return;
  if (thread.scopes().back().rep) layout_changed();
  if (timeline.open_frames.back() == thread.depth()) end_frame(timeline);
}

void Recording::end_frame(Timeline& timeline) {
  timeline.put(Code::End, time_passed(timeline));
  timeline.open_frames.pop_back();
  publish(timeline);
}

std::uint64_t Recording::time_passed(Timeline& timeline) const {
  const std::uint64_t now = nanoseconds_now() - start_;
  return now - std::exchange(timeline.time, now);
}

void Recording::publish(Timeline& timeline) const {
  timeline.recording =
      !timeline.open_frames.empty() && timeline.pauses == 0 && !timeline.abandoned && file_.takes_events();
}

void Recording::became_steps(const Launch& launch) {
  if (const auto found = frames_.find(&launch); found != frames_.end())
    file_.define({.kind = Kind::Steps, .detail = found->second.number});
}

void Recording::pause(const ScopeTree& thread, int change) {
  Timeline& timeline = timeline_of(thread);
  timeline.pauses += change;
  publish(timeline);
}

void Recording::forget(const ScopeTree& thread) {
  const auto found = timelines_.find(&thread);
  if (found == timelines_.end()) return;
  if (!found->second.abandoned) found->second.flush();
  if (own_timeline == &found->second) own_timeline = nullptr;
  timelines_.erase(found);
}

void Recording::note(const std::string& text) {
  if (process().warnings.insert(text).second) file_.define({Kind::Note, text});
}

void Recording::save(bool complete) {
  for (auto& [thread, timeline] : timelines_) {
    if (timeline.abandoned) continue;
    if (thread == own_tree)
      while (!timeline.open_frames.empty()) end_frame(timeline);
    // Nothing may be put for a thread that could be in the middle of an event.
    timeline.abandoned = !timeline.open_frames.empty();
    publish(timeline);
    timeline.flush();
  }
  const auto is_untraced = [](const auto& unit) {
    return unit->index() != 0 && !program->units.contains(unit.get());
  };
  if (std::ranges::any_of(units().all, is_untraced))
    note("some units were not instrumented at --level=trace; their accesses are not in the trace");
  if (!has_reps_ && !program->forked)
    note(kernels_.empty() ? "the trace is empty: it follows kernels, and none ran. Mark one with "
                            "`// opcount: kernel NAME`, or give --kernel=main"
                          : "the trace is empty: OPCOUNT_TRACE_KERNELS and OPCOUNT_TRACE_REPS select no rep");
  file_.end(complete ? Ending::Complete : Ending::Signal);
  if (const std::string trouble = file_.trouble(); !trouble.empty()) process().warnings.insert(trouble);
}

unsigned Recording::define_point(const __opcount_traced& traced, unsigned point) {
  Unit& unit = unit_of(traced.__unit);
  const unsigned sites = unit.table().sites.size();
  return point < sites ? define_site(unit, point, traced.__labels[point]) : define_loop(unit, point - sites);
}

unsigned Recording::define_wrapper_site(unsigned position) {
  return define_site(units().of_wrappers(), position, "");
}

unsigned Recording::define_site(Unit& unit, unsigned index, const char* label) {
  const Table::Site site = unit.table().sites[index];
  const auto [entry, is_new] = sites_.try_emplace({&unit, index});
  if (is_new)
    entry->second =
        file_.define(placed(Kind::Site, label, unit, site.place, static_cast<unsigned>(site.mode)));
  return entry->second;
}

unsigned Recording::define_operation(unsigned position, Quantity quantity) {
  const auto [entry, is_new] = operations_.try_emplace(position);
  if (!is_new) return entry->second;
  const std::string name =
      std::string(name_of(type_of(quantity))) + "." + std::string(name_of(op_of(quantity)));
  return entry->second = file_.define(placed(Kind::Operation, name, units().of_wrappers(), position, 0));
}

unsigned Recording::define_loop(Unit& unit, unsigned index) {
  if (const auto found = loops_.find({&unit, index}); found != loops_.end()) return found->second;
  const Table::Loop& loop = unit.table().loops[index];
  const auto traced = program->units.find(&unit);
  const unsigned point = unit.table().sites.size() + index;
  const bool has_label = traced != program->units.end() && point < traced->second->__points;
  const std::string_view label = has_label ? traced->second->__labels[point] : "";
  // The loops of a perfect nest follow one another in the table, and share the innermost's counter.
  const unsigned inner = loop.iterations != loop.trips ? 1 + define_loop(unit, index + 1) : 0;
  const bool is_collapsed = label.starts_with(collapsed_mark);
  return loops_[{&unit, index}] =
             file_.define(placed(is_collapsed ? Kind::Collapsed : Kind::Loop,
                                 std::string(label.substr(is_collapsed ? 1 : 0)), unit, loop.place, inner));
}

unsigned Recording::define_memory(Space space, const Owner& owner) {
  const auto [entry, is_new] = memories_.try_emplace({space, owner});
  if (!is_new) return entry->second;
  const auto detail = static_cast<unsigned>(space);
  if (!owner.unit || owner.index == none)
    return entry->second = file_.define({.kind = Kind::Memory, .detail = detail});
  const Table::Named named = owner.kind == Owner::Kind::Heap ? Table::Named{"", owner.index}
                                                             : owner.unit->table().arrays[owner.index];
  return entry->second = file_.define(placed(Kind::Memory, named.name, *owner.unit, named.place, detail));
}

bool is_on() { return program != nullptr; }

void save(bool complete) {
  if (program) recording().save(complete);
}

}  // namespace opcount::trace

void __opcount_trace_unit(__opcount_traced* traced) {
  using namespace opcount::trace;
  const Entry entry;
  if (traced->__first != __OPCOUNT_UNNUMBERED) return;
  if (!program) {
    __atomic_store_n(&__opcount_reps_are_watched, 1, __ATOMIC_RELAXED);
    program = new Program;
    observer = new Tracer;
  }
  program->units[&unit_of(traced->__unit)] = traced;
  traced->__first = std::exchange(program->points, program->points + traced->__points);
}
