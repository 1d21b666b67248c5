// The columns that a reader adds to the data's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A schema's fields, less those that the reader appends itself.
inline std::vector<Field> data_fields(const Schema& schema, const Options& options) {
  std::vector<Field> fields = schema.fields;
  std::erase_if(fields, [rescue = rescue_column(options), &options](const Field& field) {
    return (!rescue.empty() && field.name == rescue) || (options.include_metadata && field.name == metadata_column);
  });
  return fields;
}

inline Type metadata_type() {
  return Type::structure({{"file_path", string},
                          {"file_name", string},
                          {"file_size", int64},
                          {"file_block_start", int64},
                          {"file_block_length", int64},
                          {"file_modification_time", timestamp}});
}

/// Gives one row of `_metadata`.
inline Array metadata_of(const Source& source) {
  Array one(metadata_type());
  const std::string path = spell_out(source.full_path(), false);
  one.validity.append(1, 1);
  one.children[0].append_text(path);
  one.children[1].append_text(std::string_view(path).substr(path.rfind('/') + 1));
  one.children[2].append_value(source.size);
  one.children[3].append_value(std::int64_t{0});
  one.children[4].append_value(source.size);
  one.children[5].append_value(source.modified_micros);
  return one;
}

}}}  // namespace widen
