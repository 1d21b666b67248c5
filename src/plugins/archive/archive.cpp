// Archives, bzip2 and xz, through libarchive. Link widen::archive.
#include "widen/adapters/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "io/decoders.hpp"
#include "io/libraries.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/escape.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

/// libarchive spells names in the locale of the thread, and gives none for a name that this lacks the letters for.
class InUtf8 {
 public:
  InUtf8() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = ::uselocale(utf8);
  }
  InUtf8(const InUtf8&) = delete;
  InUtf8& operator=(const InUtf8&) = delete;
  ~InUtf8() { ::uselocale(before_); }

 private:
  locale_t before_;
};

class Unpacker final : public Archive {
 public:
  Unpacker(BytesFrom from, std::optional<std::uint64_t> size) : from_(std::move(from)), size_(size) {}

  Status open_archive() {
    if (!archive_) return cannot_unpack(nullptr);
    if (!size_) WIDEN_TRY(check(archive_read_support_format_tar(archive_.get())));
    if (size_) {
      WIDEN_TRY(check(archive_read_support_format_zip_seekable(archive_.get())));
      WIDEN_TRY(check(archive_read_support_format_7zip(archive_.get())));
      WIDEN_TRY(check(archive_read_set_seek_callback(archive_.get(), seek)));
    }
    if (archive_read_open2(archive_.get(), this, nullptr, supply, size_ ? skip : nullptr, nullptr) == ARCHIVE_OK)
      return {};
    WIDEN_TRY(source_status_);
    return cannot_unpack("it is cut short, or no archive");
  }

  /// A compressed stream is an archive of one file to the library.
  Status open_stream(Compression compression) {
    if (!archive_) return cannot_unpack(nullptr);
    WIDEN_TRY(check(archive_read_support_format_raw(archive_.get())));
    WIDEN_TRY(check(archive_read_support_format_empty(archive_.get())));
    // A warning says that the library would run another program for it.
    WIDEN_TRY(check(compression == Compression::xz ? archive_read_support_filter_xz(archive_.get())
                                                   : archive_read_support_filter_bzip2(archive_.get())));
    WIDEN_TRY(check(archive_read_open(archive_.get(), this, nullptr, supply, nullptr)));
    archive_entry* entry = nullptr;
    const int code = archive_read_next_header(archive_.get(), &entry);
    if (code != ARCHIVE_EOF) WIDEN_TRY(check(code));
    // Bytes that no filter knows would pass as they are.
    if (archive_filter_count(archive_.get()) < 2)
      return cannot_unpack(
          ("it is not " + std::string(compression_names[static_cast<std::size_t>(compression)])).c_str());
    has_ended_ = code == ARCHIVE_EOF;
    return has_ended_ ? check_all_used() : Status();
  }

  Result<std::size_t> read_stream(std::span<char> space) {
    WIDEN_ASSIGN(const std::size_t size, has_ended_ ? 0 : read(space));
    if (size == 0 && !std::exchange(has_ended_, true)) WIDEN_TRY(check_all_used());
    return size;
  }

