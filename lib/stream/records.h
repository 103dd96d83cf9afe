// Facts about records that every stage shares.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "coppice.pb.h"

namespace coppice::stream {

inline constexpr std::string_view kMagic = "coppice";
inline constexpr uint32_t kFormatVersion = 1;

using Kind = pb::Record::BodyCase;

// "instance", "solution" and so on: the name of the record's field.
std::string kind_name(Kind kind);

// "instances (from gen-instances or import-instances)", for messages.
std::string describe_kind(Kind kind);

// Null for a record that carries none.
const pb::Instance* instance_of(const pb::Record& record);
const pb::Solution* solution_of(const pb::Record& record);

// Of a solution, a labelled tree or an episode, and otherwise empty.
const std::string& plan_of(const pb::Record& record);
const std::string& label_of(const pb::Record& record);
std::string status_of(const pb::Record& record);

// Makes a record that carries an instance into that instance.
void keep_only_instance(pb::Record& record);

// To the shared text that the record's instance uses, or else empty.
std::string reference_of(const pb::Record& record);
// An instance's identity: its domain and text, whatever its name and index.
uint64_t content_hash(const pb::Instance& instance);

// "instance 3 'name'", for messages.
std::string describe(const pb::Instance& instance);

using Commands = google::protobuf::RepeatedPtrField<pb::Command>;

// The last setting in which two histories differ, in words; empty if they would write the same records.
std::string difference(const Commands& earlier, const Commands& now);

}  // namespace coppice::stream
