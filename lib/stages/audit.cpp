#include "stages/audit.h"

#include "core/progress.h"
#include "domains/domain.h"
#include "nn/guides.h"
#include "stream/scan.h"

namespace coppice::stages {

AuditTotals audit_instances(const stream::JobOptions& job, const AuditOptions& options) {
  if (options.model.given() && !options.bound.empty())
    throw UsageError("--model and --bound each name the estimate to audit; give one");
  ModelOptions given = options.model;
  SpaceOptions space{options.bound, ""};
  if (names_a_model(space.bound)) given.path = std::exchange(space.bound, "");
  std::optional<ModelFile> model;
  GuideMaker make_guide;
  if (given.given()) {
    model.emplace(given.path, given.choice("best"),
                  options.model.given() ? estimate_networks() : bound_networks());
    if (model->holds_a_bound()) {
      space.learned = model->build(0, nn::make_bound);
    } else {
      make_guide = model->build(0, [](const nn::Model& saved) { return nn::make_guides(saved, "cpu"); });
    }
  }

  stream::Reader reader(job.inputs);
  Threads threads(job.threads);
  Progress progress(job.command.tool(), job.quiet);
  AuditTotals totals;
  const auto audit = [&](const pb::Instance& instance) {
    const Domain& domain = find_domain(instance.domain());
    if (model) model->check_domain(instance.domain());
    domain.check_bound(space.bound);
    return domain.audit(instance.text(), space, make_guide, options.most_states);
  };
  const auto add = [&](const search::Audit& found) {
    using search::Audit;
    ++totals.instances;
    totals.whole_instances += found.is_whole ? 1 : 0;
    for (const auto count : {&Audit::states, &Audit::solvable_states, &Audit::edges, &Audit::overestimates,
                             &Audit::inconsistent_edges})
      totals.counts.*count += found.*count;
    if (progress.due()) progress.show(fmt::format("{} audited", totals.instances), std::nullopt);
  };
  stream::scan_instances(reader, threads, audit, add);
  return totals;
}

}  // namespace coppice::stages
