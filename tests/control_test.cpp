// MIDI and OSC, and follows as edits, with no window.
#include <gmock/gmock.h>
#include <lo/lo.h>
// The shaders' text has its own of these macros of Windows'.
#undef CONST
#undef PURE

#include <cstdlib>
#include <filesystem>

#include "app/flag_values.hpp"
#include "control/controllers.hpp"
#include "kit/controllers.hpp"
#include "kit/properties.hpp"
#include "kit/rendering.hpp"
#include "params/preset.hpp"
#include "params/show.hpp"
#include "store/presets.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"
#include "viewer/render_call.hpp"

namespace sandreel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::ThrowsMessage;

/// The values are as `lo_message_add` takes them.
template <typename... Values>
std::string osc_packet(const char* address, const char* types = "", Values... values) {
  const Owned<std::remove_pointer_t<lo_message>, lo_message_free> message(lo_message_new());
  lo_message_add(message.get(), types, values...);
  std::string bytes(lo_message_length(message.get(), address), '\0');
  lo_message_serialise(message.get(), address, bytes.data(), nullptr);
  return bytes;
}

std::string osc_bundle(const Words& packets) {
  std::string bytes("#bundle\0\0\0\0\0\0\0\0\1", 16);
  for (const std::string& packet : packets)
    bytes +=
        std::string{0, 0, static_cast<char>(packet.size() / 256), static_cast<char>(packet.size())} + packet;
  return bytes;
}

MidiMessage midi(const std::vector<unsigned char>& bytes) { return decode_midi(bytes).value(); }

/// A document with a configuration folder of its own, and a scripted clock.
class Controlling : public testing::Test {
 protected:
  Controlling() { keep_settings_in(folder / ""); }

  void apply(const std::vector<Edit>& edits) {
    for (const Edit& each : edits) document.apply(each);
    document.apply(edit::EndStep{});
  }

  /// They all come between two polls.
  void receive(const Words& packets, double seconds_later = 0.02) {
    for (const std::string& packet : packets) read_osc(packet, inbox);
    last_edits = throttle.edits_for(inbox.take(dropped), wall += seconds_later, dropped);
    apply(last_edits);
  }

  void play(MidiMap& map, const std::vector<unsigned char>& bytes) {
    if (const std::optional<Request> request = map.request_for(midi(bytes), document.show().follows))
      apply(throttle.edits_for({*request}, wall += 0.2, dropped));
  }

  bool comes_true(Controllers& controllers, const std::function<bool()>& condition) {
    return eventually([&] {
      apply(controllers.poll(document, wall += 0.02));
      return condition();
    });
  }

  int undo_all() {
    int steps = 0;
    for (; document.can_undo(); ++steps) document.apply(edit::Undo{});
    return steps;
  }

  Folder folder;
  Messages messages;
  Document document{{"sand"}, {"sand", {}, load_preset("sand")}, messages};
  Inbox<Request> inbox;
  Throttle throttle;
  Dropped dropped;
  std::vector<Edit> last_edits;
  double wall = 100;
};

const Follow kHoldOnBass{Signal::kBass, {1, 0.3F}, 1};

TEST_F(Controlling, AFollowIsAnEditThatIsUndoneSavedAndCopied) {
  const Follows follows{{row_named("hold"), kHoldOnBass}};
  apply({edit::SetFollow{row_named("hold"), Follow{Signal::kBass, {7, 0.3}, 1}}});
  EXPECT_EQ(document.show().follows, follows);
  apply({edit::SetFollow{row_named("hold")}});
  EXPECT_THAT(document.show().follows, IsEmpty());
  apply({edit::Undo{}});
  RenderOptions options;
  options.params = document.merged_show();
  EXPECT_THAT(render_call(options, "/shows/a.toml"), HasSubstr("--preset /shows/a.toml"));
  EXPECT_EQ(open_preset(document.close().value().string()).follows, follows);
}

