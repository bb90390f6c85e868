#include "train/transfer.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <regex>

#include "core/files.h"
#include "graph/safetensors.h"

namespace hairline {
namespace {

std::string environment_or(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

/// The system's curl knows the user's proxy and certificates.
bool download(const std::string& address, const fs::path& file) {
  std::vector<std::string> words = {"curl", "--fail", "--silent", "--location", "--output", file, "--url", address};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = 1;
  return posix_spawnp(&child, "curl", nullptr, nullptr, arguments.data(), environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

fs::path cached(const std::string& name) {
  fs::path file = fs::path(environment_or("XDG_CACHE_HOME", environment_or("HOME", ".") + "/.cache")) / "hairline" /
                  (name + ".safetensors");
  if (fs::exists(file)) return file;
  const std::string address = std::format("{}/{}/resolve/main/model.safetensors",
                                          environment_or("HF_ENDPOINT", "https://huggingface.co"), name);
  const fs::path partial = std::format("{}.{}", file.string(), getpid());
  fs::create_directories(file.parent_path());
  try {
    if (!download(address, partial)) {
      throw Error("curl cannot download {}; fetch it yourself and give the file as 'pretrained'", address);
    }
    graph::from_safetensors(read_file(partial), address);  // A proxy's error page must not be kept.
  } catch (const Error&) {
    fs::remove(partial);
    throw;
  }
  fs::rename(partial, file);
  return file;
}

}  // namespace

bool is_hub_name(const std::string& source) {
  return !source.ends_with(".safetensors") && std::regex_match(source, std::regex(R"(\w[\w.-]{0,95}/\w[\w.-]{0,95})"));
}

void transfer_from_run(Checkpoint& start, const fs::path& earlier) {
  const Checkpoint source = load_checkpoint(earlier);
  if (source.design.name != start.design.name) {
    throw Error("{} is a '{}' network, but the recipe asks for '{}'", earlier, source.design.name, start.design.name);
  }
  for (auto& [name, array] : start.weights) {
    const auto found = source.weights.find(name);
    if (found != source.weights.end() && found->second.shape == array.shape) {
      array = found->second;
    } else if (!name.starts_with("head.")) {
      throw Error("{} has another width or attention than the recipe asks for", earlier);
    }
  }
  std::string& credit = start.info.credit;
  if (source.info.credit != credit) credit += (credit.empty() ? "" : " ") + source.info.credit;
}

void transfer_from_timm(Checkpoint& start, const std::string& source) {
  const graph::Weights arrays =
      graph::from_safetensors(read_file(is_hub_name(source) ? cached(source) : fs::path(source)), source).arrays;
  for (auto& [name, array] : start.weights) {
    if (!name.starts_with(Architecture::kBackbone)) continue;
    const std::string theirs = name.substr(Architecture::kBackbone.size());
    const auto found = arrays.find(theirs);
    if (found == arrays.end() || found->second.shape != array.shape) {
      throw Error("{} does not fit the backbone of {} at width {}: '{}' is missing or has another shape", source,
                  start.design.name, start.design.width, theirs);
    }
    array = found->second;
  }
  start.info.credit += std::format("{}Backbone pretrained on ImageNet: {}.", start.info.credit.empty() ? "" : " ",
                                   is_hub_name(source) ? source : fs::path(source).filename().string());
}

}  // namespace hairline
