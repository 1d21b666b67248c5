// Gathers the evidence of one path, a strip of cells at a time. A lane passes the cells that show nothing new, and only
// the rest are classified.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "widen/detail/infer/profile_data.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/values/marker_lane.hpp"
#include "widen/detail/values/strip_reading.hpp"
#include "widen/detail/values/study_lanes.hpp"
#include "widen/detail/values/text_lane.hpp"
#include "widen/source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells how many of a path's scalars the profile needs. Once the need is met the column is settled, and the rest of
/// its cells are only counted.
enum class Need : std::uint8_t {
  first_value,  ///< The first, for its place. The column's type does not depend on its values.
  type,         ///< All, until they have made the column a STRING, which no later value can undo.
  widening,     ///< All, since any could widen a known column, or call for a further option.
  advice,       ///< All, until the column is a STRING that no option could give another type.
  everything,   ///< All, with the count of the texts.
};

/// The type that a mix of scalar kinds other than numbers has in a first inference.
constexpr Scalar type_of_mix(Kinds kinds) {
  const auto only = [kinds](Kinds allowed) { return (kinds & ~allowed) == 0; };
  if (only(bits_of(Kind::boolean))) return boolean;
  if (only(bits_of(Kind::date))) return date;
  if (only(bits_of(Kind::date, Kind::local_time))) return timestamp_ntz;
  return only(bits_of(Kind::placed_time, Kind::zoned_time)) ? timestamp : string;
}

/// Holds what all the paths of one input share.
struct ProfilerContext {
  const Options& options;
  Source source;
  Classifier classifier;
  std::string scratch{};
  bool studies_texts = false;
  TextStudy study{};
  LongReading long_numbers{};

  Place place(const Batch& batch, const Cell& cell, std::string_view value) const {
    constexpr std::size_t kept = 64;
    return {source.order, source.name, batch.window.start.offset + batch.offset_of(cell),
            batch.window.line_at(batch.offset_of(cell)), std::string(utf8_prefix(value, kept))};
  }
};

class ColumnProfiler final : public StripObserver {
 public:
  /// `own` has the options that name the column, if any do.
  ColumnProfiler(Node& node, Need need, ProfilerContext& context, const Recipe* own = nullptr)
      : node_(node),
        context_(context),
        own_classifier_(own == nullptr ? nullptr : std::make_unique<Classifier>(context.options, own)),
        classifier_(own == nullptr ? context.classifier : *own_classifier_),
        need_(need),
        has_text_lane_(allows_text_lane(context.options, classifier_)) {
    // The general path must see the first negative number, since brackets beside it are no minus.
    if (is_studied()) numbers_.minus = '\xFE';
  }

  /// Tells whether values of these kinds have no type but STRING in common.
  static bool is_mixed(Kinds scalars) { return (scalars & ~number_kinds) != 0 && type_of_mix(scalars) == string; }

  /// Makes the column one of text that no option could type.
  void take_as_text(const Batch& batch, const Cell& cell) {
    record({Kind::text, batch.syntax()}, [&] { return context_.place(batch, cell, batch.raw(cell)); });
    node_.clues.give_up();
    settled_ = is_settled();
  }

  /// Takes a text that is in no batch.
  void recall(const std::string& text, Syntax syntax, const Place& place) {
    const CellKind kind = syntax == Syntax::json ? CellKind::json_string : CellKind::text;
    TextStudy::Found unused;
    learn(
        classifier_.token(text, kind, syntax), [&] { return place; }, unused);
  }

  void observe_strip(const Batch& batch, const Column& column, std::size_t first, std::size_t size,
                     StripReading& reading) override {
    reading.lane = Lane::none;
    observe(batch, column, first, first + size, &reading);
  }

  bool count_scalars(const Batch& batch, std::size_t size, std::uint64_t empty) override {
    if (!settled_ || classifier_.has_null_values(batch.syntax())) return false;
    node_.cells += size;
    if (empty != 0) node_.nulls += static_cast<std::uint64_t>(std::popcount(empty));
    return true;
  }

