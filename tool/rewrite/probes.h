// Probes -> the text that calls them. runtime/include/opcount defines each under its name in snake case.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "plan/plan.h"

namespace opcount {

// clang-format off
#define OPCOUNT_PROBES(X)                                                                                   \
  /* Counters */ X(Hit) X(Enter) X(Entered) X(LeadsTeam) X(KeepScalar) X(NoConstant) X(Unseen) X(Yield)     \
  X(UnseenRange)                                                                                            \
  /* Short bodies */ X(Branch) X(Body) X(Taken) X(Test) X(Arm) X(NoArm)                                     \
  X(LoopSum) X(LoopBranch) X(LoopBody) X(SummedArm) X(TeamSum) X(TeamBranch)                                \
  /* Scopes */ X(Kernel) X(KernelEnd) X(ClosedKernel) X(Watch) X(Global) X(Loop) X(TeamLoop) X(Setjmp)      \
  X(Spawner) X(TaskLoop) X(Task) X(TracedLoop) X(TracedTrip)                                                \
  /* Accesses */ X(Touch) X(TouchAsIs) X(Part) X(PartAsIs) X(Through) X(ThroughAsIs) X(Aliased)             \
  X(AliasedRecord) X(Memcpy) X(Memmove) X(Memset)                                                           \
  /* Runs */ X(Cover) X(CoverThrough) X(NoRun) X(OwnRun) X(InRun) X(TeamRun) X(Offers) X(OfferInTrip)       \
  X(OfferInTest) X(TakeRuns) X(TakenRun)                                                                    \
  /* Owners */ X(MayAllocate) X(StaticLocal) X(LocalArray) X(LocalArrays) X(PassedArray)                    \
  X(MayAllocateAs) X(BeforeNaming) X(NameBlocks)                                                            \
  /* Times, the tree and strides */ X(TimedKernel) X(Node) X(Stride) X(Wide)                                \
  /* SVE */ X(Lanes) X(AllLanes) X(LanesAt) X(LanesPast)                                                    \
  /* Libraries */ X(Modelled) X(Made) X(SweepMemcpy) X(SweepMemmove) X(SweepMemset)                         \
  /* Templates */ X(Pick) X(Key) X(Detail) X(Site) X(Constant)                                              \
  /* GPUs */ X(Add) X(DeclareSums) X(AddToSum) X(FlushSums) X(BytesAt) X(LoadTile) X(StoreTile)             \
  X(CudaKnown)                                                                                              \
  /* Attributes */ X(Small) X(Inlined) X(ForClang) X(ForGcc)
// clang-format on

#define OPCOUNT_ENUMERATOR(name) name,
enum class Probe { OPCOUNT_PROBES(OPCOUNT_ENUMERATOR) };
#undef OPCOUNT_ENUMERATOR

struct ProbeArgument {
  /// A position in the unit's table, or none.
  ProbeArgument(unsigned position);
  ProbeArgument(std::int64_t number) : text(std::to_string(number)) {}
  ProbeArgument(std::uint64_t number) : text(std::to_string(number)) {}
  ProbeArgument(bool flag) : text(flag ? "1" : "0") {}
  ProbeArgument(std::string text) : text(std::move(text)) {}
  ProbeArgument(const char* text) : text(text) {}

  std::string text;
};
using ProbeArguments = std::vector<ProbeArgument>;

/// What goes on either side of some tokens.
struct Wrapper {
  std::string before, after;

  Wrapper around(const Wrapper& inner) const { return {before + inner.before, inner.after + after}; }
};

std::string name_of(Probe probe);
std::string call(Probe probe, const ProbeArguments& arguments = {});
std::string call_statement(Probe probe, const ProbeArguments& arguments = {});
/// The call whose last argument is the tokens.
Wrapper call_around(Probe probe, const ProbeArguments& arguments = {});
std::string instance(Probe probe, const ProbeArguments& template_arguments);

/// `calls` as statements, and as the left operands of commas.
std::string as_statements(const std::vector<std::string>& calls);
std::string as_operands(const std::vector<std::string>& calls);

/// A name that none of the program's can meet.
std::string own_variable(const std::string& role, const ProbeArgument& distinction);

/// All that is to be written into a unit.
struct Probes {
  std::vector<Edit> edits;
  std::vector<Insertion> insertions;
};

}  // namespace opcount
