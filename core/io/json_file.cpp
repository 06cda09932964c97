#include "core/io/json_file.hpp"

#include "core/base/text.hpp"
#include "core/io/text/utf8_text.hpp"

#include <set>

namespace voxelscope {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMostBytes = 64'000'000;
/// Depth is limited because copying and printing a value recurse.
constexpr std::size_t kDeepest = 100;
/// An object that keeps its order is searched key by key.
constexpr std::size_t kMostKeys = 10'000;

/// Reads the text once before any value is built.
class Checker final : public nlohmann::json_sax<Json> {
public:
  std::set<std::string> repeated;

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_object(std::size_t) override { return enter(); }
  bool start_array(std::size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!m_keys.back().insert(name).second) repeated.insert(name);
    if (m_keys.back().size() > kMostKeys)
      throw Error("an object in it has over " + formatCount(kMostKeys, "key"));
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& failure) override {
    const std::string_view reason = failure.what();
    throw Error("it is not valid JSON: " + printable(reason.substr(reason.find(' ') + 1, 300)));
  }

private:
  bool enter() {
    if (m_keys.size() == kDeepest) throw Error("it is nested over " + formatCount(kDeepest) + " deep");
    m_keys.emplace_back();
    return true;
  }

  bool leave() {
    m_keys.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> m_keys;
};

}  // namespace

Json parseUsersJson(std::string_view text, std::vector<std::string>* warnings) {
  if (text.size() > kMostBytes)
    throw Error("it is over the " + formatBytes(kMostBytes) + " that a rig or a net can be");
  const Utf8Text decoded(text);
  Checker checker;
  Json::sax_parse(decoded.view(), &checker, Json::input_format_t::json, true, true);
  for (const std::string& key : checker.repeated) {
    if (warnings != nullptr)
      warnings->push_back("The key " + inQuotes(key) + " is given twice in one place, and the last counts.");
  }
  return Json::parse(decoded.view(), nullptr, true, true);
}

}  // namespace voxelscope
