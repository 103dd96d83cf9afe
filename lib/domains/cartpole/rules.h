// Gymnasium's CartPole, with Gaussian noise on what a network sees. The dynamics have no noise.
#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "planning/mdp.h"

namespace coppice::cartpole {

struct Problem {
  static constexpr int kMostSteps = 1'000'000;

  std::array<double, 4> start;  // position, velocity, angle, angular velocity
  double noise;                 // standard deviation, in the state's own units
  int max_steps;

  static Problem parse(std::string_view text);
  std::string text() const;
};

class Rules {
 public:
  using State = std::array<double, 4>;
  static constexpr planning::Shape kShape{4, 2};

  explicit Rules(std::string_view instance) : problem_(Problem::parse(instance)) {
    constexpr State kTypicalSize{1, 0.5, 0.1, 0.5};
    // A Wiener filter's gain, over the typical size: the more of a value is noise, the smaller its input.
    for (size_t i = 0; i < scale_.size(); ++i) {
      scale_[i] = kTypicalSize[i] / (kTypicalSize[i] * kTypicalSize[i] + problem_.noise * problem_.noise);
    }
  }

  State start() const { return problem_.start; }
  int max_steps() const { return problem_.max_steps; }
  static int action_of(char letter) { return static_cast<int>(kLetters.find(letter)); }
  bool is_solved(const State& state, int steps) const {
    return steps >= max_steps() && legal_actions(state) != 0;
  }

  static planning::ActionSet legal_actions(const State& state) {
    constexpr double kMaxPosition = 2.4;
    constexpr double kMaxAngle = 12 * 2 * std::numbers::pi / 360;
    return std::abs(state[0]) > kMaxPosition || std::abs(state[2]) > kMaxAngle ? 0 : 0b11;
  }

  // Explicit Euler. The step that ends the episode earns its reward too.
  static planning::Transition step(State& state, int action) {
    constexpr double kGravity = 9.8;
    constexpr double kPoleMass = 0.1;
    constexpr double kTotalMass = 1.0 + kPoleMass;
    constexpr double kHalfLength = 0.5;
    constexpr double kForce = 10;
    constexpr double kSeconds = 0.02;
    const auto [position, velocity, angle, spin] = state;
    const double sine = std::sin(angle);
    const double cosine = std::cos(angle);
    const double thrust =
        ((action == 1 ? kForce : -kForce) + kPoleMass * kHalfLength * spin * spin * sine) / kTotalMass;
    const double angular_acceleration =
        (kGravity * sine - cosine * thrust) /
        (kHalfLength * (4.0 / 3.0 - kPoleMass * cosine * cosine / kTotalMass));
    const double acceleration = thrust - kPoleMass * kHalfLength * angular_acceleration * cosine / kTotalMass;
    state = {position + kSeconds * velocity, velocity + kSeconds * acceleration, angle + kSeconds * spin,
             spin + kSeconds * angular_acceleration};
    return {1, kLetters[action]};
  }

  void observe(const State& state, Rng& rng, std::span<float> observation) const {
    for (size_t i = 0; i < state.size(); i += 2) {
      const auto [first, second] = problem_.noise > 0 ? rng.normal_pair() : std::pair(0.0F, 0.0F);
      observation[i] = static_cast<float>((state[i] + problem_.noise * first) * scale_[i]);
      observation[i + 1] = static_cast<float>((state[i + 1] + problem_.noise * second) * scale_[i + 1]);
    }
  }

 private:
  static constexpr std::string_view kLetters = "lr";
  Problem problem_;
  State scale_{};
};

}  // namespace coppice::cartpole
