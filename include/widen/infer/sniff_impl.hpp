// The definitions of sniff.hpp.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/base/option_table.hpp"
#include "widen/base/recipe.hpp"
#include "widen/infer/advise_header.hpp"
#include "widen/infer/advise_layout.hpp"
#include "widen/infer/advise_names.hpp"
#include "widen/infer/advise_values.hpp"
#include "widen/infer/evolve.hpp"
#include "widen/infer/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// A given schema tells the types, and nothing of how the files are laid out.
inline bool is_new_feed(const Schema& known) {
  return std::all_of(known.fields.begin(), known.fields.end(), [](const Field& field) { return field.declared; });
}

/// `known` has the hints already. What is about whole records or the header comes alone, since it changes the rest.
inline Result<std::vector<Advice>> advice_for(const ProfileData& data, const Options& options, const Schema& known,
                                              bool is_new) {
  const Result<std::vector<Hint>> hints = parse_hints(options.schema_hints);
  WIDEN_TRY(hints);
  std::vector<Advice> advice;
  if (std::optional<Advice> records = advise_records(data, options, is_new)) advice.push_back(*std::move(records));
  if (!advice.empty() && advice[0].is_proved) return advice;
  if (data.layout.has(Sign::lines_above) && !options.sniff && !options.skip_rows.is_chosen())
    return std::vector{Advice{{}, "other lines stand above the table", {{{"skipRows", "auto"}}}, true}};
  advise_lines(data, options, advice);
  if (std::optional<Advice> header = HeaderAdvisor(data.root, known, options).advise(is_new)) {
    if (header->is_proved) return std::vector{*std::move(header)};
    advice.push_back(*std::move(header));
  }
  const SeenColumns columns(data.root, known, options, *hints);
  advise_values(columns.scalars, options, data.layout, advice);
  advise_renames(data.root, known, options, advice);
  if (options.infer_column_types && data.root.cells != 0) advise_unused_options(columns, options, advice);
  return advice;
}

inline Result<Schema> with_hints(const Schema& known, const Options& options) {
  if (known.fields.empty()) return known;
  Result<Evolution> hinted = evolve(known, Profile(), options);
  WIDEN_TRY(hinted);
  return std::move(hinted->schema);
}

class Sniffer {
 public:
  Sniffer(const Survey& survey, Options options, const Schema& known, bool is_new, ProfileDepth depth)
      : survey_(survey), known_(known), is_new_(is_new), depth_(depth), found_{std::move(options), {}, {}} {}

  Result<Sniffed> run() {
    // Each round settles an option for good, and there are only so many layers: records, header, values.
    constexpr int most_rounds = 12;
    Options& options = found_.options;
    if (options.sniff && !is_new_ && options.row_path.empty())
      options.row_path.set("", Origin::sniffed);  // Its documents are rows.
    WIDEN_TRY(profile_again());
    for (int round = 0;; ++round) {
      Result<std::vector<Advice>> advice = advice_for(data(), options, known_, is_new_);
      WIDEN_TRY(advice);
      if (data().layout.has(Sign::unread) && !(advice->size() == 1 && is_about_records(advice->front()))) {
        WIDEN_TRY(read_as_it_is());
        continue;
      }
      const Result<bool> has_changed = options.sniff && round < most_rounds ? take(*advice) : false;
      WIDEN_TRY(has_changed);
      if (*has_changed) continue;
      for (Advice& left : *advice) {
        const auto is_same = [&](const Advice& told) {
          return told.path == left.path && told.message == left.message && !told.is_taken;
        };
        if (std::none_of(found_.advice.begin(), found_.advice.end(), is_same)) found_.advice.push_back(std::move(left));
      }
      break;
    }
    if (options.sniff && options.mode == ParseMode::fail_fast && data().malformed != 0)
      WIDEN_TRY(survey_(options, scope()));
    put_misreadings_first(found_.advice);
    return std::move(found_);
  }

 private:
  const ProfileData& data() const { return data_of(found_.profile); }
  ProfileScope scope() const { return {depth_, known_.fields.empty() ? nullptr : &known_}; }

  Result<Profile> profile_with(const Options& options) const {
    return survey_(options.sniff ? for_a_survey(options) : options, scope());
  }

  Status profile_again() {
    Result<Profile> profile = profile_with(found_.options);
    WIDEN_TRY(profile);
    found_.profile = *std::move(profile);
    return {};
  }

  static bool is_about_records(const Advice& advice) {
    const std::string option = advice.is_proved ? advice.choices[0][0].name : "";
    return option == "quote" || option == "escape" || option == "rowPath" || option == "rowTag";
  }

