// bzip2, xz and zip, through libarchive. Link widen::archive.

#include <archive.h>
#include <archive_entry.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/decoders.hpp"
#include "io/libraries.hpp"
#include "widen/adapters/archive.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

/// The one file in an archive or a compressed stream.
class Unpacker {
 public:
  Status open(ByteStream packed, Compression compression) {
    packed_ = std::move(packed);
    WIDEN_TRY(support(compression));
    WIDEN_TRY(check(archive_read_open(archive_.get(), this, nullptr, supply, nullptr)));
    WIDEN_ASSIGN(const bool has_file, find_file());
    if (!has_file && compression == Compression::zip) return cannot_unpack("the archive holds no file");
    // Bytes that no filter knows would pass as they are.
    if (compression != Compression::zip && archive_filter_count(archive_.get()) < 2)
      return cannot_unpack(
          ("it is not " + std::string(compression_names[static_cast<std::size_t>(compression)])).c_str());
    has_ended_ = !has_file;
    is_zip_ = compression == Compression::zip;
    return has_ended_ ? check_all_used() : Status();
  }

  const std::string& name() const { return name_; }

  Result<std::size_t> read(std::span<char> space) {
    if (has_ended_) return 0;
    const la_ssize_t size = archive_read_data(archive_.get(), space.data(), space.size());
    if (size < 0) return failure();
    if (size != 0) return static_cast<std::size_t>(size);
    has_ended_ = true;
    const std::string first = name_;
    WIDEN_ASSIGN(const bool has_another, find_file());
    if (!has_another) {
      WIDEN_TRY(check_all_used());
      return 0;
    }
    return input_error(errors::not_text,
                       "The archive holds more than one file: " + cited(first) + " and " + cited(name_), "Unpack it");
  }

 private:
  Status support(Compression compression) {
    if (!archive_) return cannot_unpack(nullptr);
    if (compression == Compression::zip) return check(archive_read_support_format_zip_streamable(archive_.get()));
    WIDEN_TRY(check(archive_read_support_format_raw(archive_.get())));
    WIDEN_TRY(check(archive_read_support_format_empty(archive_.get())));
    // A warning says that the library would run another program for it.
    return check(compression == Compression::xz ? archive_read_support_filter_xz(archive_.get())
                                                : archive_read_support_filter_bzip2(archive_.get()));
  }

  /// Passes over folders, and the hidden files that macOS adds.
  Result<bool> find_file() {
    while (true) {
      archive_entry* entry = nullptr;
      const int code = archive_read_next_header(archive_.get(), &entry);
      if (code == ARCHIVE_EOF) return false;
      if (code != ARCHIVE_WARN) WIDEN_TRY(check(code));  // A name that the locale cannot spell is a warning.
      const char* const path = archive_entry_pathname(entry);
      name_ = path == nullptr ? "" : path;
      const bool is_hidden = name_.starts_with("__MACOSX/") || name_.ends_with(".DS_Store");
      if (archive_entry_filetype(entry) != AE_IFDIR && !is_hidden) return true;
    }
  }

  /// The library ends quietly where the next stream of a bzip2 file does not begin as one should, and where a zip
  /// archive is cut between two members. So a stream must have used all bytes, and an archive must end with its
  /// directory.
  Status check_all_used() {
    const auto used = static_cast<std::uint64_t>(archive_filter_bytes(archive_.get(), -1));
    const void* ignored = nullptr;
    while ((is_zip_ || supplied_ == used) && supply(nullptr, this, &ignored) > 0) continue;
    WIDEN_TRY(source_status_);
    if (is_zip_ ? tail_.find("PK\x05\x06") != std::string::npos : supplied_ == used) return {};
    return cannot_unpack(is_zip_ ? "the archive is cut short" : "it is cut short or damaged behind a whole stream");
  }

  static la_ssize_t supply(archive* /*asking*/, void* self, const void** bytes) {
    auto& unpacker = *static_cast<Unpacker*>(self);
    const Result<std::size_t> size = unpacker.packed_(unpacker.chunk_);
    if (!size) unpacker.source_status_ = size.error();
    if (size) unpacker.note_supplied(*size);
    *bytes = unpacker.chunk_.data();
    return size ? static_cast<la_ssize_t>(*size) : ARCHIVE_FATAL;
  }

  void note_supplied(std::size_t size) {
    // The end of a zip archive's directory has 22 bytes, and a comment of up to 65535 may follow.
    constexpr std::size_t longest_end = 22 + 65535;
    supplied_ += size;
    tail_.append(chunk_.data(), size);
    if (tail_.size() > 4 * longest_end) tail_.erase(0, tail_.size() - longest_end);
  }

  Error failure() const {
    if (!source_status_) return source_status_.error();
    const char* const problem = archive_error_string(archive_.get());
    return cannot_unpack(problem == nullptr ? "it is cut short or damaged" : std::string(trim(problem)).c_str());
  }

  Status check(int code) const { return code == ARCHIVE_OK ? Status() : failure(); }

  ByteStream packed_;
  Status source_status_;
  std::vector<char> chunk_ = std::vector<char>(std::size_t{64} << 10U);
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
  std::string name_;
  std::uint64_t supplied_ = 0;
  std::string tail_;  ///< The last bytes that were supplied.
  bool is_zip_ = false;
  bool has_ended_ = false;
};

}  // namespace

}  // namespace detail

void add_archive(Libraries& libraries) {
  using namespace detail;
  calls_of(libraries).unpack = [](ByteStream packed, Compression compression) -> Result<ByteStream> {
    const auto unpacker = std::make_shared<Unpacker>();
    WIDEN_TRY(unpacker->open(std::move(packed), compression));
    return ByteStream([unpacker](std::span<char> space) { return unpacker->read(space); });
  };
  calls_of(libraries).zipped_name = [](const std::string& path) -> Result<std::string> {
    WIDEN_ASSIGN(const Descriptor file, Descriptor::open(path));
    Unpacker unpacker;
    WIDEN_TRY(unpacker.open([&](std::span<char> space) { return file.read(space); }, Compression::zip));
    return unpacker.name();
  };
}

}}  // namespace widen
