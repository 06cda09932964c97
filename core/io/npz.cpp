#include "core/io/npz.hpp"

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/npy.hpp"
#include "core/io/npy_header.hpp"
#include "core/io/read_input.hpp"

#include <zip.h>

namespace voxelscope {
namespace {

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

/// The archive shares the source.
zip_t* openArchive(const Source& source, int flags) {
  if (!source) throw std::bad_alloc();
  zip_t* archive = zip_open_from_source(source.get(), flags, nullptr);
  if (archive != nullptr) zip_source_keep(source.get());
  return archive;
}

NpzArchive::Member choose(const std::vector<NpzArchive::Member>& members, const std::string& wanted,
                          std::span<const std::string_view> usualNames) {
  std::vector<NpzArchive::Member> fitting = members;
  if (!wanted.empty() || members.size() > 1)
    std::erase_if(fitting, [&](const NpzArchive::Member& member) {
      return wanted.empty() ? std::ranges::count(usualNames, lowerCase(member.name)) == 0
                            : member.name != wanted;
    });
  if (fitting.size() == 1) return fitting[0];
  throw Error(
      (wanted.empty() ? "name one of its arrays, as FILE.npz:NAME" : "it has no array " + inQuotes(wanted)) +
      "; it has " + listOf(members));
}

}  // namespace

NpzArchive::NpzArchive(std::string_view bytes)
    : m_size(bytes.size()),
      m_zip(openArchive({zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free},
                        ZIP_RDONLY),
            zip_discard) {
  if (!m_zip) throw Error("it is truncated, or is no archive as numpy.savez writes");
}

std::vector<NpzArchive::Member> NpzArchive::members() const {
  constexpr std::size_t kLongestHeader = 65536;
  constexpr zip_int64_t kMostArrays = 10'000;
  const zip_int64_t count = zip_get_num_entries(m_zip.get(), 0);
  if (count > kMostArrays) throw Error("it has over " + formatCount(kMostArrays, "array"));
  std::vector<Member> all;
  for (zip_uint64_t i = 0; std::cmp_less(i, count); ++i) {
    const char* stored = zip_get_name(m_zip.get(), i, 0);
    const std::string name = stored != nullptr ? stored : "";
    if (!name.ends_with(".npy")) continue;
    Member& member = all.emplace_back(Member{name.substr(0, name.size() - 4), i});
    const std::string start = read(member, kLongestHeader);
    const NpyHeader header(start);
    std::tie(member.shape, member.structured) = std::pair(header.shape, header.structured());
  }
  return all;
}

std::string NpzArchive::read(const Member& member, std::uint64_t most) const {
  constexpr std::uint64_t kBestDeflateRatio = 1032;
  zip_stat_t facts;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(m_zip.get(), member.index, 0),
                                                                zip_fclose);
  const std::string damaged = "its array " + inQuotes(member.name) + " is truncated or damaged";
  if (!file || zip_stat_index(m_zip.get(), member.index, 0, &facts) != 0 ||
      facts.size / kBestDeflateRatio > m_size)
    throw Error(damaged);
  requireMemory(static_cast<double>(std::min(facts.size, most)), "its array " + inQuotes(member.name));
  // Asking for a byte more than there is reaches the end, where the checksum is tested.
  std::string bytes(std::min(facts.size + 1, most), '\0');
  char spare = 0;
  const zip_int64_t got = zip_fread(file.get(), bytes.data(), bytes.size());
  if (std::cmp_not_equal(got, std::min(facts.size, most)) ||
      (facts.size < most && zip_fread(file.get(), &spare, 1) != 0))
    throw Error(damaged);
  bytes.resize(got);
  return bytes;
}

std::string listOf(const std::vector<NpzArchive::Member>& members) {
  std::vector<std::string> names;
  std::ranges::transform(members, std::back_inserter(names),
                         [](const auto& member) { return member.name + " " + shapeText(member.shape); });
  names.resize(std::min<std::size_t>(names.size(), 12));
  return names.empty() ? "none" : printable(joined(names, ", "));
}

std::pair<std::string, std::string> splitArrayName(const std::string& path) {
  const std::size_t mark = lowerCase(path).rfind(".npz:");
  if (mark == std::string::npos) return {path, ""};
  return {path.substr(0, mark + 4), path.substr(mark + 5)};
}

Tensor readNpzTensor(const std::string& path, std::span<const std::string_view> usualNames,
                     std::vector<std::string>& warnings) {
  const std::pair<std::string, std::string> parts = splitArrayName(path);
  std::string bytes;
  namingInput(parts.first, [&] {
    bytes = MappedFile(parts.first).read([&](std::string_view whole) {
      const NpzArchive archive(whole);
      return archive.read(choose(archive.members(), parts.second, usualNames));
    });
  });
  return parseNpy(bytes, path, warnings);
}

void checkNpzPath(const std::string& path) {
  if (!hasExtension(path, ".npz")) throw UsageError(path + ": several tensors are saved as .npz");
  const AtomicFile trial(path);
}

void saveNpz(const NamedTensors& tensors, const std::string& path) {
  std::vector<std::pair<std::string, std::string>> files;
  for (const auto& [name, tensor] : tensors) files.emplace_back(name, npyBytes(*tensor));
  saveNpz(files, path);
}

void saveNpz(const std::vector<std::pair<std::string, std::string>>& files, const std::string& path) {
  const Source whole(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(openArchive(whole, ZIP_TRUNCATE), zip_discard);
  const auto require = [&path](bool done) {
    if (!done) throw Error(path + ": the archive cannot be made");
  };
  require(archive != nullptr);
  for (const auto& [name, file] : files) {
    Source source(zip_source_buffer(archive.get(), file.data(), file.size(), 0), zip_source_free);
    const zip_int64_t index =
        source ? zip_file_add(archive.get(), (name + ".npy").c_str(), source.get(), 0) : -1;
    require(index >= 0);
    zip_source_keep(source.get());
    require(zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0);
  }
  require(zip_close(archive.get()) == 0);
  static_cast<void>(archive.release());  // Closing has freed it.
  require(zip_source_open(whole.get()) == 0);
  AtomicFile file(path);
  std::string piece(1U << 20U, '\0');
  for (zip_int64_t got = 1; got > 0;) {
    got = zip_source_read(whole.get(), piece.data(), piece.size());
    require(got >= 0);
    file.write({piece.data(), static_cast<std::size_t>(got)});
  }
  file.commit();
}

}  // namespace voxelscope
