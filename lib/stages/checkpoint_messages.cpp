#include "stages/messages.h"

namespace coppice::stages {
namespace {

using Tensors = google::protobuf::RepeatedPtrField<pb::Tensor>;

void write_weights(const std::vector<nn::Weights>& all, Tensors& tensors) {
  for (const nn::Weights& weights : all) {
    pb::Tensor& tensor = *tensors.Add();
    tensor.set_name(weights.name);
    tensor.set_rows(weights.rows);
    tensor.set_columns(weights.columns);
    assign(tensor.mutable_values(), weights.values);
  }
}

std::vector<nn::Weights> read_weights(const Tensors& tensors) {
  std::vector<nn::Weights> all;
  for (const pb::Tensor& tensor : tensors) {
    all.push_back({tensor.name(),
                   static_cast<int>(tensor.rows()),
                   static_cast<int>(tensor.columns()),
                   {tensor.values().begin(), tensor.values().end()}});
  }
  return all;
}

void write_interim(const training::Interim& interim, pb::Checkpoint::Interim& message) {
  assign(message.mutable_losses(), interim.losses);
  message.mutable_tallies()->insert(interim.tallies.begin(), interim.tallies.end());
  write_weights(interim.target, *message.mutable_target());
  for (const training::Example& example : interim.replay) write_message(example, *message.add_replay());
}

training::Interim read_interim(const pb::Checkpoint::Interim& message) {
  training::Interim interim{{message.losses().begin(), message.losses().end()},
                            {message.tallies().begin(), message.tallies().end()},
                            read_weights(message.target())};
  for (const pb::LabelledTree& tree : message.replay())
    interim.replay.push_back(tree.parent().empty() ? training::Example() : read_message(tree));
  return interim;
}

}  // namespace

void write_message(const training::Checkpoint& checkpoint, pb::Checkpoint& message) {
  const nn::Model& model = checkpoint.model;
  message.set_domain(model.domain);
  message.set_network(model.network);
  message.mutable_shape()->insert(model.shape.begin(), model.shape.end());
  write_weights(model.weights, *message.mutable_weights());
  if (checkpoint.interim) write_interim(*checkpoint.interim, *message.mutable_interim());
  auto& optimiser = *message.mutable_optimiser();
  assign(optimiser.mutable_steps(), checkpoint.optimiser.steps);
  assign(optimiser.mutable_first_moments(), checkpoint.optimiser.first_moments);
  assign(optimiser.mutable_second_moments(), checkpoint.optimiser.second_moments);
  message.set_train_seed(checkpoint.seed);
  message.set_epoch(checkpoint.epoch);
  message.set_train_seconds(checkpoint.seconds);
  if (checkpoint.validation_score) message.set_validation_score(*checkpoint.validation_score);
  message.mutable_metrics()->insert(checkpoint.metrics.begin(), checkpoint.metrics.end());
}

training::Checkpoint read_message(const pb::Checkpoint& message) {
  const auto& optimiser = message.optimiser();
  training::Checkpoint checkpoint{
      {message.domain(),
       message.network(),
       {message.shape().begin(), message.shape().end()},
       read_weights(message.weights())},
      {{optimiser.steps().begin(), optimiser.steps().end()},
       {optimiser.first_moments().begin(), optimiser.first_moments().end()},
       {optimiser.second_moments().begin(), optimiser.second_moments().end()}},
      message.train_seed(),
      static_cast<int>(message.epoch()),
      message.train_seconds(),
      message.has_validation_score() ? std::optional(message.validation_score()) : std::nullopt,
      {message.metrics().begin(), message.metrics().end()}};
  if (message.has_interim()) checkpoint.interim = read_interim(message.interim());
  return checkpoint;
}

}  // namespace coppice::stages
