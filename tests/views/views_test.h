// What the tests of the views share.
#pragma once
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/files.h"
#include "tests/support/matchers.h"

namespace opcount::test {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr std::uint64_t largest_count = UINT64_MAX;

/// Uses every key that an instrumented program writes, but for "rank".
inline Json sample() { return Json::parse(read_file(OPCOUNT_SOURCE_DIR "/tests/views/two_kernels.json")); }

/// The least valid profile, with `members` laid over it.
inline Json profile_with(const std::string& members) {
  Json json = Json::parse(R"({"format": "opcount", "version": 1, "level": "memory", "complete": true,
                              "totals": {}})");
  json.update(Json::parse("{" + members + "}"));
  return json;
}

class ViewsTest : public testing::Test, public Workspace {
 protected:
  Json counts() const { return Json::parse(read("counts.json")); }

  std::string report(const Json& profile, const std::string& options = "") const {
    write("counts.json", profile.dump());
    return must("count-instrument report counts.json " + options);
  }

  /// Merges in0.json, in1.json and so on into sum.json.
  Json merge(const std::vector<Json>& profiles) const {
    std::string names;
    for (std::size_t i = 0; i < profiles.size(); ++i) {
      const std::string name = "in" + std::to_string(i) + ".json";
      write(name, profiles[i].dump());
      names += " " + name;
    }
    must("count-instrument merge -o sum.json" + names);
    return Json::parse(read("sum.json"));
  }

  bool fits_schema(const Json& profile) const {
    write("instance.json", profile.dump());
    return run("jsonschema -i instance.json " + shell_word(OPCOUNT_SOURCE_DIR "/docs/counts.schema.json"))
               .status == 0;
  }

  /// The message of a command that must exit with status 2 and print no result.
  std::string refusal(const std::string& arguments) const {
    const Outcome outcome = run("count-instrument " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    return outcome.err;
  }
};

}  // namespace opcount::test
