// The tables of Spark's functions. A form is one way to call a function: its names, its signature, and how it is
// computed.
//
// A signature lists the types of the parameters, and behind `->` that of the result, as in `string, int, string? ->
// string`.
// `?` marks a parameter that may be left out, and `...` any number of them. An argument is cast as Spark casts it,
// unless `!` allows only a narrower integer, or for a common type only the tightest. Beside the types of tables there
// are these words:
//
//   any, array, map   any such value
//   number            a number in its own type; a STRING becomes a DOUBLE
//   seconds           a DECIMAL(16,6)
//   same, alike       all of these get their common type; for `alike` a STRING does not count as a number or a date
//   item              it gets one type with the items of the first argument
//   first, item       as a result: the type of the first argument, or of its items
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "translator/translator.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

/// Holds a call whose arguments fit the signature, and have been cast to it.
struct Call {
  Translator& translator;
  const std::string& name;
  Terms arguments;
  Type result;  ///< It is VOID if the signature leaves it to the rule.

  const Type& type(std::size_t at) const { return arguments[at].type; }
  Term mismatch() const { return translator.mismatch(name, arguments); }
  Term spelled(std::string_view pattern, const Type& type, std::string_view between = ", ") const {
    return translator.spelled(pattern, arguments, type, between);
  }
  Term computed(Kernel kernel, const Type& type, Nulls nulls = Nulls::give_null) const {
    return translator.computed(name, kernel, arguments, type, nulls);
  }
};

/// This is for a function whose result or whose SQL depends on the types of its arguments.
using Rule = Term (*)(Call&);

struct Form {
  /// The pattern is that of `Translator::spelled`.
  Form(std::string_view all_names, std::string_view types, const char* pattern)
      : names(all_names), signature(types), sql(pattern) {}
  Form(std::string_view all_names, std::string_view types, Rule given)
      : names(all_names), signature(types), rule(given) {}
  Form(std::string_view all_names, std::string_view types, Kernel given, Nulls on_nulls = Nulls::give_null)
      : names(all_names), signature(types), kernel(given), nulls(on_nulls) {}

  /// A lambda may give anything that makes an Outcome.
  template <std::invocable<const Row&> Lambda>
  requires std::is_empty_v<Lambda> Form(std::string_view all_names, std::string_view types, Lambda /*stateless*/,
                                        Nulls on_nulls = Nulls::give_null)
      : Form(
            all_names, types, +[](const Row& row) -> Outcome { return Lambda()(row); }, on_nulls) {}

  std::string_view names;  ///< Spaces stand between them.
  std::string_view signature;
  std::string_view sql{};
  Rule rule = nullptr;
  Kernel kernel = nullptr;
  Nulls nulls = Nulls::give_null;
};

using Forms = std::vector<Form>;

Forms logic_forms();
Forms arithmetic_forms();
Forms number_forms();
Forms text_forms();
Forms formatting_forms();
Forms regex_forms();
Forms bytes_forms();
Forms hash_forms();
Forms time_forms();
Forms time_pattern_forms();
Forms collection_forms();
Forms json_forms();

bool has_forms(const std::string& name);

/// Casts the arguments to the parameters of a signature. It gives false, and leaves them, if they do not fit.
bool fit_to(std::string_view signature, Call& call);

/// Beside a DECIMAL, this gives an integer literal the DECIMAL of its own digits, as Spark's binary operators do.
void narrow_literals(Call& call);

}}}}  // namespace widen
