#include "read/reader.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "read/settling.hpp"
#include "read/text_rows.hpp"
#include "read/typed_files.hpp"
#include "widen/detail/convert/late_rescue.hpp"
#include "widen/detail/infer/evolution_modes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Reader::State {
  explicit State(ReadRequest request) : set(std::move(request)) {}

  Status start(Schema settled) {
    ReadRequest& request = set.request;
    data = std::move(settled);
    // Without a profile pass nobody knows whether an undecided column stays empty.
    for (Field& field : data.fields) {
      if (!detail::needs_profile_pass(request.options)) field.metadata.erase(detail::undecided_key);
    }
    rows = detail::row_schema(data, request.options);
    for (std::size_t i = 0; i < rows.fields.size() && request.limits.text_test_for; ++i) {
      const Field& field = rows.fields[i];
      const bool is_text =
          (field.type == string || field.type == binary) && field.name != detail::rescue_column(request.options);
      detail::TextTest test = is_text ? request.limits.text_test_for(field) : nullptr;
      if (test) text_tests.emplace_back(i, std::move(test));
    }
    if (text) text->start(data);
    if (!text) typed.emplace(set, data);
    return request.columns.empty() ? Status() : choose_columns();
  }

  Status choose_columns() {
    const Options& options = set.request.options;
    const auto choose = [this](const Field* field) {
      const auto position = static_cast<std::size_t>(field - rows.fields.data());
      if (std::count(positions.begin(), positions.end(), position) == 0) positions.push_back(position);
    };
    for (const std::string& name : set.request.columns) {
      const Field* const field = detail::find_field(rows.fields, name);
      if (field == nullptr) return no_such_column(name);
      choose(field);
    }
    for (const Field& field : rows.fields) {
      if (detail::is_corrupt_record_column(field, options) || field.name == detail::rescue_column(options))
        choose(&field);
    }
    Schema fewer;
    for (const std::size_t position : positions) fewer.fields.push_back(rows.fields[position]);
    chosen = std::make_shared<const Schema>(rows = std::move(fewer));
    return {};
  }

  Error no_such_column(const std::string& name) const {
    std::vector<std::string> names;
    names.reserve(rows.fields.size());
    for (const Field& field : rows.fields) names.push_back(field.name);
    return detail::usage_error(errors::unresolved_column_with_suggestion, "There is no column " + detail::cited(name),
                               "Did you mean " + detail::cited(detail::nearest(name, names)) + "?");
  }

  Result<std::optional<RecordBatch>> next() {
    WIDEN_ASSIGN(std::optional<detail::FileRows> more, text ? text->next() : next_typed());
    if (!more) return std::optional<RecordBatch>();
    const auto source_of = [&more](std::size_t row) -> const Source& { return more->source_of(row); };
    for (const auto& [column, test] : text_tests)
      detail::rescue_texts(more->batch, column, test, set.request.options, source_of, set.request.lists_rescued_values);
    if (chosen) {
      std::vector<detail::Array> all = std::exchange(more->batch.arrays.children, {});
      for (const std::size_t position : positions) more->batch.arrays.children.push_back(std::move(all[position]));
      more->batch.schema = chosen;
    }
    return std::optional(std::move(more->batch));
  }

  Result<std::optional<detail::FileRows>> next_typed() {
    WIDEN_ASSIGN(std::optional<RecordBatch> batch, typed->next());
    return batch ? std::optional(detail::FileRows{*std::move(batch), &typed->current_file()}) : std::nullopt;
  }

  detail::FileSet set;
  Schema data;
  Schema rows;
  std::shared_ptr<const Schema> chosen;  ///< This is set if the request names columns.
  std::vector<std::size_t> positions;    ///< This tells where those stand among all.
  Summary summary;
  std::function<void(const detail::PassedText&)> on_passed_text;
  std::vector<std::pair<std::size_t, detail::TextTest>> text_tests;  ///< They are kept by column.
  std::optional<detail::TextRows> text;
  std::optional<detail::TypedScan> typed;
};

Result<Reader> Reader::open(ReadRequest request) { return detail::open_reader(std::move(request), std::nullopt); }

const Schema& Reader::schema() const { return state_->rows; }

std::uint64_t Reader::files() const { return state_->set.inputs.files.size(); }

const Summary& Reader::summary() const { return state_->summary; }

Recipe Reader::recipe() const { return detail::recipe_for_same_files(state_->set.request.options); }

std::vector<Source> Reader::sources() const { return detail::sources_of(state_->set.chosen()); }

const Schema& Reader::settled() const { return state_->data; }

FileFormat Reader::format() const { return state_->set.inputs.format; }

Result<std::optional<RecordBatch>> Reader::next() {
  while (true) {
    Result<std::optional<RecordBatch>> batch = state_->next();
    if (batch && !*batch) WIDEN_TRY(state_->set.check_unchanged());
    if (!batch || !*batch) return batch;
    state_->summary.merge((*batch)->summary);
    state_->set.notify((*batch)->summary.notices);
    for (const detail::PassedText& passed : (*batch)->summary.passed_texts) {
      if (state_->on_passed_text) state_->on_passed_text(passed);
    }
    if ((*batch)->rows() != 0) return batch;
  }
}

Reader::Reader(Reader&& other) noexcept = default;

Reader& Reader::operator=(Reader&& other) noexcept = default;

Reader::~Reader() = default;

Reader::Reader(std::unique_ptr<State> state) : state_(std::move(state)) {}

namespace detail {

Result<Reader> open_reader(ReadRequest request, std::optional<InputFiles> files, const Schema& table,
                           const Schema* settled, std::function<void(const PassedText&)> on_passed_text) {
  WIDEN_TRY(take_defaults(request));
  request.options.only_columns = request.columns;
  auto state = std::make_unique<Reader::State>(std::move(request));
  WIDEN_TRY(state->set.open(std::move(files)));
  if (!is_typed(state->set.inputs.format)) state->text.emplace(state->set);
  const FileSurvey survey = [&text = state->text](std::span<const InputFile> some, const Options& options,
                                                  const ProfileScope& scope) {
    return text->survey(some, options, scope);
  };
  WIDEN_ASSIGN(Schema schema,
               settled == nullptr ? settle_schema(state->set, table, survey) : resume_schema(state->set, *settled));
  WIDEN_TRY(state->start(std::move(schema)));
  state->on_passed_text = std::move(on_passed_text);
  return Reader(std::move(state));
}

ReadRequest for_schema_only(ReadRequest request) {
  adapter_options(request.options).files.max_buffered_bytes = 0;
  return request;
}

}  // namespace detail

void export_stream(Reader reader, ArrowArrayStream* out) {
  const auto shared = std::make_shared<Reader>(std::move(reader));
  export_stream(
      shared->schema(), [shared] { return shared->next(); }, out);
}

}}  // namespace widen
