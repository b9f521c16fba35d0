// Pages, with the real yt-dlp and a local server; and what of a link may be shown.
#include "kit/pages.hpp"
#include "kit/matchers.hpp"

#include <cstdlib>
#include <filesystem>
#include <regex>
#include <thread>

#include "kit/properties.hpp"
#include "kit/rendering.hpp"
#include "kit/sources.hpp"
#include "media/frame_reader.hpp"
#include "media/open.hpp"
#include "platform/link_text.hpp"
#include "web/hls.hpp"
#include "web/page.hpp"

namespace sandreel::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Pages : public Render {
 protected:
  Pages() {
    for (const char* variable : {"HOME", "XDG_CONFIG_HOME"}) set_variable(variable, home / "");
  }

  /// Writes the clip in segments of 0.5 s, and returns the name of their list.
  std::string in_segments(const SiteCodecs& codecs, const std::string& list, const Words& options) {
    std::filesystem::create_directories(std::filesystem::path(folder / list).parent_path());
    convert(list, Words{"-g", "15", "-crf", "20"} + codecs.options + options);
    return list;
  }

  /// Picture and sound are those of the clip, from any time on.
  void expect_file(const std::string& link) {
    SCOPED_TRACE(link);
    const Video video = open_requested({link}, [] { return false; });
    ASSERT_TRUE(describe(video, 0).seekable);
    EXPECT_NEAR(video.duration.value(), 2, 0.08);
    EXPECT_EQ(cut_short_warning(video, 2), std::nullopt);
    check_property(6, [&] {
      const double time = pick(2, 58) / 30.0 + 0.01;
      const Frame frame = FrameReader(video, {160, 120}, time).next().value();
      RC_ASSERT(frame.time <= time && frame.time > time - 0.034);
      RC_ASSERT(std::abs(clip.time_of(bright_part(*frame.picture).centre.x) - time) < 0.06);
    });
    SoundReader sound(video.sound().value(), 1.3);
    const std::span<const float> levels = sound.read(0, kSampleRate / 2);
    const auto beep = std::ranges::find_if(levels, [](float level) { return level > 0.2F; });
    EXPECT_NEAR(1.3 + static_cast<double>(beep - levels.begin()) / 2 / kSampleRate, 1.5, 0.05);
  }

  void expect_film(const std::string& link) {
    const Outcome outcome = render(link, {"-o", out, "--force", "--particles", "500"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
    EXPECT_NEAR(std::stoi(probe(out, "v:0", "nb_read_packets")), 60, 2) << link;
    EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.5, 0.09), DoubleNear(1.5, 0.09))) << link;
  }

  Folder home;
  Server server{folder};
};

TEST_F(Pages, TwoWholeFilesAreFetchedWithTheirHeadersInRangesAndCanBeSoughtIn) {
  const std::array manners{"browsers-400/", "browsers-429/", "browsers-503/"};
  for (int k = 0; k < 3; ++k)
    expect_file(server.link(manners.at(k) + two_files(clip, folder, site_codecs(k))));
  const std::string log = server.requests();
  const std::regex request("-(video|audio)[.].*");
  EXPECT_THAT(Words(std::sregex_token_iterator(log.begin(), log.end(), request), {}),
              testing::AllOf(testing::SizeIs(6), testing::Each(testing::EndsWith(" bytes=0-10485759"))));
}

TEST_F(Pages, ADashManifestsSegmentsCanBeSoughtIn) {
  for (int k = 0; k < 3; ++k) {
    const SiteCodecs& codecs = site_codecs(k);
    expect_file(server.link("browsers-403/" +
                            in_segments(codecs, codecs.name + "/a.mpd",
                                        {"-seg_duration", "0.5", "-use_timeline", k == 0 ? "1" : "0"})));
  }
}

TEST_F(Pages, ASeekFetchesOnlyItsSegmentsAndAMissingOneIsNamed) {
  ffmpeg({"-stream_loop", "9", "-i", clip.path, "-an", "-g", "30", "-preset", "ultrafast", "-seg_duration",
          "1", folder / "a.mpd"});
  std::filesystem::remove(folder / "chunk-stream0-00013.m4s");
  const Outcome outcome =
      render(server.link("parts/a.mpd"), {"-o", out, "--start", "10.5", "--particles", "100"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("404"), HasSubstr("is kept in")));
  EXPECT_THAT(server.requests(), Not(HasSubstr("00006")));
}

TEST_F(Pages, AFinishedHlsPlaylistCanBeSoughtIn) {
  const Words hls{"-hls_time", "0.5", "-hls_playlist_type", "vod"};
  expect_file(server.link("moved/" + in_segments(site_codecs(0), "ts/a.m3u8", hls)));
  expect_file(server.link(
      "parts/" + in_segments(site_codecs(2), "ranges/a.m3u8",
                             hls + Words{"-hls_segment_type", "fmp4", "-hls_flags", "single_file"})));
}

