#include "output/lifecycle.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdlib>

#include "base/destination.h"
#include "hooks/hooks.h"
#include "opcount/events.h"
#include "output/abi_versions.h"
#include "output/json.h"
#include "output/signals.h"
#include "output/traffic.h"
#include "scopes/events.h"
#include "trace/hooks.h"

extern "C" [[gnu::weak, gnu::visibility("default")]] void* __asan_get_current_fake_stack();

namespace opcount::runtime {
namespace {

struct Run {
  pid_t pid = 0;
  bool forked = false;
  bool exiting = false;
  bool has_ops_units = false, has_bytes_units = false;
};

Run& run() { return immortal<Run>(); }

class JsonWriter : public Logger {
 public:
  JsonWriter() : Logger(End) {}

  void on_run_ended(const Snapshot& snapshot, bool complete) override {
    const ProcessName name = own_name(run().forked);
    if (!name.forked && name.rank.number.value_or(0) == 0)
      for (const std::string& warning : snapshot.warnings) say(warning);
    write_output(starting_folder() / output_path(output_pattern(), name),
                 to_json_text(snapshot, complete, name.rank.number));
  }
};

[[gnu::constructor]] void start() {
  run().pid = getpid();
  CallPath::is_timing = std::getenv("OPCOUNT_TIME_TREE") != nullptr;
  Entry().thread();
  pthread_atfork([] { Lock::hold(); }, [] { Lock::release(); },
                 [] {
                   run().pid = getpid();
                   run().forked = true;
                   process().start_from_zero();
                   reset_loggers_after_fork();
                   Lock::release();
                 });
  std::at_quick_exit(__opcount_save);
  watch_signals();
  add_logger(std::make_shared<JsonWriter>());
  const char* papi = std::getenv("OPCOUNT_PAPI");
  if (papi && *papi && papi != std::string_view("0")) __opcount_export_to_papi();
}

// Every instrumented object depends on this library, so their destructors have run.
[[gnu::destructor]] void finish() { __opcount_save(); }

void read_notices(const __opcount_unit& code) {
  Process& all = process();
  for (const char* const* notice = code.__notices; *notice; ++notice) {
    const std::string text = *notice + 1;
    switch (static_cast<Notice>(**notice)) {
      case Notice::Symbol: all.symbols.insert(text); break;
      case Notice::Pattern: all.kernel_patterns.try_emplace(text, false); break;
      case Notice::MatchedPattern: all.kernel_patterns[text] = true; break;
      case Notice::Warning: all.warnings.insert(text); break;
      case Notice::Cuda: Process::has_cuda = true; break;
      case Notice::TimeLevel: WallTime::is_measured = true; break;
      case Notice::TrafficLevel:
        unit_of(&code).has_traffic = run().has_ops_units = true, start_simulating();
        break;
      case Notice::OpsLevel: run().has_ops_units = true; break;
      case Notice::BytesLevel: run().has_bytes_units = ScopeTree::has_footprints = true; break;
      case Notice::MemoryLevel: all.has_lines = ScopeTree::has_footprints = true; break;
    }
  }
  all.has_counts = run().has_ops_units || ScopeTree::has_footprints;
  if (all.has_counts && WallTime::is_measured)
    all.warnings.insert("some units were instrumented at --level=time; they count nothing");
  if (run().has_ops_units && ScopeTree::has_footprints)
    all.warnings.insert("some units were instrumented at --level=ops; their accesses are in no footprint");
  if (run().has_bytes_units && all.has_lines)
    all.warnings.insert("some units were instrumented at --level=bytes; their lines have no footprints");
  if (ScopeTree::has_footprints && __asan_get_current_fake_stack && __asan_get_current_fake_stack())
    all.warnings.insert(
        "AddressSanitizer keeps local variables off the stack, so the footprints include them; set "
        "ASAN_OPTIONS=detect_stack_use_after_return=0");
}

bool is_in_executable(const void* address) {
  Dl_info symbol;
  link_map* object = nullptr;
  return dladdr1(address, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) && !object->l_prev;
}

}  // namespace

void write_final_counts(bool complete) {
  // A child of vfork shares its parent's memory, and has no counts of its own.
  if (getpid() != run().pid) return;
  Aside::abandon();
  if (runtime_depth > 0) return;
  Entry entry;
  entry.thread();
  Process& all = process();
  {
    const Freeze frozen = all.freeze();
    trace::save(complete);
    all.team_frames.clear();
    all.spawns.clear();
    all.frames_of_latest_team.clear();
    for (Thread& thread : all.threads) {
      thread.follow({});
      thread.frames_set_aside.clear();
      thread.take_counts();
    }
    for (Thread& thread : all.threads) thread.settle();
  }
  raise_run_ended(take_snapshot(all), complete);
}

}  // namespace opcount::runtime

using namespace opcount::runtime;

void __opcount_save() { write_final_counts(!is_handling_signal()); }

void __opcount_load(__opcount_unit* code) {
  require_own_abi(*code);
  Entry entry;
  if (code->__state) return;
  Process& all = process();
  code->__state = &units().add(code);
  all.find_openmp();
  read_notices(*code);
  raise_unit_loaded();
  entry.thread();
}

void __opcount_unload(__opcount_unit* code) {
  // From the executable's destructors on, nothing is unmapped, and libraries and threads may still run any
  // code.
  if (run().exiting || is_in_executable(code)) {
    run().exiting = true;
    return;
  }
  Entry entry;
  entry.thread();
  Process& all = process();
  const Freeze frozen = all.freeze();
  for (Thread& thread : all.threads) {
    thread.take_counts();
    thread.banks.forget(unit_of(code));
  }
  unit_of(code).unload();
  all.find_openmp();
}

void __opcount_took_branch(__opcount_unit* code, unsigned branch) {
  const Entry entry;
  unit_of(code).taken_branches.insert(branch);
}

void __opcount_use_wrappers() {
  const Entry entry;
  process().has_counts = true;
  if (run().has_ops_units) return;
  ScopeTree::has_footprints = true;
  process().has_lines |= !run().has_bytes_units;
}