  /// Takes the cells from `first` up to `size`. If they are one strip, `reading` may ask for their values.
  void observe(const Batch& batch, const Column& column, std::size_t first, std::size_t size,
               StripReading* reading = nullptr) {
    const Ranges ranges = BatchInternals::ranges(batch, column);
    const bool has_lanes = classifier_.allows_lanes(batch);
    if (!std::exchange(has_null_markers_, true))
      add_null_markers(numbers_, classifier_, batch.syntax(), context_.options);
    node_.cells += size - first;
    for (std::size_t at = first; at < size; at += strip_size) {
      const Strip strip{batch, column, ranges.from(at), at, std::min(strip_size, size - at), reading};
      numbers_.marked = 0;
      const StripVerdict verdict = has_lanes ? screen(strip) : StripVerdict{low_bits(strip.size)};
      if (verdict.empty != 0) {
        const std::uint64_t texts = markers_are_texts_ ? numbers_.marked : 0;
        node_.nulls += static_cast<std::uint64_t>(std::popcount(verdict.empty)) - texts;
        node_.texts += texts;
      }
      for (std::uint64_t left = has_lanes ? count_known_texts(strip, verdict.rejected) : verdict.rejected; left != 0;) {
        const Cell cell = column[at + lowest_bit(left)];
        left &= left - 1;
        const bool learned = has_lanes ? learn_or_count(batch, cell) : learn(batch, cell);
        if (!learned) continue;
        repeats_ = {};  // They may count otherwise from now on.
        // What was learned may let the lane pass the rest of the strip. That pays only if many cells are left.
        if (!has_lanes || std::popcount(left) < 8) continue;
        const StripVerdict again = screen(strip);
        left &= again.rejected | again.empty;
      }
      known_forms_.take_noted();
    }
    if (has(bits_of(Kind::object))) {
      std::uint64_t objects = 0;
      for (std::size_t i = first; i < size; ++i) objects += column[i].is_object() ? 1U : 0U;
      node_.objects += objects;
    }
  }

  /// Returns whether the value showed something new. `place` is asked only then. `found` gets what a study of a text
  /// has found.
  template <class MakePlace>
  bool learn(const Token& token, MakePlace place, TextStudy::Found& found) {
    if (token.is_null) {
      ++node_.nulls;
      return false;
    }
    if (settled_) return false;
    if (need_ == Need::widening && has(bits_of(Kind::text)) && classifier_.is_word(token.text)) {
      if (context_.studies_texts) study(token);
      return false;  // The lanes must not learn such a word, since they would count it.
    }
    const Shape shape = classifier_.classify(token);
    if (shape.kind == Kind::blank) {
      ++node_.blanks;
      return false;
    }
    const std::size_t odd_before = node_.odd.places.size();
    if (shape.kind == Kind::text) found = note_text(token, place);
    bool learned = node_.odd.places.size() != odd_before || (shape.is(number_kinds) && note_minus(token));
    if (shape.is_short_fraction()) {
      Shape digits_alone = shape;
      Shape scale_alone = shape;
      digits_alone.scale = digits_alone.needed_scale = scale_alone.digits = 0;
      learned = record(digits_alone, place) || learned;
      learned = record(scale_alone, place) || learned;
    } else {
      learned = record(shape, place) || learned;
    }
    settled_ = is_settled();
    return learned || settled_;
  }

 private:
  struct Strip {
    const Batch& batch;
    const Column& column;
    Ranges ranges;
    std::size_t first;
    std::size_t size;
    StripReading* reading;
  };

  struct Repeat {
    std::uint64_t key = 0;  ///< The bytes, size and kind of a cell.
    std::uint64_t* counter = nullptr;
  };

