#include "core/files.h"
#include "core/settings.h"
#include "core/testing.h"
#include "core/units.h"

namespace hairline {

TEST(Units, LengthsTakeAnyUnit) {
  EXPECT_DOUBLE_EQ(parse_length_mm("2m"), 2000);
  EXPECT_DOUBLE_EQ(parse_length_mm(" 0.2 MM/px"), 0.2);
  EXPECT_DOUBLE_EQ(parse_length_mm("6ft"), 1828.8);
  EXPECT_TRUE(refuses([] { parse_length_mm("2"); }, "needs a unit"));
  EXPECT_TRUE(refuses([] { parse_length_mm("1,500mm"); }, "no comma"));
  for (const char* text : {"0mm", "-1m", "nanmm", "1e999m", "mm", ""})
    EXPECT_THROW(parse_length_mm(text), Error) << text;
}

TEST(Units, ALengthMayCarryItsUncertainty) {
  EXPECT_DOUBLE_EQ(parse_uncertain_length("2m", 0.15).error, 0.15);
  EXPECT_DOUBLE_EQ(parse_uncertain_length("2m+-10cm", 0.15).error, 0.05);
  EXPECT_DOUBLE_EQ(parse_uncertain_length("2m ± 2 %", 0.15).error, 0.02);
  EXPECT_THROW(parse_uncertain_length("2m+-3m", 0), Error);
}

TEST(Settings, ReadAsWindowsSavesThem) {
  const Setting root = Setting::parse("\xEF\xBB\xBF# note\r\n\r\nSteps: 12\r\n", "a.yaml");
  root.allow_only({"steps"});
  EXPECT_EQ(root["steps"].integer(1, 100), 12);
}

TEST(Settings, ComplaintsNameFileLineAndRemedy) {
  const Setting root = Setting::parse("rate: 0,5\nstpes: 3\n", "a.yaml");
  EXPECT_TRUE(refuses([&] { root.allow_only({"rate", "steps"}); },
                      "a.yaml, line 2: stpes: unknown key; did you mean 'steps'?"));
  EXPECT_TRUE(refuses([&] { (void)root["rate"].number(0, 1); }, "line 1: rate: '0,5' is not a number"));
  EXPECT_TRUE(refuses([] { (void)Setting::parse("a: 1\na: 2\n", "a.yaml").entries(); }, "given twice"));
}

TEST(FolderLock, KeepsASecondRunOutAndClearsHalfWrittenFiles) {
  const Scratch scratch;
  write_file(scratch / "out/.1-1.hairline-partial", "half");
  const FolderLock lock(scratch / "out");
  EXPECT_FALSE(fs::exists(scratch / "out/.1-1.hairline-partial"));
  EXPECT_TRUE(refuses([&] { const FolderLock second(scratch / "out"); }, "another run"));
}

TEST(FolderLock, NeverClaimsTheUsersFiles) {
  const Scratch scratch;
  write_file(scratch / "set/masks/a.png", "a label");
  EXPECT_TRUE(refuses([&] { const FolderLock lock(scratch / "set", {"masks"}); }, "did not write"));
}

}  // namespace hairline
