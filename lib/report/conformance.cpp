#include "report/conformance.h"

#include "domains/conformance.h"
#include "stream/scan.h"

namespace coppice::report {

void check_domains(const stream::JobOptions& job, size_t most_states, stream::OutputFile& output) {
  stream::Reader reader(job.inputs);
  Threads threads(job.threads);
  size_t instances = 0;
  size_t states = 0;
  size_t whole = 0;
  bool reached_goal = false;
  stream::scan_instances(
      reader, threads,
      [&](const pb::Instance& instance) {
        return check_conformance(find_domain(instance.domain()), instance.text(), most_states,
                                 job.command.seed());
      },
      [&](const Exploration& explored) {
        ++instances;
        states += explored.states;
        reached_goal = reached_goal || explored.optimum;
        whole += explored.is_whole ? 1 : 0;
      });
  if (states > 0 && !reached_goal)
    throw DataError(
        "brute force reached no goal, so the bound is unchecked; use smaller instances, or raise "
        "--max-states");
  const std::string listed =
      fmt::format(" Brute force checked {} states, and reached every state of {} instances.", states, whole);
  output.write(fmt::format("{} instances conform.{}\n", instances, states == 0 ? "" : listed));
}

}  // namespace coppice::report
