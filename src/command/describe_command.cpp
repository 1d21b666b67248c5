// The first look at files or at a table.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "command/report.hpp"
#include "command/request.hpp"
#include "delta/table.hpp"
#include "widen/adapters/delta.hpp"
#include "widen/adapters/reader.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen::tools {

namespace {

/// Lays the rows of `describe` out for people.
class FirstLook {
 public:
  explicit FirstLook(const RecordBatch& rows) : rows_(rows) {}

  std::uint64_t rows() const { return column("nulls").at<std::uint64_t>(0) + column("values").at<std::uint64_t>(0); }

  /// Gives a table of texts with these columns.
  Rows table_of(const std::vector<std::string>& names) const {
    Schema schema;
    for (const std::string& name : names) schema.fields.push_back({name, name == "nulls" ? int64 : string});
    Array table(TypeId::structure, schema.fields);
    table.validity.append_ones(rows_.rows());
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == "nulls") table.children[i] = column("nulls").copy();
      for (std::size_t row = table.children[i].size(); row < rows_.rows(); ++row)
        table.children[i].append_text(cell(names[i], row));
    }
    return detail::rows_of(schema, std::move(table));
  }

 private:
  const Array& column(const std::string& name) const {
    const std::vector<Field>& fields = rows_.schema->fields;
    return rows_.arrays.children[static_cast<std::size_t>(find_field(fields, name) - fields.data())];
  }

  std::string cell(const std::string& name, std::size_t row) const {
    const Array& values = column(name);
    if (!values.validity[row]) return "";
    const bool is_exact = column("exact").truths[row];
    if (name == "distinct") return (is_exact ? "" : "~") + std::to_string(values.at<std::int64_t>(row));
    if (name == "mean") return mean_text(values.at<double>(row));
    if (name == "histogram") return bars(values, row);
    return name == "commonest" ? commonest(values, row, is_exact) : std::string(values.text(row));
  }

  static std::string mean_text(double mean) {
    const bool is_large = std::abs(mean) >= 1e6;
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), is_large ? std::round(mean) : mean,
                                       std::chars_format::general, is_large ? 15 : 6)
                             .ptr};
  }

  /// A bar without any value is a space, so that one with a single value still shows.
  static std::string bars(const Array& lists, std::size_t row) {
    constexpr std::array<const char*, 9> heights{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::vector<std::uint64_t> counts;
    for (std::size_t i = lists.offset(row); i < lists.offset(row + 1); ++i)
      counts.push_back(lists.children[0].at<std::uint64_t>(i));
    std::string text;
    for (const std::uint64_t count : counts) text += heights[count == 0 ? 0 : 1 + 7 * count / std::ranges::max(counts)];
    return text;
  }

  static std::string commonest(const Array& lists, std::size_t row, bool is_exact) {
    constexpr std::size_t most_shown = 3;
    constexpr std::size_t longest = 24;
    const std::vector<Array>& items = lists.children[0].children;
    std::vector<std::string> parts;
    for (std::size_t i = lists.offset(row); i < lists.offset(row + 1) && parts.size() < most_shown; ++i) {
      const std::string_view value = items[0].text(i);
      parts.push_back(std::string(utf8_prefix(value, longest)) + (value.size() > longest ? "… (" : " (") +
                      std::to_string(items[1].at<std::int64_t>(i)) + (is_exact ? ")" : "+)"));
    }
    return join_text(parts, ", ");
  }

  const RecordBatch& rows_;
};

Status print_description(RecordBatch rows, const Arguments& arguments, const Options& options) {
  if (arguments.to != "table") return print_rows(widen::rows_of(std::move(rows)), arguments, options);
  constexpr std::size_t room_for_all = 130;
  const FirstLook look(rows);
  std::vector<std::string> names{"column", "type", "nulls", "distinct", "min", "max", "mean"};
  if (width_of_tables() < room_for_all) {
    WIDEN_TRY(print_rows(look.table_of(names), arguments, options));
    WIDEN_TRY(print("\n"));
    names.resize(1);
  }
  names.insert(names.end(), {"histogram", "commonest"});
  return print_rows(look.table_of(names), arguments, options);
}

}  // namespace

Status run_describe(const Arguments& arguments, Report& report) {
  WIDEN_TRY(check_row_format(arguments.to));
  WIDEN_ASSIGN(const ReadRequest request, make_request(arguments, Options::usual(Preset::databricks),
                                                       {"Reading", "Files", "Stores", "Output"}, report));
  WIDEN_ASSIGN(std::optional<DeltaTable> table,
               request.paths.size() == 1 ? table_at(request.paths[0], request) : std::optional<DeltaTable>());
  std::optional<Reader> reader;
  if (!table) {
    WIDEN_ASSIGN(Reader opened, Reader::open(request));
    reader = std::move(opened);
  }
  WIDEN_ASSIGN(const Rows rows, table ? table->scan() : Rows{reader->schema(), [&] { return reader->next(); }});
  Result<RecordBatch> description = describe(rows, arguments.threads);
  report.bar.stop();
  report.flush_advice();
  WIDEN_TRY(description);
  if (reader) report.set_outcome(reader->schema(), reader->files(), reader->summary(), true);
  if (table && description->rows() != 0) report.say(counted(FirstLook(*description).rows(), "row"));
  return print_description(*std::move(description), arguments, request.options);
}

}  // namespace widen::tools
