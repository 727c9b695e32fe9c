// The program's own loggers and snapshots, through the C interface in <opcount/events.h>.
#include "opcount/events.h"

#include "output/snapshot.h"
#include "scopes/events.h"

namespace opcount::runtime {
namespace {

__opcount_footprint plain(const FootprintSize& size) {
  return {size.read, size.written, size.atomic, size.touched};
}

class Listener : public Logger {
 public:
  Listener(__opcount_listener function, void* context)
      : Logger(Kernels | Allocations), function_(function), context_(context) {}

  void on_rep_begun(const std::string& kernel) override { send(__opcount_rep_begun, {kernel}); }
  void on_rep_complete(const Figures& rep) override { send(__opcount_rep_complete, rep); }
  void on_launch_complete(const Figures& launch) override { send(__opcount_launch_complete, launch); }
  void on_allocation(const Line& line, const void* block, std::size_t size) override {
    send(__opcount_allocation, {"", line}, {1, size}, block);
  }

  void send(__opcount_event_kind kind, const Figures& figures, Requests requests = {},
            const void* block = nullptr) const {
    Work work;
    std::uint64_t barriers = 0;
    std::vector<__opcount_operations> ops;
    for (const auto& [quantity, count] : figures.counts) {
      work.add(quantity, count);
      if (quantity == Quantity::Barriers) barriers = count;
      if (is_operation(quantity))  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): literals.
        ops.push_back({name_of(type_of(quantity)).data(), name_of(op_of(quantity)).data(), count});
    }
    const __opcount_event event = {.__kind = kind,
                                   .__kernel = figures.kernel.c_str(),
                                   .__file = figures.line.file.c_str(),
                                   .__line = figures.line.number,
                                   .__reps = figures.reps,
                                   .__launches = figures.launches,
                                   .__iterations = figures.iterations,
                                   .__nanoseconds = figures.nanoseconds,
                                   .__flops = work.flops,
                                   .__bytes_loaded = work.bytes_loaded,
                                   .__bytes_stored = work.bytes_stored,
                                   .__barriers = barriers,
                                   .__ops = ops.data(),
                                   .__ops_end = ops.data() + ops.size(),
                                   .__by_launch = plain(figures.by_launch),
                                   .__by_rep = plain(figures.by_rep),
                                   .__blocks = requests.count,
                                   .__allocated_bytes = requests.bytes,
                                   .__block = block};
    function_(context_, &event);
  }

 private:
  __opcount_listener function_;
  void* context_;
};

}  // namespace
}  // namespace opcount::runtime

using namespace opcount::runtime;

void __opcount_listen(__opcount_listener function, void* context) {
  add_logger(std::make_shared<Listener>(function, context), context);
}

int __opcount_stop_listening(void* context) { return context && remove_logger(context); }

void __opcount_snapshot(__opcount_listener function, void* context) {
  const Aside aside;
  Figures totals;
  std::vector<Figures> kernels;
  Requests requests;
  {
    const Entry entry;
    process().gather_counts();
    totals.counts = totals_so_far();
    requests = requests_so_far(process());
    for (const auto& [name, kernel] : opcount::runtime::kernels()) kernels.push_back(figures_so_far(name));
  }
  const Listener listener(function, context);
  for (const Figures& kernel : kernels) listener.send(__opcount_kernel_so_far, kernel);
  listener.send(__opcount_totals_so_far, totals, requests);
}

void __opcount_begin_aside() { Aside::begin(); }

void __opcount_end_aside() { Aside::end(); }
