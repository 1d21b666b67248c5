// One pass by a checked guess must give what two passes give, however wrong its guesses are.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/convert/whole_input.hpp"
#include "widen/detail/testing/pipeline_properties.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Prints all that a reader tells of some batches, in a way that does not depend on where they were cut.
inline std::string describe_together(const std::vector<RecordBatch>& batches) {
  std::string lines;
  std::string rest;
  Summary summary;
  for (const RecordBatch& batch : batches) {
    lines += to_json_lines(batch);
    std::vector<RescuedValue> rescued = batch.rescued;
    sort_stably(rescued, [](const RescuedValue& a, const RescuedValue& b) { return a.row < b.row; });
    for (const RescuedValue& value : rescued)
      rest += std::to_string(summary.rows + value.row) + " " + path_text(value.path) + " " + value.raw + "\n";
    summary.merge(batch.summary);
  }
  for (const auto& [key, misfits] : summary.misfits)
    rest +=
        path_text(key.first) + " " + std::string(to_string(key.second)) + " " + std::to_string(misfits.count) + "\n";
  for (const auto& [what, count] : summary.passed_over) rest += what + " " + std::to_string(count) + "\n";
  for (const PassedText& text : summary.passed_texts) rest += std::to_string(text.line) + " " + text.text + "\n";
  for (const std::uint64_t count : {summary.rows, summary.rescued, summary.dropped, summary.malformed,
                                    summary.null_markers, summary.first_malformed.line})
    rest += std::to_string(count) + " ";
  return lines + rest + join_text(summary.notices, "\n");
}

inline std::string describe_whole(Result<RecordBatch> rows) {
  if (!rows) return rows.error().to_string();
  std::vector<RecordBatch> batches;
  batches.push_back(*std::move(rows));
  return describe_together(batches);
}

class OnePassCheck {
 public:
  /// The rows are cut into pieces of about so many bytes.
  OnePassCheck(Parser parser, std::string_view data, Way way, std::size_t piece_bytes)
      : parser_(parser),
        data_(data),
        way_(std::move(way)),
        input_(
            [this](const Options& options, CallbackSink sink) {
              return Way{options, way_.longest_chunk}.parse(parser_, data_, std::move(sink));
            },
            {}, {true, data.size(), piece_bytes}) {}

  std::string run(const Schema& known) {
    const Result<Sniffed> found =
        sniff([this](const Options& options, const ProfileScope& scope) { return survey(options, scope); },
              way_.options, known);
    if (!fault_.empty()) return fault_;
    // Other checks judge refusals.
    const Result<Evolution> step = found ? evolve(known, found->profile, found->options) : found.error();
    if (!step || step->schema.fields.empty()) return {};
    Way second{found->options, way_.longest_chunk};
    second.options.tuning.clues = Clues::ignored;
    const std::string expected = describe_whole(convert_with(parser_, second, data_, step->schema));
    const std::string actual = describe_whole(input_.take_rows(step->schema, found->options));
    if (actual != expected) return "one pass gives other rows with " + way_.name() + first_difference(expected, actual);
    return known.fields.empty() ? check_markers(*found) : "";
  }

 private:
  Result<Profile> survey(const Options& options, const ProfileScope& scope) {
    const Way way{options, way_.longest_chunk};
    Result<Profile> expected = profile_with(parser_, way, data_, {}, scope);
    if (!expected) return expected;
    const Result<Profile> seen = input_.survey(options, scope);
    if (!seen || *seen != *expected) {
      fault_ = "one pass gives another profile with " + way.name() +
               first_difference(serialize(*expected), seen ? serialize(*seen) : seen.error().to_string());
    }
    return expected;
  }

  /// Sniffing works out the profile under the null markers that it takes, and makes no pass for them.
  std::string check_markers(const Sniffed& found) const {
    if (!found.options.sniff) return {};
    const Result<Profile> again =
        profile_with(parser_, {for_a_survey(found.options), way_.longest_chunk}, data_, {}, {ProfileDepth::advice});
    if (!again || data_of(*again).root == data_of(found.profile).root) return {};
    return "the profile is not that of the options that sniffing gave" +
           first_difference(serialize(*again), serialize(found.profile));
  }

  Parser parser_;
  std::string_view data_;
  Way way_;
  WholeInput input_;
  std::string fault_;
};

/// Reads the trial's data in one pass, with windows so small that the schema moves between them.
inline std::string check_one_pass(Parser parser, const testing::Trial& trial) {
  std::vector<Way> ways = ways_for(trial);
  const Result<Profile> earlier = profile_with(parser, ways[0], trial.earlier);
  const Result<Inference> known = earlier ? infer(*earlier, trial.options) : earlier.error();
  if (!known) return {};
  std::string fault;
  for (std::size_t i = 1; i <= 2 && fault.empty(); ++i)
    fault = OnePassCheck(parser, trial.data, std::move(ways[ways.size() - i]), i * (1 + trial.data.size() / 16))
                .run(known->schema);
  return fault;
}

}}}  // namespace widen
