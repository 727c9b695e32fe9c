// The files in assets/, which the build puts into the program.
#pragma once

namespace opcount {

extern const char head_html[], page_css[], page_js[];
extern const char source_controls_html[], source_frame_html[], source_js[];

}  // namespace opcount
