#include "toolchain/source.hpp"

#include <algorithm>
#include <cerrno>
#include <map>
#include <set>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "toolchain/code.hpp"

namespace warpbook::toolchain {
namespace {

constexpr std::size_t longest_excerpt = 400;
constexpr int lines_around_a_step = 11;

// Gives the file the name that the user knows.
std::optional<Source> identify(std::string& file, const std::vector<Source>& sources, bool confined) {
    const fs::path reported = fs::path(file).lexically_normal();
    const auto known = std::ranges::find_if(sources, [&](const Source& source) {
        return source.name == file || fs::path(source.compiled_as()).lexically_normal() == reported;
    });
    std::optional<Source> source = known != sources.end() ? *known
                                   : confined             ? std::nullopt
                                                          : try_read_source(file);
    file = known != sources.end() ? known->name : shown(file);
    return source;
}

void attach(report::Position& where, report::Result& result, const std::vector<Source>& sources,
            bool confined) {
    if (where.file.empty()) return;
    const std::optional<Source> source = identify(where.file, sources, confined);
    if (!source || where.line < 1) return;

    const auto lines = split(source->text, '\n');
    if (static_cast<std::size_t>(where.line) > lines.size()) return;
    std::string text(lines[where.line - 1]);
    // `CUDA_CHECK(` alone says nothing: the call that it wraps is on the next line.
    if (text.ends_with('(') && static_cast<std::size_t>(where.line) < lines.size()) {
        const std::string_view next = lines[where.line];
        text += next.substr(std::min(next.size(), next.find_first_not_of(" \t")));
    }
    result.excerpts.push_back({where, text.substr(0, longest_excerpt)});
}

void attach(report::Stepping& stepping, const std::vector<Source>& sources, bool confined) {
    std::map<std::string, std::set<int>> wanted;
    for (const auto& trace : stepping.traces) {
        for (const report::Trace::Place& place : trace->places)
            wanted[place.where.file].insert(place.where.line);
    }
    std::map<std::string, std::string> names;
    stepping.source.clear();
    for (const auto& [file, places] : wanted) {
        const std::string& name = names[file] = file;
        const std::optional<Source> source = identify(names[file], sources, confined);
        if (!source) continue;
        int line = 0;
        for (const std::string_view text : split(source->text, '\n')) {
            const auto nearest = places.lower_bound(++line - lines_around_a_step);
            if (nearest != places.end() && *nearest <= line + lines_around_a_step)
                stepping.source.push_back({{name, line}, std::string(text.substr(0, longest_excerpt))});
        }
    }
    for (auto& trace : stepping.traces) {
        report::Trace renamed = *trace;
        for (report::Trace::Place& place : renamed.places) place.where.file = names[place.where.file];
        trace = std::make_shared<const report::Trace>(std::move(renamed));
    }
}

}  // namespace

std::string Source::compiled_as() const {
    std::string spelled = path;
    const auto is_unsafe = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\'; };
    std::ranges::replace_if(spelled, is_unsafe, '_');
    return spelled;
}

Source read_source(const fs::path& path, const std::string& name) {
    const auto refusal = [&](const report::Title& title, const std::string& message) {
        return Mistake({.cause = title.cause, .title = title.words, .where = {name}, .message = message});
    };
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found)
        throw refusal({"compile-error/file-missing", "The file is missing"}, "There is no such file.");
    if (!error && !fs::is_regular_file(status)) {
        throw refusal({"compile-error/file-not-regular", "Not a file"},
                      "This is a folder or a device, not a source file.");
    }
    if (!error && fs::file_size(path, error) > largest_source_bytes) {
        throw refusal({"compile-error/file-too-large", "The file is too large"},
                      "A source file may have 16 MiB at most.");
    }
    const std::optional<std::string> bytes = read_file(path);
    if (!bytes)
        throw refusal({"compile-error/file-unreadable", "The file cannot be read"},
                      std::generic_category().message(errno) + ".");

    std::optional<Decoded> decoded = decode_source(*bytes);
    if (!decoded || decoded->text.starts_with("{\\rtf") || decoded->text.starts_with("%PDF")) {
        throw refusal({"compile-error/file-not-text", "The file is not plain text"},
                      "It looks like a word processor's document, an archive or a compiled program. Save the "
                      "code as plain text.");
    }
    if (trimmed(decoded->text).empty())
        throw refusal({"compile-error/file-empty", "The file is empty"}, "It holds no code.");
    // Links stay as they are, unless ".." after one would lead somewhere else.
    const fs::path absolute = fs::absolute(path);
    const bool same = fs::equivalent(absolute.lexically_normal(), absolute, error);
    return {name, same ? absolute.lexically_normal() : fs::canonical(path), std::move(decoded->text),
            std::move(decoded->encoding)};
}

std::optional<Source> try_read_source(const fs::path& path) {
    try {
        return read_source(path, shown(path));
    } catch (const Mistake&) {
        return std::nullopt;
    }
}

void attach_sources(report::Result& result, const std::vector<Source>& sources, bool confined) {
    for (const Source& source : sources) {
        if (source.encoding.empty()) continue;
        result.remarks.push_back({{source.name},
                                  source.name + " is not UTF-8, so it was read as " + source.encoding +
                                      ". Save it as UTF-8: nvcc by itself may misread it."});
    }
    for (report::Finding& finding : result.findings) {
        attach(finding.where, result, sources, confined);
        for (report::Related& related : finding.related) attach(related.where, result, sources, confined);
    }
    for (report::Remark& remark : result.remarks) attach(remark.where, result, sources, confined);
    if (result.not_judged) attach(result.not_judged->where, result, sources, confined);
    if (result.profile) {
        for (report::KernelProfile& kernel : result.profile->kernels) {
            attach(kernel.where, result, sources, confined);
            for (report::Advice& advice : kernel.advice) attach(advice.where, result, sources, confined);
        }
    }
    if (!result.diagram) return;
    attach(result.diagram->stepping, sources, confined);
    for (report::LineCost& cost : result.diagram->costs.lines) attach(cost.where, result, sources, confined);
    for (report::LaunchDiagram& launch : result.diagram->threads.launches) {
        attach(launch.where, result, sources, confined);
        for (report::TouchMap& map : launch.maps) {
            for (report::Position& line : map.lines) attach(line, result, sources, confined);
        }
    }
}

}  // namespace warpbook::toolchain
