// The functions of arrays, maps and structs, but for those that take a lambda.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "translator/forms.hpp"
#include "translator/times.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

Term make_array(Call& call) {
  if (!call.translator.unify("array", call.arguments)) return {};
  return typed(call.spelled("list_value($*)", Type::array(call.arguments.empty() ? Type() : call.type(0))));
}

Term make_map(Call& call) {
  if (call.arguments.size() % 2 != 0) return call.mismatch();
  Terms keys;
  Terms values;
  for (const Term& argument : call.arguments) (keys.size() == values.size() ? keys : values).push_back(argument);
  return call.translator.call("map_from_arrays",
                              {call.translator.call("array", keys), call.translator.call("array", values)});
}

Term make_struct(Call& call) {
  Translator& translator = call.translator;
  if (call.arguments.size() % 2 != 0) return call.mismatch();
  std::vector<Field> fields;
  Terms members;
  UniqueNames names;
  for (std::size_t i = 0; i < call.arguments.size(); i += 2) {
    const std::string name = translator.constant_of(call.arguments[i], string, call.name).value_or("").text();
    if (name.empty() || !names.reserve(name))
      return translator.fail(lacking("a struct with the name " + cited(name) + " twice, or without a name",
                                     "Give each field a name of its own"));
    fields.push_back({name, call.type(i + 1)});
    members.push_back(translator.spelled("$1 := $2", {raw(sql_name(name)), call.arguments[i + 1]}, {}));
  }
  return typed(translator.spelled("struct_pack($*)", members, Type::structure(std::move(fields))));
}

/// A subscript and `get` count from 0, and `element_at` from 1, or from the end if it is negative.
Outcome item_at(const Row& row) {
  const Values& items = row.items(0);
  const std::int64_t given = row.integer(1);
  const bool counts_from_one = row.name.ends_with("element_at");
  if (counts_from_one && given == 0)
    return lacking("the index 0 in " + std::string(row.name) + ", and nor does Spark", "Count from 1");
  const std::int64_t at = !counts_from_one ? given : given > 0 ? given - 1 : std::ssize(items) + given;
  if (at >= 0 && at < std::ssize(items)) return items[static_cast<std::size_t>(at)];
  if (row.name == "get") return std::nullopt;
  return input_error(errors::invalid_array_index,
                     "An array of " + counted(items.size(), "item") + " has no index " + std::to_string(given),
                     counts_from_one ? "Write try_element_at to get a null" : "Write get(array, index) to get a null");
}

Outcome value_at_key(const Row& row) {
  const std::string key = order_key(row[1]);
  for (const Value& entry : row.items(0)) {
    if (order_key(entry.items()[0]) == key) return row.name == "map_contains_key" ? Value(true) : entry.items()[1];
  }
  return row.name == "map_contains_key" ? Value(false) : Value();
}

/// A subscript is cast to the type of the keys, and the functions give both their common type.
Term look_up(Call& call) {
  Type map = call.type(0);
  Type& key = map.fields[0].type;
  const std::optional<Type> common = call.name == "[]" && casts_implicitly(call.type(1), key) && key != void_type
                                         ? key
                                         : common_type(key, call.type(1), Promotion::of_numbers);
  if (!common) return call.mismatch();
  key = *common;
  call.arguments = {call.translator.cast(call.arguments[0], map), call.translator.cast(call.arguments[1], key)};
  return call.computed(value_at_key, call.name == "map_contains_key" ? boolean : map.fields[1].type);
}

std::set<std::string> keys_of(const Values& items) {
  std::set<std::string> keys;
  for (const Value& item : items) keys.insert(order_key(item));
  return keys;
}

bool has_null(const Values& items) { return std::any_of(items.begin(), items.end(), std::mem_fn(&Value::is_null)); }

Outcome search_items(const Row& row) {
  const Values& items = row.items(0);
  const std::string key = order_key(row[1]);
  const auto is_it = [&](const Value& item) { return order_key(item) == key; };
  const auto found = std::find_if(items.begin(), items.end(), is_it);
  if (row.name == "array_position") return found == items.end() ? 0 : found - items.begin() + 1;
  if (row.name == "array_contains")
    return found == items.end() && has_null(items) ? Value() : Value(found != items.end());
  Values others = items;
  std::erase_if(others, is_it);
  return others;
}

/// The result has each item once, where it was first.
Outcome set_of_items(const Row& row) {
  Values all = row.items(0);
  if (row.name == "array_union") all.insert(all.end(), row.items(1).begin(), row.items(1).end());
  const bool intersects = row.name == "array_intersect";
  const std::set<std::string> others =
      intersects || row.name == "array_except" ? keys_of(row.items(1)) : std::set<std::string>();
  std::set<std::string> seen;
  Values kept;
  for (Value& item : all) {
    const std::string key = order_key(item);
    if (others.contains(key) == intersects && seen.insert(key).second) kept.push_back(std::move(item));
  }
  return kept;
}

