// Pipes, cameras and links, as `render` reads them.
#include <csignal>

#include "kit/properties.hpp"
#include "kit/rendering.hpp"
#include "kit/sources.hpp"
#include "libav/arrival_pace.hpp"
#include "media/samples.hpp"
#include "platform/input_names.hpp"
#include "platform/link_text.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"
#include "web/download.hpp"

namespace sandreel::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

class Sources : public Render {
 protected:
  /// `render -`, with the output of a shell command in which $0 is the file.
  static Outcome piped(const std::string& writer, const std::string& file, const Words& arguments) {
    return run(Words{"sh", "-c", writer + R"( "$@")", file} + call("-", arguments));
  }

  void expect_beeps() {
    EXPECT_THAT(beeps_in(out), ElementsAre(DoubleNear(0.5, 0.03), DoubleNear(1.5, 0.03)));
  }

  void expect_refusal(const Outcome& outcome, const std::string& cause) {
    EXPECT_EQ(outcome.status, 1) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(out)) << cause;
  }

  /// Renders with a script as the only yt-dlp, or with none.
  Outcome with_page_reader(const std::string& script, const std::string& link) {
    std::filesystem::create_directory(folder / "bin");
    if (!script.empty()) {
      write_file(folder / "bin/yt-dlp", "#!/bin/sh\nPATH=/usr/bin:/bin\n" + script);
      output_of({"chmod", "+x", folder / "bin/yt-dlp"});
    }
    Words words = call(link, {"-o", out, "--force"});
    words.insert(std::ranges::find(words, SANDREEL_PROGRAM), "PATH=" + folder / "bin");
    return run(Words{"env", "-C", folder / ""} + words);
  }
};

