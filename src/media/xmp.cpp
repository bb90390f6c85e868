#include "media/xmp.h"

#include <pugixml.hpp>

#include "core/text.h"

namespace hairline {
namespace {

void collect(pugi::xml_node node, const std::string& path, int depth, std::map<std::string, std::string>& properties) {
  constexpr int kMaxDepth = 12;
  const auto inside = [&](std::string_view name) {
    if (name.starts_with("rdf:") || name.starts_with("x:")) return path;
    return path.empty() ? std::string(name) : path + "." + std::string(name.substr(name.find(':') + 1));
  };
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (const std::string name = inside(attribute.name()); name != path)
      properties.emplace(name, trim(attribute.value()));
  }
  if (!node.text().empty()) properties.emplace(path, trim(node.text().get()));
  for (const pugi::xml_node child : node.children()) {
    if (child.type() == pugi::node_element && depth < kMaxDepth)
      collect(child, inside(child.name()), depth + 1, properties);
  }
}

}  // namespace

Xmp::Xmp(std::string_view file_bytes) {
  // A packet is plain text in every container, and the standard allows finding it by scanning.
  constexpr std::string_view kEnd = "</rdf:RDF>";
  constexpr size_t kMaxPacket = 4U << 20U;
  const size_t start = file_bytes.find("<rdf:RDF");
  if (start == std::string_view::npos) return;
  const std::string_view packet = file_bytes.substr(start, kMaxPacket);
  const size_t end = packet.find(kEnd);
  pugi::xml_document document;
  if (end != std::string_view::npos && document.load_buffer(packet.data(), end + kEnd.size())) {
    collect(document, "", 0, properties_);
  }
}

std::string Xmp::text(const std::string& name) const {
  const auto found = properties_.find(name);
  return found == properties_.end() ? "" : found->second;
}

std::optional<double> Xmp::number(const std::string& name) const {
  const std::string value = text(name);
  const auto parts = split(value, "/");
  if (parts.size() != 2) return parse_number(value);
  const auto numerator = parse_number(parts[0]);
  const double denominator = parse_number(parts[1]).value_or(0);
  return numerator && denominator != 0 ? std::optional(*numerator / denominator) : std::nullopt;
}

}  // namespace hairline