TEST_F(Pages, WhatCannotBeFetchedAsFilesIsAStreamInAnyCodec) {
  // The server gives no lengths.
  expect_film(server.link("chunks/" + two_files(clip, folder, site_codecs(1))));
  write_file(folder / "key", "0123456789abcdef");
  write_file(folder / "key-info", "../key\n" + folder / "key\n");
  expect_film(
      server.link("parts/" + in_segments(site_codecs(0), "locked/a.m3u8",
                                         {"-hls_time", "1", "-hls_key_info_file", folder / "key-info"})));
}

TEST_F(Pages, ALivePlaylistIsFollowedToItsEnd) {
  for (const bool fmp4 : {true, false}) {
    const std::string list =
        in_segments(site_codecs(fmp4 ? 2 : 0), fmp4 ? "fmp4/a.m3u8" : "ts/a.m3u8",
                    {"-hls_time", "1", "-hls_list_size", "0", "-hls_segment_type", fmp4 ? "fmp4" : "mpegts"});
    const std::string whole = read_file(folder / list);
    write_file(folder / list, whole.substr(0, whole.rfind("#EXTINF")));
    write_file(folder / "whole", whole);
    const std::jthread sender([&] {
      EXPECT_TRUE(
          eventually([&] { return server.requests().find(fmp4 ? "a0.m4s" : "a0.ts") != std::string::npos; }));
      std::filesystem::rename(folder / "whole", folder / list);
    });
    expect_film(server.link("parts/" + list));
  }
}

TEST_F(Pages, AListedLastSegmentThatIsMissingIsAnError) {
  for (const auto& [list, last] :
       {std::pair{in_segments(site_codecs(0), "hls/a.m3u8", {"-hls_time", "0.5"}), "hls/a3.ts"},
        {in_segments(site_codecs(0), "dash/a.mpd", {"-seg_duration", "0.5"}),
         "dash/chunk-stream0-00004.m4s"}}) {
    ASSERT_TRUE(std::filesystem::remove(folder / last));
    const Outcome outcome =
        render(server.link("parts/" + list), {"-o", out, "--force", "--particles", "100"});
    EXPECT_EQ(outcome.status, 1) << list;
    EXPECT_THAT(outcome.err, HasSubstr("404"));
  }
}

TEST_F(Pages, AStreamIsRefusedIfItWouldPassByTheProxy) {
  for (const char* proxy : {"socks5://", "socks4a://", "https://"}) {
    const Page page{
        .name = "a", .title = "", .picture = {}, .live = true, .proxy = proxy + server.link("").substr(7)};
    EXPECT_THAT([&] { stream_page(page); }, testing::ThrowsMessage<Error>(HasSubstr("SOCKS or HTTPS proxy")));
  }
  write_file(home / "yt-dlp.conf", "--proxy " + server.link(""));
  EXPECT_THAT(look_up_page(server.link("parts/clip.mp4"), [] { return false; }).proxy,
              HasSubstr("http://127.0.0.1:"));
}

TEST_F(Pages, AnotherHostIsNotToldThePagesSecrets) {
  const Server other(folder);
  // As a file, and as a stream.
  convert("a.webm", site_codecs(1).options);
  for (const char* video : {"parts/a.webm", "chunks/a.webm"}) {
    write_file(folder / "page.html",
               fmt::format(R"(<html><video src="{}"></video></html>)", other.link(video)));
    expect_film(server.link("locked/page.html?token=t0k3n").insert(7, "ann:s3cr@t@"));
  }
  EXPECT_THAT(other.requests(),
              testing::AllOf(HasSubstr(server.link("locked/page.html ")), Not(has_match("s3cr|t0k3n"))));
}

TEST_F(Pages, ALinksLoginServesAStreamToo) {
  write_file(folder / "key", "0123456789abcdef");
  write_file(folder / "key-info", "../key\n" + folder / "key\n");
  const std::string list = in_segments(site_codecs(0), "hls/a.m3u8",
                                       {"-hls_time", "1", "-hls_key_info_file", folder / "key-info"});
  expect_film(server.link("locked/" + list).insert(7, "ann:s3cr@t@"));
}

TEST_F(Pages, APipesLastPictureIsHeldForItsSound) {
  const std::string film = convert("a.mkv", {"-vf", "trim=end=1"});
  const Outcome outcome =
      run(Words{"sh", "-c", R"(cat "$0" | "$@")", film} + call("-", {"-o", out, "--particles", "100"}));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(std::stoi(probe(out, "v:0", "nb_read_packets")), 60, 2);
  EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.5, 0.09), DoubleNear(1.5, 0.09)));
}