TEST_F(Sources, AStreamRendersAsItsFileDoesWithItsSound) {
  for (const std::string& file : {convert("a.mkv", {"-c", "copy"}), convert("a.ts", {"-c", "copy"}),
                                  convert("a.nut", {"-c:v", "rawvideo", "-c:a", "pcm_s16le"})}) {
    const Words arguments{"--dump", "-", "-o", out, "--force", "--set", "beat=1"};
    const std::string expected = render(file, arguments).out;
    const Outcome outcome = piped(R"(cat "$0" |)", file, arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(outcome.out == expected) << file;
    expect_beeps();
  }
}

TEST_F(Sources, AFileOnStandardInputIsAFile) {
  EXPECT_EQ(piped(R"(<"$0")", clip.path, {"-o", out, "--force"}).status, 0) << "a file can be sought in";
  EXPECT_THAT(piped(R"(<"$0")", clip.path, {"-o", clip.path, "--force"}).err, HasSubstr("is the input"));
}

TEST_F(Sources, ANamedPipeIsWaitedForAndStartsWhereItIsTold) {
  output_of({"mkfifo", folder / "pipe"});
  const Process writer(
      {"sh", "-c", R"(sleep 0.3; exec cat "$0" > "$1")", convert("a.mkv", {"-c", "copy"}), folder / "pipe"});
  expect_clip(folder / "pipe", 1, 15, {"--start", "1", "--duration", "0.5"});
}

TEST_F(Sources, ALongStreamWhoseSoundEndsEarlyAndWhoseClockRestartsIsReadToItsEnd) {
  ffmpeg({"-f", "lavfi", "-i", "testsrc=s=64x48:r=2:d=10", "-f", "lavfi", "-i", "sine=d=0.5", "-c:v",
          "libx264", "-bf", "0", folder / "part.ts"});
  const Outcome outcome =
      piped(R"(cat "$0" "$0" |)", folder / "part.ts", {"-o", out, "--particles", "100", "--fps", "2"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(std::stoi(probe(out, "v:0", "nb_read_packets")), 40, 1);
}

TEST_F(Sources, MatroskaGoesToAPipeWithItsSound) {
  out = folder / "piped";
  output_of(Words{"sh", "-c", R"("$@" | cat > "$0")", out} + call(clip.path, {"-o", "-"}));
  EXPECT_TRUE(read_file(out).starts_with("\x1A\x45\xDF\xA3"));
  EXPECT_EQ(probe(out, "v:0", "nb_read_packets"), "60");
  expect_beeps();
  EXPECT_EQ(render(clip.path, {"-o", "-", "--dump", "-"}).status, 2);
}

TEST_F(Sources, ABadStreamIsNamedAndOpensNothingElse) {
  write_file(folder / "list", "ffconcat version 1.0\nfile " + clip.path + "\n");
  expect_refusal(piped("true |", "", {"-o", out}), "standard input: is empty");
  expect_refusal(piped(R"(cat "$0" |)", folder / "list", {"-o", out}), "is a playlist");
  expect_refusal(
      piped(R"(cat "$0" |)",
            convert("big.mp4", {"-vf", "noise=alls=60:allf=t", "-qp", "0", "-preset", "ultrafast"}),
            {"-o", out}),
      "index at the end");
}

TEST_F(Sources, AFileThatIsCutShortIsCalledSoInAPipeToo) {
  const Words arguments{"-o", out, "--force", "--particles", "100"};
  for (const std::string& file :
       {convert("a.mkv", {"-c", "copy"}), convert("a.mp4", {"-c", "copy", "-movflags", "faststart"})}) {
    std::filesystem::resize_file(file, std::filesystem::file_size(file) / 2);
    const std::string named = render(file, arguments).err;
    const std::size_t words = named.find(" is cut short");
    EXPECT_THAT(piped(R"(cat "$0" |)", file, arguments).err,
                HasSubstr("standard input" + named.substr(words, named.find('\n', words) - words)));
  }
  const std::string whole = convert("whole.mkv", {"-c", "copy"});
  for (const std::string writer : {"-ss 1 -i $0 -f matroska", "-i $0 -t 9 -c copy -f matroska",
                                   "-i $0 -f avi", "-i $0 -t 9 -c copy -f flv"}) {
    EXPECT_THAT(piped("ffmpeg -v error " + writer + " - |", whole, arguments).err,
                testing::StartsWith("sandreel: rendered"))
        << writer;
  }
}

TEST_F(Sources, OneSignalEndsTheRenderOfAStalledStreamAndKeepsItsFrames) {
  output_of({"mkfifo", folder / "pipe"});
  const Process writer({"sh", "-c", R"(exec > "$1"; cat "$0"; exec sleep 60)",
                        convert("a.mkv", {"-c", "copy"}), folder / "pipe"});
  Process renderer(call(folder / "pipe", {"-o", out, "--dump", "-"}));
  ASSERT_TRUE(eventually([&] { return renderer.out().find("TIMESTEP\n45\n") != std::string::npos; }));
  sleep_seconds(0.5);
  renderer.signal(SIGINT);
  EXPECT_THAT(renderer.wait().err, HasSubstr("stopped early"));
  EXPECT_GT(std::stoi(probe(out, "v:0", "nb_read_packets")), 45);
}

TEST_F(Sources, ACameraIsMirroredUnlessToldAndItsLossIsNamed) {
  const Words camera = Words{"env"} + camera_at(folder / "video0");
  for (const bool mirrored : {true, false}) {
    const Outcome outcome =
        run(camera + call(folder / "video0", Words{"--dump", "-", "--duration", "0.3"} +
                                                 (mirrored ? Words{} : Words{"--no-mirror"})));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_NEAR(centre_of(parse_dump(outcome.out).back()).x, kAspect * (mirrored ? 5.0 : 1.0) / 6, 0.02);
  }
  const Outcome unplugged = run(camera + Words{"CAMERA_PICTURES=20"} + call(folder / "video0", {"-o", out}));
  EXPECT_EQ(unplugged.status, 1);
  EXPECT_THAT(unplugged.err, testing::AllOf(HasSubstr("the camera has stopped"), HasSubstr("is kept in")));
  EXPECT_THAT(render(folder / "video0", {"--dump", "-"}).err, HasSubstr("no camera"));
}

TEST_F(Sources, ACameraGivesTheFasterOfRawPicturesAndMjpeg) {
  ffmpeg({"-f", "lavfi", "-i", "color=black:s=160x120,drawbox=x=107:c=white:t=fill", "-frames:v", "1",
          folder / "a.jpg"});
  const Words camera = Words{"env", "CAMERA_JPEG=" + folder / "a.jpg"} + camera_at(folder / "video0");
  for (const auto& [raw, mjpeg, third] : {std::tuple{"5", "30", 5}, {"30", "30", 1}, {"15", "10", 1}}) {
    const Outcome outcome = run(
        camera + Words{fmt::format("CAMERA_RAW_RATE={}", raw), fmt::format("CAMERA_JPEG_RATE={}", mjpeg)} +
        call(folder / "video0", {"--dump", "-", "--duration", "0.1", "--no-mirror"}));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_NEAR(centre_of(parse_dump(outcome.out).back()).x, kAspect * static_cast<double>(third) / 6, 0.02)
        << raw;
  }
}

TEST_F(Sources, AStageOfAMediaControllerIsNoCamera) {
  expect_refusal(run(Words{"env", "CAMERA_IO_MC=1"} + camera_at(folder / "video0") +
                     call(folder / "video0", {"-o", out, "--duration", "0.1"})),
                 "no camera");
}

TEST_F(Sources, ANetworkCamerasPicturesHaveTheTimesAtWhichTheyCome) {
  const Server server(folder);
  convert("a.mjpeg", {"-vf", "fps=10"});
  const auto seconds = [&](const std::string& path) {
    const Outcome outcome = render(server.link(path), {"-o", out, "--force", "--particles", "100"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return std::stod(probe(out, "v:0", "duration"));
  };
  EXPECT_NEAR(seconds("camera-10/a.mjpeg"), 2, 0.25);
  EXPECT_NEAR(seconds("camera-99999/a.mjpeg"), 0.8, 0.05) << "a recording, at the 25 a second of its file";
}

TEST_F(Sources, AChunkedLinkMustComeToItsLastChunk) {
  const Server server(folder);
  convert("a.nut", {"-c:v", "rawvideo", "-c:a", "pcm_s16le"});
  const Words arguments{"-o", out, "--force", "--particles", "100"};
  const Outcome cut = render(server.link("chunks-cut/a.nut"), arguments);
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.err, HasSubstr("the connection was cut after"));
  EXPECT_THAT(render(server.link("chunks/a.nut"), arguments).err,
              testing::StartsWith("sandreel: rendered 2.0 s"));
}

TEST_F(Sources, MirroringComesAfterAnyRotation) {
  const std::string sideways = convert("sideways.mp4", {"-vf", "transpose=1", "-t", "0.2"});
  const std::string turned = folder / "turned.mkv";
  output_of({"mkvmerge", "-q", "-o", turned, "--projection-type", "0:0", "--projection-pose-roll", "0:90",
             sideways});
  const auto centre = [&](const Words& more) {
    const Readback first = parse_dump(render(turned, Words{"--dump", "-"} + more).out).at(0);
    return centre_of(first) - glm::vec2(first.aspect / 2, 0);
  };
  EXPECT_LT(glm::distance(centre({"--mirror"}), centre({}) * glm::vec2(-1, 1)), 0.01);
}

TEST_F(Sources, ALinkRendersAsItsFileDoesFromAnyKindOfServer) {
  const Server server(folder);
  std::filesystem::copy_file(clip.path, folder / "東方 it's $x.mp4");
  convert("a.mkv", {"-c", "copy"});
  const std::string expected = render(clip.path, {"--dump", "-"}).out;
  for (const char* path :
       {"parts/東方 it's $x.mp4?a=b&c#t", "whole/clip.mp4", "moved/clip.mp4", "flaky/clip.mp4"}) {
    const Outcome outcome = render(server.link(path), {"--dump", "-", "-o", out, "--force"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(outcome.out == expected) << path;
    expect_beeps();
  }
  expect_clip(server.link("endless/a.mkv"), 1, 15, {"--start", "1", "--duration", "0.5"});
}

TEST_F(Sources, ADownloadGivesTheFilesBytesInAnyOrder) {
  std::string bytes(1500000, '\0');
  for (int k = 0; k < count_of(bytes); ++k) bytes[k] = static_cast<char>(hash_unit(k, 1) * 127);
  write_file(folder / "bytes", bytes);
  const Server server(folder);
  const Cancelled never = [] { return false; };
  check_property(15, [&] {
    const std::string link = server.link(pick(0, 2) == 0 ? "whole/bytes" : "parts/bytes");
    const Address address{.link = link, .longest_range = pick(20000, 2000000)};
    Download download(address, std::make_unique<Connection>("bytes", address, 0, never));
    for (int reads = 0; reads < 4; ++reads) {
      const int offset = pick(0, count_of(bytes) - 1);
      std::string part(pick(1, 100000), '\0');
      part.resize(download.read(offset, part, never));
      RC_ASSERT(!part.empty() && part == bytes.substr(offset, part.size()));
    }
  });
}

TEST_F(Sources, ARefusalOrACutIsNamedAndNoLinkLeadsToAFile) {
  const Server server(folder);
  write_file(folder / "page.html", "<html></html>");
  write_file(folder / "list.m3u8",
             "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nfile://" + clip.path + "\n");
  for (const auto& [path, cause] : {std::pair{"parts/absent", "404"},
                                    {"forbidden/clip.mp4", "403"},
                                    {"parts/page.html", "install yt-dlp"},
                                    {"to-file/clip.mp4", "cannot be fetched"},
                                    {"parts/list.m3u8", "install yt-dlp"},
                                    {"cut/clip.mp4", "the connection was cut"}})
    expect_refusal(with_page_reader("", server.link(path)), cause);
  expect_refusal(render("rtsp://127.0.0.1/a", {"-o", out}), "only http and https");
  write_file(folder / "list.mp4",
             "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n" + server.link("parts/secret") + "\n");
  EXPECT_EQ(render(folder / "list.mp4", {"-o", out}).status, 1);
  EXPECT_THAT(server.requests(), testing::Not(HasSubstr("secret")));
  const Words gone = call(Server(folder).link("parts/clip.mp4"), {"-o", out});
  expect_refusal(run(gone), "Connection refused");
}

TEST_F(Sources, AServerThatStallsIsGivenUp) {
  const Server server(folder);
  Process silent(call(server.link("silent/clip.mp4"), {"-o", out}));
  expect_refusal(render(server.link("stalls/clip.mp4"), {"-o", out}), "has sent nothing for 8 s");
  expect_refusal(silent.wait(), "has not answered for 8 s");
}

TEST_F(Sources, OneSignalEndsTheRenderOfAStalledLinkAndKeepsItsFrames) {
  const Server server(folder);
  ffmpeg({"-stream_loop", "1", "-i", clip.path, "-an", "-c:v", "mjpeg", folder / "long.mkv"});
  Process renderer(call(server.link("stalls/long.mkv"), {"-o", out, "--dump", "-", "--particles", "500"}));
  ASSERT_TRUE(eventually([&] { return renderer.out().find("TIMESTEP\n70\n") != std::string::npos; }));
  sleep_seconds(0.3);
  renderer.signal(SIGINT);
  EXPECT_THAT(renderer.wait().err, HasSubstr("stopped early"));
  EXPECT_GT(std::stoi(probe(out, "v:0", "nb_read_packets")), 70);
}

TEST_F(Sources, ALinkThatIsSlowIsJudgedByWhatHasCome) {
  const Server server(folder);
  convert("a.mkv", {"-an", "-c:v", "ffv1", "-vf", "scale=640:480"});
  const Video video = open_video(open_media(server.link("stalls/a.mkv")));
  for (const double patience : {0.0, 0.5})
    EXPECT_THAT(sample_frames(video, 12, patience).size(), testing::AllOf(testing::Ge(1U), testing::Lt(12U)));
}

/// Writes the certificate own.pem for a host, and returns a file of it and its key.
std::string certify(const Folder& folder, const std::string& host) {
  output_of({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
             "-subj", "/CN=test", "-addext", "subjectAltName=" + host, "-keyout", folder / "key", "-out",
             folder / "own.pem"});
  write_file(folder / "both", read_file(folder / "key") + read_file(folder / "own.pem"));
  return folder / "both";
}

TEST_F(Sources, ACertificateMustBeTrusted) {
  const Server server(folder, {certify(folder, "DNS:localhost")});
  const auto by_name = [&](const char* path) { return server.link(path).replace(8, 9, "localhost"); };
  const Words words = call(by_name("parts/clip.mp4"), {"-o", out, "--duration", "0.1"});
  expect_refusal(run(words), "certificate is not trusted");
  const Words trusting{"env", "SSL_CERT_FILE=" + folder / "own.pem"};
  expect_refusal(run(trusting + call(server.link("parts/clip.mp4"), {"-o", out})), "is another host's");
  EXPECT_EQ(run(trusting + words).status, 0);
}

class SecureStream : public Sources {
 protected:
  /// By its address, and by a name that is first tried in vain as ::1.
  std::vector<Outcome> fetched(const std::string& manner) {
    const Server server(folder, {certify(folder, "DNS:localhost,IP:127.0.0.1")});
    convert("a.mkv", {"-c", "copy"});
    std::vector<Outcome> outcomes;
    for (const char* host : {"127.0.0.1", "localhost"}) {
      outcomes.push_back(run(
          Words{"env", "SSL_CERT_FILE=" + folder / "own.pem"} +
          call(server.link(manner + "/a.mkv").replace(8, 9, host), {"--dump", "-", "--particles", "100"})));
    }
    return outcomes;
  }
};

TEST_F(SecureStream, ThatIsClosedHasEnded) {
  for (const Outcome& outcome : fetched("endless")) EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(SecureStream, ThatIsResetWasCut) {
  for (const Outcome& outcome : fetched("reset")) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the connection was cut"));
  }
}

TEST_F(Sources, APageGoesToYtDlpAsOneArgumentAndItsAnswerMustBeALink) {
  const Server server(folder);
  write_file(folder / "page.html", "<html></html>");
  const std::string link = server.link("parts/page.html?a=$(touch hit);`touch hit` --exec 'x'");
  const auto answer = [](const std::string& found) { return R"(echo '{"url": ")" + found + "\"}'"; };
  expect_refusal(with_page_reader(answer("file://" + clip.path), link), "http or https");
  expect_refusal(with_page_reader("echo '{\"url\": 5}'", link), "finds no video");
  expect_refusal(with_page_reader("echo 'ERROR: Private video' >&2", link), "Private video");
  const std::string note = R"(cd "${0%/*}/.."; printf '%s\n' "$@" > asked; )";
  const Outcome outcome = with_page_reader(note + answer(server.link("parts/clip.mp4")), link);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(read_file(folder / "asked"), testing::EndsWith("\n--\n" + link + "\n"));
  expect_beeps();
  EXPECT_FALSE(std::filesystem::exists(folder / "hit"));
}

TEST(InputNames, PastedTextGivesItsLinksAndPaths) {
  EXPECT_THAT(names_in(" HTTPS://a.example/b?c \r\n\r\n# note\nfile:///tmp/a%20b.mp4\n\"/tmp/c d\"\n-\n"),
              ElementsAre("HTTPS://a.example/b?c", "/tmp/a b.mp4", "/tmp/c d"));
  EXPECT_EQ(link_to_request("HTTP://a.example/b c%20\r\nX: é#d"),
            "http://a.example/b%20c%20%0D%0AX:%20%C3%A9");
}

TEST(InputNames, AFolderIsInAFileManagersOrderWithoutWhatLiesBesideVideos) {
  const Folder folder;
  for (const char* name : {"b10.mp4", "B2.MKV", "a", ".hidden.mp4", "b2.srt"}) write_file(folder / name, "x");
  std::filesystem::create_directory(folder / "inner");
  EXPECT_THAT(files_in_folder(folder / ""), ElementsAre(folder / "a", folder / "B2.MKV", folder / "b10.mp4"));
}

/// The pace after 4 s of pictures, 30 to a second of their own time, each of which arrives when `arrival`
/// says.
std::optional<double> offset_after(const std::function<double(double)>& arrival,
                                   ArrivalPace::Times times = {}) {
  ArrivalPace pace(times);
  for (int frame = 0; arrival(frame / 30.0) < 4; ++frame) pace.note(arrival(frame / 30.0), frame / 30.0);
  return pace.offset();
}

TEST(ArrivalPace, ALiveStreamsBacklogAndJitterAreNotKept) {
  check_property(200, [] {
    const double backlog = pick(0, 2000) / 1000.0;
    const int seed = pick(0, 1000);
    const std::optional<double> offset = offset_after([&](double time) {
      return std::max(time - backlog, 0.0) + 0.03 * hash_unit(std::lround(time * 30), seed);
    });
    RC_ASSERT(offset && std::abs(*offset - backlog) < 0.02);
  });
}

TEST(ArrivalPace, AFasterWriterIsNotLiveAndBurstsAreSpreadOut) {
  for (const double speed : {1.2, 2.0, 20.0})
    EXPECT_FALSE(offset_after([=](double time) { return time / speed; }));
  EXPECT_FALSE(offset_after([](double time) { return time < 2 ? time : 2 + (time - 2) / 3; }))
      << "it sped up";
  EXPECT_TRUE(offset_after([](double time) {
    return time < 1.5 ? time : std::max(time, 2.5 + (time - 1.5) / 4);
  })) << "it caught up";
  EXPECT_NEAR(offset_after([](double time) { return std::floor(2 * time + 1e-6) / 2 + 0.5; }).value(), -0.5,
              0.01);
  EXPECT_TRUE(offset_after([](double time) { return time / 2; }, ArrivalPace::Times::kAssumed));
}

}  // namespace
}  // namespace sandreel::test
