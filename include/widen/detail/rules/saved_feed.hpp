// The state of a Feed as text. It is no JSON, since the core must read it without simdjson. Each line between the first
// and `end` is a word, a space and `key=value`, in which all that could be taken for syntax is percent-encoded.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/options.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct SavedFeed {
  Recipe options;  ///< The first of them is the preset.
  Recipe recipe;
  Schema schema;
  std::map<std::string, std::string> extra;
};

inline constexpr std::string_view saved_feed_title = "widen feed ";
inline constexpr std::string_view saved_feed_format = "1";

/// Lists the fields at all levels, with parents first. DDL has no metadata, so that is stored by these positions.
template <class Fields, class FieldPointer>
void list_fields(Fields& fields, std::vector<FieldPointer>& all) {
  for (auto& field : fields) {
    all.push_back(&field);
    list_fields(field.type.fields, all);
  }
}

inline std::string print_feed(const SavedFeed& feed) {
  std::string text = std::string(saved_feed_title).append(saved_feed_format) + "\n";
  const auto add = [&](const std::string& word, const std::string& key, std::string_view value) {
    constexpr std::string_view kept = "_.,:-/[]()<>";
    text += word + " " + percent_encoded(key, kept) + "=" + percent_encoded(value, kept) + "\n";
  };
  for (const Setting& setting : feed.options) add("option", setting.name, setting.value);
  for (const auto& [name, value] : feed.extra) add("extra", name, value);
  for (const Setting& setting : feed.recipe) add("recipe", setting.name, setting.value);
  if (!feed.schema.fields.empty()) add("schema", "ddl", to_ddl(feed.schema));
  std::vector<const Field*> fields;
  list_fields(feed.schema.fields, fields);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    for (const auto& [key, value] : fields[i]->metadata) add("metadata", std::to_string(i) + ":" + key, value);
  }
  return text + "end\n";
}

inline Error damaged_feed(const std::string& problem) {
  return input_error(errors::invalid_feed_state, "The feed's state " + problem,
                     "Give the whole text that the feed gave as its state, or give none to begin a new feed");
}

inline Result<SavedFeed> parse_feed(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const std::vector<std::string> lines = split_text(trim(text), '\n');
  if (lines.empty()) return damaged_feed("is empty");
  if (!lines[0].starts_with(saved_feed_title)) return damaged_feed("is none that widen has written");
  if (const std::string format = lines[0].substr(saved_feed_title.size()); format != saved_feed_format) {
    return input_error(errors::unsupported_format_version, "The feed's state has format " + cited(format),
                       "Open it with a later release of widen");
  }
  if (lines.back() != "end") return damaged_feed("is cut short");

  SavedFeed feed;
  std::vector<Field*> fields;
  for (std::size_t i = 1; i + 1 < lines.size(); ++i) {
    const auto damage = [i] { return damaged_feed("is damaged on line " + std::to_string(i + 1)); };
    const std::string_view line = lines[i];
    const std::size_t space = line.find(' ');
    const std::size_t equals = line.find('=', space);
    if (equals == std::string_view::npos) return damage();
    const std::string_view word = line.substr(0, space);
    Setting entry{percent_decoded(line.substr(space + 1, equals - space - 1)),
                  percent_decoded(line.substr(equals + 1))};
    if (word == "option" || word == "recipe") {
      (word == "option" ? feed.options : feed.recipe).push_back(std::move(entry));
    } else if (word == "extra") {
      feed.extra[entry.name] = std::move(entry.value);
    } else if (word == "schema" && fields.empty()) {
      Result<Schema> schema = parse_ddl(entry.value);
      if (!schema) return damage();
      feed.schema = *std::move(schema);
      list_fields(feed.schema.fields, fields);
    } else {
      std::size_t position = SIZE_MAX;
      const char* const end = entry.name.data() + entry.name.size();
      const char* const colon = std::from_chars(entry.name.data(), end, position).ptr;
      if (word != "metadata" || position >= fields.size() || *colon != ':') return damage();
      fields[position]->metadata[std::string(colon + 1, end)] = std::move(entry.value);
    }
  }
  if (feed.options.empty() || feed.options[0].name != "preset") return damaged_feed("lacks its preset");
  return feed;
}

}}}  // namespace widen
