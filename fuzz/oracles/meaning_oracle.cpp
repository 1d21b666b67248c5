// Reads exports whose true content is known, alone and as a feed.
#include <map>

#include "oracles/oracles.hpp"
#include "oracles/random_export.hpp"
#include "widen/detail/rules/schema_step.hpp"
#include "widen/detail/testing/meaning.hpp"
#include "widen/detail/testing/records.hpp"
#include "widen/retype.hpp"

namespace widen::oracles {
namespace {

using File = RandomExport::File;

std::string cleaned(std::string name) {
  std::ranges::replace(name, ' ', '_');
  return name;
}

/// Gives the scalars of each row by their names. A null is left out, and a rescued text counts as its column's.
std::vector<std::map<std::string, detail::Value>> cells_of(const RecordBatch& batch) {
  std::vector<std::map<std::string, detail::Value>> rows;
  const auto records_in = [](const std::string& lines) {
    Records records;
    return read_records(FileFormat::json, lines, {}, records) ? records.rows : std::vector<detail::Value>();
  };
  for (const detail::Value& row : records_in(to_json_lines(batch))) {
    std::map<std::string, detail::Value>& cells = rows.emplace_back();
    for (const detail::Value& cell : row.parts) {
      if (cell.text.empty()) continue;
      if (cell.name != default_rescue_column) cells[cell.name] = cell;
      for (const detail::Value& rescued : records_in(cell.name == default_rescue_column ? cell.text : "")) {
        for (const detail::Value& value : rescued.parts) cells[cleaned(value.name)] = value;
      }
    }
  }
  return rows;
}

/// A code must stay text, since `3.10` as a number would be `3.1`.
bool is_true_to(const detail::Value& read, const WrittenValue& value, bool is_code) {
  const bool is_number = read.kind == CellKind::json_token;
  if (read.text == value.written && !is_number) return true;
  return value.meant.empty() ? read.text.empty() : !is_code && meaning(read.text) == meaning(value.meant);
}

/// Each row must have its values, by their meaning or as their texts, and every other line must be kept whole.
std::string compare_with_file(const RandomExport& table, const File& file, const RecordBatch& batch) {
  auto rows = cells_of(batch);
  auto row = rows.begin();
  for (const File::Line& line : file.lines) {
    const auto is_line = [&](const Summary::PassedText& passed) { return passed.text == line.text; };
    if (line.row == SIZE_MAX && std::ranges::any_of(batch.summary.passed_texts, is_line)) continue;
    if (row == rows.end()) return "the line " + line.text + " is lost";
    std::map<std::string, detail::Value>& cells = *row++;
    const bool is_kept = cells["_corrupt_record"].text == line.text;
    const bool is_in_doubt = is_kept && !cells.contains(batch.schema->fields[0].name);
    if (is_in_doubt && line.cells != table.columns.size()) continue;
    if (line.row == SIZE_MAX) return "the line " + line.text + " has become a row";
    for (std::size_t column = 0; column < line.cells; ++column) {
      const WrittenValue& value = table.columns[column].values[line.row];
      const detail::Value& read =
          cells[table.has_header ? cleaned(table.columns[column].name) : "_c" + std::to_string(column)];
      if (!is_true_to(read, value, !table.columns[column].name.ends_with("field")))
        return cited(value.written) + " in " + line.text + " is read as " + cited(read.text);
    }
  }
  return row == rows.end() ? "" : "there are too many rows";
}

/// A few rows can fail to prove a separator, or which of them is the header.
bool is_fair_stop(const Error& error) {
  return error.error_class == errors::ambiguous_separator || error.error_class == errors::file_contradicts_feed;
}

/// Safety must not come from giving up: a column of values that stays text needs advice with options.
std::string check_types(const RandomExport& table, const Schema& schema, const std::vector<Advice>& advice) {
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const auto is_spelled = [](const WrittenValue& value) { return value.written != value.meant; };
    const Field& field = schema.fields[column];
    const auto is_about_it = [&](const Advice& one) { return one.path == Path{field.name} && !one.choices.empty(); };
    if (field.type == string && std::ranges::any_of(table.columns[column].values, is_spelled) &&
        std::ranges::none_of(advice, is_about_it))
      return field.name + " stays text without advice";
  }
  return {};
}

std::string read_export(const RandomExport& table, const File& file) {
  const Result<Sniffed> found = sniff<Csv>(file.text);
  if (!found) {
    const bool is_due = file.has_second_table && found.error().error_class == errors::ambiguous_table;
    return is_due || is_fair_stop(found.error()) ? "" : found.error().to_string();
  }
  const Result<Inference> inferred = infer(found->profile, found->options);
  const Result<RecordBatch> batch =
      inferred ? convert<Csv>(file.text, inferred->schema, found->options) : inferred.error();
  if (!batch) return batch.error().to_string();
  if (file.has_second_table) return "a second table goes unnoticed";
  const std::string fault = compare_with_file(table, file, *batch);
  return fault.empty() && batch->summary.malformed == 0 ? check_types(table, inferred->schema, found->advice) : fault;
}

/// Does for files in memory what the loader does for a table.
class FeedInMemory {
 public:
  std::vector<std::pair<const File*, RecordBatch>> loaded;
  std::optional<FeedState> state;

