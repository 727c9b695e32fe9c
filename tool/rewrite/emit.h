// Source and plan -> the files of an instrumented unit.
#pragma once
#include <string>
#include <vector>

#include "plan/options.h"
#include "plan/plan.h"

namespace opcount {

struct EmittedFile {
  std::string name;  ///< Relative to the unit's folder.
  std::string text;
  std::string original = {};  ///< The file of which it is a copy, if any.
};

/// The unit itself, called `name`, comes first. Its table, and a copy of each header that had to change,
/// are in the folder `<name>.opcount`. `identity` differs between units that may be linked together.
std::vector<EmittedFile> emit(const Source& source, const Plan& plan, const Options& options,
                              const std::string& name, const std::string& identity);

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