TEST_F(Controlling, OnlyTheUsersFollowsStayThroughBuiltInPresetsAndASavedOneBringsItsOwn) {
  save_preset(path_to_save_preset("still"), load_preset("ink"));
  save_preset(path_to_save_preset("pulse"),
              parse_preset("follow = [{from = 'beat', to = 'zoom', range = [1, 2]}]", "pulse"));
  apply({edit::PickPreset{"pulse"}});
  EXPECT_EQ(document.show(), open_preset("pulse"));
  apply({edit::SetFollow{row_named("hold"), kHoldOnBass}, edit::PickPreset{"embers"}});
  EXPECT_EQ(document.show().follows, (Follows{{row_named("hold"), kHoldOnBass}}));
  const Params followed = document.show();
  apply({edit::PickPreset{"still"}});
  EXPECT_EQ(document.show(), load_preset("ink"));
  document.close();
  EXPECT_THAT(unsaved_shows(),
              testing::Contains(testing::ResultOf(
                  [](const std::filesystem::path& file) { return open_preset(file.string()); }, followed)));
}

TEST_F(Controlling, OscSetsEveryKindOfParameter) {
  receive({osc_packet("/sandreel/hold", "f", 0.25), osc_packet("/sandreel/packing", "f", 0.85),
           osc_packet("/sandreel/particles", "s", "12k"), osc_packet("/sandreel/substeps", "f", 30.4),
           osc_bundle(
               {osc_packet("/sandreel/gravity", "i", 9), osc_bundle({osc_packet("/sandreel/invert", "T")})}),
           osc_packet("/sandreel/wind", "f", 0.0), osc_packet("/sandreel/zoom", "d", 2.0),
           osc_packet("/sandreel/colours", "s", "#ff0000"), osc_packet("/Sandreel/Palette", "s", "frost"),
           osc_packet("/sandreel/lighting", "h", std::int64_t{2}),
           osc_packet("/sandreel/background", "s", "#000080")});
  EXPECT_EQ(dropped.count, 0) << dropped.cause;
  EXPECT_EQ(document.show(),
            parse_preset("hold = 0.25\npacking = 0.85\nparticles = 12000\nsubsteps = 30\ngravity = 9\n"
                         "invert = true\nwind = false\nzoom = 2\npalette = 'frost'\nlighting = 'glow'\n"
                         "background = '#000080'",
                         "expected"));
}

TEST_F(Controlling, OscPicksOnlyListedPresetsAndCountsWhatItRefuses) {
  write_file(folder / "own.toml", "gravity = 1");
  save_preset(path_to_save_preset("My look"), load_preset("ink"));
  const std::string good = osc_packet("/sandreel/hold", "f", 0.5);
  Words bad{osc_packet("/sandreel/hold", "f", 1.5),
            osc_packet("/sandreel/hold", "f", std::nan("")),
            osc_packet("/sandreel/hold", "d", std::nan("")),
            osc_packet("/sandreel/hold"),
            osc_packet("/sandreel/hold", "ff", 0.1, 0.2),
            osc_packet("/sandreel/hold", "N"),
            osc_packet("/sandreel/lighting", "f", 1.5),
            osc_packet("/sandreel/colours", "i", 1),
            osc_packet("/sandreel/open", "s", (folder / "own.toml").c_str()),
            osc_packet("/other/hold", "f", 0.5),
            osc_packet("/sandreel/preset", "i", 1),
            osc_packet("/sandreel/blast", "f", 0.5),
            osc_packet("/sandreel/blast", "ff", 0.5, 1e9),
            "",
            "hold 0.5",
            good.substr(0, good.size() - 2),
            osc_bundle({good}).substr(0, 30)};
  for (const std::string& name :
       Words{folder / "own.toml", "../../own", "own.toml", "./sand", "file://" + folder / "own.toml", ""})
    bad.push_back(osc_packet("/sandreel/preset", "s", name.c_str()));
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder / "");
  receive(bad);
  std::filesystem::current_path(before);
  EXPECT_THAT(last_edits, IsEmpty());
  EXPECT_EQ(dropped.count, count_of(bad));
  EXPECT_EQ(dropped.cause, "there is no built-in or saved preset ''");

  receive({osc_packet("/sandreel/preset", "s", "EMBERS")});
  EXPECT_EQ(document.show(), load_preset("embers"));
  receive({osc_packet("/sandreel/preset", "s", "my look")});
  EXPECT_EQ(document.show(), load_preset("ink"));
}

