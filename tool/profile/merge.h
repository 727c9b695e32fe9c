// Several counts.json files -> one that holds their sum and each one's share.
#pragma once
#include <filesystem>
#include <vector>

#include "profile/profile.h"

namespace opcount {

/// Throws InputError if an input is missing, is named twice, or is the output.
void check_distinct(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output);

/// Reads one input at a time. An input that was itself merged passes its shares on. Throws InputError if an
/// input is bad, if the levels of two measured different things, or if a count overflows.
Profile merge_profiles(const std::vector<std::filesystem::path>& inputs);

}  // namespace opcount
