// What holds between a format's cells and the rows that widen makes of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/infer/profile_data.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/testing/lossless.hpp"
#include "widen/detail/testing/ways.hpp"
#include "widen/infer.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::string describe(const RecordBatch& batch) {
  std::string out = to_json_lines(batch);
  for (const RescuedValue& value : batch.rescued) {
    out += std::to_string(value.row) + " " + path_text(value.path) + " " + value.raw + " " +
           std::string(to_string(value.reason)) + "\n";
  }
  const Summary& summary = batch.summary;
  for (const std::uint64_t count : {summary.rows, summary.rescued, summary.dropped, summary.malformed}) {
    out += std::to_string(count) + " ";
  }
  return out;
}

/// Each check may rely on those before it.
class PipelineCheck {
 public:
  PipelineCheck(Parser parser, const testing::Trial& trial)
      : parser_(parser), trial_(trial), options_(trial.options), ways_(ways_for(trial)) {}

  std::string run() {
    // What the format itself refuses is no fault here: check_tokens compares those refusals.
    Records earlier_records;
    if (!ways_[0].parse(parser_, trial_.data, records_.sink()) ||
        !ways_[0].parse(parser_, trial_.earlier, earlier_records.sink()))
      return {};
    for (const Records* records : {&records_, &earlier_records}) {
      for (const Value& row : records->rows) note_paths(row, "");
    }
    const Result<Profile> profile = profile_with(parser_, ways_[0], trial_.data);
    const Result<Profile> earlier = profile ? profile_with(parser_, ways_[0], trial_.earlier) : profile;
    const Result<Inference> known = earlier ? infer(*earlier, options_) : earlier.error();
    if (!known) return judge_refusal(known.error());
    profile_ = *profile;
    const Result<Evolution> step = evolve(known->schema, profile_, options_);
    if (!step)
      return step.error().kind == ErrorKind::new_columns ? judge_stop(step.error(), known->schema)
                                                         : judge_refusal(step.error());
    known_ = known->schema;
    schema_ = step->schema;

    for (const auto property : {&PipelineCheck::profiles_agree, &PipelineCheck::texts_read_back,
                                &PipelineCheck::evolves_once, &PipelineCheck::rows_hold_the_data}) {
      if (std::string fault = (this->*property)(); !fault.empty()) return fault;
    }
    return {};
  }

 private:
  void note_paths(const Value& value, const std::string& above) {
    const std::string path = above + json_string(value.name) + std::to_string(static_cast<int>(value.role));
    paths_.insert(path);
    for (const Value& part : value.parts) note_paths(part, path);
  }

  /// A refusal is right if the options alone cause it, or if the data has enough paths to pass maxColumns.
  std::string judge_refusal(const Error& error) const {
    const Result<Profile> empty = profile_with(parser_, ways_[0], "");
    const Result<Inference> of_nothing = empty ? infer(*empty, options_) : empty.error();
    if (!of_nothing && of_nothing.error().error_class == error.error_class) return {};
    // A path may add a field for its text, a hint adds fields of its own, and a CSV header may have no row below it.
    const std::size_t header_names = header_width(trial_.data) + header_width(trial_.earlier);
    const std::size_t most_fields = 2 * paths_.size() + options_.schema_hints.size() + header_names + 1;
    if (error.error_class == errors::too_many_fields && most_fields > options_.max_columns) return {};
    return "sound data is refused: " + error.to_string();
  }

  std::size_t header_width(std::string_view data) const {
    std::size_t names = 0;
    static_cast<void>(ways_[0].parse(parser_, data, {[&](const Batch& batch) {
                                       names =
                                           std::max(names, batch.header_line == 0 ? 0 : batch.root().children().size());
                                       return Status();
                                     }}));
    return names;
  }

  /// failOnNewColumns stops only where addNewColumns would add one.
  std::string judge_stop(const Error& error, const Schema& known) const {
    Options adding = options_;
    adding.schema_evolution_mode = EvolutionMode::add_new_columns;
    const Result<Evolution> step = evolve(known, profile_, adding);
    const bool is_asked_for = evolution_mode(options_) == EvolutionMode::fail_on_new_columns;
    // A field below a hint is new, although addNewColumns would leave the declared type alone.
    return is_asked_for && (!step || !step->changes.empty() || !options_.schema_hints.empty())
               ? ""
               : "data without a new column stops: " + error.to_string();
  }

