// Ties a row of the table of options to its field.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Reads and prints the values of a type. The adapters give their own types one each.
template <class T>
struct OptionText {
  static Expectation read(std::string_view text, T& value) { return read_value(text, value); }
  static std::string print(const T& value) { return text_of_value(value); }
};

template <class T>
struct OptionText<std::optional<T>> {
  static Expectation read(std::string_view text, std::optional<T>& value) {
    return OptionText<T>::read(text, value.emplace());
  }
  static std::optional<std::string> print(const std::optional<T>& value) {
    return value ? std::optional(OptionText<T>::print(*value)) : std::nullopt;
  }
};

/// The option stays as it was unless the text is taken.
template <class T>
Expectation set_from_text(Option<T>& option, std::string_view text, Origin origin) {
  T value{};
  Expectation expected = OptionText<T>::read(text, value);
  if (expected.empty()) option.set(std::move(value), origin);
  return expected;
}

template <class T>
OptionState state_of(const Option<T>& option) {
  return {OptionText<T>::print(option.get()), option.is_chosen()};
}

template <auto Member>
Expectation set_member(Options& options, std::string_view text, Origin origin) {
  return set_from_text(options.*Member, text, origin);
}

template <auto Member>
OptionState look_at_member(const Options& options) {
  return state_of(options.*Member);
}

template <auto Member>
constexpr OptionField member(unsigned traits = 0) {
  return {set_member<Member>, look_at_member<Member>, traits};
}

/// The text of such an option may have `\t` and its like, and must not be empty.
template <auto Member>
constexpr OptionField delimiter() {
  const auto set = [](Options& options, std::string_view text, Origin origin) {
    return text.empty() ? Expectation("at least one character")
                        : set_member<Member>(options, unescape_controls(text), origin);
  };
  return {set, look_at_member<Member>};
}

inline std::string preset_name(Preset preset) {
  constexpr std::array names{"databricks", "auto", "sniff"};
  return names[static_cast<std::size_t>(preset)];
}

inline Expectation take_preset(Options& options, std::string_view text, Origin /*origin*/) {
  for (const Preset preset : {Preset::databricks, Preset::automatic, Preset::sniff}) {
    if (!equal_ignoring_case(text, preset_name(preset))) continue;
    options.apply(preset);
    return {};
  }
  return "sniff, auto or databricks";
}

inline Expectation needs_brackets(Options& /*options*/, std::string_view /*text*/, Origin /*origin*/) {
  return "to be set by sniffing";
}

inline Expectation needs_a_column(Options& /*options*/, std::string_view /*text*/, Origin /*origin*/) {
  return "the input's name in brackets, as in rename[old]=new";
}

}}}  // namespace widen
