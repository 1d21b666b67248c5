#include "translator/json_forms.hpp"

#include <absl/strings/escaping.h>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "translator/decimals.hpp"
#include "translator/forms.hpp"
#include "translator/times.hpp"
#include "widen/detail/base/json_text.hpp"
#include "widen/detail/convert/json_texts.hpp"
#include "widen/detail/values/spark_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// Spark's parser also takes strings in single quotes, and stops behind the first object or array.
std::string as_strict_json(std::string_view text) {
  std::string out;
  char quote = '\0';
  for (std::size_t at = 0, depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote != '\0' && c == '\\') {
      out += text.substr(at++, 2) == "\\'" ? "'" : text.substr(at - 1, 2);
    } else if (c == quote || (quote == '\0' && (c == '"' || c == '\''))) {
      quote = c == quote ? '\0' : c;
      out += '"';
    } else {
      (out += c == '"' ? "\\" : "") += c;
      if (quote == '\0' && (c == '{' || c == '[')) ++depth;
      if (quote == '\0' && (c == '}' || c == ']') && --depth == 0) break;
    }
  }
  return out;
}

/// Spark reads a number with a fraction or an exponent as a DOUBLE, and spells it anew.
std::string with_spark_numbers(std::string_view json) {
  std::string out;
  for (std::size_t at = 0, end = 1; at < json.size(); at = end++) {
    for (; json[at] == '"' && json[end] != '"'; ++end) end += json[end] == '\\' ? 1U : 0U;
    const bool is_number = is_digit(json[at]) || json[at] == '-';
    end = json[at] == '"' ? end + 1
          : is_number     ? std::min(json.find_first_not_of("0123456789+-.eE", at), json.size())
                          : end;
    const std::string_view token = json.substr(at, end - at);
    const std::optional<Digits> real =
        is_number && token.find_first_of(".eE") != std::string_view::npos ? read_digits(token) : std::nullopt;
    out += real ? spark_floating_text(real_of(*real)) : token;
  }
  return out;
}

/// Holds a value of a parsed text.
struct JsonValue {
  BatchValues& values;
  Run run;

  CellKind kind() const { return run.column == nullptr ? CellKind::null : run.first().kind; }
  bool is_string() const { return kind() == CellKind::json_string || kind() == CellKind::json_escaped; }
  const std::string& name() const { return run.column->name(); }
  std::string json() const { return kind() == CellKind::null ? "null" : json_text_of(values, run); }
  std::string text() const { return is_string() ? std::string(values.text(run.first())) : json(); }
  std::string spark_text() const { return is_string() ? text() : with_spark_numbers(json()); }

  /// Gives the items of an array or the members of an object, in the order of the text.
  std::vector<JsonValue> parts() const {
    std::vector<Run> runs;
    for (const Run& part : values.contents.of(run)) {
      for (std::uint32_t i = 0; i < part.count; ++i) runs.push_back(part.item(i));
    }
    std::stable_sort(runs.begin(), runs.end(),
                     [](const Run& a, const Run& b) { return a.first().begin < b.first().begin; });
    std::vector<JsonValue> all;
    all.reserve(runs.size());
    for (const Run& part : runs) all.push_back({values, part});
    return all;
  }
};

/// It is given the parsed text, which has no column if it is no JSON, and the values of all the arguments.
using JsonKernel = std::function<Outcome(const JsonValue&, const Values& arguments)>;

