// compare EXPECTED ACTUAL: prints the nanoseconds of ACTUAL's kernels, and on the error output each
// difference. Differences inside CUB do not fail, since how long its threads wait for each other is up to the
// GPU.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

namespace {

using nlohmann::json;

json comparable(json counts) {
  json entries = {{"allocated bytes", counts["allocations"]["bytes"]}};
  for (json& file : counts["files"])
    for (json& line : file["lines"])
      entries[file["path"].get<std::string>() + ":" + line["line"].dump()] = {line["hits"], line["ops"],
                                                                              line["barriers"]};
  for (json& kernel : counts["kernels"])
    for (const char* key : {"reps", "launches", "iterations", "ops", "by_launch", "by_rep", "gpu_launches"})
      entries["kernel " + kernel["name"].get<std::string>() + ": " + key] = kernel[key];
  return entries;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const json run = json::parse(std::ifstream(argv[2]));
  json expected = comparable(json::parse(std::ifstream(argv[1]))), actual = comparable(run),
       either = expected;
  either.update(actual);
  bool fails = false;
  for (const auto& [key, value] : either.items()) {
    if (expected[key] == actual[key]) continue;
    std::cerr << key << "\n  host mode: " << expected[key] << "\n  GPU:       " << actual[key] << '\n';
    fails |= actual[key].is_null()
                 ? key.starts_with("kernel ") || key.find("/cub/") == std::string::npos
                 : key.find("/cub/") == std::string::npos && !key.starts_with("kernel cub::");
  }
  std::uint64_t nanoseconds = 0;
  for (const json& kernel : run.value("kernels", json::array()))
    nanoseconds += kernel.value("nanoseconds", std::uint64_t{});
  std::cout << nanoseconds << '\n';
  return fails;
}
