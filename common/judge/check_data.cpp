#include "judge/check_data.hpp"

#include <map>

#include "base/errors.hpp"

namespace warpbook::judge {
namespace {

constexpr std::uintmax_t most_data_bytes = 16 << 20;

std::string literal_of(std::string_view bytes) {
    std::string literal = "\"";
    for (const unsigned char byte : bytes) {
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?') {
            literal += static_cast<char>(byte);
            continue;
        }
        literal += '\\';
        for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + (byte >> shift & 7));
    }
    return literal + '"';
}

}  // namespace

std::string code_for_data(const std::vector<fs::path>& folders) {
    std::map<std::string, fs::path> files;
    std::uintmax_t bytes = 0;
    for (const fs::path& folder : folders) {
        std::error_code missing;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, missing)) {
            if (!entry.is_regular_file() || entry.path().filename().native().starts_with('.')) continue;
            files[entry.path().lexically_relative(folder)] = entry;
            bytes += entry.file_size();
        }
        if (bytes > most_data_bytes)
            throw Error(shown(folder) + " holds more than 16 MiB. Let the check make large inputs itself.");
    }
    if (files.empty()) return "";
    std::string code =
        "namespace warpbook::harness::detail {\nbool add_data_file(const char*, const char*, unsigned "
        "long);\nstatic const bool added[] = {\n";
    for (const auto& [name, path] : files) {
        const std::string content = read_required_file(path);
        code += "add_data_file(" + literal_of(name) + ", " + literal_of(content) + ", " +
                std::to_string(content.size()) + "),\n";
    }
    return code + "};\n}\n";
}

}  // namespace warpbook::judge