/// The core parses all the texts of a batch in one go, so this is no kernel of single rows.
Term on_json(Translator& translator, const std::string& name, const Terms& arguments, const Type& result,
             bool is_lenient, JsonKernel kernel) {
  auto compute = [result, is_lenient, kernel = std::move(kernel)](const std::vector<Array>& columns) -> Result<Array> {
    const Options options;
    BatchValues values(options);
    JsonTexts parser(values);
    const Array& texts = columns[0];
    for (std::size_t row = 0; row < texts.size(); ++row)
      parser.add(!texts.validity[row] ? "null" : is_lenient ? as_strict_json(texts.text(row)) : texts.text(row));
    Array out(stored_type(result));
    Values given(columns.size());
    Status first_failure;
    WIDEN_TRY(parser.parse([&](std::span<const std::pair<std::size_t, Run>> parsed) {
      for (const auto& [row, run] : parsed) {
        for (std::size_t i = 0; i < given.size(); ++i) read_value(columns[i], row, given[i]);
        const bool has_null = std::any_of(given.begin(), given.end(), std::mem_fn(&Value::is_null));
        const Outcome outcome = has_null ? std::nullopt : kernel({values, run}, given);
        if (!outcome && first_failure) first_failure = outcome.error();
        append_value(outcome ? *outcome : Value(), out);
      }
    }));
    WIDEN_TRY(first_failure);
    return out;
  };
  return translator.computed_by_column(name, {result, std::move(compute)}, arguments);
}

void follow_path(const JsonValue& value, std::span<const JsonPathStep> path, std::vector<JsonValue>& found) {
  if (path.empty()) return found.push_back(value);
  const JsonPathStep& step = path[0];
  const bool is_of_array = step.kind == JsonPathStep::To::item || step.kind == JsonPathStep::To::every_item;
  if (value.kind() != (is_of_array ? CellKind::array : CellKind::object)) return;
  const std::vector<JsonValue> parts = value.parts();
  for (std::size_t i = 0; is_of_array && i < parts.size(); ++i) {
    if (step.kind == JsonPathStep::To::every_item || i == step.index) follow_path(parts[i], path.subspan(1), found);
  }
  if (is_of_array) return;
  auto member =
      std::find_if(parts.begin(), parts.end(), [&](const JsonValue& part) { return part.name() == step.name; });
  if (member == parts.end() && step.kind == JsonPathStep::To::member_in_any_case)
    member = std::find_if(parts.begin(), parts.end(),
                          [&](const JsonValue& part) { return fold_case(part.name()) == fold_case(step.name); });
  if (member != parts.end() && member->kind() != CellKind::null) follow_path(*member, path.subspan(1), found);
}

Outcome text_at(const JsonValue& value, const JsonPath& path, bool is_spark_function) {
  std::vector<JsonValue> found;
  if (value.run.column != nullptr) follow_path(value, path, found);
  if (found.empty() || (found.size() == 1 && found[0].kind() == CellKind::null && !is_spark_function))
    return std::nullopt;
  const bool has_wildcard = std::count(path.begin(), path.end(), JsonPathStep{JsonPathStep::To::every_item}) != 0;
  if (!has_wildcard) return is_spark_function ? found[0].spark_text() : found[0].text();
  const std::string json = found.size() == 1 ? found[0].json() : json_array(found, std::mem_fn(&JsonValue::json));
  return is_spark_function ? with_spark_numbers(json) : json;
}

Term get_json_object(Call& call) {
  return on_json(call.translator, call.name, call.arguments, string, true,
                 [](const JsonValue& value, const Values& arguments) -> Outcome {
                   const std::string& text = arguments[1].text();
                   const std::optional<JsonPath> path = parse_json_path(text);
                   if (std::count(text.begin(), text.end(), '*') > 1 || text.find(".*") != std::string::npos)
                     return lacking("the path " + cited(text), "Keep to one [*], or use from_json");
                   return path ? text_at(value, *path, true) : std::nullopt;
                 });
}

Term json_outline(Call& call) {
  const bool counts = call.result == int32;
  return on_json(call.translator, call.name, call.arguments, call.result, true,
                 [counts](const JsonValue& value, const Values& /*text*/) -> Outcome {
                   if (value.kind() != (counts ? CellKind::array : CellKind::object)) return std::nullopt;
                   Values names;
                   for (const JsonValue& part : value.parts()) names.emplace_back(part.name());
                   return counts ? Value(names.size()) : Value(std::move(names));
                 });
}

