#include "model/json.h"

#include <rapidjson/writer.h>

#include <algorithm>

#include "model/format.h"

namespace structlayout {

struct JsonWriter::State {
  using Ch = char;

  explicit State(std::string& target) : out(target), writer(*this) {}

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON's stream interface.
  void Put(char c) { out.push_back(c); }
  void Flush() {}
  // NOLINTEND(readability-identifier-naming)

  std::string& out;
  rapidjson::Writer<State> writer;
};

JsonWriter::JsonWriter(std::string& out) : state_(std::make_unique<State>(out)) {}

JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  return *this;
}

void JsonWriter::value(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) {
    state_->writer.String(text.empty() ? "" : text.data(), text.size());
  } else {
    const std::string valid = valid_utf8(text);
    state_->writer.String(valid.data(), valid.size());
  }
}

void JsonWriter::null() { state_->writer.Null(); }
void JsonWriter::value(double number) { state_->writer.Double(number); }
void JsonWriter::value(bool truth) { state_->writer.Bool(truth); }
void JsonWriter::whole(std::uint64_t number) { state_->writer.Uint64(number); }
void JsonWriter::open_object() { state_->writer.StartObject(); }
void JsonWriter::close_object() { state_->writer.EndObject(); }
void JsonWriter::open_array() { state_->writer.StartArray(); }
void JsonWriter::close_array() { state_->writer.EndArray(); }

}  // namespace structlayout
