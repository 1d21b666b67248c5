// The JSON of --report and of --log json.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "report.hpp"
#include "widen/adapters/loader.hpp"
#include "widen/detail/base/json_text.hpp"

namespace widen::tools {

namespace {

using detail::json_array;
using detail::json_object;

std::string advice_json(const Advice& advice) {
  const auto setting_json = [](const Setting& setting) {
    return json_object({{"name", json_string(setting.name)}, {"value", json_string(setting.value)}});
  };
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  return json_object(
      {{"path", json_array(advice.path, json_string)},
       {"message", json_string(advice.message)},
       {"choices", json_array(advice.choices, [&](const Recipe& choice) { return json_array(choice, setting_json); })},
       {"proved", truth(advice.is_proved)},
       {"taken", truth(advice.is_taken)},
       {"mayBeMisread", truth(advice.may_be_misread && !advice.is_taken)}});
}

std::string passed_over_json(const PassedOver::value_type& kind) {
  return json_object({{"what", json_string(kind.first)}, {"count", std::to_string(kind.second)}});
}

std::string passed_text_json(const PassedText& passed) {
  return json_object({{"what", json_string(passed.what)},
                      {"file", json_string(passed.file)},
                      {"line", std::to_string(passed.line)},
                      {"text", json_string(passed.text)}});
}

std::string change_json(const Change& change) {
  return json_object({{"kind", json_string(to_string(change.kind))},
                      {"path", json_array(change.path, json_string)},
                      {"from", json_string(to_ddl(change.from))},
                      {"to", json_string(to_ddl(change.to))},
                      {"value", change.value ? json_string(*change.value) : "null"},
                      {"file", json_string(change.file)},
                      {"line", std::to_string(change.line)}});
}

std::string misfits_json(const decltype(Summary::misfits)::value_type& entry, const std::string& remedy) {
  return json_object({{"path", json_array(entry.first.first, json_string)},
                      {"reason", json_string(to_string(entry.first.second))},
                      {"count", std::to_string(entry.second.count)},
                      {"file", json_string(entry.second.file)},
                      {"line", std::to_string(entry.second.line)},
                      {"remedy", json_string(remedy)}});
}

std::string error_json(const Error& error) {
  return json_object({{"class", json_string(error.error_class)},
                      {"message", json_string(error.message)},
                      {"remedy", json_string(error.remedy)},
                      {"file", json_string(error.file)},
                      {"line", std::to_string(error.line)},
                      {"column", std::to_string(error.column)}});
}

std::string violation_json(const Violation& violation) {
  return json_object({{"path", json_array(violation.path, json_string)},
                      {"problem", json_string(violation.problem)},
                      {"file", json_string(violation.file)},
                      {"line", std::to_string(violation.line)}});
}

}  // namespace

std::string Report::event_json(const char* event, const std::string& message, const Error* error) {
  return json_object({{"timestamp", json_string(utc_text(std::chrono::system_clock::now()))},
                      {"event", json_string(event)},
                      {"message", json_string(message)},
                      {"error", error == nullptr ? "" : error_json(*error)}});
}

std::string Report::batch_json(const LoadedBatch& batch) {
  return json_object({{"batchId", std::to_string(batch.number)},
                      {"files", std::to_string(batch.files)},
                      {"rows", std::to_string(batch.summary.rows)},
                      {"numFilesOutstanding", std::to_string(batch.outstanding.files)},
                      {"numBytesOutstanding", std::to_string(batch.outstanding.bytes)}});
}

std::string Report::progress_json(const LoadedBatch& batch) const {
  using namespace std::chrono;
  const Summary& summary = batch.summary;
  const std::string rows = std::to_string(summary.rows);
  const std::string millis = std::to_string(duration_cast<milliseconds>(batch.duration).count());
  const auto rate = [&](duration<double> time) {
    return std::to_string(static_cast<double>(summary.rows) / std::max(time.count(), 1e-6));
  };
  const std::string metrics = json_object({{"numFilesOutstanding", std::to_string(batch.outstanding.files)},
                                           {"numBytesOutstanding", std::to_string(batch.outstanding.bytes)}});
  const auto with_remedy = [this](const auto& entry) { return misfits_json(entry, remedy_of(entry)); };
  return json_object(
      {{"timestamp", json_string(utc_text(system_clock::now() - batch.duration))},
       {"event", R"("batch")"},
       {"id", json_string(batch.loader)},
       {"batchId", std::to_string(batch.number)},
       {"numInputRows", rows},
       {"inputRowsPerSecond", rate(steady_clock::now() - last_batch_end_)},
       {"processedRowsPerSecond", rate(batch.duration)},
       {"batchDuration", millis},
       {"durationMs", json_object({{"triggerExecution", millis}})},
       {"sources",
        "[" + json_object({{"description", json_string(source_)}, {"numInputRows", rows}, {"metrics", metrics}}) + "]"},
       {"sink", json_object({{"description", json_string(sink_)}, {"numOutputRows", rows}})},
       {"numInputFiles", std::to_string(batch.files)},
       {"numInputBytes", std::to_string(batch.bytes)},
       {"rescued", std::to_string(summary.rescued)},
       {"dropped", std::to_string(summary.dropped)},
       {"malformed", std::to_string(summary.malformed)},
       {"passedOver", json_array(summary.passed_over, passed_over_json)},
       {"schemaChanges", json_array(changes_of_batch_, change_json)},
       {"rescuedColumns", json_array(summary.misfits, with_remedy)}});
}

std::string Report::to_json(const Status& status) const {
  const auto with_remedy = [this](const auto& entry) { return misfits_json(entry, remedy_of(entry)); };
  return json_object({{"files", std::to_string(files_)},
                      {"rows", std::to_string(summary_.rows)},
                      {"rescued", std::to_string(summary_.rescued)},
                      {"dropped", std::to_string(summary_.dropped)},
                      {"malformed", std::to_string(summary_.malformed)},
                      {"nullMarkers", std::to_string(summary_.null_markers)},
                      {"passedOver", json_array(summary_.passed_over, passed_over_json)},
                      {"passedOverText", json_array(summary_.passed_texts, passed_text_json)},
                      {"advice", json_array(advice_, advice_json)},
                      {"schema", schema_ ? widen::to_json(*schema_) : "null"},
                      {"changes", json_array(changes_, change_json)},
                      {"misfits", json_array(summary_.misfits, with_remedy)},
                      {"notes", json_array(notices_, json_string)},
                      {"warnings", batches_ || !warnings_.empty() ? json_array(warnings_, json_string) : ""},
                      {"batches", batches_ ? json_array(*batches_, std::identity()) : ""},
                      {"violations", violations_ ? json_array(*violations_, violation_json) : ""},
                      {"error", status ? "null" : error_json(status.error())}}) +
         "\n";
}

}  // namespace widen::tools
