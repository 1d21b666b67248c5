#include "io/read_ahead.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

#include "io/out_of_memory.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

class ReadAhead {
 public:
  explicit ReadAhead(ByteStream source) : source_(std::move(source)), thread_([this] { fill_blocks(); }) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;

  ~ReadAhead() {
    change([this] { is_closing_ = true; });
    thread_.join();
  }

  Result<std::size_t> read(std::span<char> space) {
    if (rest_.empty()) {
      if (std::exchange(has_block_, false)) change([this] { ++emptied_; });
      std::unique_lock lock(mutex_);
      has_changed_.wait(lock, [this] { return emptied_ != filled_ || has_ended_; });
      if (emptied_ == filled_) return end_ ? Result<std::size_t>(0) : end_.error();
      const Buffer<char>& block = blocks_[emptied_ % blocks_.size()];
      rest_ = {block.data(), block.size()};
      has_block_ = true;
    }
    const std::size_t size = rest_.copy(space.data(), space.size());
    rest_.remove_prefix(size);
    return size;
  }

 private:
  static constexpr std::size_t block_bytes = std::size_t{256} << 10U;

  template <class Change>
  void change(Change make) {
    {
      const std::lock_guard lock(mutex_);
      make();
    }
    has_changed_.notify_one();
  }

  /// A block that is left with room is the last.
  Status fill(Buffer<char>& block) const {
    block.clear();
    block.reserve(block_bytes);
    for (std::size_t got = 1; got != 0 && block.size() < block_bytes; block.advance(got)) {
      WIDEN_ASSIGN(const std::size_t size, source_({block.end(), block_bytes - block.size()}));
      got = size;
    }
    return {};
  }

  void fill_blocks() {
    while (!has_ended_) {
      {
        std::unique_lock lock(mutex_);
        has_changed_.wait(lock, [this] { return filled_ - emptied_ < blocks_.size() || is_closing_; });
        if (is_closing_) return;
      }
      Buffer<char>& block = blocks_[filled_ % blocks_.size()];
      Status status = unless_out_of_memory([&] { return fill(block); });
      change([&] {
        filled_ += block.empty() ? 0U : 1U;
        has_ended_ = !status || block.size() < block_bytes;
        end_ = std::move(status);
      });
    }
  }

  ByteStream source_;
  std::array<Buffer<char>, 4> blocks_;

  // Only the reader uses these.
  std::string_view rest_;
  bool has_block_ = false;

  std::mutex mutex_;
  std::condition_variable has_changed_;
  std::size_t filled_ = 0;
  std::size_t emptied_ = 0;
  bool has_ended_ = false;
  bool is_closing_ = false;
  Status end_;
  std::thread thread_;  ///< It comes last, so that it starts when all else is there.
};

}  // namespace

ByteStream read_ahead(ByteStream source) {
  return [ahead = std::make_shared<ReadAhead>(std::move(source))](std::span<char> space) { return ahead->read(space); };
}

}}}  // namespace widen
