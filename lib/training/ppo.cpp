#include "training/ppo.h"

#include <cmath>
#include <numeric>

#include "core/parallel.h"
#include "training/adam.h"
#include "training/advantage.h"
#include "training/tree_losses.h"

namespace coppice::training {
namespace {

using nn::TorchOps;

// One decision. A tree kept only to bootstrap from has no step.
struct Sample {
  const planning::Tree* tree;
  const planning::Episode::Step* step;
  float budget;  // normalised
  float value = 0;
  float advantage = 0;
  float value_target = 0;
};
using Batch = std::span<const Sample>;

class PpoTrainer : public Trainer {
 public:
  PpoTrainer(const Checkpoint& start, const PpoSettings& settings, Experience experience,
             const Hardware& hardware)
      : model_(start.model),
        settings_(settings),
        experience_(std::move(experience)),
        seed_(start.seed),
        threads_(hardware.threads),
        device_(nn::choose_device(hardware.device)),
        ops_(device_),
        policy_parameters_(model_, device_, Rng(seed_, 0)),
        value_parameters_(model_, device_, Rng(seed_, 1)),
        policy_(model_, policy_parameters_),
        value_(model_, value_parameters_),
        policy_adam_(policy_parameters_.tensors(), start.optimiser, 0),
        value_adam_(value_parameters_.tensors(), start.optimiser, policy_adam_.size()) {}

  Metrics run_epoch(int epoch, const Schedule& schedule) override {
    const std::vector<planning::Episode> episodes = experience_.collect(current_model(), epoch);
    const std::vector<Sample> samples = make_samples(episodes);
    if (samples.empty()) throw DataError("the episodes have no steps to learn from");
    double total_reward = 0;
    for (const auto& episode : episodes) total_reward += episode.total_reward;

    // The two networks share no parameter, so each can take its own thread.
    const Adam::Step step{settings_.learning_rate * (1 - schedule.fraction(0)), settings_.max_gradient_norm};
    std::array<Metrics, 2> found;
    threads_.for_each(2, [&](size_t part) {
      use_one_torch_thread();
      found[part] = part == 0 ? update_policy(samples, epoch, step, schedule)
                              : update_value(samples, epoch, step, schedule);
    });
    policy_adam_.check_finite();
    value_adam_.check_finite();
    found[0].merge(found[1]);
    found[0]["return"] = total_reward / static_cast<double>(episodes.size());
    return found[0];
  }

  std::optional<double> validate() override { return experience_.validate(current_model()); }

  void save(Checkpoint& checkpoint) const override {
    checkpoint.model = current_model();
    checkpoint.optimiser = {};
    policy_adam_.append_to(checkpoint.optimiser);
    value_adam_.append_to(checkpoint.optimiser);
  }

 private:
  nn::Model current_model() const {
    nn::Model model{model_.domain, model_.network, model_.shape, policy_parameters_.weights()};
    std::ranges::move(value_parameters_.weights(), std::back_inserter(model.weights));
    return model;
  }

  FlatForest forest_of(Batch batch) const {
    std::vector<const planning::Tree*> trees;
    for (const Sample& sample : batch) trees.push_back(sample.tree);
    return {trees, {policy_.observation_size, policy_.actions}};
  }

  template <class Field>
  at::Tensor column(Batch batch, Field field) const {
    std::vector<float> values;
    for (const Sample& sample : batch) values.push_back(static_cast<float>(std::invoke(field, sample)));
    return ops_.copy(values, 1);
  }

  at::Tensor values_of(Batch batch) {
    return tree_values(ops_, value_, forest_of(batch), column(batch, &Sample::budget));
  }

  void estimate_values(std::span<Sample> samples) {
    constexpr size_t kPart = 512;
    threads_.for_each((samples.size() + kPart - 1) / kPart, [&](size_t part) {
      use_one_torch_thread();
      const at::NoGradGuard no_grad;
      const std::span<Sample> batch =
          samples.subspan(part * kPart, std::min(kPart, samples.size() - part * kPart));
      const std::vector<float> values = nn::to_floats(values_of(batch));
      for (size_t i = 0; i < batch.size(); ++i) batch[i].value = values[i];
    });
  }