Outcome have_common_item(const Row& row) {
  const std::set<std::string> others = keys_of(row.items(1));
  for (const Value& item : row.items(0)) {
    if (!item.is_null() && others.contains(order_key(item))) return true;
  }
  const bool is_unknown =
      !row.items(0).empty() && !others.empty() && (has_null(row.items(0)) || has_null(row.items(1)));
  return is_unknown ? Value() : Value(false);
}

/// `sort_array` takes a null for the least value, and the others leave it for last.
Outcome sorted_items(const Row& row) {
  std::vector<std::pair<std::string, const Value*>> keyed;
  for (const Value& item : row.items(0)) keyed.emplace_back(order_key(item), &item);
  const bool descends = row.name == "array_max" || row.integer(1, 1) == 0;
  std::stable_sort(keyed.begin(), keyed.end(), [descends](const auto& a, const auto& b) {
    return descends ? a.first > b.first : a.first < b.first;
  });
  Values items;
  for (const auto& entry : keyed) items.push_back(*entry.second);
  if (row.name != "sort_array")
    std::stable_partition(items.begin(), items.end(), std::not_fn(std::mem_fn(&Value::is_null)));
  if (row.name == "array_min" || row.name == "array_max") return items.empty() ? Value() : items[0];
  return items;
}

/// This is the rule of a function that compares the items of arrays.
template <Kernel Compute>
Term comparing(Call& call) {
  return call.type(0).id() == TypeId::array && is_comparable(call.type(0)) ? call.computed(Compute, call.result)
                                                                           : call.mismatch();
}

Outcome with_item(const Row& row) {
  if (row[0].is_null()) return std::nullopt;
  Values items = row.items(0);
  items.insert(row.name == "array_append" ? items.end() : items.begin(), row[1]);
  return items;
}

Outcome without_nulls(const Row& row) {
  Values items = row.items(0);
  std::erase_if(items, std::mem_fn(&Value::is_null));
  return items;
}

Outcome joined_items(const Row& row) {
  std::vector<std::string> texts;
  for (const Value& item : row.items(0)) {
    if (!item.is_null() || row.size() == 3) texts.emplace_back(item.is_null() ? row.text(2) : item.text());
  }
  return join_text(texts, row.text(1));
}

Outcome sliced(const Row& row) {
  const Values& items = row.items(0);
  if (row.integer(1) == 0 || row.integer(2) < 0)
    return invalid_argument("slice takes no start of 0, and no negative length", "Count from 1");
  const std::int64_t start = row.integer(1) > 0 ? row.integer(1) - 1 : std::ssize(items) + row.integer(1);
  if (start < 0 || start >= std::ssize(items)) return Values();
  return Values(items.begin() + start,
                items.begin() + std::min<std::int64_t>(start + row.integer(2), std::ssize(items)));
}

Outcome flattened(const Row& row) {
  if (has_null(row.items(0))) return std::nullopt;
  Values all;
  for (const Value& list : row.items(0)) all.insert(all.end(), list.items().begin(), list.items().end());
  return row.result.id() == TypeId::map ? checked_map(std::move(all)) : std::move(all);
}

Term flatten(Call& call) {
  return item_type(call.type(0)).id() == TypeId::array ? call.computed(flattened, item_type(call.type(0)))
                                                       : call.mismatch();
}

Term concat_maps(Call& call) {
  const Term maps = call.translator.call("array", call.arguments);
  return call.translator.error ? Term() : call.translator.computed(call.name, flattened, {maps}, item_type(maps.type));
}

Outcome copies_of(const Row& row) {
  if (row[1].is_null()) return std::nullopt;
  WIDEN_TRY(check_result_size(row[1].units() * static_cast<Int128>(sizeof(Value) + order_key(row[0]).size())));
  return Values(static_cast<std::size_t>(std::max<std::int64_t>(row.integer(1), 0)), row[0]);
}

/// Each step of months is counted from the start, so that the 31st comes back after a shorter month.
Outcome sequence_of(const Row& row) {
  const Scalar type = row.types[0].scalar;
  const std::int64_t per_day = type == date ? 1 : micros_per_day;
  const bool has_months = row.size() == 3 && is_interval(row.types[2].scalar) && counts_months(row.types[2].scalar);
  const Int128 span = row[1].units() - row[0].units();
  Int128 step = Int128{span < 0 ? -1 : 1} * (is_temporal(type) ? per_day : 1);
  if (row.size() == 3) step = type == date && !has_months ? row[2].units() / micros_per_day : row[2].units();
  if (span != 0 && (step == 0 || (step < 0) != (span < 0)))
    return invalid_argument("The step of a sequence does not lead to its end", "Give it the other sign");
  WIDEN_TRY(check_result_size(
      span == 0 ? 0 : span / (has_months ? step * 28 * per_day : step) * static_cast<Int128>(sizeof(Value))));
  Values items;
  for (Int128 next = row[0].units(); span == 0  ? items.empty()
                                     : span < 0 ? next >= row[1].units()
                                                : next <= row[1].units();) {
    items.emplace_back(next);
    next = has_months ? months_later(row.integer(0), per_day, row.integer(2) * std::ssize(items)) : next + step;
  }
  return items;
}

