// What the CUDA tests share.
#pragma once
#include <gmock/gmock.h>

#include "command/cuda_toolkit.h"
#include "tests/support/counts.h"
#include "tests/support/workspace.h"

namespace opcount::test {

class CudaTest : public testing::Test, public Workspace {
 protected:
  static std::string source(const std::string& name) { return shell_word(OPCOUNT_SOURCE_DIR "/" + name); }
  Counts counts(const std::string& name = "counts.json") const {
    return Counts(nlohmann::json::parse(read(name)));
  }
};

class ToolkitTest : public CudaTest {
 protected:
  void SetUp() override {
    if (find_nvcc("").empty()) GTEST_SKIP() << "the CUDA toolkit is not installed";
  }
  static std::string nvcc() { return shell_word(find_nvcc("")) + " "; }
};

}  // namespace opcount::test
