// Between the library's plain structs and the stream's messages.
#pragma once

#include "planning/episode.h"
#include "search/labelled_tree.h"
#include "search/settings.h"
#include "stream/records.h"
#include "training/checkpoint.h"

namespace coppice::stages {

template <class Field, class Values>
void assign(Field* field, const Values& values) {
  field->Assign(values.begin(), values.end());
}

void write_message(const search::Result& result, pb::Solution& message);
void write_message(const search::LabelledTree& tree, pb::LabelledTree& message);
void write_message(const training::Example& example, pb::LabelledTree& message);
void write_message(const planning::Episode& episode, pb::Episode& message);
void write_message(const training::Checkpoint& checkpoint, pb::Checkpoint& message);

training::Checkpoint read_message(const pb::Checkpoint& message);
// Without its board. Throws DataError unless it has states, and its arrays agree.
training::Example read_message(const pb::LabelledTree& tree);

// What training needs of a sampled episode. Throws DataError unless its steps and trees fit the shape.
planning::Episode read_message(const pb::Episode& message, planning::Shape shape, planning::View view);

}  // namespace coppice::stages