TEST_F(Pages, TheUsersCookiesAndProxyApplyAndNothingIsWritten) {
  const Folder empty;
  const Server origin(empty);
  write_file(home / "cookies", "# Netscape HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\tmember\ta,b\n");
  write_file(
      home / "yt-dlp.conf",
      fmt::format("--cookies {0}cookies --proxy {1} --download-archive {0}archive --force-write-archive "
                  "--downloader curl --paths {0} --write-info-json --no-simulate --print id "
                  "--exec 'pre_process:touch {0}ran' --extract-audio --max-downloads 1",
                  home / "", server.link("")));
  const Words before = home.names();
  expect_film(origin.link("members/" + two_files(clip, folder, site_codecs(2))));
  EXPECT_EQ(home.names(), before);
  EXPECT_THAT(origin.requests(), Not(HasSubstr("video")));
}

TEST_F(Pages, ALinksSecretsServeTheServerAndAreInNoMessageOrFilm) {
  write_file(folder / "page.html", "<html></html>");
  const auto secret = [&](const std::string& path) {
    return server.link(path).insert(7, "ann:s3cr@t@") + "?token=t0k3n/p13c3.x#fr4g";
  };
  const auto hidden = Not(has_match("s3cr|t0k3n|p13c3|fr4g"));
  for (const auto& [link, cause] : {std::pair{secret("parts/absent"), "parts/absent: cannot be fetched"},
                                    {secret("locked/page.html"), "yt-dlp says: Unsupported URL"},
                                    {secret("forbidden/a"), "HTTP Error 403"},
                                    {"rtsp" + secret("a").substr(4), "only http and https"}})
    EXPECT_THAT(render(link, {"-o", out}).err, testing::AllOf(HasSubstr(cause), hidden));
  EXPECT_THAT(render(clip.path, {secret("a")}).err, testing::AllOf(HasSubstr("is a second"), hidden));
  const Outcome outcome = render(secret("locked/clip.mp4"), {"-o", out, "--dump", "-", "--duration", "0.1"});
  EXPECT_EQ(outcome.status, 0);
  for (const std::string& text : {outcome.err, outcome.out, read_file(out)})
    EXPECT_EQ(std::min(text.find("s3cr"), text.find("t0k3n")), std::string::npos);
}

TEST(LinkText, NoSecretIsLeftWhateverItHolds) {
  check_property(300, [] {
    const auto secret = [](std::string_view letters) {
      std::string text = "Z";
      for (int count = pick(0, 6); count > 0; --count)
        text += letters[pick(0, count_of(letters) - 1)] + std::string("Z");
      return text;
    };
    const std::string login = pick(0, 1) == 0 ? secret("@:%! ") : secret("/?#:%");
    const std::string link =
        fmt::format("https://Z:{}@a.example:8/b?k={}&v=c&{}#Z", login, secret("/?=:% "), secret("/="));
    RC_ASSERT(without_secrets(link) == "https://a.example:8/b?v=c");
  });
  for (const char* plain : {"https://a.example/@b/c", "http://[::1]:8/@b", "/a/b?c#d", "a/http://b?c"})
    EXPECT_EQ(without_secrets(plain), plain);
  EXPECT_EQ(without_secrets_in("no 'http://a:b@c/d?e': why? "), "no 'http://c/d': why? ");
  EXPECT_EQ(resolve_link("http://a/b/c?d", "e%2F.ts?u=http://f"), "http://a/b/e%2F.ts?u=http://f");
  EXPECT_EQ(with_login_of("http://a:b@c/d", "http://c/e"), "http://a:b@c/e");
  EXPECT_EQ(with_login_of("http://a:b@c/d", "http://c.example/e"), "http://c.example/e");
}

TEST(Hls, RangesFollowEachOtherAndAChangeOfClockOrAKeyIsLeftToYtDlp) {
  const std::string list =
      "#EXTM3U\r\n#EXT-X-MAP:URI=\"a,b\",BYTERANGE=\"10@0\"\r\n#EXTINF:1.5,\r\n#EXT-X-BYTERANGE:20\r\nc\r\n";
  const std::vector<Segment> segments = segments_in_playlist(list);
  ASSERT_EQ(segments.size(), 2U);
  EXPECT_EQ(segments[0].address.link, "a,b");
  EXPECT_EQ(std::tuple(segments[1].seconds, segments[1].offset, segments[1].address.longest_range.value()),
            std::tuple(1.5, 10, 20));
  EXPECT_TRUE(is_live_playlist(list));
  EXPECT_FALSE(is_live_playlist(list + "#EXT-X-ENDLIST"));
  for (const char* more : {"#EXT-X-DISCONTINUITY", "#EXT-X-KEY:METHOD=AES-128", "#EXT-X-MAP:URI=\"d\""})
    EXPECT_THAT(segments_in_playlist(list + more), testing::IsEmpty());
}

}  // namespace
}  // namespace sandreel::test