  Result<std::optional<ArchiveMember>> next() override {
    const InUtf8 locale;
    while (true) {
      archive_entry* entry = nullptr;
      const int code = archive_read_next_header(archive_.get(), &entry);
      if (code == ARCHIVE_EOF) {
        if (!size_) WIDEN_TRY(check_end_of_tar());
        return std::optional<ArchiveMember>();
      }
      if (code != ARCHIVE_WARN) WIDEN_TRY(check(code));  // A name that is not UTF-8 is a warning.
      if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) continue;
      if (archive_entry_is_encrypted(entry) != 0)
        return input_error(errors::not_text, "The archive is encrypted", "Unpack it with its password");
      const char* const path = archive_entry_pathname(entry);
      return std::optional(
          ArchiveMember{path == nullptr ? "unnamed" : path,
                        static_cast<std::uint64_t>(std::max<la_int64_t>(archive_entry_size(entry), 0))});
    }
  }

  Result<std::size_t> read(std::span<char> space) override {
    const la_ssize_t size = archive_read_data(archive_.get(), space.data(), space.size());
    if (size < 0) return failure();
    return static_cast<std::size_t>(size);
  }

 private:
  /// The library ends quietly where the next stream of a bzip2 file does not begin as one should.
  Status check_all_used() {
    const auto used = static_cast<std::uint64_t>(archive_filter_bytes(archive_.get(), -1));
    const void* ignored = nullptr;
    if (offset_ == used) supply(nullptr, this, &ignored);
    WIDEN_TRY(source_status_);
    return offset_ == used ? Status() : cannot_unpack("it is cut short or damaged behind a whole stream");
  }

  /// It also ends quietly where a tar archive is cut between two members. A compression around it has its checksum at
  /// the very end.
  Status check_end_of_tar() {
    const bool has_end_mark = archive_filter_bytes(archive_.get(), 0) > archive_read_header_position(archive_.get());
    for (const void* ignored = nullptr; supply(nullptr, this, &ignored) > 0;) continue;
    WIDEN_TRY(source_status_);
    return has_end_mark ? Status() : cannot_unpack("the archive is cut short");
  }

  Result<std::size_t> read_packed() {
    if (!packed_) {
      WIDEN_ASSIGN(ByteStream packed, from_(offset_));
      packed_ = std::move(packed);
    }
    return packed_(chunk_);
  }

  static la_ssize_t supply(archive* /*asking*/, void* self, const void** bytes) {
    auto& unpacker = *static_cast<Unpacker*>(self);
    const Result<std::size_t> size = unpacker.read_packed();
    if (!size) unpacker.source_status_ = size.error();
    if (size) unpacker.offset_ += *size;
    *bytes = unpacker.chunk_.data();
    return size ? static_cast<la_ssize_t>(*size) : ARCHIVE_FATAL;
  }

  static la_int64_t seek(archive* /*asking*/, void* self, la_int64_t distance, int whence) {
    auto& unpacker = *static_cast<Unpacker*>(self);
    const std::uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? unpacker.offset_ : *unpacker.size_;
    const std::uint64_t wanted = base + static_cast<std::uint64_t>(distance);
    if (wanted > *unpacker.size_) return ARCHIVE_FATAL;
    if (std::exchange(unpacker.offset_, wanted) != wanted) unpacker.packed_ = nullptr;
    return static_cast<la_int64_t>(wanted);
  }

  static la_int64_t skip(archive* asking, void* self, la_int64_t distance) {
    return seek(asking, self, distance, SEEK_CUR) < 0 ? 0 : distance;
  }

  Error failure() const {
    if (!source_status_) return source_status_.error();
    const char* const problem = archive_error_string(archive_.get());
    return cannot_unpack(problem == nullptr ? "it is cut short or damaged" : printable(trim(problem)).c_str());
  }

  Status check(int code) const { return code == ARCHIVE_OK ? Status() : failure(); }

  BytesFrom from_;
  std::optional<std::uint64_t> size_;
  ByteStream packed_;  ///< This stands at `offset_`, if it is set.
  std::uint64_t offset_ = 0;
  Status source_status_;
  std::vector<char> chunk_ = std::vector<char>(std::size_t{64} << 10U);
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
  bool has_ended_ = false;
};

}}  // namespace detail

void add_archive(Libraries& libraries) {
  using namespace detail;
  calls_of(libraries).unpack = [](ByteStream packed, Compression compression) -> Result<ByteStream> {
    const auto unpacker = std::make_shared<Unpacker>(
        [packed = std::move(packed)](std::uint64_t) mutable { return std::move(packed); }, std::nullopt);
    WIDEN_TRY(unpacker->open_stream(compression));
    return ByteStream([unpacker](std::span<char> space) { return unpacker->read_stream(space); });
  };
  calls_of(libraries).open_archive = [](BytesFrom from,
                                        std::optional<std::uint64_t> size) -> Result<std::shared_ptr<Archive>> {
    const auto unpacker = std::make_shared<Unpacker>(std::move(from), size);
    WIDEN_TRY(unpacker->open_archive());
    return std::shared_ptr<Archive>(unpacker);
  };
}

}}  // namespace widen
