// Profile -> one HTML page that needs no other file and no network.
#pragma once
#include "html/markup.h"
#include "render/listing.h"

namespace opcount {

struct PageSection {
  std::string title, html;  ///< A section without HTML is left out.
};

struct PageOptions {
  std::string title;
  double peak_gflops = 0, peak_gigabytes = 0;  ///< Zero for the profile's own roofs, or else this machine's.
  PathMap moved;
  std::vector<PageSection> sections;  ///< They follow the source.
};

struct Page {
  std::string html;
  std::vector<std::string> notices;  ///< Of sources that are missing or have changed.
};

Page compose_page(Profile profile, const PageOptions& options);

}  // namespace opcount
