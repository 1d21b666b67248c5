// The benchmark's command line. Google Benchmark's own flags, such as --benchmark_filter, work too.
#include <CLI/CLI.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "command/heap.hpp"
#include "datasets.hpp"
#include "io/descriptor.hpp"
#include "io/input_file.hpp"
#include "plugins/modules.hpp"
#include "widen/testing/benchmark.hpp"

namespace widen::bench { namespace {

struct Arguments {
  std::vector<std::string> files;
  std::vector<std::string> options;
  std::string folder;
  double megabytes = 4;
  double misfits = 0;
  testing::StageSettings settings;

  std::size_t bytes() const { return static_cast<std::size_t>(megabytes * 1e6); }
};

Status add_file(const std::filesystem::path& path, const Arguments& arguments) {
  InputFile named;
  read_extensions(path.filename(), named);
  Options options = Options::automatic();
  options.format = named.format;
  for (const std::string_view option : arguments.options) {
    WIDEN_TRY(set_option(options, option.substr(0, option.find('=')), option.substr(option.find('=') + 1)));
  }
  WIDEN_ASSIGN(std::string text, read_whole_file(path));
  const FileFormat format = options.format.value_or(FileFormat::csv);
  (format == FileFormat::json ? testing::register_stages<Json>
   : format == FileFormat::xml
       ? testing::register_stages<Xml>
       : testing::register_stages<Csv>)(path.filename(), std::move(text), options, arguments.settings);
  return {};
}

Status add_dataset(const Dataset& dataset, const std::string& name, std::size_t bytes, const Arguments& arguments) {
  Subject subject;
  subject.name = name;
  subject.make_text = [&dataset, bytes] { return generate(dataset, bytes); };
  subject.make_misfits = [&dataset, bytes] { return generate(dataset, bytes, 0.1); };
  // A few rows do not show every type.
  if (name == dataset.name) subject.ddl = dataset.ddl;
  Options options = Options::automatic();
  options.format = dataset.format;
  options.row_tag = "row";
  subject.base.sniffing = options;
  WIDEN_TRY(apply_recipe(options, dataset.recipe));
  subject.base.options = options;
  (dataset.format == FileFormat::json  ? register_subject<Json>
   : dataset.format == FileFormat::xml ? register_subject<Xml>
                                       : register_subject<Csv>)(std::move(subject), arguments.settings);
  return {};
}

void add_join(bool once) {
  std::vector<Scalar> types{int8, int32, int64, float32, float64, date, timestamp_ntz, string};
  for (int digits = 1; digits <= max_decimal_precision; ++digits) types.push_back(decimal(digits, digits / 3));
  const auto join_all_pairs = [types] {
    return timed([&]() -> Result<std::size_t> {
      bool are_bounds = true;
      for (const Scalar a : types) {
        for (const Scalar b : types) are_bounds = widens_to(a, join(a, b).value_or(a)) && are_bounds;
      }
      if (!are_bounds) return wrong_result("a join that is no bound", "one that is");
      return types.size() * types.size() * 2 * sizeof(Scalar);
    });
  };
  add_benchmark("join/types/any", once, [=] { return std::function(join_all_pairs); });
}

Status add_datasets(const Arguments& arguments) {
  for (const Dataset& dataset : datasets()) {
    WIDEN_TRY(add_dataset(dataset, dataset.name, arguments.bytes(), arguments));
    // In a large input the work on each row hides the work that is done once for a file.
    const std::string name = dataset.name;
    if (name == "shipments-local.csv" || name == "baskets.jsonl" || name == "vessels.xml")
      WIDEN_TRY(add_dataset(dataset, "small-" + name, 2000, arguments));
  }
  add_join(arguments.settings.once);
  return {};
}

bool write_datasets(const Arguments& arguments) {
  std::filesystem::create_directories(arguments.folder);
  return std::all_of(datasets().begin(), datasets().end(), [&](const Dataset& dataset) {
    std::ofstream file(std::filesystem::path(arguments.folder) / dataset.name, std::ios::binary);
    return (file << generate(dataset, arguments.bytes(), arguments.misfits)).flush().good();
  });
}

int run(int count, char** words) {
  Arguments arguments;
  CLI::App app("Measures each stage of widen, on generated data or on your files.");
  app.set_help_flag("-h,--usage", "Show this; --help shows the flags of Google Benchmark");
  app.add_option("FILE", arguments.files, "Your own files, instead of the generated data")->check(CLI::ExistingFile);
  app.add_option("-o", arguments.options, "An option for them, as key=value")->allow_extra_args(false);
  app.add_option("--mb", arguments.megabytes, "The size of each generated input")->check(CLI::PositiveNumber);
  app.add_option("--write", arguments.folder, "Only write the generated data into this folder");
  app.add_option("--misfits", arguments.misfits, "The share of the written values that misfit");
  app.add_flag("--once", arguments.settings.once, "Run one iteration of each benchmark");
  app.add_flag("--best", arguments.settings.best_only, "Only the fastest instruction set");
  app.add_flag("!--unchecked", arguments.settings.checks, "Do not first compare the results with the general path");
  benchmark::Initialize(&count, words);
  CLI11_PARSE(app, count, words);

  if (!arguments.folder.empty()) return write_datasets(arguments) ? 0 : 1;
#ifdef WIDEN_BENCH_HAS_ARROW
  arguments.settings.libraries = tools::libraries_in_modules();
#endif
  Status status = arguments.files.empty() ? add_datasets(arguments) : Status();
  for (const std::string& file : arguments.files) {
    if (status) status = add_file(file, arguments);
  }
  if (!status) {
    std::cerr << status.error().to_string() << '\n';
    return 2;
  }
  return benchmark::RunSpecifiedBenchmarks() != 0 && testing::stages_were_right() ? 0 : 1;
}

}  // namespace
}  // namespace widen::bench

std::filesystem::path widen::tools::program_file() { return executable_file(); }

int main(int count, char** words) {
  widen::tools::keep_freed_memory();
  try {
    return widen::bench::run(count, words);
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
