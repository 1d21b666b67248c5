// widen's own part of reading Avro: the header, the blocks and the schema. A schema that is accepted is still accepted
// once its maps are declared as arrays, and the blocks of a file hold no more bytes than the file.
#include <sstream>

#include "oracles/oracles.hpp"
#include "plugins/avro/header.hpp"
#include "plugins/avro/library_schema.hpp"
#include "plugins/avro/types.hpp"
#include "widen/testing/trial.hpp"

namespace {

using namespace widen;
using namespace widen::detail;

bool has_map(const Type& type) {
  return type.id() == TypeId::map ||
         std::any_of(type.fields.begin(), type.fields.end(), [](const Field& part) { return has_map(part.type); });
}

std::string check_schema(const std::string& text) {
  simdjson::dom::parser parser;
  simdjson::dom::element json;
  if (parser.parse(text).get(json) != simdjson::SUCCESS || !AvroTypeReader().read(json, "")) return "";
  std::size_t maps = 0;
  const std::string declared = without_maps(json, maps);
  // Each map has become five levels of JSON, of which the parser takes 1024.
  if (maps > 100) return "";
  if (parser.parse(declared).get(json) != simdjson::SUCCESS) return "this is no JSON: " + declared;
  const Result<AvroType> avro_type = AvroTypeReader().read(json, "");
  return avro_type && !has_map(avro_type->type) ? "" : "this is refused, or has a map: " + declared;
}

/// The input is a file, or only a schema: few changes of a file leave its lengths right.
std::string check_input(const std::string& bytes) {
  Result<AvroContainer> file = AvroContainer::open(std::make_unique<std::istringstream>(bytes));
  if (!file) return check_schema(bytes);
  for (std::size_t taken = 0; taken <= bytes.size();) {
    const Result<std::optional<AvroBlock>> block = file->next_block();
    if (!block || !*block) return check_schema(file->entries["avro.schema"]);
    taken += (*block)->bytes.size() + avro_marker_size;
  }
  return "the blocks are larger than the file";
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  return widen::testing::verdict(check_input(std::string(widen::testing::as_text(bytes, size))));
}
