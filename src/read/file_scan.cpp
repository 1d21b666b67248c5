#include "read/file_scan.hpp"
#include "io/file_encoding.hpp"
#include "widen/detail/formats/sheet_parser.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

bool is_one_place(const Bookmark& a, const Bookmark& b) {
  return a.position.offset == b.position.offset && a.state == b.state;
}

Status FileScan::open(const Bookmark* from, std::uint64_t stop) {
  tokenizer_->stop_at(stop);
  if (from == nullptr) {
    Result<TextInput> input = open_text(file_, format_of(settings_.parser->syntax), settings_.options,
                                        settings_.bytes_read, settings_.has_spare_threads);
    WIDEN_TRY(in_file(file_.source.name, input));
    input_ = *std::move(input);
    return {};
  }
  WIDEN_ASSIGN(ByteStream bytes, file_bytes(file_, offset_ = from->position.offset, settings_.bytes_read));
  input_ = {std::move(bytes), true};
  tokenizer_->start_at(from->position);
  tokenizer_->resume(from->state);
  return {};
}

Status FileScan::step() {
  WIDEN_TRY(settings_.check_stop());
  return in_file(file_.source.name, with_remedy_for_one_file(advance(), file_.source.name));
}

std::size_t FileScan::guess_record(std::string_view text, std::string_view first_record) const {
  return tokenizer_->guess_record(text, first_record);
}

std::unique_ptr<FileTokenizer> FileScan::tokenizer_for(const InputFile& file, const ScanSettings& settings,
                                                       BatchHandler sink) {
  const Options& given = settings.options;
  if (given.encoding.empty() && given.file_encodings.empty() && !given.late_values && !file.is_workbook)
    return settings.parser->make(given, std::move(sink));
  Options own = given;
  own.encoding.clear();
  own.file_encodings.clear();
  own.file_order = file.source.order;
  if (file.is_workbook)
    return file_parser<SheetParser>()->make(with_dialect_of_sheets(std::move(own)), std::move(sink));
  return settings.parser->make(own, std::move(sink));
}

Status FileScan::advance() {
  WIDEN_ASSIGN(const std::size_t size, is_read_ ? 0 : input_.read(tokenizer_->prepare()));
  offset_ += size;
  is_read_ = size == 0;
  WIDEN_TRY(is_read_ ? tokenizer_->finish_one() : tokenizer_->commit(size));
  is_done_ = tokenizer_->has_ended();
  if (tokenizer_->stopped()) stop_ = {tokenizer_->position(), tokenizer_->state()};
  return {};
}

RecordGuesser::RecordGuesser(const InputFile& file, const ScanSettings& settings)
    : file_(file), head_(file, {settings.parser, settings.options}, [](const Batch&) { return Status(); }) {
  // Any error is met again by the scan of the first split.
  Status status = head_.open(nullptr, 0);
  while (status && head_.is_plain() && !head_.is_done()) status = head_.step();
  if (head_.stop()) first_record_ = read(head_.stop()->position.offset, 256);
}

std::uint64_t RecordGuesser::record_size() const {
  const std::uint64_t first = head_.stop()->position.offset;
  const std::optional<Bookmark> second = guess(first + 1);
  return second ? second->position.offset - first : reach;
}

std::optional<Bookmark> RecordGuesser::guess(std::uint64_t offset) const {
  const std::size_t found = head_.guess_record(read(offset - 1, reach), first_record_);
  if (found == std::string_view::npos) return std::nullopt;
  return Bookmark{{offset - 1 + found, 1, offset - 1 + found}, head_.stop()->state};
}

std::string RecordGuesser::read(std::uint64_t offset, std::size_t size) const {
  std::string text(size, '\0');
  const Result<ByteStream> bytes = file_bytes(file_, offset, nullptr);
  const Result<std::size_t> filled = bytes ? (*bytes)(text) : 0;
  text.resize(filled ? *filled : 0);
  return text;
}

}}}  // namespace widen
