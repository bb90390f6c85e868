#include "core/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#include <atomic>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace hairline {
namespace {

constexpr std::string_view kLockName = ".hairline";
constexpr std::string_view kPartialExtension = ".hairline-partial";

std::string last_error() { return std::generic_category().message(errno); }

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw Error("cannot create the folder {}: {}", folder, error.message());
}

void remove_partial_files(const auto& entries) {
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().extension() == kPartialExtension) fs::remove(entry.path());
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) throw Error("cannot read {}: {}", path, error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error("cannot read {}: {}", path, last_error());
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  FileSet one;
  one.add(path, bytes);
  one.commit();
}

FileSet::~FileSet() {
  std::error_code ignored;
  for (const auto& [partial, path] : partial_and_final_) fs::remove(partial, ignored);
}

void FileSet::add(const fs::path& path, std::string_view bytes) {
  static std::atomic<unsigned> serial = std::random_device()();  // Shards on two machines may have the same process id.
  make_folder(path.parent_path());
  const fs::path partial = path.parent_path() / std::format(".{}-{}{}", getpid(), serial++, kPartialExtension);
  partial_and_final_.emplace_back(partial, path);
  std::ofstream file(partial, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) throw Error("cannot write {}: {}", path, last_error());
}

void FileSet::commit() {
  for (const auto& [partial, path] : partial_and_final_) {
    if (std::rename(partial.c_str(), path.c_str()) != 0) throw Error("cannot write {}: {}", path, last_error());
  }
  partial_and_final_.clear();
}

std::string fingerprint(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return std::format("{:016x}{:016x}", hash.high64, hash.low64);
}

void remove_other_files(const fs::path& folder, const std::set<fs::path>& keep) {
  std::error_code missing;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder, missing), fs::directory_iterator())) {
    if (file.filename().string().find_first_not_of("0123456789abcdef") == 32 && !keep.contains(file)) fs::remove(file);
  }
}

FolderLock::FolderLock(const fs::path& folder, const std::vector<std::string>& subfolders, Sharing sharing) {
  std::string claims;
  for (const std::string& name : subfolders) {
    // In this order, since another shard may claim and fill the folder meanwhile.
    const bool filled = fs::exists(folder / name) && !fs::is_empty(folder / name);
    if (is_output_folder(folder / name)) continue;
    if (filled) {
      throw Error("{} holds files that Hairline did not write; choose another output folder", folder / name);
    }
    claims += name + "\n";
  }
  make_folder(folder);
  descriptor_ = open((folder / kLockName).c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw Error("cannot write in {}: {}", folder, last_error());
  if (flock(descriptor_, (sharing == kAlone ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw Error("another run is writing to {}; wait for it or choose another folder", folder);
  }
  if (!(std::ofstream(folder / kLockName, std::ios::app) << claims << std::flush)) {
    const std::string cause = last_error();
    close(descriptor_);
    throw Error("cannot write in {}: {}", folder, cause);
  }
  if (sharing == kWithShards) return;
  remove_partial_files(fs::directory_iterator(folder));
  for (const std::string& name : subfolders) {
    std::error_code missing;
    remove_partial_files(fs::recursive_directory_iterator(folder / name, missing));
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

Scratch::Scratch() {
  std::string pattern = (fs::temp_directory_path() / "hairline-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot create {}: {}", pattern, last_error());
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

bool is_output_folder(const fs::path& folder) {
  std::ifstream claims(folder.parent_path() / kLockName);
  for (std::string name; std::getline(claims, name);) {
    if (name == folder.filename()) return true;
  }
  return false;
}

}  // namespace hairline
