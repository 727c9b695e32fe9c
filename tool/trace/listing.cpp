#include "trace/listing.h"

#include <bit>
#include <cmath>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "support/printable.h"
#include "trace/study.h"

namespace opcount::trace {
namespace {

using Kind = Event::Kind;

/// As text, since JSON has no infinities and loses the last bits of large integers.
std::string operand_text(Operand kind, std::uint64_t bits) {
  switch (kind) {
    case Operand::Signed: return std::to_string(static_cast<std::int64_t>(bits));
    case Operand::Unsigned: return std::to_string(bits);
    case Operand::Pointer: return "0x" + llvm::utohexstr(bits, /*LowerCase=*/true);
    case Operand::Floating: {
      char digits[32];
      return {digits, std::to_chars(digits, std::end(digits), std::bit_cast<double>(bits)).ptr};
    }
    default: return "";
  }
}

/// An event in words, and the fields that it has in JSON.
struct Entry {
  const char* event = nullptr;
  std::string text = {};
  const Definition* place = nullptr;
  std::vector<std::pair<const char*, llvm::json::Value>> fields = {};
};

class Lister {
 public:
  Lister(const Archive& archive, bool as_json, llvm::raw_ostream& out)
      : archive_(archive), as_json_(as_json), out_(out), indices_(archive.loops.size()) {}

  void take(const Batch& batch) {
    if (!as_json_ && std::exchange(thread_, batch.thread) != batch.thread)
      out_ << "thread " << batch.thread << '\n';
    for (const Event& event : batch.events) {
      const bool begins = event.is_own(Kind::BeginRep) || event.is_own(Kind::BeginLaunch);
      if (event.is_own(Kind::EndRep) || event.is_own(Kind::EndLaunch)) open_.pop_back();
      const bool is_in_iteration =
          !open_.empty() && open_.back().iterations != 0 && !event.starts_iteration();
      const unsigned indent = 2 * (1 + open_.size() + is_in_iteration);
      if (const Entry entry = describe(event); entry.event) write(batch.thread, indent, entry);
      if (begins)
        open_.push_back(
            {event.kind == Kind::BeginLaunch ? archive_.nest_of(event.what) : std::vector<unsigned>()});
    }
  }

 private:
  /// A rep, or a launch.
  struct Frame {
    std::vector<unsigned> nest;
    std::uint64_t iterations = 0;
  };

  void write(unsigned thread, unsigned indent, const Entry& entry) {
    const bool has_place = entry.place && !entry.place->file.empty();
    if (!as_json_) {
      out_.indent(indent) << entry.event
                          << printable(entry.text + (has_place ? " (" + short_place(*entry.place) + ")" : ""))
                          << '\n';
      return;
    }
    llvm::json::OStream json(out_);
    json.object([&] {
      json.attribute("thread", thread);
      json.attribute("event", entry.event);
      for (const auto& [key, value] : entry.fields) json.attribute(key, value);
      if (!has_place) return;
      json.attribute("file", entry.place->file);
      json.attribute("line", entry.place->line);
    });
    out_ << '\n';
  }

  Entry describe(const Event& event) {
    if (event.is_access()) return access(event);
    if (event.kind == Kind::Trip) return trip(event);
    if (event.kind == Kind::Operation) return operation(event);
    if (event.kind == Kind::GpuThread) {
      if (event.counts) ++open_.back().iterations;
      return {event.base != 0 ? "resume" : "start",
              " block " + std::to_string(event.value) + ", thread " + std::to_string(event.size),
              nullptr,
              {{"block", event.value}, {"gpu_thread", event.size}}};
    }
    if (!event.counts) return {};
    if (event.kind == Kind::BeginLaunch)
      return {"launch", "", &archive_.loops[event.what], {{"id", event.value}, {"nanoseconds", event.size}}};
    if (event.kind != Kind::BeginRep) return {"end", "", nullptr, {{"nanoseconds", event.size}}};
    const Definition& kernel = archive_.kernels[event.what];
    return {"rep",
            " " + std::to_string(event.value) + " of " + kernel.name,
            &kernel,
            {{"kernel", kernel.name}, {"rep", event.value}, {"nanoseconds", event.size}}};
  }

  Entry access(const Event& event) const {
    const Definition& site = archive_.sites[event.what];
    const ArrayInfo& array = archive_.arrays[event.array];
    const std::string where = event.base != 0 ? " + " + std::to_string(event.value - event.base)
                                              : " " + operand_text(Operand::Pointer, event.value);
    Entry entry{name_of_access(event.kind),
                (site.name.empty() ? "" : " ") + site.name + ": " + std::to_string(event.size) +
                    " bytes at " + array.name + where,
                &site,
                {{"access", site.name},
                 {"array", array.name},
                 {"kind", llvm::StringRef(name_of(array.space))},
                 {"address", event.value},
                 {"size", event.size}}};
    if (event.base != 0) entry.fields.emplace_back("offset", event.value - event.base);
    return entry;
  }

  /// The outer loops of a nest appear only in its iterations.
  Entry trip(const Event& event) {
    indices_[event.what] = event.value;
    Frame& frame = open_.back();
    if (!event.counts && llvm::is_contained(frame.nest, event.what)) return {};
    Entry entry{"trip", "", &archive_.loops[event.what]};
    if (event.counts) entry = {"iteration", " " + std::to_string(frame.iterations++)};
    llvm::json::Object indices;
    for (const unsigned loop : event.counts ? frame.nest : std::vector<unsigned>{event.what}) {
      const std::string& name = archive_.loops[loop].name;
      if (name.empty()) continue;
      entry.text += (indices.empty() ? ": " : ", ") + name + " = " + std::to_string(indices_[loop]);
      indices[name] = indices_[loop];
    }
    entry.fields.emplace_back("indices", std::move(indices));
    return entry;
  }

  Entry operation(const Event& event) const {
    const Definition& operation = archive_.operations[event.what];
    std::vector<std::string> operands = {operand_text(operand_in(event.array, 0), event.value),
                                         operand_text(operand_in(event.array, 1), event.size),
                                         operand_text(operand_in(event.array, 2), event.base)};
    std::erase(operands, "");
    return {"op",
            " " + operation.name + (operands.empty() ? "" : ": ") + llvm::join(operands, ", "),
            &operation,
            {{"name", operation.name}, {"operands", llvm::json::Array(operands)}}};
  }

  const Archive& archive_;
  const bool as_json_;
  llvm::raw_ostream& out_;
  std::optional<unsigned> thread_;
  std::vector<Frame> open_;
  std::vector<std::int64_t> indices_;  ///< By loop.
};

}  // namespace

void list_events(Archive& archive, const Scope& scope, bool as_json, llvm::raw_ostream& out) {
  Lister lister(archive, as_json, out);
  replay(archive, scope, [&](const Batch& batch) {
    if (batch.is_innermost) lister.take(batch);
  });
}

}  // namespace opcount::trace
