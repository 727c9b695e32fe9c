// The commands that read counts.json: `report`, `annotate`, `html`, `export`, `merge`, `diff` and `check`.
#include <iostream>
#include <limits>
#include <memory>
#include <sstream>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "compare/check.h"
#include "compare/diff.h"
#include "html/page.h"
#include "llvm/ADT/StringExtras.h"
#include "profile/merge.h"
#include "profile/read.h"
#include "profile/write.h"
#include "render/annotate.h"
#include "render/callgrind.h"
#include "render/csv.h"
#include "render/lcov.h"
#include "render/markdown.h"
#include "render/report.h"
#include "render/suite_columns.h"
#include "render/text.h"
#include "resources/resources.h"
#include "support/console.h"
#include "support/error.h"
#include "support/files.h"
#include "trace/format.h"
#include "trace/pictures.h"

namespace opcount {
namespace {

constexpr int exit_comparison_failed = 1;

void warn_if_incomplete(const Profile& profile) {
  if (!profile.complete) warn("the counts are incomplete: a signal ended the run");
}

/// A slip such as `-o solver.cpp` would cost the user a source.
void refuse_to_overwrite_sources(const Profile& profile, const PathMap& moved, const std::string& output) {
  for (const FileCounts& file : profile.files)
    if (is_same_file(moved(file.path), output))
      throw InputError("the output " + output + " would overwrite a source that was counted");
}

void add_path_map(CLI::App& command, std::vector<std::string>& rules) {
  add_repeatable(command, "--path-map", rules, "OLD=NEW", "Sources that were in folder OLD are now in NEW");
}

CLI::Validator is_count() { return CLI::Range(0, std::numeric_limits<int>::max()).description(""); }

struct ReportRequest {
  std::string input;
  std::string format = "text";
  std::string sort, resources;
  Selection selection;
  ReportOptions options;
};

void report(ReportRequest& request) {
  Profile profile = read_profile(request.input);
  narrow(profile, request.selection);
  if (!request.sort.empty()) {
    request.options.rank_by =
        static_cast<Measure>(std::ranges::find(measure_names, request.sort) - measure_names.begin());
    sort_kernels(profile, request.options.rank_by);
  }
  if (!request.resources.empty()) {
    if (request.format == "csv") throw InputError("--resources is for the text and markdown formats");
    request.options.beside_kernel = std::bind_front(resources_beside, read_resources(request.resources));
  }
  if (request.format == "csv") {
    render_csv(profile, std::cout);
    warn_of_each(csv_caveats(profile));
  } else {
    show(compose_report(profile, request.options), request.format);
  }
}

void add_report(CLI::App& app) {
  const auto request = std::make_shared<ReportRequest>();
  CLI::App* command = app.add_subcommand("report", "Show kernels, the hottest code and what was uncounted");
  command->add_option("JSON", request->input, "A counts.json")->required();
  command->add_option("--format", request->format, "csv has one row a kernel, per rep")
      ->check(CLI::IsMember({"text", "csv", "markdown"}))
      ->capture_default_str();
  command->add_option("--top", request->options.top, "The most rows in each ranking; 0 shows all")
      ->check(is_count())
      ->capture_default_str();
  command->add_option("--sort", request->sort, "What orders kernels, functions and lines")
      ->check(CLI::IsMember(std::vector<std::string>(measure_names.begin(), measure_names.end())));
  command
      ->add_option("--resources", request->resources,
                   "Add registers and occupancy, from a ptxas log or `resources --json`")
      ->type_name("F");
  command->add_flag("--all-advice", request->options.all_advice,
                    "Also advice that is worth less than 1% of a kernel");
  add_repeatable(*command, "--kernel", request->selection.kernels, "GLOB", "Show only these kernels");
  add_repeatable(*command, "--function", request->selection.functions, "GLOB",
                 "Show only these functions and their lines");
  add_repeatable(*command, "--file", request->selection.files, "GLOB",
                 "Show only the functions and lines of these files");
  command->callback([request] { report(*request); });
}

struct AnnotateRequest {
  std::string input;
  std::vector<std::string> files, path_map;
  AnnotateOptions options;
};

void annotate(const AnnotateRequest& request) {
  const Profile profile = read_profile(request.input);
  const PathMap moved(request.path_map);
  const Lister lister(profile, moved);
  const char* gap = "";
  for (const FileCounts* file : files_named(profile, request.files, moved)) {
    const Listing listing = lister(*file);
    write_annotated(moved(file->path), listing, request.options, std::cout << std::exchange(gap, "\n"));
    // In a long listing, its own notice scrolls away.
    if (!listing.notice.empty()) warn(listing.notice);
  }
  if (profile.files.empty()) warn("no line was counted");
  warn_if_incomplete(profile);
}

void add_annotate(CLI::App& app) {
  const auto request = std::make_shared<AnnotateRequest>();
  CLI::App* command = app.add_subcommand("annotate", "Show the source with each line's counts");
  command->add_option("JSON", request->input, "A counts.json")->required();
  command->add_option("FILE", request->files, "Sources, by path or by the end of it; by default all");
  command
      ->add_option("-C,--context", request->options.context, "Show only so many lines around those that ran")
      ->check(is_count());
  command->add_flag("--ops", request->options.each_operation, "Spell out each line's operations");
  add_path_map(*command, request->path_map);
  command->callback([request] { annotate(*request); });
}

struct ExportRequest {
  std::string input, format, output;
  std::vector<std::string> path_map;
};

void export_counts(const ExportRequest& request) {
  check_distinct({request.input}, request.output);
  const Profile profile = read_profile(request.input);
  require_counts(profile, request.input);
  const PathMap moved(request.path_map);
  refuse_to_overwrite_sources(profile, moved, request.output);
  std::ostringstream text;
  (request.format == "lcov" ? write_lcov : write_callgrind)(profile, moved, text);
  write_file(request.output, text.view());
  for (const FileCounts& file : profile.files)
    if (const std::string notice = read_source(file, moved).notice; !notice.empty()) warn(notice);
  if (!profile.uncounted.empty()) warn("the run reached uncounted code, which `report` lists");
  warn_if_incomplete(profile);
}

void add_export(CLI::App& app) {
  const auto request = std::make_shared<ExportRequest>();
  CLI::App* command = app.add_subcommand("export", "Write the counts for KCachegrind or a coverage viewer");
  command->add_option("JSON", request->input, "A counts.json")->required();
  command->add_option("--format", request->format)->check(CLI::IsMember({"callgrind", "lcov"}))->required();
  command->add_option("-o,--output", request->output, "The file to write")->required();
  add_path_map(*command, request->path_map);
  command->callback([request] { export_counts(*request); });
}

/// A finite number from `least` up. CLI11's own ranges let "nan" through.
CLI::Validator is_at_least(double least) {
  return {[least](std::string& text) {
            double value = 0;
            if (text.ends_with('%')) text.pop_back();
            return llvm::to_float(text, value) && value >= least && value <= 1e15
                       ? std::string()
                       : text + " is not a " + (least > 0 ? "positive number" : "number from 0 up");
          },
          ""};
}

void add_verdict_format(CLI::App& command, std::string& format) {
  command.add_option("--format", format)->check(CLI::IsMember({"text", "markdown"}))->default_val("text");
}

int conclude(const Verdict& verdict, const std::string& format) {
  show(verdict.document, format);
  return verdict.passed ? 0 : exit_comparison_failed;
}

struct CheckRequest {
  std::string input, table, format;
  std::vector<std::string> definitions;
  CheckOptions options;
};

void add_check(CLI::App& app, Session& session) {
  const auto request = std::make_shared<CheckRequest>();
  CLI::App* command = app.add_subcommand("check", "Compare estimates or formulas with the counts");
  command->add_option("JSON", request->input, "A counts.json")->required();
  command->add_option("--expect", request->table, "CSV with the columns of `report --format=csv`")
      ->required();
  add_repeatable(*command, "-D,--define", request->definitions, "NAME=VALUE", "A name that formulas may use");
  command->add_flag("--strict", request->options.strict, "Also fail if anything was uncounted");
  command->add_option("--tolerance", request->options.tolerance, "How far a count may be from its estimate")
      ->transform(is_at_least(0))
      ->type_name("PCT");
  command->add_flag("--by-launch", request->options.by_launch, "Read the Bytes columns as LoopBytes columns");
  command->add_flag("--skip-absent", request->options.skip_absent,
                    "Pass over the rows of kernels that did not run");
  add_verdict_format(*command, request->format);
  command->callback([request, &session] {
    const Estimates estimates = read_estimates(request->table, define(request->definitions));
    session.status =
        conclude(check(read_profile(request->input), estimates, request->options), request->format);
  });
}

struct DiffRequest {
  std::string before, after, format;
  DiffOptions options;
};

void add_diff(CLI::App& app, Session& session) {
  const auto request = std::make_shared<DiffRequest>();
  CLI::App* command =
      app.add_subcommand("diff", "Show what changed between two runs, by kernel and function");
  command->add_option("OLD", request->before, "A counts.json")->required();
  command->add_option("NEW", request->after, "Another")->required();
  CLI::Option* threshold =
      command
          ->add_option("--threshold", request->options.threshold, "Exit with 1 if a figure changed by more")
          ->transform(is_at_least(0))
          ->type_name("PCT");
  command->add_flag("--only-increases", request->options.only_increases, "Let any decrease pass")
      ->needs(threshold);
  command->add_flag("--locality", request->options.locality,
                    "Also compare each kernel's accesses that stride past a cache line");
  add_verdict_format(*command, request->format);
  command->callback([request, &session] {
    const Profile before = read_profile(request->before);
    session.status = conclude(diff(before, read_profile(request->after), request->options), request->format);
  });
}

struct PageRequest {
  std::vector<std::filesystem::path> inputs;
  std::string output;
  std::vector<std::string> path_map;
  PageOptions page;
};

void add_trace_section(PageRequest& request) {
  try {
    request.page.sections.push_back(
        {"Trace", trace::pictures_html(trace::trace_beside(request.inputs.front()))});
  } catch (const InputError& error) {
    warn(std::string("the page has no pictures of the trace: ") + error.what());
  }
}

void write_page(PageRequest& request) {
  check_distinct(request.inputs, request.output);
  const bool is_single = request.inputs.size() == 1;
  Profile profile = is_single ? read_profile(request.inputs.front()) : merge_profiles(request.inputs);
  request.page.moved = PathMap(request.path_map);
  refuse_to_overwrite_sources(profile, request.page.moved, request.output);
  if (request.page.title.empty())
    request.page.title = request.inputs.front().filename().string() + (is_single ? "" : " and others");
  if (profile.level == Profile::Level::Trace) add_trace_section(request);
  warn_if_incomplete(profile);
  const Page page = compose_page(std::move(profile), request.page);
  write_file(request.output, page.html);
  warn_of_each(page.notices);
}

void add_html(CLI::App& app) {
  constexpr double lowest_ceiling = 1e-6;
  const auto request = std::make_shared<PageRequest>();
  CLI::App* command = app.add_subcommand("html", "Write one page with kernels, a roofline and the source");
  command->add_option("JSON", request->inputs, "A counts.json, or several to sum")->required();
  command->add_option("-o,--output", request->output, "The page to write")->required();
  command->add_option("--title", request->page.title, "The page's heading");
  command
      ->add_option("--peak-gflops", request->page.peak_gflops,
                   "The flop ceiling, in GFLOP/s; by default measured")
      ->check(is_at_least(lowest_ceiling));
  command
      ->add_option("--peak-bandwidth", request->page.peak_gigabytes,
                   "The memory ceiling, in GB/s; by default measured")
      ->check(is_at_least(lowest_ceiling));
  add_path_map(*command, request->path_map);
  command->callback([request] { write_page(*request); });
}

struct MergeRequest {
  std::vector<std::filesystem::path> inputs;
  std::string output;
};

void merge(const MergeRequest& request) {
  check_distinct(request.inputs, request.output);
  const Profile sum = merge_profiles(request.inputs);
  refuse_to_overwrite_sources(sum, {}, request.output);
  write_profile(sum, request.output);
  warn_of_each(sum.warnings);
  if (!sum.complete) warn("the sum is incomplete: a signal ended at least one of the runs");
}

void add_merge(CLI::App& app) {
  const auto request = std::make_shared<MergeRequest>();
  CLI::App* command = app.add_subcommand("merge", "Sum the counts of several ranks or runs");
  command->add_option("JSON", request->inputs, "The files to sum")->required();
  command->add_option("-o,--output", request->output, "Where to write the sum")->required();
  command->callback([request] { merge(*request); });
}

}  // namespace

void show(const document::Document& document, const std::string& format) {
  format == "markdown" ? write_markdown(document, std::cout) : write_text(document, std::cout);
}

void add_view_commands(CLI::App& app, Session& session) {
  add_report(app);
  add_annotate(app);
  add_html(app);
  add_export(app);
  add_merge(app);
  add_diff(app, session);
  add_check(app, session);
}

}  // namespace opcount
