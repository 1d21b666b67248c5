#include "support.hpp"

#include <cstdlib>

#include "oracles/oracles.hpp"
#include "widen/detail/testing/one_pass_properties.hpp"
#include "widen/detail/testing/pipeline_properties.hpp"
#include "widen/detail/testing/token_properties.hpp"

namespace widen::test {
namespace {

void erase_all(std::string& text, const std::string& part) {
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) text.erase(at, part.size());
}

Status read_next(FileFormat format, const std::string& input, const Options& options, Schema& schema, Outcome& out) {
  const detail::Parser parser = oracles::parser_of(format);
  WIDEN_ASSIGN(const Profile profile, detail::profile_with(parser, {options}, input));
  WIDEN_ASSIGN(const Evolution step, evolve(schema, profile, options));
  schema = step.schema;
  WIDEN_ASSIGN(const RecordBatch batch, detail::convert_with(parser, {options}, input, schema));
  out = {to_ddl(schema), without_nulls(to_json_lines(batch)), {}, step.warnings, batch.rescued, batch.summary, {}};
  for (const Change& change : step.changes) out.changes.push_back(change.to_string());
  out.notes.insert(out.notes.end(), out.summary.notices.begin(), out.summary.notices.end());
  return {};
}

}  // namespace

Options options_of(const Strings& settings) {
  Options options = Options::automatic();
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    REQUIRE(class_of(set_option(options, setting.substr(0, equals), setting.substr(equals + 1))) == "no error");
  }
  return options;
}

Result<Feed::Step> feed_step(Feed& feed, FileFormat format, std::string_view text, const Source& source) {
  return format == FileFormat::csv    ? feed.read<Csv>(text, source)
         : format == FileFormat::json ? feed.read<Json>(text, source)
                                      : feed.read<Xml>(text, source);
}

unsigned seeds(unsigned usual) {
  const char* const asked = std::getenv("WIDEN_SEEDS");
#ifdef WIDEN_ASSERTIONS
  usual /= 4;
#endif
  return asked == nullptr ? usual : static_cast<unsigned>(std::stoul(asked));
}

std::string without_nulls(const std::string& json_lines) {
  std::string out;
  for (std::size_t at = 0; at < json_lines.size();) {
    if (json_lines[at] != '"') {
      out += json_lines[at++];
      continue;
    }
    const std::size_t begin = at;
    const std::string text = detail::take_json_string(json_lines, at);
    if (json_lines.compare(at, 5, ":null") == 0) {
      at += 5;
      if (out.back() == ',') {
        out.pop_back();
      } else if (json_lines[at] == ',') {
        ++at;
      }
    } else if (text == "_rescued_data" && json_lines[at] == ':') {
      out += "\"R\":" + detail::take_json_string(json_lines, ++at);
    } else {
      out.append(json_lines, begin, at - begin);
    }
  }
  erase_all(out, R"(,"_file_path":"")");
  std::replace(out.begin(), out.end(), '\n', ' ');
  return std::string(detail::trim(out));
}

Outcome read(FileFormat format, const Strings& inputs, const Strings& settings) {
  const Options options = options_of(settings);
  Outcome out;
  Schema schema;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    // Every example is also held to the properties, on every instruction set.
    const testing::Trial trial{inputs[i], options, i == 0 ? std::string_view() : inputs[i - 1]};
    CHECK(detail::check_tokens(oracles::parser_of(format), trial) +
              detail::check_pipeline(oracles::parser_of(format), trial) +
              detail::check_one_pass(oracles::parser_of(format), trial) ==
          "");
    if (const Status status = read_next(format, inputs[i], options, schema, out); !status) {
      return {"[" + status.error().error_class + "]", {}, {}, {}, {}, {}, status.error()};
    }
  }
  return out;
}

Outcome sniffed(FileFormat format, const Strings& inputs, const Strings& settings) {
  Strings with_sniff = settings;
  with_sniff.insert(with_sniff.begin(), "sniff=true");
  const detail::Parser parser = oracles::parser_of(format);
  Outcome out;
  Schema schema;
  Recipe recipe;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Options options = options_of(with_sniff);
    CHECK(oracles::check_sniffing(parser, {inputs[i], options, i == 0 ? std::string_view() : inputs[i - 1]}) == "");
    REQUIRE(apply_recipe(options, recipe));
    const Survey survey = [&](const Options& tried, const ProfileScope& scope) {
      return detail::profile_with(parser, {tried}, inputs[i], {}, scope);
    };
    const Result<Sniffed> found = sniff(survey, options, schema);
    const Status status = found ? read_next(format, inputs[i], found->options, schema, out) : found.error();
    if (!status) return {"[" + status.error().error_class + "]", {}, {}, {}, {}, {}, status.error()};
    for (const Advice& advice : found->advice) out.advice.push_back(advice.to_string());
    recipe = detail::lasting_part(recipe_of(found->options));
  }
  return out;
}

Outcome column(const Strings& files, Strings settings) {
  Strings inputs;
  for (std::string cells : files) {
    std::replace(cells.begin(), cells.end(), '|', '\n');
    inputs.push_back("v\n" + cells + "\n");
  }
  settings.emplace_back("sep=;");
  Outcome out = read(FileFormat::csv, inputs, settings);
  if (out.schema.starts_with("v ")) out.schema.erase(0, 2);
  return out;
}

Strings explained(FileFormat format, const std::string& text, const Strings& settings) {
  const Options options = options_of(settings);
  Strings lines;
  for (const Explanation& row :
       must(explain(must(detail::profile_with(oracles::parser_of(format), {options}, text)), options))) {
    lines.push_back(std::to_string(row.nulls) + " nulls; " + row.reason +
                    (row.advice.empty() ? "" : "; " + row.advice));
  }
  return lines;
}

}  // namespace widen::test
