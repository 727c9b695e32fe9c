// The `trace` command.
#include <bit>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "llvm/Support/raw_os_ostream.h"
#include "support/console.h"
#include "support/error.h"
#include "support/files.h"
#include "trace/decode.h"
#include "trace/listing.h"
#include "trace/study.h"

namespace opcount {
namespace {

using namespace trace;

constexpr unsigned most_lanes = 1 << 20, most_chiplets = 64, most_levels = 8;

struct TraceRequest {
  std::string input, reps, tile, chrome;
  std::vector<std::string> caches;
  std::optional<unsigned> warp, block, chiplets;
  bool events = false, json = false;
  unsigned top = 10;
  Questions questions;
};

std::optional<Grouping> grouping_of(const TraceRequest& request) {
  if (!request.warp && !request.block && !request.chiplets) return std::nullopt;
  Grouping grouping;
  grouping.warp = request.warp.value_or(grouping.warp);
  grouping.block = request.block.value_or(llvm::alignTo(grouping.block, grouping.warp));
  grouping.chiplets = request.chiplets.value_or(grouping.chiplets);
  return grouping;
}

Questions questions_of(const TraceRequest& request) {
  Questions questions = request.questions;
  if (!request.reps.empty()) {
    const std::optional<RepRange> reps = parse_reps(request.reps);
    if (!reps) throw InputError("--reps=" + request.reps + ": give " + reps_notation);
    questions.scope.reps = *reps;
  }
  if (!std::has_single_bit(questions.scope.alignment)) throw InputError("--align must be a power of two");
  if (request.caches.size() > most_levels)
    throw InputError("--cache may be given at most " + std::to_string(most_levels) + " times");
  for (const std::string& cache : request.caches) questions.caches.push_back(parse_geometry(cache));
  questions.search = request.tile == "search";
  if (!questions.search && !request.tile.empty()) questions.tile = parse_tile(request.tile);
  if (!questions.scope.nest.empty() && !questions.reorders())
    throw InputError("--nest needs --order or --tile");
  if (questions.reorders() && questions.caches.empty()) questions.caches.emplace_back();
  questions.grouping = grouping_of(request);
  questions.reuse |= questions.caches.empty() && !questions.grouping;
  return questions;
}

void export_chrome_trace(Archive& archive, const Scope& scope, const TraceRequest& request) {
  if (is_same_file(request.input, request.chrome))
    throw InputError("--chrome would overwrite the trace " + request.input);
  write_file(request.chrome, [&](llvm::raw_ostream& out) { write_chrome_trace(archive, scope, out); });
}

void run_trace(const TraceRequest& request) {
  const Questions questions = questions_of(request);
  Archive archive(request.input);
  std::optional<Study> study;
  if (!request.chrome.empty()) {
    export_chrome_trace(archive, questions.scope, request);
  } else if (request.events) {
    llvm::raw_os_ostream out(std::cout);
    list_events(archive, questions.scope, request.json, out);
  } else {
    study.emplace(archive, questions);
    request.json ? write_json(*study, std::cout) : write_text(*study, request.top, std::cout);
  }
  warn_of_each(study ? study->warnings : archive.warnings);
}

}  // namespace

void add_trace_command(CLI::App& app) {
  const auto request = std::make_shared<TraceRequest>();
  Questions& questions = request->questions;
  CLI::App& command = *app.add_subcommand("trace", "Replay a counts.trace through caches, tilings and warps");
  const auto add_count = [&](const char* name, auto& count, unsigned most, const char* help) {
    return command.add_option(name, count, help)->check(CLI::Range(1U, most).description(""))->type_name("N");
  };
  command.add_option("TRACE", request->input, "What --level=trace wrote beside counts.json")->required();
  const std::vector<CLI::Option*> analyses = {
      add_repeatable(command, "--cache", request->caches, "SIZE:WAYS:LINE",
                     "The next level, such as 32K:8:64"),
      command.add_flag("--reuse", questions.reuse, "Reuse distances and the miss-ratio curve; the default"),
      command.add_option("--tile", request->tile, "Replay perfect nests in tiles, or find the best")
          ->type_name("AxB|search"),
      add_repeatable(command, "--order", questions.order, "LOOPS",
                     "Replay perfect nests with these loops outermost, such as j,i")
          ->delimiter(','),
      command
          .add_option("--nest", questions.scope.nest, "Reorder only the nest whose outermost loop is here")
          ->type_name("[FILE:]LINE"),
      add_count("--warp", request->warp, most_lanes, "Iterations or CUDA threads in a warp"),
      add_count("--block", request->block, most_lanes, "Iterations in a block; 256 by default"),
      add_count("--chiplets", request->chiplets, most_chiplets,
                "Chiplets that take blocks in turn; 8 by default")};
  CLI::Option* events = command.add_flag("--events", request->events, "List the events instead");
  CLI::Option* json =
      command.add_flag("--json", request->json, "Write JSON; with --events, an object a line");
  CLI::Option* chrome =
      command.add_option("--chrome", request->chrome, "Write reps and launches for Perfetto instead")
          ->type_name("FILE")
          ->excludes(events, json);
  for (CLI::Option* analysis : analyses) analysis->excludes(events, chrome);
  add_repeatable(command, "--kernel", questions.scope.kernels, "GLOB", "Only these kernels");
  command.add_option("--reps", request->reps, "Only these reps of each kernel: 2, 2-5 or 2-")
      ->type_name("RANGE");
  add_count("--align", questions.scope.alignment, largest_alignment,
            "Move each array to begin at a multiple of N bytes");
  command.add_option("--top", request->top, "The most rows in each ranking; 0 shows all")
      ->capture_default_str();
  command.callback([request] { run_trace(*request); });
}

}  // namespace opcount