  // Every step, with its advantage normalised over the epoch.
  std::vector<Sample> make_samples(const std::vector<planning::Episode>& episodes) {
    const auto reward_scale = static_cast<float>(model_.number("reward_scale"));
    std::vector<Sample> samples;
    for (const auto& episode : episodes) {
      const auto budget = static_cast<float>(episode.budget / model_.number("budget_scale"));
      for (size_t t = 0; t < episode.trees.size(); ++t) {
        samples.push_back(
            {&episode.trees[t], t < episode.steps.size() ? &episode.steps[t] : nullptr, budget});
      }
    }
    estimate_values(samples);
    Sample* first = samples.data();
    for (const auto& episode : episodes) {
      std::vector<float> rewards;
      std::vector<float> values(episode.steps.size() + 1);
      for (const auto& step : episode.steps) rewards.push_back(step.reward * reward_scale);
      for (size_t t = 0; t < episode.trees.size(); ++t) values[t] = first[t].value;
      const std::vector<float> estimates = advantages(rewards, values, settings_.gamma, settings_.lambda);
      for (size_t t = 0; t < estimates.size(); ++t) {
        first[t].advantage = estimates[t];
        first[t].value_target = estimates[t] + values[t];
      }
      first += episode.trees.size();
    }
    std::erase_if(samples, [](const Sample& sample) { return sample.step == nullptr; });

    double mean = 0;
    double variance = 0;
    const auto count = static_cast<double>(samples.size());
    for (const Sample& sample : samples) mean += sample.advantage / count;
    for (const Sample& sample : samples) variance += std::pow(sample.advantage - mean, 2) / count;
    for (Sample& sample : samples)
      sample.advantage = static_cast<float>((sample.advantage - mean) / (std::sqrt(variance) + 1e-8));
    return samples;
  }

  // Calls update(batch) for each mini-batch of each pass, and returns the mean of the scalars it gives.
  template <class Update>
  double for_each_batch(std::vector<Sample> samples, int epoch, const Schedule& schedule,
                        const Update& update) const {
    Rng rng(seed_, epoch, 2);
    const size_t batches = std::max<size_t>(1, samples.size() / settings_.batch);
    std::vector<at::Tensor> results;
    for (int pass = 0; pass < settings_.passes; ++pass) {
      rng.shuffle(samples);
      for (size_t i = 0; i < batches && (results.empty() || !schedule.out_of_time()); ++i) {
        throw_if_stopped();
        const size_t begin = samples.size() * i / batches;
        results.push_back(update(Batch(samples).subspan(begin, samples.size() * (i + 1) / batches - begin)));
      }
    }
    return at::stack(results).mean().template item<double>();
  }

  Metrics update_policy(const std::vector<Sample>& samples, int epoch, const Adam::Step& step,
                        const Schedule& schedule) {
    Metrics metrics;
    metrics["entropy"] = for_each_batch(samples, epoch, schedule, [&](Batch batch) {
      const at::Tensor log_probabilities = log_policy(ops_, policy_, forest_of(batch));
      const at::Tensor actions =
          column(batch, [](const Sample& sample) { return sample.step->action; }).to(at::kLong);
      const at::Tensor old = column(batch, [](const Sample& sample) { return sample.step->log_probability; });
      // Before any update the ratio is 1, if the two back ends agree.
      if (metrics.empty()) {
        metrics["ratio_error"] =
            at::expm1(log_probabilities.gather(1, actions) - old).abs().max().item<double>();
      }
      const PolicyLoss loss = ppo_loss(log_probabilities, actions, old, column(batch, &Sample::advantage),
                                       settings_.clip, settings_.entropy);
      policy_adam_.step(policy_adam_.gradient(loss.loss), step);
      return loss.entropy;
    });
    return metrics;
  }

  Metrics update_value(const std::vector<Sample>& samples, int epoch, const Adam::Step& step,
                       const Schedule& schedule) {
    return {{"value_loss", for_each_batch(samples, epoch, schedule, [&](Batch batch) {
               const at::Tensor loss = at::mse_loss(values_of(batch), column(batch, &Sample::value_target));
               value_adam_.step(value_adam_.gradient(loss), step);
               return loss.detach();
             })}};
  }

  nn::Model model_;  // its weights are those at the start
  PpoSettings settings_;
  Experience experience_;
  uint64_t seed_;
  Threads threads_;
  at::Device device_;
  TorchOps ops_;
  TorchOps::Parameters policy_parameters_;
  TorchOps::Parameters value_parameters_;
  nn::PolicyNet<TorchOps> policy_;
  nn::ValueNet<TorchOps> value_;
  Adam policy_adam_;
  Adam value_adam_;
};

}  // namespace

nn::Model tree_policy_model(const std::string& domain, planning::Shape shape, const PpoSettings& settings) {
  return {domain,
          std::string(nn::kTreePolicyNetwork),
          {{"observation", shape.observation_size},
           {"actions", shape.actions},
           {"width", settings.width},
           {"exploration", planning::PlaySettings().exploration},
           {"reward_scale", kUsualRewardScale},
           {"budget_scale", 20}},
          {}};
}

std::unique_ptr<Trainer> make_ppo_trainer(const Checkpoint& start, const PpoSettings& settings,
                                          Experience experience, const Hardware& hardware) {
  use_one_torch_thread();
  return std::make_unique<PpoTrainer>(start, settings, std::move(experience), hardware);
}

}  // namespace coppice::training
