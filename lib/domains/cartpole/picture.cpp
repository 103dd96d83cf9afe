#include "domains/cartpole/picture.h"

namespace coppice::cartpole {

// One unit is one metre. The posts stand where the cart's centre ends an episode.
Scene draw(const Rules& rules, std::string_view plan) {
  constexpr double kMiddle = 2.8;
  constexpr double kHinge = 1.2;
  Scene scene{
      .width = 2 * kMiddle,
      .height = 1.6,
      .pixels_per_unit = 80,
      .steps = static_cast<int>(plan.size()),
      .seconds_per_step = 0.04,
      .background = R"(<path d="M0 1.46H5.6M.4 1.3V1.6M5.2 1.3V1.6" stroke="#555b66" stroke-width=".025"/>)"};
  Scene::Sprite cart{R"(<rect class="cart" x="-.25" width=".5" height=".24" rx=".04" fill="#0072b2"/>)", {}};
  Scene::Sprite pole{
      R"(<path class="pole" d="M0 0V-1" stroke="#e69f00" stroke-width=".07" stroke-linecap="round"/>)", {}};
  Rules::State state = rules.start();
  for (int step = 0; step <= scene.steps; ++step) {
    if (step > 0) Rules::step(state, Rules::action_of(plan[step - 1]));
    cart.poses.push_back({step, kMiddle + state[0], kHinge});
    pole.poses.push_back({step, kMiddle + state[0], kHinge, state[2] * 180 / std::numbers::pi});
  }
  scene.sprites = {std::move(cart), std::move(pole)};
  return scene;
}

}  // namespace coppice::cartpole
