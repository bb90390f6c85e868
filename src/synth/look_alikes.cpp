#include "synth/look_alikes.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "synth/paths.h"
#include "synth/stroke.h"
#include "synth/texture.h"

namespace hairline {
namespace {

constexpr float kQuarterTurn = std::numbers::pi_v<float> / 2;

float span_of(const cv::Mat& image) { return static_cast<float>(std::max(image.cols, image.rows)); }

/// Most lines on a structure are level or plumb, and most photos are held nearly so.
float built_angle(Random& random) {
  if (random.chance(0.4F)) return random.angle();
  const float axis = random.chance(0.5F) ? kQuarterTurn : 0;
  return axis + random.normal(0.05F);
}

/// Full strength of dirt: grey, or brown as rust and form oil are.
cv::Vec3f dirt(Random& random) {
  const float brown = random.chance(0.5F) ? random.uniform(0, 0.35F) : 0;
  return {0, brown * 0.6F, brown};
}

cv::Vec3f any_colour(Random& random) {
  if (random.chance(0.45F))
    return cv::Vec3f::all(random.chance(0.75F) ? random.uniform(10, 80) : random.uniform(210, 255));
  cv::Vec3f colour;
  for (int c = 0; c < 3; ++c) colour[c] = random.uniform(10, 240);
  return colour;
}

/// Makes a stroke ragged and patchy.
Stroke worn(Stroke stroke, float raggedness, Random& random) {
  const size_t count = stroke.points.size();
  const std::vector<float> swell = drift(count, random.log_uniform(1, 8), random);
  const std::vector<float> fade = drift(count, random.log_uniform(2, 30), random);
  for (size_t i = 0; i < count; ++i) {
    stroke.widths[i] *= std::exp(raggedness * swell[i]);
    stroke.opacities[i] = std::clamp(stroke.opacities[i] * (1 + 1.3F * raggedness * fade[i]), 0.F, 0.95F);
  }
  return stroke;
}

/// 1 on one side of `line`, which must cross the whole image, and 0 on the other.
cv::Mat1f side_of(const Polyline& line, cv::Size size, float softness) {
  constexpr int kShift = 4;
  const cv::Point2f away = perpendicular(line.back() - line.front());
  std::vector<cv::Point> polygon;
  for (const cv::Point2f point : line) polygon.emplace_back(point * (1 << kShift));
  for (const cv::Point2f point : {line.back(), line.front()}) polygon.emplace_back((point + away) * (1 << kShift));
  cv::Mat1b mask(size, 0);
  cv::fillPoly(mask, polygon, 255, cv::LINE_AA, kShift);
  if (softness >= 2) cv::blur(mask, mask, {cvRound(softness), cvRound(softness)});
  cv::Mat1f side;
  mask.convertTo(side, CV_32F, 1. / 255);
  return side;
}

Polyline any_edge(const cv::Mat& image, float jagged_share, Random& random) {
  const cv::Point2f centre = random_point(image.size(), random);
  const float angle = built_angle(random);
  const float reach = 1.5F * span_of(image);
  if (!random.chance(jagged_share))
    return straight_path(centre, angle, 2 * reach, 4, random.log_uniform(0.05F, 1), random);
  return jagged_path(centre - heading(angle) * reach, centre + heading(angle) * reach, 3, random.uniform(0.05F, 0.25F),
                     random);
}

void add_formwork_line(cv::Mat3f& image, Random& random) {
  const float angle = built_angle(random);
  const cv::Point2f across = perpendicular(heading(angle));
  const float width = random.chance(0.8F) ? random.log_uniform(0.6F, 8) : random.log_uniform(6, 36);
  const bool crosses = random.chance(0.7F);
  const float length = span_of(image) * (crosses ? 3 : random.uniform(0.2F, 1.2F));
  const float wobble = random.log_uniform(0.05F, 0.55F + width * 0.08F);
  const float opacity = random.log_uniform(0.1F, 0.9F);
  const cv::Point2f centre = random_point(image.size(), random);
  const Polyline path = straight_path(centre, angle, length, 2 + width / 3, wobble, random);
  const Stroke line =
      worn(Stroke::uniform(path, width, opacity), random.uniform(0.02F, width > 8 ? 0.25F : 0.55F), random);

  if (crosses && random.chance(0.35F))
    modulate(image, side_of(path, image.size(), 1), cv::Vec3f::all(random.normal(0.07F)));
  if (random.chance(0.3F)) {  // Sand streaks and grime follow a leaking joint.
    const float spread = random.uniform(5, 25);
    const Stroke band =
        Stroke::uniform(straight_path(centre, angle, length, spread / 2, 2, random), spread + width, 0.5F);
    std::vector<Covered> cover = rasterise({worn(band, 0.3F, random)}, image.size(), spread * 0.7F);
    const cv::Mat1f sand = noise_field(image.size(), {2, 2}, random) * random.uniform(0, 1.2F);
    for (auto& [pixel, amount] : cover) amount *= 0.45F * (1 + sand(pixel));
    shade(image, cover, dirt(random));
  }
  if (random.chance(0.45F)) {  // A fin of mortar catches the light.
    shade(image, rasterise({line.shifted(across * (width / 2 + 1))}, image.size()),
          cv::Vec3f::all(random.uniform(1.1F, 1.7F)));
  }
  std::vector lines{line};
  if (random.chance(0.35F)) {  // Voids and crumbs along the joint.
    for (int left = random.integer(3, 40); left > 0; --left) {
      const cv::Point2f at = random.pick(path) + across * random.normal(0.7F + width / 4);
      const cv::Point2f along = heading(angle + random.normal(0.2F));
      const Polyline piece = jagged_path(at, at + along * random.log_uniform(2, 25), 2, 0.1F, random);
      const float size = random.log_uniform(1, 4 + width / 2);
      lines.push_back(worn(Stroke::uniform(piece, size, random.uniform(0.15F, 0.85F)), 0.35F, random));
    }
  }
  while (random.chance(0.3F)) {
    const float apart = random.sign() * (width + random.log_uniform(3, 80));
    lines.push_back(worn(line.shifted(across * apart), 0.3F, random));
  }
  const float softness =
      random.chance(0.65F) ? random.log_uniform(1, 2.5F) : random.uniform(2, 3 + std::min(width, 8.F));
  shade(image, rasterise(lines, image.size(), softness), dirt(random));
}

/// The joints of slabs, blocks or formwork panels.
void add_joint_grid(cv::Mat3f& image, Random& random) {
  const float angle = built_angle(random);
  const float course = random.log_uniform(22, 130);
  const float block = course * random.uniform(1, 3);
  const float width = random.log_uniform(0.8F, 5);
  const float opacity = random.uniform(0.15F, 0.7F);
  const float raggedness = random.uniform(0.1F, 0.6F);
  const bool staggered = random.chance(0.6F);
  const cv::Point2f along = heading(angle);
  const cv::Point2f origin = random_point(image.size(), random);
  const float reach = 1.42F * span_of(image);
  const auto joint = [&](cv::Point2f centre, float direction, float length) {
    return worn(Stroke::uniform(straight_path(centre, direction, length, 3, 0.35F, random), width, opacity), raggedness,
                random);
  };
  std::vector<Stroke> joints;
  for (int row = -cvCeil(reach / course); row <= cvCeil(reach / course); ++row) {
    const cv::Point2f start = origin + perpendicular(along) * course * row;
    joints.push_back(joint(start, angle, 2 * reach));
    const cv::Point2f first =
        start + perpendicular(along) * (course / 2) + along * (staggered ? random.uniform(0, block) : 0);
    for (int column = -cvCeil(reach / block); column <= cvCeil(reach / block); ++column) {
      const cv::Point2f centre = first + along * block * column;
      if (cv::norm(centre - origin) < reach) joints.push_back(joint(centre, angle + kQuarterTurn, course));
    }
  }
  shade(image, rasterise(joints, image.size(), random.uniform(1, 2.5F)), dirt(random));
}

/// A tie hole, its plug, or the print of a knot in a board.
void add_ring(cv::Mat3f& image, Random& random) {
  const cv::Point2f centre = random_point(image.size(), random);
  const float radius = random.log_uniform(7, 70);
  const float squash = random.uniform(0.65F, 1);
  const float start = random.angle();
  const float arc = random.uniform(2.5F, 8);
  Polyline ring;
  for (const float bump : drift(cvCeil(arc * radius / 2), 3, random)) {
    const cv::Point2f spoke = heading(start + static_cast<float>(ring.size()) * 2 / radius) * (radius + 0.3F * bump);
    ring.emplace_back(centre.x + spoke.x, centre.y + spoke.y * squash);
  }
  if (random.chance(0.6F)) {
    const Stroke plug = Stroke::uniform({centre, centre}, (1 + squash) * radius, 1);
    shade(image, rasterise({plug}, image.size(), 2), cv::Vec3f::all(random.uniform(0.15F, 1.2F)));
  }
  const float width = random.log_uniform(0.7F, 5);
  const Stroke outline = worn(Stroke::uniform(ring, width, random.uniform(0.2F, 0.8F)), 0.35F, random);
  shade(image, rasterise({outline}, image.size(), 1.3F), dirt(random));
}

void add_scratches(cv::Mat3f& image, Random& random) {
  const float angle = random.angle();
  const float scatter = random.chance(0.5F) ? 0.05F : 2;
  std::vector<Stroke> strokes;
  for (int left = random.integer(1, 7); left > 0; --left) {
    const cv::Point2f start = random_point(image.size(), random);
    const float direction = angle + random.normal(scatter);
    const Polyline path = smooth_path(start, direction, random.log_uniform(15, 160), 3, 0.003F, random);
    const float width = random.log_uniform(0.6F, 3);
    strokes.push_back(worn(Stroke::uniform(path, width, random.uniform(0.08F, 0.4F)), 0.25F, random));
  }
  shade(image, rasterise(strokes, image.size()), random.chance(0.4F) ? cv::Vec3f::all(1.8F) : dirt(random));
}

void add_pen_mark_or_cable(cv::Mat3f& image, Random& random) {
  const float width = random.log_uniform(1, 16);
  const float angle = random.angle();
  const float length = span_of(image) * random.uniform(0.4F, 2);
  const cv::Point2f start = random_point(image.size(), random) - heading(angle) * (length / 3);
  const Polyline path = smooth_path(start, angle, length, 2 + width / 4, random.log_uniform(0.001F, 0.035F), random);
  const bool cable = random.chance(0.35F);
  const Stroke stroke = Stroke::uniform(path, width, cable ? 1 : random.uniform(0.3F, 0.95F));
  if (cable) {
    const cv::Point2f offset = heading(random.angle()) * (width + 2);
    shade(image, rasterise({stroke.shifted(offset)}, image.size(), 3), cv::Vec3f::all(random.uniform(0.5F, 1)));
  }
  const float softness = !cable && random.chance(0.3F) ? 1 + width * 0.7F : 1.2F;
  std::vector<Covered> cover = rasterise({cable ? stroke : worn(stroke, 0.1F, random)}, image.size(), softness);
  if (!cable && random.chance(0.5F)) {  // Crayon and chalk skip over the grain.
    const cv::Mat1f grain = noise_field(image.size(), {1.7F, 1.7F}, random);
    for (auto& [pixel, amount] : cover) amount *= std::clamp(0.75F + 0.35F * grain(pixel), 0.F, 1.F);
  }
  paint(image, cover, any_colour(random));
}

/// Inspectors follow cracks with a coloured crayon, so a crooked line may still be a drawn one.
void add_crayon_line(cv::Mat3f& image, Random& random) {
  const cv::Point2f centre = random_point(image.size(), random);
  const cv::Point2f reach = heading(random.angle()) * span_of(image);
  const Polyline path = jagged_path(centre - reach, centre + reach, random.uniform(6, 16), 0.14F, random);
  cv::Vec3f colour = cv::Vec3f::all(random.uniform(20, 70));
  colour[random.integer(0, 2)] = random.uniform(170, 240);
  const float width = random.log_uniform(1.5F, 10);
  paint(image,
        rasterise({worn(Stroke::uniform(path, width, random.uniform(0.5F, 0.9F)), 0.15F, random)}, image.size(), 1.5F),
        colour);
}

void add_writing(cv::Mat3f& image, Random& random) {
  std::string text;
  for (int left = random.integer(2, 6); left > 0; --left) text += static_cast<char>(random.integer('0', 'z'));
  cv::Mat1b ink(image.size(), 0);
  const cv::Point start = random_point(image.size(), random) - cv::Point2f(span_of(image) / 3, 0);
  const int font = random.chance(0.5F) ? cv::FONT_HERSHEY_SIMPLEX : cv::FONT_HERSHEY_SCRIPT_SIMPLEX;
  const float height = random.log_uniform(0.8F, 5);
  cv::putText(ink, text, start, font, height, 255, random.integer(1, 5), cv::LINE_AA);
  std::vector<cv::Point> pixels;
  cv::findNonZero(ink, pixels);
  const float opacity = random.uniform(0.3F, 0.95F) / 255;
  std::vector<Covered> cover;
  cover.reserve(pixels.size());
  for (const cv::Point pixel : pixels) cover.push_back({pixel, opacity * static_cast<float>(ink(pixel))});
  paint(image, cover, any_colour(random));
}

/// Water that has run down the face.
void add_runs(cv::Mat3f& image, Random& random) {
  const float angle = built_angle(random);
  const float width = random.log_uniform(2.5F, 22);
  std::vector<Stroke> runs;
  for (int left = random.integer(1, 4); left > 0; --left) {
    const cv::Point2f start = random_point(image.size(), random) - heading(angle) * 60;
    const Polyline path = smooth_path(start, angle, random.uniform(60, 350), 2 + width / 2, 0.002F, random);
    runs.push_back(worn(Stroke::uniform(path, width, random.uniform(0.1F, 0.55F)), 0.25F, random));
  }
  const std::vector<Covered> cover = rasterise(runs, image.size(), 1.5F + width * random.uniform(0.2F, 1));
  shade(image, cover, random.chance(0.25F) ? cv::Vec3f::all(1.7F) : dirt(random));
}

}  // namespace

void add_weathering(cv::Mat3f& image, Random& random) {
  if (random.chance(0.4F)) {
    const float grain = random.log_uniform(1, 3);
    const cv::Mat1f sand = noise_field(image.size(), {grain, grain}, random);
    modulate(image, sand, cv::Vec3f::all(random.log_uniform(0.008F, 0.05F)));
  }
  if (random.chance(0.3F)) {  // Wood grain and brush marks.
    cv::Size2f grain{random.log_uniform(1.5F, 8), random.log_uniform(15, 150)};
    if (random.chance(0.5F)) std::swap(grain.width, grain.height);
    const cv::Mat1f boards = noise_field(image.size(), grain, random);
    modulate(image, boards, cv::Vec3f::all(random.log_uniform(0.008F, 0.045F)));
  }
  if (random.chance(0.5F)) {  // Stains, with soft or sharp outlines.
    const cv::Size2f grain{random.log_uniform(6, 90), random.log_uniform(6, 90)};
    cv::Mat1f stain = cloud_field(image.size(), grain, random);
    const float level = random.uniform(-0.3F, 1.6F);
    stain = cv::min(cv::max((stain - level) * random.log_uniform(0.4F, 6), 0), 1);
    const cv::Vec3f lime = cv::Vec3f::all(0.8F);
    const cv::Vec3f algae(-1.3F, -0.7F, -0.9F);
    const cv::Vec3f rust(-1.5F, -0.8F, -0.2F);
    const cv::Vec3f full =
        random.chance(0.3F) ? random.pick(std::array{lime, lime, algae, rust}) : dirt(random) - cv::Vec3f::all(1);
    modulate(image, stain, full * random.log_uniform(0.07F, 0.5F));
  }
  if (random.chance(0.15F)) add_runs(image, random);
}

void add_pits(cv::Mat3f& image, Random& random) {
  const float largest = random.log_uniform(2.5F, 16);
  std::vector<Stroke> pits;
  for (int left = cvCeil(random.log_uniform(4e-5F, 4e-3F / largest) * static_cast<float>(image.total())); left > 0;
       --left) {
    const float size = random.log_uniform(1, largest);
    const cv::Point2f from = random_point(image.size(), random);
    const cv::Point2f along = heading(random.angle());
    const cv::Point2f to = from + along * std::min(18.F, size * random.log_uniform(0.3F, 4));
    const Polyline path = jagged_path(from, to, 1.5F, 0.25F, random);
    pits.push_back(worn(Stroke::uniform(path, size, random.uniform(0.15F, 0.9F)), 0.25F, random));
  }
  shade(image, rasterise(pits, image.size(), 1.3F), dirt(random));
  if (!random.chance(0.12F)) return;
  // A spall or a honeycombed patch: dark and ragged, but not long.
  const cv::Point2f centre = random_point(image.size(), random);
  const float size = random.log_uniform(12, 70);
  const float grain = size / random.uniform(2, 5);
  const cv::Mat1f outline = cloud_field(image.size(), {grain, grain}, random);
  std::vector<Covered> hollow = rasterise({Stroke::uniform({centre, centre}, size, 1)}, image.size(), size);
  for (auto& [pixel, amount] : hollow)
    amount = std::clamp((amount * (1 + 0.3F * outline(pixel)) - 0.5F) * size / 2, 0.F, 1.F);
  shade(image, hollow, cv::Vec3f::all(random.uniform(0.08F, 0.6F)));
}

void add_false_line(cv::Mat3f& image, Random& random) {
  const float kind = random.uniform();
  const auto draw = kind < 0.54F    ? add_formwork_line
                    : kind < 0.59F  ? add_joint_grid
                    : kind < 0.65F  ? add_ring
                    : kind < 0.78F  ? add_scratches
                    : kind < 0.92F  ? add_pen_mark_or_cable
                    : kind < 0.955F ? add_crayon_line
                                    : add_writing;
  draw(image, random);
}

void add_shadow(cv::Mat3f& image, Random& random) {
  const Polyline edge = any_edge(image, 0.5F, random);
  const cv::Mat1f side = side_of(edge, image.size(), random.log_uniform(1, 14));
  modulate(image, side, cv::Vec3f(0.92F, 1, 1.04F) * -random.uniform(0.12F, 0.7F));
}

void add_edge(Canvas& canvas, const cv::Mat3f& beyond, Random& random) {
  const Polyline edge = any_edge(canvas.image, 0.25F, random);
  const cv::Mat1f side = side_of(edge, beyond.size(), random.log_uniform(1, 3));
  cv::blendLinear(beyond, canvas.image, side, 1 - side, canvas.image);
  if (random.chance(0.6F)) {  // The shadow under an overhang, or the gap between two members.
    const float width = random.log_uniform(2, 30);
    const Stroke gap = worn(Stroke::uniform(edge, width, random.uniform(0.5F, 0.9F)), 0.15F, random);
    shade(canvas.image, rasterise({gap}, beyond.size(), 1.5F), {});
  }
  canvas.labels.setTo(kSound, side > 0.5);
}

}  // namespace hairline
