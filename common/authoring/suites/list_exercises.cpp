// Meson cannot read TOML, so it runs this to learn the book's exercises. It prints a line for each chapter:
// its name and its exercises' names, with slashes between them. A list that cannot be read has no exercises.
#include <toml++/toml.h>

#include <cstdio>
#include <filesystem>
#include <set>
#include <string>

extern const char* const chapters_folder;

int main() {
    std::error_code missing;
    const std::set<std::filesystem::path> chapters(
        std::filesystem::directory_iterator(chapters_folder, missing), {});
    for (const std::filesystem::path& chapter : chapters) {
        if (!exists(chapter / "exercises.toml", missing)) continue;
        std::string line = chapter.filename();
        try {
            const toml::table list = toml::parse_file((chapter / "exercises.toml").native());
            for (std::size_t index = 0; list["exercise"][index]; ++index)
                line += "/" + list["exercise"][index]["name"].value_or(std::string("unnamed"));
        } catch (const toml::parse_error& error) {
            std::fputs(error.what(), stderr);
        }
        std::puts(line.c_str());
    }
}
