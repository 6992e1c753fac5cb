#include "authoring/figures/accuracy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "authoring/figures/chart.hpp"
#include "authoring/figures/measurements.hpp"
#include "base/errors.hpp"
#include "base/words.hpp"
#include "report/record/quantities.hpp"

namespace warpbook::figures {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Comparison, name, measured_ms, estimated_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Accuracy, machine, book, ordinary)

namespace {

std::map<std::string, double> times_in(const fs::path& file) {
    std::map<std::string, double> times;
    std::istringstream lines(read_required_file(file));
    for (std::string name; lines >> name;) lines >> times[name];
    return times;
}

// By "transpose_starter", the workload and the label.
std::map<std::array<std::string, 3>, double> book_estimates(const fs::path& folder) {
    std::map<std::array<std::string, 3>, double> estimates;
    for (const auto& [file, suffix] : {std::pair{"solutions.json", ""}, {"starters.json", "_starter"}}) {
        const auto checked = nlohmann::json::parse(read_required_file(folder / file));
        for (const auto& result : checked.at("results")) {
            const std::string name = fs::path(result.at("file").get<std::string>()).stem().string() + suffix;
            for (const auto& row : result.value("estimates", nlohmann::json::array())) {
                if (row.at("version") == "answer")
                    estimates[{name, row.at("workload"), row.at("label")}] = row.at("estimated_ms");
            }
        }
    }
    return estimates;
}

double distance_of(const Comparison& one) {
    return std::abs(std::log(one.estimated_ms / one.measured_ms));
}

std::string accuracy_row(const char* title, const std::vector<Comparison>& all) {
    if (all.empty()) throw NotMeasured("there are no comparisons");
    std::vector<double> errors;
    std::int64_t pairs = 0;
    std::int64_t in_order = 0;
    for (const Comparison& one : all) {
        errors.push_back(std::abs(one.error()));
        for (const Comparison& other : all) {
            if (one.measured_ms < 2 * other.measured_ms) continue;
            ++pairs;
            in_order += one.estimated_ms > other.estimated_ms ? 1 : 0;
        }
    }
    std::ranges::sort(errors);
    const double median = (errors[(errors.size() - 1) / 2] + errors[errors.size() / 2]) / 2;
    return fmt::format("| {} | {} | {} | {} | {} of {} |", title, all.size(), report::percent(median),
                       report::percent(errors[(errors.size() * 9 + 9) / 10 - 1]), grouped(in_order),
                       grouped(pairs));
}

}  // namespace

Accuracy gather_accuracy(const fs::path& folder) {
    const std::optional<report::BenchRun> run =
        report::read_bench_json(read_required_file(folder / "bench.json"));
    if (!run) throw Error("bench.json is not from `warpbook bench --json`.");
    Accuracy accuracy{
        fmt::format("{}, driver {}, CUDA {}", run->card.name, run->card.driver, run->card.toolkit)};
    const auto estimates = book_estimates(folder);
    for (const report::Versions& versions : run->exercises) {
        for (const report::Version& version : versions) {
            for (const report::Timing& timing : version.result.timings) {
                const auto found = estimates.find({version.name, timing.workload, timing.label});
                if (found != estimates.end() && timing.role == report::Timing::Role::kernel)
                    accuracy.book.push_back(
                        {"`" + version.name + "`, " + timing.workload, timing.median_ms, found->second});
            }
        }
    }
    const auto estimated = times_in(folder / "estimated.txt");
    for (const auto& [name, milliseconds] : times_in(folder / "measured.txt")) {
        if (!estimated.contains(name)) throw Error("estimated.txt lacks " + name + ".");
        accuracy.ordinary.push_back({"`" + name + "`", milliseconds, estimated.at(name)});
    }
    return accuracy;
}

std::string accuracy_json(const Accuracy& accuracy) {
    return nlohmann::json(accuracy).dump(1) + '\n';
}

Accuracy read_accuracy(const fs::path& book) {
    const std::optional<std::string> text = read_file(book / accuracy_file);
    if (!text) throw NotMeasured(std::string("there is no ") + accuracy_file);
    try {
        return nlohmann::json::parse(*text).get<Accuracy>();
    } catch (const nlohmann::json::exception& error) {
        throw Error(std::string(accuracy_file) + " is damaged: " + error.what());
    }
}

std::string accuracy_table(const Accuracy& accuracy) {
    return "| work | timings | median error | nine in ten are within | pairs that differ twofold, in the "
           "right order |\n|---|---|---|---|---|\n" +
           accuracy_row("the book's solutions and slow starters", accuracy.book) + "\n" +
           accuracy_row("ordinary kernels", accuracy.ordinary);
}

std::string worst_estimates_table(const Accuracy& accuracy) {
    std::string table = "| worst cases | measured | estimated | error |\n|---|---|---|---|";
    for (auto [all, most] : {std::pair{accuracy.book, std::size_t{6}}, {accuracy.ordinary, 3}}) {
        std::ranges::stable_sort(all, std::greater{}, distance_of);
        all.resize(std::min(all.size(), most));
        for (const Comparison& one : all) {
            table +=
                fmt::format("\n| {} | {} | {} | {:+.0f}% |", one.name, report::time_text(one.measured_ms),
                            report::time_text(one.estimated_ms), 100 * one.error());
        }
    }
    return table;
}

std::string accuracy_plot(const Accuracy& accuracy) {
    double least = 1;
    double most = 1;
    for (const auto* all : {&accuracy.book, &accuracy.ordinary}) {
        for (const Comparison& one : *all) {
            least = std::min({least, one.measured_ms, one.estimated_ms});
            most = std::max({most, one.measured_ms, one.estimated_ms});
        }
    }
    Canvas canvas("Estimate against measurement: " + accuracy.machine, 560);
    const LogAxis x(least, most, 70, 520);
    const LogAxis y(least, most, 510, 70);
    draw_grid(canvas, x, "measured, ms", y, "estimated, ms");
    canvas.line({x(x.least()), y(x.least())}, {x(x.most()), y(x.most())}, "gray");
    canvas.line({x(2 * x.least()), y(x.least())}, {x(x.most()), y(x.most() / 2)}, "thin");
    canvas.line({x(x.least()), y(2 * x.least())}, {x(x.most() / 2), y(x.most())}, "thin");
    double key = 90;
    for (const auto& [all, colour, title] : {std::tuple{&accuracy.book, "blue", "the book"},
                                             {&accuracy.ordinary, "orange", "ordinary kernels"}}) {
        for (const Comparison& one : *all) canvas.dot({x(one.measured_ms), y(one.estimated_ms)}, colour);
        canvas.dot({555, key - 4}, colour);
        canvas.text({567, key}, title);
        key += 22;
    }
    canvas.text({550, key + 10}, "The outer lines are", "faint");
    canvas.text({550, key + 28}, "a factor of two away.", "faint");
    return canvas.svg();
}

}  // namespace warpbook::figures
