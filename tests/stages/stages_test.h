// Runs the stages of the instrumenter on a few lines of source, inside the test's own process.
#pragma once
#include <gmock/gmock.h>

#include "analyze/analyze.h"
#include "instrument/instrument.h"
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

inline std::vector<EmittedFile> files_of(const Input& input) {
  std::vector<EmittedFile> files;
  with_parsed(input, [&](const ParsedUnit& unit) {
    files = instrument(unit.source, analyze(unit, input.options), input.options, "a.cpp", "identity");
  });
  return files;
}

inline std::string text_of(const Input& input) { return files_of(input).front().text; }

}  // namespace opcount::test