  /// A count of digits that two integer types share: 127 is a TINYINT and 128 is not, though both have three.
  struct Border {
    int digits;
    Range lower;
    std::int64_t most;
    std::int64_t next_digit;
  };
  static constexpr std::array<Border, 3> borders{{{3, Range::int8, INT8_MAX, 1000},
                                                  {5, Range::int16, INT16_MAX, 100'000},
                                                  {10, Range::int32, INT32_MAX, 10'000'000'000}}};

  bool has(Kinds kinds) const { return (kinds_ & kinds) != 0; }

  bool is_settled() const {
    const Kinds scalars = kinds_ & ~nested_kinds;
    if (need_ != Need::type && need_ != Need::advice) return need_ == Need::first_value;
    if (need_ == Need::type) return is_mixed(scalars);
    // A hint gives even a mixed column a type, and what is advised for it must not depend on the order of its values.
    return node_.clues.is_hopeless ||
           (context_.options.schema_hints.empty() && is_mixed(scalars & ~bits_of(Kind::text)));
  }

  bool is_studied() const { return context_.studies_texts && need_ != Need::first_value; }

  TextStudy::Found study(const Token& token) {
    const TextStudy::Found found = context_.study.add(token, node_.clues);
    if (found.is_news) node_.witnesses.add(token.text);
    return found;
  }

  template <class MakePlace>
  TextStudy::Found note_text(const Token& token, MakePlace place) {
    ++node_.texts;
    if (!is_studied()) node_.clues.give_up();
    if (node_.clues.is_hopeless) return {};
    const TextStudy::Found found = study(token);
    // A known column keeps its type, so one stray text does not spoil the evidence of the others.
    if (found.has_clue || need_ == Need::widening) return found;
    const Place odd = place();
    if (node_.odd.places.empty()) node_.odd.first = odd;
    node_.odd.places.emplace_back(odd.order, odd.offset);
    if (node_.odd.is_full()) node_.clues.give_up();
    return found;
  }

  /// Gives true if this is the column's first number with a hyphen before its digits.
  bool note_minus(const Token& token) {
    if (numbers_.minus == '-') return false;
    const std::string_view front = token.text.substr(0, token.text.find_first_of("0123456789"));
    if (front.find('-') == std::string_view::npos || front.size() == token.text.size()) return false;
    numbers_.minus = '-';
    if (node_.clues.is_hopeless) return true;
    node_.clues.numbers |= bits_of(NumberClue::hyphen);
    node_.witnesses.add(token.text);
    return true;
  }

  bool learn(const Batch& batch, const Cell& cell) {
    if (cell.is_nested()) {
      return record({cell.is_object() ? Kind::object : Kind::array, batch.syntax()},
                    [&] { return context_.place(batch, cell, batch.raw(cell)); });
    }
    const Token token = classifier_.token(batch.text_of(cell, context_.scratch), cell.kind, batch.syntax());
    const bool first_quotes = cell.kind == CellKind::csv_quoted && numbers_.quote == '\0' && has(number_kinds);
    if (first_quotes) numbers_.quote = context_.options.quote;
    const auto place = [&] { return context_.place(batch, cell, token.text); };
    TextStudy::Found found;
    const bool learned = learn(token, place, found);
    teach_study_lanes(found, batch, cell);
    return (found.is_marker && teach_marker(token)) || learned || first_quotes;
  }

  /// Lets the number kernel count a text that may be a null marker. It keeps one count, so a column that has markers in
  /// its options does without. Gives true if the kernel has learned the text.
  bool teach_marker(const Token& token) {
    if (need_ == Need::widening || (numbers_.marker_count != 0 && !markers_are_texts_)) return false;
    markers_are_texts_ = true;
    return add_marker(numbers_, token.text, token.syntax, context_.options);
  }

  /// Does what `learn` does. A short cell that has shown nothing new, such as `N/A`, is only counted when it comes
  /// again.
  WIDEN_INLINE bool learn_or_count(const Batch& batch, const Cell& cell) {
    const std::uint64_t size = cell.end - cell.begin;
    if (size == 0 || size >= 8) return learn(batch, cell);
    const std::uint64_t key = load<std::uint64_t>(batch.raw(cell).data()) << (64 - 8 * size) | size << 4U |
                              static_cast<std::uint64_t>(cell.kind);
    Repeat& repeat = repeats_[key * 0x9E3779B97F4A7C15U >> 61U];
    if (repeat.key == key) {
      if (repeat.counter != nullptr) ++*repeat.counter;
      return false;
    }
    const std::array before{node_.nulls, node_.blanks, node_.texts};
    if (learn(batch, cell)) return true;
    repeat = {key, node_.nulls != before[0]    ? &node_.nulls
                   : node_.blanks != before[1] ? &node_.blanks
                   : node_.texts != before[2]  ? &node_.texts
                                               : nullptr};
    return false;
  }

  template <class MakePlace>
  bool record(const Shape& shape, MakePlace place) {
    if (!shape.is(number_kinds) && has(bits_of(shape.kind))) return false;
    const std::uint64_t key = shape.key();
    const auto known = node_.position_of(shape);
    const bool is_new = known == node_.facts.end() || known->shape.key() != key || known->shape.rank() < shape.rank();
    if (!is_new) return false;
    node_.add({shape, place()});
    kinds_ |= bits_of(shape.kind);
    admit(shape);
    return true;
  }

  /// Lets the number kernel pass later values of this shape.
  void admit(const Shape& shape) {
    if (shape.is(number_kinds)) numbers_.point = classifier_.point(shape.syntax);
    if (shape.kind == Kind::integer && shape.digits <= double_digits) {
      numbers_.whole_digits |= 1U << shape.digits;
      for (const Border& border : borders) {
        if (border.digits != shape.digits) continue;
        open_borders_ =
            (open_borders_ & ~(1U << shape.digits)) | (shape.range == border.lower ? 1U << shape.digits : 0);
      }
    } else if (shape.is_short_fraction() && shape.scale == 0) {
      numbers_.fraction_digits |= 1U << shape.digits;
    } else if (shape.is_short_fraction()) {
      const std::uint32_t bit = 1U << shape.scale;
      numbers_.scales |= bit;
      numbers_.zeros[shape.scale] = static_cast<std::uint8_t>(shape.scale - shape.needed_scale);
      numbers_.padded_scales = (numbers_.padded_scales & ~bit) | (shape.scale == shape.needed_scale ? 0 : bit);
    }
  }

  StripVerdict screen(const Strip& strip) {
    const Syntax syntax = strip.batch.syntax();
    const char quote = classifier_.quote(syntax);
    if (settled_) return screen_settled(strip);
    const Lane lane = lane_for(kinds_, classifier_);
    StripReading* const reading = strip.reading;
    if (reading != nullptr) {
      reading->lane = lane;
      reading->classifier = &classifier_;
      reading->kinds = kinds_ & temporal_kinds;
    }
    if (lane == Lane::numbers) return screen_numbers(strip);
    if (lane != Lane::none) {
      const Kernels& kernels = *strip.batch.window.kernels;
      std::int64_t* const values = reading == nullptr ? nullptr : reading->numbers.digits.data();
      std::uint64_t truths = 0;
      const StripVerdict verdict =
          lane == Lane::booleans
              ? screen_booleans(strip.ranges, strip.size, syntax == Syntax::csv ? quote : '\0', truths)
          : lane == Lane::iso_date_times
              ? date_times_.screen(kernels, strip.ranges, strip.size, quote, kinds_ & temporal_kinds, values)
              : screen_patterns(kernels, classifier_, date_times_, strip.ranges, strip.size, quote,
                                kinds_ & temporal_kinds, values);
      if (reading != nullptr) std::tie(reading->verdict, reading->truths) = std::tie(verdict, truths);
      return verdict;
    }
    if (kinds_ != bits_of(Kind::text) && syntax != Syntax::csv) return screen_by_kind(strip, 0);
    const std::uint64_t empty = find_empty(strip.ranges, strip.size).empty;
    return {low_bits(strip.size) & ~empty, empty};
  }

  /// Counts the texts among `cells` that show nothing new, and returns the others.
  std::uint64_t count_known_texts(const Strip& strip, std::uint64_t cells) {
    if (cells == 0 || settled_ || !has(bits_of(Kind::text))) return cells;
    if (node_.clues.is_hopeless) return has_text_lane_ ? count_plain_texts(strip, cells) : cells;
    if (!study_lanes_) return cells;
    const std::uint64_t known =
        study_lanes_->find(strip.batch, classifier_, strip.ranges, strip.size, cells, node_.clues);
    node_.texts += static_cast<std::uint64_t>(std::popcount(known));
    return cells & ~known;
  }

  /// Call it after the general path has judged the cell. An option could make one text of a spelling a value, and not
  /// the next.
  WIDEN_INLINE void teach_study_lanes(const TextStudy::Found& found, const Batch& batch, const Cell& cell) {
    if ((found.patterns == nullptr && !found.is_number) || !classifier_.has_plain_words()) return;
    if (!study_lanes_) study_lanes_ = std::make_unique<StudyLanes>();
    study_lanes_->learn(found, batch, cell);
  }

  /// Once the column has had a text that no option could type, a further one changes only the count. Returns those of
  /// `cells` that the general path must still judge.
  WIDEN_NOINLINE std::uint64_t count_plain_texts(const Strip& strip, std::uint64_t cells) {
    std::uint64_t texts = 0;
    for (std::uint64_t left = cells; left != 0; left &= left - 1) {
      const std::size_t i = lowest_bit(left);
      const bool is_text = is_plain_text(strip.batch, strip.column[strip.first + i], context_.options);
      cells ^= std::uint64_t{is_text} << i;
      texts += is_text ? 1 : 0;
    }
    node_.texts += texts;
    return cells;
  }

  /// This is the lane of a settled column. It passes every scalar, since only its nulls and its nested values are still
  /// counted.
  StripVerdict screen_settled(const Strip& strip) const {
    const Syntax syntax = strip.batch.syntax();
    const bool has_markers = classifier_.has_null_values(syntax);
    StripVerdict verdict =
        syntax == Syntax::csv ? find_empty(strip.ranges, strip.size)
        : syntax == Syntax::xml
            ? screen_by_kind(strip, bits_of(CellKind::text))
            : screen_by_kind(strip, bits_of(CellKind::json_string, CellKind::json_escaped, CellKind::json_token));
    if (has_markers) verdict.rejected |= classifier_.possible_nulls(strip.ranges, strip.size, syntax) & ~verdict.empty;
    return verdict;
  }

  StripVerdict screen_by_kind(const Strip& strip, std::uint32_t passing) const {
    if (has(bits_of(Kind::object))) passing |= bits_of(CellKind::object, CellKind::xml_mixed);
    if (has(bits_of(Kind::array))) passing |= bits_of(CellKind::array);
    StripVerdict verdict;
    std::uint32_t kinds = 0;
    for (std::size_t i = strip.size; i-- > 0;) {
      const Cell cell = strip.column[strip.first + i];
      verdict.empty = 2 * verdict.empty + (cell.begin == cell.end ? 1 : 0);
      kinds |= bits_of(cell.kind);
    }
    for (std::size_t i = 0; (kinds & ~(passing | bits_of(CellKind::null))) != 0 && i < strip.size; ++i) {
      verdict.rejected |= std::uint64_t{(bits_of(strip.column[strip.first + i].kind) & passing) == 0} << i;
    }
    verdict.rejected &= ~verdict.empty;
    return verdict;
  }

  StripVerdict screen_numbers(const Strip& strip) {
    StripReading* const reading = strip.reading;
    const bool has_short_numbers = !long_numbers_.takes_all();
    const StripVerdict verdict = has_short_numbers ? screen_short_numbers(strip) : StripVerdict{low_bits(strip.size)};
    LongReading& long_ones = reading != nullptr ? reading->long_numbers : context_.long_numbers;
    long_ones.cells = 0;
    if (reading != nullptr) {
      reading->verdict = verdict;
      reading->screen = &numbers_;
      reading->has_short_numbers = has_short_numbers;
    }
    if (verdict.rejected == 0) return verdict;
    long_numbers_.read(*strip.batch.window.kernels, strip.ranges, numbers_, verdict.rejected, true, long_ones);
    return long_numbers_.pass(strip.ranges, long_ones, verdict, [this](std::size_t, const LongNumber& number) {
      return (numbers_.minus == '-' || !number.negative) && known_forms_.has(number);
    });
  }

  StripVerdict screen_short_numbers(const Strip& strip) {
    const auto kernel = strip.batch.window.kernels->screen_numbers;
    StripNumbers* const wanted = strip.reading == nullptr ? nullptr : &strip.reading->numbers;
    if (open_borders_ == 0) return kernel(strip.ranges, strip.size, numbers_, wanted);
    // Seconds since 1970 have ten digits and still fit INT, so here the digit count is not enough.
    StripNumbers own;
    StripNumbers& read = wanted == nullptr ? own : *wanted;
    StripVerdict verdict = kernel(strip.ranges, strip.size, numbers_, &read);
    for (const Border& border : borders) {
      for (std::size_t i = 0; (open_borders_ >> border.digits & 1U) != 0 && i < strip.size; ++i) {
        const std::int64_t reach = read.digits[i] ^ (read.digits[i] >> 63);
        verdict.rejected |= std::uint64_t{reach > border.most && reach < border.next_digit && read.scales[i] == 0} << i;
      }
    }
    verdict.rejected &= ~verdict.empty;
    return verdict;
  }

  Node& node_;
  ProfilerContext& context_;
  std::unique_ptr<Classifier> own_classifier_;
  Classifier& classifier_;
  Need need_;
  bool has_text_lane_;
  bool settled_ = false;
  bool has_null_markers_ = false;   ///< The number screen has got those of the options.
  bool markers_are_texts_ = false;  ///< The screen's markers are not yet nulls, and only may become so.
  Kinds kinds_ = 0;
  NumberScreen numbers_;
  DateTimeLane date_times_;
  std::uint32_t open_borders_ = 0;  ///< Bit d: the integers of d digits so far fit the smaller of their two types.
  LongNumberLane long_numbers_;
  KnownForms known_forms_;
  std::array<Repeat, 8> repeats_{};
  std::unique_ptr<StudyLanes> study_lanes_;
};

}}}  // namespace widen
