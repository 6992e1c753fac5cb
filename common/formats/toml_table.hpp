// A table of a TOML file that people write. A key that is misspelt, missing or of another type is an Error
// that names its line, since a setting that is silently ignored is worse.
#pragma once

#include <toml++/toml.h>

#include <algorithm>
#include <memory>
#include <type_traits>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/strings.hpp"

namespace warpbook::formats {

class TomlTable {
public:
    using Keys = std::vector<std::string>;

    TomlTable(fs::path file, const Keys& keys) : file_(std::move(file)) {
        const std::optional<Decoded> decoded = decode_text(read_required_file(file_));
        if (!decoded) throw Error(shown(file_) + " is not plain text. Save it as UTF-8.");
        try {
            table_ = std::make_shared<const toml::table>(toml::parse(decoded->text));
        } catch (const toml::parse_error& error) {
            refuse_at(error.source(), std::string(error.description()));
        }
        allow_only(keys);
    }

    int line() const { return static_cast<int>(table_->source().begin.line); }

    // With the line of the key, or else of the table.
    [[noreturn]] void refuse(std::string_view key, const std::string& reason) const {
        const toml::node* node = table_->get(key);
        refuse_at((node != nullptr ? node : table_.get())->source(), reason);
    }

    template <class Value>
    std::optional<Value> find(const std::string& key) const {
        const toml::node* node = table_->get(key);
        return node != nullptr ? std::optional(value_in<Value>(*node, key)) : std::nullopt;
    }

    std::string text(const std::string& key) const { return find<std::string>(key).value_or(""); }
    bool flag(const std::string& key) const { return find<bool>(key).value_or(false); }

    std::string required_text(const std::string& key) const {
        if (!table_->contains(key)) refuse(key, "`" + key + "` is missing");
        return text(key);
    }

    std::vector<std::string> texts(const std::string& key) const {
        std::vector<std::string> all;
        for (const toml::node& node : list_at(key)) all.push_back(value_in<std::string>(node, key));
        return all;
    }

    std::vector<TomlTable> tables(const std::string& key, const Keys& keys) const {
        std::vector<TomlTable> all;
        for (const toml::node& node : list_at(key)) {
            if (!node.is_table()) refuse(key, "`" + key + "` must be a list of tables");
            TomlTable& inner = all.emplace_back(*this);
            inner.table_ = {table_, node.as_table()};
            inner.allow_only(keys);
        }
        return all;
    }

private:
    [[noreturn]] void refuse_at(const toml::source_region& place, const std::string& reason) const {
        throw Error(shown(file_) + ":" + std::to_string(place.begin.line) + ": " + reason);
    }

    void allow_only(const Keys& keys) const {
        for (const auto& [key, node] : *table_) {
            if (std::ranges::count(keys, key.str()) > 0) continue;
            refuse_at(key.source(), "unknown key `" + std::string(key.str()) +
                                        "`. These are known here: " + joined(keys, ", ") + ".");
        }
    }

    template <class Value>
    Value value_in(const toml::node& node, const std::string& key) const {
        constexpr bool is_number = std::is_same_v<Value, double>;
        if (const auto value = is_number ? node.value<Value>() : node.value_exact<Value>()) return *value;
        const char* wanted = is_number                     ? "a number"
                             : std::is_same_v<Value, bool> ? "true or false"
                                                           : "text in quotes";
        refuse_at(node.source(), "`" + key + "` takes " + wanted);
    }

    const toml::array& list_at(const std::string& key) const {
        static const toml::array none;
        const toml::node* node = table_->get(key);
        if (node != nullptr && !node->is_array())
            refuse(key, "`" + key + "` must be a list: [...] or [[" + key + "]]");
        return node != nullptr ? *node->as_array() : none;
    }

    fs::path file_;
    std::shared_ptr<const toml::table> table_;
};

}  // namespace warpbook::formats
