// The steps of sniffing, in their order: dialect, table, header, values and names.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "widen/detail/sniff/dialect.hpp"
#include "widen/detail/sniff/files.hpp"
#include "widen/detail/sniff/names.hpp"
#include "widen/detail/sniff/table.hpp"
#include "widen/detail/sniff/values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds what one look at the evidence has found.
struct Findings {
  std::vector<Advice> advice;
  std::optional<Reading> to_try{};  ///< If this is set, its advice is the only one.
};

inline std::optional<Reading> reading_of_records(const ProfileData& data, const Options& options, bool is_new_feed) {
  std::optional<Reading> reading = dialect_step(data.layout, options);
  return reading ? reading : table_step(data.layout, options, is_new_feed);
}

/// A step that proves another dialect, table or header ends the look, since that changes the evidence of the later
/// ones. `known` has the hints already.
inline Result<Findings> run_steps(const ProfileData& data, const Options& options, const Schema& known,
                                  bool is_new_feed) {
  WIDEN_ASSIGN(const std::vector<Hint> hints, parse_hints(options.schema_hints));
  std::vector<Advice> advice;

  if (std::optional<Reading> records = reading_of_records(data, options, is_new_feed)) {
    advice.push_back(records->advice);
    if (records->advice.is_proved) return Findings{std::move(advice), std::move(records)};
  }
  if (data.layout.has(Sign::lines_above) && !options.sniff && !options.skip_rows.is_chosen())
    return Findings{{Advice{{}, "other lines stand above the table", {{{"skipRows", "auto"}}}, true}}};
  advise_lines(data, options, advice);

  if (std::optional<Advice> header = advise_header(data, known, options, is_new_feed)) {
    if (header->is_proved) return Findings{{*std::move(header)}};
    advice.push_back(*std::move(header));
  }

  const SeenColumns columns(data.root, known, options, hints);
  advise_values(columns.scalars, options, data, advice);

  advise_renames(data.root, known, options, advice);
  if (options.sniff) advise_missing_columns(data.root, known, options, advice);
  if (options.infer_column_types && data.root.cells != 0) advise_unused_options(columns, options, advice);
  return Findings{std::move(advice)};
}

}}}  // namespace widen
