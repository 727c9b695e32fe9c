#include "instrument/instrument.h"

#include "instrument/lowering.h"

namespace opcount {

std::vector<EmittedFile> instrument(const Source& source, const Plan& plan, const Options& options,
                                    const std::string& name, const std::string& identity) {
  const std::set<TokenRange> inside_launches = functions_inside_launches(plan);
  const Offers offers(plan);
  const TokenPrinter printer(source);
  TableBuilder table(source);
  const Probes probes = Lowering({source, plan, options, printer, offers, inside_launches}, table).run();
  table.write_source_metadata(plan);
  return emit({source, plan, options, printer, probes, table}, name, identity);
}

}  // namespace opcount
