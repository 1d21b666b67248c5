#include "harness/harness.hpp"
#include "harness/lossless.hpp"
#include "harness/stages.hpp"
#include "widen/columns/json_lines.hpp"
#include "widen/infer/explain.hpp"
#include "widen/infer/profile_codec.hpp"

namespace widen::fuzz {
namespace {

std::string describe(const RecordBatch& batch) {
  std::string out = to_json_lines(batch);
  for (const RescuedValue& value : batch.rescued) {
    out += std::to_string(value.row) + " " + detail::path_text(value.path) + " " + value.raw + " " +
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
  PipelineCheck(Parser parser, const Trial& trial)
      : parser_(parser), trial_(trial), options_(trial.options), ways_(ways_for(trial)) {}

  std::string run() {
    // Refused input is no fault here: check_tokens compares the refusals.
    const Result<Profile> profile = profile_with(parser_, ways_[0], trial_.data);
    const Result<Profile> earlier = profile_with(parser_, ways_[0], trial_.earlier);
    if (!profile || !earlier) return {};
    profile_ = *profile;
    const Result<Inference> known = infer(*earlier, options_);
    const Result<Evolution> step = known ? evolve(known->schema, profile_, options_) : known.error();
    if (!step) return {};
    known_ = known->schema;
    schema_ = step->schema;

    for (const auto property : {&PipelineCheck::profiles_agree, &PipelineCheck::texts_read_back,
                                &PipelineCheck::evolves_once, &PipelineCheck::rows_hold_the_data}) {
      if (std::string fault = (this->*property)(); !fault.empty()) return fault;
    }
    return {};
  }

 private:
  std::string profiles_agree() const {
    for (const Way& way : std::span(ways_).subspan(1)) {
      const Result<Profile> other = profile_with(parser_, way, trial_.data);
      if (other && (*other == profile_ || passes_a_limit())) continue;
      const std::string actual = other ? serialize(*other) : other.error().to_string();
      return "the profile differs with " + way.name() + first_difference(serialize(profile_), actual);
    }
    const Result<Profile> quick = quick_profile_with(parser_, ways_.back(), trial_.data, known_);
    const Result<Evolution> step = quick ? evolve(known_, *quick, options_) : quick.error();
    if (!step) return "a quick profile fails: " + step.error().to_string();
    if (step->schema == schema_) return {};
    return "a quick profile gives another schema" + first_difference(to_json(schema_), to_json(step->schema));
  }

  /// Past maxColumns a profile keeps a summary, whose first places depend on where the batches ended.
  bool passes_a_limit() const { return is_collapsed(profile_.data.root); }

  static bool is_collapsed(const detail::Node& node) {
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
      return "the inferred schema " + to_ddl(schema_) + " does not hold " + detail::cited(value.raw);
    }
    Records records;
    if (!promises_plain_values(options_) || !ways_[0].parse(parser_, trial_.data, records.sink())) return {};
    return find_lost_value(records, to_json_lines(*rows), options_);
  }

  Parser parser_;
  const Trial& trial_;
  const Options& options_;
  std::vector<Way> ways_;
  Profile profile_;
  Schema known_;
  Schema schema_;
};

}  // namespace

std::string check_pipeline(Parser parser, const Trial& trial) { return PipelineCheck(parser, trial).run(); }

}  // namespace widen::fuzz