  std::string profiles_agree() const {
    for (const Way& way : std::span(ways_).subspan(1)) {
      const Result<Profile> other = profile_with(parser_, way, trial_.data);
      if (other && (*other == profile_ || passes_a_limit())) continue;
      const std::string actual = other ? serialize(*other) : other.error().to_string();
      return "the profile differs with " + way.name() + first_difference(serialize(profile_), actual);
    }
    const Result<Profile> quick = profile_with(parser_, ways_.back(), trial_.data, {},
                                               {ProfileDepth::types, known_.fields.empty() ? nullptr : &known_});
    const Result<Evolution> step = quick ? evolve(known_, *quick, options_) : quick.error();
    if (!step) return "a quick profile fails: " + step.error().to_string();
    if (step->schema == schema_) return {};
    return "a quick profile gives another schema" + first_difference(to_json(schema_), to_json(step->schema));
  }

  /// Past maxColumns a profile keeps a summary, whose first places depend on where the batches ended.
  bool passes_a_limit() const { return is_collapsed(data_of(profile_).root); }

  static bool is_collapsed(const Node& node) {
    return node.collapsed || std::any_of(node.children.begin(), node.children.end(),
                                         [](const auto& entry) { return is_collapsed(entry.second); });
  }

  std::string texts_read_back() const {
    const Result<Profile> opened = parse_profile(serialize(profile_));
    if (!opened || *opened != profile_) return "the profile does not read back";
    const Result<Schema> parsed = parse_ddl(to_ddl(schema_));
    if (!parsed || to_ddl(*parsed) != to_ddl(schema_)) return "the DDL does not read back: " + to_ddl(schema_);
    return !known_.fields.empty() || explain(profile_, options_) ? "" : "the schema cannot be explained";
  }

  std::string evolves_once() const {
    const Result<Evolution> again = evolve(schema_, profile_, options_);
    if (!again) return "the same data stops again: " + again.error().to_string();
    if (!again->changes.empty()) return "the same data changes the schema again: " + again->changes[0].to_string();
    return {};
  }

  std::string rows_hold_the_data() const {
    const Result<RecordBatch> rows = convert_with(parser_, ways_[0], trial_.data, schema_);
    if (!rows) return "data that was profiled cannot be converted: " + rows.error().to_string();
    const std::string expected = describe(*rows);
    for (const Way& way : std::span(ways_).subspan(1)) {
      const Result<RecordBatch> other = convert_with(parser_, way, trial_.data, schema_);
      const std::string actual = other ? describe(*other) : other.error().to_string();
      if (actual != expected) return "the rows differ with " + way.name() + first_difference(expected, actual);
    }
    for (const RescuedValue& value : rows->rescued) {
      if (value.reason != RescueReason::type_mismatch || !known_.fields.empty() || !options_.schema_hints.empty())
        continue;
      return "the inferred schema " + to_ddl(schema_) + " does not hold " + cited(value.raw);
    }
    return promises_plain_values(options_) ? find_lost_value(records_, to_json_lines(*rows), options_) : "";
  }

  Parser parser_;
  const testing::Trial& trial_;
  const Options& options_;
  std::vector<Way> ways_;
  Records records_;
  std::set<std::string> paths_;  ///< These are the paths of both inputs.
  Profile profile_;
  Schema known_;
  Schema schema_;
};

/// Profiles, schemas and rows are the same for every instruction set, window size and chunking. What the format accepts
/// is refused only for a cause that is really there. No value vanishes. An inferred schema has no type misfit in its
/// own data, and one that has evolved does not evolve again. Profiles and schemas read back from their text.
inline std::string check_pipeline(Parser parser, const testing::Trial& trial) {
  return PipelineCheck(parser, trial).run();
}

}}}  // namespace widen