Term sequence(Call& call) {
  const Scalar type = call.type(0).scalar;
  const Scalar step = call.arguments.back().type.scalar;
  const bool has_step = call.arguments.size() == 3;
  const bool is_sound = is_temporal(type)
                            ? !has_step || (is_interval(step) && (type != date || last_unit(step) <= Unit::day))
                            : is_integer(type) && is_integer(step) && call.translator.unify(call.name, call.arguments);
  return is_sound ? call.computed(sequence_of, Type::array(call.type(0))) : call.mismatch();
}

Outcome paired(const Row& row) {
  if (row.items(0).size() != row.items(1).size())
    return invalid_argument("A map needs as many values as keys", "Give arrays of one size");
  Values entries;
  for (const Value& key : row.items(0)) entries.emplace_back(Values{key, row.items(1)[entries.size()]});
  return checked_map(std::move(entries));
}

Term map_of_arrays(Call& call) {
  return is_comparable(call.type(0))
             ? call.computed(paired, Type::map(item_type(call.type(0)), item_type(call.type(1))))
             : call.mismatch();
}

Term map_of_entries(Call& call) {
  const Type& entry = item_type(call.type(0));
  if (entry.id() != TypeId::structure || entry.fields.size() != 2) return call.mismatch();
  constexpr Kernel kernel = [](const Row& row) {
    return has_null(row.items(0)) ? Outcome(std::nullopt) : checked_map(row.items(0));
  };
  return call.computed(kernel, Type::map(entry.fields[0].type, entry.fields[1].type));
}

Term part_of_map(Call& call) {
  const std::vector<Field>& parts = call.type(0).fields;
  const Type item = call.name == "map_entries" ? Type::structure({{"key", parts[0].type}, {"value", parts[1].type}})
                                               : parts[call.name == "map_keys" ? 0 : 1].type;
  return typed(call.spelled(call.name + "($1)", Type::array(item)));
}

/// The shorter arrays are filled up with nulls. The binder gives the fields the names of the arguments.
Term zip_arrays(Call& call) {
  std::vector<Field> fields;
  for (const Term& array : call.arguments) fields.push_back({std::to_string(fields.size()), item_type(array.type)});
  constexpr Kernel kernel = [](const Row& row) -> Outcome {
    std::size_t longest = 0;
    for (const Value& array : row.values) longest = std::max(longest, array.items().size());
    Values zipped;
    for (std::size_t at = 0; at < longest; ++at) {
      Values parts;
      for (const Value& array : row.values) parts.push_back(at < array.items().size() ? array.items()[at] : Value());
      zipped.emplace_back(std::move(parts));
    }
    return zipped;
  };
  return call.computed(kernel, Type::array(Type::structure(std::move(fields))));
}

}  // namespace

Forms collection_forms() {
  return {
      {"array", "any...", make_array},
      {"map", "any...", make_map},
      {"named_struct", "any, any...", make_struct},
      {"[] get", "array, bigint! -> item", item_at},
      {"element_at try_element_at", "array, int! -> item", item_at},
      {"[] element_at try_element_at map_contains_key", "map, any", look_up},
      {"size cardinality array_size", "array -> int", "len($1)"},
      {"size cardinality", "map -> int", "cardinality($1)"},
      {"array_contains", "array, item -> boolean", comparing<search_items>},
      {"array_position", "array, item! -> bigint", comparing<search_items>},
      {"array_remove", "array, item! -> first", comparing<search_items>},
      {"array_distinct", "array -> first", comparing<set_of_items>},
      {"array_union array_intersect array_except", "alike!, alike! -> first", comparing<set_of_items>},
      {"arrays_overlap", "alike!, alike! -> boolean", comparing<have_common_item>},
      {"sort_array", "array, boolean? -> first", comparing<sorted_items>},
      {"array_sort", "array -> first", comparing<sorted_items>},
      {"array_min array_max", "array -> item", comparing<sorted_items>},
      {"array_append array_prepend", "array, item! -> first", with_item, Nulls::are_passed},
      {"array_compact", "array -> first", without_nulls},
      {"array_join", "array<string>, string!, string!? -> string", joined_items},
      {"array_repeat", "any, int!",
       +[](Call& call) { return call.computed(copies_of, Type::array(call.type(0)), Nulls::are_passed); }},
      {"arrays_zip", "array, array...", zip_arrays},
      {"slice", "array, int, int -> first", sliced},
      {"reverse", "array -> first", [](const Row& row) { return Values(row.items(0).rbegin(), row.items(0).rend()); }},
      {"flatten", "array", flatten},
      {"sequence", "alike, alike, any?", sequence},
      {"map_from_arrays", "array, array", map_of_arrays},
      {"map_from_entries", "array", map_of_entries},
      {"map_keys map_values map_entries", "map", part_of_map},
      {"map_concat", "map, map...", concat_maps},
  };
}

}}}}  // namespace widen
