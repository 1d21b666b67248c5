#include "expressions/sql_functions.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "widen/detail/base/json_text.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/convert/column_builder.hpp"
#include "widen/detail/convert/json_texts.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

Status parse_each(const Array& texts, BatchValues& values, JsonTextsHandler handler) {
  JsonTexts parser(values);
  for (std::size_t row = 0; row < texts.size(); ++row) parser.add(texts.validity[row] ? texts.text(row) : "null");
  return parser.parse(std::move(handler));
}

void follow_path(BatchValues& values, const Run& value, std::span<const JsonPathStep> path, std::vector<Run>& found) {
  if (path.empty()) return found.push_back(value);
  const JsonPathStep& step = path[0];
  const bool is_of_array = step.kind == JsonPathStep::To::item || step.kind == JsonPathStep::To::every_item;
  if (value.first().kind != (is_of_array ? CellKind::array : CellKind::object)) return;
  std::optional<Run> chosen;
  for (const Run& part : values.contents.of(value)) {
    for (std::uint32_t i = 0; is_of_array && i < part.count; ++i) {
      if (step.kind == JsonPathStep::To::every_item || i == step.index)
        follow_path(values, part.item(i), path.subspan(1), found);
    }
    const std::string& name = part.column->name();
    const bool is_alike =
        !chosen && step.kind == JsonPathStep::To::member_in_any_case && fold_case(name) == fold_case(step.name);
    if (!is_of_array && (name == step.name || is_alike)) chosen = part.item(0);
  }
  if (chosen) follow_path(values, *chosen, path.subspan(1), found);
}

FunctionValues values_as_json(const Type& type, const Array& values) {
  JsonPrinter printer(type, values);
  printer.print_as_spark();
  Array out(string);
  for (std::size_t row = 0; row < values.size(); ++row)
    values.validity[row] ? out.append_text(printer.json(row)) : out.append_nulls(1);
  return {std::move(out)};
}

Result<FunctionValues> by_pattern(const SqlFunction& function, const Array& values) {
  WIDEN_ASSIGN(const DateTimePattern pattern, DateTimePattern::compile(function.pattern, true, true));
  Array out(function.result);
  for (std::size_t row = 0; row < values.size(); ++row) {
    std::string text;
    if (!values.validity[row]) {
      out.append_nulls(1);
    } else if (function.kind == SqlFunction::Is::date_format) {
      if (!pattern.print(values.at<std::int64_t>(row), text))
        return input_error(errors::cast_invalid_input, "date_format takes only the years 1 to 9999",
                           "Leave such rows out with WHERE");
      out.append_text(text);
    } else if (const DateTime time = pattern.read(values.text(row)); time.kind != Kind::text) {
      out.append_value(time.utc_micros());
    } else {
      return input_error(errors::cannot_parse_timestamp,
                         cited(values.text(row)) + " does not fit the pattern " + cited(function.pattern),
                         "Mend the pattern, or keep such values from the function with CASE");
    }
  }
  return FunctionValues{std::move(out)};
}

}  // namespace

Result<FunctionValues> json_at(const JsonPath& path, const Array& texts) {
  const Options options;
  BatchValues values(options);
  const bool has_wildcard = std::count(path.begin(), path.end(), JsonPathStep{JsonPathStep::To::every_item}) != 0;
  Array out(string);
  std::vector<Run> found;
  WIDEN_TRY(parse_each(texts, values, [&](std::span<const std::pair<std::size_t, Run>> parsed) {
    for (const auto& [row, value] : parsed) {
      found.clear();
      if (value.column != nullptr) follow_path(values, value, path, found);
      if (found.empty() || (found.size() == 1 && found[0].first().kind == CellKind::null)) {
        out.append_nulls(1);
      } else if (!has_wildcard && !found[0].first().is_nested()) {
        out.append_text(values.text(found[0].first()));
      } else {
        const auto json_of = [&](const Run& one) { return json_text_of(values, one); };
        out.append_text(found.size() == 1 ? json_of(found[0]) : json_array(found, json_of));
      }
    }
  }));
  return FunctionValues{std::move(out)};
}

Result<FunctionValues> from_json(const Type& type, const Array& texts) {
  // Without a rescue column, the members that the type lacks spoil nothing.
  Options options;
  options.rescues_by_default = false;
  Field row{"", Type::structure({{"value", type}})};
  declare(row);
  FieldTarget target;
  target.prepare(row, nullptr, options);
  BatchValues values(options);
  const std::string no_file;
  MisfitLog log(values, no_file);
  ColumnBuilder builder(values, log);
  FunctionValues out{Array(type)};
  WIDEN_TRY(parse_each(texts, values, [&](std::span<const std::pair<std::size_t, Run>> parsed) {
    const auto warn_of = [&](std::size_t at) {
      if (out.warning.empty())
        out.warning = "from_json gives null for what does not fit " + to_ddl(type) + ", as in " + cited(texts.text(at));
      // Spark gives a struct of nulls.
      if (type.id() == TypeId::structure) out.values.validity.set(at);
    };
    std::vector<Run> runs;
    for (const auto& [at, value] : parsed) runs.push_back(value);
    log.start_batch();
    builder.fill(target.parts[0], CellSelection(runs), out.values);
    for (const auto& [at, value] : parsed) {
      if (value.column == nullptr && !trim(texts.text(at)).empty()) warn_of(at);
    }
    for (const Misfit& misfit : log.misfits) {
      if (misfit.reason == RescueReason::type_mismatch) warn_of(parsed[misfit.slot].first);
    }
  }));
  return out;
}

Result<FunctionValues> compute(const SqlFunction& function, const Type& type, const Array& values) {
  switch (function.kind) {
    case SqlFunction::Is::json_at:
      return json_at(function.path, values);
    case SqlFunction::Is::from_json:
      return from_json(function.result, values);
    case SqlFunction::Is::to_json:
      return values_as_json(type, values);
    default:
      return by_pattern(function, values);
  }
}

}}}  // namespace widen
