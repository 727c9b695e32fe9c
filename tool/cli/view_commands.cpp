#include "cli/commands.h"

namespace opcount {

void add_view_commands(CLI::App&, Session&) {}

}  // namespace opcount
