#pragma once

#include "core/base/buffer.hpp"
#include "core/base/error.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include <deque>
#include <map>
#include <optional>
#include <typeindex>

// Turns values into a tree and back. A type takes part through one `describe(io, value)`, which names its
// members for both directions, so the two cannot drift apart.
namespace voxelscope::archive {

using Node = nlohmann::json;

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

template <class T>
concept Enum = std::is_enum_v<T>;

class Writer {
public:
  static constexpr bool kReads = false;

  template <class T>
  void operator()(const char* key, const T& value) {
    Node member = write(value);
    (*m_object)[key] = std::move(member);
  }

  template <Plain T>
  Node write(const T& value) {
    return value;
  }

  template <Enum T>
  Node write(const T& value) {
    return static_cast<int>(value);
  }

  template <class T>
  Node write(const T& value) {
    Node object = Node::object();
    Node* outer = std::exchange(m_object, &object);
    describe(*this, const_cast<T&>(value));
    m_object = outer;
    return object;
  }

  template <class T>
  Node write(const std::optional<T>& value) {
    return value ? write(*value) : Node();
  }

  template <class T>
  Node write(const std::vector<T>& values) {
    return writeAll(values);
  }

  template <class T, std::size_t kSize>
  Node write(const std::array<T, kSize>& values) {
    return writeAll(values);
  }

  /// Large arrays stay out of the tree, and must outlive the writer.
  template <class T>
  Node write(const Buffer<T>& values) {
    m_arrays.emplace_back(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    return placeOfLastArray(values.size());
  }

  /// What is shared is stored once, where it first appears.
  template <class T>
  Node write(const std::shared_ptr<const T>& pointer) {
    const auto [entry, isNew] = m_ids.try_emplace(pointer.get(), m_ids.size());
    Node node{{"id", entry->second}};
    if (isNew) node["value"] = write(*pointer);
    return node;
  }

  /// For a pointer that may be null.
  template <class T>
  void nullable(const char* key, const std::shared_ptr<const T>& pointer) {
    (*this)(key, pointer ? std::optional(pointer) : std::nullopt);
  }

  /// Bytes that were made for the file, which the writer keeps.
  void blob(const char* key, std::string bytes) {
    m_arrays.emplace_back(m_blobs.emplace_back(std::move(bytes)));
    (*m_object)[key] = placeOfLastArray(m_arrays.back().size());
  }

  /// For a member that earlier studies lack, and then leave as it is.
  template <class T>
  void added(const char* key, const T& value) {
    (*this)(key, value);
  }

  const std::vector<std::string_view>& arrays() const { return m_arrays; }

private:
  Node placeOfLastArray(std::size_t count) {
    return {{"offset", std::exchange(m_arrayBytes, m_arrayBytes + m_arrays.back().size())}, {"count", count}};
  }

  template <class Range>
  Node writeAll(const Range& values) {
    Node list = Node::array();
    for (const auto& value : values) list.push_back(write(value));
    return list;
  }

  Node* m_object = nullptr;
  std::map<const void*, std::size_t> m_ids;
  std::vector<std::string_view> m_arrays;
  std::size_t m_arrayBytes = 0;
  std::deque<std::string> m_blobs;
};

/// Throws Error, or the JSON library's exceptions, where the tree is not what the types call for.
class Reader {
public:
  static constexpr bool kReads = true;

  explicit Reader(std::string_view arrays) : m_arrays(arrays) {}

  static void require(bool condition, const std::string& what) {
    if (!condition) throw Error("the study is damaged: " + what + " is not valid");
  }

  template <class T>
  void operator()(const char* key, T& value) {
    read(m_object->at(key), value);
  }

  template <Plain T>
  void read(const Node& node, T& value) {
    value = as<T>(node);
  }

  /// An enum takes part through `lastOf(value)`.
  template <Enum T>
  void read(const Node& node, T& value) {
    require(as<unsigned>(node) <= static_cast<unsigned>(lastOf(value)), "a choice");
    value = static_cast<T>(as<unsigned>(node));
  }

  template <class T>
  void read(const Node& node, T& value) {
    const Node* outer = std::exchange(m_object, &node);
    describe(*this, value);
    m_object = outer;
  }

  template <class T>
  void read(const Node& node, std::optional<T>& value) {
    value.reset();
    if (!node.is_null()) read(node, value.emplace());
  }

  template <class T>
  void read(const Node& node, std::vector<T>& values) {
    values.resize(node.size());
    for (std::size_t i = 0; i < values.size(); ++i) read(node.at(i), values[i]);
  }

  template <class T, std::size_t kSize>
  void read(const Node& node, std::array<T, kSize>& values) {
    for (std::size_t i = 0; i < kSize; ++i) read(node.at(i), values[i]);
  }

  template <class T>
  void read(const Node& node, Buffer<T>& values) {
    const std::string_view bytes = arrayAt(node, sizeof(T));
    values.resize(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
  }

  template <class T>
  void read(const Node& node, std::shared_ptr<const T>& pointer) {
    auto& shared = m_shared[{typeid(T), as<std::size_t>(node.at("id"))}];
    if (!shared) {
      const auto value = std::make_shared<T>();
      read(node.at("value"), *value);
      shared = value;
    }
    pointer = std::static_pointer_cast<const T>(shared);
  }

  template <class T>
  void nullable(const char* key, std::shared_ptr<const T>& pointer) {
    if (!m_object->at(key).is_null()) (*this)(key, pointer);
  }

  template <class T>
  void added(const char* key, T& value) {
    if (m_object->contains(key)) (*this)(key, value);
  }

  std::string_view blob(const char* key) const { return arrayAt(m_object->at(key), 1); }

private:
  template <Plain T>
  static T as(const Node& node) {
    // The library would cast any float to an integer, in range or not.
    if (std::is_integral_v<T> && node.is_number_float()) require(false, "a whole number");
    return node.get<T>();
  }

  std::string_view arrayAt(const Node& node, std::size_t valueBytes) const {
    const auto offset = as<std::size_t>(node.at("offset"));
    const auto count = as<std::size_t>(node.at("count"));
    require(offset <= m_arrays.size() && count <= (m_arrays.size() - offset) / valueBytes, "an array's size");
    return m_arrays.substr(offset, count * valueBytes);
  }

  std::string_view m_arrays;
  const Node* m_object = nullptr;
  std::map<std::pair<std::type_index, std::size_t>, std::shared_ptr<const void>> m_shared;
};

}  // namespace voxelscope::archive
