// Records a program's trace, and asks the trace command about it.
#pragma once
#include <nlohmann/json.hpp>

#include "tests/support/matchers.h"

namespace opcount::test {

using Json = nlohmann::json;

class TraceTest : public testing::Test, public Workspace {
 protected:
  /// Builds ./program from `source`. Kernels are the functions whose names end in `_k`.
  void build(const std::string& source, const std::string& options = "", const std::string& flags = "",
             const std::string& file = "a.cpp") const {
    write(file, source);
    must("count-instrument --level=trace '--kernel=*_k' " + options + " " + file + " -o out -- " + flags +
         " && g++ -O1 -Wall -Wextra -Werror $(count-instrument config --cflags) -x c++ out/" + file +
         " -x none " + flags + " $(count-instrument config --libs) -o program");
  }

  void record(const std::string& source, const std::string& options = "", const std::string& flags = "",
              const std::string& file = "a.cpp") const {
    build(source, options, flags, file);
    must("./program");
  }

  Outcome trace(const std::string& options) const {
    return run("count-instrument trace counts.trace " + options);
  }

  Json study(const std::string& options) const {
    return Json::parse(must("count-instrument trace counts.trace --json " + options));
  }

  /// The findings for the function `name`_k.
  Json kernel(const std::string& name, const std::string& options = "") const {
    return study("--kernel=" + name + "_k " + options).at("kernels").at(0);
  }

  std::uint64_t misses(const std::string& name, const std::string& options) const {
    return kernel(name, options).at("cache").at(0).at("misses");
  }
};

}  // namespace opcount::test
