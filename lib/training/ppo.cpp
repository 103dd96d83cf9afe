// Proximal policy optimisation of the tree policy, its budget-conditioned value and its expansion policy, or
// of a policy and a value that see only the state.
#include <cmath>

#include "nn/expansion_net.h"
#include "nn/state_net.h"
#include "training/episode_trainer.h"
#include "training/tree_losses.h"

namespace coppice::training {
namespace {

using nn::TorchOps;

void normalise_advantages(std::vector<Sample>& samples) {
  std::erase_if(samples, [](const Sample& sample) { return sample.step == nullptr; });
  double mean = 0;
  double variance = 0;
  const auto count = static_cast<double>(samples.size());
  for (const Sample& sample : samples) mean += sample.advantage / count;
  for (const Sample& sample : samples) variance += std::pow(sample.advantage - mean, 2) / count;
  for (Sample& sample : samples)
    sample.advantage = static_cast<float>((sample.advantage - mean) / (std::sqrt(variance) + 1e-8));
}

// A tree's own advantage is measured from a value that has seen the tree, so it cannot show whether growing
// that tree was wise. The step before has the same returns, measured from a value that has not.
std::vector<Sample> expansion_samples(const std::vector<Sample>& samples) {
  std::vector<Sample> shifted;
  for (size_t i = 1; i < samples.size(); ++i) {
    if (samples[i].episode != samples[i - 1].episode || samples[i].tree->choices.made.empty()) continue;
    shifted.emplace_back(samples[i]).advantage = samples[i - 1].advantage;
  }
  normalise_advantages(shifted);
  return shifted;
}

class PpoTrainer : public EpisodeTrainer {
 public:
  PpoTrainer(const EpisodeTask& task, const PpoSettings& ppo) : EpisodeTrainer(task), ppo_(ppo) {
    if (model.network == nn::kStatePolicyNetwork) {
      state_policy_.emplace(model, policy_part_.parameters, "policy", shape.actions, 0);
      state_value_.emplace(model, value_part_.parameters, "value", 0, 1);
    } else {
      tree_policy_.emplace(model, policy_part_.parameters);
      tree_value_.emplace(model, value_part_.parameters);
    }
    if (nn::has_learned_expansion(model)) {
      expansion_part_ = &add_part();
      expansion_.emplace(model, expansion_part_->parameters);
    }
    start_optimisers(task.start.optimiser);
  }

 private:
  // The networks share no parameter, so each can take its own thread.
  Metrics update(const std::vector<Sample>& samples, const Epoch& epoch) override {
    std::array<Metrics, 3> found;
    threads.for_each(expansion_ ? 3 : 2, [&](size_t part) {
      found[part] = part == 0   ? update_policy(samples, epoch)
                    : part == 1 ? update_value(samples, epoch)
                                : update_expansion(samples, epoch);
    });
    found[0].merge(found[1]);
    found[0].merge(found[2]);
    return found[0];
  }

  // With a generator, each message is dropped by chance, and with it all that it summed up.
  at::Tensor log_policy_of(Batch batch, Rng* dropout) {
    const auto drops = [&] { return dropout != nullptr && dropout->uniform() < ppo_.message_dropout; };
    const at::Tensor logits = tree_policy_ ? tree_logits(ops, *tree_policy_, forest_of(batch, drops))
                                           : read_roots(*state_policy_, batch);
    return at::log_softmax(logits + root_penalties(batch), 1);
  }

  at::Tensor values_of(Batch batch) {
    if (state_value_) return read_roots(*state_value_, batch);
    const double scale = model.number("budget_scale");
    return tree_values(ops, *tree_value_, forest_of(batch, [] { return false; }),
                       column(batch, [&](const Sample& sample) { return sample.episode->budget / scale; }));
  }

  void estimate_values(std::span<Sample> samples) override {
    constexpr size_t kPart = 512;
    threads.for_each((samples.size() + kPart - 1) / kPart, [&](size_t part) {
      nn::use_one_torch_thread();
      const at::NoGradGuard no_grad;
      const std::span<Sample> batch =
          samples.subspan(part * kPart, std::min(kPart, samples.size() - part * kPart));
      const std::vector<float> values = nn::to_floats(values_of(batch));
      for (size_t i = 0; i < batch.size(); ++i) batch[i].value = values[i];
    });
  }

