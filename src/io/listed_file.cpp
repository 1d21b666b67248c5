#include "io/listed_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "io/storage.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

ListedFile::ListedFile(const std::string& path, const struct stat& facts)
    : identity_(facts.st_dev, facts.st_ino), size_(facts.st_size), modified_(time_of_content(facts)) {
  // Only a file that was written to lately is likely to grow, and so worth a read.
  if (now_micros() / 1'000'000 - modified_.tv_sec > std::chrono::seconds(std::chrono::hours(1)).count()) return;
  if (const Result<Descriptor> file = Descriptor::open(path, O_RDONLY | O_NONBLOCK)) ending_ = ending_of(*file);
}

Status ListedFile::check(const Descriptor& file) const {
  struct stat facts {};
  if (::fstat(file.number(), &facts) != 0) return io_error("read it", "");
  const timespec now = time_of_content(facts);
  const bool is_untouched =
      facts.st_size == size_ && now.tv_sec == modified_.tv_sec && now.tv_nsec == modified_.tv_nsec;
  const auto has_more_lines = [&] {
    return std::pair(facts.st_dev, facts.st_ino) == identity_ && facts.st_size > size_ && !ending_.empty() &&
           is_line_end(ending_.back()) && ending_of(file) == ending_;
  };
  // Size and time are enough for an untouched file: some network file systems number their files anew.
  if (is_untouched || has_more_lines()) return {};
  return input_error(errors::file_changed, "The file changed while it was read", "Run again when it is complete");
}

std::string ListedFile::ending_of(const Descriptor& file) const {
  std::string bytes(static_cast<std::size_t>(std::min<off_t>(size_, 256)), '\0');
  const Result<std::size_t> got = file.read(bytes, static_cast<std::uint64_t>(size_) - bytes.size());
  return got && *got == bytes.size() ? bytes : "";
}

}}}  // namespace widen
