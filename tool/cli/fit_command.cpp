// The `fit` command.
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "fit/present.h"
#include "fit/survey.h"
#include "llvm/Support/ThreadPool.h"
#include "machine/caches.h"
#include "support/console.h"
#include "support/error.h"

namespace opcount {
namespace {

struct FitRequest {
  std::vector<std::string> runs;
  std::string at, format = "text";
  std::vector<std::uint64_t> caches;
  fit::Survey survey;
};

std::string in_binary_units(std::uint64_t bytes) {
  const char* const units[] = {"B", "KiB", "MiB", "GiB"};
  std::size_t unit = 0;
  for (; bytes % 1024 == 0 && unit + 1 < std::size(units); ++unit) bytes /= 1024;
  return std::to_string(bytes) + " " + units[unit];
}

std::vector<fit::Cache> caches_of(const FitRequest& request) {
  std::vector<fit::Cache> caches;
  caches.reserve(request.caches.size());
  for (const std::uint64_t bytes : request.caches) caches.push_back({in_binary_units(bytes), bytes});
  if (!caches.empty()) return caches;
  for (const Cache& cache : caches_of_this_machine())
    caches.push_back(
        {"L" + std::to_string(caches.size() + 1) + " (" + in_binary_units(cache.size) + ")", cache.size});
  return caches;
}

std::vector<fit::Run> runs_of(const FitRequest& request) {
  const fit::Survey& survey = request.survey;
  if (request.runs.empty() == survey.command.empty())
    throw InputError("give either runs, as N=8:a.json N=16:b.json, or a command, as -- ./program {N}");
  if (!survey.command.empty()) return fit::make_runs(survey);
  if (!survey.sizes.empty() || !survey.keep.empty() || survey.most_runs != 0)
    throw InputError("--size, --runs and --keep are for a command after `--`");
  if (request.runs.size() > fit::most_runs)
    throw InputError("at most " + std::to_string(fit::most_runs) + " runs can be fitted");
  // Reading takes longer than fitting.
  llvm::DefaultThreadPool pool;
  std::vector<std::shared_future<void>> readings;
  std::vector<fit::Run> runs(request.runs.size());
  readings.reserve(runs.size());
  for (std::size_t at = 0; at < runs.size(); ++at)
    readings.push_back(pool.async([&, at] { runs[at] = fit::read_run(request.runs[at]); }));
  pool.wait();
  for (const std::shared_future<void>& reading : readings) reading.get();
  return runs;
}

/// Names the option in a message about its sizes.
template <class Read>
auto for_at(Read read) try {
  return read();
} catch (const InputError& error) {
  throw InputError(std::string("--at: ") + error.what());
}

void fit_formulas(const FitRequest& request) {
  const fit::Sizes at =
      request.at.empty() ? fit::Sizes() : for_at([&] { return fit::parse_sizes(request.at); });
  const std::vector<fit::Run> runs = runs_of(request);
  const fit::Series series = fit::series_of(runs, request.survey.edited);
  fit::Questions questions{{}, caches_of(request)};
  if (!at.empty()) questions.at = for_at([&] { return series.point_of(at); });
  const fit::Model model = fit::model_of(series, request.survey.with_operations);
  if (request.format == "csv")
    warn_of_each(fit::write_csv(series, model, questions.at, std::cout));
  else
    show(fit::compose(series, model, questions), request.format);
}

}  // namespace

void add_fit_command(CLI::App& app, Session& session) {
  const auto request = std::make_shared<FitRequest>();
  CLI::App* command =
      app.add_subcommand("fit", "Find each kernel's counts as exact formulas in the problem's sizes");
  command->add_option(
      "RUN", request->runs,
      "Sizes and their counts, as N=8,M=2:a.json. To have the runs made, give a counted program after `--`");
  command->add_option("--at", request->at, "Predict the figures at these sizes")->type_name("N=4096,M=64");
  command->add_option("--format", request->format, "csv is a table for `check`")
      ->check(CLI::IsMember({"text", "csv", "markdown"}))
      ->capture_default_str();
  command->add_flag("--ops", request->survey.with_operations, "Also fit each type and operation");
  command
      ->add_option("--cache", request->caches,
                   "A cache that footprints may outgrow; repeatable. By default this machine's")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 50).description(""))
      ->allow_extra_args(false)
      ->type_name("SIZE");
  command->add_flag("--edited", request->survey.edited,
                    "Accept runs whose sources differ, as their sizes were edited");
  add_repeatable(*command, "--size", request->survey.sizes, "N=LOW..HIGH|A,B,C",
                 "The values that a command's {N} may take");
  command->add_option("--runs", request->survey.most_runs, "The most runs of a command")
      ->check(CLI::Range(std::size_t{3}, fit::most_runs));
  command->add_option("--keep", request->survey.keep, "Keep the counts of a command's runs in this folder")
      ->type_name("DIR");
  command->callback([request, &session] {
    request->survey.command = session.after_dashes;
    fit_formulas(*request);
  });
}

}  // namespace opcount
