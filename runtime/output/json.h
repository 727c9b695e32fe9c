// A snapshot as counts.json, version 1. docs/counts.schema.json describes it.
#pragma once
#include <optional>
#include <string>

#include "output/snapshot.h"

namespace opcount::runtime {

std::string to_json_text(const Snapshot& snapshot, bool complete, std::optional<unsigned> rank);

}  // namespace opcount::runtime
