#include <gtest/gtest.h>

#include "tests/random/check.h"

namespace opcount::test {
namespace {

class RandomProgram : public testing::TestWithParam<int> {};

TEST_P(RandomProgram, PrintsAndCountsWhatTheEvaluatorPredicts) {
  std::string report;
  for (const std::string& mismatch : check_seed(GetParam())) report += mismatch + "\n";
  EXPECT_TRUE(report.empty()) << report << "To see the program: random_programs " << GetParam()
                              << " 1 --print";
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgram, testing::Range(1, 9), testing::PrintToStringParamName());

}  // namespace
}  // namespace opcount::test
