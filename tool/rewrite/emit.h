// A source and its probes -> the files of an instrumented unit.
#pragma once
#include <string>
#include <vector>

#include "plan/options.h"
#include "rewrite/probes.h"
#include "rewrite/table_builder.h"
#include "rewrite/token_printer.h"

namespace opcount {

struct EmittedFile {
  std::string name;  ///< Relative to the unit's folder.
  std::string text;
  std::string original = {};  ///< The file of which it is a copy, if any.
};

struct LoweredUnit {
  const Source& source;
  const Plan& plan;
  const Options& options;
  const TokenPrinter& printer;
  const Probes& probes;
  TableBuilder& table;
};

/// The unit, its copies of headers, and its table.
std::vector<EmittedFile> emit(const LoweredUnit& unit, const std::string& name, const std::string& identity);

/// As `emit`, for a file that could not be parsed: its own text after `headers`, and a table that lists it
/// as uncounted.
std::vector<EmittedFile> emit_uncounted(const SourceFile& file, const std::vector<std::string>& headers,
                                        const Options& options, const std::string& name,
                                        const std::string& identity);

/// One unit of the two that `emit` wrote for nvcc's passes.
std::vector<EmittedFile> join_cuda_sides(std::vector<EmittedFile> host, std::vector<EmittedFile> device);

/// Whether `text` is that of a unit which `emit` wrote.
bool is_emitted_unit(std::string_view text);

}  // namespace opcount
