// Runs the stages of the instrumenter on a few lines of source, inside the test's own process.
#pragma once
#include <gmock/gmock.h>

#include "parse/parse.h"
#include "tests/support/workspace.h"

namespace opcount::test {

struct Input {
  Input(const char* code) : code(code) {}
  Input(std::string code) : code(std::move(code)) {}

  Input& with(Options chosen) { return options = std::move(chosen), *this; }
  Input& with_flags(std::vector<std::string> chosen) { return flags = std::move(chosen), *this; }
  Input& with_file(const std::string& name, std::string text) { return files[name] = std::move(text), *this; }

  std::string code;  ///< Of a.cpp.
  Options options;
  std::vector<std::string> flags = {"-std=c++20"};
  std::map<std::string, std::string> files;
};

inline void with_parsed(const Input& input, const std::function<void(const ParsedUnit&)>& use) {
  const Workspace folder;
  folder.write("a.cpp", input.code);
  for (const auto& [name, text] : input.files) folder.write(name, text);
  parse({"a.cpp", folder.path(), input.flags}, input.options, use);
}

}  // namespace opcount::test
