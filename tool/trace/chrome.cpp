// Chrome's trace event format: {"traceEvents": [...]}, with a "B" and an "E" event for each span of a thread,
// and times in microseconds. A viewer merges the arguments of the two.
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "trace/listing.h"

namespace opcount::trace {
namespace {

using Kind = Event::Kind;

class SpanWriter {
 public:
  SpanWriter(const Archive& archive, llvm::json::OStream& json) : archive_(archive), json_(json) {}

  void take(const Batch& batch) {
    for (const Event& event : batch.events) {
      if (event.is_access()) accesses_ += event.times();
      if (event.is_own(Kind::BeginRep) || event.is_own(Kind::BeginLaunch)) write(batch.thread, event, true);
      if (event.is_own(Kind::EndRep) || event.is_own(Kind::EndLaunch)) write(batch.thread, event, false);
    }
  }

 private:
  void write(unsigned thread, const Event& event, bool begins) {
    const bool is_rep = event.kind == Kind::BeginRep || event.kind == Kind::EndRep;
    const Definition& what = (is_rep ? archive_.kernels : archive_.loops)[event.what];
    json_.object([&] {
      json_.attribute("name", is_rep                ? what.name
                              : is_gpu_launch(what) ? "GPU launch"
                                                    : "launch " + short_place(what));
      json_.attribute("cat", is_rep ? "rep" : "launch");
      json_.attribute("ph", begins ? "B" : "E");
      json_.attributeBegin("ts");
      json_.rawValue([&](llvm::raw_ostream& out) { out << llvm::format("%.3f", event.size / 1000.0); });
      json_.attributeEnd();
      json_.attribute("pid", 1);
      json_.attribute("tid", thread + 1);
      json_.attributeObject("args", [&] {
        if (!begins) return json_.attribute("accesses", accesses_ - accesses_before_.back());
        json_.attribute("file", what.file);
        json_.attribute("line", what.line);
        if (is_rep) json_.attribute("rep", event.value);
      });
    });
    begins ? accesses_before_.push_back(accesses_) : accesses_before_.pop_back();
  }

  const Archive& archive_;
  llvm::json::OStream& json_;
  std::uint64_t accesses_ = 0;
  std::vector<std::uint64_t> accesses_before_;  ///< For each open span.
};

}  // namespace

void write_chrome_trace(Archive& archive, const Scope& scope, llvm::raw_ostream& out) {
  llvm::json::OStream json(out);
  SpanWriter spans(archive, json);
  json.object([&] {
    json.attributeArray("traceEvents", [&] {
      for (const auto& [thread, chunks] : archive.threads)
        json.value(
            llvm::json::Object{{"name", "thread_name"},
                               {"ph", "M"},
                               {"pid", 1},
                               {"tid", thread + 1},
                               {"args", llvm::json::Object{{"name", "thread " + std::to_string(thread)}}}});
      replay(archive, scope, [&](const Batch& batch) {
        if (batch.is_innermost) spans.take(batch);
      });
    });
  });
  out << '\n';
}

}  // namespace opcount::trace
