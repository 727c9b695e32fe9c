// Chrome's trace event format: {"traceEvents": [...]}, with a "B" and an "E" event for each span of a thread,
// and times in microseconds. A viewer merges the arguments of the two.
#include <utility>

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "trace/listing.h"

namespace opcount::trace {
namespace {

using Kind = Event::Kind;

class SpanWriter {
 public:
  SpanWriter(const Archive& archive, llvm::raw_ostream& out) : archive_(archive), out_(out) {}

  /// Each event has a JSON stream of its own, since one that an error leaves open aborts.
  llvm::raw_ostream& next_event() { return out_ << std::exchange(separator_, ",\n"); }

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
    llvm::json::OStream json(next_event());
    json.object([&] {
      json.attribute("name", is_rep                ? what.name
                             : is_gpu_launch(what) ? "GPU launch"
                                                   : "launch " + short_place(what));
      json.attribute("cat", is_rep ? "rep" : "launch");
      json.attribute("ph", begins ? "B" : "E");
      json.attributeBegin("ts");
      json.rawValue([&](llvm::raw_ostream& out) { out << llvm::format("%.3f", event.size / 1000.0); });
      json.attributeEnd();
      json.attribute("pid", 1);
      json.attribute("tid", thread + 1);
      json.attributeObject("args", [&] {
        if (!begins) return json.attribute("accesses", accesses_ - accesses_before_.back());
        json.attribute("file", what.file);
        json.attribute("line", what.line);
        if (is_rep) json.attribute("rep", event.value);
      });
    });
    begins ? accesses_before_.push_back(accesses_) : accesses_before_.pop_back();
  }

  const Archive& archive_;
  llvm::raw_ostream& out_;
  const char* separator_ = "\n";
  std::uint64_t accesses_ = 0;
  std::vector<std::uint64_t> accesses_before_;  ///< For each open span.
};

}  // namespace

void write_chrome_trace(Archive& archive, const Scope& scope, llvm::raw_ostream& out) {
  out << R"({"traceEvents":[)";
  SpanWriter spans(archive, out);
  for (const auto& [thread, chunks] : archive.threads)
    spans.next_event() << llvm::formatv(
        R"({{"name":"thread_name","ph":"M","pid":1,"tid":{0},"args":{{"name":"thread {1}"}})", thread + 1,
        thread);
  replay(archive, scope, [&](const Batch& batch) {
    if (batch.is_innermost) spans.take(batch);
  });
  out << "\n]}\n";
}

}  // namespace opcount::trace