  /// A survey has left files unread, and yet has not found where their rows are.
  Status read_as_it_is() {
    if (std::optional<Advice> open = advise_records(data(), found_.options, is_new_))
      found_.advice.push_back(*std::move(open));
    Options& options = found_.options;
    if (options.row_path.is_chosen() && options.row_tag.is_chosen())
      return input_error(errors::invalid_profile, "The profile was not made under the options that sniffing gave",
                         "Pass them on to the parser");
    for (Option<std::string>* rows : {&options.row_path, &options.row_tag}) {
      if (!rows->is_chosen()) rows->set("", Origin::sniffed);
    }
    return profile_again();
  }

  static Status apply(const Recipe& recipe, Options& options) {
    for (const Setting& setting : recipe)
      WIDEN_TRY(set_option_as(Origin::sniffed, options, setting.name, setting.value, core_options()));
    return {};
  }

  /// True if the options have changed. The profile is then under the new ones.
  Result<bool> take(const std::vector<Advice>& advice) {
    if (advice.size() == 1 && is_about_records(advice[0])) return try_out(advice[0]);
    bool has_changed = false;
    for (const Advice& one : advice) {
      if (!one.is_proved && one.meanwhile.empty()) continue;
      WIDEN_TRY(apply(one.is_proved ? one.choices[0] : one.meanwhile, found_.options));
      found_.advice.emplace_back(one).is_taken = one.is_proved;
      has_changed = true;
    }
    if (has_changed) WIDEN_TRY(profile_again());
    return has_changed;
  }

  bool bears_out(const std::string& option, const ProfileData& after) const {
    if (option == "rowPath") return !after.layout.has(Sign::not_an_envelope);
    // One spoiled row among many that the reading mends is no evidence against it.
    if (option != "rowTag") return 10 * after.malformed <= data().malformed;
    // A title and a few links stand beside the rows of a feed. Much more than that is another table.
    constexpr std::uint64_t most_in_a_heading = 50;
    std::uint64_t left_out = 0;
    std::uint64_t values = 0;
    for (const auto& kind : after.passed_over) left_out += kind.second;
    std::uint64_t files = 1;
    for (const auto& column : after.root.children) {
      values += column.second.cells;
      files = std::max(files, column.second.last_order - column.second.first.order + 1);
    }
    return left_out / files <= most_in_a_heading || 10 * left_out <= values;
  }

  /// Some records suggest such a reading, and only a pass over all of them proves it.
  Result<bool> try_out(Advice advice) {
    const Setting setting = advice.choices[0][0];
    Options tried = found_.options;
    WIDEN_TRY(apply({setting}, tried));
    Result<Profile> after = profile_with(tried);
    const bool lacks_rows = !after && after.error().error_class == errors::row_path_not_found;
    if (!after && !lacks_rows) return after.error();
    const bool is_path = setting.name == "rowPath";
    advice.is_taken = advice.is_proved = after && bears_out(setting.name, data_of(*after));
    if (!advice.is_taken && setting.name == "rowTag") {
      WIDEN_TRY(apply({{setting.name, ""}}, found_.options));
      WIDEN_TRY(profile_again());
      return true;
    }
    if (advice.is_taken) {
      found_.options = std::move(tried);
      found_.profile = *std::move(after);
    } else {
      WIDEN_TRY(apply({{setting.name, is_path ? "" : "\""}}, found_.options));
      advice.message = is_path ? "each document is read as one row, although an array of objects stands in it"
                               : advice.message + ", but other rows would be malformed without that";
    }
    if (!lacks_rows) found_.advice.push_back(std::move(advice));
    return true;
  }

  const Survey& survey_;
  const Schema& known_;
  bool is_new_;
  ProfileDepth depth_;
  Sniffed found_;
};

}  // namespace detail

WIDEN_API Result<std::vector<Advice>> advise(const Profile& profile, const Options& options, const Schema& known) {
  const Result<Schema> hinted = detail::with_hints(known, options);
  WIDEN_TRY(hinted);
  Result<std::vector<Advice>> advice =
      detail::advice_for(detail::data_of(profile), options, *hinted, detail::is_new_feed(known));
  if (advice) detail::put_misreadings_first(*advice);
  return advice;
}

WIDEN_API Result<Sniffed> sniff(const Survey& survey, Options options, const Schema& known, ProfileDepth depth) {
  const Result<Schema> hinted = detail::with_hints(known, options);
  WIDEN_TRY(hinted);
  return detail::Sniffer(survey, std::move(options), *hinted, detail::is_new_feed(known),
                         depth == ProfileDepth::types ? ProfileDepth::advice : depth)
      .run();
}

}}  // namespace widen