TEST_F(Controlling, ADamagedPacketIsObeyedOrCountedAndLeavesALegalShow) {
  const Words good{
      osc_packet("/sandreel/gravity", "f", 3.0), osc_packet("/sandreel/palette", "s", "ash"),
      osc_bundle({osc_packet("/sandreel/blast", "ff", 0.5, 0.5), osc_packet("/sandreel/zoom", "d", 2.0)})};
  check_property(400, [&] {
    std::string packet = *rc::gen::elementOf(good);
    for (int faults = pick(1, 3); faults > 0; --faults)
      packet[pick(0, count_of(packet) - 1)] =
          static_cast<char>(pick(0, 1) == 0 ? pick(0, 255) : *rc::gen::elementOf(std::string("bsdh,\0", 6)));
    packet.resize(packet.size() - pick(0, 1) * pick(0, 8));
    const long before = dropped.count;
    receive({packet}, 1);
    RC_ASSERT(!last_edits.empty() || dropped.count > before);
    RC_ASSERT(parse_preset(format_values(document.show()), "show") == document.show());
  });
}

TEST_F(Controlling, AFloodIsCountedCrowdsOutNothingAndEndsOnItsLastValue) {
  Words flood{osc_packet("/sandreel/gravity", "i", 9)};
  for (int k = 1; k <= 1000; ++k) flood.push_back(osc_packet("/sandreel/hold", "d", k / 2000.0));
  receive(flood);
  EXPECT_THAT(last_edits, SizeIs(1));
  EXPECT_EQ(document.show().gravity, 9);
  EXPECT_EQ(document.show().hold, 0.5F);
  EXPECT_EQ(dropped.count, 1000 - 32);

  dropped = {};
  int obeyed = 0;
  for (int poll = 0; poll <= 100; ++poll) {
    receive({osc_packet("/sandreel/blast", "ff", 0.5, 0.5), osc_packet("/sandreel/preset", "s", "ink")},
            0.01);
    obeyed += count_of(last_edits);
  }
  EXPECT_NEAR(obeyed, 2 * (30 + 8), 2);  // a second's worth at once, and a second's more
  EXPECT_EQ(dropped.count, 202 - obeyed);
}

TEST_F(Controlling, ATurnIsOneStepAndAnEndlessOneLeavesOtherStepsAlone) {
  const auto turn = [&](int from, int to) {
    for (int k = from; k <= to; ++k) receive({osc_packet("/sandreel/gravity", "f", k / 10.0)});
  };
  turn(60, 200);  // the first changes nothing
  wall += 2;
  turn(201, 250);
  apply({edit::Set{{{row_named("zoom"), 2.0}}}});
  turn(251, 300);
  apply({edit::Undo{}});
  EXPECT_EQ(document.show().zoom, 1);
  turn(301, 350);
  apply({edit::Redo{}});
  EXPECT_EQ(document.show().zoom, 2);
  EXPECT_EQ(undo_all(), 3);
  EXPECT_EQ(document.show(), load_preset("sand"));
}

TEST_F(Controlling, ATakeRecordsKnobsPadsAndTools) {
  MidiMap map({{"cc 7, channel 1", "hold"}, {"note 36, channel 10", "preset embers"}});
  apply({edit::ToggleTake{}, edit::MovePlayhead{1}});
  play(map, {0xB0, 7, 0});
  apply({edit::MovePlayhead{2}});
  receive({osc_packet("/sandreel/gravity", "i", 20), osc_packet("/sandreel/blast", "ff", 0.25, 0.5),
           osc_packet("/sandreel/plough", "ii", 1, 0), osc_packet("/sandreel/release")});
  apply({edit::MovePlayhead{3}});
  play(map, {0x99, 36, 100});
  apply({edit::ToggleTake{}});
  const Params show = document.show();
  EXPECT_EQ(params_at(show, 0.5), load_preset("sand"));
  EXPECT_EQ(params_at(show, 1.5).hold, 0);
  EXPECT_EQ(params_at(show, 2.5).gravity, 20);
  EXPECT_EQ(params_at(show, 3.5), load_preset("embers"));
  std::vector<ToolEvent> tools;
  for (const Cue& cue : show.cues.between(2, 2.1)) tools.push_back(cue.tool.value());
  EXPECT_THAT(tools, ElementsAre(ToolEvent{Tool::kBlast, {0.25, 0.5}}, ToolEvent{Tool::kPlough, {1, 0}},
                                 ToolEvent{}));
  EXPECT_EQ(undo_all(), 1);
}

