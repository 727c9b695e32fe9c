// The generated code before and after the user's: the unit's table, and what only its end can know.
#pragma once
#include <string>

#include "plan/options.h"
#include "rewrite/table_builder.h"

namespace opcount {

/// Adds the plan's arrays to the table, so it comes before `prelude_of`.
std::string epilogue_of(const Source& source, const Plan& plan, TableBuilder& table);

std::string prelude_of(const Source& source, const Plan& plan, const Options& options,
                       const TableBuilder& table, const std::string& identity);

/// The directive by which an `#if` branch tells the epilogue that it was taken.
std::string branch_marker(unsigned number);

/// As `epilogue_of`, for the side of a CUDA unit that a GPU runs.
std::string device_epilogue_of(const TableBuilder& table);

}  // namespace opcount
