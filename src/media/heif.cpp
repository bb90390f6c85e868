#include "media/heif.h"

#include <libheif/heif.h>

#include <memory>
#include <opencv2/imgproc.hpp>

#include "media/big_endian.h"
#include "media/photo.h"

namespace hairline {
namespace {

template <auto Release>
using Releaser = decltype([](auto* owned) { Release(owned); });

void check(const heif_error& error) {
  if (error.code != heif_error_Ok) throw UnreadablePhoto("damaged HEIC: {}", error.message);
}

struct MainPicture {
  explicit MainPicture(std::string_view bytes) {
    heif_context_set_max_decoding_threads(context.get(), 0);  // Photos fill the cores.
    check(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr));
    heif_image_handle* primary = nullptr;
    check(heif_context_get_primary_image_handle(context.get(), &primary));
    handle.reset(primary);
  }

  std::unique_ptr<heif_context, Releaser<heif_context_free>> context{heif_context_alloc()};
  std::unique_ptr<heif_image_handle, Releaser<heif_image_handle_release>> handle;
};

}  // namespace

bool is_heif(std::string_view bytes) { return bytes.size() > 8 && bytes.substr(4, 4) == "ftyp"; }

cv::Mat3b decode_heif(std::string_view bytes) {
  const MainPicture picture(bytes);
  check_photo_size(heif_image_handle_get_width(picture.handle.get()),
                   heif_image_handle_get_height(picture.handle.get()));
  const std::unique_ptr<heif_decoding_options, Releaser<heif_decoding_options_free>> options(
      heif_decoding_options_alloc());
  options->convert_hdr_to_8bit = 1;
  options->strict_decoding = 1;  // Otherwise a tile that is lost passes for sound concrete.
  heif_image* decoded = nullptr;
  check(heif_decode_image(picture.handle.get(), &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RGB,
                          options.get()));
  const std::unique_ptr<heif_image, Releaser<heif_image_release>> image(decoded);
  int step = 0;
  uint8_t* rgb = heif_image_get_plane(decoded, heif_channel_interleaved, &step);
  cv::Mat3b photo;
  cv::cvtColor(cv::Mat(heif_image_get_height(decoded, heif_channel_interleaved),
                       heif_image_get_width(decoded, heif_channel_interleaved), CV_8UC3, rgb, step),
               photo, cv::COLOR_RGB2BGR);
  return photo;
}

std::string heif_exif(std::string_view bytes) {
  try {
    const MainPicture picture(bytes);
    heif_item_id id = 0;
    if (heif_image_handle_get_list_of_metadata_block_IDs(picture.handle.get(), "Exif", &id, 1) < 1) return {};
    std::string block(heif_image_handle_get_metadata_size(picture.handle.get(), id), '\0');
    check(heif_image_handle_get_metadata(picture.handle.get(), id, block.data()));
    // Four bytes give the number of others that come before the TIFF header.
    const size_t skipped = big_endian(block.substr(0, 4));
    return block.substr(std::min(4 + skipped, block.size()));
  } catch (const UnreadablePhoto&) {
    return {};
  }
}

}  // namespace hairline
