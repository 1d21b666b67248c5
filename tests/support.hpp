// Reading text with the library and getting text back, so that a test is one line and compiles quickly.
#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>
#include <vector>

#include "widen/detail/base/text.hpp"
#include "widen/feed.hpp"
#include "widen/options.hpp"
#include "widen/summary.hpp"

namespace widen::test {

using namespace detail;

using Strings = std::vector<std::string>;

/// `--auto`, and then each `key=value`.
Options options_of(const Strings& settings);

struct Outcome {
  std::string schema;  ///< DDL, without the rescue column; or the error's class in brackets.
  /// JSON Lines without null members. The rescued data stands inline as "R", without `_file_path`.
  std::string rows;
  Strings changes;
  Strings notes;
  std::vector<RescuedValue> rescued;
  Summary summary;
  Error error;
  Strings advice{};
};

/// The inputs arrive one after the other, under one evolving schema. All but the schema is that of the last.
Outcome read(FileFormat format, const Strings& inputs, const Strings& settings = {});

/// The same under `--sniff`: each input is read with the recipe of those before it.
Outcome sniffed(FileFormat format, const Strings& inputs, const Strings& settings = {});

inline Outcome csv(const std::string& text, const Strings& settings = {}) {
  return read(FileFormat::csv, {text}, settings);
}

inline Outcome json(const std::string& text, const Strings& settings = {}) {
  return read(FileFormat::json, {text}, settings);
}

/// The rows are `r`, and the root is added.
inline Outcome xml(const std::string& rows, Strings settings = {}) {
  settings.insert(settings.begin(), "rowTag=r");
  return read(FileFormat::xml, {"<d>" + rows + "</d>"}, settings);
}

Result<Feed::Step> feed_step(Feed& feed, FileFormat format, std::string_view text, const Source& source = {});

/// CSV files of the one column `v`, each given as its cells with `|` between them.
Outcome column(const Strings& files, Strings settings = {});

/// `reason; advice` of each column.
Strings explained(FileFormat format, const std::string& text, const Strings& settings = {});

std::string without_nulls(const std::string& json_lines);

/// How many seeds a property tries: the variable WIDEN_SEEDS, or else the usual number. Under the sanitizers, which
/// are much slower and have the fuzzers too, it is a quarter of that.
unsigned seeds(unsigned usual);

template <class T>
T must(Result<T> result) {
  REQUIRE_MESSAGE(result.has_value(), result.error().to_string());
  return *std::move(result);
}

template <class T>
std::string class_of(const Result<T>& result) {
  return result ? "no error" : result.error().error_class;
}

}  // namespace widen::test

template <>
struct doctest::StringMaker<widen::test::Strings> {
  static String convert(const widen::test::Strings& strings) {
    return widen::detail::join_text(strings, " | ").c_str();
  }
};
