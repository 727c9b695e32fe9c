// A logger that offers the counts as PAPI's software-defined events, sde:::opcount::flops and the like.
// It loads libsde when asked to, so that neither the build nor the program depends on PAPI.
#include <dlfcn.h>

#include <cstdio>
#include <functional>

#include "opcount/events.h"
#include "output/snapshot.h"
#include "scopes/events.h"

namespace opcount::runtime {
namespace {

// From PAPI 7's sde_lib.h.
using SdeInit = void* (*)(const char* library);
using SdeRegister = int (*)(void* library, const char* event, int mode, int type, long long (*read)(void*),
                            void* argument);
constexpr int sde_read_only_delta = 0, sde_long_long = 0;

/// Needs the process lock.
using Reading = std::function<std::uint64_t()>;

long long read_event(void* reading) {
  Entry entry;
  entry.thread();
  process().gather_counts();
  return static_cast<long long>((*static_cast<Reading*>(reading))());
}

std::uint64_t count_of(const Counts& counts, Quantity quantity) {
  const auto found = counts.find(quantity);
  return found == counts.end() ? 0 : found->second;
}

class PapiLogger : public Logger {
 public:
  PapiLogger(void* library, SdeRegister add) : Logger(Units), library_(library), register_(add) {}

  /// A client adds its events before a kernel first runs, so they are taken from the units' tables.
  void on_unit_loaded() override {
    const std::lock_guard lock(mutex_);
    {
      const Entry entry;
      for (const auto& units = runtime::units().all; units_seen_ < units.size(); ++units_seen_) {
        const Table& table = units[units_seen_]->table();
        for (const Table::Kernel& kernel : table.kernels) kernels_.insert(kernel.name);
        for (const Table::Row& row : table.rows)
          if (is_operation(row.quantity)) operations_.insert(row.quantity);
      }
    }
    // PAPI holds its own lock while it reads an event, so ours is not held here.
    offer_counts("", [] { return totals_so_far(); });
    offer("allocations", [] { return requests_so_far(process()).count; });
    offer("allocated_bytes", [] { return requests_so_far(process()).bytes; });
    for (const std::string& kernel : kernels_) offer_kernel(kernel);
  }

 private:
  void offer(const std::string& name, const Reading& reading) {
    const auto [event, is_new] = events_.try_emplace(name, reading);
    if (is_new)
      register_(library_, name.c_str(), sde_read_only_delta, sde_long_long, read_event, &event->second);
  }

  void offer_counts(const std::string& prefix, const std::function<Counts()>& counts) {
    const auto offer_one = [&](const std::string& name, Quantity quantity) {
      offer(prefix + name, [=] { return count_of(counts(), quantity); });
    };
    offer(prefix + "flops", [=] {
      std::uint64_t flops = 0;
      for (const auto& [quantity, count] : counts()) flops += flops_in(quantity) * count;
      return flops;
    });
    offer_one("bytes_loaded", Quantity::BytesLoaded);
    offer_one("bytes_stored", Quantity::BytesStored);
    offer_one("barriers", Quantity::Barriers);
    for (const Quantity each : operations_)
      offer_one(std::string(name_of(type_of(each))) + "_" + std::string(name_of(op_of(each))), each);
  }

  void offer_kernel(const std::string& name) {
    const std::string prefix = name + "::";
    const auto figures = [name] { return figures_so_far(name); };
    offer_counts(prefix, [=] { return figures().counts; });
    offer(prefix + "reps", [=] { return figures().reps; });
    offer(prefix + "launches", [=] { return figures().launches; });
    offer(prefix + "iterations", [=] { return figures().iterations; });
    const auto offer_footprint = [&](const std::string& start, FootprintSize Figures::* size) {
      offer(start + "read", [=] { return (figures().*size).read; });
      offer(start + "written", [=] { return (figures().*size).written; });
      offer(start + "atomic", [=] { return (figures().*size).atomic; });
      offer(start + "touched", [=] { return (figures().*size).touched; });
    };
    offer_footprint(prefix + "by_launch_", &Figures::by_launch);
    offer_footprint(prefix + "by_rep_", &Figures::by_rep);
  }

  void* library_;
  SdeRegister register_;
  std::mutex mutex_;
  std::size_t units_seen_ = 0;
  std::set<std::string> kernels_;
  std::set<Quantity> operations_;
  std::map<std::string, Reading> events_;
};

bool attach() {
  // PAPI looks for these symbols among the global ones when it starts.
  void* const sde = dlopen("libsde.so.1", RTLD_NOW | RTLD_GLOBAL);
  const auto init = reinterpret_cast<SdeInit>(sde ? dlsym(sde, "papi_sde_init") : nullptr);
  const auto add = reinterpret_cast<SdeRegister>(init ? dlsym(sde, "papi_sde_register_counter_cb") : nullptr);
  if (!add) {
    std::fprintf(stderr, "opcount: no PAPI events are offered: %s\n", dlerror());
    return false;
  }
  const auto logger = std::make_shared<PapiLogger>(init("opcount"), add);
  add_logger(logger);
  logger->on_unit_loaded();
  return true;
}

}  // namespace
}  // namespace opcount::runtime

int __opcount_export_to_papi() {
  static const bool attached = opcount::runtime::attach();
  return attached;
}
