#include "fit/survey.h"

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <numeric>

#include "compare/formula.h"
#include "fit/model.h"
#include "fit/next_runs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "profile/merge.h"
#include "profile/write.h"
#include "support/error.h"
#include "support/files.h"
#include "support/printable.h"
#include "support/process.h"

namespace opcount::fit {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr std::uint64_t smallest_chosen = 6, largest_chosen = 40;
/// One run of each size lies beyond the usual tiles, unless the small runs already have this many operations.
constexpr std::uint64_t far_value = 277, operations_of_a_long_run = 50000000;
constexpr std::uint64_t largest_wished = 1100;

/// Stands for the file that the counts must go to, for a command that does not pass OPCOUNT_OUTPUT on.
constexpr llvm::StringLiteral output_name = "counts";

/// Replaces each {FORMULA} in a word. Other braces, such as the shell's in ${HOME}, are left alone.
std::string with_placeholders(StringRef word, llvm::function_ref<std::string(StringRef)> replace) {
  static const llvm::Regex placeholder(R"((^|[^$])\{([-+*/^()0-9]*[A-Za-z_][-+*/^()A-Za-z_0-9]*)\})");
  std::string text;
  for (llvm::SmallVector<StringRef> parts; placeholder.match(word, &parts);) {
    text.append(word.begin(), parts[1].end()).append(replace(parts[2]));
    word = word.drop_front(parts[0].end() - word.begin());
  }
  return text + word.str();
}

Names names_in_command(const std::vector<std::string>& command) {
  Names names;
  for (const std::string& word : command) {
    with_placeholders(word, [&](StringRef formula) {
      for (const std::string& name : names_in(formula))
        if (name != output_name && !llvm::is_contained(names, name)) names.push_back(name);
      return "";
    });
  }
  if (names.empty()) throw InputError("the command has no size in it; write one as {N}");
  if (names.size() > most_sizes)
    throw InputError("the command has " + std::to_string(names.size()) +
                     " sizes, and a formula can have at most " + std::to_string(most_sizes));
  return names;
}

std::vector<std::uint64_t> from_to(std::uint64_t first, std::uint64_t last) {
  std::vector<std::uint64_t> values(last - first + 1);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// From "4..40" or "8,16,32".
std::vector<std::uint64_t> values_in(StringRef list) {
  constexpr std::uint64_t most_in_range = 199;
  std::set<std::uint64_t> values;
  for (const StringRef part : llvm::split(list, ',')) {
    const auto [first, last] = part.split("..");
    const std::uint64_t low = parse_value(first), high = part.contains("..") ? parse_value(last) : low;
    if (high < low) throw InputError("the range " + printable(part) + " is empty");
    // Even steps would hide a rounding by the same step.
    const std::uint64_t step = (high - low) / most_in_range + 1;
    for (std::uint64_t index = 0, start = low; start <= high; start += step, ++index)
      values.insert(std::min(high, start + index * index % step));
  }
  return {values.begin(), values.end()};
}

class Surveyor {
 public:
  explicit Surveyor(const Survey& survey) : survey_(survey), names_(names_in_command(survey.command)) {
    choices_.assign(names_.size(), from_to(smallest_chosen, largest_chosen));
    is_free_.assign(names_.size(), true);
    for (const StringRef given : survey.sizes) {
      const auto [name, list] = given.split('=');
      const std::size_t size = llvm::find(names_, name.trim()) - names_.begin();
      if (list.empty())
        throw InputError("--size " + printable(given) + ": write NAME=LOW..HIGH or NAME=A,B,C");
      if (size == names_.size())
        throw InputError("--size " + printable(given) + ": the command has no {" + printable(name) + "}");
      choices_[size] = values_in(list);
      is_free_[size] = false;
    }
    const std::size_t varying =
        std::ranges::count_if(choices_, [](auto& values) { return values.size() > 1; });
    first_runs_ = 4 + 4 * varying;
    most_runs_ = survey.most_runs != 0 ? survey.most_runs : std::max<std::size_t>(40 * varying, 1);
  }

  std::vector<Run> run() && {
    add(choices_, first_runs_);
    if (settle() && std::ranges::none_of(runs_, is_long)) look_far();
    return std::move(runs_);
  }

 private:
  static bool is_long(const Run& run) {
    return std::ranges::any_of(run.profile.kernels,
                               [](auto& kernel) { return kernel.operations() > operations_of_a_long_run; });
  }

  /// Adds runs until every formula is exact, which it returns, or no more are allowed.
  bool settle() {
    for (;;) {
      const Series series = series_of(runs_, survey_.edited);
      const Model model = model_of(series, survey_.with_operations);
      std::size_t added = 0;
      for (const auto& [varying, value] : model.wishes()) {
        const std::size_t size = llvm::find(names_, series.names[varying]) - names_.begin();
        const bool may_grow = value <= largest_wished && std::ranges::none_of(runs_, is_long);
        if (is_free_[size] ? may_grow || value <= largest_chosen : llvm::is_contained(choices_[size], value))
          added += add_at(size, value);
      }
      if (!model.is_exact()) added += add(choices_, runs_.size() / 3);
      if (added == 0) return model.is_exact();
    }
  }

  /// Small sizes cannot show a tile that is larger than they are. If a far run does, later ones spread out to
  /// it.
  void look_far() {
    constexpr std::size_t most_large_sizes = 3;
    for (std::size_t size = 0; size < names_.size(); ++size)
      if (is_free_[size]) add_at(size, far_value);
    for (std::size_t size = 0; size < names_.size() && names_.size() <= most_large_sizes; ++size)
      if (is_free_[size]) choices_[size] = from_to(largest_chosen, far_value);
    settle();
  }

  std::size_t add_at(std::size_t size, std::uint64_t value) {
    auto choices = choices_;
    choices[size] = {value};
    return add(choices, 1);
  }

  std::size_t add(const std::vector<std::vector<std::uint64_t>>& choices, std::size_t count) {
    const std::size_t added = add_points(points_, choices, std::min(count, most_runs_ - points_.size()));
    while (runs_.size() < points_.size()) runs_.push_back(run_at(points_[runs_.size()]));
    return added;
  }

  Run run_at(const Point& point) const {
    const ScratchFolder scratch;
    const fs::path counts = scratch.path() / "counts.json", messages = scratch.path() / "messages";
    Sizes sizes;
    Variables variables;
    for (const auto& [name, value] : llvm::zip(names_, point))
      sizes.emplace_back(name, value), variables[name] = value;
    std::vector<std::string> command;
    command.reserve(survey_.command.size());
    for (const std::string& word : survey_.command) {
      command.push_back(with_placeholders(word, [&](StringRef formula) {
        if (formula == output_name) return counts.string();
        try {
          return std::to_string(std::llround(evaluate(formula, variables)));
        } catch (const InputError& error) {
          throw InputError("{" + formula.str() + "}: " + error.what());
        }
      }));
    }
    const std::string label = spelt(point, names_), shown = printable(llvm::join(command, " "));
    std::cerr << "run " << runs_.size() + 1 << ": " << label << '\n';
    setenv("OPCOUNT_OUTPUT", counts.c_str(), /*overwrite=*/1);
    if (const int status = run_program(command, messages); status != 0) {
      std::cerr << StringRef(read_file(messages)).take_back(2000).str();
      throw InputError("`" + shown + "` ended with status " + std::to_string(status) +
                       ". If it cannot take these sizes, give others with --size");
    }
    const std::string path = only_counts_in(scratch.path(), shown);
    Run run = read_run(std::move(sizes), path, "the run at " + label);
    if (!survey_.keep.empty()) write_file(survey_.keep / (label + ".json"), read_file(path));
    return run;
  }

  /// Ranks and children write files of their own, which are summed.
  static std::string only_counts_in(const fs::path& folder, const std::string& command) {
    std::vector<fs::path> files;
    for (const fs::path& file : fs::directory_iterator(folder))
      if (file.extension() == ".json") files.push_back(file);
    if (files.empty())
      throw InputError("`" + command +
                       "` wrote no counts. Build the program with count-instrument, or give `run` the option "
                       "--output {counts}");
    if (files.size() == 1) return files.front();
    std::ranges::sort(files);
    write_profile(merge_profiles(files), folder / "sum.json");
    return folder / "sum.json";
  }

  const Survey& survey_;
  const Names names_;
  std::vector<std::vector<std::uint64_t>> choices_;
  std::vector<bool> is_free_;  ///< The user gave no values for it.
  std::size_t first_runs_ = 0, most_runs_ = 0;
  std::vector<Point> points_;
  std::vector<Run> runs_;
};

}  // namespace

std::vector<Run> make_runs(const Survey& survey) { return Surveyor(survey).run(); }

}  // namespace opcount::fit
