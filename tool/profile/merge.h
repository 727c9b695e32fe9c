// Several counts.json files -> one that holds their sum and each one's share.
#pragma once
#include <filesystem>
#include <vector>

#include "profile/profile.h"

namespace opcount {

/// Reads one input at a time, writes the sum to `output` and returns it. An input that was itself merged
/// passes its shares on. Throws InputError, and writes nothing, if an input is bad, named twice or the output
/// itself, if only some inputs have footprints, or if a count overflows.
Profile merge_profiles(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output);

}  // namespace opcount
