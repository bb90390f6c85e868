# Cameras that Hairline knows. Add or replace rows with --camera-table FILE.
# Public tables of sensor sizes disagree by about 3 %. focal-px, where given, is a measured focal length at the full
# picture size, and is used in place of the one that the sensor's width gives.
# Rows with hover-minutes are drones for `hairline plan`. The Mavic Air 2's time and storage are from Yang et al. (2024);
# the others are approximate, so put in what your own batteries give.
mavic-air-2:
  {exif-model: FC3170, sensor-width: 6.4mm, pixels: 4000x3000, focal-length: 4.5mm, focal-px: 2910, hover-minutes: 33, storage-gb: 8}
mavic-2-pro:
  {exif-model: L1D-20c, sensor-width: 13.2mm, pixels: 5472x3648, focal-length: 10.26mm, hover-minutes: 29, storage-gb: 8}
mini-2:
  {exif-model: FC7303, sensor-width: 6.17mm, pixels: 4000x3000, focal-length: 4.49mm, focal-px: 3080, hover-minutes: 27}
m210-rtk-x4s:
  {exif-model: FC6510, sensor-width: 13.2mm, pixels: 5472x3648, focal-length: 8.8mm, hover-minutes: 24}
m210-rtk-x5s:
  {exif-model: FC6520, sensor-width: 17.3mm, pixels: 5280x3956, focal-length: 15mm, hover-minutes: 24}
