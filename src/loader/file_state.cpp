#include "loader/file_state.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace widen { inline namespace WIDEN_NAMESPACE {

Result<std::vector<FileRecord>> FileState::uncleaned(const detail::CommitOrder& after, std::size_t most) {
  std::vector<FileRecord> found;
  WIDEN_TRY(detail::for_each_record(*this, [&](const FileRecord& record) {
    if (record.state == Ingestion::ingested && record.archive_micros == 0 && detail::commit_order(record) > after)
      found.push_back(record);
    return Status();
  }));
  std::stable_sort(found.begin(), found.end(),
                   [](const FileRecord& a, const FileRecord& b) { return a.commit_micros < b.commit_micros; });
  found.resize(std::min(most, found.size()));
  return found;
}

Status FileState::erase(std::span<const std::string> /*paths*/) {
  return detail::usage_error(errors::unsupported_feature, "This state cannot forget a file", "");
}

namespace detail {

Result<std::vector<FileRecord>> next_page(FileState& state, std::string& cursor) {
  Result<std::vector<FileRecord>> page = state.from(cursor, records_per_page);
  if (page && !page->empty()) cursor = page->back().file.path + '\0';
  return page;
}

Result<std::optional<FileRecord>> record_of(FileState& state, const std::string& path) {
  WIDEN_ASSIGN(std::vector<FileRecord> page, state.from(path, 1));
  if (page.empty() || page.front().file.path != path) return std::optional<FileRecord>();
  return std::optional(std::move(page.front()));
}

CommitOrder commit_order(const FileRecord& record) { return {record.commit_micros, record.file.path}; }

bool is_held(const FileRecord& record) { return record.state == Ingestion::failed || !record.failure.empty(); }

bool is_being_cleaned(const FileRecord& record) {
  return record.archive_mode != CleanSource::off && record.archive_micros == 0;
}

bool is_of_earlier_delivery(const FileRecord& record) { return record.move_location == record.file.path; }

}  // namespace detail

}}  // namespace widen
