// The tool's own files, found from where its executable lies. An installation is laid out as a checkout is.
#pragma once

#include <string>

#include "base/files.hpp"

namespace warpbook {

struct Installation {
    std::string version{};
    fs::path source_root{};
    fs::path build_root{};
    bool is_installed = false;  // By `make install`. Then the book under the root is nobody's working copy.

    fs::path command() const { return build_root / "warpbook"; }
    fs::path gpu_probe() const { return build_root / "warpbook-gpu-probe"; }
    fs::path picture_reader() const { return build_root / "warpbook-picture"; }
    fs::path resource_monitor() const { return build_root / "warpbook-resource-monitor"; }
    fs::path harness() const { return build_root / "libwarpbook_harness.so"; }
    fs::path headers() const { return build_root / "include"; }  // The harness's, and doctest's.
    fs::path simulator() const;                                  // The fastest that this processor runs.
    fs::path mistakes_page() const { return source_root / "docs/mistakes.md"; }

    // Where `make` puts what it takes from conda-forge: the compilers and libraries, or one optional tool.
    fs::path environment() const { return source_root / ".env"; }
    fs::path environment(const std::string& tool) const { return source_root / (".env-" + tool); }

    // For caches and outputs: the build folder, or the user's cache folder if that is not to be written.
    fs::path writable_folder() const;

    // A sentence on how to mend missing or damaged files of the tool.
    std::string repair_advice() const;
};

// The one that this program lies in. Throws Error if it has been taken out of it.
const Installation& installation();

// Whether `make install` made this copy of the book.
bool is_installed_book(const fs::path& root);

}  // namespace warpbook
