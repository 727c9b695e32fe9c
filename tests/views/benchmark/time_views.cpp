// What the views cost on a large profile, beside parsing its JSON, and how the page then behaves in Chromium.
#include <sys/resource.h>

#include <cmath>
#include <cstdio>
#include <functional>
#include <nlohmann/json.hpp>

#include "llvm/ADT/StringRef.h"
#include "support/files.h"
#include "support/process.h"

namespace opcount {
namespace {

using Json = nlohmann::json;

constexpr char scroll_script[] = R"(<script>{
  const listing = document.getElementById('listing');
  const opened = (listing.offsetHeight, performance.now());
  const medianStep = pixels => Array.from({length: 100}, () => {
    const start = performance.now();
    listing.scrollTop = (listing.scrollTop + pixels) % (listing.scrollHeight - 1000);
    listing.dispatchEvent(new Event('scroll'));
    return listing.scrollHeight, performance.now() - start;
  }).sort((a, b) => a - b)[50].toFixed(1);
  document.title = `opens in ${opened.toFixed()} ms, scrolls in ${medianStep(100)} ms, jumps in ${medianStep(20000)} ms`;
}</script>)";

/// One source, the hardest case for the page, with five operation counts a line and ten lines a function.
void generate(const std::filesystem::path& folder, unsigned size) {
  const std::string path = folder / "large.cpp";
  Json lines, functions, counts;
  std::string source;
  for (unsigned line = 1; line <= size; ++line) {
    const std::uint64_t hits = line * 7919ULL % 1000003;
    counts = {{"flops", 2 * hits}, {"bytes_loaded", 16 * hits}, {"bytes_stored", 8 * hits}};
    counts["ops"] = {{"fp64", {{"add", hits}, {"mult", hits}, {"load", 2 * hits}, {"store", hits}}},
                     {"ptr", {{"add", 3 * hits}}}};
    lines.emplace_back(counts).update({{"line", line}, {"hits", hits}});
    if (line % 10 == 1)
      functions.emplace_back(counts).update(
          {{"name", "f" + std::to_string(line)}, {"file", path}, {"line", line}, {"calls", 1}});
    source += "  a[i] = b[i] + " + std::to_string(line) + " * c[i];\n";
  }
  Json profile = {{"format", "opcount"}, {"version", 1},     {"level", "memory"},
                  {"complete", true},    {"totals", counts}, {"functions", functions}};
  profile["files"].push_back({{"path", path}, {"lines", lines}});
  write_file(path, source);
  write_file(folder / "counts.json", profile.dump(1));
}

double processor_seconds() {
  double sum = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) sum += time.tv_sec + time.tv_usec / 1e6;
  }
  return sum;
}

double best_of_three(const std::function<void()>& work) {
  double best = HUGE_VAL;
  for (int run = 0; run < 3; ++run) {
    const double start = processor_seconds();
    work();
    best = std::min(best, processor_seconds() - start);
  }
  return best;
}

void must_run(const std::vector<std::string>& command) {
  if (run_program(command, "output") != 0) throw std::runtime_error(read_file("output"));
}

void measure(unsigned size) {
  const ScratchFolder folder;
  std::filesystem::current_path(folder.path());
  generate(folder.path(), size);
  const double parsing = best_of_three([] { const Json parsed = Json::parse(read_file("counts.json")); });
  std::printf("%u lines, %.1f MB\n  %-9s %5.2f s\n", size, std::filesystem::file_size("counts.json") / 1e6,
              "parsing", parsing);
  const std::vector<std::string> commands[] = {
      {"report"},
      {"annotate"},
      {"export", "--format=callgrind", "-o", "exported"},
      {"merge", "-o", "sum.json"},
      {"diff", "counts.json"},
      {"html", "-o", "page.html", "--peak-gflops=1", "--peak-bandwidth=1"}};
  for (std::vector<std::string> command : commands) {
    command.insert(command.begin(), OPCOUNT_PROGRAM);
    command.emplace_back("counts.json");
    const double seconds = best_of_three([&] { must_run(command); });
    std::printf("  %-9s %5.2f s  %4.1f x\n", command[1].c_str(), seconds, seconds / parsing);
  }
  write_file("page.html", read_file("page.html") + scroll_script);
  must_run({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile", "--dump-dom",
            "file://" + (folder.path() / "page.html").string()});
  const std::string page = read_file("output");
  std::printf("  the page %s\n",
              llvm::StringRef(page).split("<title>").second.split('<').first.str().c_str());
  std::filesystem::current_path("/");
}

}  // namespace
}  // namespace opcount

int main() {
  for (const unsigned size : {10000, 100000}) opcount::measure(size);
}
