#include "delta/row_changes.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "delta/file_reader.hpp"
#include "delta/protocol.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

QueryInput RowChanges::placed_rows(const std::string& place_name, const OpenNewRows& new_rows) const {
  Schema schema = old_.schema;
  schema.fields.push_back({place_name, int64});
  const auto open_columns = [this, place_name, new_rows](const Schema& columns) {
    Schema stored = columns;
    const bool has_places = !stored.fields.empty() && stored.fields.back().name == place_name;
    if (has_places) stored.fields.pop_back();
    return Rows{
        columns,
        [this, has_places, new_rows, metadata = narrowed(old_, stored), file = std::size_t{0}, place = std::uint64_t{0},
         next = BatchSource()]() mutable -> Result<std::optional<RecordBatch>> {
          for (; file < files_.size() + (new_rows ? 1 : 0); next = {}, place = std::uint64_t{++file} << row_bits) {
            if (!next) {
              WIDEN_ASSIGN(Rows rows, file < files_.size() ? DataFileReader::open(change_.log, metadata, {files_[file]})
                                                           : new_rows(metadata.schema));
              next = std::move(rows.next);
            }
            Result<std::optional<RecordBatch>> batch = next();
            WIDEN_TRY(batch);
            if (!*batch) continue;
            if (!has_places) return batch;
            Array& places = (*batch)->arrays.children.emplace_back(int64);
            while (places.size() < (*batch)->rows()) places.append_value(place++);
            return batch;
          }
          return std::optional<RecordBatch>();
        }};
  };
  return {schema, {}, size_of(files_), open_columns};
}

bool RowChanges::take_out(std::uint64_t place) {
  std::vector<bool>& rows = taken_out_[place >> row_bits];
  const std::size_t row = place & low_bits(row_bits);
  rows.resize(std::max(rows.size(), row + 1));
  if (rows[row]) return false;
  rows[row] = true;
  return true;
}

std::vector<bool> RowChanges::new_rows_taken_out() const {
  const auto found = taken_out_.find(files_.size());
  return found == taken_out_.end() ? std::vector<bool>() : found->second;
}

Status RowChanges::finish() {
  taken_out_.erase(files_.size());
  if (!taken_out_.empty() && old_.is_on("delta.enableChangeDataFeed"))
    return unsupported_feature(
        "the feature changeDataFeed, for changed rows", false,
        "Change them with another engine, or end the feed. " +
            in_spark("ALTER TABLE delta.`PATH` SET TBLPROPERTIES (delta.enableChangeDataFeed = false)"));
  for (const auto& [file, rows] : taken_out_) WIDEN_TRY(change_.rewrite_without(files_[file], rows));
  return {};
}

}}}  // namespace widen
