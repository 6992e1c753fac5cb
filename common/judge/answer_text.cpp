#include "judge/answer_text.hpp"

#include "base/strings.hpp"

namespace warpbook::judge {

std::vector<toolchain::Source> read_answer(const book::Exercise& exercise, const fs::path& file,
                                           const std::string& name) {
    std::vector<toolchain::Source> sources;
    for (const fs::path& path : exercise.files(file)) {
        const bool is_beside = path.parent_path() == file.parent_path();
        const std::string beside_name = fs::path(name).replace_filename(path.filename());
        sources.push_back(toolchain::read_source(path, sources.empty() ? name
                                                       : is_beside     ? beside_name
                                                                       : shown(path)));
    }
    return sources;
}

std::string fingerprint_of(const std::vector<toolchain::Source>& sources) {
    std::vector<std::string> each;
    each.reserve(sources.size());
    for (const toolchain::Source& source : sources) each.push_back(book::fingerprint_of(source.text));
    return joined(each, "-");
}

std::optional<std::string> present_fingerprint(const book::Exercise& exercise) {
    try {
        return fingerprint_of(read_answer(exercise, exercise.file(), exercise.name));
    } catch (const toolchain::Mistake&) {
        return std::nullopt;
    }
}

}  // namespace warpbook::judge
