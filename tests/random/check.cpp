#include "tests/random/check.h"

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/support/workspace.h"

namespace opcount::test {
namespace {

using nlohmann::json;
using Messages = std::vector<std::string>;

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

template <class Map>
auto keys_of_either(const Map& first, const Map& second) {
  std::set<typename Map::key_type> keys;
  for (const Map* map : {&first, &second}) {
    for (const auto& entry : *map) keys.insert(entry.first);
  }
  return keys;
}

void add_group(Figures& figures, const std::string& prefix, const json& group) {
  for (const auto& [name, count] : group.items()) figures[prefix + "." + name] += count.get<std::uint64_t>();
}

void add_entry(Figures& figures, const json& entry) {
  for (const char* key : {"hits", "reps", "flops", "bytes_loaded", "bytes_stored"}) {
    figures[key] += entry.value(key, std::uint64_t{0});
  }
  if (entry.contains("by_rep")) add_group(figures, "by_rep", entry["by_rep"]);
  figures.erase("by_rep.cache_lines");  // They depend on where the arrays lie.
  if (!entry.contains("ops")) return;
  for (const auto& [type, operations] : entry["ops"].items()) add_group(figures, type, operations);
}

void compare_figures(const std::string& where, Figures predicted, Figures counted, Messages& messages) {
  std::string differences;
  for (const std::string& key : keys_of_either(predicted, counted)) {
    if (predicted[key] == counted[key]) continue;
    differences += "\n    " + key + ": counted " + std::to_string(counted[key]) + ", predicted " +
                   std::to_string(predicted[key]);
  }
  if (!differences.empty()) messages.push_back(where + differences);
}

void compare_lines(const Program& program, const json& counts, const std::string& path, Messages& messages) {
  std::map<int, Figures> predicted = program.prediction.lines;
  std::map<int, Figures> counted;
  for (const json& file : counts.at("files")) {
    if (file.at("path") != path) {
      messages.push_back("counts in another file: " + file.at("path").dump());
      continue;
    }
    for (const json& line : file.at("lines")) add_entry(counted[line.at("line").get<int>()], line);
  }
  const std::vector<std::string> source = lines_of(program.source);
  for (const int line : keys_of_either(predicted, counted)) {
    const bool exists = line >= 1 && line <= std::ssize(source);
    compare_figures("line " + std::to_string(line) + ": " + (exists ? source[line - 1] : "(no such line)"),
                    predicted[line], counted[line], messages);
  }
}

void compare_kernels(const Prediction& prediction, const json& counts, bool has_footprints,
                     Messages& messages) {
  std::map<std::string, Figures> predicted = prediction.kernels;
  std::map<std::string, Figures> counted;
  for (const json& kernel : counts.value("kernels", json::array())) {
    add_entry(counted[kernel.at("name").get<std::string>()], kernel);
  }
  for (const std::string& name : keys_of_either(predicted, counted)) {
    if (!has_footprints) {
      std::erase_if(predicted[name], [](const auto& figure) { return figure.first.starts_with("by_rep."); });
    }
    compare_figures("kernel " + name, predicted[name], counted[name], messages);
  }
}

void compare_output(const std::string& build, const std::string& output, const std::string& predicted,
                    Messages& messages) {
  if (output == predicted) return;
  const std::vector<std::string> got = lines_of(output);
  const std::vector<std::string> wanted = lines_of(predicted);
  const auto [printed, expected] = std::ranges::mismatch(got, wanted);
  messages.push_back("the " + build + " build printed " + (printed == got.end() ? "nothing" : *printed) +
                     " as line " + std::to_string(printed - got.begin() + 1) + " of its output, predicted " +
                     (expected == wanted.end() ? "nothing" : *expected));
}

void check_program(const Program& program, const Settings& settings, Messages& messages) {
  const Workspace workspace;
  const std::string file = settings.file_name();
  const std::string flags = settings.language == Language::C ? " -std=c11 -w" : " -std=c++17 -w";
  const std::string compile = settings.compiler + " " + settings.optimisation + " -ffp-contract=off" + flags;
  // A wrongly rewritten loop must fail the check, not hang it.
  const auto output_of = [&](const std::string& inputs) {
    return workspace.must(compile + " " + inputs + " -o program && timeout 60 ./program");
  };
  workspace.write(file, program.source);
  compare_output("plain", output_of(file), program.prediction.output, messages);

  workspace.must("count-instrument --level=" + settings.level + " --wrap=" + settings.wrap +
                 (settings.sweeps ? " " : " --no-sweeps ") + file + " -o out --" + flags);
  compare_output(
      "instrumented",
      output_of("$(count-instrument config --cflags) out/" + file + " $(count-instrument config --libs)"),
      program.prediction.output, messages);

  const json counts = json::parse(workspace.read("counts.json"));
  compare_lines(program, counts, workspace.path(file), messages);
  compare_kernels(program.prediction, counts, settings.level != "ops", messages);
  Figures totals;
  add_entry(totals, counts.at("totals"));
  compare_figures("totals", program.prediction.totals, totals, messages);
  for (const json& entry : counts.value("uncounted", json::array()))
    messages.push_back("uncounted: " + entry.dump());
}

}  // namespace

std::string Settings::describe() const {
  return compiler + " " + optimisation + " --level=" + level + " --wrap=" + wrap +
         (sweeps ? "" : " --no-sweeps");
}

// The periods have no common factor, so every combination comes up.
Settings settings_for(std::uint64_t seed) {
  constexpr const char* optimisations[] = {"-O0", "-O2", "-O3"};
  constexpr const char* levels[] = {"memory", "ops", "bytes", "memory", "ops"};
  const bool is_c = seed % 7 == 3 || seed % 7 == 6;
  const char* gnu = is_c ? "gcc" : "g++";
  const char* clang = is_c ? "clang-22" : "clang++-22";
  return {is_c ? Language::C : Language::Cxx,
          seed % 2 == 0 ? gnu : clang,
          optimisations[seed % 3],
          levels[seed % 5],
          !is_c && seed % 11 % 2 == 1 ? "all" : "needed",
          seed % 13 % 4 != 3};
}

std::vector<std::string> check_seed(std::uint64_t seed) {
  const Settings settings = settings_for(seed);
  Messages messages;
  try {
    check_program(generate_program(seed, settings.language), settings, messages);
  } catch (const std::exception& error) {
    messages.emplace_back(error.what());
  }
  for (std::string& message : messages) {
    message.insert(0, "seed " + std::to_string(seed) + " (" + settings.describe() + "): ");
  }
  return messages;
}

}  // namespace opcount::test
