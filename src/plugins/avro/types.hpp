// An Avro schema as widen's types, by the mapping that Spark uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "widen/detail/base/simdjson.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct AvroType {
  Type type;
  /// The batches have this type. Nanoseconds go as text, of which all that fits still reaches its column.
  Type carried;
  std::int64_t unit_nanos = 0;         ///< This is the unit of a timestamp, or of a time of day, whose type is STRING.
  std::vector<AvroType> parts{};       ///< Fields, items, or the branches of a union.
  std::vector<std::size_t> members{};  ///< A union that is a struct has each branch's field here.
};

class AvroTypeReader {
 public:
  Result<AvroType> read(simdjson::dom::element json, const std::string& space);

 private:
  struct Named {
    simdjson::dom::element json;
    std::string space;
    bool is_open = true;
  };

  static AvroType plain(Scalar type) { return {type, type}; }

  static std::string text(simdjson::dom::element json, const char* key);

  static std::int64_t number(simdjson::dom::element json, const char* key);

  static std::string full_name(const std::string& name, const std::string& space);

  Result<AvroType> named(const std::string& name, const std::string& space);

  /// A logical type that does not suit its base is ignored, as the specification says.
  static Result<AvroType> with_logical_type(AvroType base, simdjson::dom::element json);

  Result<AvroType> read_part(simdjson::dom::element json, const char* key, const std::string& space);

  Result<AvroType> read_list(simdjson::dom::element json, bool is_map, const std::string& space);

  static void add_field(AvroType& record, const std::string& name, const AvroType& field);

  Result<AvroType> read_named(simdjson::dom::element json, const std::string& kind, const std::string& space);

  Result<AvroType> read_union(simdjson::dom::array branches, const std::string& space);

  std::map<std::string, Named> named_;
  std::size_t steps_ = 0;
  std::size_t depth_ = 0;
};

}}}  // namespace widen