/// Gives nothing where Spark takes the value for no value of the type: a string is no integer, and `1.0` is none
/// either.
std::optional<Value> scalar_of_json(const JsonValue& value, Scalar type) {
  if (type == string) return value.spark_text();
  std::string text = value.text();
  const bool is_truth = text == "true" || text == "false";
  const bool is_token = value.kind() == CellKind::json_token;
  Scalar from = string;
  if (type == binary) {
    std::string bytes;
    return value.is_string() && absl::Base64Unescape(text, &bytes) ? std::optional<Value>(bytes) : std::nullopt;
  }
  if (is_token ? is_truth != (type == boolean) || type == date || type == timestamp_ntz
               : !value.is_string() || type == boolean || is_integer(type))
    return std::nullopt;
  if (value.is_string() && is_floating(type) && text != "NaN" && !text.ends_with("Infinity") && text != "+INF" &&
      text != "-INF")
    return std::nullopt;
  if (value.is_string() && type.id == TypeId::decimal) std::erase(text, ',');
  Outcome scalar = Value(std::move(text));
  if (is_token && type == timestamp) scalar = cast_value(*scalar, string, from = int64, CastMode::failing);
  if (scalar) scalar = cast_value(*scalar, from, type, CastMode::failing);
  return scalar ? std::optional(*scalar) : std::nullopt;
}

/// A field of a struct that does not fit is null, and so is a whole array or map with such an item.
std::optional<Value> value_of_json(const JsonValue& value, const Type& type, bool& has_misfit) {
  if (value.kind() == CellKind::null) return Value();
  if (!type.is_nested()) return scalar_of_json(value, type.scalar);
  if (value.kind() != (type.id() == TypeId::array ? CellKind::array : CellKind::object)) return std::nullopt;
  Values parts(type.id() == TypeId::structure ? type.fields.size() : 0);
  std::set<std::string> keys;
  for (const JsonValue& part : value.parts()) {
    const auto field = type.id() != TypeId::structure
                           ? type.fields.end() - 1
                           : std::find_if(type.fields.begin(), type.fields.end(),
                                          [&](const Field& one) { return one.name == part.name(); });
    if (field == type.fields.end()) continue;
    std::optional<Value> read = value_of_json(part, field->type, has_misfit);
    has_misfit = has_misfit || !read;
    if (type.id() == TypeId::structure) {
      if (read) parts[static_cast<std::size_t>(field - type.fields.begin())] = *std::move(read);
    } else if (!read) {
      return std::nullopt;
    } else if (type.id() == TypeId::array || keys.insert(part.name()).second) {
      parts.push_back(type.id() == TypeId::map ? Values{part.name(), *std::move(read)} : *std::move(read));
    }
  }
  return parts;
}

bool has_only_text_keys(const Type& type) {
  return (type.id() != TypeId::map || type.fields[0].type == string) &&
         std::all_of(type.fields.begin(), type.fields.end(),
                     [](const Field& part) { return has_only_text_keys(part.type); });
}

Term from_json(Call& call) {
  Translator& translator = call.translator;
  const std::string ddl = translator.constant_of(call.arguments[1], string, call.name).value_or("").text();
  const Result<Type> whole = parse_type(ddl);
  const Result<Schema> fields = parse_ddl(ddl);
  if (!whole && !fields)
    return translator.fail(usage_error(fields.error().error_class,
                                       "In the schema of from_json: " + fields.error().message, fields.error().remedy));
  const Type type = whole ? *whole : Type::structure(fields->fields);
  if (!type.is_nested() || !has_only_text_keys(type))
    return translator.mismatch("from_json to " + to_ddl(type), {call.arguments[0]});
  const auto kernel = [type, warn = translator.rules.warn, was_told = std::make_shared<bool>(false)](
                          const JsonValue& value, const Values& arguments) -> Outcome {
    if (trim(arguments[0].text()).empty()) return std::nullopt;
    bool has_misfit = value.run.column == nullptr;
    // One object counts as an array of it.
    const bool is_single =
        value.kind() == CellKind::object && type.id() == TypeId::array && item_type(type).id() == TypeId::structure;
    const std::optional<Value> read = value_of_json(value, is_single ? item_type(type) : type, has_misfit);
    if ((has_misfit || !read) && warn && !std::exchange(*was_told, true))
      warn("from_json gives null for what does not fit " + to_ddl(type) + ", as in " + cited(arguments[0].text()));
    if (read && !read->is_null()) return is_single ? Values{*read} : *read;
    return type.id() == TypeId::structure ? Value(Values(type.fields.size())) : Value();
  };
  return on_json(translator, call.name, {call.arguments[0]}, type, true, kernel);
}

