#include <iostream>
#include <limits>
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "profile/merge.h"
#include "profile/printable.h"
#include "profile/read.h"
#include "render/csv.h"
#include "render/markdown.h"
#include "render/text.h"
#include "support/error.h"

namespace opcount {
namespace {

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& text : warnings)
    std::cerr << "count-instrument: warning: " << printable(text) << '\n';
}

struct ReportRequest {
  std::string input;
  std::string format = "text";
  ReportOptions options;
};

void report(const ReportRequest& request) {
  const Profile profile = read_profile(request.input);
  if (request.format == "csv") {
    render_csv(profile, std::cout);
    warn(csv_caveats(profile));
  } else if (request.format == "markdown") {
    render_markdown(profile, std::cout, request.options);
  } else {
    render_text(profile, std::cout, request.options);
  }
  if (!std::cout.flush()) throw InputError("cannot write the report to the standard output");
}

void add_report(CLI::App& app) {
  const auto request = std::make_shared<ReportRequest>();
  CLI::App* command = app.add_subcommand("report", "Show kernels, the hottest code and what was uncounted");
  command->add_option("JSON", request->input, "A counts.json")->required();
  command->add_option("--format", request->format, "csv has one row a kernel, per rep")
      ->check(CLI::IsMember({"text", "csv", "markdown"}))
      ->capture_default_str();
  command->add_option("--top", request->options.top, "The most rows in each ranking; 0 shows all")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""))
      ->capture_default_str();
  command->callback([request] { report(*request); });
}

struct MergeRequest {
  std::vector<std::string> inputs;
  std::string output;
};

void merge(const MergeRequest& request) {
  const Profile sum = merge_profiles({request.inputs.begin(), request.inputs.end()}, request.output);
  warn(sum.warnings);
  if (!sum.complete) warn({"the sum is incomplete: a signal ended at least one of the runs"});
}

void add_merge(CLI::App& app) {
  const auto request = std::make_shared<MergeRequest>();
  CLI::App* command = app.add_subcommand("merge", "Sum the counts of several ranks or runs");
  command->add_option("JSON", request->inputs, "The files to sum")->required();
  command->add_option("-o,--output", request->output, "Where to write the sum")->required();
  command->callback([request] { merge(*request); });
}

}  // namespace

void add_view_commands(CLI::App& app, Session&) {
  add_report(app);
  add_merge(app);
}

}  // namespace opcount
