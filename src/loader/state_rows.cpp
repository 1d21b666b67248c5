#include "loader/state_rows.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "loader/file_state.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

std::string_view state_name(Ingestion state) {
  switch (state) {
    case Ingestion::processing:
      return "PROCESSING";
    case Ingestion::ingested:
      return "INGESTED";
    case Ingestion::skipped_corrupted:
      return "SKIPPED_CORRUPTED";
    case Ingestion::skipped_missing:
      return "SKIPPED_MISSING";
    case Ingestion::excluded:
      return "EXCLUDED";
    case Ingestion::failed:
      return "FAILED";
    case Ingestion::skipped_link:
      return "SKIPPED_LINK";
    default:
      return "";
  }
}

void append_state_row(const FileRecord& record, bool has_reasons, Array& rows) {
  auto column = rows.children.begin();
  const auto text = [&](std::string_view value) { (column++)->append_text(spell_out(value, false), !value.empty()); };
  const auto number = [&](std::int64_t value) { (column++)->append_value(value); };
  const auto time = [&](std::int64_t micros) { micros == 0 ? (column++)->append_nulls(1) : number(micros); };
  text(record.file.path);
  number(static_cast<std::int64_t>(record.file.size));
  number(record.file.modified_micros);
  time(record.discovery_micros);
  time(record.commit_micros);
  time(record.archive_micros);
  text("0");
  time(record.processed_micros);
  text(state_name(is_held(record) ? Ingestion::failed : record.state));
  const CleanSource mode = is_being_cleaned(record) ? CleanSource::off : record.archive_mode;
  text(mode == CleanSource::off ? "" : mode == CleanSource::move ? "MOVE" : "DELETE");
  text(mode == CleanSource::move ? record.move_location : "");
  text("");
  if (has_reasons) text(record.failure);
  if (column != rows.children.end()) text(record.passed_over);
  rows.validity.append(1, 1);
}

}  // namespace

Rows state_rows_of(std::shared_ptr<FileState> state, bool has_reasons, bool has_passed_texts) {
  Schema schema{{{"path", string},
                 {"size", int64},
                 {"create_time", timestamp},
                 {"discovery_time", timestamp},
                 {"commit_time", timestamp},
                 {"archive_time", timestamp},
                 {"source_id", string},
                 {"processed_time", timestamp},
                 {"ingestion_state", string},
                 {"archive_mode", string},
                 {"move_location", string},
                 {"flow_name", string}}};
  if (has_reasons) schema.fields.push_back({"reason", string});
  if (has_passed_texts) schema.fields.push_back({"passed_over", string});
  return {schema,
          [schema, has_reasons, kept = std::move(state),
           cursor = std::make_shared<std::string>()]() -> Result<std::optional<RecordBatch>> {
            Array rows(TypeId::structure, schema.fields);
            while (rows.size() == 0) {
              WIDEN_ASSIGN(const std::vector<FileRecord> page, next_page(*kept, *cursor));
              if (page.empty()) return std::optional<RecordBatch>();
              for (const FileRecord& record : page) {
                if (!is_of_earlier_delivery(record)) append_state_row(record, has_reasons, rows);
              }
            }
            return rows_of(schema, std::move(rows)).next();
          }};
}

Result<Rows> state_rows_with_reasons(std::shared_ptr<FileState> state) {
  bool has_reasons = false;
  bool has_passed_texts = false;
  WIDEN_TRY(for_each_record(*state, [&](const FileRecord& record) {
    has_reasons = has_reasons || is_held(record);
    has_passed_texts = has_passed_texts || !record.passed_over.empty();
    return Status();
  }));
  return state_rows_of(std::move(state), has_reasons, has_passed_texts);
}

}}}  // namespace widen
