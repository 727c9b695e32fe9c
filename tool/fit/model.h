// A series of runs -> formulas for each kernel's figures per rep.
//
//   runs (or survey) -> model -> fitter -> search -> evidence        model -> present
#pragma once
#include "fit/fitter.h"
#include "fit/runs.h"
#include "render/badges.h"

namespace opcount::fit {

struct Figure {
  std::string column;  ///< As `check` calls it, without "/rep".
  std::string title;
};

struct KernelModel {
  std::string name;
  std::size_t runs = 0;  ///< In which it ran.
  Fit reps = {};
  std::vector<Fit> fits = {};  ///< One for each figure. None if it ran in too few runs.
  Badges badges = {};
  std::set<std::string> notes = {};
};

struct Model {
  std::vector<Figure> figures;
  std::vector<KernelModel> kernels;

  /// Null if there is none.
  const Fit* fit_of(const KernelModel& kernel, std::string_view column) const;
  /// Whether every formula is exact.
  bool is_exact() const;
  std::set<Wish> wishes() const;
};

/// `with_operations` adds a figure for each type and operation.
Model model_of(const Series& series, bool with_operations);

}  // namespace opcount::fit