  Status load(const File& file) {
    const auto survey = [&](const Options& options, const ProfileScope& scope) {
      return profile<Csv>(file.text, options, {"day"}, scope);
    };
    WIDEN_ASSIGN(const SchemaDecision step,
                 decide_schema({Options::sniffing(), {}, {}, false, true}, state, {{survey}}));
    WIDEN_ASSIGN(RecordBatch rows, convert<Csv>(file.text, step.evolution.schema, step.options));
    for (auto& [earlier, batch] : std::span(loaded).first(step.proved_columns.empty() ? 0 : loaded.size())) {
      WIDEN_ASSIGN(const Schema schema, retyped_schema(*batch.schema, step.proved_columns, step.options));
      const Summary summary = batch.summary;
      WIDEN_ASSIGN(Retyped done, retype(std::move(batch), schema, step.options,
                                        {"", [](std::string_view) { return FileFormat::csv; }}));
      batch = std::move(done.rows);
      batch.summary = summary;
    }
    if (step.next) state = step.next;
    loaded.emplace_back(&file, std::move(rows));
    return {};
  }
};

/// The dates that all rows prove together must be dates in the end.
std::string compare_dates(const Schema& of_feed, const File& whole) {
  const Result<Sniffed> found = sniff<Csv>(whole.text);
  const Result<Inference> at_once = found ? infer(found->profile, found->options) : found.error();
  for (const Field& field : at_once ? at_once->schema.fields : std::vector<Field>()) {
    const Field* const fed = find_field(of_feed.fields, field.name);
    if (field.type == date && (fed == nullptr || fed->type != date)) return field.name + " never becomes a DATE";
  }
  return {};
}

}  // namespace

std::string check_export(Choices& choices) {
  RandomExport table(choices);
  const File file = table.write(0, table.rows(), false);
  const std::string fault = read_export(table, file);
  return fault.empty() ? "" : fault + "\n" + file.text;
}

std::string check_feed(Choices& choices) {
  RandomExport table(choices);
  std::vector<File> files;
  for (std::size_t first = 0, end = 0; first < table.rows(); first = end) {
    end = std::min(first + 2 + choices.below(4), table.rows());
    if (end + 1 == table.rows()) ++end;
    const auto place = static_cast<std::ptrdiff_t>(choices.below(files.size() + 1));
    files.insert(files.begin() + place, table.write(first, end, true));
  }
  FeedInMemory feed;
  std::string fault;
  for (const File& file : files) {
    const Status loaded = feed.load(file);
    if (!loaded && !is_fair_stop(loaded.error())) fault = loaded.error().to_string();
  }
  for (const auto& [file, batch] : feed.loaded) {
    if (fault.empty()) fault = compare_with_file(table, *file, batch);
  }
  if (fault.empty() && feed.state && feed.loaded.size() == files.size())
    fault = compare_dates(feed.state->schema, table.write(0, table.rows(), true));
  for (const File& file : files) fault += fault.empty() ? "" : "\n== a file:\n" + file.text;
  return fault;
}

}  // namespace widen::oracles
