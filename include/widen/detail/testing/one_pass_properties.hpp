// One pass by a checked guess must give what two passes give, however wrong its guesses are.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/convert/one_pass.hpp"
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

class OnePassCheck {
 public:
  /// The rows are cut into pieces of about so many bytes.
  OnePassCheck(Parser parser, std::string_view data, Way way, std::size_t piece_bytes)
      : parser_(parser), data_(data), way_(std::move(way)), piece_bytes_(piece_bytes) {}

  std::string run(const Schema& known) {
    const Result<Sniffed> found =
        sniff([this](const Options& options, const ProfileScope& scope) { return survey(options, scope); },
              way_.options, known);
    if (!fault_.empty()) return fault_;
    // Other checks judge refusals.
    const Result<Evolution> step = found ? evolve(known, found->profile, found->options) : found.error();
    if (!step || step->schema.fields.empty() || !first_pass_ || !read_rows_alike(first_pass_->options, found->options))
      return {};
    Way second{found->options, way_.longest_chunk};
    second.options.tuning.clues = Clues::ignored;
    Result<RecordBatch> rows = convert_with(parser_, second, data_, step->schema);
    const Result<std::vector<RecordBatch>> mended = mend(step->schema, second.options);
    std::vector<RecordBatch> whole;
    if (rows) whole.push_back(std::move(*rows));
    const std::string expected = rows ? describe_together(whole) : rows.error().to_string();
    const std::string actual = mended ? describe_together(*mended) : mended.error().to_string();
    if (actual != expected) return "one pass gives other rows with " + way_.name() + first_difference(expected, actual);
    return known.fields.empty() ? check_markers(*found) : "";
  }

 private:
  /// As a reader does, it keeps the rows of an earlier pass for as long as the cells stay the same.
  Result<Profile> survey(const Options& options, const ProfileScope& scope) {
    const Way way{options, way_.longest_chunk};
    Result<Profile> expected = profile_with(parser_, way, data_, {}, scope);
    if (!expected || (first_pass_ && read_rows_alike(first_pass_->options, options))) return expected;
    first_pass_.reset();
    GuessingConverter converter(options, {}, scope, {true, data_.size(), piece_bytes_});
    const Status read = way.parse(parser_, data_, {[&](const Batch& batch) { return converter.consume(batch); }});
    const Profile seen = converter.finish();
    if (!read || seen != *expected) {
      fault_ = "one pass gives another profile with " + way.name() +
               first_difference(serialize(*expected), read ? serialize(seen) : read.error().to_string());
    }
    pieces_ = converter.take_rows();
    if (!data_of(seen).layout.has(Sign::unread)) first_pass_ = way;
    return expected;
  }

  Result<std::vector<RecordBatch>> mend(const Schema& schema, const Options& options) {
    std::vector<RecordBatch> batches;
    std::optional<Mending> mending;
    std::size_t batches_left = 0;
    const auto consume = [&](const Batch& batch) -> Status {
      if (batches_left == 0) {
        batches_left = pieces_.at(batches.size()).batches;
        mending.emplace(std::move(pieces_[batches.size()]), schema, options, true);
      }
      if (mending->needs_batches()) WIDEN_TRY(mending->consume(batch, {}));
      if (--batches_left != 0) return {};
      WIDEN_ASSIGN(RecordBatch rows, mending->take());
      batches.push_back(std::move(rows));
      return {};
    };
    WIDEN_TRY(first_pass_->parse(parser_, data_, {consume}));
    return batches;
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
  std::size_t piece_bytes_;
  std::optional<Way> first_pass_;
  std::vector<GuessedRows> pieces_;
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
