#include "read/guessing_pass.hpp"

#include <algorithm>
#include <utility>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Gives about how much memory the rows take, with the list of their rescued values.
std::size_t bytes_of(const RecordBatch& rows) {
  constexpr std::size_t cost_of_an_entry = sizeof(RescuedValue) + 2 * sizeof(std::string);
  std::size_t bytes = rows.arrays.bytes() + 2 * sizeof(Array) * count_fields(rows.schema->fields);
  for (const RescuedValue& value : rows.rescued) bytes += cost_of_an_entry + value.raw.size();
  return bytes;
}

}  // namespace

bool is_costly_to_read(const InputFile& file) { return file.compression != Compression::none || file.read_at; }

void GuessingPass::Output::shift_lines(std::uint64_t lines) {
  data_of(profile).shift_lines(lines);
  if (!pieces) return;
  for (Piece& piece : *pieces) detail::shift_lines(piece.rows.converted.summary, lines);
}

GuessingPass::Sink::Sink(const GuessingPass& pass, std::span<const InputFile> files, std::uint64_t begin,
                         std::uint64_t end)
    : pass_(pass),
      leads_(files.data() == pass.first_file && begin == 0),
      is_costly_(std::any_of(files.begin(), files.end(), is_costly_to_read)),
      output_{.profile = {}, .rows_of_files = {0}},
      pages_(pass.store.pages.lend()),
      converter_(pass.options, files[0].source, pass.scope, settings_for(files, end - begin)) {
  if (pass.store.room > 0 || is_costly_) output_.pieces.emplace();
  if (!output_.pieces) converter_.stop_converting();
}

GuessingConverter::Settings GuessingPass::Sink::settings_for(std::span<const InputFile> files, std::uint64_t bytes) {
  GuessingConverter::Settings settings{
      pass_.lists_rescued_values,
      files.size() == 1 && files[0].compression != Compression::none ? files[0].likely_text_size() : bytes};
  if (const std::size_t fixed = pass_.options.tuning.split_size; fixed != 0) settings.piece_bytes = fixed / 2 + 1;
  pages_->expect(settings.likely_bytes);

  settings.memory = pages_.get();
  settings.is_costly = is_costly_;
  const std::lock_guard lock(pass_.shared.mutex);
  settings.first_guess = pass_.shared.guess;
  return settings;
}

void GuessingPass::Sink::go_on_with(const InputFile& file) {
  converter_.go_on_with(file.source);
  output_.rows_of_files.push_back(0);
}

Status GuessingPass::Sink::consume(const Batch& batch) {
  if (pass_.shared.is_in_vain) converter_.stop_converting();
  WIDEN_TRY(converter_.consume(batch));
  output_.rows_of_files.back() += batch.rows();
  if (leads_ && converter_.guess() != output_.guess) {
    if (!output_.guess && converter_.guess()->needs_another_pass) pass_.shared.is_in_vain = true;
    const std::lock_guard lock(pass_.shared.mutex);
    pass_.shared.guess = output_.guess = converter_.guess();
  }
  keep_pieces();
  return {};
}

void GuessingPass::Sink::keep_pieces() {
  bool is_out_of_room = false;
  for (GuessedRows& rows : converter_.take_rows()) {
    if (!output_.pieces) return;
    Piece& piece = output_.pieces->emplace_back(Piece{std::move(rows)});
    Array& values = piece.rows.converted.arrays;
    if (!piece.rows.guess) continue;
    const bool has_room = pass_.store.room > 0;
    // Where the disk fails or is short of room, the rest of the input is read a second time instead.
    const Result<std::uint64_t> offset =
        has_room || !is_costly_ ? Result<std::uint64_t>(Error()) : pass_.store.spill.write(values);
    if (offset) {
      piece.spilled_at = *offset;
      values = values.without_rows();
    } else {
      pass_.store.room -= static_cast<std::int64_t>(bytes_of(piece.rows.converted));
      is_out_of_room = is_out_of_room || !has_room;
    }
  }
  if (is_out_of_room) converter_.stop_converting();
}

GuessingPass::Output GuessingPass::Sink::take() {
  output_.profile = converter_.finish();
  output_.guess = converter_.guess();
  keep_pieces();
  return std::move(output_);
}

std::unique_ptr<GuessingPass::Sink> GuessingPass::start(std::span<const InputFile> files, std::uint64_t begin,
                                                        std::uint64_t end) const {
  return std::make_unique<Sink>(*this, files, begin, end);
}

}}}  // namespace widen
