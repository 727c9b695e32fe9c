// A table of estimates -> what each kernel is expected to count.
//
// The table is delimited text: any title rows, a header of one or two rows, and a row for each kernel.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "compare/formula.h"
#include "render/suite_columns.h"

namespace opcount {

struct Estimate {
  std::string title;                    ///< Of its column, as written.
  const SuiteColumn* column = nullptr;  ///< Null for the reps.
  std::string formula;                  ///< Empty for a plain number.
  Real value = 0;
  Real rounding = 0;  ///< How far the true value may lie from `value`, given how it was written.
};

struct KernelEstimates {
  std::string name;
  std::vector<Estimate> figures;
  std::vector<std::string> left_open = {};  ///< The columns in which it has "n/a" or the like.
};

struct Estimates {
  std::vector<KernelEstimates> kernels;
  std::vector<std::string> ignored_columns;
};

/// Null if no column has this name. Case, spaces and a closing "/rep" make no difference.
const SuiteColumn* column_named(std::string_view name);

/// Throws InputError, naming the line and the cell, for what is malformed or could be read in two ways.
Estimates read_estimates(const std::filesystem::path& path, const Variables& variables);

}  // namespace opcount
