#include "instrument/gpu_counters.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace opcount {
namespace {

// A sum takes two registers for as long as its loop runs, unless the compiler can work it out.
constexpr std::size_t most_sums = 8, most_sums_of_innermost = 16;

std::string flush_of(const std::string& name) { return call_statement(Probe::FlushSums, {name}); }

}  // namespace

std::string GpuCounters::add(const ProbeArgument& counter, const std::string& amount) {
  // The outermost loop that has room, so that an unrolled nest adds its sums once.
  for (Sums& sums : loops_) {
    const std::size_t room = &sums == &loops_.back() ? most_sums_of_innermost : most_sums;
    if (open_exits_ > 0 || sums.name.empty() || sums.counters.size() >= room) continue;
    const bool is_number = llvm::all_of(counter.text, llvm::isDigit);
    sums.counters.push_back(is_number ? counter.text : ProbeArgument(none).text);
    return call(Probe::AddToSum, {sums.name, sums.counters.size() - 1, counter, amount});
  }
  return amount == "1" ? call(Probe::Hit, {counter}) : call(Probe::Add, {counter, amount});
}

void GpuCounters::open_loop(const Node& loop) {
  // A jump may not pass a declaration.
  const bool can_declare = loop.loop->guarded && !loop.entered;
  loops_.push_back({can_declare ? own_variable("sums", loop.range.first) : ""});
}

Wrapper GpuCounters::close_loop() {
  const Sums sums = std::move(loops_.back());
  loops_.pop_back();
  if (sums.name.empty()) return {};
  return {
      call_statement(Probe::DeclareSums, {sums.name, sums.counters.size(), llvm::join(sums.counters, ", ")}),
      " " + flush_of(sums.name)};
}

bool GpuCounters::is_exit(const Node& statement) const {
  const bool is_simple = statement.kind == Node::Kind::Plain && !statement.loop &&
                         !statement.child_by(Node::Entry::Body) && !statement.child_by(Node::Entry::InLine);
  const std::string_view first = source_.text_of(statement.range.first);
  // The word may follow an attribute.
  return is_simple && statement.leaves &&
         (first == "return" || first == "goto" || first == "[" || first == "asm");
}

std::string GpuCounters::open_statement(const Node& statement) {
  if (!is_exit(statement)) return "";
  ++open_exits_;
  std::string flushes;
  for (const Sums& sums : loops_)
    if (!sums.name.empty()) flushes += flush_of(sums.name);
  return flushes;
}

void GpuCounters::close_statement(const Node& statement) { open_exits_ -= is_exit(statement); }

}  // namespace opcount
