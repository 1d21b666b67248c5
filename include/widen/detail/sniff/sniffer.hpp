// Runs the steps of sniffing until they prove nothing more.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "widen/detail/sniff/advice_order.hpp"
#include "widen/detail/sniff/advice_text.hpp"
#include "widen/detail/sniff/steps.hpp"
#include "widen/detail/sniff/taken_markers.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A given schema tells the types, and nothing of how the files are laid out.
inline bool is_new_feed(const Schema& known) {
  return std::all_of(known.fields.begin(), known.fields.end(), [](const Field& field) { return field.declared; });
}

inline Result<Schema> with_hints(const Schema& known, const Options& options) {
  if (known.fields.empty()) return known;
  WIDEN_ASSIGN(Evolution hinted, evolve(known, Profile(), options));
  return std::move(hinted.schema);
}

/// Tells whether the advice changes nothing about the files at hand.
inline bool is_only_for_later_files(const Advice& advice) {
  return advice.is_proved && advice.choices[0][0].name == "sepTellsPoint";
}

/// Gives the error for a file whose advice has a contradiction.
inline Status check_recipe_holds(const Sniffed& found, const std::string& file) {
  const auto is_contradiction = [](const Advice& one) { return one.is_contradiction; };
  const auto first = std::find_if(found.advice.begin(), found.advice.end(), is_contradiction);
  if (first == found.advice.end() || !found.options.sniff || found.options.allow_foreign_files) return {};
  const std::string flags = flags_of(first->choices);
  return input_error(
      errors::file_contradicts_feed, "In the column " + printable(path_text(first->path)) + ", " + first->message,
      (flags.empty() ? "" : "Read it with " + flags + ", which the feed then keeps. ") +
          "allowForeignFiles=true reads it as the earlier files were read, and rescues what does not fit",
      file);
}

/// Runs the steps, takes what they prove, and profiles the input again, until they prove nothing more.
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
      WIDEN_ASSIGN(Findings findings, run_steps(data(), options, known_, is_new_));
      if (data().layout.has(Sign::unread) && !findings.to_try) {
        WIDEN_TRY(read_as_it_is());
        continue;
      }
      WIDEN_ASSIGN(const bool has_changed, round < most_rounds ? take(findings) : false);
      if (has_changed) continue;
      for (Advice& left : findings.advice) {
        if (takes(left) && is_only_for_later_files(left)) continue;
        const auto is_same = [&](const Advice& told) {
          return told.path == left.path && told.message == left.message && !told.is_taken;
        };
        if (std::none_of(found_.advice.begin(), found_.advice.end(), is_same)) found_.advice.push_back(std::move(left));
      }
      break;
    }
    WIDEN_TRY(check_each_file(data(), options, is_new_));
    if (data().files.size() == 1) WIDEN_TRY(check_recipe_holds(found_, data().files.begin()->second.name));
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
    WIDEN_ASSIGN(Profile profile, profile_with(found_.options));
    found_.profile = std::move(profile);
    return {};
  }

  /// A survey has left files unread, and yet has not found where their rows are.
  Status read_as_it_is() {
    if (std::optional<Reading> open = reading_of_records(data(), found_.options, is_new_))
      found_.advice.push_back(std::move(open->advice));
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

  /// `--auto` takes only a reading of the rows themselves, without which values would be misread.
  bool takes(const Advice& advice) const {
    if (found_.options.sniff) return advice.is_proved || !advice.meanwhile.empty();
    return avoids_misreadings(found_.options) && advice.is_proved && advice.may_be_misread && advice.path.empty();
  }

  /// Gives true if the options have changed. The profile is then under the new ones.
  Result<bool> take(const Findings& findings) {
    if (findings.to_try && takes(findings.to_try->advice)) {
      WIDEN_TRY(try_out(*findings.to_try));
      return true;
    }
    // Values are judged only once the late ones are among them.
    if (take_late_values()) {
      WIDEN_TRY(profile_again());
      return true;
    }
    std::optional<Options> before;
    bool has_only_markers = known_.fields.empty();
    for (const Advice& one : findings.advice) {
      if (!takes(one)) continue;
      if (!is_only_for_later_files(one)) {
        if (!before) before = found_.options;
        has_only_markers = has_only_markers && takes_only_markers(one);
      }
      WIDEN_TRY(apply(one.is_proved ? one.choices[0] : one.meanwhile, found_.options));
      found_.advice.emplace_back(one).is_taken = one.is_proved;
    }
    if (before && !(has_only_markers && take_markers(data_of(found_.profile).root, *before, found_.options)))
      WIDEN_TRY(profile_again());
    return before.has_value();
  }

  /// Gives true if the files have other late values than the options had for them.
  bool take_late_values() {
    Options& options = found_.options;
    if (!includes_ancestors(options)) return false;
    auto all = options.late_values ? *options.late_values : std::map<std::uint64_t, LateValues>();
    for (const auto& [order, file] : data().files) {
      all.erase(order);
      if (!file.clues.late_values.empty()) all[order] = file.clues.late_values;
    }
    if (options.late_values ? all == *options.late_values : all.empty()) return false;
    options.late_values = std::make_shared<std::map<std::uint64_t, LateValues>>(std::move(all));
    return true;
  }

  /// Makes a pass under the reading, and then takes either it or its rival for good.
  Status try_out(const Reading& reading) {
    Options tried = found_.options;
    WIDEN_TRY(apply(reading.advice.choices[0], tried));
    Result<Profile> after = profile_with(tried);
    const bool lacks_rows = !after && after.error().error_class == errors::row_path_not_found;
    if (!after && !lacks_rows) return after.error();
    if (after && reading.test(data(), data_of(*after))) {
      found_.options = std::move(tried);
      found_.profile = *std::move(after);
      found_.advice.emplace_back(reading.advice).is_taken = true;
      return {};
    }
    WIDEN_TRY(apply({reading.rival}, found_.options));
    if (reading.refutation.empty()) return profile_again();
    if (lacks_rows) return {};
    Advice& refuted = found_.advice.emplace_back(reading.advice);
    refuted.message = reading.refutation;
    refuted.is_proved = false;
    return {};
  }

  const Survey& survey_;
  const Schema& known_;
  bool is_new_;
  ProfileDepth depth_;
  Sniffed found_;
};

}}}  // namespace widen