TEST_F(Controlling, WhatIsLearnedIsRememberedBesideTheSettingsOfARelease) {
  std::filesystem::copy(SANDREEL_SOURCE "/tests/fixtures/6497f42/settings.toml",
                        user_folder("") / "settings.toml");
  MidiMap first({});
  const auto teach = [&](const std::string& target, const std::vector<unsigned char>& bytes) {
    first.learn(target);
    play(first, bytes);
    store_settings({.ties = first.take_changes()});
  };
  teach("hold", {0x90, 60, 100});  // a pad is no knob
  EXPECT_EQ(first.learning(), "hold");
  teach("hold", {0xB0, 1, 5});
  teach("hold", {0xB1, 7, 5});
  teach("zoom", {0xE0, 0, 0});
  teach(pad_target("ink"), {0xB0, 20, 127});
  teach(pad_target("snow"), {0xC0, 3});

  const UserSettings stored = read_settings(messages);
  EXPECT_EQ(stored.volume, 96);
  EXPECT_EQ(stored.ties, (Ties{{"cc 7, channel 2", "hold"},
                               {"pitch bend, channel 1", "zoom"},
                               {"cc 20, channel 1", "preset ink"},
                               {"program 3, channel 1", "preset snow"}}));
  MidiMap second(stored.ties);
  play(second, {0xB0, 20, 127});
  play(second, {0xB1, 7, 0});
  play(second, {0xB0, 7, 127});   // another channel
  play(second, {0xB0, 20, 120});  // still pressed
  play(second, {0xE0, 127, 127});
  Params expected = load_preset("ink");
  expected.hold = 0;
  expected.zoom = 64;
  EXPECT_EQ(document.show(), expected);
}

TEST_F(Controlling, AKnobThatTheShowFollowsHasItsRangeAndNoOtherJob) {
  MidiMap map({{"cc 7, channel 3", "gravity"}, {"note 1, channel 1", "preset ../own"}});
  apply({edit::SetFollow{row_named("hold"), Follow{Knob{7}, {0.9, 0.3}}},
         edit::SetFollow{row_named("zoom"), Follow{Knob{7}, {1, 2}}}});
  play(map, {0xB2, 7, 127});
  const Params now = params_at(document.show(), 0);
  EXPECT_EQ(now.hold, 0.3F);
  EXPECT_EQ(now.zoom, 2);
  EXPECT_EQ(now.gravity, Params().gravity);
  EXPECT_THROW(play(map, {0x90, 1, 1}), Error);
}

TEST(Midi, WhatControlsNothingIsPassedOverAndWhatIsMalformedIsRefused) {
  using Bytes = std::vector<unsigned char>;
  for (const Bytes& bytes : {Bytes{0x80, 60, 0}, Bytes{0x90, 60, 0}, Bytes{0xF8}, Bytes{0xD0, 5}})
    EXPECT_FALSE(decode_midi(bytes).has_value());
  for (const Bytes& bytes : {Bytes{}, Bytes{7, 7}, Bytes{0xB0, 7}, Bytes{0xB0, 7, 200}})
    EXPECT_THROW(decode_midi(bytes), Error);
}

TEST(Osc, ItsHostIsThisMachineUnlessOneIsGiven) {
  EXPECT_EQ(parse_endpoint("9000").name(), "127.0.0.1:9000");
  EXPECT_EQ(parse_endpoint("stage.example:1").name(), "stage.example:1");
  EXPECT_EQ(parse_endpoint("[::1]:65535").host, "::1");
  for (const char* text :
       {"0", "65536", ":9000", "[]:9000", "host", "host:", "::1", "9000.5", "osc.udp://host:9000"})
    EXPECT_THROW(parse_endpoint(text), UsageError) << text;
}