std::string json_of_scalar(const Value& value, Scalar type) {
  std::string text = type == binary ? "" : text_of(value, type);
  if (type == binary) append_base64(text, value.text());
  if (type == timestamp || type == timestamp_ntz) {
    text = spark_time_text(floor_divided(value.integer(), micros_per_second) * micros_per_second);
    text[text.find(' ')] = 'T';
    append_digits(text += '.', static_cast<std::uint64_t>(floor_remainder(value.integer(), micros_per_second) / 1000),
                  3);
    text += type == timestamp ? "Z" : "";
  }
  if (type.id == TypeId::decimal) {
    // Java gives a number below a millionth an exponent.
    std::string digits = text_of(value.units() < 0 ? -value.units() : value.units(), decimal(max_decimal_precision, 0));
    const std::int64_t exponent = std::ssize(digits) - 1 - type.scale;
    if (exponent < -6)
      return (value.units() < 0 ? "-" : "") + digits.insert(1, digits.size() > 1 ? "." : "") + "E" +
             std::to_string(exponent);
  }
  const bool is_bare = type == boolean || is_exact_number(type) || (is_floating(type) && std::isfinite(value.real()));
  return is_bare ? text : json_string(text);
}

/// The null fields of a struct are left out.
std::string json_of_value(const Value& value, const Type& type) {
  if (value.is_null()) return "null";
  if (!type.is_nested()) return json_of_scalar(value, type.scalar);
  if (type.id() == TypeId::array)
    return json_array(value.items(), [&](const Value& item) { return json_of_value(item, item_type(type)); });
  std::vector<std::pair<std::string, std::string>> members;
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    const Value& part = value.items()[i];
    if (type.id() == TypeId::map) {
      // Spark spells a key that is a date or a time as its count of days or microseconds.
      const Type& key = type.fields[0].type;
      members.emplace_back(text_of(part.items()[0], is_temporal(key.scalar) ? int64 : key),
                           json_of_value(part.items()[1], type.fields[1].type));
    } else if (!part.is_null()) {
      members.emplace_back(type.fields[i].name, json_of_value(part, type.fields[i].type));
    }
  }
  return json_object(members);
}

Term to_json_text(Call& call) {
  if (!call.type(0).is_nested()) return call.mismatch();
  return call.computed([](const Row& row) { return checked_text(json_of_value(row[0], row.types[0])); }, string);
}

}  // namespace

Term json_at(Translator& translator, const Term& text, const JsonPath& path) {
  if (text.type != string && text.type != void_type) return translator.mismatch("path", {text});
  std::string name = "path";
  for (const JsonPathStep& step : path)
    name += std::to_string(static_cast<int>(step.kind)) + json_string(step.name) + std::to_string(step.index);
  return on_json(translator, name, {text}, string, false,
                 [path](const JsonValue& value, const Values& /*text*/) { return text_at(value, path, false); });
}

Forms json_forms() {
  return {
      {"get_json_object", "string!, string!", get_json_object},
      {"json_array_length", "string! -> int", json_outline},
      {"json_object_keys", "string! -> array<string>", json_outline},
      {"from_json", "string!, string!", from_json},
      {"to_json", "any", to_json_text},
  };
}

}}}}  // namespace widen
