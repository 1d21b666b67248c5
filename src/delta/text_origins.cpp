#include "delta/text_origins.hpp"

#include <string>
#include <string_view>

#include "delta/layout.hpp"
#include "delta/protocol.hpp"
#include "widen/detail/convert/printed_type.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The column's name in the files follows. The number is the version of the format.
constexpr std::string_view text_origin_prefix = "widen.texts.1:";

std::string text_origin_key(const Field& column, const Metadata& table) {
  return std::string(text_origin_prefix) + physical_fields({column}, maps_columns(table))[0].name;
}

}  // namespace

TextOrigin text_origin(const DataFile& file, const Field& column, const Metadata& table) {
  const auto tag = file.tags.find(text_origin_key(column, table));
  if (tag == file.tags.end()) return TextOrigin::unknown;
  return tag->second == "printed" ? TextOrigin::printed
         : tag->second == "input" ? TextOrigin::input
                                  : TextOrigin::unknown;
}

void tag_text_origin(Properties& tags, const Field& column, const Metadata& table, TextOrigin origin) {
  if (origin != TextOrigin::unknown)
    tags[text_origin_key(column, table)] = origin == TextOrigin::printed ? "printed" : "input";
}

Properties text_origin_tags(const DataFile& file) {
  Properties tags = file.tags;
  std::erase_if(tags, [](const auto& tag) { return !tag.first.starts_with(text_origin_prefix); });
  return tags;
}

Properties tags_for_input(const Metadata& table) {
  Properties tags;
  for (const Field& column : table.schema.fields) {
    if (column.metadata.contains(printed_from_key)) tag_text_origin(tags, column, table, TextOrigin::input);
  }
  return tags;
}

}}}  // namespace widen
