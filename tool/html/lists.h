// The page's tables of places in the source. Each is empty if it has no rows.
#pragma once
#include "html/markup.h"
#include "render/kernel_tree.h"
#include "render/listing.h"

namespace opcount {

/// The first few of those that save the most in this kernel.
std::string advice_list(const std::vector<Finding>& findings, const KernelCounts& kernel,
                        const SourceLinks& link);
std::string advice_table(const std::vector<Finding>& findings, const std::vector<ListedKernel>& kernels,
                         const SourceLinks& link);
std::string uncounted_table(const std::vector<Uncounted>& gaps, const SourceLinks& link);
std::string modelled_table(const std::vector<Modelled>& calls, const SourceLinks& link);

/// Each has the 100 largest by every one of its columns, so that it is right however it is sorted.
std::string function_ranking(const Profile& profile, const SourceLinks& link);
std::string allocation_ranking(const Profile& profile, const SourceLinks& link);
/// `listings` has one for each of the profile's files.
std::string line_ranking(const Profile& profile, const std::vector<Listing>& listings,
                         const SourceLinks& link);

}  // namespace opcount
