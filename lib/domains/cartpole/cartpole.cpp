#include "domains/cartpole/cartpole.h"

#include "core/errors.h"
#include "core/units.h"
#include "domains/cartpole/picture.h"
#include "domains/cartpole/rules.h"
#include "domains/json_text.h"
#include "planning/play.h"

namespace coppice::cartpole {

Problem Problem::parse(std::string_view text) {
  try {
    const nlohmann::json json = parse_json(text);
    const auto noise = json.at("noise").get<double>();
    const auto steps = json.at("max_steps").get<double>();
    if (json.at("start").size() != 4 || noise < 0 || steps < 1 || steps > kMostSteps ||
        steps != std::floor(steps)) {
      throw DataError(
          "CartPole needs a start of four numbers, noise of at least 0, and whole max_steps from 1 to {}",
          kMostSteps);
    }
    return {json.at("start").get<std::array<double, 4>>(), noise, static_cast<int>(steps)};
  } catch (const nlohmann::json::exception& error) {
    throw DataError("not a CartPole instance: {}", error.what());
  }
}

std::string Problem::text() const {
  return nlohmann::json{{"start", start}, {"noise", noise}, {"max_steps", max_steps}}.dump();
}

namespace {

class CartPole : public Domain {
 public:
  std::string name() const override { return "cartpole"; }
  std::string summary() const override { return "as in Gymnasium but with noisy observations"; }

  std::vector<GeneratorOption> generator_options() const override {
    return {{"noise", "0", "Standard deviation of the noise on each observed value"},
            {"max-steps", "200", "Steps after which an episode stops"}};
  }

  Generator generator(const std::map<std::string, std::string>& options) const override {
    const double noise = parse_number(options.at("noise"));
    const int max_steps = parse_count(options.at("max-steps"));
    if (max_steps < 1 || max_steps > Problem::kMostSteps) {
      throw UsageError("--max-steps runs from 1 to {}", Problem::kMostSteps);
    }
    return [=](Rng& rng) {
      Problem problem{{}, noise, max_steps};
      for (double& value : problem.start) value = rng.uniform(-0.05, 0.05);
      return problem.text();
    };
  }

  std::string canonical(std::string_view text) const override { return Problem::parse(text).text(); }

  Scene draw(std::string_view instance, std::string_view plan) const override {
    return cartpole::draw(Rules(instance), plan);
  }

  planning::Replay replay(std::string_view instance, std::string_view plan) const override {
    return planning::replay<Rules>(instance, plan);
  }

  bool has_goal() const override { return false; }
  planning::Shape episode_shape() const override { return Rules::kShape; }
  planning::Tuning tuning() const override {
    return {.expansion_learning_rate = 1e-2, .episode_steps = 1000, .persistence = 2};
  }
  std::string action_name(int action) const override { return action == 0 ? "left" : "right"; }

  std::vector<planning::Episode> play(std::span<const planning::EpisodeRequest> requests,
                                      const planning::PlaySettings& settings) const override {
    return planning::Player<Rules>(requests, settings).play();
  }
};

}  // namespace

const Domain& domain() {
  static const CartPole instance;
  return instance;
}

}  // namespace coppice::cartpole
