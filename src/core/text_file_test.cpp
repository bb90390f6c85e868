#include "core/text_file.h"

#include "core/json_input.h"
#include "core/settings.h"
#include "core/testing.h"
#include "core/text.h"
#include "core/units.h"

namespace hairline {
namespace {

std::string name_in(std::string_view yaml) { return Setting::parse(yaml, "a.yaml")["name"].text(); }

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

}  // namespace

TEST(Lines, AreNumberedWhateverEndsThem) {
  constexpr std::string_view kText = "\uFEFFa\r\n\r\n b\u00A0\rc\n\n";
  std::string seen;
  for (Lines lines(kText); const auto line = lines.next();) seen += std::format("{}{}", lines.number(), *line);
  EXPECT_EQ(seen, "1a3b4c");
  EXPECT_EQ(line_at(kText, kText.find('c')), 4);
}

TEST(Text, MustBeUtf8) {
  const Scratch scratch;
  const auto read = [&](std::string_view bytes) {
    write_file(scratch / "a.txt", bytes);
    return read_text(scratch / "a.txt", {8, "a list"});
  };
  const std::string text = std::string(3'000'000, 'a') + "трещина 裂縫 😀";
  EXPECT_EQ(read(text), text);
  EXPECT_TRUE(refuses([&] { read("crack\nRi\xDF\n"); }, "a.txt, line 2: not UTF-8"));
  EXPECT_TRUE(refuses([&] { read(as_utf16("crack").substr(2)); }, "line 1: not UTF-8"));
  EXPECT_TRUE(refuses([&] { read(text + text + text); }, "over the limit of 8 MiB for a list"));
}

TEST(Numbers, HaveOneSignAndMayBePastedFromADocument) {
  EXPECT_FALSE(parse_number("+-5"));
  EXPECT_EQ(parse_length_mm("0.2\u00A0mm"), 0.2);
}

TEST(Json, ComplaintsNameTheLineAndTheCause) {
  EXPECT_EQ(parse_json("\uFEFF{\r\n\"a\": \"[[:\\\"\"}")["a"], "[[:\"");
  EXPECT_TRUE(refuses([] { parse_json("{\n“a”: 1}"); }, "line 2: not valid JSON: type straight quotes"));
  EXPECT_TRUE(refuses([] { parse_json("{\n\"a\": \"Ri\xDF\"}"); }, "line 2: not UTF-8"));
  EXPECT_TRUE(refuses([] { parse_json(as_utf16("{}")); }, "line 1: not UTF-8"));
  EXPECT_TRUE(refuses([] { parse_json("[1,\n"); }, "cut short"));
  EXPECT_TRUE(refuses([] { parse_json("[1,\nNaN]"); }, "line 2: not valid JSON: it has no place for comments, NaN"));
  EXPECT_NO_THROW(parse_json(std::string(64, '[') + std::string(64, ']')));
  EXPECT_TRUE(refuses([] { parse_json(std::string(65, '[')); }, "limit of 64 levels"));
}

TEST(Settings, ReadAsEditorsSaveThem) {
  for (const std::string& yaml : {as_utf16("# a\r\nname: Pier 2\r\n"), std::string("# a\rname: Pier 2\r"),
                                  std::string("“Name”: ‘Pier 2’"), std::string("a: &a Pier 2 # 5\nname: *a")}) {
    EXPECT_EQ(name_in(yaml), "Pier 2");
  }
  EXPECT_EQ(name_in("name: “Old” and “New”"), "“Old” and “New”");
  EXPECT_EQ(name_in("name: 'Bridge #5'"), "Bridge #5");
}

TEST(Settings, RefuseWhatWouldBeMisread) {
  for (const auto& [yaml, words] :
       {std::pair("\nname: Bridge #5", "line 2: '#' starts a comment"),
        std::pair("name: Br\xFC"
                  "cke",
                  "not UTF-8"),
        std::pair("name: [“a, b”]", "straight quotes"),
        std::pair("a:\n\u00A0\u00A0name: b", "line 2: a no-break space"), std::pair("name:", "it has no value"),
        std::pair("name: \"C:\\Data\"", "write a path with /"), std::pair(",", "not valid YAML"),
        std::pair("name: &a [*a]", "its own anchor")}) {
    EXPECT_TRUE(refuses([&] { name_in(yaml); }, words)) << yaml;
  }
}

}  // namespace hairline