TEST_F(Controlling, OscIsOffUntilAskedForAndThenHearsOscsendOnLoopback) {
  EXPECT_FALSE(Controllers({}, {}, messages).osc_endpoint().has_value());
  const int port = free_udp_port();
  const ControllerOptions options{.osc = parse_endpoint(std::to_string(port))};
  Controllers controllers(options, {}, messages);
  EXPECT_THAT(read_file("/proc/net/udp"), HasSubstr(fmt::format(" 0100007F:{:04X} ", port)));
  EXPECT_THAT([&] { Controllers(options, {}, messages); },
              ThrowsMessage<Error>(HasSubstr("cannot listen on 127.0.0.1:")));
  send_osc(port, {"/sandreel/hlod", "f", "0.5"});
  send_osc(port, {"/sandreel/hold", "f", "0.25"});
  EXPECT_TRUE(comes_true(controllers, [&] { return document.show().hold == 0.25F; }));
  EXPECT_EQ(controllers.dropped().count, 1);
  EXPECT_THAT(messages.visible().back().text, HasSubstr("there is no parameter 'hlod'"));
}

TEST(Osc, WhatTheSystemHadNoRoomForIsCounted) {
  UdpPort port({});
  const Owned<std::remove_pointer_t<lo_address>, lo_address_free> address(
      lo_address_new("127.0.0.1", std::to_string(port.endpoint().port).c_str()));
  const Owned<std::remove_pointer_t<lo_message>, lo_message_free> message(lo_message_new());
  long sent = 0;
  long lost = 0;
  for (; lost < 10 && sent < 1'000'000; ++sent, lost += port.take_overflow())
    lo_send_message(address.get(), "/sandreel/release", message.get());
  EXPECT_GE(lost, 10);
  EXPECT_LT(lost, sent);
  EXPECT_EQ(port.receive(), osc_packet("/sandreel/release"));
}

#ifdef __linux__
TEST_F(Controlling, AMidiDeviceIsFoundByNameAndTakenUpAgainWhenItComesBack) {
  const JackServer jack;
  std::optional<VirtualDevice> knobs(std::in_place, "Test knobs");
  const VirtualDevice pads("Test pads");
  EXPECT_THAT([] { find_midi_device("test "); }, ThrowsMessage<Error>(HasSubstr("several MIDI devices")));
  EXPECT_THAT([] { find_midi_device("no such"); }, ThrowsMessage<Error>(HasSubstr("'Test pads:out'")));
  Controllers controllers({.midi = "test KNOBS"}, {}, messages);
  const auto connected = [&] { return controllers.devices().connected == "Test knobs:out"; };
  const auto turns_to = [&](unsigned char value, float hold) {
    return comes_true(controllers, [&] {
      knobs->send({0xB0, 7, value});
      return document.show().hold == hold;
    });
  };
  controllers.execute(ControllerAction::kLearn, "hold");
  EXPECT_TRUE(turns_to(0, 0));
  EXPECT_EQ(controllers.take_changes().value().ties, (Ties{{"cc 7, channel 1", "hold"}}));
  knobs.reset();
  ASSERT_TRUE(comes_true(controllers, [&] { return !connected(); }));
  knobs.emplace("Test knobs");
  EXPECT_TRUE(turns_to(127, 1));
}
#endif

TEST_F(Render, AFollowMovesTheSandAndTheLookTheSameEachTimeAndStaysInTheFilm) {
  write_file(folder / "show.toml",
             "[[follow]]\nfrom = 'level'\nto = 'hold'\nrange = [1, 0]\n"
             "[[follow]]\nfrom = 'level'\nto = 'exposure'\nrange = [0, -3]\n");
  const auto dump_of = [&](const std::string& preset, const Words& more) {
    const Outcome outcome =
        render(clip.path, Words{"--preset", preset, "--duration", "0.7", "--dump", "-"} + more);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  };
  const std::string followed = dump_of(folder / "show.toml", {"-o", out});
  EXPECT_TRUE(dump_of(out, {}) == followed);
  const std::string plain = dump_of("sand", {});
  const std::size_t silence = plain.find("ITEM: TIMESTEP\n14\n");  // the beep begins at 0.5 s
  EXPECT_TRUE(followed.substr(0, silence) == plain.substr(0, silence));
  EXPECT_TRUE(followed != plain);
  const std::vector<GreyPicture> frames = frames_in(out, {160, 120});
  EXPECT_LT(std::ranges::max(frames.at(17).pixels), 0.7 * std::ranges::max(frames.at(12).pixels));
}

}  // namespace
}  // namespace sandreel::test