  // Before any update the ratio is 1, if the two back ends agree.
  static double ratio_error(const at::Tensor& log_probabilities, const at::Tensor& actions,
                            const at::Tensor& old) {
    return at::expm1(log_probabilities.gather(1, actions) - old).abs().max().item<double>();
  }

  Metrics update_policy(std::vector<Sample> samples, const Epoch& epoch) {
    normalise_advantages(samples);
    Rng rng(seed, epoch.number, 4);
    Metrics metrics;
    metrics["entropy"] = optimise(policy_part_, samples, epoch, learning_rate, [&](Batch batch) {
      const at::Tensor actions =
          column(batch, [](const Sample& sample) { return sample.step->action; }).to(at::kLong);
      const at::Tensor old = column(batch, [](const Sample& sample) { return sample.step->log_probability; });
      if (metrics.empty()) metrics["ratio_error"] = ratio_error(log_policy_of(batch, nullptr), actions, old);
      const auto [loss, entropy] =
          ppo_loss(log_policy_of(batch, ppo_.message_dropout > 0 ? &rng : nullptr), actions, old,
                   column(batch, &Sample::advantage), ppo_.clip, ppo_.entropy.value_or(usual.entropy));
      return std::pair(loss, entropy);
    });
    return metrics;
  }

  Metrics update_value(const std::vector<Sample>& samples, const Epoch& epoch) {
    return {{"value_loss", optimise(value_part_, samples, epoch, learning_rate, [&](Batch batch) {
               const at::Tensor loss = at::mse_loss(values_of(batch), column(batch, &Sample::value_target));
               return std::pair(loss, loss);
             })}};
  }

  // Each choice on the way down is an action of its own, with the advantage of its tree.
  Metrics update_expansion(const std::vector<Sample>& all, const Epoch& epoch) {
    const std::vector<Sample> samples = expansion_samples(all);
    if (samples.empty()) return {};
    const double rate = ppo_.expansion_learning_rate.value_or(usual.expansion_learning_rate);
    Metrics metrics;
    metrics["expansion_entropy"] = optimise(*expansion_part_, samples, epoch, rate, [&](Batch batch) {
      std::vector<float> contexts;
      std::vector<float> terms;
      std::vector<planning::ActionSet> open;
      std::vector<int32_t> chosen;
      std::vector<float> old;
      std::vector<float> gains;
      for (const Sample& sample : batch) {
        const planning::Tree::Choices& choices = sample.tree->choices;
        contexts.append_range(choices.contexts);
        terms.append_range(choices.terms);
        for (const auto& choice : choices.made) {
          open.push_back(choice.open);
          chosen.push_back(choice.action);
          old.push_back(choice.log_probability);
          gains.push_back(sample.advantage);
        }
      }
      const at::Tensor logits = expansion_->logits(ops, ops.copy(contexts, contexts.size() / open.size()),
                                                   ops.copy(terms, terms.size() / open.size()));
      const at::Tensor log_probabilities = at::log_softmax(logits + penalties(open), 1);
      const at::Tensor actions = ops.index(chosen).unsqueeze(1);
      if (metrics.empty())
        metrics["expansion_ratio_error"] = ratio_error(log_probabilities, actions, ops.copy(old, 1));
      const auto [loss, entropy] =
          ppo_loss(log_probabilities, actions, ops.copy(old, 1), ops.copy(gains, 1), ppo_.clip, 0);
      return std::pair(loss, entropy);
    });
    return metrics;
  }

  PpoSettings ppo_;
  Part& policy_part_ = add_part();
  Part& value_part_ = add_part();
  Part* expansion_part_ = nullptr;
  std::optional<nn::PolicyNet<TorchOps>> tree_policy_;
  std::optional<nn::ValueNet<TorchOps>> tree_value_;
  std::optional<nn::ExpansionNet<TorchOps>> expansion_;
  std::optional<nn::StateNet<TorchOps>> state_policy_;
  std::optional<nn::StateNet<TorchOps>> state_value_;
};

}  // namespace

std::unique_ptr<Trainer> make_ppo_trainer(const EpisodeTask& task, const PpoSettings& settings) {
  return std::make_unique<PpoTrainer>(task, settings);
}

}  // namespace coppice::training
