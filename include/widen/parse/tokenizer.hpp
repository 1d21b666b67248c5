// Turns chunks of input, cut at any byte, into batches for a sink. The format only ever sees checked windows.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "widen/batch.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// A sink takes each batch, which holds only during the call.
template <class S>
concept Sink = requires(S& sink, const Batch& batch) {
  { sink.consume(batch) } -> std::same_as<Status>;
};

/// A format adds the whole records of `batch.window` to the batch. In the last window it must use every byte, or fail.
template <class F>
concept Format = std::constructible_from<F, const Options&> && requires(F& format, Batch& batch) {
  { F::syntax } -> std::convertible_to<Syntax>;
  { format.parse(batch) } -> std::same_as<Result<Parsed>>;
};

/// The files of such a format can be shared among threads. Its `State`, which has `==`, is all that it must know to go
/// on between two records. `parse` leaves the records from `Window::stop` on. `guess_record` gives the likely start of
/// the first record after the first byte of some text from the middle of a file, or npos. A wrong guess only costs
/// time.
template <class F>
concept SplittableFormat = Format<F> && requires(F& format, const typename F::State& state, std::string_view text) {
  { format.state() == state } -> std::convertible_to<bool>;
  format.resume(state);
  { format.guess_record(text, text) } -> std::convertible_to<std::size_t>;
};

/// Holds all of a Tokenizer that depends on neither its format nor its sink. After an error, every call gives that
/// error.
class AnyTokenizer {
 public:
  AnyTokenizer(const AnyTokenizer&) = delete;
  AnyTokenizer& operator=(const AnyTokenizer&) = delete;
  virtual ~AnyTokenizer();

  /// Takes the next bytes of the input. The sink gets a batch whenever a window is full.
  Status feed(std::string_view chunk);

  /// Ends the input, and gives the sink all that is left.
  Status finish() {
    finished_ = true;
    return run(SIZE_MAX);
  }

  /// Does what `finish` does, but gives the sink only one batch, so that its rows can be taken in between. Call it
  /// until `has_ended`.
  Status finish_one() {
    finished_ = true;
    return run(1);
  }
  bool has_ended() const { return ended_ || stopped_; }

  /// Gives space to read into without a copy. Fill some of it, and then `commit` as much.
  std::span<char> prepare();
  Status commit(std::size_t size);

  /// Begins in the middle of a file. The format must be given its state there too.
  void start_at(detail::Position position) {
    position_ = position;
    at_start_ = false;
  }

  /// Leaves the records that start at or after `offset`.
  void stop_at(std::uint64_t offset) { stop_ = offset; }
  bool stopped() const { return stopped_; }

  /// Gives the place of the first byte that is in no batch yet.
  detail::Position position() const { return position_; }

 protected:
  AnyTokenizer(const Options& options, Syntax syntax);
  const Options& options() const { return options_; }

 private:
  /// Bytes kept past a window, so that a whole UTF-8 sequence at its end can be told from a broken one.
  static constexpr std::size_t lookahead = 4;

  virtual Result<Parsed> parse(Batch& batch) = 0;
  virtual Status consume(const Batch& batch) = 0;

  std::size_t pending() const { return buffer_.size() - begin_; }
  std::string_view pending_text() const { return {buffer_.data() + begin_, pending()}; }
  static std::size_t first_window(const detail::Tuning& tuning);
  Status run(std::size_t most_steps);
  Status read_start();
  Status step();
  Status double_window(bool broken);

  Options options_;  ///< A copy, since the caller's may be a temporary. The format and the batch refer to it.
  Batch batch_;
  Status status_;
  detail::Buffer<char> buffer_;
  std::size_t begin_ = detail::padding;
  std::size_t checked_ = 0;  ///< Pending bytes known to be UTF-8.
  std::size_t largest_window_;
  std::size_t usual_window_;
  std::size_t wanted_;
  detail::Position position_;
  std::uint64_t stop_ = UINT64_MAX;
  bool at_start_ = true;
  bool finished_ = false;
  bool stopped_ = false;
  bool ended_ = false;
};

/// Hands the records that the format F finds to a sink, which must outlive it.
template <Format F, Sink S>
class Tokenizer : public AnyTokenizer {
 public:
  Tokenizer(const Options& given, S& sink) : AnyTokenizer(given, F::syntax), sink_(sink), format_(options()) {}

  F& format() { return format_; }

 private:
  Result<Parsed> parse(Batch& batch) override { return format_.parse(batch); }
  Status consume(const Batch& batch) override { return sink_.consume(batch); }

  S& sink_;
  F format_;
};

namespace detail {

/// Runs a whole input through a sink.
template <Format F, Sink S>
Status tokenize(std::string_view bytes, const Options& options, S& sink) {
  Tokenizer<F, S> tokenizer(options, sink);
  WIDEN_TRY(tokenizer.feed(bytes));
  return tokenizer.finish();
}

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/tokenizer-inl.hpp"
#endif
