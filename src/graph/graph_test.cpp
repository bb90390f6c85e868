#include <algorithm>

#include "core/testing.h"
#include "graph/quantise.h"
#include "graph/safetensors.h"
#include "graph/shapes.h"

namespace hairline::graph {

TEST(Graph, CountsShapesParametersAndFlops) {
  Graph g;
  Value x = g.add(Conv{"a", 8, {3, 3}, 2}, {Graph::kInput});
  x = g.add(Conv{.name = "b", .channels = 8, .kernel = {3, 3}, .groups = 8, .bias = true},
            {g.add(BatchNorm{"n"}, {x})});
  g.mark_output(g.add(DepthToSpace{2}, {x}));
  EXPECT_EQ(value_sizes(g, {64, 32}).back(), cv::Size(64, 32));
  EXPECT_EQ(count_parameters(g), 8 * 27 + 16 + 8 * 9 + 8);
  EXPECT_EQ(count_flops(g, {64, 32}), 2 * 32 * 16 * 8 * (27 + 9));
}

TEST(Graph, RefusesWhatDoesNotFit) {
  Graph g;
  const Value half = g.add(Conv{"a", 3, {3, 3}, 2}, {Graph::kInput});
  EXPECT_THROW(g.add(Slice{0, 4}, {half}), Error);
  g.add(Add{}, {half, Graph::kInput});
  EXPECT_THROW(value_sizes(g, {32, 32}), Error);
}

TEST(Quantise, WeightsCannotSaturateWithoutVnniAndKeepTheirSum) {
  Graph g;
  g.add(Conv{"a", 16, {8, 8}}, {Graph::kInput});
  const Array filters = initial_weights(g, {1}).at("a.weight");
  const auto [values, scales] = quantise_filters(filters);
  const auto [lowest, highest] = std::ranges::minmax(values);
  EXPECT_LE(2 * 255 * std::max<int>(-lowest, highest), INT16_MAX);
  for (size_t start = 0; start < values.size(); start += 64) {
    float drift = 0;
    for (size_t i = start; i < start + 64; ++i)
      drift += filters.values[i] / scales[i / 192] - static_cast<float>(values[i]);
    EXPECT_LE(std::abs(drift), 0.501);
  }
}

TEST(Safetensors, RoundTripsAndRefusesEveryTruncation) {
  const TensorFile file{.arrays = {{"w", {.shape = {2, 2}, .values = {1, -2, 0.5F, 1e-20F}}}},
                        .metadata = {{"k", "v"}}};
  const std::string bytes = to_safetensors(file);
  EXPECT_EQ(from_safetensors(bytes, "f").arrays, file.arrays);
  EXPECT_EQ(from_safetensors(bytes, "f").metadata, file.metadata);
  for (size_t size = 0; size < bytes.size(); ++size) EXPECT_THROW(from_safetensors(bytes.substr(0, size), "f"), Error);
}

TEST(Safetensors, RefusesSizesThatAreNoCountsAndArraysThatShareBytes) {
  const auto read = [](const std::vector<std::string>& shapes) {
    std::string header;
    for (const std::string& shape : shapes) {
      header += std::format(R"({}"{}":{{"dtype":"F32","shape":{},"data_offsets":[0,8]}})", header.empty() ? '{' : ',',
                            header.size(), shape);
    }
    std::string bytes(8, '\0');
    bytes[0] = static_cast<char>(header.size() + 1);
    return from_safetensors(bytes + header + "}12345678", "f");
  };
  EXPECT_EQ(read({"[1,2]"}).arrays.size(), 1);
  EXPECT_THROW(read({"[-1,-2]"}), Error);
  EXPECT_THROW(read({"[1e300]"}), Error);
  EXPECT_THROW(read({"[2]", "[2]"}), Error);
}

}  // namespace hairline::graph
